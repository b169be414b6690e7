//===- Scratch.cpp - A temporary directory --------------------------------===//

#include "tools/gsohc/support/Scratch.h"
#include "analysis/cache/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gsohc {

Expected<Scratch> Scratch::create() {
  SmallString<128> Path;
  if (std::error_code Failure = sys::fs::createUniqueDirectory("gsohc", Path))
    return createFileError(Path, Failure);
  return Scratch(realPath(Path));
}

Scratch::~Scratch() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

} // namespace gsohc
