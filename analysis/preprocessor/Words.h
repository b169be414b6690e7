//===- Words.h - Text that is not parsed ------------------------*- C++ -*-===//
///
/// \file
/// What this build does not compile cannot be parsed, so it is read as words.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_PREPROCESSOR_WORDS_H
#define GSOHC_ANALYSIS_PREPROCESSOR_WORDS_H

#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace gsohc {

/// Identifiers, keywords, punctuators and numbers. Other literals read `""`. In
/// a macro's body, the first parameter reads `$`, and the others `0`.
using Words = llvm::SmallVector<llvm::StringRef, 0>;

/// A token, or a whole directive, as it is written in a file.
struct RawToken {
  uint32_t Offset = 0;
  uint32_t End = 0;
  /// A directive reads `#`.
  llvm::StringRef Word;
  /// The words after the `#`.
  Words Directive;

  llvm::StringRef directiveName() const {
    return Directive.empty() ? "" : Directive.front();
  }
};

/// The tokens that begin in `[Begin, End)` of \p Text, which ends in a null.
std::vector<RawToken> lex(llvm::StringRef Text, uint32_t Begin, uint32_t End,
                          const clang::LangOptions &Language);

llvm::StringRef wordOf(const clang::Token &T);
Words bodyOf(const clang::MacroInfo &Macro);
/// The same, from the words that follow a `#`.
Words bodyOf(llvm::ArrayRef<llvm::StringRef> Define);

/// The index of the bracket that closes the one at \p Open, or the text's size.
size_t findCloser(llvm::ArrayRef<llvm::StringRef> Text, size_t Open);

/// Whether the name is one of another GPU vendor's runtime or libraries.
bool isOtherVendors(llvm::StringRef Name);
/// Whether \p Other is \p Own, at most spelled for another vendor.
bool isSameText(llvm::ArrayRef<llvm::StringRef> Own,
                llvm::ArrayRef<llvm::StringRef> Other);

} // namespace gsohc

#endif
