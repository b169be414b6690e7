//===- KernelWrites.h - Which arguments a kernel writes ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_KERNELWRITES_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_KERNELWRITES_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// What is done with the memory that a pointer points to. Each level includes
/// the ones before it.
enum class PointerUse { Reads, UpdatesAtomically, Writes };

/// Follows a pointer through the body of a kernel and of its callees.
PointerUse findUse(const UnitLowering &Owner, const clang::FunctionDecl &Kernel,
                   unsigned Parameter);
/// The same for a pointer member, in any object that the kernel handles.
PointerUse findUse(const UnitLowering &Owner, const clang::FunctionDecl &Kernel,
                   const clang::FieldDecl &Field);

} // namespace gsohc

#endif
