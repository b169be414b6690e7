//===- DriverThread.h - Calling the driver outside callbacks ----*- C++ -*-===//
///
/// \file
/// CUPTI does not support calls to the driver from a callback: they may wait
/// for a lock that the interrupted call holds. So one thread makes all the
/// profiler's calls, and a callback waits for it only for a limited time.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_PROFILER_DRIVERTHREAD_H
#define GSOHC_TOOLS_PROFILER_DRIVERTHREAD_H

#include "tools/profiler/TraceWriter.h"
#include <atomic>
#include <condition_variable>
#include <cuda.h>
#include <functional>
#include <memory>
#include <optional>

namespace gsohc::profiler {

/// Any thread may call these. It is never destroyed.
class DriverThread {
public:
  explicit DriverThread(TraceWriter &Out);

  /// Whether the caller is this thread, whose calls are not the program's.
  static bool isCurrent();

  /// What \p Task returns when it runs in \p Context, or nothing if that takes
  /// too long. The task may then outlive this call, so it must own its data.
  template <typename Function>
  auto ask(CUcontext Context, Function Task)
      -> std::optional<decltype(Task())> {
    const auto Answer = std::make_shared<decltype(Task())>();
    if (!run(Context, [Answer, Task] { *Answer = Task(); }))
      return std::nullopt;
    return *Answer;
  }

private:
  enum class Phase { Idle, Posted, Running };

  bool run(CUcontext Context, std::function<void()> Task);
  [[noreturn]] void serve();

  TraceWriter &Out;
  /// Held by the one caller that may post.
  std::mutex Turn;
  std::atomic<Phase> State = Phase::Idle;
  CUcontext JobContext = nullptr;
  std::function<void()> Job;

  std::mutex Sleep;
  std::condition_variable Woken;
};

} // namespace gsohc::profiler

#endif
