//===- Fusion.h - Whether a loop can run on the device ----------*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_FUSION_H
#define GSOHC_CHECKS_LAUNCH_LOOP_FUSION_H

#include "checks/launch-loop/StepLoop.h"
#include "llvm/ADT/SetVector.h"

namespace gsohc {

/// What it takes to copy a loop into a kernel.
struct Fusion {
  /// The definitions of the kernels that the loop launches.
  llvm::SmallSetVector<const clang::FunctionDecl *, 2> Kernels;
  /// The variables and fields that the loop takes from its surroundings.
  llvm::SmallSetVector<const clang::ValueDecl *, 8> Captures;
  /// The statements that cannot be copied as they are, in the order of the
  /// text: launches, swaps and error checks.
  struct Special {
    const clang::Stmt *Code = nullptr;
    const clang::Stmt *Parent = nullptr;
    TextRange Text;
  };
  std::vector<Special> Specials;
};

/// The error completes the sentence "there is no fix, as".
llvm::Expected<Fusion> planFusion(const UserCode &Code, const StepLoop &Steps,
                                  const clang::FunctionDecl &Host);

} // namespace gsohc

#endif
