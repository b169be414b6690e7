//===- Deferral.h - Statements whose launches can wait ----------*- C++ -*-===//
///
/// \file
/// To launch later is a schedule that the device is free to choose, as long as
/// the host does not look. So a statement can wait in a queue if it only gives
/// the device work, and if it would give the same work later.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_DEFERRAL_H
#define GSOHC_CHECKS_LAUNCH_LOOP_DEFERRAL_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Whether the node launches a kernel, fills memory or copies it.
bool isBatchedWork(const Node &N);

/// Why the statement does more than queue work and exit if that fails.
std::optional<Obstacle> whyNotDeferrable(const SourceFunction &Body,
                                         CallContext Context, StatementId Id);

/// Whether all launches must have been made by the time that the node runs.
bool needsLaunches(const RootAnalysis &Root, NodeId Id);

/// The local variables that a lambda has to copy.
struct Copies {
  llvm::SetVector<llvm::StringRef> Names;
  /// Whether a callee is given one, perhaps by a reference that is not `const`.
  bool AreLent = false;
  /// A call that may fail for some of their values and not for others, or NoId.
  NodeId MayFail = NoId;
};

/// Adds what changes in \p Loop to \p Found. Returns why deferrable statements
/// may not mean the same later, even with copies of that.
std::optional<Obstacle> findCopies(const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   Span S, Copies &Found);

} // namespace gsohc

#endif
