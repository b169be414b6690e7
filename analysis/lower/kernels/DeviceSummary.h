//===- DeviceSummary.h - What one device function does ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_DEVICESUMMARY_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_DEVICESUMMARY_H

#include "analysis/lower/kernels/DeviceText.h"

namespace gsohc {

/// What a function does in its own body.
struct DeviceSummary {
  DeviceTrait Traits = DeviceTrait::None;
  /// Their definitions, where this unit has them.
  llvm::SmallSetVector<const clang::FunctionDecl *, 4> Callees;
  /// The functions whose results can keep one of its loops from ending.
  llvm::SmallSetVector<const clang::FunctionDecl *, 1> Awaited;
  /// Whether it reads memory in a way that sees the stores of others.
  bool ReadsShared = false;
  /// For a library's function: whether the device may compile other text.
  bool HasInactiveText = false;
  /// The names in its text that the AST does not account for.
  llvm::StringSet<> InactiveNames;
};

DeviceSummary summarize(const UnitLowering &Owner, DeviceText &Text,
                        const clang::FunctionDecl &Defined);
/// The summary of a call that may run any method of an object.
DeviceSummary summarizeMethods(const UnitLowering &Owner, DeviceText &Text,
                               clang::QualType T);

} // namespace gsohc

#endif
