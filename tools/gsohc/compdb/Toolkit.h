//===- Toolkit.h - The CUDA Toolkit behind an nvcc --------------*- C++ -*-===//
///
/// \file
/// nvcc's path says little: it may be a wrapper script, and each distribution
/// lays the toolkit out in its own way. So nvcc itself is asked.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_TOOLKIT_H
#define GSOHC_TOOLS_GSOHC_COMPDB_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace gsohc {

struct Toolkit {
  /// For --cuda-path. Empty leaves the choice to Clang.
  std::string Root;
  /// The directories that nvcc searches without being told.
  std::vector<std::string> Includes;
};

/// Reads what `nvcc --dryrun` prints.
Toolkit parseDryRun(llvm::StringRef Output);

/// Runs \p Nvcc, a path or a bare name. The result is empty if there is no such
/// program, or it does not answer.
Toolkit findToolkit(llvm::StringRef Nvcc);

} // namespace gsohc

#endif
