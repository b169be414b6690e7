//===- Primitives.h - Atomics, fences and barriers --------------*- C++ -*-===//
///
/// \file
/// Reads what one call, built-in or PTX instruction does, memory order and
/// scope included.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_DEVICE_PRIMITIVES_H
#define GSOHC_ANALYSIS_DEVICE_PRIMITIVES_H

#include "analysis/device/KernelEvents.h"

namespace gsohc {

struct Primitive {
  /// None if it has no effect on other blocks.
  std::optional<Event::Form> Kind;
  /// Whether it comes with a fence before it, or after it.
  bool Releases = false;
  bool Acquires = false;
  bool IsCached = false;
};

/// \p Operands starts with the object, if the callee is a method.
Primitive classifyCall(GridRole Role,
                       llvm::ArrayRef<const clang::Expr *> Operands,
                       const clang::ASTContext &AST);
Primitive classifyAtomic(const clang::AtomicExpr &E,
                         const clang::ASTContext &AST);
llvm::SmallVector<Primitive> classifyAssembly(llvm::StringRef Text);

} // namespace gsohc

#endif
