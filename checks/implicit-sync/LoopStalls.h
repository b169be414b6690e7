//===- LoopStalls.h - Calls that stall a loop of kernels --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_LOOPSTALLS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_LOOPSTALLS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports the frees, allocations and reconfigurations that stall a hot loop of
/// \p Body, once for each function that is responsible for some.
void planLoopStalls(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
