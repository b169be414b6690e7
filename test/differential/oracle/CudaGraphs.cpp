//===- CudaGraphs.cpp - Stream capture and graphs -------------------------===//
//
// A graph is a chain of kernels, fills and copies, captured from one stream. Or
// it is a WHILE node, whose body is such a chain.
//
//===----------------------------------------------------------------------===//

#include "CudaGraphs.h"
#include "Machine.h"
#include "Trace.h"
#include <algorithm>
#include <map>
#include <span>
#include <vector>

using namespace oracle;

namespace {
struct Graph {
  std::vector<GraphNode> Nodes;
  bool Destroyed = false;
  /// For a WHILE node: its body, and the value that its handle stands for.
  cudaGraph_t Body = nullptr;
  unsigned *Condition = nullptr;
};
} // namespace

static std::map<const Stream *, Graph *> &captures() {
  static std::map<const Stream *, Graph *> InProgress;
  return InProgress;
}

/// By their handles.
static std::vector<unsigned *> &conditions() {
  static std::vector<unsigned *> All;
  return All;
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
  Capture->second->Nodes.push_back(std::move(Added));
  return true;
}

/// The last kernel of the body sets the condition, and counts as no work of the
/// program's. The steps run at once, without the host learning of it.
static cudaError_t repeat(const Graph &Loop, Stream &Target) {
  Machine &M = machine();
  const std::span Nodes(resolve(Loop.Body).Nodes);
  if (Nodes.empty() || !Nodes.back().Code)
    trace::stop("violation", "a WHILE node that nothing ends");
  const auto Step = Nodes.first(Nodes.size() - 1);
  while (*Loop.Condition) {
    if (M.rejectsAnyOf(std::ranges::count_if(Step, &GraphNode::isKernel)))
      return M.LastError = cudaErrorInvalidConfiguration;
    for (const GraphNode &Node : Step)
      Node.Issue(Target);
    M.enqueue(Target, OperationKind::Marker, Nodes.back().Code);
    M.Work.run(Target.Tail);
  }
  return M.status();
}

// The toolkit's header names the parameters in its own style.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cudaError_t cudaStreamBeginCapture(cudaStream_t Handle,
                                   cudaStreamCaptureMode /*Mode*/) {
  captures().try_emplace(&machine().resolve(Handle), new Graph);
  return machine().status();
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t Handle, cudaGraph_t Into,
                                          const cudaGraphNode_t * /*After*/,
                                          const cudaGraphEdgeData * /*Edges*/,
                                          size_t /*Count*/,
                                          cudaStreamCaptureMode /*Mode*/) {
  captures().try_emplace(&machine().resolve(Handle), &resolve(Into));
  return machine().status();
}

cudaError_t cudaGraphCreate(cudaGraph_t *Created, unsigned /*Flags*/) {
  *Created = reinterpret_cast<cudaGraph_t>(new Graph);
  return machine().status();
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *Handle,
                                             cudaGraph_t Owner, unsigned First,
                                             unsigned Flags) {
  resolve(Owner).Condition =
      new unsigned(Flags & cudaGraphCondAssignDefault ? First : 0);
  *Handle = conditions().size();
  conditions().push_back(resolve(Owner).Condition);
  return machine().status();
}

// The name that CUDA 12 has for it, where the header does not declare one.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
extern "C" cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t * /*Node*/,
                                           cudaGraph_t Owner,
                                           const cudaGraphNode_t * /*After*/,
                                           const cudaGraphEdgeData * /*Edges*/,
                                           size_t /*Count*/,
                                           cudaGraphNodeParams *Parameters) {
  if (Parameters->type != cudaGraphNodeTypeConditional ||
      Parameters->conditional.type != cudaGraphCondTypeWhile ||
      Parameters->conditional.size != 1)
    trace::stop("violation", "a node that is no WHILE node");
  Parameters->conditional.phGraph_out = &resolve(Owner).Body;
  return cudaGraphCreate(&resolve(Owner).Body, 0);
}

extern "C" void cudaGraphSetConditional(cudaGraphConditionalHandle Handle,
                                        unsigned Value) {
  *conditions().at(Handle) = Value;
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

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
  *Captured = reinterpret_cast<cudaGraph_t>(Capture.mapped());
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
                          {}, &GraphNode::isKernel, &GraphNode::isKernel))
    return machine().LastError = cudaErrorGraphExecUpdateFailure;
  resolve(Executable) = resolve(Captured);
  return machine().status();
}

/// A graph is launched whole, or not at all.
cudaError_t cudaGraphLaunch(cudaGraphExec_t Executable, cudaStream_t Handle) {
  Machine &M = machine();
  if (resolve(Executable).Body)
    return repeat(resolve(Executable), M.resolve(Handle));
  const std::vector<GraphNode> &Nodes = resolve(Executable).Nodes;
  if (M.rejectsAnyOf(std::ranges::count_if(Nodes, &GraphNode::isKernel)))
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
