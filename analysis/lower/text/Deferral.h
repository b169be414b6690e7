//===- Deferral.h - Whether a statement can run in a lambda -----*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_DEFERRAL_H
#define GSOHC_ANALYSIS_LOWER_TEXT_DEFERRAL_H

#include "analysis/lower/text/StatementTree.h"

namespace gsohc {

/// Fails unless the statement is an expression, or declares a number or a time
/// by `=`, and means the same in a lambda that captures by reference.
std::optional<Deferrable> findDeferrable(const UnitLowering &Owner,
                                         const StatementTree &Text,
                                         StatementId Id);

} // namespace gsohc

#endif
