//===- PoolFix.cpp - Scratch memory from the pool of a stream -------------===//

#include "checks/implicit-sync/PoolFix.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/link/Traversal.h"
#include "checks/implicit-sync/BufferCalls.h"

using namespace llvm;

namespace gsohc {

namespace {

class PoolPlanner {
public:
  /// Takes the buffers that \p Block allocates and frees.
  PoolPlanner(FixPlanner &Fixes, const SourceFunction &Owner,
              StatementId Block);

  bool takes(StatementId Allocation) const;
  std::optional<Objection> plan(BufferTrial &Trial, std::vector<Edit> &Edits);

private:
  std::optional<Obstacle> findStream(const BufferCalls &Buffer, size_t Index,
                                     HandleKey &Key);
  bool isOwn(const RootAnalysis &Root, NodeId Id) const;
  std::optional<Obstacle> whyMemoryIsNeeded(const RootAnalysis &Root,
                                            NodeId Free, HandleKey Key) const;

  FixPlanner &Fixes;
  const SourceFunction &Owner;
  std::vector<BufferCalls> Buffers;
  /// The one stream of all their work, as the function can write it.
  std::string Stream;
};

} // namespace

PoolPlanner::PoolPlanner(FixPlanner &Fixes, const SourceFunction &Owner,
                         StatementId Block)
    : Fixes(Fixes), Owner(Owner) {
  for (StatementId Id = Block + 1; Id != NoId; Id = Owner.next(Id))
    if (std::optional<BufferCalls> Found = BufferCalls::find(Owner, Id))
      Buffers.push_back(std::move(*Found));
}

bool PoolPlanner::takes(StatementId Allocation) const {
  return any_of(Buffers, [&](const BufferCalls &Buffer) {
    return Owner.contains(Buffer.Allocation.Where, Allocation);
  });
}

/// The stream of \p Work in words that hold all over the function; else empty.
static StringRef spellStream(CallContext Context, NodeId Work) {
  const Definition &Def = *Context.instance().Def;
  if (Context.Root->Handles.stream(Work).Key ==
      (Def.Owner.HasPerThreadStream ? Handle::PerThread : Handle::Legacy))
    return "0";
  const ApiText *Text = Context.textOf(Work);
  return Text && is_contained(Def.Code.Streams, Text->Stream) &&
                 none_of(Def.Code.Statements,
                         [&](const Statement &S) {
                           return is_contained(S.Declares, Text->Stream);
                         })
             ? StringRef(Text->Stream)
             : "";
}

/// Sets \p Key to the stream of all work on the buffer, in one context.
std::optional<Obstacle> PoolPlanner::findStream(const BufferCalls &Buffer,
                                                size_t Index, HandleKey &Key) {
  const CallContext Context = Owner.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  const NodeId Made = Buffer.Allocation.EffectsByContext[Index].Blocking[0],
               Free = Buffer.Release.EffectsByContext[Index].Blocking[0];
  const ObjectId Held = Root.Memory.created(Made);
  if (Root.Memory[Held].IsEscaped || Context.instance().IsShared)
    return Obstacle{Made, Cause::UnseenCode};
  StringRef Written;
  for (const NodeId Id : Root.Graph.order()) {
    if (Id == Made || Id == Free || Root.Effects[Id].Ordered.of(Held).empty())
      continue;
    // Another free would no longer wait for the work.
    if (!usesStream(Root.Graph[Id]) || Root.Graph[Id].Op->find(Role::Released))
      return Obstacle{Id, Cause::SameMemory};
    const HandleKey Used = Root.Handles.stream(Id).Key;
    if (Used == NoId || (Key != NoId && Used != Key))
      return Obstacle{Id, Cause::SeveralStreams};
    Key = Used;
    Written = std::max(Written, spellStream(Context, Id));
  }
  if (Written.empty() || (!Stream.empty() && Stream != Written))
    return Obstacle{Made, Cause::SeveralStreams};
  Stream = Written;

  for (const NodeId Id : Owner.nodes(Context, Buffer.lifetime())) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isFatal(Id))
      continue;
    if (mayChangeDevice(N))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::DeviceChange});
    if (Root.Handles.isChangedBy(Key, Id) ||
        N.Kind == OperationKind::CreateStream ||
        (N.Kind == OperationKind::Runtime && N.Op->find(Role::Released)))
      return Obstacle{Id, Cause::StreamMayChange};
  }
  return std::nullopt;
}

/// Whether the node allocates one of the buffers, or is a call of a library
/// that has always run while they were held.
bool PoolPlanner::isOwn(const RootAnalysis &Root, NodeId Id) const {
  const Node &N = Root.Graph[Id];
  const bool IsLibraryCall =
      N.Kind == OperationKind::Library && !N.Op->find(Role::Created);
  return any_of(Owner.Contexts, [&](CallContext Context) {
    if (Context.Root != &Root)
      return false;
    const StatementId In = Context.statementOf(Id);
    return takes(In) ||
           (IsLibraryCall && all_of(Buffers, [&](const BufferCalls &Buffer) {
              return Owner.contains(Buffer.lifetime(), In);
            }));
  });
}

/// The pool keeps the memory from other allocations, until the next sync.
std::optional<Obstacle> PoolPlanner::whyMemoryIsNeeded(const RootAnalysis &Root,
                                                       NodeId Free,
                                                       HandleKey Key) const {
  std::optional<Obstacle> Found;
  walkGraph(Root.Graph, Free, &Node::Successors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isFatal(Id) || (Root.Semantics.isTrusted(Id) &&
                                      (N.Kind == OperationKind::DeviceSync ||
                                       (N.Kind == OperationKind::StreamSync &&
                                        !Root.Handles.isVariable(Key) &&
                                        Root.Handles.stream(Id).Key == Key))))
      return WalkResult::Skip;
    if (N.Kind == OperationKind::Unknown ||
        N.Kind == OperationKind::SetDevice ||
        (Id == Root.Graph.root().last() && Root.Graph.isOpen()) ||
        (mayAllocate(N) && !isOwn(Root, Id)))
      Found = {Id, Cause::MemoryNeeded};
    return Found ? WalkResult::Interrupt : WalkResult::Advance;
  });
  return Found;
}

std::optional<Objection> PoolPlanner::plan(BufferTrial &Trial,
                                           std::vector<Edit> &Edits) {
  for (const BufferCalls &Buffer : Buffers) {
    for (auto [Index, Context] : enumerate(Owner.Contexts)) {
      HandleKey Key = NoId;
      std::optional<Obstacle> Found = findStream(Buffer, Index, Key);
      if (!Found)
        Found = whyMemoryIsNeeded(
            *Context.Root, Buffer.Release.EffectsByContext[Index].Blocking[0],
            Key);
      if (Found)
        return Fixes.explain(*Context.Root, *Found);
    }
    const CallContext First = Owner.Contexts.front();
    for (const auto &[Calls, Name] :
         {std::pair(&Buffer.Allocation, "cudaMalloc"),
          std::pair(&Buffer.Release, "cudaFree")}) {
      const NodeId Call = Calls->EffectsByContext.front().Blocking[0];
      const ApiText *Text = First.textOf(Call);
      if (!Text || Text->Arguments.empty() ||
          spelledName(Owner.Source, *Text) != Name)
        return Fixes.explain(*First.Root, {Call, Cause::NotWrittenOut});
      if (Fixes.ReservedNodes.contains({First.Root, Call}))
        return Fixes.explain(*First.Root, {Call, Cause::CrossedByOtherFix});
      Edits.push_back(makeAsync(Owner.Source, *Text, Stream));
    }
    Trial.add(Buffer);
  }
  return Trial.bypass();
}

/// A sync hands the pool's memory back, and to get it again takes longer than
/// `cudaMalloc` does.
static NodeId findTrim(const SourceFunction &Body, CallContext Context,
                       StatementId Loop) {
  const SmallVector<NodeId> Nodes = Body.nodes(Context, Loop);
  const NodeId *Sync = find_if(Nodes, [&](NodeId Id) {
    return isSync(Context.Root->Graph[Id].Kind) &&
           runsInEachIteration(Body, Context, Loop, Id);
  });
  return Sync == Nodes.end() ? NoId : *Sync;
}

void offerPooling(FixPlanner &Fixes, const SourceFunction &Body,
                  CallContext Context, StatementId Loop, NodeId Allocation,
                  const SourceFunction &Blamed, Finding Planned) {
  const RootAnalysis &Root = *Context.Root;
  const StatementInstance S = statementOf(Root.Graph, Allocation);
  const SourceFunction &Owner = *Fixes.bodyOf(*Root.Graph.instance(S.In).Def);
  std::optional<PoolPlanner> Pool;
  BufferTrial Trial(Fixes, Owner);
  std::optional<Objection> Refused;
  if (const NodeId Sync = findTrim(Body, Context, Loop); Sync != NoId)
    Refused = Fixes.explain(Root, {Sync, Cause::TrimsPool});
  else if (Owner.isFrozen())
    Refused = Fixes.explain(Root, {Allocation, Owner.Frozen});
  else if (!S || !Owner.isInBlock(S.Id) ||
           !Pool.emplace(Fixes, Owner, Owner[S.Id].Parent).takes(S.Id))
    Refused = Fixes.explain(Root, {Allocation, Cause::NotFreedInBlock});
  else
    Refused = Pool->plan(Trial, Planned.Edits);
  if (offer(Fixes, Blamed, std::move(Planned), std::move(Refused)))
    Trial.commit();
}

} // namespace gsohc
