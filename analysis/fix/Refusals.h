//===- Refusals.h - The calls that stay, and why ----------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_REFUSALS_H
#define GSOHC_ANALYSIS_FIX_REFUSALS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

struct RefusedCall {
  UnitId Reporter = 0;
  uint32_t Length = 0;
  bool Blocks = false, IsLoop = false;
  /// Never empty.
  std::vector<Attempt> Attempts;
};

/// By the place of the statement.
using RefusedCalls = std::map<Location, RefusedCall>;

/// Adds each wait, copy, allocation, free and loop of launches that has no fix.
void collectRefusals(const FixPlanner &Fixes, RefusedCalls &Refused);

void reportRefusals(const RefusedCalls &Refused, std::vector<Report> &Reports);

} // namespace gsohc

#endif
