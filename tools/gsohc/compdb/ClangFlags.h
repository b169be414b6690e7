//===- ClangFlags.h - Host compiler flags, as Clang sees them ---*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_CLANGFLAGS_H
#define GSOHC_TOOLS_GSOHC_COMPDB_CLANGFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>
#include <string>
#include <vector>

namespace gsohc {

/// Replaces each `@FILE` by the words in that file.
llvm::Error expandResponseFiles(std::vector<std::string> &Words,
                                llvm::StringRef Directory,
                                llvm::vfs::FileSystem &Files);

enum class Inputs { Keep, Drop };

/// Leaves out of \p Words the outputs, and the flags that Clang would reject.
/// The latter are added to \p Unknown.
std::vector<std::string> filterForClang(llvm::ArrayRef<std::string> Words,
                                        Inputs Policy,
                                        std::set<std::string> &Unknown);

} // namespace gsohc

#endif
