//===- LoopExit.cpp - Whether a wait can leave its loop -------------------===//

#include "checks/redundant-sync/LoopExit.h"
#include "analysis/fix/LoopNest.h"

using namespace llvm;

namespace gsohc {
namespace {

class ExitPlanner {
public:
  ExitPlanner(const Workspace &W, const Body &B, const Stall &Carried,
              StatementId Loop)
      : W(W), B(B), Carried(Carried), S(Carried.Where), Loop(Loop),
        Nest(B, S, Loop) {}

  LoopExit plan();

private:
  Note because(StringRef Why) const {
    return {B.Source.at(B[Loop].Begin), Why.str()};
  }
  std::optional<Note> whyExtraWaitHarms(Activation A, const Makeup &Made) const;
  bool maySkipAhead(Activation A) const;
  bool queuesWorkBehind(Activation A) const;

  const Workspace &W;
  const Body &B;
  const Stall &Carried;
  const Span S;
  const StatementId Loop;
  const LoopNest Nest;
};

} // namespace

bool ExitPlanner::maySkipAhead(Activation A) const {
  return !B.allNodes(A, Loop, [&](NodeId Id) {
    const Node &N = A.Ctx->G[Id];
    return N.In != A.In || N.Kind != OperationKind::Jump ||
           A.Ctx->Err.isFatal(Id) || N.Op->Statement >= S.First;
  });
}

bool ExitPlanner::queuesWorkBehind(Activation A) const {
  return !B.allNodes(A, Loop, [&](NodeId Id) {
    const StatementId In = A.statementOf(Id);
    return !(usesStream(A.Ctx->G[Id]) || A.Ctx->R.startsUnseenWork(Id)) ||
           A.Ctx->Err.isFatal(Id) ||
           (In < S.First && !is_contained(Nest.enclosing(), In));
  });
}

/// Whether the waits' arguments are safe to evaluate anywhere.
static bool hasPlainArguments(Activation A, const Makeup &Made,
                              bool NeedsNone) {
  const Context &Ctx = *A.Ctx;
  auto MayBeNull = [&](NodeId Id) {
    return any_of(Ctx.G[Id].Op->Operands, [&](const Operand &O) {
      return O.Use == Role::Reads &&
             Ctx.M.evaluate(Ctx.G[Id].In, O.Value).Constant;
    });
  };
  return none_of(Made.Nodes, MayBeNull) &&
         all_of(inputsOf(Ctx, Made.Nodes), [&](const Access &Read) {
           if (Read.object() == Memory::Static)
             return true;
           return !NeedsNone && (Read.Kind == MemoryKind::Device ||
                                 (Ctx.M[Read.object()].Creator == NoId &&
                                  Read.Bytes.Start.isExact()));
         });
}

/// Whether the program may get to a node without having used a device.
static bool mayLackDevice(const Context &Ctx, NodeId At) {
  SmallDenseSet<NodeId, 32> Visited;
  SmallVector<NodeId> Worklist{At};
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    const Node &N = Ctx.G[Id];
    if (Id == Ctx.G.entry())
      return true;
    const bool Allocates = N.Kind == OperationKind::Allocate &&
                           N.Op->has(OperationFlag::ReturnsStatus);
    if (!Allocates && !usesStream(N) && Visited.insert(Id).second)
      append_range(Worklist, N.Predecessors);
  }
  return false;
}

std::optional<Note> ExitPlanner::whyExtraWaitHarms(Activation A,
                                                   const Makeup &Made) const {
  const Context &Ctx = *A.Ctx;
  for (const NodeId Wait : Made.Blocking)
    if (const NodeId Clock = A.Ctx->P.findDisturbedClock(Wait, A.end(Loop));
        Clock != NoId)
      return W.explain(
          Ctx,
          {Clock,
           "this measurement may begin or end with the device still busy"});
  if (const NodeId Other = Made.Check.mayStop() ? A.Ctx->P.findOtherCheck(
                                                      Made.Check, A.end(Loop))
                                                : NoId;
      Other != NoId)
    return W.explain(Ctx, {Other, "a fault would be handled differently here"});
  const Arrivals &Unfinished = Ctx.P.arrivals(A.end(Loop));
  if (any_of(make_first_range(Unfinished), [&](WorkId Work) {
        return Work < FinishedWork &&
               any(Ctx.E[Work].Traits, DeviceTrait::Polls);
      }))
    return because("a kernel may be waiting for the host");

  bool IsConditional = maySkipAhead(A), MayNotRun = IsConditional;
  for (const StatementId Up : Nest.enclosing()) {
    IsConditional |=
        B[Up].Kind == StatementKind::If || B[Up].Kind == StatementKind::Switch;
    MayNotRun |=
        B[Up].Kind != StatementKind::Block && !A.code().Statements[Up].RunsOnce;
  }
  // A condition may be there to skip the wait while a stream is captured.
  if (IsConditional && Unfinished.contains(UnseenWork))
    return because("unseen code may count on this loop to skip the wait");
  if (MayNotRun && !hasPlainArguments(A, Made, /*NeedsNone=*/IsConditional))
    return because("its arguments may be invalid where this loop skips it");
  if (MayNotRun && Made.Check && !Ctx.G.isOpen() &&
      mayLackDevice(Ctx, A.end(Loop)))
    return because("there may be no device where this loop skips it");
  return std::nullopt;
}

LoopExit ExitPlanner::plan() {
  if (const StringRef Why = Nest.whyTextIsBound(); !Why.empty())
    return {because(Why)};
  std::optional<Note> Harm;
  for (auto [A, Made] : zip(B.Activations, Carried.Makeups)) {
    if (Made.Nodes.empty())
      continue;
    if (std::optional<Note> Bound = Nest.whyValuesAreBound(W, A, Made.Nodes))
      return {Bound};
    if (!Harm)
      Harm = whyExtraWaitHarms(A, Made);
  }
  // Under a guard, the wait runs exactly if it would have been the last thing.
  if (Harm && none_of(B.Activations, [&](Activation A) {
        return maySkipAhead(A) || queuesWorkBehind(A);
      }))
    if (const std::optional<std::string> Guard = Nest.findGuard(Side::Behind))
      return {std::nullopt, *Guard};
  return {Harm};
}

LoopExit planLoopExit(const Workspace &W, const Body &B, const Stall &Carried,
                      StatementId Loop) {
  return ExitPlanner(W, B, Carried, Loop).plan();
}

} // namespace gsohc
