//===- SmallUploads.cpp - Small blocking uploads in hot loops -------------===//

#include "checks/early-sync/SmallUploads.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"
#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

/// So much fits in the arguments of a kernel.
static constexpr int64_t SmallSize = 4096;

static bool isSmallUpload(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  return Op.copies() && Op.blocks() && Root.Semantics.isTrusted(Id) &&
         constantSize(Root, Id).value_or(NoId) <= SmallSize &&
         HostEnd::of(Root, Id).value_or(HostEnd()).IsUpload;
}

/// Whether the host has other bytes to send in each iteration. If not, the copy
/// is a duplicate, or resets the device's data for a benchmark's next run.
static bool sendsNews(LoopValues &Loop, NodeId Copy) {
  return Loop.varies(
      Loop.Values.read(Copy, *Loop.Graph[Copy].Op->find(Role::Source)));
}

/// Why the copy must have read its source, or be over, when its call returns.
static std::optional<Obstacle> whyNotAsync(const FixPlanner &Fixes,
                                           RootAnalysis &Root, NodeId Copy) {
  if (!isSmallUpload(Root, Copy) ||
      any(kindOf(Root, Copy, Role::Target), HostVisible))
    return Obstacle{Copy, Cause::UnclearCopy};
  Footprint Source;
  Source.add(Root.Memory,
             Root.Memory.ranges(Copy, *Root.Graph[Copy].Op->find(Role::Source)),
             /*Writes=*/false);
  std::optional<Obstacle> Found;
  const NodeId Stop =
      Root.Pending.findHazard(Copy, [&](NodeId At, const OrderingState &O) {
        if (Root.Statuses.isFatal(At))
          return false;
        if (Root.Effects[At].conflictsWith(Source))
          Found = {At, Cause::SourceChanges};
        else if (Fixes.ReservedNodes.contains({&Root, At}))
          Found = {At, Cause::CrossedByOtherFix};
        else
          Found = Root.Semantics.hazard(Copy, O, At);
        return Found.has_value();
      });
  return Found || Stop == NoId ? Found : Obstacle{Copy, Cause::PastLimit};
}

/// What the asynchronous form of a copy has to spell out. C has no default
/// arguments, and those of a copy to a symbol would select another overload.
static StringRef missingArguments(const SourceFunction &Body,
                                  const ApiText &Copy) {
  if (Body.isC())
    return "0";
  if (spelledName(Body.Source, Copy) != "cudaMemcpyToSymbol")
    return "";
  switch (Copy.Arguments.size()) {
  case 3:
    return "0, cudaMemcpyHostToDevice";
  case 4:
    return "cudaMemcpyHostToDevice";
  default:
    return "";
  }
}

/// Makes the uploads of a loop asynchronous. One that stays would stall it.
static std::optional<Objection>
tryAsync(FixPlanner &Fixes, const LoopValues &Loop, Finding Planned) {
  const SourceFunction &Body = Loop.Body;
  if (Body.isFrozen())
    return Objection{Planned.Where, Body.Frozen};
  std::deque<BlockingSpan> Uploads;
  for (const NodeId Id : Loop.nodes()) {
    if (!isSmallUpload(*Loop.Context.Root, Id))
      continue;
    const ApiText *Text = Loop.Context.textOf(Id);
    if (!Text || Text->Arguments.empty() ||
        !is_contained({"cudaMemcpy", "cudaMemcpyToSymbol"},
                      spelledName(Body.Source, *Text)))
      return Fixes.explain(*Loop.Context.Root, {Id, Cause::NotWrittenOut});
    Mismatch Failure{Cause::MixedStatement};
    const std::optional<BlockingSpan> Calls = findBlockingSpanFrom(
        Body, Loop.Context.statementOf(Id), &Operation::copies, &Failure);
    if (!Calls)
      return Objection{Planned.Where, Failure.Why};
    for (auto [Context, Made] : zip(Body.Contexts, Calls->EffectsByContext))
      for (const NodeId Copy : Made.Blocking)
        if (const auto Found = whyNotAsync(Fixes, *Context.Root, Copy))
          return Fixes.explain(*Context.Root, *Found);
    Uploads.push_back(*Calls);
    Planned.Edits.push_back(
        makeAsync(Body.Source, *Text, missingArguments(Body, *Text)));
  }
  if (!Body.mayGain(Planned.Edits))
    return Objection{Planned.Where, Cause::NotInOtherBuilds};

  std::deque<WaitRemovalTrial> Trials;
  for (const BlockingSpan &Calls : Uploads)
    Trials.emplace_back(Fixes, Body, Calls);
  for (WaitRemovalTrial &Trial : Trials)
    if (auto Blocked = Trial.bypass([](size_t) { return Substitute(); }))
      return Blocked;
  if (!Fixes.accept(Body, Planned))
    return Objection{Planned.Where, Cause::EditedByOtherFix};
  for (WaitRemovalTrial &Trial : Trials)
    Trial.commit();
  return std::nullopt;
}

void planSmallUploads(FixPlanner &Fixes) {
  forEachLoopWith(Fixes, isSmallUpload, [&](LoopValues &Loop) {
    const RootAnalysis &Root = *Loop.Context.Root;
    auto IsUpload = [&](NodeId Id) { return isSmallUpload(Root, Id); };
    const NodeId *Copy = find_if(Loop.nodes(), [&](NodeId Id) {
      return IsUpload(Id) && isOncePerIteration(Loop, Id) &&
             sendsNews(Loop, Id);
    });
    if (Copy == Loop.nodes().end() ||
        !isHot(Loop.Body, Loop.Context, Loop.Loop.Id) ||
        stallsAnyway(Loop, IsUpload))
      return;
    const Finding Planned{
        locateIn(Loop, *Copy),
        "this small upload waits for the kernels in every iteration; pass the "
        "values as arguments of a kernel, or copy asynchronously from memory "
        "that stays as it is",
        {{Loop.Body.Source.at(Loop.Body[Loop.Loop.Id].Begin),
          "nothing else stalls this loop"}}};
    if (Fixes.hasWarned(Loop.Body, Planned.Where))
      return;
    if (std::optional<Objection> Refused = tryAsync(Fixes, Loop, Planned)) {
      Fixes.refuse(Loop.Body, Loop.Context.statementOf(*Copy),
                   "made asynchronous", std::move(*Refused));
      Fixes.warn(Loop.Body, Planned);
    }
  });
}

} // namespace gsohc
