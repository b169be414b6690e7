//===- SmallUploads.h - Small blocking uploads in hot loops -----*- C++ -*-===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_SMALLUPLOADS_H
#define GSOHC_CHECKS_EARLY_SYNC_SMALLUPLOADS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports the small upload that is all that a loop of kernels waits for.
void planSmallUploads(FixPlanner &Fixes);

} // namespace gsohc

#endif
