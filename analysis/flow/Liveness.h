//===- Liveness.h - Whether a variable is read again ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FLOW_LIVENESS_H
#define GSOHC_ANALYSIS_FLOW_LIVENESS_H

#include "analysis/link/PointsTo.h"

namespace gsohc {

/// Whether, on every path that begins with one of \p Starts, the variable is
/// overwritten or ends before it is used. False for any other object.
bool isDead(const InlinedCFG &Graph, const PointsTo &Memory, ObjectId Variable,
            llvm::ArrayRef<NodeId> Starts);

} // namespace gsohc

#endif
