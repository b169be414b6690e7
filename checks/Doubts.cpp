//===- Doubts.cpp - Findings whose fix is in doubt ------------------------===//

#include "checks/Doubts.h"
#include "analysis/facts/ThisBuild.h"
#include "checks/Planner.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace llvm;

namespace gsohc {

/// What kept the planner from the fix that it has now found.
static const Objection &findDoubt(const RefusedCall &Call, unsigned Planner) {
  auto Rank = [&](const Attempt &Made) {
    return std::pair(Made.Planner == Planner,
                     Made.Found.Doubt != Objection::Nothing);
  };
  return max_element(reverse(Call.Attempts),
                     [&](const Attempt &L, const Attempt &R) {
                       return Rank(L) < Rank(R);
                     })
      ->Found;
}

static Finding withoutFix(Finding Found, const Objection &Doubt) {
  Found.Edits.clear();
  Found.Companions.clear();
  Found.Notes.push_back(Doubt.asNote());
  if (Doubt.Origin)
    Found.Notes.push_back(*Doubt.Origin);
  return Found;
}

/// A doubt is not the whole truth about a call that would stay without it.
static void addRemainingObstacles(const FixPlanner &Fixes,
                                  RefusedCalls &Refused) {
  RefusedCalls Remaining;
  collectRefusals(Fixes, Remaining);
  for (auto &[Where, Call] : Refused)
    for (const Attempt &Made : Remaining[Where].Attempts)
      if (Made.Planner != NoId &&
          none_of(Call.Attempts, [&](const Attempt &Earlier) {
            return Earlier.Found.Why == Made.Found.Why &&
                   Earlier.Found.Where == Made.Found.Where;
          }))
        Call.Attempts.push_back(Made);
}

void addDoubtedFindings(MutableArrayRef<Unit> Units, View Seen,
                        SourceReader ReadSource, TaskRunner Run,
                        Leftovers &Left, std::vector<Report> &Reports) {
  RefusedCalls &Refused = Left.Refused;
  const std::set<Location> &PastLimit = Left.OversizedRoots;
  if (Refused.empty())
    return;
  const TimeTraceScope Scope("Doubts");
  std::set<Location> Reported;
  for (const Report &Conclusions : Reports)
    for (const Finding &Found : Conclusions.Findings)
      Reported.insert(Found.Where);

  for (Unit &Facts : Units) {
    dropOtherBuilds(Facts);
    dropAnnotations(Facts);
  }
  const Program Linked(Units, Seen, Doubts::Ignore);
  std::vector<Report> Planned(Units.size());
  std::vector<size_t> Merged(Units.size());
  FixPlanner Fixes(Linked, ReadSource, Planned, Run, PastLimit);
  const Schedule Planners;
  for (const unsigned Position : seq(Planners.size())) {
    const Phase When = Planners.phase(Position);
    if (When > Phase::PinMemory)
      continue;
    // Of two calls that cover each other, the one with a fix has to go again.
    if (When == Phase::DeleteWaits || When == Phase::DeleteCopies) {
      Fixes.IsPostponed = [&](const Location &Where) {
        return Refused.contains(Where);
      };
      Planners.run(Position, Fixes);
      Fixes.IsPostponed = nullptr;
    }
    Planners.run(Position, Fixes);
    for (auto [Conclusions, Shown, Done] : zip_equal(Planned, Reports, Merged))
      for (const Finding &Found :
           drop_begin(Conclusions.Findings,
                      std::exchange(Done, Conclusions.Findings.size()))) {
        const auto Call = Refused.find(Found.Where);
        const bool IsDoubted = Call != Refused.end() && !Found.Edits.empty();
        // This run tells apart more of the memory, and so finds more advice.
        const bool IsAdvice =
            When == Phase::ChangeStreams || When >= Phase::Advise;
        if ((!IsDoubted && !IsAdvice && PastLimit.empty()) ||
            !Reported.insert(Found.Where).second)
          continue;
        if (IsDoubted)
          Reports[Call->second.Reporter].Findings.push_back(
              withoutFix(Found, findDoubt(Call->second, Position)));
        else if (Found.Edits.empty())
          Shown.Findings.push_back(Found);
        else
          Shown.Findings.push_back(withoutFix(
              Found, {Found.Where,
                      PastLimit.empty() ? Cause::Unproved : Cause::PastLimit}));
      }
  }
  addRemainingObstacles(Fixes, Refused);
}

} // namespace gsohc
