//===- Paths.h - Absolute and relative paths --------------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_INDEX_PATHS_H
#define GSOHC_ANALYSIS_INDEX_PATHS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace gsohc {

/// \p Path as seen from \p Directory, by default the current one.
std::string absolutePath(const llvm::Twine &Path,
                         llvm::StringRef Directory = "");

/// The same with symbolic links resolved, as far as the path exists.
std::string realPath(const llvm::Twine &Path, llvm::StringRef Directory = "");

// The rest looks at the text of absolute paths alone.

/// Whether \p Path is \p Directory or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Directory);

/// The longest prefix of \p Left that \p Right is within.
llvm::StringRef commonAncestor(llvm::StringRef Left, llvm::StringRef Right);

std::string relativePath(llvm::StringRef Path, llvm::StringRef Directory);

/// Where a `.clang-tidy` for \p File may be, from the nearest upwards.
std::vector<std::string> configFilesOf(llvm::StringRef File);

} // namespace gsohc

#endif
