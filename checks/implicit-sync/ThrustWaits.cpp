//===- ThrustWaits.cpp - Thrust calls that wait for nothing ---------------===//

#include "checks/implicit-sync/ThrustWaits.h"
#include "analysis/fix/CommonPath.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/flow/Bookkeeping.h"
#include "checks/implicit-sync/NoSyncFix.h"
#include "checks/implicit-sync/ThrustHazards.h"

using namespace llvm;

namespace gsohc {

static constexpr double MinTrips = 4;

static Formula streamOf(Formulas &Values, NodeId Id) {
  const Operand *Stream = Values.Root.Graph[Id].Op->find(Role::Stream);
  return Stream ? Values.of(Id, Stream->Value) : Formula();
}

/// Whether the call runs often, or in a function that is given a stream so that
/// its callers can go on.
static bool matters(FixPlanner &Fixes, CallContext Context, NodeId Call) {
  RootAnalysis &Root = *Context.Root;
  const SmallVector<LoopInstance, 2> Loops = loopsAround(Root.Graph, Call);
  if (Loops.empty())
    return Root.Graph.isOpen() && !Context.code().Streams.empty() &&
           Root.Graph[Call].Op->find(Role::Stream);
  if (!Fixes.bodyOf(*Root.Graph.instance(Loops[0].In).Def)->isReadable())
    return false;
  LoopValues Loop(Fixes, {&Root, Loops[0].In}, Loops[0].Id);
  if (Loop.tripsOf(Loop.Loop).Trips < MinTrips ||
      !is_contained(findCommonPath(Loop), Call))
    return false;
  // A few waits are lost in an iteration that prints, takes a time, or has many
  // more of them.
  int Balance = 0;
  for (const NodeId Id : Loop.nodes()) {
    const Node &N = Root.Graph[Id];
    if ((N.Kind == OperationKind::Output || Root.Semantics.isTimer(Id)) &&
        runsInEachIteration(Loop.Body, Loop.Context, Loop.Loop.Id, Id))
      return false;
    if (!Root.Statuses.isHandler(Id) &&
        (N.Op->blocks() || N.Op->has(OperationFlag::MayBlock)))
      Balance += isAlgorithm(Root.Graph, Id) ? 2 : -1;
  }
  return Balance >= 0;
}

/// Work on the stream of \p Call that follows it as often as it runs, with
/// nothing in between that needs the wait; else NoId.
static NodeId findNextWork(Formulas &Values, NodeId Call) {
  const RootAnalysis &Root = Values.Root;
  const InlinedCFG &Graph = Root.Graph;
  NodeId Found = NoId;
  Root.InFlight.explore(Call, &Node::Successors, [&](NodeId Id) {
    const Node &N = Graph[Id];
    if (!runsDeviceCode(N))
      return !N.Op->blocks() && !usesStream(N) && !Root.Semantics.isTimer(Id) &&
             !Root.Semantics.startsUnseenWork(Id) &&
             N.Kind != OperationKind::Output &&
             (!Root.Effects[Id].Host.conflictsWith(Root.Effects[Call].Lasting,
                                                   HostVisible) ||
              isBookkeeping(Graph, Root.Memory, Root.Values, Id, Call));
    // A container's own calls allocate, or serve the host. A sort that follows
    // only itself is being timed.
    const CallDetails *Details = detailsOf(Graph, Id);
    const bool Computes =
        (N.Kind == OperationKind::Launch || N.Op->Immediate == 0) &&
        (!Details || Details->Form == CallForm::Launch ||
         isAlgorithm(Graph, Id)) &&
        (Id != Call || Details->Form == CallForm::ElementWise);
    if (Computes && N.Weight >= Graph.weight(Call) &&
        streamOf(Values, Id) == streamOf(Values, Call))
      Found = std::min(Found, Id);
    return false;
  });
  return Found;
}

/// One warning is enough for the calls of a loop, or of a block.
static void planFunction(FixPlanner &Fixes, const SourceFunction &Body) {
  SmallDenseSet<StatementId, 4> Reported;
  for (const StatementId Id : seq(Body.size()))
    for (const CallContext Context : Body.Contexts)
      for (const CallDetails &Details : Context.code().Statements[Id].Details) {
        const RootAnalysis &Root = *Context.Root;
        const NodeId Call = Context.instance().First + Details.Call;
        if (!isAlgorithm(Root.Graph, Call) || !Root.InFlight.isLive(Call) ||
            !Root.Graph[Call].Op->has(OperationFlag::MayBlock))
          continue;
        const StatementId Loop = Body.loopAround(Id),
                          Scope = Loop != NoId ? Loop : Body[Id].Parent;
        const NodeId Next =
            !Reported.contains(Scope) && matters(Fixes, Context, Call)
                ? findNextWork(Fixes.formulas(Root), Call)
                : NoId;
        if (Next == NoId)
          continue;
        Reported.insert(Scope);
        Finding Planned{
            Fixes.locate(Root, Call),
            "this Thrust call waits for its stream, although only "
            "work on that stream follows; give it the policy "
            "'thrust::cuda::par_nosync'",
            {Fixes.note(Root, Next, "this is in order without the wait")}};
        if (!Fixes.isOn("Fix")) {
          Fixes.warn(Body, std::move(Planned));
          continue;
        }
        std::optional<Objection> Refused =
            planNoSync(Fixes, Body, Id, Planned.Edits);
        offer(Fixes, Body, std::move(Planned), std::move(Refused));
      }
}

void planThrustWaits(FixPlanner &Fixes) {
  for (const SourceFunction &Body : Fixes.functions())
    if (Body.isReadable())
      planFunction(Fixes, Body);
}

} // namespace gsohc
