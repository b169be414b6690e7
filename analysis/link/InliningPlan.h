//===- InliningPlan.h - How large each root may be --------------*- C++ -*-===//
///
/// \file
/// A small root has all its callees inlined. In a large one, those that never
/// reach the runtime are summed up. A library has thousands of roots: to bound
/// their sum, the largest are left out. What they call then has unseen callers,
/// and is a root itself.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_INLININGPLAN_H
#define GSOHC_ANALYSIS_LINK_INLININGPLAN_H

#include "analysis/link/InliningPolicy.h"
#include "analysis/link/TaskRunner.h"
#include <mutex>

namespace gsohc {

class InliningPlan {
public:
  /// The number of nodes up to which a root is inlined in full.
  static constexpr uint64_t FullInliningLimit = 10'000;

  explicit InliningPlan(const Program &Linked,
                        uint64_t FullLimit = FullInliningLimit,
                        TaskRunner Run = runInOrder);
  InliningPlan(const InliningPlan &) = delete;

  InliningPolicy policyFor(const Definition &Root) const;
  /// Whether its graph may reach the size at which calls share an instance.
  bool mayBePastLimit(const Definition &Root) const {
    return sizeOf(Root) >= InliningPolicy().NodeLimit;
  }
  bool isTooLarge(const Definition &Root) const {
    return !Root.isMain() && sizeOf(Root) > Limit;
  }

private:
  void summarizeAll(llvm::ArrayRef<Definition *> PostOrder, TaskRunner Run);
  void addSpares(llvm::ArrayRef<Definition *> HostOnly, TaskRunner Run);
  /// Null if the summary would have \p SizeLimit operations, or more.
  const Definition *summarize(Definition &Callee, uint64_t SizeLimit);
  bool isInlinedInFull(const Definition &Root) const {
    return Full.lookup(&Root).Size <= FullLimit;
  }
  uint64_t sizeOf(const Definition &Root) const;
  /// The nodes of all graphs together, under the present limit.
  uint64_t total() const;

  const Program &Linked;
  const uint64_t FullLimit;
  InlinedCallees Full, Reduced;
  /// Guards the two that follow.
  std::mutex Guard;
  std::deque<Function> SummaryCode;
  std::deque<Definition> Summaries;
  uint64_t Limit = InliningPolicy().NodeLimit;
};

} // namespace gsohc

#endif
