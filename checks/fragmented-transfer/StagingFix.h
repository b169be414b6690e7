//===- StagingFix.h - A copy on the host for a device vector ----*- C++ -*-===//

#ifndef GSOHC_CHECKS_FRAGMENTED_TRANSFER_STAGINGFIX_H
#define GSOHC_CHECKS_FRAGMENTED_TRANSFER_STAGINGFIX_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Makes \p Loop work on copies of the vectors whose elements it uses. Even one
/// that it only assigns to is downloaded first: that waits for the device, and
/// throws on a fault, where the first element did.
std::optional<Objection> planStaging(const FixPlanner &Fixes,
                                     const SourceFunction &Body,
                                     StatementId Loop,
                                     std::vector<Edit> &Edits);

} // namespace gsohc

#endif
