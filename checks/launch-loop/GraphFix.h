//===- GraphFix.h - Graphs for the launches of a loop -----------*- C++ -*-===//
///
/// \file
/// Each run of launches becomes a lambda that takes its stream, and that copies
/// the variables which the loop changes. An object queues the lambdas, and
/// records a graph from each batch, unless it is the same as the last. The
/// queue is flushed ahead of whatever else uses the device or can be observed.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_GRAPHFIX_H
#define GSOHC_CHECKS_LAUNCH_LOOP_GRAPHFIX_H

#include "checks/launch-loop/StepLoop.h"

namespace gsohc {

/// \p Steps is what the loop does in \p Context.
std::optional<Objection> planGraph(const FixPlanner &Fixes,
                                   const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   const StepLoop &Steps,
                                   std::vector<Edit> &Edits);

} // namespace gsohc

#endif
