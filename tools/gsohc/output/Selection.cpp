//===- Selection.cpp - Which findings to report, and in what order --------===//

#include "tools/gsohc/output/Selection.h"
#include "analysis/index/Paths.h"
#include "clang-tidy/GlobList.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/profile/Ranking.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace gsohc {

static Error readThreshold(StringRef Option,
                           const std::optional<std::string> &Text,
                           const Profile *Run,
                           std::optional<uint64_t> &Threshold) {
  if (!Text)
    return Error::success();
  if (!Run)
    return createStringError(Option + " needs --profile");
  if (Error Failure = parseTime(*Text, Run->WallTime).moveInto(Threshold))
    return createStringError(Option + ": " + toString(std::move(Failure)));
  return Error::success();
}

Expected<Selection> Selection::load(const Request &Asked) {
  Selection Loaded;
  if (Asked.BaselineFile)
    if (Error Failure =
            (Asked.WritesBaseline ? Baseline::readToReplace
                                  : Baseline::read)(*Asked.BaselineFile)
                .moveInto(Loaded.Accepted))
      return Failure;
  if (Asked.ChangedSince)
    if (Error Failure =
            Changes::since(*Asked.ChangedSince).moveInto(Loaded.Changed))
      return Failure;
  Loaded.Run = Asked.Run;
  if (Error Failure = readThreshold("--min-cost", Asked.MinCost,
                                    Asked.Run.get(), Loaded.MinCost))
    return Failure;
  if (Error Failure = readThreshold("--min-gain", Asked.MinGain,
                                    Asked.Run.get(), Loaded.MinGain))
    return Failure;
  if (Loaded.MinGain && !Loaded.Run->HasDevice)
    return createStringError(
        "--min-gain needs the times of the kernels, which the profile lacks; "
        "profile again, without --calls-only");
  return Loaded;
}

void Selection::nameChangedFiles(IndexedProject &Work) const {
  if (!Changed)
    return;
  const auto Files = Changed->files();
  Work.Subjects.emplace(Files.begin(), Files.end());
  for (const std::string &Path : Files)
    if (isSourceOrHeader(Path) && sys::fs::exists(Path))
      Work.KnownSources.insert(realPath(Path));
}

bool Selection::covers(const IndexEntry &Entry) const {
  return !Changed || any_of(Entry.Facts->Files, [&](const SourceFile &File) {
    return Changed->hasFile(File.Path);
  });
}

Error Selection::keepChanged(std::vector<CheckResult> &Listed) {
  if (!Changed)
    return Error::success();
  for (CheckResult &Next : std::exchange(Listed, {})) {
    Expected<bool> IsTouched = Changed->touch(Next.Found);
    if (!IsTouched)
      return IsTouched.takeError();
    if (*IsTouched)
      Listed.push_back(std::move(Next));
  }
  return Error::success();
}

/// Units share their flags, so what is wrong with those is said once. A unit
/// whose flags are wrong in another way gets a note.
static void foldBuildFindings(std::vector<Diagnostic> &Findings) {
  std::vector<Diagnostic> Kept;
  std::set<std::string> Said;
  for (Diagnostic &Next : Findings)
    if (Next.DiagnosticName != JitCheck)
      Kept.push_back(std::move(Next));
    else if (!Said.insert(Next.Message.Message).second)
      continue;
    else if (Said.size() == 1)
      Kept.insert(Kept.begin(), std::move(Next));
    else
      Kept.front().Notes.push_back(Next.Message);
  Findings = std::move(Kept);
}

/// A named file stands for the units that read it, and a folder for itself.
static bool isWanted(const std::string &Path, const IndexEntry &Entry,
                     const Scope &Named) {
  return !Named.excludes(Path) &&
         (Named.Folders.empty() || Named.isInFolder(Path) ||
          any_of(Named.Files,
                 [&](StringRef File) { return Entry.reads(File); }));
}

static void dropExcludedFix(Diagnostic &Found, const Scope &Named) {
  for (const Edit &Change : editsOf(Found))
    if (Named.excludes(Change.Where.Path)) {
      Found.Message.Fix.clear();
      Found.Notes.emplace_back(Found.Message).Message =
          "there is no fix, as --exclude names '" + Change.Where.Path + "'";
      return;
    }
}

/// The folder of this checkout.
static std::string topOf(const IndexedProject &Work) {
  const std::string Current = realPath(".");
  StringRef Top = Current;
  for (const IndexEntry &Entry : Work.Entries)
    Top = commonAncestor(Top, realPath(Entry.Command.Filename));
  return Top.str();
}

/// A limit of the analysis is no fault in the code, so it fails no check.
static void warnOfLimits(ArrayRef<IndexEntry *> Checked,
                         const IndexedProject &Work) {
  std::map<Location, StringRef> Limits;
  for (const IndexEntry *Entry : Checked)
    for (const Note &Limit : Work.Latest.Reports[Entry->ReportIndex].Limits)
      if (isWanted(Limit.Where.Path, *Entry, Work.Sources.Named))
        Limits[Limit.Where] = Limit.Message;
  SourceFiles Files;
  for (const auto &[Where, Message] : Limits) {
    const TextPosition At = Files.position(Where.Path, Where.Offset);
    warn(Where.Path + ":" + Twine(At.Line) + ":" + Twine(At.Byte) + ": " +
         Message);
  }
}

Expected<CheckResults> Selection::select(ArrayRef<IndexEntry *> Checked,
                                         const IndexedProject &Work) {
  std::vector<Diagnostic> Findings;
  const Scope &Named = Work.Sources.Named;
  for (const IndexEntry *Entry : Checked)
    for (const Diagnostic &Found : Entry->Diagnostics)
      if (Found.Message.FilePath.empty() ||
          isWanted(Found.Message.FilePath, *Entry, Named))
        dropExcludedFix(Findings.emplace_back(Found), Named);
  mergeDiagnostics(Findings);
  warnOfLimits(Checked, Work);
  foldBuildFindings(Findings);
  std::vector<Diagnostic> New = Findings;
  if (Accepted && !Work.Asked.WritesBaseline)
    Accepted->excuse(New, topOf(Work));
  NumExcused = Findings.size() - New.size();

  CheckResults All{.IsRanked = Run != nullptr};
  for (const IndexEntry *Entry : Checked)
    for (const Refusal &Refused :
         Work.Latest.Reports[Entry->ReportIndex].Refusals)
      if (Refused.Blocks && isWanted(Refused.Where.Path, *Entry, Named))
        All.Refusals.push_back(&Refused);
  for (const IndexEntry &Entry : Work.Entries)
    if (Work.isError(Entry))
      All.Failures.push_back({Entry.Command.Filename, Entry.Failure});
  if (Run) {
    Expected<JoinedProfile> Joined =
        JoinedProfile::join(*Run, Work.Latest.Inputs);
    if (!Joined)
      return Joined.takeError();
    Ranking Costs(std::move(*Joined));
    NumHidden = Costs.dropRefuted(New);
    All.Findings = Costs.rank(New);
    All.Remarks = Costs.explainUnfixed(Findings, Work.Latest.Reports, MinCost);
    // Whether a line has a fix is known only in the files that were checked.
    erase_if(All.Remarks, [&](const CheckResult &Remark) {
      return none_of(Checked, [&](const IndexEntry *Entry) {
        const std::string &Path = Remark.Found.Message.FilePath;
        return Entry->reads(Path) && isWanted(Path, *Entry, Named);
      });
    });
  } else {
    for (Diagnostic &Found : New)
      All.Findings.push_back({std::move(Found)});
  }

  for (std::vector<CheckResult> *Listed : {&All.Findings, &All.Remarks})
    if (Error Failure = keepChanged(*Listed))
      return Failure;
  NumHidden += std::erase_if(All.Findings, [&](const CheckResult &Next) {
    return (Next.Spent && Next.time() < MinCost) ||
           (Next.Gain && Next.Gain < MinGain);
  });
  return All;
}

Error Selection::writeBaseline(std::vector<Diagnostic> Findings,
                               ArrayRef<IndexEntry *> Checked,
                               const IndexedProject &Work) {
  // A file has all its findings once every unit that reads it is checked.
  std::map<std::string, bool> IsComplete;
  const std::set<const IndexEntry *> Done(Checked.begin(), Checked.end());
  const Scope &Named = Work.Sources.Named;
  for (const IndexEntry &Entry : Work.Entries)
    if (Entry.Facts && !Entry.IsExcluded && !Entry.Enabled.isLeftAlone())
      for (const SourceFile &File : Entry.Facts->Files)
        if (!File.IsLibrary)
          IsComplete.try_emplace(File.Path, true).first->second &=
              Done.contains(&Entry) && isWanted(File.Path, Entry, Named);
  IsComplete[""] = Named.isEverything() && Work.Asked.Part.Count == 1;
  const clang::tidy::GlobList Enabled("cuda-*," + Work.Asked.Checks);
  return Accepted->write(
      std::move(Findings), topOf(Work), [&](const Landmark &Entry) {
        return IsComplete[Entry.File] && Enabled.contains(Entry.Check);
      });
}

} // namespace gsohc
