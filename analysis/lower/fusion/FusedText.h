//===- FusedText.h - One kernel for a loop of launches ----------*- C++ -*-===//
///
/// \file
/// The body of each kernel becomes a device function, and a new kernel holds a
/// copy of the loop that calls them. The host's loop stays, and skips its
/// launches if the new kernel ran. It is thus the fallback, and it leaves the
/// host's variables as they would have been.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_FUSION_FUSEDTEXT_H
#define GSOHC_ANALYSIS_LOWER_FUSION_FUSEDTEXT_H

#include "analysis/lower/kernels/KernelReader.h"

namespace gsohc {

FusedText writeFusion(KernelReader &Reader, const clang::Stmt &Loop,
                      const clang::FunctionDecl &Host);

} // namespace gsohc

#endif
