//===- LoopInstance.h - The loops of an inlined graph -----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_LOOPINSTANCE_H
#define GSOHC_ANALYSIS_FIX_LOOPINSTANCE_H

#include "analysis/link/InlinedCFG.h"

namespace gsohc {

/// A statement of the user's, in one instance of its function.
struct StatementInstance {
  InstanceId In = NoId;
  StatementId Id = NoId;

  auto operator<=>(const StatementInstance &) const = default;
  explicit operator bool() const { return Id != NoId; }
  const Statement &text(const InlinedCFG &Graph) const {
    return Graph.instance(In).code().Statements[Id];
  }
};
using LoopInstance = StatementInstance;

/// The innermost statement under which a node runs.
StatementInstance statementOf(const InlinedCFG &Graph, NodeId Id);
/// That statement and all around it, in its function and then in the callers.
llvm::SmallVector<StatementInstance> statementsAround(const InlinedCFG &Graph,
                                                      NodeId Id);
/// Whether the loop repeats the node. What starts and ends a loop runs once.
bool isInside(const InlinedCFG &Graph, NodeId Id, LoopInstance Loop);
/// The loops that repeat a node, innermost first.
llvm::SmallVector<LoopInstance, 2> loopsAround(const InlinedCFG &Graph,
                                               NodeId Id);

/// Null unless the node is a call of the user's that has any.
const CallDetails *detailsOf(const InlinedCFG &Graph, NodeId Id);
inline bool hasForm(const InlinedCFG &Graph, NodeId Id, CallForm Form) {
  const CallDetails *Details = detailsOf(Graph, Id);
  return Details && Details->Form == Form;
}

} // namespace gsohc

#endif
