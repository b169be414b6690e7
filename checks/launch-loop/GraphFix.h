//===- GraphFix.h - A graph for the launches of an iteration ----*- C++ -*-===//
///
/// \file
/// The launches become a lambda that takes their stream. An object calls it in
/// the first iterations, records it once, and from then on replays the graph.
/// It goes back to the lambda whenever there is an error to report.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_GRAPHFIX_H
#define GSOHC_CHECKS_LAUNCH_LOOP_GRAPHFIX_H

#include "checks/launch-loop/StepLoop.h"

namespace gsohc {

/// Adds the edits for a loop whose launches seem to be the same each time.
std::optional<Objection> planGraph(const FixPlanner &Fixes,
                                   const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   const StepLoop &Steps,
                                   std::vector<Edit> &Edits);

} // namespace gsohc

#endif
