//===- Streams.h - Whether the device has work left -------------*- C++ -*-===//
///
/// \file
/// Queries the streams that were given work. CUPTI's records of kernels say
/// more, but they come late, and not at all if the program is killed.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_PROFILER_STREAMS_H
#define GSOHC_TOOLS_PROFILER_STREAMS_H

#include "tools/profiler/DriverThread.h"
#include <vector>

namespace gsohc::profiler {

/// Any thread may call these. A context is named by its number in CUPTI.
class Streams {
public:
  explicit Streams(DriverThread &Driver) : Driver(Driver) {}

  void addWork(uint32_t Context, CUstream Stream);
  /// False during a capture, which a query would break.
  bool isBusy(CUcontext Handle, uint32_t Context);
  /// What cuStreamQuery says; nothing during a capture, or without an answer.
  std::optional<CUresult> query(CUcontext Handle, CUstream Stream);

  /// These come before the handles become invalid.
  void forget(CUstream Stream);
  void forgetAll();

  void beginCapture();
  void endCapture();

private:
  struct Queue {
    uint32_t Context = 0;
    CUstream Stream = nullptr;

    bool operator==(const Queue &) const = default;
  };

  std::optional<CUresult> queryLocked(CUcontext Handle, CUstream Stream);

  DriverThread &Driver;
  std::mutex Guard;
  /// Those that have had work since they were last seen idle.
  std::vector<Queue> Working;
  unsigned NumCaptures = 0;
};

} // namespace gsohc::profiler

#endif
