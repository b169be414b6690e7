//===- Turns.cpp - Loops that go through several streams ------------------===//

#include "checks/missing-sync/Turns.h"
#include "analysis/flow/DefiniteAccesses.h"

using namespace llvm;

namespace gsohc {

namespace {

struct Loop {
  InstanceId In;
  StatementId First, End;

  bool contains(const InlinedCFG &Graph, NodeId Id) const {
    const NodeId Here = Graph.ancestorIn(Id, In);
    if (Here == NoId)
      return false;
    // The jump back to its head belongs to no statement.
    const Operation &Op = *Graph[Here].Op;
    return Op.Statement == NoId
               ? Op.Kind == OperationKind::Branch && Op.Operands.empty()
               : Op.Statement >= First && Op.Statement < End;
  }
};

} // namespace

static std::optional<Loop> loopAround(const InlinedCFG &Graph, NodeId Id) {
  for (; Id != NoId; Id = Graph.instanceOf(Id).Call) {
    const Function &Code = Graph.instanceOf(Id).code();
    for (StatementId S = Graph[Id].Op->Statement; S < Code.Statements.size();
         S = Code.Statements[S].Parent)
      if (Code.Statements[S].Kind == StatementKind::Loop)
        return Loop{Graph[Id].In, S, Code.Statements[S].AfterLast};
  }
  return std::nullopt;
}

static bool mayOrderIterations(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  return is_contained({OperationKind::Unknown, OperationKind::Signal,
                       OperationKind::WaitEvent, OperationKind::ElapsedTime,
                       OperationKind::SetDevice},
                      N.Kind) ||
         N.Op->blocks() || N.Op->has(OperationFlag::MayBlock) ||
         (usesStream(N) && !Root.InFlight.handles().stream(Id).isChosen());
}

SmallVector<NodeId, 0> findTurns(const Conditions &Tests, NodeId Call,
                                 TermId Shared) {
  const RootAnalysis &Root = Tests.Root;
  const LikelyHandle &Stream = Root.InFlight.handles().stream(Call);
  if (!Stream.isChosen() || Stream.Term == NoId || Shared == NoId ||
      (Stream.Objects.size() == 1 && Root.Values.isSingle(Stream.Objects[0])))
    return {};
  // What has escaped seems to change with every store.
  Footprint PicksStream;
  for (const Access &A : Root.Values.inputs(Stream.Term))
    if (!A.IsEscaped)
      PicksStream.add(A);
  const std::optional<Loop> Around = loopAround(Root.Graph, Call);
  if (PicksStream.empty() || !Around ||
      any_of(Tests.of(Call), [&](const Condition *Test) {
        return !Test->EntersLoop && Around->contains(Root.Graph, Test->Branch);
      }))
    return {};

  SmallVector<NodeId, 0> Nodes;
  bool Varies = false, IsSpoiled = false;
  Root.InFlight.explore(Call, &Node::Successors, [&](NodeId Id) {
    if (IsSpoiled || !Around->contains(Root.Graph, Id) ||
        Root.Statuses.isHandler(Id))
      return false;
    Nodes.push_back(Id);
    const Footprint &Touched = Root.Effects[Id].Host;
    Varies |= Touched.conflictsWith(PicksStream);
    IsSpoiled = mayOrderIterations(Root, Id) ||
                (!usesStream(Root.Graph[Id]) &&
                 Touched.conflictsWith(Root.Values.inputs(Shared)));
    return true;
  });
  return Varies && !IsSpoiled && is_contained(Nodes, Call)
             ? Nodes
             : SmallVector<NodeId, 0>();
}

const Operand *findSharedBuffer(const Conditions &Tests, NodeId Call) {
  const RootAnalysis &Root = Tests.Root;
  const Operation &Op = *Root.Graph[Call].Op;
  if (!Op.copies() && Op.Kind != OperationKind::Fill)
    return nullptr;
  for (const Operand &O : Op.Operands) {
    // Without a size, the call picks its part by other arguments.
    if (!accesses(O) || O.Size == NoId)
      continue;
    const TermId Buffer = Root.Values.of(Call, O.Value);
    if (any_of(findTurns(Tests, Call, Buffer), [&](NodeId Id) {
          return usesStream(Root.Graph[Id]) &&
                 any_of(Root.Graph[Id].Op->Operands, [&](const Operand &Other) {
                   return accesses(Other) && writes(Other) &&
                          Root.Values.of(Id, Other.Value) == Buffer;
                 });
        }))
      return &O;
  }
  return nullptr;
}

} // namespace gsohc
