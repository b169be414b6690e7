//===- Baseline.h - The findings that a project has accepted ----*- C++ -*-===//
///
/// \file
/// Each entry excuses one finding. docs/existing-code.md has the format.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_BASELINE_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_BASELINE_H

#include "tools/gsohc/output/Landmarks.h"

namespace gsohc {

class Baseline {
public:
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// For a file that is about to be written, and may be missing or damaged.
  /// Fails if it is some other file, or of a later version.
  static llvm::Expected<Baseline> readToReplace(llvm::StringRef Path);

  /// Removes the findings that have an entry, and those entries. Files outside
  /// of \p Top are another checkout's.
  void excuse(std::vector<Diagnostic> &Findings, llvm::StringRef Top);

  /// Replaces the file by one that has \p Findings, and the entries that this
  /// run knows nothing about.
  llvm::Error write(std::vector<Diagnostic> Findings, llvm::StringRef Top,
                    llvm::function_ref<bool(const Landmark &)> WasChecked);

private:
  explicit Baseline(llvm::StringRef Path);

  std::string Path;
  std::vector<Landmark> Entries;
  Landmarks Places;
};

} // namespace gsohc

#endif
