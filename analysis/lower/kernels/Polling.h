//===- Polling.h - Loops that wait for somebody else ------------*- C++ -*-===//
///
/// \file
/// A kernel polls if the end of one of its loops depends on a volatile or
/// atomic read.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_POLLING_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_POLLING_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// Whether the node reads memory in a way that sees the stores of others.
bool isSharedRead(const UnitLowering &Owner, const clang::Stmt &S);

/// Whether it is a loop that may repeat, and that counts nothing.
bool isOpenLoop(const clang::ASTContext &AST, const clang::Stmt &S);

/// The code in a loop whose values can keep it from ending. There is none for
/// a loop that ends as soon as it is left alone, or for another statement.
/// \p Body is that of the function around it.
llvm::SmallVector<const clang::Stmt *> findDeciders(const UnitLowering &Owner,
                                                    const clang::Stmt &Loop,
                                                    const clang::Stmt &Body);

/// The variable that an lvalue is a part of; null if a pointer leads to it.
const clang::VarDecl *enclosingVariable(const clang::Expr &Part);

} // namespace gsohc

#endif
