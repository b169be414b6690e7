//===- CooperativeFix.h - One kernel for a loop of launches -----*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_COOPERATIVEFIX_H
#define GSOHC_CHECKS_LAUNCH_LOOP_COOPERATIVEFIX_H

#include "checks/launch-loop/StepLoop.h"
#include "llvm/Support/Error.h"

namespace gsohc {

/// Takes the loop's FusedText, if what that leaves out are error checks. The
/// error completes the sentence "there is no fix, as".
llvm::Expected<std::vector<Edit>> fuse(FixPlanner &Fixes,
                                       const SourceFunction &Body,
                                       StatementId Loop, const StepLoop &Steps);

} // namespace gsohc

#endif
