//===- EffectAnalysis.h - What each node does to memory ---------*- C++ -*-===//
///
/// \file
/// Turns the operands of a node into footprints, by the rules of CUDA for when
/// a call touches the memory that it is given.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_EFFECTANALYSIS_H
#define GSOHC_ANALYSIS_FLOW_EFFECTANALYSIS_H

#include "analysis/flow/Captures.h"
#include "analysis/flow/Footprint.h"
#include <memory>

namespace gsohc {

struct Effect {
  /// What the host touches at the call, ahead of any queued work.
  Footprint Host;
  /// What is touched in stream order.
  Footprint Ordered;
  /// The part of Ordered that may still be in use when the call has returned.
  Footprint Lasting;
  DeviceTrait Traits = DeviceTrait::None;
  /// Whether it leaves work on the device.
  bool IsWork = false;
  /// A blocking copy that is known to go from the device to unmanaged host
  /// memory: the only copy that has to wait for its stream.
  bool IsDownload = false;
  /// Whether it is sure to reach its stream. An empty copy does not.
  bool IsNonEmpty = true;

  bool conflictsWith(const Footprint &Other) const {
    return Host.conflictsWith(Other) || Ordered.conflictsWith(Other);
  }
  /// Whether it may tell the time. A kernel that leaves no trace only spins.
  bool recordsTime() const {
    return any(Traits, DeviceTrait::ReadsClock) &&
           (any(Traits, DeviceTrait::Prints | DeviceTrait::UsesGlobals) ||
            llvm::any_of(Ordered, [](const Access &A) { return A.Writes; }));
  }
};

class EffectAnalysis {
public:
  EffectAnalysis(const InlinedCFG &Graph, const PointsTo &Memory)
      : Graph(Graph), Memory(Memory), Recorded(Graph, Memory),
        Cache(Graph.size()) {}

  const Effect &operator[](NodeId Id) const;
  const Captures &captures() const { return Recorded; }

  /// All that \p Nodes touch, on the host or the device.
  Footprint footprint(llvm::ArrayRef<NodeId> Nodes) const;
  /// The objects that \p Nodes write and that code after them can see.
  llvm::SmallVector<ObjectId> lastingWrites(llvm::ArrayRef<NodeId> Nodes) const;

private:
  void addOperand(Effect &E, NodeId At, const Operand &O) const;
  void addCopy(Effect &E, NodeId At) const;
  void addReplay(Effect &E, NodeId At) const;
  void addCall(Effect &E, NodeId At) const;
  llvm::SmallVector<Range, 2> accessed(NodeId At, const Operand &O) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const Captures Recorded;
  mutable std::vector<std::unique_ptr<Effect>> Cache;
};

/// Whether a node of this kind puts something on a stream.
bool usesStream(const Node &N);

inline bool callsRuntime(const Node &N) {
  return isCudaCall(N.Kind) || usesStream(N);
}

/// Whether the current device may be another, or a fresh one, after the node.
inline bool mayChangeDevice(const Node &N) {
  return N.Kind == OperationKind::SetDevice ||
         N.Kind == OperationKind::ResetDevice ||
         N.Kind == OperationKind::Unknown;
}

inline bool runsDeviceCode(const Node &N) {
  return N.Kind == OperationKind::Launch || N.Kind == OperationKind::Library;
}

} // namespace gsohc

#endif
