//===- Conditions.h - What decides whether a node runs ----------*- C++ -*-===//
///
/// \file
/// Finds the tests that every path to a node passes in the same way, and traces
/// each back to the program's input.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_CONDITIONS_H
#define GSOHC_ANALYSIS_FLOW_CONDITIONS_H

#include "analysis/flow/RootAnalysis.h"
#include "llvm/ADT/SetVector.h"

namespace gsohc {

/// The variables that a value is computed from, and those that they are.
using Origins = llvm::SmallSetVector<ObjectId, 4>;

/// One outcome of a branch.
struct Condition {
  /// The first node that runs because of it.
  NodeId Arm = NoId;
  NodeId Branch = NoId;
  /// What is tested, less its negations; NoId if nothing is.
  ValueId Tested = NoId;
  /// Its term, if it is free; else NoId.
  TermId Term = NoId;
  bool Holds = true;
  Origins From;
  /// Whether the input alone decides it, and can do so either way. It reads no
  /// variable that the program changes.
  bool IsFree = false;
  /// Whether it is that a loop runs at all.
  bool EntersLoop = false;

  bool isRelatedTo(const Origins &Other) const {
    return llvm::any_of(From, [&](ObjectId Id) { return Other.contains(Id); });
  }
};

class Conditions {
public:
  explicit Conditions(const RootAnalysis &Root);

  /// Those in the node's function and its callers, from the innermost.
  llvm::SmallVector<const Condition *> of(NodeId Id) const;
  /// Adds the origins of a value. Returns whether it rests on nothing but
  /// input and constants.
  bool trace(InstanceId In, ValueId Id, Origins &From) const;
  /// The origins of the amounts that the program allocates, fills or launches.
  /// They are meant to be positive.
  const Origins &problemSizes() const;

  const RootAnalysis &Root;

private:
  const Statement *loopOf(NodeId Branch) const;
  bool isArm(NodeId Id) const;
  bool isInput(ObjectId Variable) const;
  bool trace(ObjectId Id, Origins &From) const;
  bool queuesWork(NodeId LoopTest) const;
  Condition describe(NodeId Arm) const;

  /// For each live node: its immediate dominator, and the nearest arm among all
  /// its dominators, itself included. Either may be NoId.
  std::vector<NodeId> Dominators, Arms;
  mutable std::map<NodeId, Condition> Described;
  mutable std::optional<Origins> ProblemSizes;
};

} // namespace gsohc

#endif
