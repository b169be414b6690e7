//===- UserCode.h - The user's part of a syntax tree ------------*- C++ -*-===//
///
/// \file
/// What the analyses in this directory start from. They are local to one
/// translation unit, and never read the body of a library's function.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_AST_USERCODE_H
#define GSOHC_ANALYSIS_AST_USERCODE_H

#include "analysis/api/ApiTable.h"
#include "analysis/preprocessor/Preprocessing.h"
#include "analysis/report/SourceText.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace gsohc {

class UserCode {
public:
  UserCode(clang::ASTContext &AST, const Preprocessing &PP,
           const ApiTable &Apis);

  /// The definitions, with the instantiations in place of each template.
  std::vector<const clang::FunctionDecl *> functions() const;

  bool isLibrary(const clang::FunctionDecl &Callee) const;
  const Api *api(const clang::FunctionDecl *Callee) const;
  /// The user's definition of the function, unless a row describes it.
  const clang::FunctionDecl *
  definition(const clang::FunctionDecl *Callee) const;

  /// Where the token is written, or else the macro that it comes from.
  Location locate(clang::SourceLocation Where) const;
  /// The text of the file that \p Where is expanded in.
  SourceText text(clang::SourceLocation Where) const;
  /// None if a macro's body holds one end of it, and more besides.
  std::optional<TextRange> range(clang::SourceRange Tokens) const;
  /// The same for a statement, with its semicolon.
  std::optional<TextRange> statementRange(const clang::Stmt &S) const;
  llvm::ArrayRef<InactiveText> inactiveText(clang::SourceRange Within) const;
  /// Whether text for another build may hold a fence, a barrier or an atomic.
  bool mayOrderThreads(const InactiveText &Inactive) const;

  clang::ASTContext &AST;
  const clang::SourceManager &SM;
  const Preprocessing &PP;

private:
  const ApiTable &Apis;
  mutable llvm::DenseMap<const clang::FunctionDecl *, const Api *> Rows;
  mutable llvm::DenseMap<const InactiveText *, bool> OrdersThreads;
};

} // namespace gsohc

#endif
