//===- CommonPath.h - What most iterations of a loop run --------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_COMMONPATH_H
#define GSOHC_ANALYSIS_FIX_COMMONPATH_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

/// The loop's nodes, without those that only every so many iterations run.
llvm::SmallVector<NodeId> findCommonPath(LoopValues &Loop);

/// The same, but only without those that a single iteration runs.
llvm::SmallVector<NodeId> findRepeatedPath(LoopValues &Loop);

} // namespace gsohc

#endif
