//===- RepeatedUploads.h - Uploads that a run shows to repeat ---*- C++ -*-===//

#ifndef GSOHC_CHECKS_DUPLICATE_TRANSFER_REPEATEDUPLOADS_H
#define GSOHC_CHECKS_DUPLICATE_TRANSFER_REPEATEDUPLOADS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Has the uploads that `gsohc.RepeatedUploads` names skipped while their
/// source is unchanged, in a loop where nothing else writes their destination.
void planRepeatedUploads(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
