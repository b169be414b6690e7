//===- RefusalCounts.h - Refusals by their code -----------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_REFUSALCOUNTS_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_REFUSALCOUNTS_H

#include "analysis/report/Report.h"
#include "llvm/ADT/ArrayRef.h"

namespace gsohc {

struct RefusalCounts {
  struct Row {
    llvm::StringRef Code;
    size_t Calls = 0;
    /// The first of the calls, and what is said of it.
    Location First;
    llvm::StringRef Message;
  };

  /// A call counts once for each of its codes.
  explicit RefusalCounts(llvm::ArrayRef<const Refusal *> Refusals);

  /// The most frequent first.
  std::vector<Row> Rows;
  size_t Calls = 0;
};

} // namespace gsohc

#endif
