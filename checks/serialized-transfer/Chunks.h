//===- Chunks.h - Iterations that keep to their own bytes -------*- C++ -*-===//

#ifndef GSOHC_CHECKS_SERIALIZED_TRANSFER_CHUNKS_H
#define GSOHC_CHECKS_SERIALIZED_TRANSFER_CHUNKS_H

#include "analysis/fix/Induction.h"

namespace gsohc {

/// Why the copies and launches in \p Work may share a byte with those of
/// another iteration, and write it.
std::optional<Obstacle> whyChunksOverlap(const RootAnalysis &Root,
                                         const Induction &Steps,
                                         llvm::ArrayRef<NodeId> Work);

} // namespace gsohc

#endif
