//===- BufferName.h - What the program calls a buffer -----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_BUFFERNAME_H
#define GSOHC_ANALYSIS_FIX_BUFFERNAME_H

#include "analysis/flow/RootAnalysis.h"

namespace gsohc {

/// A phrase such as `'out'` or `a buffer of 'grid'` for what an operand points
/// to, in the names of instance \p In. Empty if it has no name there. If
/// the operand is known to name a \p Member, the phrase is `'grid.cells'`.
std::string nameBuffer(const RootAnalysis &Root, NodeId At, const Operand &Used,
                       InstanceId In, llvm::StringRef Member = "");

} // namespace gsohc

#endif
