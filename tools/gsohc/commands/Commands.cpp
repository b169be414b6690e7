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

/// Analyses the project, and lets \p Print say what it concludes.
static Expected<ExitCode>
withReports(const Request &Asked, function_ref<Error(ArrayRef<Report>)> Print) {
  Expected<IndexedProject> Work = IndexedProject::openForAnalysis(
      Asked, IndexedProject::Fallback::Temporary);
  if (!Work)
    return Work.takeError();
  if (Error Failure = Work->indexAndLink())
    return Failure;

  const bool HasError = Work->reportFailures(outs());
  if (Error Failure = Print(Work->Latest.Reports))
    return Failure;
  return HasError ? ExitCode::Trouble : ExitCode::Clean;
}

Expected<ExitCode> runSummary(const Request &Asked) {
  return withReports(Asked, [](ArrayRef<Report> Reports) {
    printRefusalCounts(Reports, outs());
    return Error::success();
  });
}

Expected<ExitCode> runExplain(const Request &Asked,
                              std::optional<unsigned> Line) {
  return withReports(Asked, [&](ArrayRef<Report> Reports) -> Error {
    for (const StringRef File :
         ArrayRef(Asked.Files).take_front(Line ? 1 : NoId)) {
      Expected<std::vector<Diagnostic>> Remarks =
          Line ? explainLine(Reports, File, *Line) : explainFile(Reports, File);
      if (!Remarks)
        return Remarks.takeError();
      if (Remarks->empty())
        inform("no analysed call stays in '" + File + "'");
      printDiagnostics(*Remarks, outs());
    }
    return Error::success();
  });
}

} // namespace gsohc
