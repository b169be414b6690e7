//===- Heads.h - Declarations that mean something else elsewhere *- C++ -*-===//
///
/// \file
/// One word in the head of a declaration can change what all its uses do: `&`,
/// `virtual`, `noexcept` or `union`. These look for such words in the text of
/// other builds, so that a choice of precision or of linkage costs nothing.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_HEADS_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_HEADS_H

#include "analysis/lower/builds/Configuration.h"

namespace gsohc {

class Heads {
public:
  Heads(const Preprocessing &PP, const Configuration &Choices)
      : PP(PP), Choices(Choices) {}

  /// Whether a variable or a field that holds a copy may be a reference in
  /// another build.
  bool mayBeReference(const clang::DeclaratorDecl &Declared) const;
  /// The same for any parameter.
  bool mayTakeReference(const clang::FunctionDecl &Callee) const;
  /// The same for the result.
  bool mayReturnReference(const clang::FunctionDecl &Callee) const;
  /// The same for the function that \p E calls, if it is a call.
  bool mayYieldReference(const clang::Expr &E) const;
  bool mayCaptureOtherwise(const clang::CXXRecordDecl &Closure) const;
  /// Whether a call may run an override, throw otherwise, or reach what the
  /// function only has a copy of.
  bool mayActOtherwise(const clang::FunctionDecl &Callee) const;
  /// Whether another build has one of the words in a declaration of the
  /// function, outside its body.
  bool maySpecify(const clang::FunctionDecl &Declared,
                  llvm::ArrayRef<llvm::StringRef> Specifiers) const;
  /// Whether the fields overlap in some builds only.
  bool mayOverlapOtherwise(const clang::RecordDecl &Record) const;
  /// Whether a macro that the build chooses spells the type. That leaves no
  /// trace in the type itself.
  bool isChosen(const clang::TypeSourceInfo *Written) const {
    return Written && PP.isConfigured(Written->getTypeLoc().getBeginLoc());
  }
  /// Whether another build may spell the declaration with another type.
  bool hasOtherType(const clang::DeclaratorDecl &Declared) const {
    return Choices.isRetyped(&Declared) ||
           isChosen(Declared.getTypeSourceInfo());
  }
  bool hasOtherSize(clang::QualType T) const;
  bool hasOtherSize(const clang::DeclaratorDecl &Declared) const;
  /// Whether \p E has elements, and another build gives them another size.
  bool hasOtherStride(const clang::Expr &E) const;
  /// Whether another build may have another operator, or other operand types.
  bool mayCompareOtherwise(const clang::BinaryOperator &Test) const;

private:
  Words otherWords(clang::SourceRange Tokens) const;
  Words rivalWords(const clang::NamedDecl &Declared) const;
  bool spellsReference(const clang::Decl &Near,
                       llvm::ArrayRef<llvm::StringRef> Text) const;
  bool mayAliasReference(const clang::TypedefNameDecl &Alias) const;
  bool mayBeReference(clang::QualType T) const;
  bool mayDeclareReference(const clang::DeclaratorDecl &Declared,
                           clang::QualType T) const;
  bool mayAddToLayout(const clang::CXXRecordDecl &Class,
                      const InactiveText &Inactive) const;
  bool hasOtherAlignment(const clang::Decl &Declared,
                         clang::SourceRange Head) const;
  bool hasOtherLayout(const clang::CXXRecordDecl &Class) const;
  bool mayBeVirtual(const clang::CXXMethodDecl &Method) const;
  bool mayThrowOtherwise(const clang::FunctionDecl &Callee) const;

  const Preprocessing &PP;
  const Configuration &Choices;
};

/// What a reference would be bound to, if \p Init makes a copy; else null.
const clang::Expr *copiedObject(const clang::Expr &Init);

} // namespace gsohc

#endif
