//===- Resolution.cpp - Calls through pointers ----------------------------===//

#include "analysis/link/Resolution.h"

using namespace llvm;

namespace gsohc {

/// What a call may run; nothing at all if that includes unseen code.
using Targets = std::optional<SmallVector<const Definition *, 2>>;

static Targets functionsAt(const PointsTo &Memory, const Contents &Pointer) {
  if (Pointer.IsData || Pointer.Constant.value_or(0) != 0)
    return std::nullopt;
  Targets Found(std::in_place);
  for (const Place &P : Pointer.Places) {
    if (Memory[P.Object].Definitions.empty() ||
        any_of(Memory[P.Object].Definitions,
               std::mem_fn(&Definition::HasRival)))
      return std::nullopt;
    append_range(*Found, Memory[P.Object].Definitions);
  }
  return Found;
}

/// Adds the entries of the tables that \p Receiver has. Fails if it has none
/// that is in sight.
static bool addOverriders(const Program &Linked, const PointsTo &Memory,
                          const Place &Receiver,
                          ClassHierarchy::MethodId Method,
                          SmallVectorImpl<const Definition *> &Found) {
  bool IsKnown = false;
  const Object &Held = Memory[Receiver.Object];
  for (const auto &[Where, Stored] : Held.Cells) {
    if (!Where.overlaps({Receiver, PointerSize}))
      continue;
    for (const Place &Table : Stored.Places) {
      if (!Memory[Table.Object].Traits)
        continue;
      for (const auto &[Slot, Overrider] :
           Linked.hierarchy().entries(Memory[Table.Object].Symbol)) {
        if (Slot != Method)
          continue;
        if (Overrider.empty())
          return false;
        append_range(Found, Overrider);
        IsKnown = true;
      }
    }
  }
  // The callers of a summed-up function may have constructed it.
  return IsKnown && !Held.IsEscaped && !Held.HoldsForeign &&
         (!Held.IsVisible || Held.Creator != NoId);
}

static Targets overridersFor(const Program &Linked, const PointsTo &Memory,
                             const Contents &Receivers,
                             ClassHierarchy::MethodId Method) {
  Targets Found(std::in_place);
  if (all_of(Receivers.Places, [&](const Place &Receiver) {
        return addOverriders(Linked, Memory, Receiver, Method, *Found);
      }))
    return Found;
  if (const auto All = Linked.hierarchy().allOverriders(Method))
    return Targets(std::in_place, All->begin(), All->end());
  return std::nullopt;
}

/// Returns the calls that change. A later round may still show what an object
/// or a pointer is, so calls are given up on only if \p IsFinal.
static SmallVector<NodeId> resolveCalls(const Program &Linked,
                                        InlinedCFG &Graph,
                                        const PointsTo &Memory, bool IsFinal) {
  SmallVector<NodeId> Changed;
  for (const NodeId Id : Graph.order()) {
    if (Graph[Id].Kind != OperationKind::Call ||
        !Memory.executable().test(Id) || !Graph.callsThroughPointer(Id))
      continue;
    const auto Method =
        Linked.hierarchy().methodOf(*Graph.instanceOf(Id).Def, *Graph[Id].Op);
    const Contents Pointer =
        Memory.evaluate(Id, Method == NoId ? Role::Callee : Role::Argument);
    const Targets Found = Method == NoId
                              ? functionsAt(Memory, Pointer)
                              : overridersFor(Linked, Memory, Pointer, Method);
    // A pointer that is only ever null calls nothing.
    const bool IsUnknown =
        !Found || (Found->empty() && Pointer.asConstant() != 0);
    bool HasChanged = IsUnknown && IsFinal && Graph.loseSightOf(Id);
    if (Found)
      for (const Definition *Callee : *Found)
        HasChanged |= Graph.addCallee(Id, *Callee);
    if (HasChanged)
      Changed.push_back(Id);
  }
  return Changed;
}

Resolution::Resolution(const Program &Linked, const Definition &Root,
                       const InliningPolicy &Policy, SymbolicInputs *Symbolic)
    : Graph(Linked, Root, Policy), Memory(Linked, Graph, Symbolic) {
  while (true) {
    SmallVector<NodeId> Changed =
        resolveCalls(Linked, Graph, Memory, /*IsFinal=*/false);
    if (Changed.empty())
      Changed = resolveCalls(Linked, Graph, Memory, /*IsFinal=*/true);
    if (Changed.empty())
      break;
    Graph.connect();
    Memory.update(Changed);
  }
  Graph.prune(Memory.executable());
  Memory.inferKinds();
  Graph.weigh([&](InstanceId In, ValueId Id) {
    return Memory.evaluate(In, Id).asConstant();
  });
}

} // namespace gsohc
