//===- Commands.cpp - The subcommands that change no source ---------------===//

#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/commands/Explain.h"
#include "tools/gsohc/index/IndexedProject.h"
#include "tools/gsohc/output/Printer.h"
#include "tools/gsohc/support/Console.h"

using namespace llvm;

namespace gsohc {

Expected<ExitCode> runCompdb(const Request &Asked) {
  Expected<IndexedProject> Work =
      IndexedProject::open(Asked, IndexedProject::Fallback::CurrentDirectory);
  if (!Work)
    return Work.takeError();
  inform("wrote " + counted(Work->Sources.Commands.size(), "command") +
         " to '" + Work->Index.directory() + "/" + DatabaseName + "'");
  return ExitCode::Clean;
}

Expected<ExitCode> runIndex(const Request &Asked) {
  Expected<IndexedProject> Work = IndexedProject::openForAnalysis(
      Asked, IndexedProject::Fallback::CurrentDirectory);
  if (!Work)
    return Work.takeError();
  if (Error Failure = Asked.Part.Count == 1 ? Work->indexAndLink()
                                            : Work->index(Asked.Part))
    return Failure;

  const bool HasError = Work->reportFailures(outs());
  const size_t Failed = Work->numFailures();
  const size_t Current = count_if(
      Work->Entries, [](const IndexEntry &Entry) { return !Entry.IsNew; });
  inform(counted(Work->Entries.size() - Current - Failed, "file") +
         " indexed, " + Twine(Current) + " up to date, " + Twine(Failed) +
         " not parsed");
  return HasError ? ExitCode::Trouble : ExitCode::Clean;
}

Expected<ExitCode> runExplain(const Request &Asked,
                              std::optional<unsigned> Line) {
  Expected<IndexedProject> Work = IndexedProject::openForAnalysis(
      Asked, IndexedProject::Fallback::Temporary);
  if (!Work)
    return Work.takeError();
  if (Error Failure = Work->indexAndLink())
    return Failure;

  const bool HasError = Work->reportFailures(outs());
  if (Line) {
    Expected<std::vector<Diagnostic>> Remarks =
        explainLine(Work->Latest.Reports, Asked.Files.front(), *Line);
    if (!Remarks)
      return Remarks.takeError();
    printDiagnostics(*Remarks, outs());
  } else {
    printRefusalCounts(Work->Latest.Reports, outs());
  }
  return HasError ? ExitCode::Trouble : ExitCode::Clean;
}

} // namespace gsohc
