//===- ImplicitSyncCheck.cpp - cuda-implicit-sync -------------------------===//

#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"
#include "checks/implicit-sync/HostScalars.h"
#include "checks/implicit-sync/LoopStalls.h"
#include "checks/implicit-sync/ScopedBuffers.h"
#include "checks/implicit-sync/ScratchBuffers.h"
#include "checks/implicit-sync/ThrustWaits.h"

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral Reconfigures =
    "this does not block the host, but may make the next kernel wait for those "
    "that are running";

/// What a node does to unrelated work on \p Stream; empty if nothing.
static StringRef describeBetweenStreams(const RootAnalysis &Root,
                                        const Handle &Stream, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  if (Op.has(OperationFlag::Reconfigures))
    return Reconfigures;
  if (Op.freesAndWaits() &&
      !Root.Memory.evaluate(Id, Role::Released).asConstant() &&
      !Root.Effects[Id].Ordered.touches(MemoryKind::Pool))
    return Op.Kind == OperationKind::Free
               ? "this free waits for every stream; use 'cudaMallocAsync' and "
                 "'cudaFreeAsync', or free later"
               : "this free waits for every stream; free later";
  if (Op.has(OperationFlag::Async) || !Stream.IsBlocking ||
      (!Op.copies() && Op.Kind != OperationKind::Fill) ||
      Root.Handles.stream(Id).Key != Handle::Legacy)
    return {};
  return Op.copies() ? "this copy is on the default stream, so it waits for "
                       "all blocking streams and holds them up; use the "
                       "asynchronous form on one stream"
                     : "this does not block the host, but as it is on the "
                       "default stream, all blocking streams meet here; use "
                       "the asynchronous form on one stream";
}

/// Work that is queued after \p Stall, before any wait, and that \p Running
/// could otherwise overlap; else NoId.
static NodeId findDelayedWork(const RootAnalysis &Root, NodeId Running,
                              NodeId Stall) {
  const HandleKey Stream = Root.Handles.stream(Running).Key;
  NodeId Found = NoId;
  Root.InFlight.explore(Stall, &Node::Successors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (Found != NoId || isSync(N.Kind) || Root.Semantics.isTimer(Id) ||
        Root.Semantics.startsUnseenWork(Id) ||
        (!usesStream(N) && Root.Effects[Id].Host.conflictsWith(
                               Root.Effects[Running].Lasting, HostVisible)))
      return false;
    if (!runsDeviceCode(N) || Root.Handles.stream(Id).MayBeDefault)
      return true;
    // Streams from an array differ from one use to the next.
    if (Root.Handles.isVariable(Stream) ||
        (Root.Handles.stream(Id).Key != Stream &&
         !Root.Effects[Id].Ordered.conflictsWith(
             Root.Effects[Running].Ordered)))
      Found = Id;
    return true;
  });
  return Found;
}

/// Reports the calls that hold up streams that they have nothing to do with.
static void planStreamStalls(FixPlanner &Fixes, RootAnalysis &Root) {
  for (const NodeId Work : Root.InFlight.work()) {
    const Handle &Stream = Root.Handles.stream(Work);
    if (!runsDeviceCode(Root.Graph[Work]) || Stream.MayBeDefault)
      continue;
    Root.InFlight.follow(Work, [&](NodeId Id, const InFlightState &) {
      const StringRef Message = describeBetweenStreams(Root, Stream, Id);
      if (Message.empty() || Fixes.ReservedNodes.contains({&Root, Id}))
        return true;
      const NodeId Delayed = findDelayedWork(Root, Work, Id);
      if (const std::optional<CommonCaller> Here =
              CommonCaller::of(Fixes, Root, Work, Id);
          Here && Delayed != NoId)
        Fixes.warn(
            Here->Body,
            {Here->locate(Id),
             Message.str(),
             {Fixes.note(Root, Work, "this may still be running"),
              Fixes.note(Root, Delayed, "this could have overlapped it")}});
      return true;
    });
  }
}

/// Reports the scratch buffer whose free is all that makes a function with a
/// stream wait. Its callers are out of sight, and have no loop to report.
static void planCallStalls(FixPlanner &Fixes, RootAnalysis &Root) {
  const InlinedCFG &Graph = Root.Graph;
  const SourceFunction *Body = Fixes.bodyOf(*Graph.root().Def);
  if (!Body || !Graph.isOpen() || Graph.root().code().Streams.empty() ||
      !Body->Calls.empty() || any_of(Graph.order(), [&](NodeId Id) {
        const Node &N = Graph[Id];
        return !Root.Statuses.isHandler(Id) && N.Kind != OperationKind::Free &&
               (N.Op->blocks() || Root.Semantics.isTimer(Id));
      }))
    return;
  for (const NodeId Id : Graph.order()) {
    const Contents Freed = Root.Memory.evaluate(Id, Role::Released);
    if (Graph[Id].Kind != OperationKind::Free || !Graph[Id].Op->blocks() ||
        Root.Statuses.isHandler(Id) || Freed.Places.size() != 1 ||
        !loopsAround(Graph, Id).empty())
      continue;
    const ObjectId Buffer = Freed.Places[0].Object;
    const NodeId Creator = Root.Memory[Buffer].Creator;
    const auto Work = make_first_range(Root.Pending.arrivals(Id));
    const auto User = find_if(Work, [&](WorkId Each) {
      return Each < FinishedWork && runsDeviceCode(Graph[Each]) &&
             !Root.Handles.stream(Each).isDefault() &&
             !Root.Effects[Each].Ordered.of(Buffer).empty();
    });
    if (Graph.ancestorIn(Creator, 0) != NoId && User != Work.end() &&
        Root.Memory[Buffer].Kind == MemoryKind::Device)
      return Fixes.warn(
          *Body,
          {Body->Source.at(Graph[Graph.ancestorIn(Creator, 0)].Op->Offset),
           "this scratch buffer is allocated on each call, and its free makes "
           "the caller wait for the whole device; use 'cudaMallocAsync' and "
           "'cudaFreeAsync' on the stream",
           {Fixes.note(Root, *User, "this work is on a stream"),
            Fixes.note(Root, Id, "this free waits for it")}});
  }
}

CheckPlan describeImplicitSync() {
  return {.Planners = {{Phase::HoistAllocations, planScratchBuffers},
                       {Phase::HoistAllocations, planScopedBuffers},
                       {Phase::Advise, planLoopStalls},
                       {Phase::Advise, planStreamStalls},
                       {Phase::Advise, planCallStalls},
                       {Phase::Advise, planHostScalars},
                       {Phase::RewriteLoops, planThrustWaits}},
          .Switches = {"Fix"}};
}

} // namespace gsohc
