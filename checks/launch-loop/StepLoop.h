//===- StepLoop.h - A host loop that only launches kernels ------*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_STEPLOOP_H
#define GSOHC_CHECKS_LAUNCH_LOOP_STEPLOOP_H

#include "analysis/ast/Buffers.h"

namespace gsohc {

struct StepLaunch {
  const clang::CUDAKernelCallExpr *Call = nullptr;
  struct Argument {
    BufferUse Use;
    /// Whether it may differ from one iteration to the next.
    bool Varies = false;
    /// Whether it is one of several buffers that take turns.
    bool Alternates = false;
  };
  llvm::SmallVector<Argument> Arguments;
};

struct StepLoop {
  const clang::Stmt *Loop = nullptr;
  /// In the order of the text, with those in helper functions.
  std::vector<StepLaunch> Launches;
  /// The variables and fields that may differ between iterations.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Varying;
  /// Whether the iterations differ in an argument, or in what they launch.
  bool WorkVaries = false;
  bool ShapeVaries = false;
  /// For all iterations together. A guess, unless IsCountExact.
  double Count = 0;
  bool IsCountExact = true;
};

/// None if \p Loop waits, copies, works on the host or changes its stream.
std::optional<StepLoop> readStepLoop(const UserCode &Code,
                                     const clang::Stmt &Loop);

bool isStatus(clang::QualType T);
/// Whether the statement does nothing but look at the status of a launch.
bool isErrorCheck(const UserCode &Code, const clang::Stmt &S);
bool isSwap(const clang::Stmt &S);

} // namespace gsohc

#endif
