//===- Symbolizer.h - From return addresses to source lines -----*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_SYMBOLIZER_H
#define GSOHC_TOOLS_GSOHC_PROFILE_SYMBOLIZER_H

#include "tools/gsohc/profile/TraceReader.h"

namespace gsohc {

/// Gives each site its stack, with inlined and tail calls, and without the
/// frames of the system, of the toolkit and of launch stubs. Files below the
/// current directory get relative paths.
void symbolize(llvm::MutableArrayRef<ProcessTrace> Traces);

} // namespace gsohc

#endif
