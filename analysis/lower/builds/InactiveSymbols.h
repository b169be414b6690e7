//===- InactiveSymbols.h - What other builds link ---------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_INACTIVESYMBOLS_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_INACTIVESYMBOLS_H

#include "analysis/lower/References.h"
#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// A file may be inactive from its first line to its last, so it takes names to
/// tell what that text does to other units.
InactiveSymbols findInactiveSymbols(const UnitLowering &Owner,
                                    const References &Found,
                                    llvm::ArrayRef<SourceFile> Files);

} // namespace gsohc

#endif
