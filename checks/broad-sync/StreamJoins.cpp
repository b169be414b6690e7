//===- StreamJoins.cpp - Waits that stand in for events -------------------===//

#include "checks/broad-sync/StreamJoins.h"
#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

/// A few stalls are not worth the events.
static constexpr double MinRuns = 8;

static bool tryJoin(FixPlanner &Fixes, const SourceFunction &Body,
                    const BlockingSpan &Waits) {
  const ArrayRef<Attempt> Tried = Fixes.attempts(Body, Waits.Where.First);
  const Attempt *Needed = find_if(Tried, [](const Attempt &Made) {
    return Made.Found.Why == Cause::OtherStream;
  });
  if (Needed == Tried.end())
    return false;
  WaitRemovalTrial Trial(Fixes, Body, Waits);
  if (Trial.bypass([](size_t) { return Substitute{.JoinsStreams = true}; }))
    return false;
  for (auto [Context, Made, Followed] :
       zip(Body.Contexts, Waits.EffectsByContext, Trial.Results)) {
    if (Followed.Follower == NoId ||
        Context.Root->Graph.weight(Made.Blocking.front()) < MinRuns)
      continue;
    Finding Planned{
        Body.Source.at(Body[Waits.Where.First].Begin),
        "the host waits here again and again, only to order work on "
        "different streams; let one stream wait for an event of the other",
        {{Needed->Found.Where, "this has to follow the other stream"}}};
    if (Needed->Found.Origin)
      Planned.Notes.push_back(*Needed->Found.Origin);
    Fixes.warn(Body, std::move(Planned));
    return true;
  }
  return false;
}

void planStreamJoins(FixPlanner &Fixes, const SourceFunction &Body) {
  // What is planned ahead of the doubts may hide a wait that can simply go.
  if (!Fixes.program().ignoresDoubts())
    return;
  // One warning is enough for a function.
  bool HasWarned = false;
  forEachWait(Fixes, Body, [&](const BlockingSpan &Waits) {
    return HasWarned = HasWarned || tryJoin(Fixes, Body, Waits);
  });
}

} // namespace gsohc
