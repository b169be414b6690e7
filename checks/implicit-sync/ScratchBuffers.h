//===- ScratchBuffers.h - Allocating once for a loop ------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_SCRATCHBUFFERS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_SCRATCHBUFFERS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Whether the node may take, or give back, memory that the device can use. A
/// library may take a workspace for the time of a call.
bool mayAllocate(const Node &N);
bool mayFree(const Node &N);

/// Allocates a loop's scratch buffers once.
void planScratchBuffers(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
