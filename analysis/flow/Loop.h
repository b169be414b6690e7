//===- Loop.h - The loop around a node --------------------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FLOW_LOOP_H
#define GSOHC_ANALYSIS_FLOW_LOOP_H

#include "analysis/link/InlinedCFG.h"

namespace gsohc {

/// A loop statement, with all that it calls.
struct Loop {
  InstanceId In;
  StatementId First, End;

  /// The innermost one, in the node's function or in a caller.
  static std::optional<Loop> around(const InlinedCFG &Graph, NodeId Id);
  bool contains(const InlinedCFG &Graph, NodeId Id) const;
};

} // namespace gsohc

#endif
