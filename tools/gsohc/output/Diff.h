//===- Diff.h - Edits as a unified diff -------------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_DIFF_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_DIFF_H

#include "analysis/report/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

namespace gsohc {

struct EditedFile {
  std::string Before;
  /// In order, and without overlaps.
  std::vector<Edit> Edits;

  std::string after() const;
};

/// Prints the patch that applies \p Edits to the file \p Name, whose contents
/// are \p Text. Prints nothing if they change nothing.
void printDiff(llvm::StringRef Name, llvm::StringRef Text,
               llvm::ArrayRef<Edit> Edits, llvm::raw_ostream &Out);

/// Names files from the current directory if it holds them all, and from their
/// common ancestor otherwise.
void printPatch(const std::map<std::string, EditedFile> &Files,
                llvm::raw_ostream &Out);

} // namespace gsohc

#endif
