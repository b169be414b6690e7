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
#include "llvm/ADT/SetVector.h"

namespace gsohc {

class UserCode {
public:
  UserCode(clang::ASTContext &AST, const Preprocessing &PP,
           const ApiTable &Apis);

  /// The definitions, with the instantiations in place of each template.
  llvm::ArrayRef<const clang::FunctionDecl *> functions() const {
    return Functions;
  }
  bool isLibrary(const clang::FunctionDecl &Callee) const;
  const Api *api(const clang::FunctionDecl *Callee) const;
  /// The user's definition of the function, unless a row describes it.
  const clang::FunctionDecl *
  definition(const clang::FunctionDecl *Callee) const;

  /// Whether running \p S may call a function whose row is of this kind.
  bool mayRun(const clang::Stmt *S, OperationKind Kind) const;
  bool mayLaunchCooperatively(const clang::Stmt *S) const;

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
  /// The rows that some code reaches.
  struct Reach {
    /// A bit for each OperationKind.
    uint64_t Kinds = 0;
    bool LaunchesCooperatively = false;

    bool operator==(const Reach &) const = default;
    /// Returns whether it grew.
    bool add(const Reach &More);
  };
  /// Of canonical declarations.
  using FunctionSet = llvm::SmallSetVector<const clang::FunctionDecl *, 8>;

  /// What some code does itself. Adds what it may call to \p Callees.
  static Reach scan(const clang::Stmt *S, FunctionSet &Callees);
  Reach scan(const clang::FunctionDecl &Declared, FunctionSet &Callees) const;
  /// Completes Reached for these functions, and for all that they may call.
  void solve(FunctionSet Pending) const;
  Reach reach(const clang::Stmt *S) const;

  const ApiTable &Apis;
  std::vector<const clang::FunctionDecl *> Functions;
  mutable llvm::DenseMap<const clang::FunctionDecl *, const Api *> Rows;
  mutable llvm::DenseMap<const clang::FunctionDecl *, Reach> Reached;
  mutable llvm::DenseMap<const InactiveText *, bool> OrdersThreads;
};

} // namespace gsohc

#endif
