//===- CopyPlanner.h - The copies of one loop -------------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_DUPLICATE_TRANSFER_COPYPLANNER_H
#define GSOHC_CHECKS_DUPLICATE_TRANSFER_COPYPLANNER_H

#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"

namespace gsohc {

/// Takes the copies out of one loop, to one side: ahead of it those that never
/// change, and behind it those whose destination the loop does not use.
class CopyPlanner {
public:
  CopyPlanner(FixPlanner &Fixes, const SourceFunction &Body, StatementId Loop,
              Side Where)
      : Fixes(Fixes), Body(Body), Loop(Loop), Where(Where),
        Leaving(Body, Loop, Where) {}

  void plan();

private:
  bool isWasted(CallContext Context, NodeId At) const;
  Cause whyNotCrossed(CallContext Context, const Transfer &Copy,
                      NodeId Id) const;
  std::optional<Objection> whyBound(const BlockingSpan &Calls,
                                    const LoopNest &Nest) const;
  std::optional<Objection> tryLeaving(const BlockingSpan &Calls);
  void consider(StatementId Id);
  Finding describe(Location Copy) const;
  /// Notes that the copies of \p From are taken out of the statement \p In.
  void take(StatementId In, const SourceFunction &From,
            const BlockingSpan &Calls);

  // CalleeCopies.cpp
  struct CalledOnce;
  /// Returns whether a copy leaves the function that \p Call calls.
  bool considerCallee(StatementId Call);
  bool isWastedInCaller(CallContext Context, NodeId At) const;
  std::optional<Objection> tryLeavingCallee(const CalledOnce &Callee,
                                            const BlockingSpan &Calls);
  std::optional<Objection> whyBoundInCallee(const CalledOnce &Callee,
                                            size_t Index,
                                            const BlockingSpan &Calls) const;

  FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId Loop;
  const Side Where;
  LoopExtraction Leaving;
  llvm::SmallVector<Span, 2> Gone;
  /// Where the copies that leave are written, in the order in which they run.
  std::multimap<StatementId, Location> Taken;
};

} // namespace gsohc

#endif
