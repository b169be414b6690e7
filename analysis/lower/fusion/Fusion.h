//===- Fusion.h - Whether a loop can run on the device ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_FUSION_FUSION_H
#define GSOHC_ANALYSIS_LOWER_FUSION_FUSION_H

#include "analysis/lower/kernels/KernelReader.h"
#include "llvm/ADT/SetVector.h"

namespace gsohc {

/// What it takes to copy a loop into a kernel.
struct Fusion {
  /// In the order of the text.
  llvm::SmallVector<const clang::CUDAKernelCallExpr *, 2> Launches;
  /// The definitions of the kernels that the loop launches.
  llvm::SmallSetVector<const clang::FunctionDecl *, 2> Kernels;
  /// The variables and fields that the loop takes from its surroundings.
  llvm::SmallSetVector<const clang::ValueDecl *, 8> Captures;

  /// The statements that cannot be copied as they are, in the order of the
  /// text: launches, swaps, and those that may be error checks.
  struct Special {
    const clang::Stmt *Code = nullptr;
    const clang::Stmt *Parent = nullptr;
    TextRange Text;
  };
  std::vector<Special> Specials;
};

/// The error completes the sentence "there is no fix, as".
llvm::Expected<Fusion> planFusion(KernelReader &Reader, const clang::Stmt &Loop,
                                  const clang::FunctionDecl &Host);

bool isSwap(const clang::Stmt &S);

} // namespace gsohc

#endif
