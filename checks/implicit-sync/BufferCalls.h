//===- BufferCalls.h - An allocation and its free ---------------*- C++ -*-===//
///
/// \file
/// What the fixes share that hoist a buffer out of a loop, or take it from a
/// pool.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_IMPLICIT_SYNC_BUFFERCALLS_H
#define GSOHC_CHECKS_IMPLICIT_SYNC_BUFFERCALLS_H

#include "analysis/fix/WaitRemovalTrial.h"

namespace gsohc {

struct BufferCalls {
  BlockingSpan Allocation, Release;

  /// An allocation that starts at statement \p Id, and the later statement of
  /// its block that frees it.
  static std::optional<BufferCalls> find(const SourceFunction &Body,
                                         StatementId Id);
  Span lifetime() const { return {Allocation.Where.First, Release.Where.Last}; }
};

/// Tries out a function whose buffers' calls no longer stall it. The frees wait
/// in practice, and the checks of both report faults.
class BufferTrial {
public:
  BufferTrial(FixPlanner &Fixes, const SourceFunction &Body)
      : Fixes(Fixes), Body(Body), Removed(Body.Contexts.size()) {}

  void add(const BufferCalls &Buffer);
  /// The frees run behind \p Loop instead, or if that is NoId, in a stream.
  std::optional<Objection> bypass(StatementId Loop = NoId);
  void commit();

private:
  FixPlanner &Fixes;
  const SourceFunction &Body;
  std::deque<WaitRemovalTrial> Trials;
  /// For each trial, the free of its buffer.
  llvm::SmallVector<const BlockingSpan *> Frees;
  /// For each context, the calls.
  std::vector<llvm::SmallVector<NodeId>> Removed;
};

/// Whether the node may take, or give back, memory that the device can use. A
/// library may take a workspace for the time of a call.
bool mayAllocate(const Node &N);
bool mayFree(const RootAnalysis &Root, NodeId Id);

/// The loops that are hot in all contexts.
llvm::SmallVector<StatementId> findHotLoops(const SourceFunction &Body);

} // namespace gsohc

#endif
