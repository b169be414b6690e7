//===- TryCommand.cpp - Trying fixes on the program -----------------------===//

#include "analysis/index/Paths.h"
#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/OutputFile.h"
#include "tools/gsohc/trial/Bench.h"
#include "tools/gsohc/trial/Search.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

static std::string formatSigned(int64_t Time) {
  return (Time < 0 ? "-" : "") + formatTime(std::abs(Time));
}

static std::string formatSpread(const Saving &Saved) {
  return formatSigned(Saved.Low) + " to " + formatSigned(Saved.High);
}

static std::string describe(const Trial &Outcome) {
  const Saving &Saved = Outcome.Saved;
  switch (Outcome.Result) {
  case Verdict::Untried:
    return Saved.Pairs == 0 ? "not tried, as the time ran out"
                            : "still unclear when the time ran out (" +
                                  formatSpread(Saved) + ")";
  case Verdict::Faster:
    return "saves " + formatTime(Saved.Median);
  case Verdict::Same:
    return "no clear gain (" + formatSpread(Saved) + ")";
  case Verdict::Slower:
    return "slower by " + formatTime(-Saved.Median);
  case Verdict::DoesNotBuild:
    return "does not build, with " + Outcome.Detail;
  case Verdict::ChangesOutput:
    return "changes the output: " + Outcome.Detail;
  case Verdict::Fails:
    return "crashes or fails, with " + Outcome.Detail;
  case Verdict::Hangs:
    return "hangs: " + Outcome.Detail;
  }
  llvm_unreachable("every verdict has a text");
}

static void printTable(const Candidates &All, const Choice &Chosen,
                       raw_ostream &Out) {
  static constexpr const char *Row = "{0,9}  {1,6}  {2,20}  {3,4}  {4}\n";
  auto PrintSaving = [&](const Saving &Saved, StringRef Title) {
    Out << formatv(Row, formatTime(Saved.Median),
                   formatShare(Saved.Median, Saved.Original),
                   formatSpread(Saved), Saved.Pairs, Title);
  };
  if (!Chosen.Kept.empty())
    Out << '\n' << formatv(Row, "Saving", "Of run", "Spread", "Runs", "Fix");
  for (const auto &[Fixes, Saved] : Chosen.Kept) {
    PrintSaving(Saved, All.Fixes[Fixes.front()].Title);
    for (const unsigned Fix : drop_begin(Fixes))
      Out << formatv(Row, "", "", "", "", "with " + All.Fixes[Fix].Title);
  }
  if (Chosen.Kept.size() > 1)
    PrintSaving(Chosen.Total, "all of these");

  const Group Kept = Chosen.fixes();
  if (Kept.size() != All.Fixes.size())
    Out << "\nDropped:\n";
  for (const auto &[Position, Fix] : enumerate(All.Fixes)) {
    if (binary_search(Kept, Position))
      continue;
    const auto Last = Chosen.Dropped.find(Position);
    const Trial Outcome = Last == Chosen.Dropped.end() ? Trial() : Last->second;
    Out << "  " << Fix.Title << ": "
        << (Outcome.Result == Verdict::Faster
                ? "adds nothing to the fixes that are kept"
                : describe(Outcome))
        << '\n';
  }
  Out << '\n';
}

static Expected<Choice> choose(const Candidates &All, const Bench::Edits &Files,
                               const TrialRequest &Asked) {
  const std::string Current = realPath(".");
  StringRef Root = Current;
  for (const std::string &Path : make_first_range(Files))
    Root = commonAncestor(Root, Path);
  Expected<Scratch> Place = Scratch::create();
  if (!Place)
    return Place.takeError();
  Bench Programs(Asked, *Place, Root.str(), All.Includers);
  if (Error Failure = Programs.prepare())
    return Failure;

  std::string Trouble;
  Clock::duration Longest{};
  unsigned Count = 0, NumGains = 0;
  bool HasEffect = false, IsLate = false;
  const Choice Chosen = search(All.Plans, [&](const Group &Fixes,
                                              bool IsFinal) {
    // Gains that are found apart need a last trial together.
    const Clock::time_point Start = Clock::now();
    const Clock::time_point Deadline =
        Asked.Deadline -
        (IsFinal || NumGains < 2 ? Clock::duration() : Longest);
    IsLate |= Start >= Deadline;
    if (Start >= Deadline || !Trouble.empty())
      return Trial();
    inform("[" + Twine(++Count) + "] trying " + All.Fixes[Fixes.front()].Title +
           (Fixes.size() == 1 ? ""
                              : " and " + utostr(Fixes.size() - 1) + " more"));
    Trial Outcome;
    if (Error Failure = Programs.measure(All.apply(Fixes, Files), Deadline)
                            .moveInto(Outcome)) {
      Trouble = toString(std::move(Failure));
      return Trial();
    }
    inform("[" + Twine(Count) + "] " + describe(Outcome));
    IsLate |= Outcome.Result == Verdict::Untried;
    if (Outcome.Result != Verdict::Untried)
      Longest = std::max(Longest, Clock::now() - Start);
    NumGains += Outcome.Result == Verdict::Faster;
    HasEffect |= Outcome.Result != Verdict::Same;
    return Outcome;
  });
  if (!Trouble.empty())
    return createStringError(Trouble);
  if (IsLate)
    warn("the time ran out; a greater --time-budget may find more");
  if (HasEffect || IsLate)
    return Chosen;
  Expected<bool> Compiles = Programs.compiles(Files);
  if (!Compiles)
    return Compiles.takeError();
  if (!*Compiles)
    warn("--build does not compile the fixed files: it passes with #error in "
         "them. It runs in a copy of '" +
         Root + "', and must build that copy");
  return Chosen;
}

Expected<ExitCode> runTrials(const Candidates &All, const TrialRequest &Asked) {
  Expected<Bench::Edits> Files = All.readFiles();
  if (!Files)
    return Files.takeError();
  Choice Chosen;
  if (!All.Plans.empty()) {
    if (Error Failure = choose(All, *Files, Asked).moveInto(Chosen))
      return Failure;
    printTable(All, Chosen, errs());
  }
  if (Error Failure = All.readFiles().takeError())
    warn("the patch may not apply, as " + toString(std::move(Failure)));

  Bench::Edits Patch = All.apply(Chosen.fixes(), std::move(*Files));
  std::erase_if(Patch,
                [](const auto &File) { return File.second.Edits.empty(); });
  if (Asked.PatchFile.empty())
    printPatch(Patch, outs());
  else if (Error Failure = writeOutput(Asked.PatchFile, [&](raw_ostream &Out) {
             printPatch(Patch, Out);
           }))
    return Failure;
  outs().flush();
  const Saving &Total = Chosen.Total;
  inform("the patch has " + Twine(Chosen.fixes().size()) + " of " +
         Twine(All.Fixes.size()) + (All.Fixes.size() == 1 ? " fix" : " fixes") +
         (Chosen.Kept.empty() ? ""
                              : ", and saves " + formatTime(Total.Median) +
                                    " of " + formatTime(Total.Original)));
  return ExitCode::Clean;
}

} // namespace gsohc
