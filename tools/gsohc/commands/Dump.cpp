//===- Dump.cpp - The dump subcommand -------------------------------------===//

#include "analysis/index/Paths.h"
#include "analysis/link/GraphDump.h"
#include "analysis/link/Resolution.h"
#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/index/IndexedProject.h"
#include "tools/gsohc/support/SourceFiles.h"
#include <map>

using namespace llvm;

namespace gsohc {

static StringRef mainFileOf(const Unit &Facts) {
  return Facts.Files[Unit::MainFile].Path;
}

/// A unit for each main file, in the order in which the link has them.
static std::vector<Unit> takeUnits(MutableArrayRef<IndexEntry> Entries) {
  std::map<std::string, Unit *> Sorted;
  for (IndexEntry &Entry : Entries)
    if (Entry.Facts)
      Sorted.try_emplace(mainFileOf(*Entry.Facts).str(), &*Entry.Facts);
  std::vector<Unit> Units;
  for (Unit *Facts : make_second_range(Sorted))
    Units.push_back(std::move(*Facts));
  return Units;
}

/// Dumps every overload and instantiation. Returns whether there is any.
static bool dumpGraphs(ArrayRef<Unit> Units, const Unit &Owner, StringRef Root,
                       LineFinder LineOf) {
  const Program Linked(Units, View::MainFiles);
  bool IsDefined = false;
  for (const Definition &Def : Linked.definitions())
    if (&Def.Owner == &Owner && Def.Name.Name == Root) {
      dumpGraph(Resolution(Linked, Def).Graph, LineOf, outs());
      IsDefined = true;
    }
  return IsDefined;
}

Expected<ExitCode> runDump(const Request &Asked,
                           const std::optional<std::string> &Root) {
  if (Asked.Files.empty())
    return createStringError("'dump' takes a FILE");
  Expected<IndexedProject> Work = IndexedProject::openForAnalysis(
      Asked, IndexedProject::Fallback::Temporary);
  if (!Work)
    return Work.takeError();
  if (Error Failure = Work->index(Shard()))
    return Failure;
  if (Work->reportFailures(errs()))
    return ExitCode::Trouble;

  const std::string &File = Asked.Files.front();
  const std::string Path = realPath(File);
  const std::vector<Unit> Units = takeUnits(Work->Entries);
  const auto Owner = find_if(
      Units, [&](const Unit &Facts) { return mainFileOf(Facts) == Path; });
  if (Owner == Units.end())
    return createStringError("no command compiles '" + File + "'");

  SourceFiles Texts;
  auto LineOf = [&](const SourceFile &In, uint32_t Offset) {
    return Texts.position(In.Path, Offset).Line;
  };
  if (!Root)
    dumpFacts(*Owner, LineOf, outs());
  else if (!dumpGraphs(Units, *Owner, *Root, LineOf))
    return createStringError("'" + File + "' defines no host function '" +
                             *Root + "'");
  return ExitCode::Clean;
}

} // namespace gsohc
