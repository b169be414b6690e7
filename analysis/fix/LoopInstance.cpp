//===- LoopInstance.cpp - The loops of an inlined graph -------------------===//

#include "analysis/fix/LoopInstance.h"

using namespace llvm;

namespace gsohc {

StatementInstance statementOf(const InlinedCFG &Graph, NodeId Id) {
  const Node &Written = Graph[Graph.inUserCode(Id)];
  return {Written.In, Written.Op->Statement};
}

SmallVector<StatementInstance> statementsAround(const InlinedCFG &Graph,
                                                NodeId Id) {
  SmallVector<StatementInstance> Around;
  for (; Id != NoId; Id = Graph.instanceOf(Id).Call)
    for (StatementInstance S{Graph[Id].In, Graph[Id].Op->Statement}; S;
         S.Id = S.text(Graph).Parent)
      Around.push_back(S);
  return Around;
}

bool isInside(const InlinedCFG &Graph, NodeId Id, LoopInstance Loop) {
  const NodeId Own = Graph.ancestorIn(Id, Loop.In);
  if (Own == NoId)
    return false;
  const Operation &Op = *Graph[Own].Op;
  if (Op.Statement != Loop.Id)
    return Op.Statement > Loop.Id && Op.Statement < Loop.text(Graph).AfterLast;
  const Function &Code = Graph.instance(Loop.In).code();
  const OperationId BodyEnd = Code.Statements[Loop.Id + 1].EndMark;
  return BodyEnd != NoId && Op.Weight >= Code.Operations[BodyEnd].Weight;
}

SmallVector<LoopInstance, 2> loopsAround(const InlinedCFG &Graph, NodeId Id) {
  SmallVector<LoopInstance, 2> Loops;
  for (const StatementInstance S : statementsAround(Graph, Id))
    if (S.text(Graph).Kind == StatementKind::Loop && isInside(Graph, Id, S))
      Loops.push_back(S);
  return Loops;
}

const CallDetails *detailsOf(const InlinedCFG &Graph, NodeId Id) {
  const Instance &In = Graph.instanceOf(Id);
  if (const StatementId S = Graph[Id].Op->Statement; S != NoId)
    for (const CallDetails &Details : In.code().Statements[S].Details)
      if (In.First + Details.Call == Id)
        return &Details;
  return nullptr;
}

} // namespace gsohc
