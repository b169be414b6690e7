//===- MoveState.h - Blocking calls on their way forward --------*- C++ -*-===//
///
/// \file
/// Carries blocking calls along the paths of one call context, a stretch at a
/// time. Every stretch ends at a control-equivalent point: all paths from its
/// start get there, and no others do.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_MOVESTATE_H
#define GSOHC_CHECKS_EARLY_SYNC_MOVESTATE_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// The nodes after \p From, up to and including \p To, in the order in which
/// they run. Fails unless the two are control-equivalent, or if \p Check does.
std::optional<Obstacle>
findStretch(const RootAnalysis &Root, NodeId From, NodeId To,
            llvm::function_ref<std::optional<Obstacle>(NodeId)> Check,
            llvm::SmallVectorImpl<NodeId> &Stretch);

class MoveState {
public:
  MoveState(const FixPlanner &Fixes, CallContext Start)
      : At(Start), Fixes(&Fixes) {}

  /// Takes along the calls of a blocking span that ends at \p End.
  void load(const SpanEffects &Made, NodeId End);
  /// Notes that a check behind the calls, which reported what they uncovered,
  /// no longer comes ahead of the nodes that follow.
  void owe(FailureAction Later, bool IsOfLastError);
  /// Goes on to the node \p To, past everything but the nodes of \p Except.
  /// Changes nothing if it fails.
  std::optional<Obstacle> advance(NodeId To,
                                  const SpanEffects *Except = nullptr);
  /// Why the node must not run before the calls do.
  std::optional<Obstacle> hazard(NodeId Id) const;
  /// Lets the calls read \p Substitute instead of the variable \p Original.
  void rebind(ObjectId Original, ObjectId Substitute);

  /// Whether the calls block on work that nothing has waited for.
  bool isBusy() const { return Idle == Cause::None && !OnlyFrees; }
  /// Why they do not, or None. Here a free counts too: it is worth moving only
  /// with others.
  Cause whyIdle() const { return Idle; }
  bool isChecked() const { return bool(Check); }
  /// Whether the calls check and order the same when written in \p To.
  bool isPortableTo(const SourceFunction &To) const;
  /// The host work that overlaps the device, if the calls stop here.
  double gain() const { return isBusy() ? Work : 0; }
  NodeId heaviest() const { return Heaviest; }
  /// Takes the nodes away from the plans that follow.
  void claim(FixPlanner &Plans) const;

  CallContext At;

private:
  std::optional<Obstacle> deviceHazard(NodeId Id) const;

  const FixPlanner *Fixes;
  NodeId Position = NoId;
  NodeId Base = NoId;
  llvm::SmallVector<NodeId, 2> Carried;
  llvm::SmallVector<NodeId, 0> Crossed;
  Footprint Touched;
  llvm::SmallVector<std::pair<WorkId, OrderingState>, 2> Released;
  FailureAction Check;
  /// The checks that the nodes ahead used to come after.
  llvm::SmallVector<FailureAction, 1> Guards;
  bool Waits = false, LeavesWork = false, Frees = false, Jumps = false;
  Cause Idle = Cause::DeviceIdle;
  bool OwesLaunchError = false, OnlyFrees = true, IsStalled = false;
  double Work = 0, HeaviestCost = 0;
  NodeId Heaviest = NoId;
};

} // namespace gsohc

#endif
