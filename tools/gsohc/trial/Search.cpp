//===- Search.cpp - Finding the fixes that gain ---------------------------===//

#include "tools/gsohc/trial/Search.h"

using namespace llvm;

namespace gsohc {

/// A larger group that makes no difference is not split. In it, a gain and an
/// equal loss may hide each other.
static constexpr size_t SmallGroup = 4;

static std::pair<Group, Group> halves(const Group &Whole) {
  const auto Middle = Whole.begin() + (Whole.size() + 1) / 2;
  return {{Whole.begin(), Middle}, {Middle, Whole.end()}};
}

Group Choice::fixes() const {
  Group All;
  for (const Gain &Next : Kept)
    append_range(All, Next.Fixes);
  sort(All);
  return All;
}

namespace {

class Searcher {
public:
  explicit Searcher(Measure Run) : Run(Run) {}

  void explore(const Group &Fixes, std::vector<Gain> &Gains, bool IsPlan);
  Choice combine(std::vector<Gain> Gains);

  std::map<unsigned, Trial> Last;

private:
  const Trial &measure(const Group &Fixes);
  void record(const Group &Fixes, const Trial &Outcome);
  void shed(const Group &Part, const Saving &Whole, Group &Needed);
  void confirm(const Group &Fixes, std::vector<Gain> &Gains);

  Measure Run;
  std::map<Group, Trial> Known, Confirmed;
};

} // namespace

const Trial &Searcher::measure(const Group &Fixes) {
  const auto [Slot, IsNew] = Known.try_emplace(Fixes);
  if (IsNew)
    Slot->second = Run(Fixes, /*IsFinal=*/false);
  return Slot->second;
}

void Searcher::record(const Group &Fixes, const Trial &Outcome) {
  for (const unsigned Fix : Fixes)
    Last[Fix] = Outcome;
}

/// The best of many trials is flattered by chance, so it is measured again.
void Searcher::confirm(const Group &Fixes, std::vector<Gain> &Gains) {
  const auto [Slot, IsNew] = Confirmed.try_emplace(Fixes);
  Trial &Again = Slot->second;
  if (IsNew)
    Again = Run(Fixes, /*IsFinal=*/false);
  if (Again.Result == Verdict::Untried)
    Again = measure(Fixes);
  record(Fixes, Again);
  if (Again.Result == Verdict::Faster)
    Gains.push_back({Fixes, Again.Saved});
}

/// Takes from \p Needed as much of \p Part as the gain does not depend on.
void Searcher::shed(const Group &Part, const Saving &Whole, Group &Needed) {
  Group Rest;
  std::set_difference(Needed.begin(), Needed.end(), Part.begin(), Part.end(),
                      std::back_inserter(Rest));
  if (!Rest.empty())
    if (const Trial &Without = measure(Rest);
        Without.Result == Verdict::Faster && Without.Saved.High >= Whole.Low) {
      Needed = Rest;
      return;
    }
  if (Part.size() == 1)
    return;
  const auto [First, Second] = halves(Part);
  shed(Second, Whole, Needed);
  shed(First, Whole, Needed);
}

void Searcher::explore(const Group &Fixes, std::vector<Gain> &Gains,
                       bool IsPlan) {
  const Trial &Outcome = measure(Fixes);
  const bool IsFaster = Outcome.Result == Verdict::Faster;
  if (Outcome.Result == Verdict::Untried) {
    if (Outcome.Saved.Pairs != 0)
      record(Fixes, Outcome);
    return;
  }
  if (Fixes.size() == 1 ||
      (Outcome.Result == Verdict::Same && Fixes.size() > SmallGroup && !IsPlan))
    return IsFaster ? confirm(Fixes, Gains) : record(Fixes, Outcome);

  const size_t NumBefore = Gains.size();
  const auto [First, Second] = halves(Fixes);
  explore(First, Gains, /*IsPlan=*/false);
  explore(Second, Gains, /*IsPlan=*/false);
  if (!IsFaster || Gains.size() != NumBefore)
    return;
  Group Needed = Fixes;
  shed(Fixes, Outcome.Saved, Needed);
  confirm(Needed, Gains);
}

Choice Searcher::combine(std::vector<Gain> Gains) {
  if (Gains.empty())
    return {};
  sort(Gains, [](const Gain &A, const Gain &B) {
    return std::tie(B.Saved.Median, A.Fixes) <
           std::tie(A.Saved.Median, B.Fixes);
  });
  Choice Best{{Gains.front()}, Gains.front().Saved};
  if (Gains.size() == 1)
    return Best;
  Choice All{Gains};
  const Trial Together = Run(All.fixes(), /*IsFinal=*/true);
  if (Together.Result == Verdict::Faster &&
      Together.Saved.High >= Best.Total.Low) {
    All.Total = Together.Saved;
    return All;
  }

  // Some of them do not go together.
  for (const Gain &Next : drop_begin(Gains)) {
    Choice Wider = Best;
    Wider.Kept.push_back(Next);
    const Trial Outcome = Wider.Kept.size() == Gains.size()
                              ? Together
                              : Run(Wider.fixes(), /*IsFinal=*/true);
    Wider.Total = Outcome.Saved;
    record(Next.Fixes, Outcome);
    if (Outcome.Result == Verdict::Faster &&
        Wider.Total.Median > Best.Total.Median)
      Best = Wider;
  }
  return Best;
}

Choice search(ArrayRef<Group> Plans, Measure Run) {
  Searcher Trials(Run);
  std::vector<std::vector<Gain>> Gains(Plans.size());
  for (const auto &[Plan, Found] : zip_equal(Plans, Gains))
    Trials.explore(Plan, Found, /*IsPlan=*/true);
  Choice Best;
  for (std::vector<Gain> &Found : Gains)
    if (Choice Next = Trials.combine(std::move(Found));
        Next.Total.Median > Best.Total.Median)
      Best = std::move(Next);
  Best.Dropped = std::move(Trials.Last);
  for (const unsigned Fix : Best.fixes())
    Best.Dropped.erase(Fix);
  return Best;
}

} // namespace gsohc
