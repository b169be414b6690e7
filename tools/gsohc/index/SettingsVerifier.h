//===- SettingsVerifier.h - Mistakes in the settings ------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_INDEX_SETTINGSVERIFIER_H
#define GSOHC_TOOLS_GSOHC_INDEX_SETTINGSVERIFIER_H

#include "analysis/index/Spelling.h"
#include "tools/gsohc/index/ClangTidy.h"
#include <set>

namespace gsohc {

/// Finds a misspelt name ahead of any parse, and says which file has it.
class SettingsVerifier {
public:
  /// Asks the module for its options. Fails unless it loads.
  static llvm::Expected<SettingsVerifier> query(const ClangTidy &Tidy);

  /// \p List is the value of --checks.
  llvm::Error verifyGlobs(llvm::StringRef List, const ClangTidy &Tidy) const;
  /// Reads each `.clang-tidy` that applies to \p File, and is not yet read.
  /// For a header, which may be another project's, a malformed one only warns.
  llvm::Error verifyFolderOf(llvm::StringRef File, bool IsHeader);

  const Vocabulary &names() const { return Known; }

private:
  /// Returns whether the file lets those above it apply.
  llvm::Expected<bool> verifyFile(const std::string &Path, bool IsHeader) const;

  Vocabulary Known;
  /// The keys at the top of a `.clang-tidy`.
  std::vector<std::string> Keys = {"InheritParentConfig"};
  std::set<std::string> Verified;
};

} // namespace gsohc

#endif
