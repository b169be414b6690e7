//===- ThrustHazards.h - What needs the wait of a Thrust call ---*- C++ -*-===//
///
/// \file
/// Thrust is no evidence of a wait, but programs lean on it. So a fix that
/// takes its wait away has to suppose that any work of the root was still
/// running.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_THRUSTHAZARDS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_THRUSTHAZARDS_H

#include "analysis/flow/RootAnalysis.h"

namespace gsohc {

/// Why one of \p Nodes must not run ahead of the wait in \p Call. The caller
/// sees to it that what they queue is on the stream of that call.
std::optional<Obstacle> findNeedOfWait(const RootAnalysis &Root, NodeId Call,
                                       llvm::ArrayRef<NodeId> Nodes);

/// Whether the node is a Thrust algorithm that has no result for the host.
bool isAlgorithm(const InlinedCFG &Graph, NodeId Id);

} // namespace gsohc

#endif
