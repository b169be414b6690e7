//===- ImplicitSyncCheck.cpp - cuda-implicit-sync -------------------------===//

#include "analysis/fix/LoopNest.h"
#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"
#include "checks/implicit-sync/ScratchBuffers.h"
#include "analysis/fix/BenchmarkLoops.h"

using namespace llvm;

namespace gsohc {

static constexpr double DwarfingLaunches = 100;

static constexpr StringLiteral Reconfigures =
    "this does not block the host, but may make the next kernel wait for those "
    "that are running";

/// The allocation, made in each iteration, that a node frees; else NoId.
static NodeId findOwnAllocation(const Body &B, Activation A, StatementId Loop,
                                NodeId Id) {
  const Context &Ctx = *A.Ctx;
  if (Ctx.G[Id].Op->freesAndWaits())
    for (const Place &P : Ctx.M.evaluate(Id, Role::Released).Places)
      if (const NodeId Creator = Ctx.M[P.Object].Creator;
          Creator != NoId && Ctx.G[Creator].Op->allocatesForDevice() &&
          runsInEachIteration(B, A, Loop, Creator))
        return Creator;
  return NoId;
}

/// What a node costs a loop that has it in every iteration; empty if nothing.
static StringRef describeInLoop(const Body &B, Activation A, StatementId Loop,
                                NodeId Id) {
  const Context &Ctx = *A.Ctx;
  const Operation &Op = *Ctx.G[Id].Op;
  if (Op.has(OperationFlag::Reconfigures))
    return "this sets the cache configuration in every iteration; it does not "
           "block the host, but a change may make the next kernel wait for the "
           "last";
  // A container allocates in its constructor, and frees in its destructor.
  if (Op.Kind == OperationKind::Library &&
      static_cast<MemoryKind>(Op.Immediate) == MemoryKind::Device)
    return "this allocates device memory in every iteration, and freeing it "
           "waits for the device; reuse one buffer";
  if (findOwnAllocation(B, A, Loop, Id) == NoId)
    return {};
  return Op.Kind == OperationKind::Free
             ? "a device buffer is allocated and freed in every iteration, "
               "which is slow and waits for the device; reuse one buffer, or "
               "use 'cudaMallocAsync' and 'cudaFreeAsync'"
             : "a buffer is pinned and freed in every iteration, which is slow "
               "and waits for the device; reuse one buffer";
}

/// Whether an iteration has so much else to do that one stall does not matter:
/// it prints, has a loop of kernels, or drains the device to take a time.
static bool isDwarfed(const Body &B, Activation A, StatementId Loop,
                      NodeId Stall) {
  const Context &Ctx = *A.Ctx;
  const bool IsIdle = none_of(Ctx.P.arrivals(Stall), [&](const auto &Arrival) {
    return Arrival.first < FinishedWork &&
           runsDeviceCode(Ctx.G[Arrival.first]) &&
           B.contains(Loop, A.statementOf(Arrival.first)) &&
           !Arrival.second.has(Fact::Stalled);
  });
  return !B.allNodes(A, Loop, [&](NodeId Id) {
    if (Ctx.G[Id].Kind == OperationKind::Output)
      return !runsInEachIteration(B, A, Loop, Id);
    if (Ctx.R.isTimer(Id))
      return !IsIdle;
    return !runsDeviceCode(Ctx.G[Id]) ||
           Ctx.G.weight(Id) < DwarfingLaunches * Ctx.G.weight(Stall);
  });
}

/// Reports the frees, allocations and reconfigurations that stall a hot loop.
static void planLoopStalls(Workspace &W, const Body &B) {
  for (const StatementId Loop : B.UsesDevice.set_bits())
    for (const Activation A : B.Activations) {
      if (B[Loop].Kind != StatementKind::Loop || !isHot(B, A, Loop) ||
          repeatsToMeasure(B, A, Loop) || timesItsAllocations(B, A, Loop))
        continue;
      // One warning is enough for a loop, and none if it has a fix.
      B.allNodes(A, Loop, [&](NodeId Id) {
        const Context &Ctx = *A.Ctx;
        if (W.Claimed.contains({&Ctx, Id}) &&
            Ctx.G[Id].Op->allocatesForDevice())
          return false;
        const StringRef Message = describeInLoop(B, A, Loop, Id);
        const bool IsFree = Ctx.G[Id].Op->freesAndWaits();
        if (Message.empty() ||
            (!IsFree && !runsInEachIteration(B, A, Loop, Id)) ||
            isDwarfed(B, A, Loop, Id))
          return true;
        // A destructor's call has no text, but the object's declaration has.
        const NodeId Shown =
            IsFree && B[A.statementOf(Id)].Kind != StatementKind::Simple
                ? findOwnAllocation(B, A, Loop, Id)
                : Id;
        Finding Planned{
            B.Source.at(Ctx.G[Ctx.G.ancestorIn(Shown, A.In)].Op->Offset),
            Message.str(),
            {{B.Source.at(B[Loop].Begin), "this loop stalls"}}};
        if (Ctx.G[Id].In != A.In)
          Planned.Notes.push_back(
              W.explain(Ctx, {Id, "the call is made here"}));
        W.warn(B, std::move(Planned));
        return false;
      });
    }
}

/// What a node does to unrelated work on \p Stream; empty if nothing.
static StringRef describeBetweenStreams(const Context &Ctx,
                                        const Handle &Stream, NodeId Id) {
  const Operation &Op = *Ctx.G[Id].Op;
  if (Op.has(OperationFlag::Reconfigures))
    return Reconfigures;
  if (Op.freesAndWaits() && !Ctx.M.evaluate(Id, Role::Released).asConstant() &&
      !Ctx.E[Id].Ordered.touches(MemoryKind::Pool))
    return Op.Kind == OperationKind::Free
               ? "this free waits for every stream; use 'cudaMallocAsync' and "
                 "'cudaFreeAsync', or free later"
               : "this free waits for every stream; free later";
  if (Op.has(OperationFlag::Async) || !Stream.IsBlocking ||
      (!Op.copies() && Op.Kind != OperationKind::Fill) ||
      Ctx.H.stream(Id).Key != Handle::Legacy)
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
static NodeId findDelayedWork(const Context &Ctx, NodeId Running,
                              NodeId Stall) {
  const HandleKey Stream = Ctx.H.stream(Running).Key;
  NodeId Found = NoId;
  Ctx.F.explore(Stall, &Node::Successors, [&](NodeId Id) {
    const Node &N = Ctx.G[Id];
    if (Found != NoId || isSync(N.Kind) || Ctx.R.isTimer(Id) ||
        Ctx.R.startsUnseenWork(Id) ||
        (!usesStream(N) &&
         Ctx.E[Id].Host.conflictsWith(Ctx.E[Running].Lasting, HostVisible)))
      return false;
    if (!runsDeviceCode(N) || Ctx.H.stream(Id).MayBeDefault)
      return true;
    // Streams from an array differ from one use to the next.
    if (Ctx.H.isVariable(Stream) ||
        (Ctx.H.stream(Id).Key != Stream &&
         !Ctx.E[Id].Ordered.conflictsWith(Ctx.E[Running].Ordered)))
      Found = Id;
    return true;
  });
  return Found;
}

/// Reports the calls that hold up streams that they have nothing to do with.
static void planStreamStalls(Workspace &W, Context &Ctx) {
  for (const NodeId Work : Ctx.F.work()) {
    const Handle &Stream = Ctx.H.stream(Work);
    if (!runsDeviceCode(Ctx.G[Work]) || Stream.MayBeDefault)
      continue;
    Ctx.F.follow(Work, [&](NodeId Id, const Flight &) {
      const StringRef Message = describeBetweenStreams(Ctx, Stream, Id);
      if (Message.empty() || W.Claimed.contains({&Ctx, Id}))
        return true;
      const NodeId Delayed = findDelayedWork(Ctx, Work, Id);
      if (const std::optional<Scene> Here = Scene::of(W, Ctx, Work, Id);
          Here && Delayed != NoId)
        W.warn(Here->B,
               {Here->locate(Id),
                Message.str(),
                {W.explain(Ctx, {Work, "this may still be running"}),
                 W.explain(Ctx, {Delayed, "this could have overlapped it"})}});
      return true;
    });
  }
}

CheckPlan describeImplicitSync() {
  return {.Planners = {{Phase::HoistAllocations, planScratchBuffers}, {Phase::Advise, planLoopStalls}, {Phase::Advise, planStreamStalls}}};
}

} // namespace gsohc
