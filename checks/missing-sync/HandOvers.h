//===- HandOvers.h - Buffers that leave while they are in use ---*- C++ -*-===//
///
/// \file
/// The use that races is out of sight here: in a callee, a caller or another
/// thread. What shows is that it gets the buffer, and no means to wait for it.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_HANDOVERS_H
#define GSOHC_CHECKS_MISSING_SYNC_HANDOVERS_H

#include "analysis/flow/DefiniteAccesses.h"
#include "checks/missing-sync/Races.h"

namespace gsohc {

/// Follows one piece of work.
class HandOverFinder {
public:
  HandOverFinder(const Conditions &Tests, NodeId Work,
                 llvm::ArrayRef<DefiniteAccess> Accesses)
      : Tests(Tests), Root(Tests.Root), Work(Work), Accesses(Accesses) {}

  /// Takes the nodes of the work's flight in their order.
  std::optional<Race> visit(NodeId At, const InFlightState &F);

private:
  bool isAmong(const Contents &Pointer, const DefiniteAccess &Queued) const;
  bool isDownloadTo(const DefiniteAccess &Queued, MemoryKind Kinds) const;
  bool hasPrivateStream() const;
  bool publishes(NodeId At, const DefiniteAccess &Queued) const;
  bool returnsToPool(NodeId At, const DefiniteAccess &Queued) const;
  bool isResult(const DefiniteAccess &Queued) const;
  bool isCachedScratch(const DefiniteAccess &Queued) const;

  const Conditions &Tests;
  const RootAnalysis &Root;
  const NodeId Work;
  const llvm::ArrayRef<DefiniteAccess> Accesses;
  /// What has been put where other threads can find it, or null.
  const DefiniteAccess *Published = nullptr;
};

} // namespace gsohc

#endif
