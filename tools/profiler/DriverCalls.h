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

/// The bytes in a row, the rows in a layer, and the layers of a copy.
struct CopyShape {
  size_t Width = 0, Height = 1, Depth = 1;

  size_t bytes() const { return Width * Height * Depth; }
  auto operator<=>(const CopyShape &) const = default;
};

/// One end of a copy. An array has no address.
struct CopyEnd {
  enum MemoryKind { Device, Pinned, Pageable };

  CUdeviceptr Address = 0;
  /// The bytes from one row, and from one layer, to the next.
  size_t RowPitch = 0, LayerPitch = 0;
  MemoryKind Memory = Device;
  /// Tells apart the allocations that have had one address.
  unsigned long long Allocation = 0;
  /// Whether all the bytes that the copy takes are there.
  bool IsReadable = false;

  /// The end that starts so many bytes, rows and layers further on.
  CopyEnd at(size_t X, size_t Y, size_t Z) const {
    CopyEnd Moved = *this;
    if (Address)
      Moved.Address += X + Y * RowPitch + Z * LayerPitch;
    return Moved;
  }
  auto operator<=>(const CopyEnd &) const = default;
};

struct DriverCall {
  Role Does = Role::Host;
  /// Never null. A per-thread default stream has no handle in other threads,
  /// so the legacy stream, which waits for it, stands in.
  CUstream Stream = CU_STREAM_LEGACY;
  CopyEnd To;
  CopyEnd From;
  CopyShape Shape;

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
