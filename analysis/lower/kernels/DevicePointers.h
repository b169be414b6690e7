//===- DevicePointers.h - What device code does with pointers ---*- C++ -*-===//
///
/// \file
/// The types of a kernel's arguments tell what it can reach and write. This
/// finds the code that stores pointers, makes them up, or gets around `const`.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_DEVICEPOINTERS_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_DEVICEPOINTERS_H

#include "analysis/lower/UnitLowering.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace gsohc {

/// For one node, without its operands.
DeviceTrait pointerTraitsOf(const UnitLowering &Owner, const clang::Stmt &S);
/// For text that is not compiled, given the types of the names around it.
DeviceTrait pointerTraitsOf(llvm::ArrayRef<llvm::StringRef> Text,
                            const llvm::StringMap<clang::QualType> &Types);

/// Adds the casts among the operands of \p S that let no pointer get away, such
/// as that in a test of alignment.
void findHarmlessCasts(const clang::ASTContext &AST, const clang::Stmt &S,
                       llvm::SmallPtrSetImpl<const clang::Stmt *> &Casts);

} // namespace gsohc

#endif
