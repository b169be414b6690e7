//===- BufferCalls.cpp - An allocation and its free -----------------------===//

#include "checks/implicit-sync/BufferCalls.h"
#include "analysis/fix/LoopNest.h"

using namespace llvm;

namespace gsohc {

static bool frees(const RootAnalysis &Root, const SpanEffects &Release,
                  const SpanEffects &Allocation) {
  if (Release.Blocking.size() != 1 || Allocation.Blocking.size() != 1)
    return false;
  const Contents Freed =
      Root.Memory.evaluate(Release.Blocking[0], Role::Released);
  return Freed.Places.size() == 1 && !Freed.IsData &&
         Root.Memory[Freed.Places[0].Object].Creator == Allocation.Blocking[0];
}

std::optional<BufferCalls> BufferCalls::find(const SourceFunction &Body,
                                             StatementId Id) {
  if (!Body.isDeviceCall(Id) || !Body.isInBlock(Id))
    return std::nullopt;
  const std::optional<BlockingSpan> Allocation =
      findBlockingSpanFrom(Body, Id, &Operation::allocatesForDevice);
  if (!Allocation || !Allocation->blocks())
    return std::nullopt;
  for (StatementId Later = Body.next(Allocation->Where.Last); Later != NoId;
       Later = Body.next(Later)) {
    const std::optional<BlockingSpan> Release =
        findBlockingSpanFrom(Body, Later, &Operation::freesAndWaits);
    if (Release && all_of(seq(Body.Contexts.size()), [&](size_t I) {
          return frees(*Body.Contexts[I].Root, Release->EffectsByContext[I],
                       Allocation->EffectsByContext[I]);
        }))
      return BufferCalls{*Allocation, *Release};
  }
  return std::nullopt;
}

void BufferTrial::add(const BufferCalls &Buffer) {
  for (const BlockingSpan *Calls : {&Buffer.Allocation, &Buffer.Release}) {
    Trials.emplace_back(Fixes, Body, *Calls);
    Frees.push_back(&Buffer.Release);
    for (auto [Nodes, Made] : zip(Removed, Calls->EffectsByContext))
      append_range(Nodes, Made.Blocking);
  }
}

std::optional<Objection> BufferTrial::bypass(StatementId Loop) {
  for (auto [Trial, Free] : zip(Trials, Frees))
    if (std::optional<Objection> Blocked = Trial.bypass([&](size_t Index) {
          return Substitute{.At = Loop == NoId ? NoId
                                               : Body.Contexts[Index].end(Loop),
                            .Check = Free->EffectsByContext[Index].Check,
                            .Deferred = Removed[Index]};
        }))
      return Blocked;
  return std::nullopt;
}

void BufferTrial::commit() {
  for (WaitRemovalTrial &Trial : Trials)
    Trial.commit();
  for (auto [Context, Nodes] : zip(Body.Contexts, Removed))
    for (const NodeId Id : Nodes)
      Fixes.ReservedNodes.insert({Context.Root, Id});
}

bool mayAllocate(const Node &N) {
  return N.Kind == OperationKind::Library ||
         (N.Kind != OperationKind::CreateStream &&
          N.Kind != OperationKind::CreateEvent && N.Op->find(Role::Created) &&
          static_cast<MemoryKind>(N.Op->Immediate) != MemoryKind::Pageable);
}

bool mayFree(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  auto FreesPool = [](const auto &Arrival) {
    return Arrival.second.has(Fact::FreesPool);
  };
  return N.Kind == OperationKind::Library || N.Kind == OperationKind::Free ||
         N.Op->has(OperationFlag::MayBlock) ||
         (isSync(N.Kind) && any_of(Root.Pending.arrivals(Id), FreesPool));
}

SmallVector<StatementId> findHotLoops(const SourceFunction &Body) {
  SmallVector<StatementId> Loops;
  for (const StatementId Id : Body.UsesDevice.set_bits())
    if (Body[Id].Kind == StatementKind::Loop && !Body.Contexts.empty() &&
        all_of(Body.Contexts,
               [&](CallContext Context) { return isHot(Body, Context, Id); }))
      Loops.push_back(Id);
  return Loops;
}

} // namespace gsohc
