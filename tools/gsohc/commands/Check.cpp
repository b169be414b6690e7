//===- Check.cpp - The check subcommand -----------------------------------===//

#include "analysis/index/AtomicFile.h"
#include "analysis/index/Index.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/index/IndexedProject.h"
#include "tools/gsohc/output/Printer.h"
#include "tools/gsohc/output/Rewrite.h"
#include "tools/gsohc/output/Selection.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/OutputFile.h"

using namespace llvm;

namespace gsohc {

/// The parsed units of the shard that read one of the files that were named.
static Expected<std::vector<IndexEntry *>>
selectUnits(IndexedProject &Work, const Selection &Wanted) {
  std::vector<std::string> Named;
  for (const std::string &File : Work.Asked.Files) {
    const std::string &Path = Named.emplace_back(realPath(File));
    if (Work.Latest.Inputs.contains(Path))
      continue;
    const std::string Cause = "no command in the database reads '" + File + "'";
    if (!Work.Asked.SkipsUnbuilt)
      return createStringError(Cause +
                               "; to check it alone, add '--' and its flags");
    warn(Cause + "; if it is new, run CMake or bear again");
  }
  std::vector<IndexEntry *> Selected;
  for (IndexEntry &Entry : Work.Entries)
    if (Entry.Facts && Work.Asked.Part.contains(Entry.Position) &&
        !Entry.Enabled.isLeftAlone() && Wanted.covers(Entry) &&
        (Named.empty() ||
         any_of(Named, [&](StringRef Path) { return Entry.reads(Path); })))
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
                        .Stamp = Work.Latest.Stamp};
  const std::string Checks = Entry.checks(Work.Asked);
  if (Entry.IsNew && canRecall(Entry, Planned)) {
    Expected<Outcome> Recalled =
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
      .moveInto(static_cast<Outcome &>(Entry));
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

/// Fails unless every unit that reads a fixed file still parses.
static Error reparse(const IndexedProject &Work, const Rewrite &Fixes,
                     raw_ostream &Out) {
  Expected<Scratch> Copies = Scratch::create();
  if (!Copies)
    return Copies.takeError();
  std::map<std::string, std::string> CopyOf;
  for (const auto &[Path, Changed] : Fixes.files()) {
    const std::string Copy = Copies->file(Twine(CopyOf.size()));
    if (Error Failure = writeFile(Copy, Changed.After))
      return Failure;
    CopyOf[Path] = Copy;
  }

  std::vector<Outcome> Outcomes(Work.Entries.size());
  auto Parse = [&](size_t I) -> Error {
    const IndexEntry &Entry = Work.Entries[I];
    std::map<std::string, std::string> Substitutes;
    if (Entry.Facts)
      for (const SourceFile &File : Entry.Facts->Files)
        if (const auto Copy = CopyOf.find(File.Path); Copy != CopyOf.end())
          Substitutes.insert(*Copy);
    if (Substitutes.empty())
      return Error::success();
    return Work.Tidy.lower(Entry.Command, /*Checks=*/"", Substitutes)
        .moveInto(Outcomes[I]);
  };
  if (Error Failure = runWithProgress("parsing the fixed code", Outcomes.size(),
                                      Work.Asked.Jobs, Parse))
    return Failure;

  for (const auto &[Entry, Parsed] : zip_equal(Work.Entries, Outcomes))
    if (!Parsed.Failure.empty()) {
      // The positions are in text that is not on disk.
      for (const Diagnostic &Reported : Parsed.Diagnostics)
        Out << "error: " << Reported.Message.Message << '\n';
      return createStringError("the fixes would break '" +
                               Entry.Command.Filename + "': " + Parsed.Failure);
    }
  return Error::success();
}

/// Writes or prints the fixes, and returns their part of the summary.
static Expected<std::string> applyFixes(const IndexedProject &Work,
                                        ArrayRef<Diagnostic> Findings,
                                        raw_ostream &Out) {
  Expected<Rewrite> Fixes = Rewrite::plan(Findings, Work.Latest.Inputs);
  if (Error Failure = Fixes ? reparse(Work, *Fixes, Out) : Fixes.takeError())
    return createStringError(toString(std::move(Failure)) +
                             "; no file was changed");
  const bool IsWriting = Work.Asked.Fixes == FixMode::Write;
  if (Error Failure = IsWriting ? Fixes->commit() : Fixes->verifyInputs())
    return Failure;
  if (!IsWriting)
    Fixes->printPatch(outs());

  if (Fixes->numOverlapping() != 0)
    warn("the fixes of " + counted(Fixes->numOverlapping(), "finding") +
         " overlap others, and are left for the next run");
  return (", " + Twine(Fixes->numFixes()) +
          (IsWriting ? " fixed" : " in the patch"))
      .str();
}

static std::vector<Diagnostic> diagnosticsOf(ArrayRef<CheckResult> Listed) {
  std::vector<Diagnostic> Diagnostics;
  for (const CheckResult &Next : Listed)
    Diagnostics.push_back(Next.Found);
  return Diagnostics;
}

static void print(const CheckResults &All, OutputFormat Format,
                  raw_ostream &Text) {
  switch (Format) {
  case OutputFormat::Text:
    printDiagnostics(diagnosticsOf(All.Findings), Text);
    return printDiagnostics(diagnosticsOf(All.Remarks), Text);
  case OutputFormat::Json:
    return printJson(All, outs());
  case OutputFormat::Sarif:
    return printSarif(All, outs());
  }
}

Expected<ExitCode> runCheck(const Request &Asked) {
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
  const bool IsOutputTaken =
      Asked.Fixes == FixMode::Diff || Asked.Format != OutputFormat::Text;
  raw_ostream &Out = IsOutputTaken ? errs() : outs();
  print(*All, Asked.Format, Out);
  const bool HasError = Work->reportFailures(Out);

  const std::vector<Diagnostic> Findings = diagnosticsOf(All->Findings);
  if (!Asked.ExportFile.empty())
    if (Error Failure = writeOutput(Asked.ExportFile, [&](raw_ostream &File) {
          File << exportDiagnostics(Findings);
        }))
      return Failure;
  std::string Fixed;
  if (Asked.Fixes != FixMode::None)
    if (Error Failure = applyFixes(*Work, Findings, Out).moveInto(Fixed))
      return Failure;

  outs().flush();
  const std::string Hidden =
      Asked.MinCost ? ", " + std::to_string(Wanted->numHidden()) + " hidden"
                    : "";
  inform(counted(Findings.size(), "finding") + Fixed + Hidden + "; " +
         counted(Checked->size(), "file") + " checked, " +
         Twine(Work->numFailures()) + " not parsed");
  if (HasError)
    return ExitCode::Trouble;
  return Findings.empty() ? ExitCode::Clean : ExitCode::Findings;
}

} // namespace gsohc
