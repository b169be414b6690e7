//===- BlockingSpan.cpp - Statements that do nothing but block ------------===//

#include "analysis/fix/BlockingSpan.h"
#include "analysis/flow/Liveness.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gsohc {

static constexpr unsigned CheckStatementLimit = 2;

double costOf(const InlinedCFG &Graph, NodeId Id, NodeId Base) {
  if (Graph[Id].Op->Operands.empty())
    return 0;
  return Graph.weight(Id) / Graph.weight(Base) *
         (Graph.instanceOf(Id).code().isUserCode() ? 1 : LibraryCost);
}

SmallVector<NodeId> SpanEffects::plumbing() const {
  return to_vector(make_filter_range(
      Nodes, [&](NodeId Id) { return !is_contained(Blocking, Id); }));
}

Footprint SpanEffects::inputs(const RootAnalysis &Root, ArrayRef<NodeId> Some,
                              const Footprint &Live) const {
  return inputsOf(Root, to_vector(concat<const NodeId>(Some, Handlers)), Live);
}

bool BlockingSpan::blocks() const {
  return any_of(EffectsByContext,
                [](const SpanEffects &Made) { return !Made.Blocking.empty(); });
}

bool BlockingSpan::onlyWaits() const {
  return all_of(EffectsByContext,
                [](const SpanEffects &Made) { return Made.OnlyWaits; });
}

/// Whether a node may be part of a blocking span without being what it is
/// about.
static bool isPlumbing(const RootAnalysis &Root, NodeId Id, InstanceId In) {
  const Node &N = Root.Graph[Id];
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

static std::nullopt_t fail(Mismatch *Failure, Mismatch Found) {
  if (Failure)
    *Failure = Found;
  return std::nullopt;
}

std::optional<SpanEffects> findSpanEffects(const SourceFunction &Body,
                                           CallContext Context, Span S,
                                           Subject About, Mismatch *Failure) {
  const RootAnalysis &Root = *Context.Root;
  const InlinedCFG &Graph = Root.Graph;
  SpanEffects Found;
  double Cost = 0;
  const NodeId End =
      S.Last == 0 ? Context.instance().last() : Context.end(S.Last);
  auto Add = [&](NodeId Id) {
    const Node &N = Graph[Id];
    if (Root.Statuses.isHandler(Id) &&
        (End == NoId || !Root.Statuses.isHandler(End))) {
      Found.Jumps |= N.Kind == OperationKind::Jump && N.In == Context.In;
      if (N.Kind != OperationKind::Output && !callsRuntime(N) &&
          !N.Op->find(Role::Released))
        Found.Handlers.push_back(Id);
      // A wait in a handler stays where it is.
      return End == NoId && (N.Op->*About)() ? Cause::InHandler : Cause::None;
    }
    if (End == NoId)
      return Cause::LeavesStatement;
    if (Root.Statuses.isHandler(End))
      return Cause::InHandler;
    // These go with the text in every build.
    if (Graph.settingAt(Id) || N.Op->has(OperationFlag::ChecksStatus))
      return Cause::None;
    if (Root.Semantics.isParallel(Id))
      return Cause::ParallelCall;
    if (any(Graph.instanceOf(Id).Inherited, OperationFlag::Conditional))
      return Cause::PastLimit;
    if (Graph.has(Id, OperationFlag::Conditional))
      return Cause::ConditionalCall;
    Found.Nodes.push_back(Id);
    if (!(N.Op->*About)() && N.Kind != OperationKind::LastError) {
      Cost += costOf(Graph, Id, End);
      // The `return` of a wrapper is plumbing too.
      return isPlumbing(Root, Id, S.Last == 0 ? NoId : Context.In)
                 ? Cause::None
                 : Cause::MixedStatement;
    }
    const FailureAction Check = Root.Statuses.handling(Id);
    const NodeId Test = Root.Statuses.test(Id);
    Found.Check = Found.Check.joined(Check);
    Found.IsOpen |=
        Test != NoId && !Body.contains(S, Context.statementOf(Test));
    if (N.Kind == OperationKind::LastError) {
      Found.LastErrors.push_back(Id);
      Found.LastErrorCheck = Found.LastErrorCheck.joined(Check);
      return Check ? Cause::None : Cause::ClearsLastError;
    }
    Found.Blocking.push_back(Id);
    Found.OnlyWaits &= isSync(N.Kind);
    return Cause::None;
  };
  Mismatch Misfit;
  if (!Body.allNodes(Context, S, [&](NodeId Id) {
        Misfit = {Add(Id), &Root, Id};
        return Misfit.Why == Cause::None;
      }))
    return fail(Failure, Misfit);
  // A loop over streams or buffers is still a blocking span.
  const bool Loops = any_of(Found.Blocking, [&](NodeId Id) {
    return Graph.weight(Id) > Graph.weight(End);
  });
  if (Cost >= WorkThreshold && !Loops)
    return fail(Failure, {Cause::HeavyStatement});
  return Found;
}

std::optional<BlockingSpan> findBlockingSpan(const SourceFunction &Body, Span S,
                                             Subject About, Mismatch *Failure) {
  for (const StatementId Id : Body.statements(S)) {
    if (Body[Id].DeclaresGuard)
      return fail(Failure, {Cause::DeclaresGuard});
    if (Body[Id].Kind == StatementKind::Label)
      return fail(Failure, {Cause::TiedToPlace});
  }
  if (any_of(seq(S.First, Body[S.Last].AfterLast), [&](StatementId Id) {
        return Body[Id].IsFixed || Body[Id].HasDirectives;
      }))
    return fail(Failure, {Cause::TiedToPlace});
  BlockingSpan Found{S};
  for (const CallContext Context : Body.Contexts) {
    std::optional<SpanEffects> Made =
        findSpanEffects(Body, Context, S, About, Failure);
    if (!Made)
      return std::nullopt;
    Found.EffectsByContext.push_back(std::move(*Made));
  }
  return Found;
}

std::optional<BlockingSpan> findBlockingSpanFrom(const SourceFunction &Body,
                                                 StatementId First,
                                                 Subject About,
                                                 Mismatch *Failure) {
  Span S(First);
  for (unsigned Added = 0; Added <= CheckStatementLimit && S.Last != NoId;
       ++Added, S.Last = Body.adjacent(S.Last)) {
    std::optional<BlockingSpan> Found =
        findBlockingSpan(Body, S, About, Failure);
    if (!Found && Added > 0)
      break;
    if (!Found || none_of(Found->EffectsByContext,
                          [](const SpanEffects &Made) { return Made.IsOpen; }))
      return Found;
  }
  return fail(Failure, {Cause::StatusTestedLater});
}

std::optional<BlockingSpan> findLastErrorCheck(const SourceFunction &Body,
                                               Span Waits) {
  const StatementId Next = Body.adjacent(Waits.Last);
  std::optional<BlockingSpan> Check =
      Next == NoId ? std::nullopt : findBlockingSpanFrom(Body, Next);
  if (Check && !Check->blocks() &&
      any_of(Check->EffectsByContext,
             [](const SpanEffects &Made) { return !Made.LastErrors.empty(); }))
    return Check;
  return std::nullopt;
}

Footprint liveWrites(const RootAnalysis &Root, ArrayRef<NodeId> Nodes,
                     NodeId Point) {
  Footprint Live;
  if (Point == NoId)
    return Live;
  const Footprint Touched = Root.Effects.footprint(Nodes);
  for (const ObjectId Id : Root.Effects.lastingWrites(Nodes))
    if (!isDead(Root.Graph, Root.Memory, Id, Root.Graph[Point].Successors))
      for (const Access &A : Touched.of(Id))
        if (A.Writes)
          Live.add(A);
  return Live;
}

Footprint inputsOf(const RootAnalysis &Root, ArrayRef<NodeId> Nodes,
                   const Footprint &Live) {
  const Footprint Touched = Root.Effects.footprint(Nodes);
  Footprint Inputs;
  for (const Access &Read : Touched)
    if (!Read.Writes && (!Live.of(Read.object()).empty() ||
                         none_of(Touched.of(Read.object()),
                                 [](const Access &A) { return A.Writes; })))
      Inputs.add(Read);
  return Inputs;
}

} // namespace gsohc
