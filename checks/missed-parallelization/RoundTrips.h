//===- RoundTrips.h - Parallel host loops between two transfers -*- C++ -*-===//

#ifndef GSOHC_CHECKS_MISSED_PARALLELIZATION_ROUNDTRIPS_H
#define GSOHC_CHECKS_MISSED_PARALLELIZATION_ROUNDTRIPS_H

#include "analysis/ast/UserCode.h"

namespace gsohc {

/// Parallel host loops between a download and an upload. Those that are known
/// to have fewer than \p MinIterations are left out.
std::vector<Finding> findRoundTrips(const UserCode &Code,
                                    unsigned MinIterations);

} // namespace gsohc

#endif
