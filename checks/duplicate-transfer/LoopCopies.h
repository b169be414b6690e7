//===- LoopCopies.h - Copies that a loop need not repeat --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_DUPLICATE_TRANSFER_LOOPCOPIES_H
#define GSOHC_CHECKS_DUPLICATE_TRANSFER_LOOPCOPIES_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Hoists the copies that every iteration repeats, and sinks those of which
/// only the last one counts.
void planLoopCopies(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
