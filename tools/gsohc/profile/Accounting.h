//===- Accounting.h - From single calls to the costs of lines ---*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_ACCOUNTING_H
#define GSOHC_TOOLS_GSOHC_PROFILE_ACCOUNTING_H

#include "tools/gsohc/profile/TraceReader.h"

namespace gsohc {

/// Fills in the sites, the sources and the startup time of \p Run.
void addTraces(Profile &Run, llvm::ArrayRef<ProcessTrace> Traces);

/// The sites that one line of source answers for.
struct ProfiledLine {
  /// The line is the last frame, and the others are in the wrappers that it
  /// calls. Empty for the calls of one function without debug information.
  SourceStack Frames;
  std::vector<const ProfiledSite *> Sites;
  CallCost Spent;
};

/// A site counts for its innermost line that is not in a wrapper: a function
/// that reaches CUDA from one line alone, and is called from several.
std::vector<ProfiledLine> groupByLine(const Profile &Run);

} // namespace gsohc

#endif
