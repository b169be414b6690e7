//===- DefiniteAccesses.h - What queued work surely uses --------*- C++ -*-===//
///
/// \file
/// A footprint holds all that work may touch. A warning needs the part that the
/// program shows it to touch.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_DEFINITEACCESSES_H
#define GSOHC_ANALYSIS_FLOW_DEFINITEACCESSES_H

#include "analysis/flow/RootAnalysis.h"

namespace gsohc {

struct DefiniteAccess {
  /// It is one of these.
  llvm::SmallVector<Range, 2> Ranges;
  bool Writes = false;
  /// The name of the pointer that the call is given, or NoId.
  TermId Start = NoId;
  /// Whether the call gives a size, be it known or not.
  bool IsSized = false;
  /// Whether all its writes are atomic.
  bool IsAtomic = false;
  /// The operand that points to it, unless other pointers lie between.
  const Operand *Named = nullptr;
  /// The node of that operand. For a graph's launch, it is the recorded one.
  NodeId At = NoId;

  static DefiniteAccess of(const RootAnalysis &Root, NodeId At,
                           const Operand &O);
};

bool writes(Role Use);
bool accesses(Role Use);
/// Whether the memory that \p O points to is seen to be used, or to be written.
bool accesses(const Operand &O);
bool writes(const RootAnalysis &Root, NodeId At, const Operand &O);

/// Whether the node is seen to give its stream work. A library may instead work
/// on the host, or only change its own state.
bool queuesWork(const RootAnalysis &Root, NodeId Id);

/// Whether one of two nodes writes a buffer that the other uses, and the text
/// shows that it is the same one.
bool shareBuffer(const RootAnalysis &Root, NodeId L, NodeId R);

/// What is in use from the call until the work is finished.
llvm::SmallVector<DefiniteAccess> findDefiniteAccesses(const RootAnalysis &Root,
                                                       NodeId Work);

} // namespace gsohc

#endif
