//===- LaunchLoopCheck.cpp - cuda-launch-loop -----------------------------===//

#include "analysis/fix/FixBuilder.h"
#include "checks/Planner.h"
#include "checks/launch-loop/CooperativeFix.h"
#include "checks/launch-loop/GraphFix.h"
#include "checks/launch-loop/Purpose.h"
#include "checks/launch-loop/StepLength.h"
#include "checks/launch-loop/WhileFix.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

namespace {

struct Candidate {
  const SourceFunction *Body;
  CallContext Context;
  StatementId Loop;
  StepLoop Steps;
};

enum class Verdict { Report, LookInside, LeaveAlone };

} // namespace

/// Why a loop of launches would gain nothing from batches.
static Cause whyNoGain(FixPlanner &Fixes, LoopValues &Loop,
                       const StepLoop &Steps) {
  if (isAlreadyRemedied(Loop))
    return Cause::AlreadyBatched;
  if (!Fixes.isOn("AssumeShortSteps") && hasLongSteps(Loop.Values, Steps))
    return Cause::LongSteps;
  if (Steps.HasFewPasses)
    return Cause::FewSteps;
  if (!carriesData(Loop, Steps))
    return Cause::IndependentSteps;
  return isBenchmark(Fixes, Loop, Steps) ? Cause::Benchmark : Cause::None;
}

/// One context in which the launches are wanted speaks for all.
static Verdict judge(FixPlanner &Fixes, const SourceFunction &Body,
                     StatementId Id, std::optional<Candidate> &Found,
                     std::optional<Objection> &Refused) {
  Verdict Otherwise = Verdict::LookInside;
  for (const CallContext Context : Body.Contexts) {
    LoopValues Loop(Fixes, Context, Id);
    Obstacle Misfit;
    std::optional<StepLoop> Steps = readStepLoop(Loop, &Misfit);
    if (!Steps) {
      if (Misfit.Why != Cause::None && !Refused)
        Refused = Fixes.explain(*Context.Root, Misfit);
      continue;
    }
    if (const Cause Why = whyNoGain(Fixes, Loop, *Steps); Why != Cause::None) {
      Refused = {Body.Source.at(Body[Id].Begin), Why};
      if (Why == Cause::AlreadyBatched || Why == Cause::LongSteps)
        Otherwise = Verdict::LeaveAlone;
      if (Why == Cause::AlreadyBatched || Why == Cause::Benchmark)
        return Otherwise;
      continue;
    }
    const bool IsExact =
        Steps->IsCountExact && (!Found || (Found->Steps.IsCountExact &&
                                           Found->Steps.Count == Steps->Count));
    if (!Found || Found->Steps.Count < Steps->Count)
      Found = {&Body, Context, Id, std::move(*Steps)};
    Found->Steps.IsCountExact = IsExact;
  }
  return Found ? Verdict::Report : Otherwise;
}

static std::string describe(const StepLoop &Steps) {
  if (Steps.Flag != NoId)
    return "this loop waits for a download in every iteration, just to decide "
           "whether to go on; test less often, or let the device decide, in a "
           "CUDA graph with a 'WHILE' node";
  const std::string Amount =
      Steps.IsCountExact ? formatv("its {0:F0} launches", Steps.Count).str()
                         : "its launches";
  return (Steps.Pause == NoId
              ? "this loop only launches kernels"
              : "in most iterations, this loop only launches kernels") +
         (", and pays for each of " + Amount) +
         " to order its steps; hand them to the device in batches, as CUDA "
         "graphs";
}

/// A flag loop that the device cannot take over may still replay its steps.
static std::optional<Objection> planGraphs(const FixPlanner &Fixes,
                                           const Candidate &Found,
                                           std::vector<Edit> &Edits) {
  const auto &[Body, Context, Loop, Steps] = Found;
  if (Steps.Flag == NoId)
    return planGraph(Fixes, *Body, Context, Loop, Steps, Edits);
  std::optional<Objection> Refused =
      planWhile(Fixes, *Body, Context, Loop, Steps, Edits);
  if (Refused && planGraph(Fixes, *Body, Context, Loop, Steps, Edits))
    return Refused;
  return std::nullopt;
}

static void report(FixPlanner &Fixes, const Candidate &Found) {
  const auto &[Body, Context, Loop, Steps] = Found;
  const StepLaunch &First = Steps.Launches.front();
  Finding Planned{
      .Where = Body->Source.at((*Body)[Loop].Begin),
      .Message = describe(Steps),
      .Notes = {Fixes.note(*Context.Root, First.At,
                           "the gain is large only if '" + First.Details->Name +
                               "' runs for a few microseconds")},
      .Amount = static_cast<uint32_t>(std::min<double>(Steps.Count, NoId))};
  if (Steps.Flag != NoId)
    Planned.Notes.push_back(
        Fixes.note(*Context.Root, Steps.Flag, "this is the download"));
  if (Steps.Pause != NoId)
    Planned.Notes.push_back(Fixes.note(
        *Context.Root, Steps.Pause, "the host takes part only now and then"));
  if (!Fixes.isOn("Fix"))
    return Fixes.warn(*Body, std::move(Planned));

  // Graphs gain about as much as one kernel does, and on grids of any size.
  std::optional<Objection> Refused;
  if (!Fixes.isOn("Cooperative"))
    Refused = planGraphs(Fixes, Found, Planned.Edits);
  if (Error Unfused =
          Planned.Edits.empty()
              ? fuse(Fixes, *Body, Loop, Steps).moveInto(Planned.Edits)
              : Error::success()) {
    const std::string Why = toString(std::move(Unfused));
    Planned.Notes.push_back(
        Refused ? Refused->asNote()
                : Note{Planned.Where, "there is no fix, as " + Why});
    return Fixes.warn(*Body, std::move(Planned));
  }
  offer(Fixes, *Body, std::move(Planned), std::nullopt);
}

/// Reports the hot loops that use the end of a kernel as a barrier.
static void planLaunchLoops(FixPlanner &Fixes) {
  // A loop that is below the threshold must not take another's fix away.
  std::multimap<double, Candidate, std::greater<>> Candidates;
  std::pair<const SourceFunction *, StatementId> Settled;
  forEachLoop(Fixes, [&](const SourceFunction &Body, StatementId Id) {
    if (Settled.first == &Body && Body.contains(Settled.second, Id))
      return;
    std::optional<Candidate> Found;
    std::optional<Objection> Refused;
    const Verdict Reached = judge(Fixes, Body, Id, Found, Refused);
    if (Reached != Verdict::LookInside)
      Settled = {&Body, Id};
    if (Reached == Verdict::Report)
      Candidates.emplace(Found->Steps.Count, *Found);
    else if (Refused)
      Fixes.refuse(Body, Id, "launched in batches", std::move(*Refused));
  });
  for (const Candidate &Found : make_second_range(Candidates))
    report(Fixes, Found);
}

CheckPlan describeLaunchLoop() {
  return {.Planners = {{Phase::RewriteLoops, planLaunchLoops}},
          .Switches = {"AssumeShortSteps", "Cooperative", "Fix"},
          .Least = Threshold{"MinLaunches", 32}};
}

} // namespace gsohc
