//===- InliningBudget.h - How large a root may be ---------------*- C++ -*-===//
///
/// \file
/// A library has thousands of roots, each with its callees inlined. To bound
/// the sum, the largest are left out. What they call then has unseen callers,
/// and is a root itself.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_INLININGBUDGET_H
#define GSOHC_ANALYSIS_LINK_INLININGBUDGET_H

#include "analysis/link/Program.h"
#include "llvm/ADT/DenseMap.h"

namespace gsohc {

class InliningBudget {
public:
  explicit InliningBudget(const Program &Linked);

  bool isTooLarge(const Definition &Root) const {
    return Inlined.lookup(&Root) > Limit;
  }
  /// The definitions that \p Root runs directly, and that use the device.
  std::vector<const Definition *> partsOf(const Definition &Root) const;

private:
  void measure(const Definition &Root);
  /// The nodes of all graphs together, under the present limit.
  uint64_t total() const;

  const Program &Linked;
  /// The estimated number of nodes in the graph of each definition.
  llvm::DenseMap<const Definition *, uint64_t> Inlined;
  uint64_t Limit;
};

} // namespace gsohc

#endif
