//===- Purpose.h - Loops whose launches are wanted as they are --*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_PURPOSE_H
#define GSOHC_CHECKS_LAUNCH_LOOP_PURPOSE_H

#include "checks/launch-loop/StepLoop.h"

namespace gsohc {

/// Whether the loop repeats its launches to time them, or to warm up for that.
bool isBenchmark(FixPlanner &Fixes, LoopValues &Loop, const StepLoop &Steps);

/// Whether it is recorded in a graph, or stands in for a cooperative launch.
bool isAlreadyRemedied(const LoopValues &Loop);

} // namespace gsohc

#endif
