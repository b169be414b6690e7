//===- CommonPath.h - What most iterations of a loop run --------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_COMMONPATH_H
#define GSOHC_ANALYSIS_FIX_COMMONPATH_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

/// The loop's nodes, without those that only every so many iterations run.
llvm::SmallVector<NodeId> findCommonPath(LoopValues &Loop);

} // namespace gsohc

#endif
