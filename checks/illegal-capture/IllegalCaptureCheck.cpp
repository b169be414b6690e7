//===- IllegalCaptureCheck.cpp - cuda-illegal-capture ---------------------===//

#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"
#include "checks/illegal-capture/Violations.h"

using namespace llvm;

namespace gsohc {

static StringRef describe(Offense Kind) {
  switch (Kind) {
  case Offense::CapturesLegacyStream:
    return "the legacy default stream cannot be captured; create a stream for "
           "the capture";
  case Offense::BeginsTwice:
    return "this stream is already being captured";
  case Offense::WaitsForDevice:
    return "this waits for the device during a capture, which fails and "
           "invalidates the capture";
  case Offense::WaitsForCapture:
    return "this waits for, or queries, a stream that is being captured, which "
           "fails and invalidates the capture";
  case Offense::UsesCapturedEvent:
    return "this fails, because its event was recorded into a graph and does "
           "not stand for running work";
  case Offense::WaitsInLibrary:
    return "this library call waits for its result during a capture, which "
           "fails and invalidates the capture";
  case Offense::UsesLegacyStream:
    return "this uses the legacy default stream during a capture, so it is not "
           "recorded, and invalidates the capture of a blocking stream; use "
           "the captured stream";
  case Offense::DependsOnOutside:
    return "this makes a captured stream wait for work outside the capture, "
           "which invalidates it; wait ahead of the capture, or pass "
           "'cudaEventWaitExternal'";
  case Offense::FreesOutsideMemory:
    return "this fails, because a graph can free only memory that a graph has "
           "allocated";
  case Offense::CannotBeRecorded:
    return "this fails, because a capture cannot record it";
  case Offense::IsNotJoined:
    return "this fails, because a stream that joined the capture has work that "
           "the captured stream has not waited for";
  case Offense::WaitsForOtherWork:
    return "this waits for, or queries, other work during a capture that is "
           "not relaxed, which fails and invalidates the capture";
  case Offense::Allocates:
    return "this allocates during a capture that is not relaxed, which fails "
           "and invalidates the capture; allocate ahead of it, or use "
           "'cudaMallocAsync' on the captured stream";
  case Offense::Frees:
    return "this frees during a capture that is not relaxed, which fails and "
           "invalidates the capture; free when the graph has run";
  case Offense::IsLeftOut:
    return "this runs at once and is left out of the graph, because its stream "
           "is not being captured";
  case Offense::FreesRecordedMemory:
    return "this ends the life of memory that a graph still uses each time "
           "that it is launched";
  }
  llvm_unreachable("unknown offense");
}

static StringRef describeOther(Offense Kind) {
  if (Kind == Offense::IsNotJoined)
    return "record an event after this, and make the captured stream wait for "
           "it";
  return Kind == Offense::IsLeftOut ? "this uses the same memory, in the graph"
                                    : "the graph keeps the address from here";
}

static void report(FixPlanner &Fixes, RootAnalysis &Root, NodeId Begin,
                   const Violation &Found) {
  const NodeId Anchor =
      Found.Kind == Offense::FreesRecordedMemory ? Found.Other : Begin;
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Anchor, Found.At);
  if (!Here)
    return;
  Finding Planned{Here->locate(Found.At), describe(Found.Kind).str()};
  // A variable's life ends with its block.
  if (const Statement &S = Here->Body[Here->Second];
      S.Kind == StatementKind::Block)
    Planned.Where = Here->Body.Source.at(S.End - 1);
  else if (const Location Inner = Fixes.locate(Root, Found.At);
           Inner != Planned.Where)
    Planned.Notes.push_back({Inner, "the call is made here"});
  if (Found.Other != NoId)
    Planned.Notes.push_back(
        Fixes.note(Root, Found.Other, describeOther(Found.Kind)));
  if (Found.At != Begin)
    Planned.Notes.push_back(Fixes.note(Root, Begin, "the capture begins here"));
  Fixes.warn(Here->Body, std::move(Planned));
}

static void planCaptures(FixPlanner &Fixes, RootAnalysis &Root) {
  if (Root.Effects.captures().begins().empty())
    return;
  const Conditions Tests(Root);
  for (const NodeId Begin : Root.Effects.captures().begins())
    if (Root.InFlight.isLive(Begin) && Root.Graph[Begin].Op->find(Role::Stream))
      for (const Violation &Found : findViolations(Tests, Begin))
        report(Fixes, Root, Begin, Found);
}

CheckPlan describeIllegalCapture() {
  return {.Planners = {{Phase::Advise, planCaptures}}};
}

} // namespace gsohc
