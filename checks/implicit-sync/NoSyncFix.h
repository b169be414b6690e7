//===- NoSyncFix.h - One wait for a run of Thrust calls ---------*- C++ -*-===//
///
/// \file
/// The calls get the policy `par_nosync`. One wait behind them, which throws as
/// they did, leaves the rest of the program as it was.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_NOSYNCFIX_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_NOSYNCFIX_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Adds the edits for the loop around statement \p First, or else for the
/// statements from there on.
std::optional<Objection> planNoSync(const FixPlanner &Fixes,
                                    const SourceFunction &Body,
                                    StatementId First,
                                    std::vector<Edit> &Edits);

} // namespace gsohc

#endif
