//===- FolderChecks.h - Which checks a file's folder asks for ---*- C++ -*-===//
///
/// \file
/// The module's checks are on until `Checks` says otherwise. Most lists start
/// with `-*` and were written for other modules, so that glob counts only where
/// a check of this module follows it, or none at all.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_FOLDERCHECKS_H
#define GSOHC_ANALYSIS_INDEX_FOLDERCHECKS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace gsohc {

class FolderChecks {
public:
  /// Reads the `.clang-tidy` files that apply to an absolute \p File.
  static FolderChecks of(llvm::StringRef File);
  /// \p List is a value of `Checks`.
  explicit FolderChecks(llvm::StringRef List);

  /// Whether the list ends by turning everything off.
  bool isLeftAlone() const { return IsLeftAlone; }
  /// Enable the checks of this module that are on, and no others.
  const std::string &globs() const { return Globs; }
  bool enables(llvm::StringRef Check) const;

  bool operator==(const FolderChecks &) const = default;

private:
  std::string Globs = "-*,cuda-*";
  bool IsLeftAlone = false;
};

} // namespace gsohc

#endif
