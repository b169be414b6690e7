//===- CheckedProject.cpp - A project with its findings -------------------===//

#include "tools/gsohc/commands/CheckedProject.h"
#include "analysis/index/Index.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/Console.h"

using namespace llvm;

namespace gsohc {

/// Fails, or warns, if the database lacks what the user has named.
static Error verifyNamed(const IndexedProject &Work) {
  const Scope &Named = Work.Sources.Named;
  const FileHashes &Read = Work.Latest.Inputs;
  const std::set<std::string> Own = Work.ownFiles();
  for (const std::string &Name : Work.Asked.Files) {
    const std::string Path = realPath(Name);
    auto IsInside = [&](StringRef File) { return isWithin(File, Path); };
    if (Read.contains(Path) || Named.excludes(Path) || any_of(Own, IsInside) ||
        any_of(Work.Entries, [&](const IndexEntry &Entry) {
          return IsInside(realPath(Entry.Command.Filename));
        }))
      continue;
    if (Work.Sources.Directory.empty()) {
      warn("found no file to check in '" + Name + "'");
      continue;
    }
    const std::string Cause = "no command in the database reads '" + Name + "'";
    if (!Work.Asked.SkipsUnbuilt)
      return createStringError(Cause +
                               "; to check it alone, add '--' and its flags");
    warn(Cause + "; if it is new, run CMake or bear again");
  }
  if (Named.isEverything() &&
      none_of(Work.Sources.Commands, [](const CompileCommand &Command) {
        return StringRef(Command.Filename).ends_with(".cu") ||
               any_of(Command.CommandLine, [](StringRef Word) {
                 return Word == "cuda" || Word == "-xcuda";
               });
      }))
    warn("the database has no CUDA file; if the project has some, as with "
         "CMake's FindCUDA, record a full build with 'bear --'");
  const auto Unbuilt = to_vector(
      make_filter_range(Named.FolderSources, [&](const std::string &Path) {
        return !Read.contains(Path) && !Named.excludes(Path);
      }));
  if (!Unbuilt.empty())
    warn("skipped " + counted(Unbuilt.size(), "source file") +
         " that no command in the database reads, such as '" + Unbuilt.front() +
         "'");
  return Error::success();
}

static bool isAskedAbout(const IndexEntry &Entry, const IndexedProject &Work) {
  const Scope &Named = Work.Sources.Named;
  // A finding in a header may be one unit's alone.
  if (Entry.IsExcluded &&
      all_of(Work.Latest.Reports[Entry.ReportIndex].Findings,
             [&](const Finding &F) { return Named.excludes(F.Where.Path); }))
    return false;
  return Named.isEverything() ||
         any_of(Entry.Facts->Files, [&](const SourceFile &File) {
           return (Named.Files.contains(File.Path) ||
                   Named.isInFolder(File.Path)) &&
                  !Named.excludes(File.Path);
         });
}

/// The parsed units of the shard that read one of the files that were named.
static Expected<std::vector<IndexEntry *>>
selectUnits(IndexedProject &Work, const Selection &Wanted) {
  if (Error Failure = verifyNamed(Work))
    return Failure;
  std::vector<IndexEntry *> Selected;
  for (IndexEntry &Entry : Work.Entries)
    if (Entry.Facts && Work.Asked.Part.contains(Entry.Position) &&
        !Entry.Enabled.isLeftAlone() && Wanted.covers(Entry) &&
        isAskedAbout(Entry, Work))
      Selected.push_back(&Entry);
  return Selected;
}

/// Whether \p Planned can join the diagnostics of the parse that indexed the
/// unit. clang-tidy must see all fixes together, to drop those that overlap.
static bool canRecall(const IndexEntry &Entry, const Report &Planned) {
  const std::string &Main = Entry.Facts->Files[Unit::MainFile].Path;
  auto IsInMain = [&](const auto &Item) { return Item.Where.Path == Main; };
  return all_of(Planned.Findings,
                [&](const Finding &Found) {
                  return IsInMain(Found) && all_of(Found.Edits, IsInMain) &&
                         all_of(Found.Companions, IsInMain);
                }) &&
         all_of(Entry.Diagnostics, [](const Diagnostic &Reported) {
           return Reported.Message.Fix.empty();
         });
}

/// Completes the outcome in \p Entry, if possible without a second parse.
static Error checkUnit(const IndexedProject &Work, IndexEntry &Entry) {
  const Report &Planned = Work.Latest.Reports[Entry.ReportIndex];
  if (Entry.IsNew && Planned.Findings.empty())
    return Error::success();
  const IndexQuery Link{.Directory = Work.Index.root().str(),
                        .Stamp = Work.Latest.Stamps.at(Entry.Fingerprint)};
  const std::string Checks = Entry.checks(Work.Asked);
  if (Entry.IsNew && canRecall(Entry, Planned)) {
    Expected<TidyResult> Recalled =
        Work.Tidy.recall(Entry.Command, Checks, Link, Entry.Fingerprint);
    if (!Recalled)
      return Recalled.takeError();
    // The ExtraArgs of a .clang-tidy may need the unit's own flags.
    if (Recalled->Failure.empty()) {
      append_range(Entry.Diagnostics, Recalled->Diagnostics);
      return Error::success();
    }
  }
  return Work.Tidy.check(Entry.Command, Checks, Link)
      .moveInto(static_cast<TidyResult &>(Entry));
}

/// Returns the entries that were checked.
static Expected<std::vector<IndexEntry *>> checkUnits(IndexedProject &Work,
                                                      const Selection &Wanted) {
  if (Error Failure = Work.indexAndLink(/*RunsChecks=*/true))
    return Failure;
  Expected<std::vector<IndexEntry *>> Selected = selectUnits(Work, Wanted);
  if (!Selected)
    return Selected;
  if (Error Failure = runWithProgress(
          "checking", Selected->size(), Work.Asked.Jobs,
          [&](size_t I) { return checkUnit(Work, *(*Selected)[I]); }))
    return Failure;
  return Selected;
}

/// Whether the module found other facts than the index has, although no file
/// that they list has changed: a new header may hide an old one, for example.
static bool isMisindexed(const IndexEntry *Entry) {
  return any_of(Entry->Diagnostics, [](const Diagnostic &Reported) {
    return StringRef(Reported.Message.Message).contains(UnitIsNotLinked);
  });
}

static Expected<std::vector<IndexEntry *>>
checkWithTrueIndex(IndexedProject &Work, const Selection &Wanted) {
  for (const bool IsLastTry : {false, true}) {
    Expected<std::vector<IndexEntry *>> Checked = checkUnits(Work, Wanted);
    if (!Checked || none_of(*Checked, isMisindexed))
      return Checked;
    for (const IndexEntry *Entry : make_filter_range(*Checked, isMisindexed)) {
      Work.Index.removeUnit(Entry->Key);
      if (IsLastTry)
        return createStringError("'" + Entry->Command.Filename +
                                 "' changes from one parse to the next");
    }
  }
  llvm_unreachable("the last try returns");
}

Expected<CheckedProject> CheckedProject::run(const Request &Asked) {
  Expected<Selection> Wanted = Selection::load(Asked);
  if (!Wanted)
    return Wanted.takeError();
  Expected<IndexedProject> Work = IndexedProject::openForAnalysis(
      Asked, IndexedProject::Fallback::Temporary);
  if (!Work)
    return Work.takeError();
  Wanted->nameChangedFiles(*Work);
  Expected<std::vector<IndexEntry *>> Checked =
      checkWithTrueIndex(*Work, *Wanted);
  if (!Checked)
    return Checked.takeError();

  erase_if(*Checked,
           [](const IndexEntry *Entry) { return !Entry->Failure.empty(); });
  Expected<CheckResults> All = Wanted->select(*Checked, *Work);
  if (!All) {
    // A file that does not parse may be why a profile does not fit.
    Work->reportFailures(errs());
    return All.takeError();
  }
  return CheckedProject{std::move(*Work), std::move(*Wanted),
                        std::move(*Checked), std::move(*All)};
}

} // namespace gsohc
