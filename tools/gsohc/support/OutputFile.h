//===- OutputFile.h - Files that the user names for output ------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_OUTPUTFILE_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace gsohc {

/// Fails if \p Path could not be written, and leaves it as it is.
llvm::Error checkWritable(llvm::StringRef Path);

/// Writes in place, since \p Path may be a pipe or a device.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace gsohc

#endif
