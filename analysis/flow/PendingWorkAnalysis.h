//===- PendingWorkAnalysis.h - What each call waits for ---------*- C++ -*-===//
///
/// \file
/// A forward data-flow analysis that follows each piece of device work to the
/// calls that may wait for it, and then, on demand, onwards from a call that a
/// fix would take away, to the first statement on each path that needs it.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_PENDINGWORKANALYSIS_H
#define GSOHC_ANALYSIS_FLOW_PENDINGWORKANALYSIS_H

#include "analysis/flow/BuildGuard.h"
#include "analysis/flow/SparseCFG.h"
#include "analysis/flow/SyncSemantics.h"
#include "llvm/ADT/MapVector.h"

namespace gsohc {

/// The work that may reach a point, and what is known about each piece.
using Arrivals = llvm::SmallMapVector<WorkId, OrderingState, 2>;

/// What becomes of the work when a wait is taken away.
struct RemovalResult {
  std::optional<Obstacle> Blocked;
  /// A later call that waits for it.
  NodeId Cover = NoId;
  /// A kernel that starts after it, and that is taken to make a wait needless.
  NodeId Follower = NoId;
  /// Whether it is left to the root's callers, which queue more behind it.
  bool IsLeftToCallers = false;
  /// Whether it comes round to the wait again with the host never held up.
  bool FreesLoop = false;
  llvm::SmallVector<std::tuple<NodeId, WorkId, OrderingState>, 0> NewArrivals;
};

/// A copy of a wait, placed elsewhere.
struct Substitute {
  NodeId At = NoId;
  FailureAction Check;
  /// Whether it includes the wait's check of the last error.
  bool ChecksLastError = false;
  /// Calls that run there as they last did in their place, with the device in
  /// the same state. Whatever they did for the work then, they still do.
  llvm::ArrayRef<NodeId> Deferred;
  /// The stream that it waits for, if that is all.
  const Handle *Narrowed = nullptr;
  /// The nodes that further copies of it stand in front of.
  llvm::ArrayRef<NodeId> AlsoAhead;
  /// Whether events take the wait's place, and put all later work behind it.
  bool JoinsStreams = false;
};

class PendingWorkAnalysis {
public:
  /// The number of steps after which the analysis of a root gives up.
  static constexpr uint64_t StepLimit = 30'000'000;

  PendingWorkAnalysis(const InlinedCFG &Graph, const EffectAnalysis &Effects,
                      const StatusChecks &Statuses,
                      const SyncSemantics &Semantics);

  bool isComplete() const { return IsComplete; }
  /// Known for the calls that a fix may take away, and for the ends of loops.
  const Arrivals &arrivals(NodeId At) const;
  /// The work that \p Blocking may wait for, were it taken away along with
  /// \p LostCheck, a check of the last error.
  Arrivals released(NodeId Blocking, FailureAction LostCheck = {}) const;

  /// Follows what the wait releases until it is awaited again. The caller has
  /// distrusted the wait. \p LastErrors go with it, and so does \p LostCheck,
  /// which is what they do about an error.
  void bypass(NodeId Removed, llvm::ArrayRef<NodeId> LastErrors,
              FailureAction LostCheck, const Substitute &Instead,
              RemovalResult &Result);
  /// A clock that would come after more finished work, if a copy of \p Wait
  /// ran at \p LoopEnd; else NoId.
  NodeId findDisturbedClock(NodeId Wait, NodeId LoopEnd);
  /// A call that reports a fault at \p LoopEnd otherwise than \p Check would,
  /// or NoId.
  NodeId findOtherCheck(FailureAction Check, NodeId LoopEnd);
  /// The first node that must not run while \p Work may be unfinished, by
  /// \p IsHazard, and that may; else NoId.
  NodeId
  findHazard(WorkId Work,
             llvm::function_ref<bool(NodeId, const OrderingState &)> IsHazard);

  /// Records that the work now gets further.
  void commit(const RemovalResult &Accepted);

private:
  /// Which nodes a walk visits: all, or at least those that are watched, that
  /// may change an OrderingState or read a clock, and the end of the root.
  enum class Visits { All, Few };

  /// Visits nodes with the state before them, until a fixed point. The visitor
  /// updates the state, and returns whether to go on.
  template <Visits Which, typename Visitor>
  void walk(llvm::ArrayRef<std::pair<NodeId, OrderingState>> After,
            Visitor Visit, const BuildGuard &Known = {});
  SparseCFG::Part partOf(NodeId Id) const;
  /// After its \p Share of steps, the work joins its class.
  void propagate(WorkId Work,
                 llvm::ArrayRef<std::pair<NodeId, OrderingState>> After,
                 uint64_t Share = StepLimit);
  void joinClass(WorkId Work, NodeId After, const OrderingState &O);
  /// A query that runs out of steps fails, and no other with it.
  void beginQuery();
  bool hasStepsLeft() const { return Steps < LastStep; }
  /// The work of its own stream is the likeliest to need a wait, and a query
  /// ends at the first piece that does.
  void putOwnWorkFirst(NodeId Blocking, Arrivals &Released) const;
  /// Whether the code behind a failure of \p Copy may depend on the work.
  bool mayNoticeFailure(WorkId Work, NodeId Copy) const;
  bool isWatched(NodeId At) const { return Watched[At]; }
  void arrive(NodeId At, WorkId Work, const OrderingState &O);

  const InlinedCFG &Graph;
  const StatusChecks &Statuses;
  const SyncSemantics &Semantics;
  /// The nodes whose arrivals are kept.
  const llvm::BitVector Watched;
  const SparseCFG Skip;
  llvm::DenseMap<NodeId, Arrivals> Arrived;
  std::vector<std::pair<NodeId, OrderingState>> Unreported;
  /// For each class, where its members have joined it.
  llvm::MapVector<WorkId, llvm::MapVector<NodeId, OrderingState>> Crowds;
  uint64_t Steps = 0, LastStep = StepLimit;
  bool IsComplete = false;
};

} // namespace gsohc

#endif
