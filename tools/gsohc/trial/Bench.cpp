//===- Bench.cpp - The original and the fixed program, side by side -------===//

#include "tools/gsohc/trial/Bench.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gsohc {

using namespace std::chrono_literals;

/// A run hangs if it takes this much longer than the slowest of the original.
static constexpr unsigned HangFactor = 5;
static constexpr Clock::duration HangMargin = 2s;
static constexpr unsigned FirstRuns = 4;
/// Before a fix is blamed for a difference, the original gets these to show it.
static constexpr unsigned ExtraRuns = 2;

static int64_t nanoseconds(Clock::duration Time) {
  return std::chrono::nanoseconds(Time).count();
}

static Error outOfTime(const Twine &Activity) {
  return createStringError("the time ran out while the original " + Activity +
                           "; if it does not hang, raise --time-budget");
}

Bench::Bench(const TrialRequest &Asked, const Scratch &Place,
             const std::string &Root, std::set<std::string> Includers)
    : Asked(Asked), Place(Place), Root(Root), Current(realPath(".")),
      Includers(std::move(Includers)), Commands(Place),
      Original(Root, Place.file("a")), Fixed(Root, Place.file("b")) {}

Expected<Execution> Bench::build(const ProjectCopy &Copy,
                                 Clock::time_point Deadline) {
  return Commands.run(Copy.relocate(Asked.Build), Copy.pathOf(Current),
                      Deadline);
}

Expected<Bench::Run> Bench::run(const ProjectCopy &Copy,
                                Clock::time_point Deadline) {
  for (const auto &[Path, Initial] : OutputFiles)
    if (!Initial)
      std::ignore = sys::fs::remove(Copy.pathOf(Path));
    else if (Error Failure = writeFile(Copy.pathOf(Path), *Initial))
      return Failure;
  Run Result;
  if (Error Failure =
          Commands.run(Copy.relocate(Asked.Run), Copy.pathOf(Current), Deadline)
              .moveInto(static_cast<Execution &>(Result)))
    return Failure;
  Result.Output = Copy.hidePrefix(Result.Output);
  Result.Errors = Copy.hidePrefix(Result.Errors);
  if (!Asked.Compare.empty())
    return Result;
  Result.Written = {{"standard output", Result.Output},
                    {"standard error", Result.Errors}};
  for (const std::string &Path : make_first_range(OutputFiles))
    Result.Written["'" + relativePath(Path, Current) + "'"] =
        Copy.hidePrefix(readIfPresent(Copy.pathOf(Path)));
  return Result;
}

Expected<Bench::Run> Bench::runOriginal(const ProjectCopy &Copy,
                                        Clock::time_point Deadline) {
  Expected<Run> Ended = run(Copy, Deadline);
  if (!Ended || Ended->IsCutShort)
    return Ended;
  if (Ended->Status != 0)
    return createStringError("the original program fails, with " +
                             Ended->describeFailure());
  Slowest = std::max(Slowest, Ended->Time);
  for (const auto &[Name, Text] : Ended->Written)
    Texts[Name].learn(Text);
  return Ended;
}

void Bench::findOutputFiles(
    const std::map<std::string, std::pair<uint64_t, int64_t>> &Before) {
  for (const auto &[Path, State] : Original.listFiles()) {
    const auto Old = Before.find(Path);
    // The run command may compile too.
    if ((Old != Before.end() && Old->second == State) ||
        sys::fs::can_execute(Original.pathOf(Path)) ||
        StringRef(readIfPresent(Original.pathOf(Path))).starts_with("\177ELF"))
      continue;
    // Nothing has run in the other copy yet.
    OutputFiles[Path] = Old == Before.end()
                            ? std::nullopt
                            : std::optional(readIfPresent(Fixed.pathOf(Path)));
  }
}

Error Bench::calibrate() {
  const auto Before = Original.listFiles();
  std::optional<Run> Previous;
  for (unsigned Number = 0; Number <= FirstRuns; ++Number) {
    Expected<Run> Ended = runOriginal(
        Number % 2 == 0 && Number != 0 ? Fixed : Original, Asked.Deadline);
    if (!Ended)
      return Ended.takeError();
    if (Ended->IsCutShort)
      return outOfTime("ran");
    if (Number == 0) {
      // The first run may fill caches, and say so.
      Texts.clear();
      findOutputFiles(Before);
    } else if (Number == 2 && !Asked.Compare.empty()) {
      Expected<std::string> Cause = compare(*Previous, *Ended, Asked.Deadline);
      if (!Cause)
        return Cause.takeError();
      if (!Cause->empty())
        return createStringError("two runs of the original differ: " + *Cause);
    }
    Previous = std::move(*Ended);
  }
  for (const auto &[Name, Text] : Texts)
    if (const std::optional<std::string> Line = Text.findVariation())
      inform("ignoring what varies from run to run in " + Name + ", as in " +
             *Line);
  return Error::success();
}

Error Bench::prepare() {
  if (Error Failure = ProjectCopy::checkRoom(Root, Place.path(), 2))
    return Failure;
  inform("building the original in two copies of '" + Root + "'");
  for (const ProjectCopy *Copy : {&Original, &Fixed}) {
    if (Error Failure = Copy->create(Place.path(), Commands, Asked.Deadline))
      return Failure;
    Expected<Execution> Ended = build(*Copy, Asked.Deadline);
    if (!Ended)
      return Ended.takeError();
    if (Ended->IsCutShort)
      return outOfTime("was built");
    if (Ended->Status != 0)
      return createStringError("the original does not build, with " +
                               Copy->hidePrefix(Ended->describeFailure()));
  }
  return calibrate();
}

std::string Bench::findDifference(const Run &Actual) const {
  for (const auto &[Name, Text] : Actual.Written)
    if (const auto Difference = Texts.at(Name).findDifference(Text))
      return "in " + Name + ", " + *Difference;
  return "";
}

Expected<std::string> Bench::compare(const Run &Wanted, const Run &Actual,
                                     Clock::time_point Deadline) {
  if (Asked.Compare.empty()) {
    for (unsigned I = 0; I < ExtraRuns && !findDifference(Actual).empty(); ++I)
      if (Error Failure = runOriginal(Original, Deadline).takeError())
        return Failure;
    return findDifference(Actual);
  }
  const std::vector<std::string> Files = {Place.file("original.txt"),
                                          Place.file("fixed.txt")};
  if (Error Failure = joinErrors(writeFile(Files[0], Wanted.Output),
                                 writeFile(Files[1], Actual.Output)))
    return Failure;
  setenv("GSOHC_ORIGINAL", Original.pathOf(Current).c_str(), /*replace=*/true);
  setenv("GSOHC_FIXED", Fixed.pathOf(Current).c_str(), /*replace=*/true);
  const bool NamesItsFiles = StringRef(Asked.Compare).contains('$');
  Expected<Execution> Ended =
      Commands.run(Asked.Compare + (NamesItsFiles ? "" : R"( "$1" "$2")"),
                   Current, Deadline, Files);
  if (!Ended)
    return Ended.takeError();
  return Ended->succeeded() ? ""
                            : "--compare gives " + Ended->describeFailure();
}

Expected<std::optional<Trial>>
Bench::runPair(bool IsFixedFirst, Clock::time_point Deadline, Timings &Times) {
  Run Old, New;
  for (const bool IsFixed : {IsFixedFirst, !IsFixedFirst}) {
    const Clock::duration Patience = HangFactor * Slowest + HangMargin;
    Run &Ended = IsFixed ? New : Old;
    if (Error Failure =
            (IsFixed ? run(Fixed, std::min(Deadline, Clock::now() + Patience))
                     : runOriginal(Original, Deadline))
                .moveInto(Ended))
      return Failure;
    if (Clock::now() >= Deadline)
      return Trial();
    if (Ended.IsCutShort)
      return Trial{Verdict::Hangs,
                   {},
                   "stopped after " + formatTime(nanoseconds(Patience))};
    if (Ended.Status != 0)
      return Trial{Verdict::Fails, {}, Ended.describeFailure()};
  }
  Expected<std::string> Difference = compare(Old, New, Deadline);
  if (!Difference)
    return Difference.takeError();
  if (Clock::now() >= Deadline)
    return Trial();
  if (!Difference->empty())
    return Trial{Verdict::ChangesOutput, {}, *Difference};
  Times.add(nanoseconds(Old.Time), nanoseconds(New.Time));
  return std::nullopt;
}

Expected<Trial> Bench::measure(const Edits &Files, Clock::time_point Deadline) {
  std::vector<std::string> Sources;
  for (const EditedFile &File : make_second_range(Files))
    Sources.push_back(File.after());
  if (std::exchange(Built, {}) != Sources) {
    if (Error Failure = Fixed.update(Files, Includers))
      return Failure;
    Expected<Execution> Ended = build(Fixed, Deadline);
    if (!Ended)
      return Ended.takeError();
    if (Ended->IsCutShort)
      return Trial();
    if (Ended->Status != 0)
      return Trial{Verdict::DoesNotBuild,
                   {},
                   Fixed.hidePrefix(Ended->describeFailure())};
  }
  Built = std::move(Sources);

  // The order alternates, so that a drift of the machine favours neither.
  Timings Times;
  for (bool IsFixedFirst = true;; IsFixedFirst = !IsFixedFirst) {
    Expected<std::optional<Trial>> End = runPair(IsFixedFirst, Deadline, Times);
    if (!End)
      return End.takeError();
    if (*End && (*End)->Result == Verdict::Untried)
      return Trial{Verdict::Untried, Times.saving().value_or(Saving())};
    if (const std::optional<Trial> Clear = *End ? *End : Times.conclude())
      return *Clear;
  }
}

Expected<bool> Bench::compiles(Edits Files) {
  for (EditedFile &File : make_second_range(Files))
    File = {File.Before + "\n#error gsohc tests that this file is compiled\n"};
  Built.clear();
  if (Error Failure = Fixed.update(Files, Includers))
    return Failure;
  Expected<Execution> Ended = build(Fixed, Asked.Deadline);
  if (!Ended)
    return Ended.takeError();
  return !Ended->succeeded();
}

} // namespace gsohc
