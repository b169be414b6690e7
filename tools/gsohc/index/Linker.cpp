//===- Linker.cpp - From the facts of all units to their reports ----------===//

#include "tools/gsohc/index/Linker.h"
#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include <deque>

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

static std::optional<std::vector<Report>>
readReports(const Store &Index, StringRef Stamp,
            ArrayRef<std::string> Fingerprints) {
  std::vector<Report> Reports;
  for (const std::string &Fingerprint : Fingerprints) {
    std::optional<Report> Stored =
        expectedToOptional(Index.readReport(Stamp, Fingerprint));
    if (!Stored)
      return std::nullopt;
    Reports.push_back(std::move(*Stored));
  }
  return Reports;
}

static Expected<std::vector<Report>> analyzeFiles(ArrayRef<Unit> Units,
                                                  Extent Seen) {
  std::deque<std::string> Texts;
  Error Failures = Error::success();
  std::vector<Report> Reports =
      analyze(Units, Seen, [&](const SourceFile &File) -> StringRef {
        std::string &Text = Texts.emplace_back();
        Failures =
            joinErrors(std::move(Failures),
                       readUnchanged(File.Path, File.Hash).moveInto(Text));
        return Text;
      });
  if (Failures)
    return Failures;
  return Reports;
}

Expected<Linked> linkUnits(MutableArrayRef<IndexEntry> Entries, Extent Seen,
                           const Project &Sources, const Store &Index,
                           const Request &Asked) {
  Linked Result;
  if (Error Failure = inputsOf(Entries, Sources).moveInto(Result.Inputs))
    return Failure;

  // Commands that give equal facts are one unit.
  std::map<std::pair<std::string, std::string>, Unit> Sorted;
  StringMap<std::vector<IndexEntry *>> EntriesOf;
  for (IndexEntry &Entry : Entries)
    if (Entry.Facts) {
      Entry.Fingerprint = Index.fingerprint(*Entry.Facts);
      std::pair Order(Entry.Facts->Files[Unit::MainFile].Path,
                      Entry.Fingerprint);
      EntriesOf[Order.second].push_back(&Entry);
      Sorted[std::move(Order)] =
          std::exchange(*Entry.Facts, Unit{.Files = Entry.Facts->Files});
    }
  std::vector<Unit> Units;
  std::vector<std::string> Fingerprints;
  for (auto &[Order, Facts] : Sorted) {
    for (IndexEntry *Entry : EntriesOf[Order.second])
      Entry->ReportIndex = Units.size();
    Fingerprints.push_back(Order.second);
    Units.push_back(std::move(Facts));
  }
  Result.Stamp = digest({digest(Fingerprints), utostr(to_underlying(Seen)),
                         utohexstr(hashFile(Asked.Executable))});

  if (auto Stored = readReports(Index, Result.Stamp, Fingerprints)) {
    Result.Reports = std::move(*Stored);
  } else {
    if (Error Failure = analyzeFiles(Units, Seen).moveInto(Result.Reports))
      return Failure;
    for (const auto &[Fingerprint, Conclusions] :
         zip_equal(Fingerprints, Result.Reports))
      if (Error Failure =
              Index.writeReport(Result.Stamp, Fingerprint, Conclusions))
        return Failure;
  }
  if (Error Failure = Index.writeLink(Result))
    return Failure;
  return Result;
}

} // namespace gsohc
