//===- Diff.h - Edits as a unified diff -------------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_DIFF_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_DIFF_H

#include "clang/Tooling/Core/Replacement.h"
#include "llvm/Support/raw_ostream.h"

namespace gsohc {

/// Prints the patch that applies \p Edits to the file \p Name, whose contents
/// are \p Text. Prints nothing if they change nothing.
void printDiff(llvm::StringRef Name, llvm::StringRef Text,
               const clang::tooling::Replacements &Edits,
               llvm::raw_ostream &Out);

} // namespace gsohc

#endif
