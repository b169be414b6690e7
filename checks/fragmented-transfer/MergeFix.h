//===- MergeFix.h - One copy for a loop of adjacent pieces ------*- C++ -*-===//

#ifndef GSOHC_CHECKS_FRAGMENTED_TRANSFER_MERGEFIX_H
#define GSOHC_CHECKS_FRAGMENTED_TRANSFER_MERGEFIX_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Adds the edit that replaces \p Loop, whose last statements copy a piece.
std::optional<Objection> planMerge(const FixPlanner &Fixes,
                                   const SourceFunction &Body, StatementId Loop,
                                   StatementId Copy, std::vector<Edit> &Edits);

} // namespace gsohc

#endif
