//===- LibraryHandles.h - Handles that miss their stream --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_DEFAULT_STREAM_LIBRARYHANDLES_H
#define GSOHC_CHECKS_DEFAULT_STREAM_LIBRARYHANDLES_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Tells which calls of a library use a handle that has been given no stream.
class UnboundHandles {
public:
  UnboundHandles(const Program &Linked, const RootAnalysis &Root)
      : Linked(Linked), Root(Root) {}

  bool isUsedBy(NodeId Call);

private:
  const Program &Linked;
  const RootAnalysis &Root;
  /// By the class and the offset of a member, or by the index of a global.
  std::map<std::pair<llvm::StringRef, int64_t>, bool> IsNeverBound;
  std::optional<bool> SetsAnyStream;
};

/// Reports a handle that is made on first use, and gets only that use's stream.
void reportStaleBinding(FixPlanner &Fixes, RootAnalysis &Root, NodeId Call);

} // namespace gsohc

#endif
