//===- WaitRemovalTrial.h - The proof that calls can go ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_WAITREMOVALTRIAL_H
#define GSOHC_ANALYSIS_FIX_WAITREMOVALTRIAL_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Tries out a program without the calls of a stall, and restores them unless
/// it is committed.
class Removal {
public:
  Removal(Workspace &W, const Body &B, const Stall &Waits)
      : W(W), B(B), Waits(Waits) {
    distrust(true);
  }
  Removal(const Removal &) = delete;
  ~Removal() {
    if (!IsCommitted)
      distrust(false);
  }

  /// Follows the work in every activation. Returns what stops the removal.
  std::optional<Note> bypass(llvm::function_ref<Substitute(size_t)> Instead);
  void commit();

  llvm::SmallVector<Bypass, 1> Bypasses;

private:
  void distrust(bool IsDistrusted);

  Workspace &W;
  const Body &B;
  const Stall &Waits;
  bool IsCommitted = false;
};

/// Why the statements of \p Waits have to stay for a reason of their own.
llvm::StringRef whyNeeded(const Workspace &W, const Body &B,
                          const Stall &Waits);

/// Offers the outermost stalls, and if \p Try declines, the ones within them.
void forEachStall(const Workspace &W, const Body &B, Subject About,
                  llvm::function_ref<bool(const Stall &)> Try);

} // namespace gsohc

#endif
