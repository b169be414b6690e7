//===- EmptyWaits.h - Waits for an event that misses its work ---*- C++ -*-===//
///
/// \file
/// An event stands for the work ahead of its latest record, and for none if it
/// has no record. These mistakes show without any buffer in sight.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_EMPTYWAITS_H
#define GSOHC_CHECKS_MISSING_SYNC_EMPTYWAITS_H

#include "analysis/fix/FixPlanner.h"
#include "checks/missing-sync/Races.h"

namespace gsohc {

/// \p Races are those that have been reported, each with its work.
void reportEmptyWaits(FixPlanner &Fixes, RootAnalysis &Root,
                      const Conditions &Tests,
                      llvm::ArrayRef<std::pair<NodeId, Race>> Races);

} // namespace gsohc

#endif
