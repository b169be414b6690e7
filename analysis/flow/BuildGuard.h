//===- BuildGuard.h - The builds that have a node ---------------*- C++ -*-===//
///
/// \file
/// A fix matters only to the builds that compile the text it changes. Those
/// agree with this one on each `#if` around that text, wherever the same test
/// recurs.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_BUILDGUARD_H
#define GSOHC_ANALYSIS_FLOW_BUILDGUARD_H

#include "analysis/link/InlinedCFG.h"

namespace gsohc {

class BuildGuard {
public:
  /// Allows every build.
  BuildGuard() = default;
  BuildGuard(const InlinedCFG &Graph, NodeId Present);

  /// Where control may go from a node, in those builds.
  llvm::ArrayRef<NodeId> successors(const InlinedCFG &Graph, NodeId Id) const;

private:
  /// Each unit has flags of its own.
  llvm::SmallVector<std::pair<UnitId, int64_t>, 2> Settings;
};

} // namespace gsohc

#endif
