//===- StatusHolders.h - The variables that hold a status -------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FLOW_STATUSHOLDERS_H
#define GSOHC_ANALYSIS_FLOW_STATUSHOLDERS_H

#include "analysis/link/PointsTo.h"

namespace gsohc {

/// How a value depends on the status.
enum class Sense { Unrelated, Code, TrueOnFailure, ZeroOnFailure, Other };

inline bool tellsFailure(Sense Found) {
  return Found != Sense::Unrelated && Found != Sense::Other;
}

/// The variables that hold one call's status, at one point of a straight path.
class StatusHolders {
public:
  StatusHolders(const InlinedCFG &Graph, const PointsTo &Memory)
      : Graph(Graph), Memory(Memory) {}

  bool empty() const { return Held.empty(); }
  auto variables() const { return llvm::make_first_range(Held); }
  Sense sense(InstanceId In, ValueId Id) const;
  /// Notes that \p Stored goes to \p Address. Fails if it cannot be followed.
  bool assign(const Contents &Address, Sense Stored);
  /// Steps over a node. Fails if it uses the status other than by copying it.
  bool step(NodeId At);

  /// The call, if it reports a fault by a code of its library's own; else NoId.
  NodeId OwnCodes = NoId;

private:
  void dropTemporaries(InstanceId In);

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  llvm::SmallDenseMap<ObjectId, Sense, 4> Held;
};

} // namespace gsohc

#endif
