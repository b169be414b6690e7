//===- ThrustHazards.cpp - What needs the wait of a Thrust call -----------===//

#include "checks/implicit-sync/ThrustHazards.h"
#include "analysis/fix/LoopInstance.h"

using namespace llvm;

namespace gsohc {

bool isAlgorithm(const InlinedCFG &Graph, NodeId Id) {
  return hasForm(Graph, Id, CallForm::Algorithm) ||
         hasForm(Graph, Id, CallForm::ElementWise);
}

std::optional<Obstacle> findNeedOfWait(const RootAnalysis &Root, NodeId Call,
                                       ArrayRef<NodeId> Nodes) {
  const InlinedCFG &Graph = Root.Graph;
  OrderingState O(Fact::Sealed | Fact::AheadOfAll);
  O.OwedFault = Root.Statuses.handling(Call);
  SmallVector<WorkId> Running(Root.InFlight.work());
  if (Graph.isOpen() || any_of(Graph.order(), [&](NodeId Id) {
        return Root.Semantics.startsUnseenWork(Id);
      }))
    Running.push_back(UnseenWork);

  for (const NodeId Id : Nodes) {
    const Node &N = Graph[Id];
    if (N.Op->Operands.empty() && isPlainCode(N.Kind) && N.Catcher == NoId)
      continue;
    if (N.Op->blocks() || N.Kind == OperationKind::HostFunction ||
        N.Kind == OperationKind::WaitEvent ||
        (N.Op->copies() && Root.Effects[Id].Ordered.touches(HostVisible)) ||
        (N.Op->has(OperationFlag::MayBlock) && !isAlgorithm(Graph, Id)))
      return Obstacle{Id, Cause::StillStalls};
    for (const WorkId Work : Running) {
      if (!isAlgorithm(Graph, Id)) {
        if (std::optional<Obstacle> Found = Root.Semantics.hazard(Work, O, Id))
          return Found;
        continue;
      }
      // Its row allows for the host to do the work, but its types do not.
      if (Root.Statuses.handling(Id) != O.OwedFault)
        return Obstacle{Id, Cause::OtherHandler};
      if (N.Catcher != NoId && Root.Semantics.isVisibleToHost(Work))
        return Obstacle{Id, Cause::Exception};
      if (any(Root.Effects[Id].Traits, DeviceTrait::Prints))
        return Obstacle{Id, Cause::MoreDeviceOutput};
    }
  }
  return std::nullopt;
}

} // namespace gsohc
