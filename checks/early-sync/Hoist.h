//===- Hoist.h - Moving host work ahead of a blocking call ------*- C++ -*-===//
///
/// \file
/// The fix for a blocking call whose result is needed at once.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_HOIST_H
#define GSOHC_CHECKS_EARLY_SYNC_HOIST_H

#include "checks/early-sync/MoveState.h"

namespace gsohc {

struct Hoist {
  /// Empty if nothing can move. Blocked may then say what holds the work back.
  std::vector<Edit> Edits;
  std::optional<Objection> Blocked;
  /// The heaviest statement that moves.
  StatementId Work = NoId;
  /// The first clock reading that it passes, if any.
  StatementId Timer = NoId;
  /// The nodes that move, or are passed.
  std::vector<std::pair<const RootAnalysis *, NodeId>> ReservedNodes;
};

enum class Timers { Stop, Pass };

/// Finds later statements that can run ahead of \p Calls. \p Loaded has those
/// on board, and has not set out.
Hoist planHoist(const FixPlanner &Fixes, const SourceFunction &Body,
                const BlockingSpan &Calls, llvm::ArrayRef<MoveState> Loaded,
                Timers AtClocks);

} // namespace gsohc

#endif
