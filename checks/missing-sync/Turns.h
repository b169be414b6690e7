//===- Turns.h - Loops that go through several streams ----------*- C++ -*-===//
///
/// \file
/// The iterations of such a loop run side by side, so a call can be at odds
/// with its own next run.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_TURNS_H
#define GSOHC_CHECKS_MISSING_SYNC_TURNS_H

#include "checks/missing-sync/Races.h"

namespace gsohc {

/// If the loop around \p Call gives it another stream each time, with the same
/// \p Shared and with nothing that orders the iterations: the loop's nodes.
/// Otherwise there are none.
llvm::SmallVector<NodeId, 0> findTurns(const Conditions &Tests, NodeId Call,
                                       TermId Shared);

/// The operand by which a copy, a fill or a library uses one buffer from
/// several streams, while it is written; else null. A kernel may be told which
/// part to use.
const Operand *findSharedBuffer(const Conditions &Tests, NodeId Call);

/// If \p Work is given buffers in rotation by a loop that never waits: where
/// the host gets to one of them again.
std::optional<Race> findEarlyReuse(const Conditions &Tests, NodeId Work);

} // namespace gsohc

#endif
