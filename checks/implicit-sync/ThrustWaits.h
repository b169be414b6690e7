//===- ThrustWaits.h - Thrust calls that wait for nothing -------*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_THRUSTWAITS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_THRUSTWAITS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports the algorithms that wait although only work on their stream follows.
void planThrustWaits(FixPlanner &Fixes);

} // namespace gsohc

#endif
