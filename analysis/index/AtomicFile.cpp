//===- AtomicFile.cpp - Writing all of a file or none ---------------------===//

#include "analysis/index/AtomicFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gsohc {

Expected<StagedFile> StagedFile::create(StringRef Target, StringRef Contents) {
  SmallString<16> Suffix;
  sys::fs::createUniquePath(".tmp-%%%%%%%%%%%%", Suffix,
                            /*MakeAbsolute=*/false);
  const std::string Path = (Target + Suffix).str();
  int FD = -1;
  if (std::error_code Failure =
          sys::fs::openFileForWrite(Path, FD, sys::fs::CD_CreateNew))
    return createFileError(Target, Failure);
  sys::RemoveFileOnSignal(Path);
  StagedFile Staged(Target, Path, FD);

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
  // A network file system may report a full disk only now.
  if (std::error_code Failure = sys::fs::closeFile(FD))
    return createFileError(Target, Failure);
  if (std::error_code Failure = sys::fs::rename(Path, Target))
    return createFileError(Target, Failure);
  sys::DontRemoveFileOnSignal(std::exchange(Path, ""));
  return Error::success();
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
