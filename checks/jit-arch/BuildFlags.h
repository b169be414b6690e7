//===- BuildFlags.h - The GPU code that a command asks for ------*- C++ -*-===//
///
/// \file
/// The driver's flags do not reach a module, so they are read from macros:
/// `GSOHC_GPU_CODE`, which `gsohc` defines for nvcc's flags, or else Clang's
/// `__CUDA_ARCH_LIST__`.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_JIT_ARCH_BUILDFLAGS_H
#define GSOHC_CHECKS_JIT_ARCH_BUILDFLAGS_H

#include "checks/jit-arch/Architectures.h"
#include "clang/Lex/Preprocessor.h"

namespace gsohc {

/// Has no images unless the language is CUDA.
GpuCode readGpuCode(const clang::Preprocessor &PP);

} // namespace gsohc

#endif
