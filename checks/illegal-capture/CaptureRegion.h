//===- CaptureRegion.h - The calls that run during a capture ----*- C++ -*-===//
///
/// \file
/// The counterpart of Captures for warnings: a node belongs to the region only
/// if nothing suggests that the program keeps it out.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_ILLEGAL_CAPTURE_CAPTUREREGION_H
#define GSOHC_CHECKS_ILLEGAL_CAPTURE_CAPTUREREGION_H

#include "analysis/flow/Conditions.h"

namespace gsohc {

class CaptureRegion {
public:
  CaptureRegion(const Conditions &Tests, NodeId Begin);

  /// In the order in which they run.
  llvm::ArrayRef<NodeId> nodes() const { return Nodes; }
  /// Empty if the capture ends out of sight.
  llvm::ArrayRef<NodeId> ends() const { return Ends; }
  bool contains(NodeId Id) const { return Members.contains(Id); }
  /// Whether \p Test holds for a node that may run ahead of the member \p Id.
  bool anyAhead(NodeId Id, llvm::function_ref<bool(NodeId)> Test) const;
  /// Whether a condition may be there to skip the node during a capture.
  bool mayAvoid(NodeId Id) const;
  /// The same for an allocation or a free, which is commonly made on demand.
  bool mayAvoidAllocation(NodeId Id) const;

private:
  /// The conditions of \p Id that \p Other lacks, loops aside.
  llvm::SmallVector<const Condition *> ownConditions(NodeId Id,
                                                     NodeId Other) const;
  bool mayKnowOfCapture(NodeId Id) const;
  bool isWarmedUp(NodeId Id) const;
  bool testsRaisedFlag(const Condition &Test) const;

  const Conditions &Tests;
  const RootAnalysis &Root;
  const NodeId Begin;
  const llvm::BitVector AheadOfBegin;
  std::vector<NodeId> Nodes;
  llvm::SmallVector<NodeId, 1> Ends;
  llvm::DenseSet<NodeId> Members;
};

} // namespace gsohc

#endif
