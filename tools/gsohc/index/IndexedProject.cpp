//===- IndexedProject.cpp - A project with its index ----------------------===//

#include "tools/gsohc/index/IndexedProject.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/output/Printer.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

IndexedProject::IndexedProject(const Request &Asked, Project Sources,
                               Store Index, Lease Held, Scratch Temporary)
    : Asked(Asked), Tidy(Asked.ClangTidy, Asked.Module),
      Sources(std::move(Sources)), Index(std::move(Index)),
      Held(std::move(Held)), Temporary(std::move(Temporary)) {
  for (const std::string &File : Asked.Files)
    KnownSources.insert(realPath(File));
  if (!KnownSources.empty())
    Subjects = KnownSources;
}

Expected<IndexedProject> IndexedProject::open(const Request &Asked,
                                              Fallback Place) {
  Expected<Project> Sources = loadProject(Asked);
  if (!Sources)
    return Sources.takeError();
  Expected<Scratch> Temporary = Scratch::create();
  if (!Temporary)
    return Temporary.takeError();
  std::string Root = Sources->Directory;
  if (Root.empty())
    Root = Place == Fallback::Temporary ? Temporary->path() : ".";

  Store Index(Root);
  Expected<Lease> Held = Lease::acquire(Index.directory());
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
  if (Work)
    if (Error Failure = Work->Tidy.verify(Asked.Checks))
      return Failure;
  return Work;
}

Error IndexedProject::index(Shard Part, bool RunsChecks) {
  const TimeTraceScope Scope("Index");
  return indexUnits(Sources, Part, Index, Tidy, Asked, RunsChecks)
      .moveInto(Entries);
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
  Held.runIfAlone([&] { Index.prune(Keys, Latest.Stamp); });
  return Error::success();
}

bool IndexedProject::isError(const IndexEntry &Entry) const {
  if (Entry.Failure.empty() || Entry.Enabled.isLeftAlone())
    return false;
  if (!Subjects || Subjects->contains(realPath(Entry.Command.Filename)))
    return true;
  // A unit that fails does not tell which headers it reads, but its errors may.
  auto IsInSubject = [&](const DiagnosticMessage &Message) {
    return Subjects->contains(Message.FilePath);
  };
  return any_of(Entry.Diagnostics, [&](const Diagnostic &Reported) {
    return IsInSubject(Reported.Message) || any_of(Reported.Notes, IsInSubject);
  });
}

bool IndexedProject::reportFailures(raw_ostream &Out) const {
  bool HasError = false;
  for (const IndexEntry &Entry : Entries) {
    if (Entry.Failure.empty())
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
