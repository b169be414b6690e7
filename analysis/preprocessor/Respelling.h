//===- Respelling.h - Text that nvcc takes and Clang does not ---*- C++ -*-===//
///
/// \file
/// The parser gets a copy of such a file, which says the same in Clang's
/// spelling. Every offset in the user's text stays what it is on disk.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_PREPROCESSOR_RESPELLING_H
#define GSOHC_ANALYSIS_PREPROCESSOR_RESPELLING_H

#include "clang/Lex/Preprocessor.h"

namespace gsohc {

class Respelling {
public:
  /// Must precede the parse, and outlive it.
  explicit Respelling(clang::Preprocessor &PP);

  /// The real text of a file, if the parser got another.
  std::optional<llvm::StringRef> original(llvm::StringRef RealPath) const;

private:
  class IncludeWatcher;

  void respell(clang::FileEntryRef File, bool IsSystem);

  clang::Preprocessor &PP;
  llvm::DenseSet<const clang::FileEntry *> Seen;
  llvm::StringMap<std::string> Originals;
};

} // namespace gsohc

#endif
