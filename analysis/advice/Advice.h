//===- Advice.h - The analyses that read the syntax tree --------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_ADVICE_ADVICE_H
#define GSOHC_ANALYSIS_ADVICE_ADVICE_H

#include "analysis/advice/UserCode.h"

namespace gsohc {

/// Barriers between blocks that can race or hang.
std::vector<Finding> findGridBarrierFaults(const UserCode &Code);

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

/// Parallel host loops between a download and an upload. Those that are known
/// to have fewer than \p MinIterations are left out.
std::vector<Finding> findRoundTrips(const UserCode &Code,
                                    unsigned MinIterations);

/// Instantiations and callers share their text, and so get one finding.
inline void addOnce(std::vector<Finding> &Findings, Finding Added) {
  if (llvm::none_of(Findings, [&](const Finding &Earlier) {
        return Earlier.Where == Added.Where;
      }))
    Findings.push_back(std::move(Added));
}

} // namespace gsohc

#endif
