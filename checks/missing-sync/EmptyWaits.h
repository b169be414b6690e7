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
#include "analysis/flow/Conditions.h"

namespace gsohc {

void reportEmptyWaits(FixPlanner &Fixes, RootAnalysis &Root,
                      const Conditions &Tests);

} // namespace gsohc

#endif
