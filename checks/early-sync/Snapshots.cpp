//===- Snapshots.cpp - Output that a time loop waits for ------------------===//

#include "checks/early-sync/Snapshots.h"
#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/CommonPath.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

/// Less is written in about the time of a few launches.
static constexpr int64_t MinSize = 1 << 16;
/// With fewer steps, too little is left to overlap.
static constexpr double MinSteps = 8;

static bool isLargeDownload(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  if (!Op.copies() || !Op.blocks() || !Root.InFlight.isLive(Id) ||
      Root.Graph.has(Id, OperationFlag::Conditional))
    return false;
  const std::optional<HostEnd> End = HostEnd::of(Root, Id);
  return End && !End->IsUpload &&
         constantSize(Root, Id).value_or(MinSize) >= MinSize;
}

/// A call that writes what \p Download has brought to a file, before the device
/// gets more work; else NoId.
static NodeId findWriter(const LoopValues &Loop, NodeId Download) {
  const RootAnalysis &Root = *Loop.Context.Root;
  Footprint Bytes;
  for (const Access &End : Root.Effects[Download].Ordered)
    if (End.Writes)
      Bytes.add(End);
  NodeId Writer = NoId;
  bool IsRead = false;
  Root.InFlight.explore(Download, &Node::Successors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (runsDeviceCode(N) || !Loop.contains(Id))
      return false;
    const bool Repeats = N.Weight > Root.Graph.weight(Download);
    const bool IsOutput = N.Kind == OperationKind::Output;
    const bool IsToFile =
        IsOutput && N.Op->Immediate == 0 && N.Op->find(Role::Updates);
    const bool IsRaw = IsOutput && !N.Op->has(OperationFlag::Prints);
    const bool Reads = !callsRuntime(N) && isKnownHostCode(N.Kind) &&
                       Root.Effects[Id].Host.conflictsWith(Bytes, HostVisible);
    IsRead |= Reads;
    // Text is written number by number, which the facts do not follow.
    if ((IsRaw && Reads) || (IsToFile && Repeats && IsRead))
      Writer = Writer == NoId ? Id : Writer;
    return true;
  });
  return Writer;
}

/// Whether its kernels work on memory that lasts from one iteration to the
/// next. If not, each iteration is a run of its own.
static bool keepsState(const LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  return any_of(Loop.nodes(), [&](NodeId Id) {
    return runsDeviceCode(Root.Graph[Id]) &&
           any_of(Root.Effects[Id].Ordered, [&](const Access &A) {
             return A.Writes && !Loop.contains(Root.Memory[A.object()].Creator);
           });
  });
}

void planSnapshots(FixPlanner &Fixes) {
  SmallPtrSet<const Operation *, 4> Writers;
  forEachLoopWith(Fixes, isLargeDownload, [&](LoopValues &Loop) {
    const RootAnalysis &Root = *Loop.Context.Root;
    if (!isHot(Loop.Body, Loop.Context, Loop.Loop.Id) ||
        Loop.tripsOf(Loop.Loop).Trips < MinSteps || !keepsState(Loop) ||
        repeatsToMeasure(Loop.Body, Loop.Context, Loop.Loop.Id))
      return;
    // One warning is enough for a function, and for the fields of one file.
    SmallPtrSet<const SourceFunction *, 4> Settled;
    for (const NodeId Id : findRepeatedPath(Loop)) {
      const NodeId Writer =
          isLargeDownload(Root, Id) ? findWriter(Loop, Id) : NoId;
      if (Writer == NoId)
        continue;
      const auto [Owner, Where] = findOwner(Fixes, Loop, Id);
      const bool IsNew =
          Writers.insert(Root.Graph[Root.Graph.inUserCode(Writer)].Op).second;
      if (Settled.insert(Owner).second && IsNew)
        Fixes.warn(
            *Owner,
            {Where,
             "the device idles from this download until a file is written; "
             "queue the next steps first, and write while they run",
             {Fixes.note(Root, Writer, "this writes the file"),
              {Loop.Body.Source.at(Loop.Body[Loop.Loop.Id].Begin),
               "this loop has more steps to queue"}}});
    }
  });
}

} // namespace gsohc
