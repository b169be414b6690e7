//===- LoopValues.h - How values change over a loop -------------*- C++ -*-===//
///
/// \file
/// For advice; see Formulas.h.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_LOOPVALUES_H
#define GSOHC_ANALYSIS_FIX_LOOPVALUES_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// How often a loop goes round each time that it is reached.
struct TripCount {
  double Trips = UnknownTripCount;
  bool IsExact = false;
  /// Whether it grows with the logarithm of a size.
  bool IsLogarithmic = false;
};

class LoopValues {
public:
  LoopValues(FixPlanner &Fixes, CallContext Context, StatementId Id);

  /// The nodes that it repeats in this build, in the order in which they run.
  llvm::ArrayRef<NodeId> nodes() const { return Nodes; }
  bool contains(NodeId Id) const {
    return Id != NoId && isInside(Graph, Id, Loop);
  }
  /// Those of one statement, without the ones in the user's callees.
  llvm::ArrayRef<NodeId> nodesOf(StatementInstance S) const;

  /// Whether it may differ from one iteration to the next.
  bool varies(const Formula &F);
  bool varies(NodeId At, ValueId Id) { return varies(Values.of(At, Id)); }
  /// The same for anything that a statement reads, or a head tests.
  bool varies(StatementInstance S);
  /// Whether the node may run in some iterations, and not in others.
  bool isConditional(NodeId Id);
  /// The stores by which one iteration may hand a load's value to the next.
  llvm::SmallVector<NodeId, 2> carriersOf(const Atom &Loaded);
  /// What each iteration adds, if that is always the same.
  std::optional<Polynomial> strideOf(const Formula &F);
  /// Of this loop, or of one inside it.
  TripCount tripsOf(LoopInstance Counted);

  const SourceFunction &Body;
  const CallContext Context;
  const LoopInstance Loop;
  const InlinedCFG &Graph;
  Formulas &Values;

private:
  using AtomSet = llvm::SmallSetVector<AtomId, 16>;
  void addReads(StatementInstance S, AtomSet &To);
  void addConditions(NodeId Id, AtomSet &To);
  bool anyVaries(AtomSet Pending);
  bool countsLevels(LoopInstance Counted);

  llvm::SmallVector<NodeId> Nodes;
  std::map<StatementInstance, llvm::SmallVector<NodeId, 4>> ByStatement;
  /// The stores by the buffer and the field that they write.
  std::optional<std::multimap<std::pair<AtomId, int64_t>, NodeId>> Stores;
  llvm::DenseSet<AtomId> Invariant;
};

/// Visits each loop that runs a node which \p IsWanted, in each of its
/// contexts.
void forEachLoopWith(
    FixPlanner &Fixes,
    llvm::function_ref<bool(const RootAnalysis &, NodeId)> IsWanted,
    llvm::function_ref<void(LoopValues &)> Visit);

/// Visits the loops of the functions that use the device, outer ones first.
/// Unlike FixPlanner::bodies(), these include the ones that no fix may touch.
void forEachLoop(
    const FixPlanner &Fixes,
    llvm::function_ref<void(const SourceFunction &, StatementId)> Visit);

} // namespace gsohc

#endif
