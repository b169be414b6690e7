//===- Formats.h - What a printf format may ask for -------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_LIBRARY_FORMATS_H
#define GSOHC_ANALYSIS_LOWER_LIBRARY_FORMATS_H

#include "clang/AST/Expr.h"

namespace gsohc {

/// The format of a call to a function like `printf` or `vprintf`.
class Format {
public:
  explicit Format(const clang::CallExpr &Call);

  /// Whether its text can be read at the call.
  bool isKnown() const { return IsKnown; }
  /// Whether it may have a conversion with this letter, as `%n` has `n`.
  bool mayHave(char Conversion) const {
    return !IsKnown || llvm::StringRef(Conversions).contains(Conversion);
  }
  /// The index of the first argument that it converts.
  unsigned firstArgument() const { return Index + 1; }

private:
  void add(const clang::Expr &Written);
  void addText(llvm::StringRef Text);

  unsigned Index = 0;
  bool IsKnown = true;
  std::string Conversions;
};

} // namespace gsohc

#endif
