//===- SyncSemantics.h - The synchronization rules of CUDA ------*- C++ -*-===//
///
/// \file
/// What each call promises about work that was queued earlier, and what must
/// not happen while that work may still run.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_SYNCSEMANTICS_H
#define GSOHC_ANALYSIS_FLOW_SYNCSEMANTICS_H

#include "analysis/flow/Emptiness.h"
#include "analysis/flow/Obstacle.h"
#include "analysis/flow/OrderingState.h"

namespace gsohc {

/// Names a piece of device work by the node that queues it.
using WorkId = NodeId;
/// Whatever unseen code or another thread has queued.
constexpr WorkId UnseenWork = NoId - 2;
/// Work that is complete, but whose fault no check has reported.
constexpr WorkId FinishedWork = NoId - 3;

class SyncSemantics {
public:
  SyncSemantics(const Program &Linked, const InlinedCFG &Graph,
                const PointsTo &Memory, const EffectAnalysis &Effects,
                const ValueNumbering &Values, const HandleAnalysis &Handles,
                const StatusChecks &Statuses);

  /// Stops giving credit to a call that a fix deletes or moves.
  void distrust(NodeId Id, bool IsDistrusted = true) {
    Distrusted[Id] = IsDistrusted;
  }
  bool isTrusted(NodeId Id) const;
  /// Stops taking callers' objects to be out of the device's reach.
  void distrustMembers() { TrustsMembers = false; }
  /// Whether other threads run the node too. A warning looks at one of them.
  bool isParallel(NodeId Id) const {
    return Graph.has(Id, OperationFlag::Parallel) && !Linked.ignoresDoubts();
  }
  /// How a call's failure is handled in every build.
  FailureAction trustedHandling(NodeId Id) const;
  /// Whether unseen work may be pending after the node.
  bool startsUnseenWork(NodeId Id) const;

  /// What is known about work that has just been queued.
  OrderingState start(NodeId Work) const;
  /// The same for what unseen callers have left when the root begins.
  OrderingState startOfCallers() const;
  /// The same for what a node starts out of sight.
  OrderingState startOfUnseen(NodeId At) const;
  /// How far the node, if it is trusted, waits for work in state \p O.
  Wait waitAt(const OrderingState &O, NodeId At) const;
  /// Whether a warning may leave the work out at a wait for the device: it is
  /// complete, or on another device.
  bool isBeyondWait(const OrderingState &O, NodeId At) const;
  /// Whether the node is likely to block on the work. This counts for profit.
  bool stalls(const OrderingState &O, NodeId At) const;
  /// Whether the node looks for a fault of the work only after a wait of its
  /// own, if it does at all.
  bool waitsForItsCheck(const OrderingState &O, NodeId At) const;
  /// False if no step over the node changes anything.
  bool affectsOrder(NodeId At) const;
  /// Steps over a node, and returns how far it waited.
  Wait step(OrderingState &O, NodeId At) const;
  /// Adds what holds if the node does wait for the work. If it does not, the
  /// node can go without the work noticing.
  void assumeAwaited(OrderingState &O, NodeId At) const;

  /// The same for work that is queued at the node while a wait is still ahead.
  /// A warning takes it that the program has no race with unseen work.
  void noteOwnWork(WorkId Work, OrderingState &O, NodeId At) const;
  /// The work that stands for all that is like \p Work, which it does from now
  /// on. That bounds the cost where much is pending at once.
  WorkId classOf(WorkId Work) const;
  bool isClass(WorkId Work) const { return ClassEffects.contains(Work); }
  /// Whether the two meet the same hazards, if their states are the same.
  bool areAlike(WorkId L, WorkId R) const;

  bool isAbnormalExit(NodeId Exit) const;
  /// Whether a measurement may begin or end at the node.
  bool isTimer(NodeId At) const {
    if (Graph[At].Kind == OperationKind::RecordEvent)
      return Handles.isTimed(At);
    return Graph[At].Kind == OperationKind::Clock ||
           (usesStream(Graph[At]) && Effects[At].recordsTime());
  }
  /// Whether the node takes a time that a wait for the work would change.
  bool measures(const OrderingState &O, NodeId At) const;
  /// The same, or code that is out of sight may do so from there.
  bool mayMeasure(const OrderingState &O, NodeId At) const;
  /// Why neither pending work nor a blocking call may ever cross the node.
  std::optional<Obstacle> barrier(NodeId At) const;
  /// Why the node must not run while \p Work is in state \p O.
  std::optional<Obstacle> hazard(WorkId Work, const OrderingState &O,
                                 NodeId At) const;
  /// Why the node must not run ahead of \p Wait, as it would then leave the
  /// time between two events.
  std::optional<Obstacle> timingHazard(const OrderingState &O, NodeId Wait,
                                       NodeId At) const;
  /// Whether the node computes on memory that device work is seen to write.
  bool usesResults(NodeId At) const { return uses(At, KnownResults); }
  /// Whether a warning may take it that, from the launch of \p Kernel on, the
  /// work only matters to a measurement or to another stream.
  bool hides(NodeId Kernel, WorkId Work, const OrderingState &O) const;
  /// Whether the host is seen to use memory that any kernel keeps from it.
  bool usesManagedMemory(NodeId At) const;
  /// Whether a handler could tell that the work is unfinished.
  bool isVisibleToHost(WorkId Work) const;
  /// Whether the node is on the way out after an error, where nothing misses
  /// the work. A warning takes that of every exception too.
  bool abandons(WorkId Work, NodeId At) const;

private:
  bool leavesWorkToOthers(WorkId Work, const OrderingState &O, NodeId At) const;
  /// Whether a warning may take it that no handler of an error misses the work.
  bool mayOutlastErrors(WorkId Work) const;
  /// Whether the work is seen to print or to use the host's memory.
  bool isKnownToShow(WorkId Work) const;
  bool mayNoticeFollowed(WorkId Work, const OrderingState &O, NodeId At) const;
  void findEnds();
  bool uses(NodeId At, const Footprint &Held) const;
  bool isTrustedHostUse(NodeId At, NodeId Work) const;
  const Effect &effectOf(WorkId Work) const;
  void stepOverStreamUse(OrderingState &O, NodeId At) const;
  Cause errorHazard(const OrderingState &O, NodeId At) const;
  Cause workHazard(WorkId Id, const OrderingState &O, NodeId At) const;
  Cause whyUnordered(WorkId Work, const OrderingState &O, NodeId At) const;
  /// Whether the node's work may run at another time than its stream's order
  /// says: in a graph, or by the attributes of a launch. It counts as unseen.
  bool isOutOfOrder(NodeId Id) const;
  bool mayBeCaptured(NodeId Work, bool CanJoin) const;

  const Program &Linked;
  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  const HandleAnalysis &Handles;
  const StatusChecks &Statuses;
  const Emptiness Sizes;
  llvm::BitVector Distrusted;
  Effect Unseen;
  /// A warning takes this of libraries that are given no stream of another
  /// kind.
  bool IsUnseenWorkBlocking = false;
  /// For a warning: the nodes behind which the device gets no more work, and
  /// those among them from which the program only goes on to fail.
  llvm::BitVector Retired, Doomed;
  mutable std::optional<bool> CallersQueueMoreWork;
  bool TrustsMembers = true;
  mutable std::map<std::tuple<OperationKind, HandleKey, DeviceTrait, bool>,
                   WorkId>
      Classes;
  mutable llvm::DenseMap<WorkId, std::unique_ptr<Effect>> ClassEffects;
  /// The host memory that holds results of the device, and all that may.
  Footprint KnownResults, Results;
};

} // namespace gsohc

#endif
