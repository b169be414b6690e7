//===- BuildFlags.cpp - The GPU code that a command asks for --------------===//

#include "checks/jit-arch/BuildFlags.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Empty if it is not defined.
static std::string valueOf(const Preprocessor &PP, StringRef Name) {
  std::string Value;
  if (const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name)))
    for (const Token &Part : Macro->tokens())
      Value += PP.getSpelling(Part);
  return Value;
}

GpuCode readGpuCode(const Preprocessor &PP) {
  if (!PP.getLangOpts().CUDA)
    return {};
  const std::string Images = valueOf(PP, "GSOHC_GPU_CODE");
  unsigned Version = 0;
  to_integer(valueOf(PP, "CUDA_VERSION"), Version);
  // The prelude of nvcc's commands defines this one.
  if (Images.empty() && valueOf(PP, "__CUDACC_VER_MAJOR__").empty())
    return GpuCode::fromClang(valueOf(PP, "__CUDA_ARCH_LIST__"), Version);
  return GpuCode::fromNvcc(Images, Version);
}

} // namespace gsohc
