//===- PinFix.h - Pinned memory for the length of a loop --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_UNPINNED_TRANSFER_PINFIX_H
#define GSOHC_CHECKS_UNPINNED_TRANSFER_PINFIX_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

/// Adds the edits that pin the host's end of each of \p Copies.
std::optional<Objection> planPins(const FixPlanner &Fixes,
                                  const LoopValues &Loop,
                                  llvm::ArrayRef<NodeId> Copies,
                                  std::vector<Edit> &Edits);

} // namespace gsohc

#endif
