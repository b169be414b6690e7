//===- Neighbors.h - The stream that work belongs on ------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_DEFAULT_STREAM_NEIGHBORS_H
#define GSOHC_CHECKS_DEFAULT_STREAM_NEIGHBORS_H

#include "analysis/flow/RootAnalysis.h"
#include "analysis/link/Traversal.h"

namespace gsohc {

/// The nearest node ahead of \p Id, or behind it, that \p Counts, if nothing in
/// between may order the two; else NoId.
NodeId findNeighbor(const RootAnalysis &Root, NodeId Id, Direction Edges,
                    llvm::function_ref<bool(NodeId)> Counts);

/// Whether a wait is the last thing that the device was asked for.
bool followsWait(const RootAnalysis &Root, NodeId Id);

/// Whether anything ahead of the node may wait for a stream.
bool mayFollowWait(const RootAnalysis &Root, NodeId Id);

inline bool hasStreamParameter(const Function &Code) {
  return llvm::any_of(
      llvm::ArrayRef(Code.Variables).take_front(Code.NumParameters + 1),
      [&](const std::string &Name) {
        return llvm::is_contained(Code.Streams, Name);
      });
}

} // namespace gsohc

#endif
