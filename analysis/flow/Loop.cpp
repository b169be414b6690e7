//===- Loop.cpp - The loop around a node ----------------------------------===//

#include "analysis/flow/Loop.h"

namespace gsohc {

/// Whether the loop is known to have one iteration, as `do ... while (0)` is.
static bool isMereBlock(const Function &Code, StatementId Id) {
  const OperationId Inside = Code.Statements[Id + 1].EndMark,
                    Behind = Code.Statements[Id].EndMark;
  return Code.Statements[Id].RunsOnce &&
         (Inside == NoId ||
          (Behind != NoId &&
           Code.Operations[Inside].Weight <= Code.Operations[Behind].Weight));
}

std::optional<Loop> Loop::around(const InlinedCFG &Graph, NodeId Id) {
  for (; Id != NoId; Id = Graph.instanceOf(Id).Call) {
    const Function &Code = Graph.instanceOf(Id).code();
    for (StatementId S = Graph[Id].Op->Statement; S < Code.Statements.size();
         S = Code.Statements[S].Parent)
      if (Code.Statements[S].Kind == StatementKind::Loop &&
          !isMereBlock(Code, S))
        return Loop{Graph[Id].In, S, Code.Statements[S].AfterLast};
  }
  return std::nullopt;
}

bool Loop::contains(const InlinedCFG &Graph, NodeId Id) const {
  const NodeId Here = Graph.ancestorIn(Id, In);
  if (Here == NoId)
    return false;
  // The jump back to its head belongs to no statement.
  const Operation &Op = *Graph[Here].Op;
  return Op.Statement == NoId
             ? Op.Kind == OperationKind::Branch && Op.Operands.empty()
             : Op.Statement >= First && Op.Statement < End;
}

} // namespace gsohc
