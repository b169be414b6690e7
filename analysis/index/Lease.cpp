//===- Lease.cpp - Sharing the index between processes --------------------===//

#include "analysis/index/Lease.h"
#include "analysis/index/Paths.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>

using namespace llvm;
using namespace llvm::sys::fs;

namespace gsohc {

/// The counterpart of lockFile, whose lock is exclusive.
static std::error_code lockShared(int FD) {
  const struct flock Whole = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  return fcntl(FD, F_SETLKW, &Whole) == 0 ? std::error_code()
                                          : errnoAsErrorCode();
}

Expected<Lease> Lease::acquire(StringRef Directory) {
  if (std::error_code Failure = create_directories(Directory))
    return createFileError(Directory, Failure);
  const std::string Path = absolutePath("lock", Directory);
  int FD = -1;
  if (std::error_code Failure =
          openFileForReadWrite(Path, FD, CD_OpenAlways, OF_None))
    return createFileError(Path, Failure);
  Lease Held(FD);
  if (std::error_code Failure = lockShared(FD))
    return createFileError(Path, Failure);
  return Held;
}

Lease::~Lease() {
  if (FD >= 0)
    std::ignore = closeFile(FD);
}

void Lease::runIfAlone(function_ref<void()> Action) const {
  if (tryLockFile(FD))
    return;
  Action();
  // Weakening a lock that is held does not fail.
  std::ignore = lockShared(FD);
}

} // namespace gsohc
