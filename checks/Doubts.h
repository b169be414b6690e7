//===- Doubts.h - Findings whose fix is in doubt ----------------*- C++ -*-===//
///
/// \file
/// A fix has to hold in every build and for every caller, and to keep profiler
/// ranges and the reports of faults as they are. A warning only has to be true
/// of the program at hand. So the calls that stay are planned for once more,
/// without those concerns, and what is found then is reported without a fix.
/// That run takes a root that is too large apart, into the calls that fit.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_DOUBTS_H
#define GSOHC_CHECKS_DOUBTS_H

#include "analysis/fix/Refusals.h"

namespace gsohc {

/// What the planning of the fixes has left undone.
struct Leftovers {
  RefusedCalls Refused;
  std::set<Location> OversizedRoots;
};

/// Drops other builds and profiler ranges from \p Units. A call that stays
/// even then gets the reasons for that added to \p Left.
void addDoubtedFindings(llvm::MutableArrayRef<Unit> Units, View Seen,
                        SourceReader ReadSource, TaskRunner Run,
                        Leftovers &Left, std::vector<Report> &Reports);

} // namespace gsohc

#endif
