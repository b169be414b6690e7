//===- Continuation.h - What callers do next --------------------*- C++ -*-===//
///
/// \file
/// Where the callers of a function are in sight but too large for a graph,
/// their text still shows what they do behind a call. That is enough for a
/// warning.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_CONTINUATION_H
#define GSOHC_ANALYSIS_LINK_CONTINUATION_H

#include "analysis/link/Program.h"

namespace gsohc {

/// Whether every caller goes on to give the default stream more work, or to
/// wait for it, ahead of anything that could notice unfinished work.
bool callersQueueMoreWork(const Program &Linked, const Definition &Callee);

} // namespace gsohc

#endif
