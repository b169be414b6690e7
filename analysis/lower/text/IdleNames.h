//===- IdleNames.h - Mentions that do not count as uses ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_IDLENAMES_H
#define GSOHC_ANALYSIS_LOWER_TEXT_IDLENAMES_H

#include "analysis/lower/text/StatementTree.h"

namespace gsohc {

/// The names of the function's parameters and variables.
llvm::StringSet<> findLocalNames(const clang::FunctionDecl &Defined);

/// Gives Statement::IdleNames for statement \p Id.
std::vector<std::string> findIdleNames(const UnitLowering &Owner,
                                       const StatementTree &Text,
                                       StatementId Id,
                                       const llvm::StringSet<> &Locals);

} // namespace gsohc

#endif
