//===- Jumps.h - The jumps that a declaration must not meet -----*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_JUMPS_H
#define GSOHC_ANALYSIS_FIX_JUMPS_H

#include "analysis/fix/SourceFunction.h"

namespace gsohc {

/// Whether the function mentions a name outside \p S, whose text is \p Within.
bool isNamedOutside(const SourceFunction &Body, Span S, TextRange Within,
                    llvm::StringRef Name);

/// Whether a `goto` or a `switch` outside \p S may lead to a label within. The
/// text decides, as a jump that never runs must still compile.
bool isJumpedInto(const SourceFunction &Body, Span S);

} // namespace gsohc

#endif
