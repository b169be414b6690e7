//===- Scratch.cpp - A temporary directory --------------------------------===//

#include "tools/gsohc/support/Scratch.h"
#include "analysis/index/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

using namespace llvm;

namespace gsohc {

Expected<Scratch> Scratch::create() {
  SmallString<128> Path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  sys::path::append(Path, "gsohc-XXXXXX");
  // createUniqueDirectory would also replace a `%` in the parent's name.
  std::string Name(Path);
  if (!mkdtemp(Name.data()))
    return createFileError(Path, errnoAsErrorCode());
  return Scratch(realPath(Name));
}

Scratch::~Scratch() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

} // namespace gsohc
