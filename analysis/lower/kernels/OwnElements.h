//===- OwnElements.h - Kernels with an element for each thread --*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_OWNELEMENTS_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_OWNELEMENTS_H

#include "analysis/lower/UnitLowering.h"
#include "clang/AST/ExprCXX.h"

namespace gsohc {

/// The first elements of an array.
struct OwnElements {
  int64_t Size = 0;
  /// The parts of the launch whose product is their number.
  llvm::SmallVector<const clang::Expr *, 2> Count;
};

/// For each argument: all that the launch touches through it, provided that in
/// every build each thread uses only the element that has its number.
llvm::SmallVector<std::optional<OwnElements>>
findOwnElements(const UnitLowering &Owner,
                const clang::CUDAKernelCallExpr &Launch);

} // namespace gsohc

#endif
