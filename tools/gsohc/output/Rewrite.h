//===- Rewrite.h - Applying fixes to source files ---------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_REWRITE_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_REWRITE_H

#include "analysis/index/Hashing.h"
#include "tools/gsohc/output/Diagnostics.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

namespace gsohc {

/// The fixes of a run, applied in memory.
class Rewrite {
public:
  struct File {
    clang::tooling::Replacements Edits;
    std::string Before;
    std::string After;
  };

  /// Takes each fix whole, unless it overlaps an earlier one. Fails if a file
  /// is no longer what \p Analysed says.
  static llvm::Expected<Rewrite> plan(llvm::ArrayRef<Diagnostic> Findings,
                                      const FileHashes &Analysed);

  const std::map<std::string, File> &files() const { return Files; }
  size_t numFixes() const { return NumFixes; }
  size_t numOverlapping() const { return NumOverlapping; }

  void printPatch(llvm::raw_ostream &Out) const;

  /// Fails if there are fixes, and any file that was analysed has changed. A
  /// fix rests on its callers too.
  llvm::Error verifyInputs() const;

  /// Replaces no file until every new one is complete on disk, and the inputs
  /// are verified.
  llvm::Error commit() const;

private:
  bool tryAdd(const llvm::StringMap<clang::tooling::Replacements> &Fix);

  FileHashes Analysed;
  std::map<std::string, File> Files;
  size_t NumFixes = 0;
  size_t NumOverlapping = 0;
};

} // namespace gsohc

#endif
