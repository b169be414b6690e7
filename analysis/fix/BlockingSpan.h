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
double costOf(const Graph &G, NodeId Id, NodeId Base);

/// The calls that a stall is about.
using Subject = bool (Operation::*)() const;

/// What some statements consist of, in one activation.
struct Makeup {
  /// The nodes that run as long as no call fails.
  llvm::SmallVector<NodeId> Nodes;
  llvm::SmallVector<NodeId, 2> Blocking;
  llvm::SmallVector<NodeId, 1> LastErrors;
  /// What all its checks together do about a failure.
  Handling Check;
  Handling LastErrorCheck;
  bool OnlyWaits = true;
  /// Whether a failure makes it jump to somewhere in its function.
  bool Jumps = false;
  /// Whether it leaves a status to be tested by later statements.
  bool IsOpen = false;

  /// The nodes other than the blocking calls.
  llvm::SmallVector<NodeId> plumbing() const;
};

/// Statements that consist of blocking calls and checks in every activation.
struct Stall {
  Span Where;
  /// One for each activation that was asked for.
  llvm::SmallVector<Makeup, 1> Makeups;

  bool blocks() const;
  bool onlyWaits() const;
};

/// Fails if the statements do anything else.
std::optional<Makeup> findMakeup(const Body &B, Activation A, Span S,
                                 Subject About = &Operation::blocks);
std::optional<Stall> findStall(const Body &B, Span S,
                               Subject About = &Operation::blocks);
/// The stall that starts at \p First, with the statements that test its status.
std::optional<Stall> findStallFrom(const Body &B, StatementId First,
                                   Subject About = &Operation::blocks);
/// The statement behind \p Waits, if it just checks the last error.
std::optional<Stall> findLastErrorCheck(const Body &B, Span Waits);

/// What \p Nodes write that may be read after \p Point.
Footprint liveWrites(const Context &Ctx, llvm::ArrayRef<NodeId> Nodes,
                     NodeId Point);

inline bool writesAreDead(const Context &Ctx, llvm::ArrayRef<NodeId> Nodes,
                          NodeId Point) {
  return liveWrites(Ctx, Nodes, Point).empty();
}

/// What \p Nodes read, apart from the variables that they set for themselves:
/// all that they write but \p Live.
Footprint inputsOf(const Context &Ctx, llvm::ArrayRef<NodeId> Nodes,
                   const Footprint &Live = {});

} // namespace gsohc

#endif
