//===- Deferral.cpp - Statements whose launches can wait ------------------===//

#include "checks/launch-loop/Deferral.h"

using namespace llvm;

namespace gsohc {

bool isBatchedWork(const Node &N) {
  return N.Kind == OperationKind::Launch || N.Kind == OperationKind::Fill ||
         N.Kind == OperationKind::Copy;
}

/// Whether a user's function has calls that are out of reach for now. An edit
/// that passes them by would break once a constant is changed.
static bool hasDormantCalls(const InlinedCFG &Graph, InstanceId Id) {
  const Instance &In = Graph.instance(Id);
  return In.code().isUserCode() &&
         any_of(seq_inclusive(In.First, In.last()), [&](NodeId At) {
           return Graph[At].Rank == NoId &&
                  (callsRuntime(Graph[At]) ||
                   Graph[At].Kind == OperationKind::Call);
         });
}

static Cause whyNodeStays(CallContext Context, StatementId In, NodeId Id) {
  const RootAnalysis &Root = *Context.Root;
  const Node &N = Root.Graph[Id];
  if (Root.Statuses.isFatal(Id) && !callsRuntime(N))
    return {};
  if (isPlainCode(N.Kind)) {
    const bool Leaves = N.Kind == OperationKind::Jump && N.In == Context.In;
    return Leaves || N.Kind == OperationKind::Allocate ||
                   N.Op->has(OperationFlag::ChecksStatus) ||
                   Root.Graph.has(Id, OperationFlag::Parallel)
               ? Cause::LoopDoesMore
               : Cause::None;
  }
  if (!isBatchedWork(N) && N.Kind != OperationKind::LastError)
    return Cause::LoopDoesMore;
  if (!Root.Semantics.isTrusted(Id))
    return Cause::ConditionalCall;
  if (N.Kind != OperationKind::Launch &&
      Root.Effects[Id].Ordered.touches(HostVisible))
    return Cause::MayBeHostMemory;
  // A destructor may be the one to run the check.
  const FailureAction Check = Root.Statuses.handling(Id);
  const bool Exits = Check.Kind == FailureAction::Exits && Check.Variant == 0 &&
                     Context.statementOf(Root.Statuses.test(Id)) == In;
  return Exits || (!Check && isBatchedWork(N)) ? Cause::None
                                               : Cause::CheckDependsOnLoop;
}

std::optional<Obstacle> whyNotDeferrable(const SourceFunction &Body,
                                         CallContext Context, StatementId Id) {
  const RootAnalysis &Root = *Context.Root;
  SmallVector<NodeId> Nodes = Body.nodes(Context, Id);
  if (Nodes.empty())
    return std::nullopt;
  const NodeId First = Nodes.front();
  for (const NodeId At : Nodes) {
    if (const Cause Why = whyNodeStays(Context, Id, At); Why != Cause::None)
      return Obstacle{At, Why};
    if (!Root.Statuses.isFatal(At) &&
        any_of(Root.Graph[At].Callees, [&](InstanceId Callee) {
          return Root.Graph.instance(Callee).Def->UsesDevice &&
                 hasDormantCalls(Root.Graph, Callee);
        }))
      return Obstacle{At, Cause::ConditionalCall};
  }
  if (Body[Id].IsFixed || !Body[Id].Declares.empty())
    return Obstacle{First, Cause::NotDeferrable};
  erase_if(Nodes, [&](NodeId At) {
    return Root.Statuses.isFatal(At) || usesStream(Root.Graph[At]);
  });
  if (!Root.Effects.lastingWrites(Nodes).empty())
    return Obstacle{First, Cause::SetsVariable};
  return std::nullopt;
}

bool needsLaunches(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  // Once a call has failed, nothing is queued, or the device takes no work.
  if (Root.Statuses.isHandler(Id) || N.Kind == OperationKind::LastError)
    return false;
  // The host may be watching memory for a kernel to set it.
  return !isPlainCode(N.Kind) || N.Op->has(OperationFlag::ReturnsStatus) ||
         any_of(Root.Effects[Id].Host, [](const Access &A) {
           return A.object() != PointsTo::Unknown &&
                  any(A.Kind, MemoryKind::Pinned | MemoryKind::Managed);
         });
}

/// What the host reads for the nodes, other than the variables that they set
/// for themselves. A report of an error counts only if it names a variable.
static Footprint findInputs(const RootAnalysis &Root, ArrayRef<NodeId> Nodes) {
  Footprint Touched, Inputs;
  for (const NodeId Id : Nodes)
    for (const Access &A : Root.Effects[Id].Host)
      if (any(A.Kind, HostVisible) &&
          (!Root.Statuses.isFatal(Id) || Root.Memory[A.object()].In != NoId))
        Touched.add(A);
  for (const Access &Read : Touched)
    if (none_of(Touched.of(Read.object()),
                [](const Access &A) { return A.Writes; }))
      Inputs.add(Read);
  return Inputs;
}

/// Whether the nodes get at a variable by its name alone, so that a lambda's
/// copy stands in for it everywhere.
static bool isOnlyNamed(const RootAnalysis &Root, ArrayRef<NodeId> Nodes,
                        const Footprint &Inputs, ObjectId Variable) {
  auto PointsToIt = [&](const auto &Cell) {
    return any_of(Cell.second.Places,
                  [&](const Place &P) { return P.Object == Variable; });
  };
  return !Root.Memory[Variable].IsEscaped &&
         none_of(Inputs,
                 [&](const Access &Read) {
                   return any_of(Root.Memory[Read.object()].Cells, PointsToIt);
                 }) &&
         all_of(Nodes, [&](NodeId Id) {
           return Root.Effects[Id].Ordered.of(Variable).empty();
         });
}

static bool isCopyable(const SourceFunction &Body, StatementId Id,
                       StringRef Name) {
  return Name != Function::Unspellable &&
         all_of(Body.Definitions, [&](const Definition *Each) {
           return all_of(
               Each->Code.Statements[Id].Captures, [&](CapturedLocal Named) {
                 return Named.IsCopyable ||
                        (Named.Variable != NoId &&
                         Each->Code.Variables[Named.Variable] != Name);
               });
         });
}

/// A launch fails for its shape, and not for its arguments.
static bool mayFailFor(const SourceFunction &Body, CallContext Context,
                       NodeId Id, const Footprint &Copied) {
  const RootAnalysis &Root = *Context.Root;
  const StatementId In = Context.statementOf(Id);
  if (!findInputs(Root, Body.nodes(Context, In)).conflictsWith(Copied))
    return false;
  const ApiText *Text = Context.textOf(Id);
  Footprint Shape;
  return !Text || Text->Whole.Begin != Body[In].Begin ||
         !hasForm(Root.Graph, Id, CallForm::Launch) ||
         !Root.Values.addLoads(Context.In, detailsOf(Root.Graph, Id)->Value,
                               Shape) ||
         Shape.conflictsWith(Copied);
}

/// A node of the loop that may change some of \p Inputs, or NoId.
static NodeId findChange(const RootAnalysis &Root, ArrayRef<NodeId> Loop,
                         const Footprint &Inputs) {
  // Without a wait, the host cannot read what a kernel writes but by a race.
  const bool Waits = any_of(Loop, [&](NodeId Id) {
    return Root.Graph[Id].Op->blocks() ||
           Root.Graph[Id].Op->has(OperationFlag::MayBlock) ||
           Root.Semantics.startsUnseenWork(Id);
  });
  const NodeId *Found = find_if(Loop, [&](NodeId Id) {
    return !Root.Statuses.isFatal(Id) &&
           (Root.Effects[Id].Host.conflictsWith(Inputs) ||
            (Waits &&
             Root.Effects[Id].Ordered.conflictsWith(Inputs, HostVisible)));
  });
  return Found == Loop.end() ? NoId : *Found;
}

std::optional<Obstacle> findCopies(const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   Span S, Copies &Found) {
  const RootAnalysis &Root = *Context.Root;
  const SmallVector<NodeId> All = Body.nodes(Context, Loop),
                            Own = Body.nodes(Context, S);
  if (Own.empty())
    return std::nullopt;
  const Footprint Inputs = findInputs(Root, Own);
  Footprint Copied;
  for (const StatementId Id : Body.statements(S))
    for (const CapturedLocal Named : Context.code().Statements[Id].Captures) {
      if (Named.Variable == NoId)
        return Obstacle{Own.front(), Cause::NotDeferrable};
      const StringRef Name = Context.code().Variables[Named.Variable];
      const ObjectId Held = Root.Memory.variable(Context.In, Named.Variable);
      Footprint Read;
      Read.add(Root.Memory, Range{{Held}}, /*Writes=*/false);
      const bool IsLoops = any_of(seq(Loop, Id), [&](StatementId Earlier) {
        return is_contained(Body[Earlier].Declares, Name);
      });
      if (!IsLoops && findChange(Root, All, Read) == NoId)
        continue;
      if (!isCopyable(Body, Id, Name) ||
          !isOnlyNamed(Root, Own, Inputs, Held)) {
        // Its other members may change without harm.
        if (!IsLoops)
          continue;
        return Obstacle{Own.front(), Cause::UsesLoopName};
      }
      Copied.add(Root.Memory, Range{{Held}}, /*Writes=*/true);
      Found.Names.insert(Name);
      Found.AreLent |= !Body[Id].Calls.empty() || any_of(Own, [&](NodeId At) {
        return Root.Graph[At].In != Context.In &&
               !Root.Effects[At].Host.of(Held).empty();
      });
    }

  Footprint Shared;
  for (const Access &Read : Inputs)
    if (Copied.of(Read.object()).empty())
      Shared.add(Read);
  if (const NodeId Change = findChange(Root, All, Shared); Change != NoId)
    return Obstacle{Change, Cause::ArgumentsChange};
  for (const NodeId Id : Own)
    if (isBatchedWork(Root.Graph[Id]) && mayFailFor(Body, Context, Id, Copied))
      Found.MayFail = Id;
  return std::nullopt;
}

} // namespace gsohc
