//===- Ranking.cpp - Joining findings and a profile by line ---------------===//

#include "tools/gsohc/profile/Ranking.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/commands/Explain.h"
#include "tools/gsohc/profile/Accounting.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

static size_t sharedTrailingComponents(StringRef A, StringRef B) {
  const auto First = sys::path::rbegin(A);
  return std::distance(First,
                       std::mismatch(First, sys::path::rend(A),
                                     sys::path::rbegin(B), sys::path::rend(B))
                           .first);
}

/// The files with the name of \p File that are most like it: first by contents,
/// then by how much of the path agrees.
static std::vector<FileHashes::const_pointer>
closestFiles(StringRef File, std::optional<uint64_t> Hash,
             const FileHashes &Project) {
  const std::string Here = realPath(File);
  std::vector<FileHashes::const_pointer> Closest;
  std::tuple<bool, size_t, bool> Best;
  for (const auto &Candidate : Project) {
    const size_t Shared = sharedTrailingComponents(File, Candidate.first);
    const std::tuple Likeness(Candidate.second == Hash, Shared,
                              Candidate.first == Here);
    if (Shared == 0 || Likeness < Best)
      continue;
    if (std::exchange(Best, Likeness) != Likeness)
      Closest.clear();
    Closest.push_back(&Candidate);
  }
  return Closest;
}

Expected<Ranking> Ranking::join(Profile Run, const FileHashes &Project) {
  std::set<std::string> Named;
  for (const ProfiledSite &Site : Run.Sites)
    for (const SourceFrame &Frame : Site.Stack)
      Named.insert(Frame.File);
  if (Named.empty())
    return createStringError(
        "the profile has no source lines; build the program with -g");

  Ranking Joined(std::move(Run));
  for (const std::string &File : Named) {
    std::optional<uint64_t> Hash;
    if (const auto Known = Joined.Run.Sources.find(File);
        Known != Joined.Run.Sources.end())
      Hash = Known->second;
    const auto Closest = closestFiles(File, Hash, Project);
    if (Closest.empty())
      continue;
    const auto &[Path, Current] = *Closest.front();
    if (Closest.size() == 1 && Hash.value_or(Current) == Current) {
      Joined.Paths[File] = Path;
      continue;
    }
    warn(Closest.size() == 1
             ? "'" + Path + "' has changed since it was profiled"
             : "several files could be the profile's '" + File +
                   "'; run gsohc from the directory that it is relative to");
    for (const auto *Candidate : Closest)
      Joined.Changed.insert(Candidate->first);
  }
  if (Joined.Paths.empty())
    return createStringError("the profile covers no file of this project as it "
                             "is now; build and profile again");
  return Joined;
}

std::optional<SourceLine> Ranking::locate(const SourceFrame &Frame) const {
  const auto Path = Paths.find(Frame.File);
  if (Path == Paths.end())
    return std::nullopt;
  return SourceLine(Path->second, Frame.Line);
}

bool Ranking::passesThrough(const ProfiledSite &Site,
                            const std::set<SourceLine> &Lines) const {
  return any_of(Site.Stack, [&](const SourceFrame &Frame) {
    const std::optional<SourceLine> Line = locate(Frame);
    return Line && Lines.contains(*Line);
  });
}

std::optional<CallCost> Ranking::costOf(const Diagnostic &Found) {
  if (Found.DiagnosticName == JitCheck)
    return CallCost{.Jit = Run.total().Jit};
  if (!isAboutCalls(Found.DiagnosticName) ||
      Changed.contains(Found.Message.FilePath))
    return std::nullopt;
  const std::set<SourceLine> Lines = Files.linesOf(Found);
  CallCost Spent;
  for (const ProfiledSite &Site : Run.Sites)
    if (passesThrough(Site, Lines))
      Spent += Site.Spent;
  // The first call to need a kernel compiles it, whichever call that is.
  Spent.Jit = 0;
  return Spent;
}

std::string Ranking::describe(const CallCost &Spent) const {
  if (Spent.Jit)
    return "compiled for " + formatTime(Spent.Jit) + ", " +
           formatShare(Spent.Jit, Run.WallTime) + " of the run";
  if (Spent.Time == 0)
    return "no cost in the profile";
  std::string Text = (Spent.Blocked == Spent.Time ? "blocked " : "took ") +
                     formatTime(Spent.Time) + " in " +
                     counted(Spent.Calls, "call") + ", " +
                     formatShare(Spent.Time, Run.WallTime) + " of the run";
  if (Spent.RepeatedBytes)
    Text += "; " + formatBytes(Spent.RepeatedBytes) + " were there already";
  return Text;
}

static void sortByCost(std::vector<CheckResult> &Listed) {
  auto Place = [](const CheckResult &R) {
    const DiagnosticMessage &At = R.Found.Message;
    return std::tie(At.FilePath, At.FileOffset, At.Message);
  };
  sort(Listed, [&](const CheckResult &A, const CheckResult &B) {
    return A.time() != B.time() ? A.time() > B.time() : Place(A) < Place(B);
  });
}

std::vector<CheckResult> Ranking::rank(ArrayRef<Diagnostic> Findings) {
  std::vector<CheckResult> Ranked;
  for (const Diagnostic &Found : Findings) {
    CheckResult &Next = Ranked.emplace_back(CheckResult{Found, costOf(Found)});
    if (Next.Spent)
      Next.Found.Message.Message += " (" + describe(*Next.Spent) + ")";
  }
  sortByCost(Ranked);
  return Ranked;
}

std::optional<CheckResult> Ranking::explain(const ProfiledLine &Line,
                                            ArrayRef<Report> Reports) {
  const std::optional<SourceLine> Place = locate(Line.Frames.back());
  if (!Place)
    return std::nullopt;
  Diagnostic Remark(UnfixedCall, Diagnostic::Remark, "");
  Remark.Message.Message =
      "this call has no fix (" + describe(Line.Spent) + ")";
  Remark.Message.FilePath = Place->first;
  Remark.Message.FileOffset = Files.startOfCode(*Place);

  // The analysis may speak of the call to a wrapper, or of the call in it.
  for (const SourceFrame &Frame : reverse(Line.Frames)) {
    const std::optional<SourceLine> At = locate(Frame);
    if (!At)
      continue;
    const std::optional<std::vector<Diagnostic>> Reasons =
        expectedToOptional(explainLine(Reports, At->first, At->second));
    if (!Reasons)
      continue;
    for (const Diagnostic &Reason : *Reasons) {
      if (Reason.Message.Message != CallStays)
        Remark.Notes.push_back(Reason.Message);
      append_range(Remark.Notes, Reason.Notes);
    }
    return CheckResult{Remark, Line.Spent};
  }
  Remark.Notes.emplace_back(Remark.Message).Message =
      "no blocking call was analysed here";
  return CheckResult{Remark, Line.Spent};
}

std::vector<CheckResult>
Ranking::explainUnfixed(ArrayRef<Diagnostic> Findings, ArrayRef<Report> Reports,
                        std::optional<uint64_t> Threshold) {
  std::set<SourceLine> Fixed;
  for (const Diagnostic &Found : Findings)
    if (!Found.Message.Fix.empty())
      Fixed.merge(Files.linesOf(Found));

  const uint64_t Least = Threshold.value_or(Run.WallTime / 100);
  std::vector<CheckResult> Remarks;
  for (ProfiledLine &Line : groupByLine(Run)) {
    Line.Spent = {};
    for (const ProfiledSite *Site : Line.Sites)
      if (Site->Spent.Blocked && !passesThrough(*Site, Fixed))
        Line.Spent += Site->Spent;
    Line.Spent.Jit = 0;
    if (!Line.Frames.empty() && Line.Spent.Blocked &&
        Line.Spent.Blocked >= Least)
      if (std::optional<CheckResult> Remark = explain(Line, Reports))
        Remarks.push_back(std::move(*Remark));
  }
  sortByCost(Remarks);
  return Remarks;
}

} // namespace gsohc
