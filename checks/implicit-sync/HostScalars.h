//===- HostScalars.h - Results of cuBLAS that only go back ------*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_HOSTSCALARS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_HOSTSCALARS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports the reductions that a loop waits for, only to hand them on.
void planHostScalars(FixPlanner &Fixes);

} // namespace gsohc

#endif
