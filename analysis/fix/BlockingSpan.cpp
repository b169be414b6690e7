//===- BlockingSpan.cpp - Statements that do nothing but block ------------===//

#include "analysis/fix/BlockingSpan.h"
#include "analysis/flow/Liveness.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gsohc {

/// Library code is mostly calls that the compiler folds away.
static constexpr double LibraryCost = 0.125;
static constexpr unsigned CheckStatementLimit = 2;

double costOf(const Graph &G, NodeId Id, NodeId Base) {
  if (G[Id].Op->Operands.empty())
    return 0;
  return G.weight(Id) / G.weight(Base) *
         (G.instanceOf(Id).code().isUserCode() ? 1 : LibraryCost);
}

SmallVector<NodeId> Makeup::plumbing() const {
  return to_vector(make_filter_range(
      Nodes, [&](NodeId Id) { return !is_contained(Blocking, Id); }));
}

bool Stall::blocks() const {
  return any_of(Makeups, [](const Makeup &M) { return !M.Blocking.empty(); });
}

bool Stall::onlyWaits() const {
  return all_of(Makeups, [](const Makeup &M) { return M.OnlyWaits; });
}

/// Whether a node may be part of a stall without being what it is about.
static bool isPlumbing(const Context &Ctx, NodeId Id, InstanceId In) {
  const Node &N = Ctx.G[Id];
  switch (N.Kind) {
  case OperationKind::Compute:
  case OperationKind::Call:
  case OperationKind::Branch:
  case OperationKind::Return:
    return true;
  case OperationKind::Jump:
    return N.In != In;
  case OperationKind::Allocate:
    return static_cast<MemoryKind>(N.Op->Immediate) == MemoryKind::Pageable;
  default:
    return false;
  }
}

std::optional<Makeup> findMakeup(const Body &B, Activation A, Span S,
                                 Subject About) {
  const Context &Ctx = *A.Ctx;
  const Graph &G = Ctx.G;
  Makeup Found;
  double Cost = 0;
  const NodeId End = S.Last == 0 ? A.instance().last() : A.end(S.Last);
  const bool IsPure = B.allNodes(A, S, [&](NodeId Id) {
    const Node &N = G[Id];
    if (Ctx.Err.isHandler(Id) && (End == NoId || !Ctx.Err.isHandler(End))) {
      Found.Jumps |= N.Kind == OperationKind::Jump && N.In == A.In;
      // A wait in a handler stays where it is.
      return End != NoId || !(N.Op->*About)();
    }
    if (End == NoId || Ctx.Err.isHandler(End))
      return false;
    // These go with the text in every build.
    if (G.settingAt(Id) || N.Op->has(OperationFlag::ChecksStatus))
      return true;
    if (G.has(Id, OperationFlag::Conditional | OperationFlag::Parallel))
      return false;
    Found.Nodes.push_back(Id);
    if (!(N.Op->*About)() && N.Kind != OperationKind::LastError) {
      Cost += costOf(G, Id, End);
      // The `return` of a wrapper is plumbing too.
      return isPlumbing(Ctx, Id, S.Last == 0 ? NoId : A.In);
    }
    const Handling Check = Ctx.Err.handling(Id);
    const NodeId Test = Ctx.Err.test(Id);
    Found.Check = Found.Check.joined(Check);
    Found.IsOpen |= Test != NoId && !B.contains(S, A.statementOf(Test));
    if (N.Kind == OperationKind::LastError) {
      Found.LastErrors.push_back(Id);
      Found.LastErrorCheck = Found.LastErrorCheck.joined(Check);
      return static_cast<bool>(Check);
    }
    Found.Blocking.push_back(Id);
    Found.OnlyWaits &= isSync(N.Kind);
    return true;
  });
  // A loop over streams or buffers is still a stall.
  const bool Loops = any_of(
      Found.Blocking, [&](NodeId Id) { return G.weight(Id) > G.weight(End); });
  if (!IsPure || (Cost >= WorkThreshold && !Loops))
    return std::nullopt;
  return Found;
}

std::optional<Stall> findStall(const Body &B, Span S, Subject About) {
  if (any_of(B.statements(S),
             [&](StatementId Id) {
               return B[Id].DeclaresGuard || B[Id].Kind == StatementKind::Label;
             }) ||
      any_of(seq(S.First, B[S.Last].AfterLast), [&](StatementId Id) {
        return B[Id].IsFixed || B[Id].HasDirectives;
      }))
    return std::nullopt;
  Stall Found{S};
  for (const Activation A : B.Activations) {
    std::optional<Makeup> Made = findMakeup(B, A, S, About);
    if (!Made)
      return std::nullopt;
    Found.Makeups.push_back(std::move(*Made));
  }
  return Found;
}

std::optional<Stall> findStallFrom(const Body &B, StatementId First,
                                   Subject About) {
  Span S(First);
  for (unsigned Added = 0; Added <= CheckStatementLimit && S.Last != NoId;
       ++Added, S.Last = B.adjacent(S.Last)) {
    std::optional<Stall> Found = findStall(B, S, About);
    if (!Found ||
        none_of(Found->Makeups, [](const Makeup &M) { return M.IsOpen; }))
      return Found;
  }
  return std::nullopt;
}

std::optional<Stall> findLastErrorCheck(const Body &B, Span Waits) {
  const StatementId Next = B.adjacent(Waits.Last);
  std::optional<Stall> Check =
      Next == NoId ? std::nullopt : findStallFrom(B, Next);
  if (Check && !Check->blocks() && any_of(Check->Makeups, [](const Makeup &M) {
        return !M.LastErrors.empty();
      }))
    return Check;
  return std::nullopt;
}

Footprint liveWrites(const Context &Ctx, ArrayRef<NodeId> Nodes, NodeId Point) {
  Footprint Live;
  if (Point == NoId)
    return Live;
  const Footprint Touched = Ctx.E.footprint(Nodes);
  for (const ObjectId Id : Ctx.E.lastingWrites(Nodes))
    if (!isDead(Ctx.G, Ctx.M, Id, Ctx.G[Point].Successors))
      for (const Access &A : Touched.of(Id))
        if (A.Writes)
          Live.add(A);
  return Live;
}

Footprint inputsOf(const Context &Ctx, ArrayRef<NodeId> Nodes,
                   const Footprint &Live) {
  const Footprint Touched = Ctx.E.footprint(Nodes);
  Footprint Inputs;
  for (const Access &Read : Touched)
    if (!Read.Writes && (!Live.of(Read.object()).empty() ||
                         none_of(Touched.of(Read.object()),
                                 [](const Access &A) { return A.Writes; })))
      Inputs.add(Read);
  return Inputs;
}

} // namespace gsohc
