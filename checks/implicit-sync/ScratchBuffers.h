//===- ScratchBuffers.h - Allocating once for a loop ------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_SCRATCHBUFFERS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_SCRATCHBUFFERS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Allocates a loop's scratch buffers once.
void planScratchBuffers(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
