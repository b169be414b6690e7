//===- ContextBindings.cpp - The stream of a library's handle -------------===//

#include "analysis/flow/ContextBindings.h"
#include "analysis/flow/Elements.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

static bool isPrivate(const Footprint &Read) {
  return none_of(Read, [](const Access &A) { return A.IsEscaped; });
}

ContextBindings::ContextBindings(const InlinedCFG &Graph,
                                 const PointsTo &Memory,
                                 const ValueNumbering &Values)
    : Graph(Graph), Memory(Memory), Values(Values) {
  for (const NodeId Id : Graph.order()) {
    if (!Graph[Id].Op->bindsStream())
      continue;
    if (!isCreation(Id))
      BindsNumbers |= !Graph[Id].Op->find(Role::Target);
    else if (identify(Id).Term != NoId)
      Created.insert(identify(Id).Term);
  }
}

const ContextBindings::Identity &ContextBindings::identify(NodeId Id) const {
  const auto [It, IsNew] = Identities.try_emplace(Id);
  Identity &Known = It->second;
  if (!IsNew)
    return Known;
  Known.Term = Values.of(Id, Graph[Id].Op->find(Role::Context)->Value);
  const Contents Handle = Memory.evaluate(Id, Role::Context);
  if (Handle.IsData || Handle.Places.empty() ||
      any_of(Handle.Places,
             [&](const Place &P) { return Memory[P.Object].Creator == NoId; }))
    return Known;
  Known.Objects = Handle.Places;
  Known.IsSingle =
      Handle.Places.size() == 1 && Values.isSingle(Handle.Places[0].Object);
  Known.IsEscaped = any_of(Handle.Places, [&](const Place &P) {
    return Memory[P.Object].IsEscaped;
  });
  return Known;
}

ContextBindings::Relation ContextBindings::relate(const Identity &L,
                                                  const Identity &R) const {
  if (!L.Objects.empty() && !R.Objects.empty()) {
    if (none_of(L.Objects,
                [&](const Place &P) { return is_contained(R.Objects, P); }))
      return Relation::Other;
    if (L.IsSingle && R.IsSingle)
      return Relation::Same;
  } else if (!L.IsEscaped || !R.IsEscaped) {
    return Relation::Other;
  }
  if (L.IsSingle || L.Term == NoId || R.Term == NoId)
    return Relation::MayBeSame;
  if (L.Term == R.Term)
    return Relation::Same;
  return (Created.contains(L.Term) && Created.contains(R.Term)) ||
                 areStoredApart(Memory, Values, L.Term, R.Term)
             ? Relation::Other
             : Relation::MayBeSame;
}

const Bindings &ContextBindings::at(NodeId Use) const {
  if (const auto It = Found.find(Use); It != Found.end())
    return It->second;
  const Identity &Own = identify(Use);
  // What callers supply seems to change with every store to their memory.
  const bool MayBeReplaced = Own.Objects.empty() && Own.Term != NoId &&
                             isPrivate(Values.inputs(Own.Term));
  Bindings All;
  auto Add = [&](NodeId Binder) {
    if (!is_contained(All.Binders, Binder))
      All.Binders.push_back(Binder);
  };
  walkGraph(Graph, Graph[Use].Predecessors, &Node::Predecessors,
            [&](NodeId Id) {
              const Node &N = Graph[Id];
              All.MayBeInherited |= Id == Graph.entry() && Own.Objects.empty();
              if (N.Kind == OperationKind::Unknown)
                All.MayBeUnseen |= Own.IsEscaped;
              else if (MayBeReplaced && Values.isChangedBy(Own.Term, Id))
                All.MayBeUnseen = true;
              const Relation To = N.Op->find(Role::Context)
                                      ? relate(Own, identify(Id))
                                      : Relation::Other;
              if (To == Relation::Other)
                return WalkResult::Advance;
              if (N.Op->bindsStream()) {
                Add(Id);
                return To == Relation::Same &&
                               !Graph.has(Id, OperationFlag::Conditional)
                           ? WalkResult::Skip
                           : WalkResult::Advance;
              }
              // An earlier use has been over the rest of the way.
              const auto Earlier = Found.find(Id);
              if (To != Relation::Same || Earlier == Found.end())
                return WalkResult::Advance;
              for_each(Earlier->second.Binders, Add);
              All.MayBeInherited |= Earlier->second.MayBeInherited;
              All.MayBeUnseen |= Earlier->second.MayBeUnseen;
              return WalkResult::Skip;
            });
  return Found[Use] = std::move(All);
}

NodeId ContextBindings::proved(NodeId Id) const {
  const Identity &Own = identify(Id);
  const bool IsUnboundNumber = !BindsNumbers && Own.Term != NoId &&
                               Values.shape(Own.Term).Immediate < PointerSize &&
                               isPrivate(Values.inputs(Own.Term));
  if (!IsUnboundNumber && (!Own.IsSingle || Own.IsEscaped))
    return NoId;
  const NodeId Binder = at(Id).only();
  return Binder != NoId && !Graph.has(Binder, OperationFlag::Parallel) ? Binder
                                                                       : NoId;
}

} // namespace gsohc
