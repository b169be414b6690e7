//===- Scratch.cpp - A temporary directory --------------------------------===//

#include "tools/gsohc/support/Scratch.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

using namespace llvm;

namespace gsohc {

/// The names of this user on this machine, since a lock on a shared file system
/// need not show on another.
static std::string ownPrefix() {
  SmallString<128> Path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  utsname Machine = {};
  uname(&Machine);
  const std::string Owner =
      digest({Machine.nodename, std::to_string(getuid())});
  return realPath("gsohc-" + Owner.substr(0, 8) + "-", Path);
}

static void removeAbandoned(StringRef Prefix) {
  std::error_code Failure;
  for (sys::fs::directory_iterator It(sys::path::parent_path(Prefix), Failure),
       End;
       It != End && !Failure; It.increment(Failure))
    if (StringRef(It->path()).starts_with(Prefix))
      removeIfUnlocked(It->path());
}

Expected<Scratch> Scratch::create() {
  const std::string Prefix = ownPrefix();
  static std::once_flag Swept;
  std::call_once(Swept, removeAbandoned, Prefix);

  // Another process may sweep it away before it is locked.
  while (true) {
    // createUniqueDirectory would also replace a `%` in the parent's name.
    std::string Name = Prefix + "XXXXXX";
    if (!mkdtemp(Name.data()))
      return createFileError(Name, errnoAsErrorCode());
    Scratch Made(Name, open(Name.c_str(), O_RDONLY | O_CLOEXEC));
    flock(Made.Lock, LOCK_EX);
    if (sys::fs::exists(Name))
      return Made;
  }
}

Scratch::~Scratch() {
  if (Path.empty())
    return;
  std::error_code Ignored;
  std::filesystem::remove_all(Path, Ignored);
  close(Lock);
}

} // namespace gsohc
