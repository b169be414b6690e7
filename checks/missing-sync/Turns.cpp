//===- Turns.cpp - Loops that go through several streams ------------------===//

#include "checks/missing-sync/Turns.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "analysis/flow/Loop.h"

using namespace llvm;

namespace gsohc {

static bool mayOrderIterations(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  if (N.Kind == OperationKind::Unknown)
    return !Root.InFlight.names().isGetter(Id);
  return is_contained({OperationKind::Signal, OperationKind::WaitEvent,
                       OperationKind::ElapsedTime, OperationKind::SetDevice},
                      N.Kind) ||
         N.Op->blocks() || N.Op->has(OperationFlag::MayBlock) ||
         (usesStream(N) && !Root.InFlight.handles().stream(Id).isChosen());
}

SmallVector<NodeId, 0> findTurns(const Conditions &Tests, NodeId Call,
                                 TermId Shared) {
  const RootAnalysis &Root = Tests.Root;
  const LikelyHandle &Stream = Root.InFlight.handles().stream(Call);
  if (!Stream.isChosen() || Shared == NoId ||
      (Stream.Objects.size() == 1 && Root.Values.isSingle(Stream.Objects[0])))
    return {};
  const LikelyNames &Names = Root.InFlight.names();
  const std::optional<Loop> Around = Loop::around(Root.Graph, Call);
  if (Names.changers(Stream.Name).empty() || !Around ||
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
    Varies |= Names.isChangedBy(Stream.Name, Id);
    IsSpoiled = mayOrderIterations(Root, Id) || Names.isChangedBy(Shared, Id);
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
    const LikelyNames &Names = Root.InFlight.names();
    const TermId Buffer = Names.of(Call, O.Value);
    if (any_of(findTurns(Tests, Call, Buffer), [&](NodeId Id) {
          return usesStream(Root.Graph[Id]) &&
                 any_of(Root.Graph[Id].Op->Operands, [&](const Operand &Other) {
                   return accesses(Other) && writes(Other) &&
                          Names.of(Id, Other.Value) == Buffer;
                 });
        }))
      return &O;
  }
  return nullptr;
}

} // namespace gsohc
