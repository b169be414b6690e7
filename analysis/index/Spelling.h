//===- Spelling.h - Misspelt checks and options -----------------*- C++ -*-===//
///
/// \file
/// A `.clang-tidy` also serves other modules, so a name that this one does not
/// know is a mistake only if it is close to one of its own.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_SPELLING_H
#define GSOHC_ANALYSIS_INDEX_SPELLING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace gsohc {

/// "; did you mean 'NAME'?", for the closest of \p Known, which is not empty.
std::string suggest(llvm::StringRef Wrong, llvm::ArrayRef<std::string> Known);

/// The globs of a value of `Checks`, less their signs.
std::vector<llvm::StringRef> splitGlobs(llvm::StringRef List);

/// The names that the module knows.
struct Vocabulary {
  std::vector<std::string> Checks;
  /// Each with a valid value, which shows its type.
  std::map<std::string, std::string> Options;

  bool matchesCheck(llvm::StringRef Glob) const;
  llvm::Error verifyGlobs(llvm::StringRef List) const;
  llvm::Error verifyOption(llvm::StringRef Name, llvm::StringRef Value) const;
};

} // namespace gsohc

#endif
