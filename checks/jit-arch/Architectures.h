//===- Architectures.h - Which GPUs a build has code for --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_JIT_ARCH_ARCHITECTURES_H
#define GSOHC_CHECKS_JIT_ARCH_ARCHITECTURES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

/// A compute capability times ten, as in `sm_86`.
using Capability = unsigned;

/// Reads a list such as `80;sm_86;9.0`.
llvm::Expected<std::vector<Capability>> parseTargets(llvm::StringRef List);

/// What a translation unit is compiled to.
struct GpuCode {
  /// As nvcc names them: `sm_80`, `compute_90a`, `native`.
  std::vector<std::string> Images;
  /// Whether it is Clang's build, which does not show whether it has PTX.
  bool IsFromClang = false;
  /// Whether no flag chose the images.
  bool IsDefault = false;
  /// As in `CUDA_VERSION`; 0 if unknown.
  unsigned ToolkitVersion = 0;

  /// \p Images is a list with commas, which is empty if no flag names one.
  static GpuCode fromNvcc(llvm::StringRef Images, unsigned ToolkitVersion);
  /// \p List is the value of `__CUDA_ARCH_LIST__`.
  static GpuCode fromClang(llvm::StringRef List, unsigned ToolkitVersion);
};

/// What happens on the \p Targets that have no machine code, and which flags
/// add it. None if all have some, or if that cannot be told.
std::optional<std::string>
describeMissingCode(const GpuCode &Built, llvm::ArrayRef<Capability> Targets);

} // namespace gsohc

#endif
