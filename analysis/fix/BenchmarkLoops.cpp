//===- BenchmarkLoops.cpp - Loops that are there to be timed --------------===//

#include "analysis/fix/BenchmarkLoops.h"

using namespace llvm;

namespace gsohc {

static bool isFollowedByTimer(Activation A, StatementId Loop) {
  const Context &Ctx = *A.Ctx;
  bool Found = false;
  if (A.end(Loop) != NoId)
    Ctx.F.explore(A.end(Loop), &Node::Successors, [&](NodeId Id) {
      Found |= Ctx.R.isTimer(Id);
      return !Found && !usesStream(Ctx.G[Id]);
    });
  return Found;
}

/// Whether the host has put a constant there since its function began.
static bool isReset(const Context &Ctx, NodeId Upload, const Access &Source) {
  bool IsFresh = true;
  Ctx.F.explore(Upload, &Node::Predecessors, [&](NodeId Id) {
    IsFresh &= Id != Ctx.G.instanceOf(Upload).First;
    return IsFresh && !(Ctx.M.evaluate(Id, Role::Stored).asConstant() &&
                        any_of(Ctx.E[Id].Host, [&](const Access &Set) {
                          return Set.Writes && Set.Bytes == Source.Bytes;
                        }));
  });
  return IsFresh;
}

bool repeatsToMeasure(const Body &B, Activation A, StatementId Loop) {
  const Context &Ctx = *A.Ctx;
  if (!isFollowedByTimer(A, Loop))
    return false;
  Footprint Counter, Uploaded, Downloaded;
  for (const NodeId Id : B.nodes(A, Loop)) {
    const Effect &Here = Ctx.E[Id];
    if (A.statementOf(Id) == Loop)
      for (const Access &Set : Here.Host)
        if (Set.Writes)
          Counter.add(Set);
    if (Ctx.G[Id].Op->copies() && Ctx.G[Id].In != A.In)
      for (const Access &End : Here.Ordered)
        if (any(End.Kind, HostVisible) &&
            (End.Writes || !isReset(Ctx, Id, End)))
          (End.Writes ? Downloaded : Uploaded).add(End);
  }
  return !Counter.empty() && !Downloaded.empty() &&
         !Downloaded.conflictsWith(Uploaded) &&
         B.allNodes(A, Loop, [&](NodeId Id) {
           return A.statementOf(Id) == Loop ||
                  !Counter.conflictsWith(Ctx.E[Id].Host);
         });
}

/// Whether the loop around the stream-ordered allocation \p Pooled is timed,
/// and launches one of \p Kernels.
static bool isRival(const Context &Ctx, NodeId Pooled,
                    const Contents &Kernels) {
  const Graph &G = Ctx.G;
  bool IsTimed = false, Launches = false;
  Ctx.F.explore(Pooled, &Node::Successors, [&](NodeId Id) {
    Launches |=
        G[Id].Kind == OperationKind::Launch &&
        any_of(Ctx.M.evaluate(Id, Role::Callee).Places,
               [&](const Place &P) { return is_contained(Kernels.Places, P); });
    IsTimed |= Ctx.R.isTimer(Id);
    return !Ctx.R.isTimer(Id) && !G[Id].Op->allocatesForDevice();
  });
  return IsTimed && Launches;
}

bool timesItsAllocations(const Body &B, Activation A, StatementId Loop) {
  const Context &Ctx = *A.Ctx;
  if (!isFollowedByTimer(A, Loop))
    return false;
  Contents Kernels;
  SmallVector<NodeId> Queued;
  for (const NodeId Id : B.nodes(A, Loop)) {
    if (Ctx.G[Id].Kind == OperationKind::Launch)
      Kernels.add(Ctx.M.evaluate(Id, Role::Callee));
    if (Ctx.E[Id].IsWork)
      Queued.push_back(Id);
  }
  // The first of two calls asks for the size of the workspace.
  if (Queued.size() == 2 && all_of(Queued, [&](NodeId Id) {
        return Ctx.G[Id].Kind == OperationKind::Library &&
               Ctx.G[Id].Op->Immediate == 0;
      }))
    return true;
  return any_of(Ctx.F.work(), [&](NodeId Id) {
    return Ctx.G[Id].Kind == OperationKind::Allocate &&
           !B.contains(Loop, A.statementOf(Id)) && isRival(Ctx, Id, Kernels);
  });
}

} // namespace gsohc
