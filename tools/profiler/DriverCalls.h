//===- DriverCalls.h - What the driver's functions do -----------*- C++ -*-===//
///
/// \file
/// The runtime, linked statically or not, and the libraries all call the
/// driver, so its functions are the only ones that need to be understood.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_PROFILER_DRIVERCALLS_H
#define GSOHC_TOOLS_PROFILER_DRIVERCALLS_H

#include "tools/profiler/DriverThread.h"
#include <cupti.h>
#include <vector>

namespace gsohc::profiler {

enum class Role {
  /// A synchronization, or a free, which implies one.
  Wait,
  Copy,
  AsyncCopy,
  /// Other work for a stream.
  Enqueue,
  /// It takes time on the host alone, as an allocation does.
  Host,
  /// It loads code, and may compile it.
  Load,
  CreateContext,
  DestroyContext,
  // These are followed, but not recorded.
  DestroyStream,
  BeginCapture,
  EndCapture
};

/// One end of a copy. An array has no address.
struct CopyEnd {
  enum MemoryKind { Device, Pinned, Pageable };

  CUdeviceptr Address = 0;
  MemoryKind Memory = Device;
  /// Tells apart the allocations that have had one address.
  unsigned long long Allocation = 0;
  /// Whether there are as many bytes in a row as the copy takes.
  bool IsContiguous = false;
};

struct DriverCall {
  Role Does = Role::Host;
  /// Never null. A per-thread default stream has no handle in other threads,
  /// so the legacy stream, which waits for it, stands in.
  CUstream Stream = CU_STREAM_LEGACY;
  CopyEnd To;
  CopyEnd From;
  size_t Bytes = 0;

  bool isCopy() const { return Does == Role::Copy || Does == Role::AsyncCopy; }
  /// Whether it may wait for earlier work.
  bool blocks() const;
  /// Whether it leaves work behind for its stream.
  bool enqueues() const {
    return Does == Role::Enqueue || Does == Role::AsyncCopy ||
           (Does == Role::Copy && !blocks());
  }
};

/// The functions that describeCall knows.
std::vector<CUpti_CallbackId> knownCalls();

/// Asks the driver about the pointers of a copy.
DriverCall describeCall(CUpti_CallbackId Id, const CUpti_CallbackData &Data,
                        DriverThread &Driver);

} // namespace gsohc::profiler

#endif
