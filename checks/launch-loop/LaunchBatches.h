//===- LaunchBatches.h - The class that a graph fix adds --------*- C++ -*-===//
///
/// \file
/// The text goes into the user's file. It includes no header, since one of the
/// user's macros or names could clash with that.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_LAUNCHBATCHES_H
#define GSOHC_CHECKS_LAUNCH_LOOP_LAUNCHBATCHES_H

#include "llvm/ADT/StringRef.h"

namespace gsohc {

/// How many calls of `add` make a graph, and how many run at once beforehand.
/// Larger graphs take longer to build and gain no more. Two, three or four
/// buffers that take turns come full circle in one batch.
constexpr unsigned BatchSize = 12;

constexpr llvm::StringRef BatchClassName = "LaunchBatches";
constexpr llvm::StringRef BatchClassText =
    R"(// Collects launches, and hands them to the device in batches, as CUDA graphs.
// If that fails, or an error is pending, it makes the launches one by one.
class LaunchBatches {
public:
  LaunchBatches() { graphs_[1].count = BatchSize; }
  LaunchBatches(const LaunchBatches &) = delete;
  ~LaunchBatches() {
    flush();
    discard(graphs_[0]);
    discard(graphs_[1]);
    if (recorder_)
      cudaStreamDestroy(recorder_);
  }

  // Whatever differs from call to call has to be captured by value.
  template <typename Launches> void add(cudaStream_t stream, Launches launches) {
    constexpr bool fits = sizeof launches <= sizeof(Call::closure) &&
                          alignof(Launches) <= alignof(Call);
    // The first calls run at once, so that a bad launch fails in its place.
    const bool waits = fits && succeeded_ == BatchSize && is_healthy();
    if (!waits || stream != stream_)
      flush();
    stream_ = stream;
    if (!waits) {
      launches(stream);
      succeeded_ = is_healthy() ? succeeded_ % BatchSize + 1 : 0;
      return;
    }
    Call &call = calls_[count_++] = Call();
    call.run = [](void *closure, cudaStream_t target) {
      (*static_cast<Launches *>(closure))(target);
    };
    memcpy(call.closure, &launches, fits ? sizeof launches : 1);
    if (count_ == BatchSize)
      flush();
  }

  // Has to come ahead of any other use of the device.
  void flush() {
    if (count_ != 0 && !(uses_graphs_ && is_healthy() && replay()))
      run(stream_);
    count_ = 0;
  }

private:
  enum { BatchSize = 12 };
  struct Call {
    alignas(32) char closure[504];
    void (*run)(void *, cudaStream_t);
  };
  struct Graph {
    Call calls[BatchSize];
    int count = 0;
    cudaGraphExec_t exec = nullptr;
  };

  static bool is_healthy() { return cudaPeekAtLastError() == cudaSuccess; }

  static void discard(Graph &graph) {
    if (graph.exec)
      cudaGraphExecDestroy(graph.exec);
    graph.exec = nullptr;
  }

  static cudaError_t update(cudaGraphExec_t exec, cudaGraph_t recorded) {
#if CUDART_VERSION >= 12000
    cudaGraphExecUpdateResultInfo result;
    return cudaGraphExecUpdate(exec, recorded, &result);
#else
    cudaGraphNode_t node;
    cudaGraphExecUpdateResult result;
    return cudaGraphExecUpdate(exec, recorded, &node, &result);
#endif
  }

  void run(cudaStream_t target) {
    for (int at = 0; at < count_; ++at)
      calls_[at].run(calls_[at].closure, target);
  }

  bool replay() {
    // A short batch gets a graph once its length repeats.
    Graph &graph = graphs_[count_ == BatchSize];
    if (graph.count != count_) {
      discard(graph);
      graph.count = count_;
      return false;
    }
    const size_t bytes = count_ * sizeof(Call);
    const bool is_same = graph.exec && memcmp(graph.calls, calls_, bytes) == 0;
    memcpy(graph.calls, calls_, bytes);
    uses_graphs_ = (is_same || record(graph.exec)) &&
                   cudaGraphLaunch(graph.exec, stream_) == cudaSuccess;
    if (!uses_graphs_)
      cudaGetLastError();
    return uses_graphs_;
  }

  bool record(cudaGraphExec_t &exec) {
    cudaStreamCaptureStatus capturing;
    if (cudaStreamIsCapturing(stream_, &capturing) != cudaSuccess ||
        capturing != cudaStreamCaptureStatusNone ||
        (!recorder_ && cudaStreamCreateWithFlags(&recorder_, cudaStreamNonBlocking) != cudaSuccess) ||
        cudaStreamBeginCapture(recorder_, cudaStreamCaptureModeThreadLocal) != cudaSuccess)
      return false;
    run(recorder_);
    cudaGraph_t recorded = nullptr;
    const bool is_ready =
        cudaStreamEndCapture(recorder_, &recorded) == cudaSuccess && is_healthy() &&
        (exec ? update(exec, recorded)
              : cudaGraphInstantiateWithFlags(&exec, recorded, 0)) == cudaSuccess;
    if (recorded)
      cudaGraphDestroy(recorded);
    return is_ready;
  }

  Call calls_[BatchSize];
  Graph graphs_[2]; // For short batches, and for full ones.
  int count_ = 0, succeeded_ = 0;
  bool uses_graphs_ = true;
  cudaStream_t stream_ = nullptr, recorder_ = nullptr;
};
)";

} // namespace gsohc

#endif
