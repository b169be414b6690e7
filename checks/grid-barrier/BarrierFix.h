//===- BarrierFix.h - Where a fence or a block barrier can go ---*- C++ -*-===//

#ifndef GSOHC_CHECKS_GRID_BARRIER_BARRIERFIX_H
#define GSOHC_CHECKS_GRID_BARRIER_BARRIERFIX_H

#include "checks/grid-barrier/Barriers.h"

namespace gsohc {

/// A call that is to stand next to a statement.
struct BarrierText {
  /// The statement.
  clang::SourceLocation Where;
  TextRange Text;
  bool IsAfter = false;
  Event::Form Kind = Event::Fence;

  bool operator==(const BarrierText &Other) const {
    return Where == Other.Where && IsAfter == Other.IsAfter &&
           Kind == Other.Kind;
  }
};

/// A fence is harmless anywhere. A block barrier needs all threads to reach it,
/// in each of \p All the traces of the translation unit.
std::optional<BarrierText> closeGap(const UserCode &Code, const Barriers &Owner,
                                    const Gap &Missing,
                                    llvm::ArrayRef<KernelEvents> All);

std::vector<Edit> toEdits(const UserCode &Code,
                          llvm::ArrayRef<BarrierText> Insertions);

} // namespace gsohc

#endif
