//===- Selection.cpp - Which findings to report, and in what order --------===//

#include "tools/gsohc/output/Selection.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/profile/Ranking.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace gsohc {

Expected<Selection> Selection::load(const Request &Asked) {
  Selection Loaded;
  if (Asked.ChangedSince)
    if (Error Failure =
            Changes::since(*Asked.ChangedSince).moveInto(Loaded.Changed))
      return Failure;
  if (Asked.ProfileFile)
    if (Error Failure = readProfile(*Asked.ProfileFile).moveInto(Loaded.Run))
      return Failure;
  if (!Asked.MinCost)
    return Loaded;
  if (!Loaded.Run)
    return createStringError("--min-cost needs --profile");
  if (Error Failure = parseTime(*Asked.MinCost, Loaded.Run->WallTime)
                          .moveInto(Loaded.MinCost))
    return createStringError("--min-cost: " + toString(std::move(Failure)));
  return Loaded;
}

void Selection::nameChangedFiles(IndexedProject &Work) const {
  if (!Changed)
    return;
  const auto Files = Changed->files();
  if (!Work.Subjects)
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
    if (Next.DiagnosticName != "cuda-jit-arch")
      Kept.push_back(std::move(Next));
    else if (!Said.insert(Next.Message.Message).second)
      continue;
    else if (Said.size() == 1)
      Kept.insert(Kept.begin(), std::move(Next));
    else
      Kept.front().Notes.push_back(Next.Message);
  Findings = std::move(Kept);
}

/// A limit of the analysis is no fault in the code, so it fails no check.
static void warnOfLimits(ArrayRef<IndexEntry *> Checked,
                         const IndexedProject &Work) {
  std::map<Location, StringRef> Limits;
  for (const IndexEntry *Entry : Checked)
    for (const Note &Limit : Work.Latest.Reports[Entry->ReportIndex].Limits)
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
  for (const IndexEntry *Entry : Checked)
    append_range(Findings, Entry->Diagnostics);
  mergeDiagnostics(Findings);
  warnOfLimits(Checked, Work);
  foldBuildFindings(Findings);

  CheckResults All;
  for (const IndexEntry &Entry : Work.Entries)
    if (Work.isError(Entry))
      All.Failures.push_back({Entry.Command.Filename, Entry.Failure});
  if (Run) {
    Expected<Ranking> Costs = Ranking::join(*Run, Work.Latest.Inputs);
    if (!Costs)
      return Costs.takeError();
    All.Findings = Costs->rank(Findings);
    All.Remarks = Costs->explainUnfixed(Findings, Work.Latest.Reports, MinCost);
    // Whether a line has a fix is known only in the files that were checked.
    erase_if(All.Remarks, [&](const CheckResult &Remark) {
      return none_of(Checked, [&](const IndexEntry *Entry) {
        return Entry->reads(Remark.Found.Message.FilePath);
      });
    });
  } else {
    for (Diagnostic &Found : Findings)
      All.Findings.push_back({std::move(Found)});
  }

  for (std::vector<CheckResult> *Listed : {&All.Findings, &All.Remarks})
    if (Error Failure = keepChanged(*Listed))
      return Failure;
  NumHidden = std::erase_if(All.Findings, [&](const CheckResult &Next) {
    return Next.Spent && Next.time() < MinCost;
  });
  return All;
}

} // namespace gsohc
