//===- WhileFix.h - A graph that repeats until a flag says so ---*- C++ -*-===//
///
/// \file
/// The launches become a lambda, and the rest of the loop stays. One call of
/// the lambda runs all remaining steps in a graph with a `WHILE` node. The
/// loop's own download then finds the last flag, and reports any fault.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_WHILEFIX_H
#define GSOHC_CHECKS_LAUNCH_LOOP_WHILEFIX_H

#include "checks/launch-loop/StepLoop.h"

namespace gsohc {

/// \p Steps is what the loop does in \p Context, and has a flag.
std::optional<Objection> planWhile(const FixPlanner &Fixes,
                                   const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   const StepLoop &Steps,
                                   std::vector<Edit> &Edits);

} // namespace gsohc

#endif
