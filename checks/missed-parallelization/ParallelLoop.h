//===- ParallelLoop.h - Host loops with independent iterations --*- C++ -*-===//

#ifndef GSOHC_CHECKS_MISSED_PARALLELIZATION_PARALLELLOOP_H
#define GSOHC_CHECKS_MISSED_PARALLELIZATION_PARALLELLOOP_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

struct ParallelLoop {
  /// The buffers that it walks through in order.
  llvm::SmallVector<AtomId, 2> Reads, Writes;
  /// With those of its inner loops; NoId if that is not known.
  uint32_t Iterations = 0;
};

/// None unless each iteration writes elements of its own, and nothing else.
std::optional<ParallelLoop> readParallelLoop(LoopValues &Loop);

} // namespace gsohc

#endif
