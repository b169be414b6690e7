//===- LibraryHandles.cpp - Handles that miss their stream ----------------===//

#include "checks/default-stream/LibraryHandles.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "analysis/flow/Home.h"
#include "checks/default-stream/Neighbors.h"

using namespace llvm;

namespace gsohc {

/// A global has its index in the program.
static std::optional<Home> homeAt(const Program &Linked, const Definition &Def,
                                  ValueId Address) {
  std::optional<Home> Found = Home::at(Def.Code, Address);
  if (Found && Found->Class.empty())
    Found->Position = Linked.globalOf(Def, Def.Code.Values[Address]);
  return Found;
}

static std::optional<Home> homeOf(const Program &Linked, const Definition &Def,
                                  ValueId Handle) {
  const Value &V = Def.Code.Values[Handle];
  return V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber
             ? homeAt(Linked, Def, V.Left)
             : std::nullopt;
}

/// Whether an operation gives the handle a stream, or lets other code do so.
static bool mayBind(const Program &Linked, const Definition &Def,
                    const Operation &Op, const Home &Sought) {
  return any_of(Op.Operands, [&](const Operand &O) {
    const std::optional<Home> Loaded = homeOf(Linked, Def, O.Value);
    // Other classes may reach a member too, as a base or through an object.
    if (O.Use == Role::Context && Op.bindsStream())
      return Loaded && Loaded->Position == Sought.Position &&
             Loaded->Class.empty() == Sought.Class.empty();
    if (!is_contained({Role::Argument, Role::Stored, Role::Captured}, O.Use))
      return false;
    const bool IsThis = Def.Code.Values[O.Value].Kind == ValueKind::Load;
    return Loaded == Sought ||
           (!IsThis && homeAt(Linked, Def, O.Value) == Sought);
  });
}

/// When the program gives the handle in \p Sought a stream.
static Binding findBinding(const Program &Linked, const Home &Sought) {
  Binding Found = Binding::Beforehand;
  for (const Definition &Def : Linked.definitions()) {
    bool Creates = false, Binds = false;
    for (const Operation &Op : Def.Code.Operations)
      if (Op.Kind == OperationKind::Compute && Op.bindsStream())
        Creates |= homeOf(Linked, Def, Op.find(Role::Context)->Value) == Sought;
      else if (Def.Code.isUserCode() && mayBind(Linked, Def, Op, Sought))
        Binds = true;
    if (Binds && !Creates)
      return Binding::Anywhere;
    if (Creates && Found != Binding::AtCreation)
      Found = Binds ? Binding::AtCreation : Binding::Never;
  }
  return Found;
}

/// Whether the program creates handles, and gives none of them a stream.
static bool leavesAllUnbound(const Program &Linked) {
  bool Creates = false;
  for (const Definition &Def : Linked.definitions())
    for (const Operation &Op : Def.Code.Operations) {
      if (Op.bindsStream() && Op.Kind != OperationKind::Compute)
        return false;
      Creates |= Op.bindsStream();
    }
  return Creates;
}

std::optional<Binding> HandleAuditor::bindingOf(NodeId Call) {
  const std::optional<Home> Kept =
      homeOf(Linked, *Root.Graph.instanceOf(Call).Def,
             Root.Graph[Call].Op->find(Role::Context)->Value);
  if (!Kept || Kept->Class == Home::AnyClass)
    return std::nullopt;
  const auto [It, IsNew] = Known.try_emplace({Kept->Class, Kept->Position});
  if (IsNew)
    It->second = findBinding(Linked, *Kept);
  return It->second;
}

NodeId HandleAuditor::findWorkOnNewerStream(NodeId Call) {
  if (!Root.Handles.contexts().at(Call).Binders.empty() ||
      bindingOf(Call) != Binding::AtCreation)
    return NoId;
  // A stream that belongs to an object is likely to be the one it had then.
  auto IsOnNewerStream = [&](NodeId Work) {
    if (!usesStream(Root.Graph[Work]) || !shareBuffer(Root, Call, Work))
      return false;
    const TermId Stream = Root.InFlight.handles().stream(Work).Name;
    return Stream != NoId &&
           (Root.InFlight.names().isParameter(Stream) ||
            (Root.Values.shape(Stream).Kind == ValueKind::Function &&
             Root.Values.shape(Stream).Left == NoId));
  };
  const NodeId Ahead =
      findNeighbor(Root, Call, &Node::Predecessors, IsOnNewerStream);
  return Ahead != NoId
             ? Ahead
             : findNeighbor(Root, Call, &Node::Successors, IsOnNewerStream);
}

bool HandleAuditor::isUnbound(NodeId Call) {
  if (!Root.Graph[Call].Op->find(Role::Context))
    return false;
  const ContextBindings &Contexts = Root.Handles.contexts();
  const Bindings &Latest = Contexts.at(Call);
  if (!all_of(Latest.Binders,
              [&](NodeId Id) { return Contexts.isCreation(Id); }))
    return false;
  if (!Latest.MayBeInherited && !Latest.MayBeUnseen)
    return !Latest.Binders.empty();
  if (const std::optional<Binding> When = bindingOf(Call))
    return When == Binding::Never ||
           (When == Binding::Beforehand && !Latest.Binders.empty());
  if (!LeavesAllUnbound)
    LeavesAllUnbound = leavesAllUnbound(Linked);
  // A wrapper hands out what its constructor has created.
  const LikelyNames &Names = Root.InFlight.names();
  return *LeavesAllUnbound &&
         (!Latest.Binders.empty() ||
          !Names.anyOnPath(
              Names.of(Call, Root.Graph[Call].Op->find(Role::Context)->Value),
              [&](TermId Part) {
                return Names.isParameter(Part) ||
                       Root.Values.shape(Part).Kind == ValueKind::Function;
              }));
}

/// Whether the handle that \p Setter binds is picked by the stream, as the key
/// of a container or by the same indices.
static bool hasHandlePerStream(const RootAnalysis &Root, NodeId Setter) {
  const InlinedCFG &Graph = Root.Graph;
  const Instance &Running = Graph.instanceOf(Setter);
  const ValueId Stream = Graph[Setter].Op->find(Role::Stored)->Value;
  auto LooksUp = [&](NodeId Id) {
    return Graph[Id].Callees.size() == 1 &&
           !Graph.instance(Graph[Id].Callees[0]).code().isUserCode() &&
           any_of(Graph[Id].Op->Operands, [&](const Operand &O) {
             return O.Value == Stream ||
                    O.Value == Running.code().Values[Stream].Left;
           });
  };
  auto CountIndices = [&](Role Use) {
    const LikelyNames &Names = Root.InFlight.names();
    unsigned Count = 0;
    Names.anyOnPath(Names.of(Setter, Graph[Setter].Op->find(Use)->Value),
                    [&](TermId Part) {
                      Count += Root.Values.shape(Part).Kind == ValueKind::Index;
                      return false;
                    });
    return Count;
  };
  return any_of(seq(Running.First, Setter), LooksUp) ||
         (CountIndices(Role::Stored) != 0 &&
          CountIndices(Role::Stored) <= CountIndices(Role::Context));
}

static constexpr StringRef StaleBinding =
    "this goes to the stream of an earlier call, because its handle is given a "
    "stream only when it is created; set the stream each time";

void HandleAuditor::reportStaleBinding(FixPlanner &Fixes, NodeId Call) {
  if (const NodeId Work = findWorkOnNewerStream(Call); Work != NoId)
    if (const std::optional<CommonCaller> Here =
            CommonCaller::of(Fixes, Root, Call, Work))
      return Fixes.warn(
          Here->Body,
          {Here->locate(Call),
           StaleBinding.str(),
           {Fixes.note(Root, Work, "this uses the same memory, on a stream")}});
  const ContextBindings &Contexts = Root.Handles.contexts();
  const Bindings &Latest = Contexts.at(Call);
  SmallVector<NodeId, 1> Setters = Latest.Binders;
  erase_if(Setters, [&](NodeId Id) { return Contexts.isCreation(Id); });
  if (Setters.empty() || !all_of(Setters, [&](NodeId Id) {
        return Root.Graph[Id].Op == Root.Graph[Setters[0]].Op;
      }))
    return;
  const NodeId Setter = *max_element(Setters, [&](NodeId L, NodeId R) {
    return Root.Graph[L].Rank < Root.Graph[R].Rank;
  });
  const bool MayDiffer =
      Latest.MayBeInherited || any_of(Setters, [&](NodeId Id) {
        return Root.Memory.evaluate(Id, Role::Stored).Places !=
               Root.Memory.evaluate(Setter, Role::Stored).Places;
      });
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Setter, Call);
  if (!Here || !MayDiffer || hasHandlePerStream(Root, Setter) ||
      !Here->isConditional(Setter, Here->Second))
    return;
  const bool GetsStream =
      Root.Graph[Call].Op->has(OperationFlag::HasStreamAtHand) ||
      hasStreamParameter(Here->Context.code());
  // A test of the stream itself has no creation in the same block.
  auto BlockOf = [&](NodeId Id) {
    const StatementId In = Root.Graph[Id].Op->Statement;
    const ArrayRef<Statement> Text =
        Root.Graph.instanceOf(Id).code().Statements;
    return std::pair(Root.Graph[Id].In,
                     In < Text.size() ? Text[In].Parent : NoId);
  };
  const bool FollowsCreation =
      any_of(Contexts.at(Setter).Binders, [&](NodeId Id) {
        return Contexts.isCreation(Id) && BlockOf(Id) == BlockOf(Setter);
      });
  if (GetsStream && FollowsCreation)
    Fixes.warn(Here->Body,
               {Here->locate(Call),
                StaleBinding.str(),
                {Fixes.note(Root, Setter, "this does not always run")}});
}

} // namespace gsohc
