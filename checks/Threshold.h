//===- Threshold.h - The option that sets how much matters ------*- C++ -*-===//

#ifndef GSOHC_CHECKS_THRESHOLD_H
#define GSOHC_CHECKS_THRESHOLD_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace gsohc {

/// The planners do not see this option. A finding is dropped afterwards if its
/// Amount is less, which is safe as any subset of the fixes is.
struct Threshold {
  llvm::StringRef Option;
  unsigned Default = 0;
};

std::optional<Threshold> thresholdOf(llvm::StringRef Check);

} // namespace gsohc

#endif
