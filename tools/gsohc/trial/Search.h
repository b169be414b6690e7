//===- Search.h - Finding the fixes that gain -------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_SEARCH_H
#define GSOHC_TOOLS_GSOHC_TRIAL_SEARCH_H

#include "tools/gsohc/trial/Candidates.h"
#include "tools/gsohc/trial/Timings.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gsohc {

/// One fix, or several that gain only together.
struct Gain {
  Group Fixes;
  Saving Saved;
};

struct Choice {
  /// The greatest first.
  std::vector<Gain> Kept;
  /// Of all that are kept, measured together.
  Saving Total;
  /// The last trial of each other fix that had one. If that was faster, the fix
  /// added nothing to those that are kept.
  std::map<unsigned, Trial> Dropped;

  Group fixes() const;
};

/// Measures a group against the original, anew for each call. A trial that
/// \p IsFinal may use the last of the time.
using Measure = llvm::function_ref<Trial(const Group &, bool IsFinal)>;

/// Bisects each plan, and chooses from the one that gains most.
Choice search(llvm::ArrayRef<Group> Plans, Measure Run);

} // namespace gsohc

#endif
