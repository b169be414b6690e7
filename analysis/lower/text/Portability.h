//===- Portability.h - What a statement needs elsewhere ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_PORTABILITY_H
#define GSOHC_ANALYSIS_LOWER_TEXT_PORTABILITY_H

#include "analysis/lower/text/StatementTree.h"

namespace gsohc {

/// Fails if the statement can mean something else in another function in a way
/// that the result cannot express.
std::optional<Portability> findPortability(
    const UnitLowering &Owner, const clang::FunctionDecl &Defined,
    const StatementTree &Text, StatementId Id,
    const llvm::DenseMap<const clang::VarDecl *, VariableId> &Locals);

} // namespace gsohc

#endif
