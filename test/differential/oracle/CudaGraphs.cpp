//===- CudaGraphs.cpp - Stream capture and graphs -------------------------===//
//
// A graph is a chain of kernels, fills and copies, captured from one stream.
//
//===----------------------------------------------------------------------===//

#include "CudaGraphs.h"
#include "Machine.h"
#include "Trace.h"
#include <algorithm>
#include <map>
#include <vector>

using namespace oracle;

namespace {
struct Graph {
  std::vector<GraphNode> Nodes;
  bool Destroyed = false;
};
} // namespace

static std::map<const Stream *, Graph> &captures() {
  static std::map<const Stream *, Graph> InProgress;
  return InProgress;
}

static Graph &resolve(void *Handle) {
  Graph &Made = *static_cast<Graph *>(Handle);
  if (Made.Destroyed)
    trace::stop("violation", "use of a destroyed graph");
  return Made;
}

bool oracle::capture(const Stream &Target, GraphNode Added) {
  const auto Capture = captures().find(&Target);
  if (Capture == captures().end())
    return false;
  Capture->second.Nodes.push_back(std::move(Added));
  return true;
}

// The toolkit's header names the parameters in its own style.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cudaError_t cudaStreamBeginCapture(cudaStream_t Handle,
                                   cudaStreamCaptureMode /*Mode*/) {
  captures().try_emplace(&machine().resolve(Handle));
  return machine().status();
}

cudaError_t cudaStreamIsCapturing(cudaStream_t Handle,
                                  cudaStreamCaptureStatus *Status) {
  *Status = captures().contains(&machine().resolve(Handle))
                ? cudaStreamCaptureStatusActive
                : cudaStreamCaptureStatusNone;
  return machine().status();
}

cudaError_t cudaStreamEndCapture(cudaStream_t Handle, cudaGraph_t *Captured) {
  const auto Capture = captures().extract(&machine().resolve(Handle));
  if (!Capture)
    trace::stop("violation", "end of a capture that has not begun");
  *Captured = reinterpret_cast<cudaGraph_t>(new Graph(Capture.mapped()));
  return machine().status();
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Executable,
                                          cudaGraph_t Captured,
                                          unsigned long long /*Flags*/) {
  *Executable = reinterpret_cast<cudaGraphExec_t>(new Graph(resolve(Captured)));
  return machine().status();
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t Executable,
                                cudaGraph_t Captured,
                                cudaGraphExecUpdateResultInfo * /*Result*/) {
  if (!std::ranges::equal(resolve(Executable).Nodes, resolve(Captured).Nodes,
                          {}, &GraphNode::IsKernel, &GraphNode::IsKernel))
    return machine().LastError = cudaErrorGraphExecUpdateFailure;
  resolve(Executable) = resolve(Captured);
  return machine().status();
}

/// A graph is launched whole, or not at all.
cudaError_t cudaGraphLaunch(cudaGraphExec_t Executable, cudaStream_t Handle) {
  Machine &M = machine();
  const std::vector<GraphNode> &Nodes = resolve(Executable).Nodes;
  if (M.rejectsAnyOf(std::ranges::count_if(Nodes, &GraphNode::IsKernel)))
    return M.LastError = cudaErrorInvalidConfiguration;
  for (const GraphNode &Node : Nodes)
    Node.Issue(M.resolve(Handle));
  return M.status();
}

cudaError_t cudaGraphDestroy(cudaGraph_t Captured) {
  resolve(Captured).Destroyed = true;
  return machine().status();
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Executable) {
  resolve(Executable).Destroyed = true;
  return machine().status();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
