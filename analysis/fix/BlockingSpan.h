//===- BlockingSpan.h - Statements that do nothing but block ----*- C++ -*-===//
///
/// \file
/// Recognizes, from what they do, the statements that a fix may move or delete:
/// blocking calls with their error checks, in whatever macro or wrapper.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_BLOCKINGSPAN_H
#define GSOHC_ANALYSIS_FIX_BLOCKINGSPAN_H

#include "analysis/fix/SourceFunction.h"

namespace gsohc {

/// The estimated number of host operations that is worth a move.
constexpr double WorkThreshold = 4096;

/// The estimated cost of a node, for each run of \p Base.
double costOf(const InlinedCFG &Graph, NodeId Id, NodeId Base);

/// The calls that a blocking span is about.
using Subject = bool (Operation::*)() const;

/// What some statements consist of, in one call context.
struct SpanEffects {
  /// The nodes that run as long as no call fails.
  llvm::SmallVector<NodeId> Nodes;
  llvm::SmallVector<NodeId, 2> Blocking;
  llvm::SmallVector<NodeId, 1> LastErrors;
  /// The nodes of its handlers that may decide how they end.
  llvm::SmallVector<NodeId, 0> Handlers;
  /// What all its checks together do about a failure.
  FailureAction Check;
  FailureAction LastErrorCheck;
  bool OnlyWaits = true;
  /// Whether a failure makes it jump to somewhere in its function.
  bool Jumps = false;
  /// Whether it leaves a status to be tested by later statements.
  bool IsOpen = false;

  /// The nodes other than the blocking calls.
  llvm::SmallVector<NodeId> plumbing() const;
  /// What must be the same wherever \p Some of its nodes go with their checks.
  Footprint inputs(const RootAnalysis &Root, llvm::ArrayRef<NodeId> Some,
                   const Footprint &Live = {}) const;
};

/// Statements that consist of blocking calls and checks in every call context.
struct BlockingSpan {
  Span Where;
  /// One for each call context that was asked for.
  llvm::SmallVector<SpanEffects, 1> EffectsByContext;

  bool blocks() const;
  bool onlyWaits() const;
};

/// Why some statements are no blocking span.
struct Mismatch {
  Cause Why = Cause::None;
  /// The node that does not fit, if it is not the text as such.
  const RootAnalysis *Root = nullptr;
  NodeId At = NoId;
};

/// Each of these fails if the statements do anything else.
std::optional<SpanEffects> findSpanEffects(const SourceFunction &Body,
                                           CallContext Context, Span S,
                                           Subject About = &Operation::blocks,
                                           Mismatch *Failure = nullptr);
std::optional<BlockingSpan> findBlockingSpan(const SourceFunction &Body, Span S,
                                             Subject About = &Operation::blocks,
                                             Mismatch *Failure = nullptr);
/// The span that starts at \p First, with the statements that test its status.
std::optional<BlockingSpan>
findBlockingSpanFrom(const SourceFunction &Body, StatementId First,
                     Subject About = &Operation::blocks,
                     Mismatch *Failure = nullptr);
/// The statement behind \p Waits, if it just checks the last error.
std::optional<BlockingSpan> findLastErrorCheck(const SourceFunction &Body,
                                               Span Waits);

/// What \p Nodes write that may be read after \p Point.
Footprint liveWrites(const RootAnalysis &Root, llvm::ArrayRef<NodeId> Nodes,
                     NodeId Point);

inline bool writesAreDead(const RootAnalysis &Root,
                          llvm::ArrayRef<NodeId> Nodes, NodeId Point) {
  return liveWrites(Root, Nodes, Point).empty();
}

/// What \p Nodes read, apart from the variables that they set for themselves:
/// all that they write but \p Live.
Footprint inputsOf(const RootAnalysis &Root, llvm::ArrayRef<NodeId> Nodes,
                   const Footprint &Live = {});

} // namespace gsohc

#endif
