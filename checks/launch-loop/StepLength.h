//===- StepLength.h - How long the steps of a loop take ---------*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_STEPLENGTH_H
#define GSOHC_CHECKS_LAUNCH_LOOP_STEPLENGTH_H

#include "checks/launch-loop/StepLoop.h"

namespace gsohc {

/// Whether a launch is likely to run for so long that no remedy for the cost
/// of launching pays.
bool hasLongSteps(Formulas &Values, const StepLoop &Steps);

} // namespace gsohc

#endif
