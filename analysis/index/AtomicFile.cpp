//===- AtomicFile.cpp - Writing all of a file or none ---------------------===//

#include "analysis/index/AtomicFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral Infix = ".tmp-";
static constexpr StringLiteral Digits = "%%%%%%%%%%%%";

Expected<StagedFile> StagedFile::create(StringRef Target, StringRef Contents) {
  SmallString<16> Suffix;
  sys::fs::createUniquePath(Infix + Digits, Suffix, /*MakeAbsolute=*/false);
  const std::string Path = (Target + Suffix).str();
  int FD = -1;
  if (std::error_code Failure =
          sys::fs::openFileForWrite(Path, FD, sys::fs::CD_CreateNew))
    return createFileError(Target, Failure);
  sys::RemoveFileOnSignal(Path);
  StagedFile Staged(Target, Path, FD);
  // Where files cannot be locked, none is taken to be abandoned either.
  if (flock(FD, LOCK_EX) == 0 && !sys::fs::exists(Path))
    return create(Target, Contents);

  raw_fd_ostream Out(FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Contents;
  if (const std::error_code Failure = Out.error()) {
    Out.clear_error();
    return createFileError(Target, Failure);
  }
  return Staged;
}

StagedFile::~StagedFile() {
  if (FD >= 0)
    std::ignore = sys::fs::closeFile(FD);
  if (Path.empty())
    return;
  std::ignore = sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

Error StagedFile::keep() {
  // A network file system may report a full disk only on closing. The second
  // descriptor keeps the lock.
  int First = std::exchange(FD, fcntl(FD, F_DUPFD_CLOEXEC, 0));
  if (std::error_code Failure = sys::fs::closeFile(First))
    return createFileError(Target, Failure);
  if (std::error_code Failure = sys::fs::rename(Path, Target))
    return createFileError(Target, Failure);
  sys::DontRemoveFileOnSignal(std::exchange(Path, ""));
  return Error::success();
}

void removeIfUnlocked(const std::string &Path) {
  const int FD = open(Path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
  if (FD < 0)
    return;
  std::error_code Ignored;
  if (flock(FD, LOCK_SH | LOCK_NB) == 0)
    std::filesystem::remove_all(Path, Ignored);
  close(FD);
}

std::vector<std::string> findStaged(const std::set<std::string> &Targets) {
  std::set<StringRef> Directories;
  for (const std::string &Target : Targets)
    Directories.insert(sys::path::parent_path(Target));
  std::vector<std::string> Found;
  for (const StringRef Directory : Directories) {
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Directory, Failure), End;
         It != End && !Failure; It.increment(Failure)) {
      const auto [Target, Random] = StringRef(It->path()).rsplit(Infix);
      if (Random.size() == Digits.size() && all_of(Random, isHexDigit) &&
          It->type() == sys::fs::file_type::regular_file &&
          Targets.contains(Target.str()))
        Found.push_back(It->path());
    }
  }
  return Found;
}

Error writeFile(StringRef Path, StringRef Contents) {
  if (sys::path::has_parent_path(Path))
    if (std::error_code Failure =
            sys::fs::create_directories(sys::path::parent_path(Path)))
      return createFileError(Path, Failure);
  Expected<StagedFile> Staged = StagedFile::create(Path, Contents);
  return Staged ? Staged->keep() : Staged.takeError();
}

} // namespace gsohc
