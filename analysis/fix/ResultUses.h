//===- ResultUses.h - What a loop does with a number from the device -*- C++
//-*-===//
///
/// \file
/// For advice. It goes by whole statements, as the facts do not follow real
/// numbers.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_RESULTUSES_H
#define GSOHC_ANALYSIS_FIX_RESULTUSES_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

struct ResultUses {
  /// Whether anything reads it, or what is computed from it.
  bool IsRead = false;
  /// Whether a branch, output or unseen code does.
  bool IsNeededAtOnce = false;
  bool EndsLoop = false;
  /// Whether it goes into an array or a container.
  bool IsKept = false;
  /// A call that takes it to the device, or NoId.
  NodeId GoesBack = NoId;

  /// Follows what \p Producer leaves at the address \p Result.
  static ResultUses of(const LoopValues &Loop, NodeId Producer,
                       const Operand &Result);
};

/// Whether the loop runs the node in each of its many iterations, and no loop
/// inside it repeats the node.
bool isOncePerIteration(const LoopValues &Loop, NodeId Id);

/// Whether some node that is not \p IsExcused keeps the host from running ahead
/// of the device in each iteration, or takes so long that nothing else counts.
bool stallsAnyway(const LoopValues &Loop,
                  llvm::function_ref<bool(NodeId)> IsExcused);

/// The place in the loop's own function under which a node runs.
Location locateIn(const LoopValues &Loop, NodeId Id);

/// The same in the innermost function that is more than a helper: it is in no
/// header, and is no wrapper that several places call.
std::pair<const SourceFunction *, Location>
findOwner(const FixPlanner &Fixes, const LoopValues &Loop, NodeId Id);

} // namespace gsohc

#endif
