//===- LoopExit.cpp - Whether a wait can leave its loop -------------------===//

#include "checks/redundant-sync/LoopExit.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {
namespace {

class ExitPlanner {
public:
  ExitPlanner(const FixPlanner &Fixes, const SourceFunction &Body,
              const BlockingSpan &Carried, StatementId Loop)
      : Fixes(Fixes), Body(Body), Carried(Carried), S(Carried.Where),
        Loop(Loop), Nest(Body, S, Loop) {}

  LoopExit plan();

private:
  Objection because(Cause Why) const {
    return {Body.Source.at(Body[Loop].Begin), Why};
  }
  std::optional<Objection> whyExtraWaitHarms(CallContext Context,
                                             const SpanEffects &Made) const;
  bool maySkipAhead(CallContext Context) const;
  bool queuesWorkBehind(CallContext Context) const;

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const BlockingSpan &Carried;
  const Span S;
  const StatementId Loop;
  const LoopNest Nest;
};

} // namespace

bool ExitPlanner::maySkipAhead(CallContext Context) const {
  return !Body.allNodes(Context, Loop, [&](NodeId Id) {
    const Node &N = Context.Root->Graph[Id];
    return N.In != Context.In || N.Kind != OperationKind::Jump ||
           Context.Root->Statuses.isFatal(Id) || N.Op->Statement >= S.First;
  });
}

bool ExitPlanner::queuesWorkBehind(CallContext Context) const {
  return !Body.allNodes(Context, Loop, [&](NodeId Id) {
    const StatementId In = Context.statementOf(Id);
    return !(usesStream(Context.Root->Graph[Id]) ||
             Context.Root->Semantics.startsUnseenWork(Id)) ||
           Context.Root->Statuses.isFatal(Id) ||
           (In < S.First && !is_contained(Nest.enclosing(), In));
  });
}

/// Whether the waits' arguments are safe to evaluate anywhere.
static bool hasPlainArguments(CallContext Context, const SpanEffects &Made,
                              bool NeedsNone) {
  const RootAnalysis &Root = *Context.Root;
  auto MayBeNull = [&](NodeId Id) {
    return any_of(Root.Graph[Id].Op->Operands, [&](const Operand &O) {
      return O.Use == Role::Reads &&
             Root.Memory.evaluate(Root.Graph[Id].In, O.Value).Constant;
    });
  };
  return none_of(Made.Nodes, MayBeNull) &&
         all_of(inputsOf(Root, Made.Nodes), [&](const Access &Read) {
           if (Read.object() == PointsTo::Static)
             return true;
           return !NeedsNone && (Read.Kind == MemoryKind::Device ||
                                 (Root.Memory[Read.object()].Creator == NoId &&
                                  Read.Bytes.Start.isExact()));
         });
}

/// Whether the program may get to a node without having used a device.
static bool mayLackDevice(const RootAnalysis &Root, NodeId At) {
  return !walkGraph(Root.Graph, At, &Node::Predecessors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (Id == Root.Graph.entry())
      return WalkResult::Interrupt;
    const bool Allocates = N.Kind == OperationKind::Allocate &&
                           N.Op->has(OperationFlag::ReturnsStatus);
    return Allocates || usesStream(N) ? WalkResult::Skip : WalkResult::Advance;
  });
}

std::optional<Objection>
ExitPlanner::whyExtraWaitHarms(CallContext Context,
                               const SpanEffects &Made) const {
  const RootAnalysis &Root = *Context.Root;
  for (const NodeId Wait : Made.Blocking)
    if (const NodeId Clock =
            Context.Root->Pending.findDisturbedClock(Wait, Context.end(Loop));
        Clock != NoId)
      return Fixes.explain(Root, {Clock, Cause::DisturbsClock});
  if (const NodeId Other =
          Made.Check.mayStop() && !Fixes.program().ignoresDoubts()
              ? Context.Root->Pending.findOtherCheck(Made.Check,
                                                     Context.end(Loop))
              : NoId;
      Other != NoId)
    return Fixes.explain(Root, {Other, Cause::OtherHandler});
  // A fault in the rest of the last iteration must not become fatal.
  if (Made.Check.mayStop() && !Fixes.program().ignoresDoubts())
    for (const NodeId Id : Body.nodes(Context, Loop))
      if (Root.Statuses.handling(Id).Kind == FailureAction::Logged)
        return Fixes.explain(Root, {Id, Cause::OtherHandler});
  const Arrivals &Unfinished = Root.Pending.arrivals(Context.end(Loop));
  if (any_of(make_first_range(Unfinished), [&](WorkId Work) {
        return Work < FinishedWork &&
               any(Root.Effects[Work].Traits, DeviceTrait::Polls);
      }))
    return because(Cause::KernelPolls);

  bool IsConditional = maySkipAhead(Context), MayNotRun = IsConditional;
  for (const StatementId Up : Nest.enclosing()) {
    IsConditional |= Body[Up].Kind == StatementKind::If ||
                     Body[Up].Kind == StatementKind::Switch;
    MayNotRun |= Body[Up].Kind != StatementKind::Block &&
                 !Context.code().Statements[Up].RunsOnce;
  }
  // A condition may be there to skip the wait while a stream is captured.
  if (IsConditional && Unfinished.contains(UnseenWork) &&
      !Fixes.program().ignoresDoubts())
    return because(Cause::SkippedForCapture);
  if (MayNotRun &&
      !hasPlainArguments(Context, Made, /*NeedsNone=*/IsConditional))
    return because(Cause::InvalidArguments);
  if (MayNotRun && Made.Check && !Root.Graph.isOpen() &&
      mayLackDevice(Root, Context.end(Loop)))
    return because(Cause::NoDevice);
  return std::nullopt;
}

LoopExit ExitPlanner::plan() {
  if (const Cause Why = Nest.whyTextIsBound(); Why != Cause::None)
    return {because(Why)};
  std::optional<Objection> Harm;
  for (auto [Context, Made] : zip(Body.Contexts, Carried.EffectsByContext)) {
    if (Made.Nodes.empty())
      continue;
    if (std::optional<Objection> Bound =
            Nest.whyValuesAreBound(Fixes, Context, Made, Made.Nodes))
      return {Bound};
    if (!Harm)
      Harm = whyExtraWaitHarms(Context, Made);
  }
  // Under a guard, the wait runs exactly if it would have been the last thing.
  if (Harm && none_of(Body.Contexts, [&](CallContext Context) {
        return maySkipAhead(Context) || queuesWorkBehind(Context);
      }))
    if (const std::optional<std::string> Guard = Nest.findGuard(Side::Behind))
      return {std::nullopt, *Guard};
  return {Harm};
}

LoopExit planLoopExit(const FixPlanner &Fixes, const SourceFunction &Body,
                      const BlockingSpan &Carried, StatementId Loop) {
  return ExitPlanner(Fixes, Body, Carried, Loop).plan();
}

} // namespace gsohc
