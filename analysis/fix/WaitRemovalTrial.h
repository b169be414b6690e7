//===- WaitRemovalTrial.h - The proof that calls can go ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_WAITREMOVALTRIAL_H
#define GSOHC_ANALYSIS_FIX_WAITREMOVALTRIAL_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Tries out a program without the calls of a blocking span, and restores them
/// unless it is committed.
class WaitRemovalTrial {
public:
  WaitRemovalTrial(FixPlanner &Fixes, const SourceFunction &Body,
                   const BlockingSpan &Waits)
      : Fixes(Fixes), Body(Body), Waits(Waits) {
    distrust(true);
  }
  WaitRemovalTrial(const WaitRemovalTrial &) = delete;
  ~WaitRemovalTrial() {
    if (!IsCommitted)
      distrust(false);
  }

  /// Follows the work in every call context. Returns what stops the removal.
  std::optional<Objection>
  bypass(llvm::function_ref<Substitute(size_t)> Instead);
  void commit();

  llvm::SmallVector<RemovalResult, 1> Results;

private:
  void distrust(bool IsDistrusted);

  FixPlanner &Fixes;
  const SourceFunction &Body;
  const BlockingSpan &Waits;
  bool IsCommitted = false;
};

/// Why the statements of \p Waits have to stay for a reason of their own.
Cause whyNeeded(const FixPlanner &Fixes, const SourceFunction &Body,
                const BlockingSpan &Waits);

/// Offers the outermost blocking spans, and if \p Try declines, the ones within
/// them. A wrapper has none, as its calls are offered instead.
void forEachBlockingSpan(const FixPlanner &Fixes, const SourceFunction &Body,
                         Subject About,
                         llvm::function_ref<bool(const BlockingSpan &)> Try);

/// The same for the spans that only wait. A call of a wrapper that also copies
/// is none of those, so the waits in that wrapper are offered.
void forEachWait(const FixPlanner &Fixes, const SourceFunction &Body,
                 llvm::function_ref<bool(const BlockingSpan &)> Try);

} // namespace gsohc

#endif
