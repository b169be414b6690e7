//===- IndexedProject.cpp - A project with its index ----------------------===//

#include "tools/gsohc/index/IndexedProject.h"
#include "tools/gsohc/output/Printer.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gsohc {

IndexedProject::IndexedProject(const Request &Asked, Project Sources,
                               Store Index, Lease Held, Scratch Temporary)
    : Asked(Asked), Tidy(Asked.ClangTidy, Asked.Module),
      Sources(std::move(Sources)), Index(std::move(Index)),
      Held(std::move(Held)), Temporary(std::move(Temporary)) {}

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

Error IndexedProject::index(Shard Part, StringRef Checks) {
  return indexUnits(Sources, Part, Index, Tidy, Asked, Checks)
      .moveInto(Entries);
}

Extent IndexedProject::extent() const {
  if (!Asked.IsWholeProgram)
    return Extent::Partial;
  std::vector<std::string> Unseen = Sources.ForeignFiles;
  for (const IndexEntry &Entry : Entries)
    if (!Entry.Facts)
      Unseen.push_back(Entry.Command.Filename);
  if (Unseen.empty())
    return Extent::WholeProgram;
  warn("--whole-program is ignored, as '" + *min_element(Unseen) +
       "' is not analysed");
  return Extent::Partial;
}

Error IndexedProject::indexAndLink(StringRef Checks) {
  if (Error Failure = index(Shard(), Checks))
    return Failure;
  if (Error Failure =
          linkUnits(Entries, extent(), Sources, Index, Asked).moveInto(Latest))
    return Failure;
  const auto Keys =
      map_to_vector(Entries, [](const IndexEntry &Entry) { return Entry.Key; });
  Held.runIfAlone([&] { Index.prune(Keys, Latest.Stamp); });
  return Error::success();
}

size_t IndexedProject::reportFailures(raw_ostream &Out) const {
  size_t Count = 0;
  for (const IndexEntry &Entry : Entries)
    if (!Entry.Failure.empty()) {
      printDiagnostics(Entry.Diagnostics, Out);
      complain("cannot analyse '" + Entry.Command.Filename +
               "': " + Entry.Failure);
      ++Count;
    }
  return Count;
}

} // namespace gsohc
