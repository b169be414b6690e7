//===- FlagLoop.h - The class that the fix of a flag loop adds --*- C++ -*-===//
///
/// \file
/// The text goes into the user's file. Like LaunchBatches, it includes nothing.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_FLAGLOOP_H
#define GSOHC_CHECKS_LAUNCH_LOOP_FLAGLOOP_H

#include "llvm/ADT/StringRef.h"

namespace gsohc {

constexpr llvm::StringRef FlagClassName = "FlagLoop";
constexpr llvm::StringRef FlagClassText =
    R"(// Lets the device repeat a step for as long as a flag says so, in a CUDA graph.
// If that fails, or before CUDA 12.4, the host makes each step.
class FlagLoop {
public:
  enum Repeats { WhileSet, UntilSet };
  struct Flag {
    char *bytes, start[4];
    size_t size;
    bool is_reset, repeats_if_set;
  };

  explicit FlagLoop(Repeats repeats) { flag_.repeats_if_set = repeats == WhileSet; }
  FlagLoop(const FlagLoop &) = delete;
  ~FlagLoop() {
    if (exec_)
      cudaGraphExecDestroy(exec_);
    if (graph_)
      cudaGraphDestroy(graph_);
  }

  // Makes one step, or all that are left. Unless `start` is null, it points to
  // the value that the flag gets between two steps.
  template <typename Step>
  void run(const void *flag, size_t size, const void *start, Step step) {
    flag_.bytes = static_cast<char *>(const_cast<void *>(flag));
    flag_.size = size;
    flag_.is_reset = start != nullptr;
    if (start)
      memcpy(flag_.start, start, size);
    // A bad launch fails in its place, and a short loop needs no graph.
    if (++steps_ != 8 || cudaPeekAtLastError() != cudaSuccess || !repeat(step))
      step(0);
  }

private:
  template <typename Step> bool repeat(Step &step);

  Flag flag_ = {};
  size_t steps_ = 0;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t exec_ = nullptr;
};

#if CUDART_VERSION >= 12040
template <typename Flag>
static __global__ void decide_flag_loop(cudaGraphConditionalHandle loop, Flag flag) {
  bool is_set = false;
  for (size_t at = 0; at < flag.size; ++at)
    is_set |= flag.bytes[at] != 0;
  const bool repeats = is_set == flag.repeats_if_set;
  for (size_t at = 0; repeats && flag.is_reset && at < flag.size; ++at)
    flag.bytes[at] = flag.start[at];
  cudaGraphSetConditional(loop, repeats);
}

template <typename Step> bool FlagLoop::repeat(Step &step) {
#if CUDART_VERSION >= 13000
  const auto add_node = cudaGraphAddNode;
#else
  const auto add_node = cudaGraphAddNode_v2;
#endif
  cudaStream_t recorder = nullptr;
  cudaGraph_t body;
  cudaGraphNode_t node;
  cudaGraphNodeParams loop = {};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  bool is_running =
      cudaStreamCreateWithFlags(&recorder, cudaStreamNonBlocking) == cudaSuccess &&
      cudaGraphCreate(&graph_, 0) == cudaSuccess &&
      cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph_, 1,
                                       cudaGraphCondAssignDefault) == cudaSuccess &&
      add_node(&node, graph_, nullptr, nullptr, 0, &loop) == cudaSuccess &&
      cudaStreamBeginCaptureToGraph(recorder, loop.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                    cudaStreamCaptureModeThreadLocal) == cudaSuccess;
  if (is_running) {
    step(recorder);
    decide_flag_loop<Flag><<<1, 1, 0, recorder>>>(loop.conditional.handle, flag_);
    is_running = cudaStreamEndCapture(recorder, &body) == cudaSuccess &&
                 cudaPeekAtLastError() == cudaSuccess &&
                 cudaGraphInstantiateWithFlags(&exec_, graph_, 0) == cudaSuccess &&
                 cudaGraphLaunch(exec_, 0) == cudaSuccess;
  }
  if (recorder)
    cudaStreamDestroy(recorder);
  if (!is_running)
    cudaGetLastError();
  return is_running;
}
#else
template <typename Step> bool FlagLoop::repeat(Step &) { return false; }
#endif
)";

} // namespace gsohc

#endif
