//===- Dominators.h - The nodes that all paths pass -------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_DOMINATORS_H
#define GSOHC_ANALYSIS_LINK_DOMINATORS_H

#include "analysis/link/InlinedCFG.h"

namespace gsohc {

/// The immediate dominator of each node, if control flows along the edges that
/// \p SuccessorsOf gives. It is NoId for the entry, and where no path leads.
std::vector<NodeId> findImmediateDominators(
    const InlinedCFG &Graph,
    llvm::function_ref<llvm::SmallVector<NodeId, 2>(NodeId)> SuccessorsOf);

} // namespace gsohc

#endif
