//===- BranchDownloads.h - Downloads that only a branch reads ---*- C++ -*-===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_BRANCHDOWNLOADS_H
#define GSOHC_CHECKS_EARLY_SYNC_BRANCHDOWNLOADS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Sinks a download that each iteration makes into the branch that reads it.
void planBranchDownloads(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
