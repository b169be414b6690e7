//===- Hashing.cpp - Digests of files and of lists of text ----------------===//

#include "analysis/index/Hashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gsohc {

uint64_t hashFile(StringRef Path) {
  const auto Contents = MemoryBuffer::getFile(Path);
  return Contents ? xxh3_64bits((*Contents)->getBuffer()) : MissingFileHash;
}

Expected<std::string> readUnchanged(StringRef Path, uint64_t Hash) {
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return createFileError(Path, Contents.getError());
  if (xxh3_64bits((*Contents)->getBuffer()) != Hash)
    return changedFileError(Path);
  return (*Contents)->getBuffer().str();
}

Error verifyUnchanged(const FileHashes &Files) {
  for (const auto &[Path, Hash] : Files)
    if (hashFile(Path) != Hash)
      return changedFileError(Path);
  return Error::success();
}

Error changedFileError(StringRef Path) {
  return createStringError("'" + Path + "' has changed since it was parsed");
}

std::string digest(ArrayRef<std::string> Parts) {
  return digestOfBytes(join(Parts, StringRef("\0", 1)));
}

std::string digestOfBytes(StringRef Bytes) {
  return utohexstr(xxh3_64bits(Bytes), /*LowerCase=*/true, /*Width=*/16);
}

} // namespace gsohc
