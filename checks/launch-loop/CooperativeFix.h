//===- CooperativeFix.h - One kernel for a loop of launches -----*- C++ -*-===//
///
/// \file
/// The body of each kernel becomes a device function, and a new kernel holds a
/// copy of the loop that calls them. The host's loop stays, and skips its
/// launches if the new kernel ran. It is thus the fallback, and it leaves the
/// host's variables as they would have been.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_COOPERATIVEFIX_H
#define GSOHC_CHECKS_LAUNCH_LOOP_COOPERATIVEFIX_H

#include "checks/launch-loop/Fusion.h"
#include "llvm/ADT/StringSet.h"

namespace gsohc {

class CooperativeFixer {
public:
  explicit CooperativeFixer(const UserCode &Code) : Code(Code) {}

  /// The error completes the sentence "there is no fix, as".
  llvm::Expected<std::vector<Edit>> write(const StepLoop &Steps,
                                          const clang::FunctionDecl &Host);

private:
  class Writer;

  const UserCode &Code;
  /// What the earlier fixes have taken.
  llvm::StringSet<> Names;
  std::vector<Edit> Written;
};

} // namespace gsohc

#endif
