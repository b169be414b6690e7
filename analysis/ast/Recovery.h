//===- Recovery.h - Analysing a unit in spite of errors ---------*- C++ -*-===//
///
/// \file
/// Clang rejects some code that nvcc compiles. A function with such code loses
/// its whole body, as a statement that Clang has dropped could make a fix
/// unsafe. It is then as unknown as one that no unit defines. In device code
/// any error is taken to be of that kind, and in host code only a few.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_AST_RECOVERY_H
#define GSOHC_ANALYSIS_AST_RECOVERY_H

#include "analysis/preprocessor/Preprocessing.h"
#include "clang/AST/ASTContext.h"

namespace gsohc {

struct ParseError {
  clang::StoredDiagnostic Error;
  std::vector<clang::StoredDiagnostic> Notes;
};

/// Returns the errors that stand. If there are none, \p AST is fit to analyse,
/// and \p PP has the text of the host functions that have lost their bodies.
llvm::SmallVector<const ParseError *>
recover(clang::ASTContext &AST, Preprocessing &PP,
        llvm::ArrayRef<const ParseError *> Errors);

/// Whether recover() has taken the function's body.
bool hasLostBody(const clang::FunctionDecl &Function);
/// All such functions that are no templates.
std::vector<const clang::FunctionDecl *> findLostBodies(clang::ASTContext &AST);

} // namespace gsohc

#endif
