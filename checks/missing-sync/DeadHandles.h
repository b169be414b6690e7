//===- DeadHandles.h - Streams and events after their end -------*- C++ -*-===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_DEADHANDLES_H
#define GSOHC_CHECKS_MISSING_SYNC_DEADHANDLES_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports the first use of each stream or event that is sure to have been
/// destroyed.
void planDeadHandles(FixPlanner &Fixes, RootAnalysis &Root);

} // namespace gsohc

#endif
