//===- ScopedBuffers.h - Buffers that objects of a loop own -----*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_SCOPEDBUFFERS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_SCOPEDBUFFERS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Makes the objects that own a loop's scratch buffers once.
void planScopedBuffers(FixPlanner &Fixes, const SourceFunction &Body);

} // namespace gsohc

#endif
