//===- SparseCFG.h - Skipping the nodes that do not matter ------*- C++ -*-===//
///
/// \file
/// Each piece of work is followed through the whole graph, and nearly all of
/// that is host code that has no bearing on it.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_SPARSECFG_H
#define GSOHC_ANALYSIS_FLOW_SPARSECFG_H

#include "analysis/link/InlinedCFG.h"

namespace gsohc {

class SparseCFG {
public:
  enum class Part { Idle, Matters, DeadEnd };

  SparseCFG(const InlinedCFG &Graph, llvm::function_ref<Part(NodeId)> PartOf);

  /// The first node from \p Id on that matters, or at which the paths to such
  /// nodes part. NoId if none can be reached.
  NodeId operator[](NodeId Id) const { return Targets[Id]; }

private:
  std::vector<NodeId> Targets;
};

} // namespace gsohc

#endif
