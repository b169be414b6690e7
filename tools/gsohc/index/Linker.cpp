//===- Linker.cpp - From the facts of all units to their reports ----------===//
///
/// \file
/// The reports of a part are stored under a stamp, which is a hash of every
/// argument that analyze() gets and of the program that it is in. The facts
/// hold the hash of each source text. So a stored report cannot be stale,
/// however the units are partitioned.
///
//===----------------------------------------------------------------------===//

#include "tools/gsohc/index/Linker.h"
#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "analysis/link/Partition.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"
#include <deque>
#include <set>

using namespace llvm;

namespace gsohc {

/// Fails if two units saw different contents in one file.
static Expected<FileHashes> inputsOf(ArrayRef<IndexEntry> Entries,
                                     const Project &Sources) {
  FileHashes Inputs = Sources.Inputs;
  for (const IndexEntry &Entry : Entries) {
    Inputs.insert(Entry.ConfigFiles.begin(), Entry.ConfigFiles.end());
    if (Entry.Facts)
      for (const SourceFile &File : Entry.Facts->Files)
        if (Inputs.try_emplace(File.Path, File.Hash).first->second != File.Hash)
          return changedFileError(File.Path);
  }
  for (const IndexEntry &Entry : Entries)
    if (const std::string Path = realPath(Entry.Command.Filename);
        !Inputs.contains(Path))
      Inputs[Path] = hashFile(Path);
  return Inputs;
}

namespace {

/// A part, and what it concludes about each of its units.
struct LinkedPart {
  Part Units;
  std::string Stamp;
  std::vector<Report> Reports;
};

class Linker {
public:
  Linker(MutableArrayRef<IndexEntry> Entries, Extent Seen, const Store &Index,
         const Request &Asked);

  /// Fills in the stamps and the reports.
  Error run(Linked &Result);

private:
  void addPart(Part Members);
  /// Returns whether the index holds all its reports.
  bool recall(LinkedPart &Stored) const;
  Error link(LinkedPart &Stale, TaskRunner Run);
  Error linkAll(ArrayRef<LinkedPart *> Stale);
  Error publish(UnitId Id, Linked &Result);

  const Extent Seen;
  const Store &Index;
  const unsigned Jobs;
  const std::string Executable;
  std::vector<Unit> Units;
  std::vector<std::string> Fingerprints;
  std::deque<LinkedPart> Parts;
  /// For each unit, the parts that hold it, and its position in them.
  std::vector<SmallVector<std::pair<LinkedPart *, size_t>, 1>> Places;
};

} // namespace

Linker::Linker(MutableArrayRef<IndexEntry> Entries, Extent Seen,
               const Store &Index, const Request &Asked)
    : Seen(Seen), Index(Index), Jobs(Asked.Jobs),
      Executable(utohexstr(hashFile(Asked.Executable))) {
  // Commands that give equal facts are one unit.
  std::map<std::pair<std::string, std::string>, std::vector<IndexEntry *>>
      Sorted;
  for (IndexEntry &Entry : Entries)
    if (Entry.Facts)
      Sorted[{Entry.Facts->Files[Unit::MainFile].Path, Entry.Fingerprint}]
          .push_back(&Entry);
  for (const auto &[Order, Equal] : Sorted) {
    Fingerprints.push_back(Order.second);
    Unit &Facts = Units.emplace_back();
    for (IndexEntry *Entry : Equal) {
      Entry->ReportIndex = Units.size() - 1;
      Facts = std::exchange(*Entry->Facts, Unit{.Files = Entry->Facts->Files});
    }
  }
  Places.resize(Units.size());
}

void Linker::addPart(Part Members) {
  LinkedPart &Added = Parts.emplace_back(LinkedPart{std::move(Members)});
  std::vector<std::string> Arguments{Executable, utostr(to_underlying(Seen))};
  for (const auto [Position, Id] : enumerate(Added.Units)) {
    Arguments.push_back(Fingerprints[Id]);
    Places[Id].emplace_back(&Added, Position);
  }
  Added.Stamp = digest(Arguments);
}

bool Linker::recall(LinkedPart &Stored) const {
  return all_of(Stored.Units, [&](UnitId Id) {
    return !errorToBool(Index.readReport(Stored.Stamp, Fingerprints[Id])
                            .moveInto(Stored.Reports.emplace_back()));
  });
}

Error Linker::link(LinkedPart &Stale, TaskRunner Run) {
  std::vector<Unit> Facts;
  for (const UnitId Id : Stale.Units)
    Facts.push_back(Places[Id].size() > 1 ? Unit(Units[Id])
                                          : std::move(Units[Id]));
  std::deque<std::string> Texts;
  Error Failures = Error::success();
  auto Read = [&](const SourceFile &File) -> StringRef {
    std::string &Text = Texts.emplace_back();
    Failures = joinErrors(std::move(Failures),
                          readUnchanged(File.Path, File.Hash).moveInto(Text));
    return Text;
  };
  Stale.Reports = analyze(Facts, Seen, Read, Run);
  if (Failures)
    return Failures;
  for (const auto [Id, Conclusions] : zip_equal(Stale.Units, Stale.Reports))
    if (Error Failure =
            Index.writeReport(Stale.Stamp, Fingerprints[Id], Conclusions))
      return Failure;
  return Error::success();
}

/// A small part gets one thread, and a large one has them all.
Error Linker::linkAll(ArrayRef<LinkedPart *> Stale) {
  auto RunOnAllThreads = [&](const char *Activity, size_t Count,
                             function_ref<void(size_t)> Task) {
    cantFail(runWithProgress(Activity, Count, Jobs, [&](size_t I) {
      Task(I);
      return Error::success();
    }));
  };
  const size_t Threads = hardware_concurrency(Jobs).compute_thread_count();
  size_t Total = 0;
  for (const LinkedPart *Next : Stale)
    Total += Next->Units.size();
  std::vector<LinkedPart *> Small;
  for (LinkedPart *Next : Stale)
    if (Next->Units.size() * Threads < Total)
      Small.push_back(Next);
    else if (Error Failure = link(*Next, RunOnAllThreads))
      return Failure;
  return runWithProgress("linking", Small.size(), Jobs,
                         [&](size_t I) { return link(*Small[I], runInOrder); });
}

/// Host code gets the findings of all the parts that use it.
Error Linker::publish(UnitId Id, Linked &Result) {
  Report &Merged = Result.Reports.emplace_back();
  std::string &Stamp = Result.Stamps[Fingerprints[Id]];
  if (Places[Id].size() == 1) {
    const auto [Only, Position] = Places[Id].front();
    Merged = std::move(Only->Reports[Position]);
    Stamp = Only->Stamp;
    return Error::success();
  }
  std::vector<std::string> Sources{Fingerprints[Id]};
  std::set<std::pair<StringRef, Location>> Known;
  for (const auto [User, Position] : Places[Id]) {
    Sources.push_back(User->Stamp);
    for (const Finding &Found : User->Reports[Position].Findings)
      if (Known.emplace(Found.Check, Found.Where).second)
        Merged.Findings.push_back(Found);
  }
  Stamp = digest(Sources);
  if (!errorToBool(Index.readReport(Stamp, Fingerprints[Id]).takeError()))
    return Error::success();
  return Index.writeReport(Stamp, Fingerprints[Id], Merged);
}

Error Linker::run(Linked &Result) {
  // The promise that no other code exists is one about every unit.
  for (Part &Members : Seen == Extent::Partial
                           ? partitionUnits(Units)
                           : std::vector<Part>{wholeOf(Units.size())})
    addPart(std::move(Members));
  std::vector<LinkedPart *> Stale;
  for (LinkedPart &Next : Parts)
    if (!recall(Next))
      Stale.push_back(&Next);
  if (Error Failure = linkAll(Stale))
    return Failure;
  for (const UnitId Id : seq<UnitId>(Units.size()))
    if (Error Failure = publish(Id, Result))
      return Failure;
  return Error::success();
}

Expected<Linked> linkUnits(MutableArrayRef<IndexEntry> Entries, Extent Seen,
                           const Project &Sources, const Store &Index,
                           const Request &Asked) {
  Linked Result;
  if (Error Failure = inputsOf(Entries, Sources).moveInto(Result.Inputs))
    return Failure;
  if (Error Failure = Linker(Entries, Seen, Index, Asked).run(Result))
    return Failure;
  if (Error Failure = Index.writeLink(Result))
    return Failure;
  return Result;
}

} // namespace gsohc
