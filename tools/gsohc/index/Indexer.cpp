//===- Indexer.cpp - Keeping the facts of each unit up to date ------------===//

#include "tools/gsohc/index/Indexer.h"
#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <mutex>

using namespace llvm;

namespace gsohc {
namespace {

/// Reads each file once, however many units include it.
class HashCache {
public:
  uint64_t hash(StringRef Path) {
    const std::scoped_lock Lock(Guard);
    const auto [Slot, IsNew] = Hashes.try_emplace(Path);
    if (IsNew)
      Slot->second = hashFile(Path);
    return Slot->second;
  }

private:
  std::mutex Guard;
  StringMap<uint64_t> Hashes;
};

} // namespace

bool IndexEntry::reads(StringRef RealPath) const {
  return Facts && any_of(Facts->Files, [&](const SourceFile &File) {
           return File.Path == RealPath;
         });
}

static void readConfiguration(IndexEntry &Entry, HashCache &Hashes) {
  for (const std::string &Path : configFilesOf(Entry.Command.Filename))
    Entry.ConfigFiles[Path] = Hashes.hash(Path);
  Entry.Enabled = FolderChecks::of(Entry.Command.Filename);
}

/// The same wherever the project is checked out.
static std::string keyOf(const IndexEntry &Entry, const Store &Index,
                         StringRef Module, HashCache &Hashes) {
  const CompileCommand &Command = Entry.Command;
  std::vector<std::string> Parts = {utohexstr(Hashes.hash(Module)),
                                    Index.portablePath(Command.Directory),
                                    Index.portablePath(Command.Filename)};
  const StringRef Top = commonAncestor(Index.root(), Command.Filename);
  const std::string PortableTop = Index.portablePath(Top);
  for (StringRef Word : Command.CommandLine)
    Parts.push_back(join(to_vector(split(Word, Top)), PortableTop));
  for (const std::string &Config : configFilesOf(Command.Filename))
    if (const uint64_t Hash = Hashes.hash(Config); Hash != MissingFileHash)
      Parts.push_back(utohexstr(Hash));
  return digest(Parts);
}

static void loadIfCurrent(IndexEntry &Entry, const Store &Index,
                          HashCache &Hashes) {
  if (!Index.hasUnit(Entry.Key))
    return;
  Expected<Unit> Stored = Index.readUnit(Entry.Key, &Entry.Fingerprint);
  if (!Stored)
    Entry.Damage = toString(Stored.takeError());
  else if (all_of(Stored->Files, [&](const SourceFile &File) {
             return Hashes.hash(File.Path) == File.Hash;
           }))
    Entry.Facts = std::move(*Stored);
}

static Error parse(IndexEntry &Entry, const Store &Index, const ClangTidy &Tidy,
                   StringRef Checks) {
  Entry.IsNew = true;
  if (!sys::fs::exists(Entry.Command.Filename)) {
    Entry.Failure = "it does not exist";
    return Error::success();
  }
  if (Error Failure = Tidy.lower(Entry.Command, Checks)
                          .moveInto(static_cast<Lowering &>(Entry))) {
    // Its folder may have settings for another version of clang-tidy.
    if (!Entry.IsExcluded)
      return Failure;
    Entry.Failure = toString(std::move(Failure));
  }
  if (!Entry.Facts)
    return Error::success();
  Entry.Fingerprint = Index.fingerprint(*Entry.Facts);
  return Index.writeUnit(Entry.Key, *Entry.Facts);
}

/// Without a database, nothing else tells that a `.cu` file is only included.
static void dropFragments(std::vector<IndexEntry> &Entries) {
  StringSet<> Included;
  for (const IndexEntry &Entry : Entries)
    if (Entry.Facts)
      for (const SourceFile &File : drop_begin(Entry.Facts->Files))
        if (File.Path != Entry.Facts->Files[Unit::MainFile].Path)
          Included.insert(File.Path);
  erase_if(Entries, [&](const IndexEntry &Entry) {
    return Included.contains(realPath(Entry.Command.Filename));
  });
}

Expected<std::vector<IndexEntry>>
indexUnits(const Project &Sources, Shard Part, const Store &Index,
           const ClangTidy &Tidy, const Request &Asked, bool RunsChecks) {
  std::vector<IndexEntry> Entries;
  for (const auto &[Position, Command] : enumerate(Sources.Commands))
    if (Part.contains(Position))
      Entries.push_back(
          {.Command = Command,
           .Position = Position,
           .IsExcluded = Sources.Named.excludes(realPath(Command.Filename))});

  HashCache Hashes;
  if (Error Failure = runWithProgress(
          "indexing", Entries.size(), Asked.Jobs, [&](size_t I) -> Error {
            IndexEntry &Entry = Entries[I];
            readConfiguration(Entry, Hashes);
            Entry.Key = keyOf(Entry, Index, Asked.Module, Hashes);
            loadIfCurrent(Entry, Index, Hashes);
            return Entry.Facts ? Error::success()
                               : parse(Entry, Index, Tidy,
                                       RunsChecks ? Entry.checks(Asked) : "");
          }))
    return Failure;

  const auto Damaged = find_if(
      Entries, [](const IndexEntry &Entry) { return !Entry.Damage.empty(); });
  if (Damaged != Entries.end())
    warn("the index in '" + Index.directory() + "' " + Damaged->Damage +
         "; rebuilding what it lacks");
  if (Sources.Directory.empty())
    dropFragments(Entries);
  return Entries;
}

} // namespace gsohc
