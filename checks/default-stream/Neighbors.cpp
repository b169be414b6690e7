//===- Neighbors.cpp - The stream that work belongs on --------------------===//

#include "checks/default-stream/Neighbors.h"

using namespace llvm;

namespace gsohc {

/// The number of nodes that one search looks at.
static constexpr unsigned SearchLimit = 2000;

/// An unseen call that yields a pointer or a size is taken for a getter.
static bool mayOrderStreams(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  if (N.Kind != OperationKind::Unknown)
    return isSync(N.Kind) || N.Kind == OperationKind::WaitEvent ||
           (N.Kind == OperationKind::Signal &&
            !N.Op->has(OperationFlag::Async)) ||
           N.Op->freesAndWaits() || N.Op->has(OperationFlag::BeginsCapture);
  const Operand *Result = N.Op->find(Role::Result);
  return !N.Op->has(OperationFlag::Inactive) &&
         !Root.InFlight.names().isGetter(Id) &&
         (!Result || (Result->Size != NoId &&
                      Root.Memory.evaluate(N.In, Result->Size).asConstant() !=
                          PointerSize));
}

NodeId findNeighbor(const RootAnalysis &Root, NodeId Start, Direction Edges,
                    function_ref<bool(NodeId)> Counts) {
  const InlinedCFG &Graph = Root.Graph;
  const bool Forward = Edges == &Node::Successors;
  NodeId Found = NoId;
  unsigned Steps = 0;
  // A wait on one path counts for all.
  std::optional<uint32_t> Barrier;
  auto DistanceTo = [&](NodeId Id) {
    return Forward ? Graph[Id].Rank - Graph[Start].Rank
                   : Graph[Start].Rank - Graph[Id].Rank;
  };
  Root.InFlight.explore(Start, Edges, [&](NodeId Id) {
    if (++Steps > SearchLimit ||
        (Graph[Id].Rank > Graph[Start].Rank) != Forward || Id == Start)
      return false;
    // What blocks has finished its work by the time that it returns.
    const bool Blocks = Graph[Id].Op->has(OperationFlag::MayBlock);
    if ((Forward || !Blocks) && !Root.InFlight.isRecorded(Id) && Counts(Id)) {
      if (Found == NoId || DistanceTo(Id) < DistanceTo(Found))
        Found = Id;
      return false;
    }
    if (!Blocks && !mayOrderStreams(Root, Id) &&
        !(Forward && Root.Effects[Id].IsDownload))
      return true;
    Barrier = std::min(Barrier.value_or(NoId), DistanceTo(Id));
    return false;
  });
  return Found != NoId && DistanceTo(Found) <= Barrier.value_or(NoId) ? Found
                                                                      : NoId;
}

bool followsWait(const RootAnalysis &Root, NodeId Start) {
  bool Found = false;
  unsigned Steps = 0;
  Root.InFlight.explore(Start, &Node::Predecessors, [&](NodeId Id) {
    Found |= isSync(Root.Graph[Id].Kind);
    return !Found && ++Steps < SearchLimit && !usesStream(Root.Graph[Id]);
  });
  return Found;
}

bool mayFollowWait(const RootAnalysis &Root, NodeId Start) {
  bool Found = false;
  unsigned Steps = 0;
  Root.InFlight.explore(Start, &Node::Predecessors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    // Unseen code can wait for a stream that it is given.
    Found |=
        isSync(N.Kind) || N.Kind == OperationKind::WaitEvent ||
        (N.Kind == OperationKind::Unknown &&
         (N.Op->has(OperationFlag::NamesStream) || !N.Op->find(Role::Result)) &&
         !Root.InFlight.names().isGetter(Id)) ||
        ++Steps > SearchLimit;
    return !Found;
  });
  return Found;
}

} // namespace gsohc
