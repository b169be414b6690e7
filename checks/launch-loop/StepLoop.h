//===- StepLoop.h - A loop that only launches kernels -----------*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_STEPLOOP_H
#define GSOHC_CHECKS_LAUNCH_LOOP_STEPLOOP_H

#include "analysis/fix/LoopValues.h"

namespace gsohc {

struct StepLaunch {
  NodeId At = NoId;
  const CallDetails *Details = nullptr;

  struct Argument {
    const KernelOperand *Operand = nullptr;
    Formula Value;
    /// Whether it may differ from one iteration to the next.
    bool Varies = false;
    /// Whether it is one of several buffers that take turns.
    bool Alternates = false;
  };
  llvm::SmallVector<Argument, 0> Arguments;
};

struct StepLoop {
  /// In the order in which they run, with those in helper functions.
  std::vector<StepLaunch> Launches;
  /// The copies within the device, as kernels that read and write one buffer.
  std::vector<StepLaunch> Copies;
  /// Whether the iterations differ in an argument, or in what they launch.
  bool WorkVaries = false;
  bool ShapeVaries = false;
  /// For all iterations together. A guess, unless IsCountExact.
  double Count = 0;
  bool IsCountExact = true;
  /// Whether the launches grow only with the logarithm of a size.
  bool HasFewPasses = false;
  /// Where the host takes part in a few iterations, or NoId.
  NodeId Pause = NoId;
  /// The download in each iteration that decides whether to go on, or NoId.
  NodeId Flag = NoId;

  template <typename Predicate> bool anyArgument(Predicate Test) const {
    return llvm::any_of(Launches, [&](const StepLaunch &Launch) {
      return llvm::any_of(Launch.Arguments, Test);
    });
  }
};

/// None if most iterations wait, copy or work on the host, other than for a
/// flag, or if the stream changes.
std::optional<StepLoop> readStepLoop(LoopValues &Loop,
                                     Obstacle *Refused = nullptr);

/// Whether an iteration reads what an earlier one wrote. If not, the launches
/// are no barriers: they repeat themselves, or work on separate chunks.
bool carriesData(LoopValues &Loop, const StepLoop &Steps);

} // namespace gsohc

#endif
