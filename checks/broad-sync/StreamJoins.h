//===- StreamJoins.h - Waits that stand in for events -----------*- C++ -*-===//

#ifndef GSOHC_CHECKS_BROAD_SYNC_STREAMJOINS_H
#define GSOHC_CHECKS_BROAD_SYNC_STREAMJOINS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports a wait in a loop that the host makes only so that one stream's work
/// follows another's.
void planStreamJoins(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
