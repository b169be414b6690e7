//===- Purpose.cpp - Loops whose launches are wanted as they are ----------===//

#include "checks/launch-loop/Purpose.h"

using namespace llvm;

namespace gsohc {

/// How far up the calls to look for clocks.
static constexpr unsigned MaxCallers = 2;

/// A clock in another file shows as a number that is asked for twice. Returns
/// the callee of a node that may be one, or NoId.
static ValueId unseenClockAt(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  const Operand *Callee = Op.find(Role::Callee);
  const bool MayBeClock =
      Root.Graph[Id].Kind == OperationKind::Unknown && Callee &&
      Op.find(Role::Result) && all_of(Op.Operands, [&](const Operand &O) {
        return O.Use != Role::Argument ||
               Root.Memory.evaluate(Root.Graph[Id].In, O.Value).asConstant();
      });
  return MayBeClock ? Callee->Value : NoId;
}

/// Whether its function, or else a caller, reads a clock before and after \p S.
static bool isBetweenClocks(const FixPlanner &Fixes, CallContext Context,
                            StatementId S, unsigned Depth = 0) {
  const RootAnalysis &Root = *Context.Root;
  const SourceFunction *Body = Fixes.bodyOf(*Context.instance().Def);
  bool Starts = false, Stops = false;
  SmallDenseSet<ValueId, 4> Asked;
  if (Body && Body->isReadable())
    Body->allNodes(Context, 0, [&](NodeId Id) {
      const StatementId In = Context.statementOf(Id);
      if (Root.Graph[Id].Kind == OperationKind::Clock ||
          Root.Graph[Id].Kind == OperationKind::RecordEvent)
        (In < S ? Starts : Stops) |= Depth == 0 || In != S;
      const ValueId Callee =
          Root.Graph[Id].In == Context.In ? unseenClockAt(Root, Id) : NoId;
      if (Callee != NoId && In < S)
        Asked.insert(Callee);
      else if (Callee != NoId && Asked.contains(Callee))
        Starts = Stops = true;
      return true;
    });
  const NodeId Call = Context.instance().Call;
  if (Starts || Stops || Depth == MaxCallers || Call == NoId)
    return Starts && Stops;
  const StatementInstance Site = statementOf(Root.Graph, Call);
  return isBetweenClocks(Fixes, {Context.Root, Site.In}, Site.Id, Depth + 1);
}

/// Whether the code after the loop scales something by its number of rounds.
/// The facts do not follow real numbers, so the text has to tell.
static bool isAveraged(const SourceFunction &Body, StatementId Loop) {
  const std::optional<LoopBound> &Bound = Body[Loop].Bound;
  if (!Bound)
    return false;
  const StringRef Rounds = Body.Source.slice({Bound->Begin, Bound->End});
  const bool IsWord =
      all_of(Rounds, [](char C) { return isAlnum(C) || C == '_'; });
  return any_of(seq(Body[Loop].AfterLast, Body.size()), [&](StatementId Id) {
    const StringRef Text = Body.Source.slice(Body.range(Id));
    return Body[Id].Kind == StatementKind::Simple && Text.contains('/') &&
           (IsWord ? Body.mentions(Id, Rounds) : Text.contains(Rounds));
  });
}

static bool isTimed(const FixPlanner &Fixes, const LoopValues &Loop,
                    const StepLoop &Steps) {
  const StatementId Id = Loop.Loop.Id;
  if (Steps.anyArgument(std::mem_fn(&StepLaunch::Argument::Alternates)) ||
      !isBetweenClocks(Fixes, Loop.Context, Id))
    return false;
  if (isAveraged(Loop.Body, Id))
    return true;
  return !Steps.WorkVaries && !Steps.ShapeVaries &&
         (Steps.Launches.size() == 1 ||
          any_of(seq(Id + 1, Loop.Body[Id].AfterLast), [&](StatementId Inner) {
            return Loop.Body[Inner].Kind == StatementKind::Loop;
          }));
}

bool isBenchmark(FixPlanner &Fixes, LoopValues &Loop, const StepLoop &Steps) {
  // A benchmark does not look at its results on the way. It may start its clock
  // once its one kernel is warm.
  if (Steps.Pause != NoId || Steps.Flag != NoId)
    return Steps.Flag == NoId && Steps.Launches.size() == 1 &&
           !Steps.WorkVaries && any_of(Loop.nodes(), [&](NodeId Id) {
             return Loop.Context.Root->Semantics.isTimer(Id);
           });
  const SourceFunction &Body = Loop.Body;
  auto IsSameKernel = [&](NodeId Id) {
    return hasForm(Loop.Graph, Id, CallForm::Launch) &&
           detailsOf(Loop.Graph, Id)->Name == Steps.Launches[0].Details->Name;
  };
  auto TimesSameKernel = [&](StatementId Id) {
    if (Body[Id].Kind != StatementKind::Loop ||
        Body.allNodes(Loop.Context, Id, std::not_fn(IsSameKernel)))
      return false;
    if (!Steps.WorkVaries && isAveraged(Body, Id) &&
        isBetweenClocks(Fixes, Loop.Context, Id))
      return true;
    LoopValues Later(Fixes, Loop.Context, Id);
    const std::optional<StepLoop> Timed = readStepLoop(Later);
    return Timed && IsSameKernel(Timed->Launches[0].At) &&
           isTimed(Fixes, Later, *Timed);
  };
  return isTimed(Fixes, Loop, Steps) ||
         any_of(seq(Body[Loop.Loop.Id].AfterLast, Body.size()),
                TimesSameKernel);
}

/// Whether the outcome of statement \p Tried decides if the loop launches.
static bool decidesOn(const SourceFunction &Body, StatementId Tried,
                      StatementId Loop) {
  StatementId Outermost = Loop;
  for (StatementId Up = Loop; Up != NoId; Up = Body[Up].Parent)
    if (Body[Up].Kind == StatementKind::If)
      Outermost = Up;
  if (Body.contains(Outermost, Tried) || Body.usesNamesOf(Outermost, Tried))
    return true;
  for (StatementId Up = Tried; Up != NoId; Up = Body[Up].Parent)
    if (Body[Up].Kind == StatementKind::If && Body.mentions(Up, "return"))
      return true;
  return any_of(seq(Tried, Loop), [&](StatementId Id) {
    return Body[Id].Kind == StatementKind::If && Body.usesNamesOf(Id, Tried) &&
           Body.mentions(Id, "return");
  });
}

bool isAlreadyRemedied(const LoopValues &Loop) {
  const InlinedCFG &Graph = Loop.Graph;
  const uint32_t Rank = Graph[Loop.nodes().front()].Rank;
  return any_of(Graph.order(), [&](NodeId Id) {
    if (Graph[Id].Op->has(OperationFlag::BeginsCapture))
      return Loop.contains(Id) ||
             (Graph[Id].Rank < Rank &&
              Graph.ancestorIn(Loop.nodes().front(), Graph[Id].In) != NoId);
    if (!hasForm(Graph, Id, CallForm::CooperativeLaunch))
      return false;
    const StatementId Tried = Loop.Context.statementOf(Id);
    return Tried != NoId && decidesOn(Loop.Body, Tried, Loop.Loop.Id);
  });
}

} // namespace gsohc
