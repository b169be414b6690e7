//===- ResultUses.cpp - What a loop does with a number from the device ----===//

#include "analysis/fix/ResultUses.h"
#include "analysis/fix/FixPlanner.h"
#include "analysis/fix/LoopNest.h"

using namespace llvm;

namespace gsohc {

static bool reads(const RootAnalysis &Root, NodeId Id, const Footprint &Held) {
  const Node &N = Root.Graph[Id];
  return any_of(N.Op->Operands, [&](const Operand &O) {
    const bool IsUse =
        N.Kind == OperationKind::Call
            ? O.Use == Role::Result
            : is_contained({Role::Reads, Role::Source, Role::Scalar,
                            Role::Updates, Role::Argument},
                           O.Use);
    Footprint Read;
    if (IsUse)
      Read.add(Root.Memory, Root.Memory.ranges(Id, O), /*Writes=*/false);
    return Read.conflictsWith(Held, HostVisible);
  });
}

/// Whether the node is a test of the user's, other than that of a status.
static bool decides(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  return N.Kind == OperationKind::Branch && N.Successors.size() > 1 &&
         Root.Graph.instanceOf(Id).code().isUserCode() &&
         !Root.Memory.evaluate(Id, Role::Tested).asConstant() &&
         none_of(N.Successors, [&](NodeId Next) {
           return Root.Statuses.failedCall(Next) != NoId;
         });
}

ResultUses ResultUses::of(const LoopValues &Loop, NodeId Producer,
                          const Operand &Result) {
  const RootAnalysis &Root = *Loop.Context.Root;
  const InlinedCFG &Graph = Root.Graph;
  Footprint Held;
  Held.add(Root.Memory, Root.Memory.ranges(Producer, Result), /*Writes=*/true);
  ResultUses Found;
  auto Follow = [&](NodeId Id) {
    const Node &N = Graph[Id];
    if (Root.Statuses.isHandler(Id) || N.Op->find(Role::Released))
      return;
    Found.IsNeededAtOnce |= decides(Root, Id) ||
                            N.Kind == OperationKind::Output ||
                            N.Kind == OperationKind::Unknown;
    if (usesStream(N))
      Found.GoesBack = std::min(Found.GoesBack, Id);
    else if (isPlainCode(N.Kind))
      for (const Access &Set : Root.Effects[Id].Host)
        if (Set.Writes) {
          Held.add(Set);
          Found.IsKept |= !Set.Bytes.Start.isExact();
        }
  };
  std::set<StatementInstance> Users{statementOf(Graph, Producer)};
  for (size_t Known = 0; std::exchange(Known, Users.size()) != Users.size();)
    for (const NodeId Id : Loop.nodes())
      if (!Root.Statuses.isHandler(Id) && reads(Root, Id, Held) &&
          Users.insert(statementOf(Graph, Id)).second) {
        const StatementInstance User = statementOf(Graph, Id);
        Found.IsRead = true;
        Found.EndsLoop |= User == Loop.Loop;
        for_each(Loop.nodesOf(User), Follow);
        if (!User || User.text(Graph).Kind != StatementKind::If)
          continue;
        for (const NodeId Inner : Loop.nodes())
          if (const Node &N = Graph[Inner];
              is_contained(statementsAround(Graph, Inner), User)) {
            Follow(Inner);
            Found.EndsLoop |=
                N.Kind == OperationKind::Jump && N.In == Loop.Loop.In &&
                !Root.Statuses.isHandler(Inner) &&
                !Loop.Body.contains(Loop.Loop.Id + 1, N.Op->Immediate);
          }
      }
  return Found;
}

bool isOncePerIteration(const LoopValues &Loop, NodeId Id) {
  return loopsAround(Loop.Graph, Id).front() == Loop.Loop &&
         runsInEachIteration(Loop.Body, Loop.Context, Loop.Loop.Id, Id);
}

bool stallsAnyway(const LoopValues &Loop,
                  function_ref<bool(NodeId)> IsExcused) {
  constexpr double DwarfingLaunches = 100;
  const RootAnalysis &Root = *Loop.Context.Root;
  const NodeId End = Loop.Context.end(Loop.Loop.Id + 1);
  return End == NoId || any_of(Loop.nodes(), [&](NodeId Id) {
           const Node &N = Root.Graph[Id];
           if (Root.Statuses.isHandler(Id) || !Root.Semantics.isTrusted(Id) ||
               IsExcused(Id))
             return false;
           const bool Stalls =
               N.Op->blocks() || N.Op->has(OperationFlag::MayBlock) ||
               N.Kind == OperationKind::Output ||
               N.Kind == OperationKind::Unknown || Root.Semantics.isTimer(Id);
           if (N.Weight > Root.Graph.weight(End))
             return Stalls ||
                    (runsDeviceCode(N) &&
                     N.Weight >= DwarfingLaunches * Root.Graph.weight(End));
           return Stalls && runsInEachIteration(Loop.Body, Loop.Context,
                                                Loop.Loop.Id, Id);
         });
}

Location locateIn(const LoopValues &Loop, NodeId Id) {
  return Loop.Body.Source.at(
      Loop.Graph[Loop.Graph.ancestorIn(Id, Loop.Loop.In)].Op->Offset);
}

std::pair<const SourceFunction *, Location>
findOwner(const FixPlanner &Fixes, const LoopValues &Loop, NodeId Id) {
  const InlinedCFG &Graph = Loop.Graph;
  for (NodeId Up = Id; Graph[Up].In > Loop.Loop.In;
       Up = Graph.instanceOf(Up).Call)
    if (const SourceFunction *Body = Fixes.bodyOf(*Graph.instanceOf(Up).Def);
        Body && Body->isReadable() &&
        (!Body->Def.isInHeader() ||
         Fixes.program().view() == View::WholeProgram) &&
        (Body->Calls.size() <= 1 || !Fixes.isWrapper(*Body)))
      return {Body, Body->Source.at(Graph[Up].Op->Offset)};
  return {&Loop.Body, locateIn(Loop, Id)};
}

} // namespace gsohc
