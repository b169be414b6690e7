//===- TimerRewriter.h - Overlap that keeps measurements true ---*- C++ -*-===//
///
/// \file
/// Host work can pass the end of a measurement of the device, if the device's
/// stream takes that reading. Host work that is itself measured takes its own
/// two readings along.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_TIMERREWRITER_H
#define GSOHC_CHECKS_EARLY_SYNC_TIMERREWRITER_H

#include "analysis/fix/ClockReads.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// How a statement gets ahead of a wait.
struct Advance {
  /// What goes there.
  Snippet Ahead;
  /// What happens to its old place.
  Edit Behind;
  /// Whether all that it reads and writes is still read and written there.
  bool LeavesEffects = false;

  /// The statements as they are.
  static Advance of(const SourceFunction &Body, Span S);
};

/// Two readings of one block that measure what is between them, and no more.
struct TimedWork {
  Span Where;
  Advance Start, Stop;
};

/// Rewrites the readings that one fix takes ahead of \p Waits.
class TimerRewriter {
public:
  TimerRewriter(const FixPlanner &Fixes, const SourceFunction &Body,
                const BlockingSpan &Waits)
      : Fixes(Fixes), Body(Body), Waits(Waits), Names(Fixes, Body) {}

  /// Lets the stream take the reading \p Stop, which follows the waits. Fails
  /// unless that just ends a measurement of the work that they wait for.
  std::optional<Advance> deferStop(StatementId Stop);
  /// The work that \p Start begins to time.
  std::optional<TimedWork> findTimedWork(StatementId Start);

private:
  Advance advance(const ClockRead &Taken, llvm::StringRef Stem);

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const BlockingSpan &Waits;
  FixBuilder Names;
};

} // namespace gsohc

#endif
