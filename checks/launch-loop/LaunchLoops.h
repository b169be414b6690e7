//===- LaunchLoops.h - The findings about loops of launches -----*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_LAUNCHLOOPS_H
#define GSOHC_CHECKS_LAUNCH_LOOP_LAUNCHLOOPS_H

#include "analysis/ast/UserCode.h"

namespace gsohc {

struct LaunchLoopSettings {
  /// A loop that is known to launch fewer kernels is not hot.
  unsigned MinLaunches = 0;
  bool WritesFix = false;
  /// Whether to report loops whose kernels seem to run for long, too.
  bool AssumesShortSteps = false;
};

/// Loops that use the end of a kernel as a barrier.
std::vector<Finding> findLaunchLoops(const UserCode &Code,
                                     const LaunchLoopSettings &Chosen);

} // namespace gsohc

#endif
