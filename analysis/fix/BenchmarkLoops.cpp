//===- BenchmarkLoops.cpp - Loops that are there to be timed --------------===//

#include "analysis/fix/BenchmarkLoops.h"

using namespace llvm;

namespace gsohc {

static bool isFollowedByTimer(CallContext Context, StatementId Loop) {
  const RootAnalysis &Root = *Context.Root;
  bool Found = false;
  if (Context.end(Loop) != NoId)
    Root.InFlight.explore(Context.end(Loop), &Node::Successors, [&](NodeId Id) {
      Found |= Root.Semantics.isTimer(Id);
      return !Found && !usesStream(Root.Graph[Id]);
    });
  return Found;
}

/// Whether the host has put a constant there since its function began.
static bool isReset(const RootAnalysis &Root, NodeId Upload,
                    const Access &Source) {
  bool IsFresh = true;
  Root.InFlight.explore(Upload, &Node::Predecessors, [&](NodeId Id) {
    IsFresh &= Id != Root.Graph.instanceOf(Upload).First;
    return IsFresh && !(Root.Memory.evaluate(Id, Role::Stored).asConstant() &&
                        any_of(Root.Effects[Id].Host, [&](const Access &Set) {
                          return Set.Writes && Set.Bytes == Source.Bytes;
                        }));
  });
  return IsFresh;
}

bool repeatsToMeasure(const SourceFunction &Body, CallContext Context,
                      StatementId Loop) {
  const RootAnalysis &Root = *Context.Root;
  if (!isFollowedByTimer(Context, Loop))
    return false;
  Footprint Counter, Uploaded, Downloaded;
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Effect &Here = Root.Effects[Id];
    if (Context.statementOf(Id) == Loop)
      for (const Access &Set : Here.Host)
        if (Set.Writes)
          Counter.add(Set);
    if (Root.Graph[Id].Op->copies() && Root.Graph[Id].In != Context.In)
      for (const Access &End : Here.Ordered)
        if (any(End.Kind, HostVisible) &&
            (End.Writes || !isReset(Root, Id, End)))
          (End.Writes ? Downloaded : Uploaded).add(End);
  }
  return !Counter.empty() && !Downloaded.empty() &&
         !Downloaded.conflictsWith(Uploaded) &&
         Body.allNodes(Context, Loop, [&](NodeId Id) {
           return Context.statementOf(Id) == Loop ||
                  !Counter.conflictsWith(Root.Effects[Id].Host);
         });
}

/// Whether the loop around the stream-ordered allocation \p Pooled is timed,
/// and launches one of \p Kernels.
static bool isRival(const RootAnalysis &Root, NodeId Pooled,
                    const Contents &Kernels) {
  const InlinedCFG &Graph = Root.Graph;
  bool IsTimed = false, Launches = false;
  Root.InFlight.explore(Pooled, &Node::Successors, [&](NodeId Id) {
    Launches |=
        Graph[Id].Kind == OperationKind::Launch &&
        any_of(Root.Memory.evaluate(Id, Role::Callee).Places,
               [&](const Place &P) { return is_contained(Kernels.Places, P); });
    IsTimed |= Root.Semantics.isTimer(Id);
    return !Root.Semantics.isTimer(Id) && !Graph[Id].Op->allocatesForDevice();
  });
  return IsTimed && Launches;
}

bool timesItsAllocations(const SourceFunction &Body, CallContext Context,
                         StatementId Loop) {
  const RootAnalysis &Root = *Context.Root;
  if (!isFollowedByTimer(Context, Loop))
    return false;
  Contents Kernels;
  SmallVector<NodeId> Queued;
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    if (Root.Graph[Id].Kind == OperationKind::Launch)
      Kernels.add(Root.Memory.evaluate(Id, Role::Callee));
    if (Root.Effects[Id].IsWork)
      Queued.push_back(Id);
  }
  // The first of two calls asks for the size of the workspace.
  if (Queued.size() == 2 && all_of(Queued, [&](NodeId Id) {
        return Root.Graph[Id].Kind == OperationKind::Library &&
               Root.Graph[Id].Op->Immediate == 0;
      }))
    return true;
  return any_of(Root.InFlight.work(), [&](NodeId Id) {
    return Root.Graph[Id].Kind == OperationKind::Allocate &&
           !Body.contains(Loop, Context.statementOf(Id)) &&
           isRival(Root, Id, Kernels);
  });
}

} // namespace gsohc
