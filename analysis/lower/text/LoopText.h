//===- LoopText.h - What a rewrite of a loop needs --------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_LOOPTEXT_H
#define GSOHC_ANALYSIS_LOWER_TEXT_LOOPTEXT_H

#include "analysis/lower/text/StatementTree.h"

namespace gsohc {

/// Fills in Statement::Loop and Statement::Captures for the loops of \p Code.
void describeLoops(
    const UnitLowering &Owner, const clang::FunctionDecl &Defined,
    const StatementTree &Text,
    const llvm::DenseMap<const clang::VarDecl *, VariableId> &Locals,
    Function &Code);

} // namespace gsohc

#endif
