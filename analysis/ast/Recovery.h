//===- Recovery.h - Analysing a unit in spite of errors ---------*- C++ -*-===//
///
/// \file
/// Clang rejects some device code that nvcc compiles. Such a function loses its
/// body, and is then as unknown as one that no unit defines. Host code must be
/// whole, as a statement that Clang has dropped could make a fix unsafe.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_AST_RECOVERY_H
#define GSOHC_ANALYSIS_AST_RECOVERY_H

#include "clang/AST/ASTContext.h"

namespace gsohc {

/// Returns the errors that stand. If there are none, \p AST is fit to analyse.
llvm::SmallVector<const clang::StoredDiagnostic *>
recover(clang::ASTContext &AST,
        llvm::ArrayRef<const clang::StoredDiagnostic *> Errors);

/// Whether recover() has taken the function's body.
bool hasLostBody(const clang::FunctionDecl &Function);
/// All such functions that are no templates.
std::vector<const clang::FunctionDecl *> findLostBodies(clang::ASTContext &AST);

} // namespace gsohc

#endif
