//===- InliningPolicy.h - How a graph takes its callees in ------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_INLININGPOLICY_H
#define GSOHC_ANALYSIS_LINK_INLININGPOLICY_H

#include "analysis/link/Program.h"

namespace gsohc {

/// What the callees of large roots come to, as InliningPlan has worked it out.
struct InlinedCallee {
  /// The estimated number of nodes in its graph.
  uint64_t Size = 0;
  const Definition *Summary = nullptr;
  /// Whether the summary is only for a crowded graph. Size is without it.
  bool IsSpare = false;
};
using InlinedCallees = llvm::DenseMap<const Definition *, InlinedCallee>;

struct InliningPolicy {
  /// The size from which a callee is worth sharing or summing up.
  static constexpr uint64_t LargeSize = 200;
  /// In a graph of CrowdedSize, callees are summed up from SpareSize on.
  static constexpr uint64_t CrowdedSize = 50'000, SpareSize = 24;

  /// The size from which calls of one function share an instance.
  size_t NodeLimit = 400'000;
  /// Without them, each call gets a full copy of its callee.
  const InlinedCallees *Callees = nullptr;

  bool isLarge(const Definition &Callee) const {
    return find(Callee).Size >= LargeSize;
  }
  InlinedCallee find(const Definition &Callee) const {
    return Callees ? Callees->lookup(&Callee) : InlinedCallee();
  }
};

} // namespace gsohc

#endif
