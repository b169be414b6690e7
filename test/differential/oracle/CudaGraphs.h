//===- CudaGraphs.h - Work that a stream records --------------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_CUDAGRAPHS_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_CUDAGRAPHS_H

#include "Scheduler.h"

namespace oracle {

struct GraphNode {
  std::function<void(Stream &)> Issue;
  /// What a kernel runs.
  std::function<void()> Code = nullptr;

  bool isKernel() const { return Code != nullptr; }
};

/// Adds the node to the graph that \p Target records, if it records one.
bool capture(const Stream &Target, GraphNode Added);

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_CUDAGRAPHS_H
