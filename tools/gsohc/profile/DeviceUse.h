//===- DeviceUse.h - Which calls keep the device idle -----------*- C++ -*-===//
///
/// \file
/// A blocking call lets the device run dry, and it stays so until the host has
/// queued more. That idle time, and not the time in the call, is what a fix can
/// win back. The idea is that of Diogenes (Welton and Miller, SC 2019).
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_DEVICEUSE_H
#define GSOHC_TOOLS_GSOHC_PROFILE_DEVICEUSE_H

#include "tools/gsohc/profile/TraceReader.h"

namespace gsohc {

/// The nanoseconds between two kernels that were both queued in good time.
constexpr uint64_t KernelGap = 1000;

/// Adds the device's time, and the waited and the idle time, to the cost of
/// each site of \p Trace.
void addDeviceUse(const ProcessTrace &Trace,
                  llvm::MutableArrayRef<CallCost> BySite);

} // namespace gsohc

#endif
