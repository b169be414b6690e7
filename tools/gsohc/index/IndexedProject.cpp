//===- IndexedProject.cpp - A project with its index ----------------------===//

#include "tools/gsohc/index/IndexedProject.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/output/Printer.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/Leftovers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

IndexedProject::IndexedProject(const Request &Asked, Project Sources,
                               Store Index, Lease Held, Scratch Temporary)
    : Asked(Asked), Tidy(Asked.ClangTidy, Asked.Module, Asked.Switches),
      Sources(std::move(Sources)), Index(std::move(Index)),
      Held(std::move(Held)), Temporary(std::move(Temporary)) {
  const Scope &Named = this->Sources.Named;
  KnownSources = Named.Files;
  for (const std::string &Path : Named.FolderSources)
    if (!Named.excludes(Path))
      KnownSources.insert(Path);
}

Expected<IndexedProject> IndexedProject::open(const Request &Asked,
                                              Fallback Place) {
  Expected<Project> Sources = loadProject(Asked);
  if (!Sources)
    return Sources.takeError();
  Expected<Scratch> Temporary = Scratch::create();
  if (!Temporary)
    return Temporary.takeError();
  // Facts under other options would push the project's own out of its index.
  const bool IsKept = Place == Fallback::CurrentDirectory ||
                      (!Sources->Directory.empty() && Asked.Switches.empty());
  const std::string Home =
      Sources->Directory.empty() ? realPath(".") : Sources->Directory;
  Store Index(IsKept ? indexRootFor(Home) : Temporary->path());
  Expected<Lease> Held = Lease::acquire(Index.directory());
  if (!Held && Place == Fallback::Temporary) {
    warn("the index is not kept: " + toString(Held.takeError()));
    Index = Store(Temporary->path());
    Held = Lease::acquire(Index.directory());
  }
  if (Held && Place == Fallback::CurrentDirectory && Index.root() != Home)
    inform("'" + Home + "' is read-only, so its index is in '" +
           Index.directory() + "'");
  if (!Held)
    return Held.takeError();
  if (Error Failure = writeDatabase(Index.directory(), Sources->Commands))
    return Failure;
  return IndexedProject(Asked, std::move(*Sources), std::move(Index),
                        std::move(*Held), std::move(*Temporary));
}

Expected<IndexedProject> IndexedProject::openForAnalysis(const Request &Asked,
                                                         Fallback Place) {
  Expected<IndexedProject> Work = open(Asked, Place);
  if (!Work)
    return Work;
  if (Error Failure =
          SettingsVerifier::query(Work->Tidy).moveInto(Work->Settings))
    return Failure;
  if (Error Failure = Work->Settings.verifyGlobs(Asked.Checks, Work->Tidy))
    return Failure;
  for (const CompileCommand &Command : Work->Sources.Commands)
    if (!Work->Sources.Named.excludes(realPath(Command.Filename)))
      if (Error Failure = Work->Settings.verifyFolderOf(Command.Filename,
                                                        /*IsHeader=*/false))
        return Failure;
  return Work;
}

Error IndexedProject::index(Shard Part, bool RunsChecks) {
  const TimeTraceScope Scope("Index");
  if (Error Failure = indexUnits(Sources, Part, Index, Tidy, Asked, RunsChecks)
                          .moveInto(Entries))
    return Failure;
  std::set<std::string> Files = ownFiles();
  for (const std::string &Path : Files)
    if (!Sources.Named.excludes(Path))
      if (Error Failure = Settings.verifyFolderOf(Path, /*IsHeader=*/true))
        return Failure;
  Files.insert(
      {Index.linkPath(), absolutePath(DatabaseName, Index.directory())});
  removeLeftovers(Files);
  return Error::success();
}

std::set<std::string> IndexedProject::ownFiles() const {
  std::set<std::string> Paths;
  for (const IndexEntry &Entry : Entries)
    if (Entry.Facts)
      for (const SourceFile &File : Entry.Facts->Files)
        if (!File.IsLibrary && !isWithin(File.Path, Asked.Headers))
          Paths.insert(File.Path);
  return Paths;
}

Extent IndexedProject::extent() const {
  if (!Asked.IsWholeProgram && !Asked.IsLibrary)
    return Extent::Partial;
  std::set<std::string> Unseen = KnownSources;
  for (const IndexEntry &Entry : Entries)
    if (Entry.Facts)
      for (const SourceFile &File : Entry.Facts->Files)
        Unseen.erase(File.Path);
  Unseen.insert(Sources.ForeignFiles.begin(), Sources.ForeignFiles.end());
  for (const IndexEntry &Entry : Entries)
    if (!Entry.Facts)
      Unseen.insert(Entry.Command.Filename);
  if (Unseen.empty())
    return Asked.IsLibrary ? Extent::Library : Extent::WholeProgram;
  warn(Twine(Asked.IsLibrary ? "--library" : "--whole-program") +
       " is ignored, as '" + *Unseen.begin() + "' is not analysed");
  return Extent::Partial;
}

Error IndexedProject::indexAndLink(bool RunsChecks) {
  if (Error Failure = index(Shard(), RunsChecks))
    return Failure;
  if (Error Failure =
          linkUnits(Entries, extent(), Sources, Index, Asked).moveInto(Latest))
    return Failure;
  const auto Keys =
      map_to_vector(Entries, [](const IndexEntry &Entry) { return Entry.Key; });
  Held.runIfAlone([&] { Index.prune(Keys, Latest); });
  return Error::success();
}

bool IndexedProject::isSubject(const std::string &RealPath) const {
  const Scope &Named = Sources.Named;
  if (Named.excludes(RealPath))
    return false;
  if (Named.isEverything())
    return !Subjects || Subjects->contains(RealPath);
  return Named.Files.contains(RealPath) || Named.isInFolder(RealPath);
}

bool IndexedProject::isError(const IndexEntry &Entry) const {
  if (Entry.Failure.empty() || Entry.Enabled.isLeftAlone() || Entry.IsExcluded)
    return false;
  if (isSubject(realPath(Entry.Command.Filename)))
    return true;
  // A unit that fails does not tell which headers it reads, but its errors may.
  auto IsInSubject = [&](const DiagnosticMessage &Message) {
    return !Message.FilePath.empty() && isSubject(Message.FilePath);
  };
  return any_of(Entry.Diagnostics, [&](const Diagnostic &Reported) {
    return IsInSubject(Reported.Message) || any_of(Reported.Notes, IsInSubject);
  });
}

bool IndexedProject::reportFailures(raw_ostream &Out) const {
  bool HasError = false;
  for (const IndexEntry &Entry : Entries) {
    if (Entry.Failure.empty() || Entry.IsExcluded)
      continue;
    const std::string Message =
        "cannot analyse '" + Entry.Command.Filename + "': " + Entry.Failure;
    if (!isError(Entry)) {
      warn(Message + "; it counts as unseen code");
      continue;
    }
    printDiagnostics(Entry.Diagnostics, Out);
    complain(Message);
    HasError = true;
  }
  return HasError;
}

size_t IndexedProject::numFailures() const {
  return count_if(
      Entries, [](const IndexEntry &Entry) { return !Entry.Failure.empty(); });
}

} // namespace gsohc
