//===- ParallelLoop.h - A host loop with independent iterations -*- C++ -*-===//

#ifndef GSOHC_CHECKS_MISSED_PARALLELIZATION_PARALLELLOOP_H
#define GSOHC_CHECKS_MISSED_PARALLELIZATION_PARALLELLOOP_H

#include "analysis/ast/Buffers.h"

namespace gsohc {

struct ParallelLoop {
  /// The buffers that it walks through in order.
  llvm::SmallVector<Buffer, 2> Reads, Writes;
  /// With those of its inner loops, if that is known.
  std::optional<int64_t> Iterations;
};

/// None unless each iteration writes elements of its own, and nothing else.
std::optional<ParallelLoop> readParallelLoop(const UserCode &Code,
                                             const BufferNames &Names,
                                             const clang::Stmt &Loop);

} // namespace gsohc

#endif
