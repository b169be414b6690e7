//===- Captures.h - What stream captures record -----------------*- C++ -*-===//
///
/// \file
/// Work that a capture records does not run at its call, but at each launch of
/// the graph. This over-approximates both: where a capture may be open, and
/// what a launch may replay.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_CAPTURES_H
#define GSOHC_ANALYSIS_FLOW_CAPTURES_H

#include "analysis/link/PointsTo.h"

namespace gsohc {

struct Replay {
  /// The nodes that queue what the graph may hold.
  llvm::SmallVector<NodeId, 0> Work;
  /// Whether that is all of it, and is only device work.
  bool IsComplete = false;
  /// The end of the one capture that it is known to come from, or NoId.
  NodeId End = NoId;
};

class Captures {
public:
  Captures(const InlinedCFG &Graph, const PointsTo &Memory);

  llvm::ArrayRef<NodeId> begins() const { return Begins; }
  /// Whether the node may run during a capture that begins in sight.
  bool isInside(NodeId Id) const { return !Inside.empty() && Inside[Id]; }
  /// What the launch of a graph at a node runs.
  const Replay &replay(NodeId Launch) const { return Replays.at(Launch); }
  /// Whether the node begins or ends a capture, would be recorded by one, or
  /// launches a graph whose contents are not all known.
  bool defersWork(NodeId Id) const;

private:
  bool isSameStream(NodeId Begin, NodeId End) const;
  bool addRecorded(NodeId End, Replay &Into) const;
  Replay findReplay(NodeId Launch) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  llvm::SmallVector<NodeId, 0> Begins;
  llvm::BitVector Inside;
  /// Whether one capture may begin ahead of the end of another.
  bool MayOverlap = false;
  llvm::DenseMap<NodeId, Replay> Replays;
};

} // namespace gsohc

#endif
