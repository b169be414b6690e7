//===- Emptiness.h - Whether a copy may be empty ----------------*- C++ -*-===//
///
/// \file
/// A copy of no bytes waits for nothing, and reports no fault. Most sizes are
/// known only at run time, but the program often shows that they are not zero.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_EMPTINESS_H
#define GSOHC_ANALYSIS_FLOW_EMPTINESS_H

#include "analysis/flow/ValueNumbering.h"

namespace gsohc {

class Emptiness {
public:
  Emptiness(const InlinedCFG &Graph, const PointsTo &Memory,
            const EffectAnalysis &Effects, const ValueNumbering &Values)
      : Graph(Graph), Memory(Memory), Effects(Effects), Values(Values) {}

  /// Whether the copy may be empty although \p Launch, which is NoId or comes
  /// earlier, ran a kernel. A launch with an empty grid runs none.
  bool mayBeEmpty(NodeId Copy, NodeId Launch = NoId) const;

private:
  /// The terms of which one is zero if the copy is empty; NoId for any other
  /// reason.
  llvm::ArrayRef<TermId> doubtfulFactors(NodeId Copy) const;
  bool isTestedAhead(TermId Factor, NodeId Copy) const;
  bool emptiesGrid(TermId Factor, NodeId Launch) const;
  bool staysTheSame(TermId Factor, NodeId Launch, NodeId Copy) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  mutable llvm::DenseMap<NodeId, llvm::SmallVector<TermId, 2>> Factors;
  mutable llvm::DenseMap<std::pair<TermId, NodeId>, bool> EmptyGrids;
  mutable llvm::DenseMap<std::pair<NodeId, NodeId>, bool> Answers;
};

} // namespace gsohc

#endif
