//===- Signatures.h - Whether a function can take a parameter ---*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_SIGNATURES_H
#define GSOHC_ANALYSIS_LOWER_TEXT_SIGNATURES_H

#include "analysis/lower/References.h"
#include "llvm/ADT/SetVector.h"

namespace gsohc {

/// The functions that a call could select instead, if it had another argument.
class Namesakes {
public:
  Namesakes(const UnitLowering &Owner, const References &Found);

  /// Whether the lookup for some call may find one already.
  bool areVisible(const clang::FunctionDecl &Declared) const;
  /// Whether any namespace has one, to which an argument's type could lead.
  bool areAnywhere(const clang::FunctionDecl &Declared) const;

private:
  using Scopes = llvm::SetVector<const clang::DeclContext *>;

  void addScopes(const UnitLowering &Owner, const clang::DeclContext &Outer);
  bool mayGetScopedArgument(const clang::FunctionDecl &Declared) const;

  const References &Found;
  /// Open are those that the user's code is in, or has a directive for.
  Scopes All, Open;
};

/// Whether the function's parameter list becomes text, other than for a failed
/// assertion.
bool showsSignature(const clang::FunctionDecl &Declared);

} // namespace gsohc

#endif
