//===- Outcomes.h - What a failure leads to ---------------------*- C++ -*-===//
///
/// \file
/// One check can report a fault in place of another only if the two end alike,
/// and if nothing runs in between that the handler, or the code after it, could
/// notice.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_OUTCOMES_H
#define GSOHC_ANALYSIS_FLOW_OUTCOMES_H

#include "analysis/flow/ResultData.h"
#include "analysis/flow/StatusHolders.h"

namespace gsohc {

/// What a handler does besides printing its report.
struct Outcome {
  /// Equal for handlers that give the same exit status, return value or
  /// exception, and that do the same on the way. Zero if one does nothing.
  uint64_t Identity = 0;
  /// Whether it neither prints nor throws.
  bool IsSilent = false;
  Footprint Read;
  /// The objects whose earlier contents it overwrites or releases.
  llvm::SmallVector<ObjectId, 2> Discarded;
};

class Outcomes {
public:
  Outcomes(const InlinedCFG &Graph, const PointsTo &Memory,
           const EffectAnalysis &Effects)
      : Graph(Graph), Memory(Memory), Effects(Effects) {}

  /// \p Handler has the nodes that run on failure, in order. They lead to
  /// \p Target, or if that is NoId, end the program.
  Outcome of(llvm::ArrayRef<NodeId> Handler, NodeId Target,
             StatusHolders Status) const;

  /// Whether code from \p Target on may see what the object holds.
  bool survives(ObjectId Id, NodeId Target) const;
  const ResultData &results() const;
  /// Whether some `catch` does more with its exception than print it.
  bool readsCaughtCodes() const;
  /// The first operation that has each variable in an operand, or NoId.
  llvm::ArrayRef<OperationId> firstUses(const Function &Code) const;

private:
  const Footprint &usedFrom(NodeId Target) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  mutable llvm::DenseMap<std::pair<ObjectId, NodeId>, bool> Survivors;
  mutable llvm::DenseMap<NodeId, Footprint> UsedLater;
  mutable llvm::DenseMap<const Function *, std::vector<OperationId>> FirstUses;
  mutable std::optional<ResultData> Results;
  mutable std::optional<bool> ReadsCaughtCodes;
};

} // namespace gsohc

#endif
