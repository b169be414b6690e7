//===- Hashing.h - Digests of files and of lists of text --------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_INDEX_HASHING_H
#define GSOHC_ANALYSIS_INDEX_HASHING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <map>
#include <string>

namespace gsohc {

/// The hash of each of some files, as it was when it was read.
using FileHashes = std::map<std::string, uint64_t>;

/// The hash of a file that cannot be read.
constexpr uint64_t MissingFileHash = 0;

/// What SourceFile::Hash would be for the file as it is now.
uint64_t hashFile(llvm::StringRef Path);

/// The contents of a file, provided that it still has the hash \p Hash.
llvm::Expected<std::string> readUnchanged(llvm::StringRef Path, uint64_t Hash);

/// Fails unless each file still has its hash.
llvm::Error verifyUnchanged(const FileHashes &Files);

/// The error for a file that is no longer what was analysed.
llvm::Error changedFileError(llvm::StringRef Path);

/// Hexadecimal digits that tell one list of \p Parts from another.
std::string digest(llvm::ArrayRef<std::string> Parts);
std::string digestOfBytes(llvm::StringRef Bytes);

} // namespace gsohc

#endif
