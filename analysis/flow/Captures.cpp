//===- Captures.cpp - What stream captures record -------------------------===//

#include "analysis/flow/Captures.h"
#include "analysis/flow/EffectAnalysis.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

Captures::Captures(const InlinedCFG &Graph, const PointsTo &Memory)
    : Graph(Graph), Memory(Memory) {
  auto NodesWith = [&](OperationFlag Flag) {
    return to_vector<0>(make_filter_range(
        Graph.order(), [&](NodeId Id) { return Graph[Id].Op->has(Flag); }));
  };
  Begins = NodesWith(OperationFlag::BeginsCapture);
  if (!Begins.empty()) {
    Inside.resize(Graph.size());
    const BitVector AheadOfEnd =
        Graph.reach(NodesWith(OperationFlag::EndsCapture), &Node::Predecessors);
    for (const NodeId Begin : Begins)
      walkGraph(Graph, Graph[Begin].Successors, &Node::Successors,
                [&](NodeId Id) {
                  // Without an end in sight, it lasts for all that follows.
                  if (Graph[Id].Op->has(OperationFlag::EndsCapture) ||
                      (AheadOfEnd[Begin] && !AheadOfEnd[Id]))
                    return WalkResult::Skip;
                  MayOverlap |= Graph[Id].Op->has(OperationFlag::BeginsCapture);
                  Inside.set(Id);
                  return WalkResult::Advance;
                });
    if (MayOverlap) {
      BitVector Between = Graph.reach(Begins, &Node::Successors);
      Between &= AheadOfEnd;
      Inside |= Between;
    }
  }
  for (const NodeId Launch : NodesWith(OperationFlag::ReplaysGraph))
    Replays[Launch] = findReplay(Launch);
}

/// Unseen code could have begun a capture of its own on a stream that it knows.
bool Captures::isSameStream(NodeId Begin, NodeId End) const {
  const Contents First = Memory.evaluate(Begin, Role::Stream),
                 Last = Memory.evaluate(End, Role::Stream);
  return !First.IsData && !Last.IsData && !First.Places.empty() &&
         First.Places == Last.Places &&
         none_of(First.Places,
                 [&](const Place &P) { return Memory[P.Object].IsEscaped; });
}

/// Whether a replay of the node does no more than its footprint says.
static bool isPlainInGraph(const PointsTo &Memory, NodeId Id, const Node &N) {
  switch (N.Kind) {
  case OperationKind::Launch:
  case OperationKind::RecordEvent:
  case OperationKind::WaitEvent:
    // Attributes and flags reach beyond the graph.
    return !N.Op->find(Role::Tested) ||
           Memory.evaluate(Id, Role::Tested).asConstant() == 0;
  case OperationKind::Allocate:
  case OperationKind::Free:
    return !usesStream(N);
  default:
    return N.Kind != OperationKind::Unknown &&
           N.Kind != OperationKind::Signal &&
           N.Kind != OperationKind::HostFunction &&
           !N.Op->has(OperationFlag::ReplaysGraph);
  }
}

/// Returns whether that is all that the capture records.
bool Captures::addRecorded(NodeId End, Replay &Into) const {
  bool IsComplete = !MayOverlap;
  walkGraph(Graph, Graph[End].Predecessors, &Node::Predecessors,
            [&](NodeId Id) {
              const Node &N = Graph[Id];
              if (N.Op->has(OperationFlag::BeginsCapture)) {
                IsComplete &=
                    isSameStream(Id, End) && N.Kind != OperationKind::Unknown;
                return WalkResult::Skip;
              }
              IsComplete &= isInside(Id) && isPlainInGraph(Memory, Id, N) &&
                            !Graph.has(Id, OperationFlag::Parallel);
              if (!isInside(Id))
                return WalkResult::Skip;
              if (usesStream(N) && N.Kind != OperationKind::RecordEvent &&
                  !N.Op->has(OperationFlag::ReplaysGraph))
                Into.Work.push_back(Id);
              return WalkResult::Advance;
            });
  return IsComplete;
}

/// An executable graph keeps the graphs that it is made or updated from.
Replay Captures::findReplay(NodeId Launch) const {
  Replay Found;
  const Operand *Executable = Graph[Launch].Op->find(Role::Callee);
  if (!Executable)
    return Found;
  SmallVector<Range, 2> Parts = Memory.ranges(Launch, *Executable);
  Memory.addReachable(Parts);
  SmallSetVector<NodeId, 2> Ends;
  bool IsSeen = true;
  for (const Range &Part : Parts) {
    const Object &Held = Memory[Part.Start.Object];
    IsSeen &= !Held.IsEscaped && Held.Creator != NoId;
    if (Held.Creator != NoId &&
        Graph[Held.Creator].Op->has(OperationFlag::EndsCapture))
      Ends.insert(Held.Creator);
  }
  Found.IsComplete = IsSeen && !Ends.empty();
  for (const NodeId End : Ends)
    Found.IsComplete &= addRecorded(End, Found);
  if (IsSeen && Ends.size() == 1)
    Found.End = Ends.front();
  return Found;
}

bool Captures::defersWork(NodeId Id) const {
  const Node &N = Graph[Id];
  return N.Op->has(OperationFlag::BeginsCapture | OperationFlag::EndsCapture) ||
         (isInside(Id) &&
          (usesStream(N) || N.Kind == OperationKind::WaitEvent)) ||
         (N.Op->has(OperationFlag::ReplaysGraph) && !replay(Id).IsComplete);
}

} // namespace gsohc
