//===- Timeline.h - A run in the Chrome trace format ------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_TIMELINE_H
#define GSOHC_TOOLS_GSOHC_PROFILE_TIMELINE_H

#include "tools/gsohc/profile/TraceReader.h"

namespace gsohc {

/// Writes a track for each thread of the host and each stream of the device.
void writeTimeline(llvm::ArrayRef<ProcessTrace> Traces, llvm::raw_ostream &Out);

} // namespace gsohc

#endif
