//===- HostSteps.h - What the host does with its buffers --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_MISSED_PARALLELIZATION_HOSTSTEPS_H
#define GSOHC_CHECKS_MISSED_PARALLELIZATION_HOSTSTEPS_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

struct HostStep {
  /// Read, Update and Overwrite are the work of a parallel loop.
  enum Form : uint8_t { Download, Upload, Read, Update, Overwrite, Other };
  Form Kind = Other;
  AtomId Buffer = NoId;
  /// The access or the transfer, or else a node of the loop.
  NodeId At = NoId;
  /// The address on the host, for an access or a transfer.
  ValueId Address = NoId;
  /// The parallel loop, and its iterations.
  LoopInstance Loop;
  uint32_t Iterations = 0;

  bool isTransfer() const { return Kind == Download || Kind == Upload; }
};

/// The steps under a root in the order of the text. A loop with transfers comes
/// twice, since its next round may be the one that uploads.
std::vector<HostStep> listHostSteps(FixPlanner &Fixes, RootAnalysis &Root);

} // namespace gsohc

#endif
