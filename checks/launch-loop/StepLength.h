//===- StepLength.h - Whether a launch outlasts its overhead ----*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_STEPLENGTH_H
#define GSOHC_CHECKS_LAUNCH_LOOP_STEPLENGTH_H

#include "analysis/device/KernelEvents.h"
#include "checks/launch-loop/StepLoop.h"

namespace gsohc {

/// Whether \p Launch is likely to run for so long that no remedy for the cost
/// of launching pays. \p Kernel is null unless all of its code is seen.
bool isLongStep(const UserCode &Code, const StepLoop &Steps,
                const StepLaunch &Launch, const KernelEvents *Kernel);

} // namespace gsohc

#endif
