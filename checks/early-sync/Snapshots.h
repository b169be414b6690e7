//===- Snapshots.h - Output that a time loop waits for ----------*- C++ -*-===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_SNAPSHOTS_H
#define GSOHC_CHECKS_EARLY_SYNC_SNAPSHOTS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports the downloads that a loop of kernels writes to files, with the
/// device idle.
void planSnapshots(FixPlanner &Fixes);

} // namespace gsohc

#endif
