//===- LoopExit.h - Whether a wait can leave its loop -----------*- C++ -*-===//
///
/// \file
/// The statements must mean the same after the loop. A loop may also skip them,
/// and then one more wait must do no harm, or else be guarded.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_REDUNDANT_SYNC_LOOPEXIT_H
#define GSOHC_CHECKS_REDUNDANT_SYNC_LOOPEXIT_H

#include "analysis/fix/BlockingSpan.h"
#include "analysis/fix/FixPlanner.h"

namespace gsohc {

struct LoopExit {
  std::optional<Objection> Blocked;
  /// The condition under which the wait is to run; empty for always.
  std::string Guard;
};

LoopExit planLoopExit(const FixPlanner &Fixes, const SourceFunction &Body,
                      const BlockingSpan &Carried, StatementId Loop);

} // namespace gsohc

#endif
