//===- Check.cpp - The check subcommand -----------------------------------===//

#include "analysis/index/AtomicFile.h"
#include "tools/gsohc/commands/CheckedProject.h"
#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/output/Printer.h"
#include "tools/gsohc/output/Rewrite.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/OutputFile.h"

using namespace llvm;

namespace gsohc {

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

  std::vector<TidyResult> Outcomes(Work.Entries.size());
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

static void print(const CheckResults &All, const Request &Asked,
                  raw_ostream &Text) {
  switch (Asked.Format) {
  case OutputFormat::Text:
    printDiagnostics(diagnosticsOf(All.Findings), Text);
    return printDiagnostics(diagnosticsOf(All.Remarks), Text);
  case OutputFormat::Json:
    return printJson(All, outs());
  case OutputFormat::Sarif:
    return printSarif(All, Asked.Manual, outs());
  case OutputFormat::Html:
    return printHtml(All, outs());
  }
}

static Expected<ExitCode> writeBaseline(CheckedProject &Done) {
  auto &[Work, Wanted, Checked, All] = Done;
  const std::string &File = *Work.Asked.BaselineFile;
  if (Work.reportFailures(errs()))
    return createStringError("'" + File +
                             "' is not written; mend the files that do not "
                             "parse, or leave them out with --exclude");
  if (Error Failure =
          Wanted.writeBaseline(diagnosticsOf(All.Findings), Checked, Work))
    return Failure;
  inform("wrote " + counted(All.Findings.size(), "finding") + " of " +
         counted(Checked.size(), "file") + " to '" + File + "'");
  return ExitCode::Clean;
}

/// Whether a finding has no fix, and callers or includers out of sight are why.
static bool lacksFixForUnseenUsers(const Report &Conclusions) {
  std::set<Location> Unfixed;
  for (const Finding &Found : Conclusions.Findings)
    if (Found.Edits.empty())
      Unfixed.insert(Found.Where);
  return any_of(Conclusions.Refusals, [&](const Refusal &Stays) {
    return Unfixed.contains(Stays.Where) &&
           any_of(Stays.Reasons, std::mem_fn(&Reason::ConcernsUnseenUsers));
  });
}

Expected<ExitCode> runCheck(const Request &Asked) {
  Expected<CheckedProject> Done = CheckedProject::run(Asked);
  if (!Done)
    return Done.takeError();
  if (Asked.WritesBaseline)
    return writeBaseline(*Done);

  const auto &[Work, Wanted, Checked, All] = *Done;
  const bool IsOutputTaken =
      Asked.Fixes == FixMode::Diff || Asked.Format != OutputFormat::Text;
  raw_ostream &Out = IsOutputTaken ? errs() : outs();
  print(All, Asked, Out);
  const bool HasError = Work.reportFailures(Out);

  const std::vector<Diagnostic> Findings = diagnosticsOf(All.Findings);
  if (!Asked.ExportFile.empty())
    if (Error Failure = writeOutput(Asked.ExportFile, [&](raw_ostream &File) {
          File << exportDiagnostics(Findings);
        }))
      return Failure;
  std::string Parts;
  if (Asked.Fixes != FixMode::None)
    if (Error Failure = applyFixes(Work, Findings, Out).moveInto(Parts))
      return Failure;

  outs().flush();
  if (Asked.MinCost || Asked.MinGain || Wanted.numHidden() != 0)
    Parts += ", " + std::to_string(Wanted.numHidden()) + " hidden";
  if (Asked.BaselineFile)
    Parts += ", " + std::to_string(Wanted.numExcused()) + " in the baseline";
  if (!Findings.empty() && !Asked.IsWholeProgram && !Asked.IsLibrary &&
      any_of(Work.Latest.Reports, lacksFixForUnseenUsers))
    inform("unseen callers keep some fixes back; see --whole-program and "
           "--library");
  inform(counted(Findings.size(), "finding") + Parts + "; " +
         counted(Checked.size(), "file") + " checked, " +
         Twine(Work.numFailures()) + " not parsed");
  if (HasError)
    return ExitCode::Trouble;
  return Findings.empty() ? ExitCode::Clean : ExitCode::Findings;
}

} // namespace gsohc
