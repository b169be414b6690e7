//===- ElementLoops.h - Loops over a Thrust vector's elements ---*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_ELEMENTLOOPS_H
#define GSOHC_ANALYSIS_LOWER_TEXT_ELEMENTLOOPS_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// Fails unless the text of \p Loop uses each of its device vectors only to
/// read or assign the number at its counter, and does so in each iteration.
/// Jumps, callees and changes to the counter or the bound are left to the plan.
std::optional<ElementsText> spellElements(const UnitLowering &Owner,
                                          clang::FileID File,
                                          const clang::Stmt &Loop);

} // namespace gsohc

#endif
