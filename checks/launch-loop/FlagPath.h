//===- FlagPath.h - What the host does between two steps --------*- C++ -*-===//
///
/// \file
/// The device can go from one step to the next by itself if the host would only
/// download a flag, test it, and perhaps upload the same value to it each time.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_FLAGPATH_H
#define GSOHC_CHECKS_LAUNCH_LOOP_FLAGPATH_H

#include "analysis/fix/SourceFunction.h"

namespace gsohc {

struct FlagPath {
  /// Whether the loop goes on if the flag is not zero, or else if it is.
  bool RepeatsIfSet = false;
  /// The upload to the flag ahead of each step, or NoId.
  NodeId Reset = NoId;
};

/// Follows the host from the end of \p Step, the statements that launch, over
/// \p Download and back. Returns what the device cannot do in its place.
std::optional<Obstacle> readFlagPath(const SourceFunction &Body,
                                     CallContext Context, StatementId Loop,
                                     Span Step, NodeId Download,
                                     FlagPath &Found);

} // namespace gsohc

#endif
