//===- PoolFix.h - Scratch memory from the pool of a stream -----*- C++ -*-===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_POOLFIX_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_POOLFIX_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Reports \p Planned for \p Blamed, with a fix if \p Allocation, which \p Loop
/// repeats, and the others of its block can be made in stream order.
void offerPooling(FixPlanner &Fixes, const SourceFunction &Body,
                  CallContext Context, StatementId Loop, NodeId Allocation,
                  const SourceFunction &Blamed, Finding Planned);

} // namespace gsohc

#endif
