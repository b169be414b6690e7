//===- Hoist.h - Moving host work ahead of a blocking call ------*- C++ -*-===//
///
/// \file
/// The fix for a blocking call whose result is needed at once.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_HOIST_H
#define GSOHC_CHECKS_EARLY_SYNC_HOIST_H

#include "checks/early-sync/CallMotion.h"

namespace gsohc {

struct Hoist {
  /// What goes ahead of the calls.
  Snippet Moved;
  /// What takes it from its place. Empty if nothing can move; Blocked may then
  /// say what holds the work back.
  std::vector<Edit> Edits;
  std::optional<Objection> Blocked;
  /// The heaviest statement that moves.
  StatementId Work = NoId;
  /// The first clock reading that it passes, if any.
  StatementId Timer = NoId;
  /// The nodes that move, or are passed.
  std::vector<std::pair<const RootAnalysis *, NodeId>> ReservedNodes;
};

/// Finds statements behind the place that \p Calls have got to, which can run
/// ahead of them.
Hoist planHoist(const FixPlanner &Fixes, const CallMotion &Calls);

/// The same, and past clocks, for \p Calls that have yet to leave \p Waits.
Hoist planHoistPastTimers(const FixPlanner &Fixes, const CallMotion &Calls,
                          const BlockingSpan &Waits);

} // namespace gsohc

#endif
