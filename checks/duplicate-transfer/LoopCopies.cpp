//===- LoopCopies.cpp - Copies that a loop need not repeat ----------------===//

#include "checks/duplicate-transfer/LoopCopies.h"
#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "checks/duplicate-transfer/CopyPlanner.h"

using namespace llvm;

namespace gsohc {

bool CopyPlanner::isWasted(CallContext Context, NodeId At) const {
  const std::optional<Transfer> Copy = Transfer::of(*Context.Root, At);
  if (!Copy || Fixes.Copies.contains({Context.Root, At}))
    return false;
  // A loop that does nothing else with the bytes is there to time the copy.
  bool HasPurpose = false;
  return Body.allNodes(
             Context, Loop,
             [&](NodeId Id) {
               if (Id == At)
                 return true;
               if (Context.Root->Statuses.isFatal(Id))
                 return Where == Side::Ahead || !Copy->touchesTarget(Id);
               if (Copy->isInterruptedBy(Id))
                 return false;
               HasPurpose |= Where == Side::Ahead ? Copy->servesKernel(Id)
                                                  : Copy->writesSource(Id);
               return Where == Side::Ahead
                          ? !Copy->writesSource(Id) && !Copy->writesTarget(Id)
                          : !Copy->touchesTarget(Id);
             }) &&
         HasPurpose && Copy->isUndisturbed();
}

/// Why the first or the last run of the copy must not change places with a
/// node.
Cause CopyPlanner::whyNotCrossed(CallContext Context, const Transfer &Copy,
                                 NodeId Id) const {
  const RootAnalysis &Root = *Context.Root;
  const Node &N = Root.Graph[Id];
  if (Copy.touchesTarget(Id) || Copy.writesSource(Id))
    return Cause::SameMemory;
  if (Fixes.isOutOfTheWay(Root, Id, Root.Statuses.handling(Copy.At)))
    return {};
  // Work on its own stream has nothing to wait for that the copy has not.
  const HandleKey Stream = Root.Handles.stream(Copy.At).Key;
  const bool IsHarmless =
      Where == Side::Ahead && usesStream(N) &&
      N.Kind != OperationKind::RecordEvent && !Root.Effects[Id].IsDownload &&
      Root.Handles.stream(Id).Key == Stream && Stream != NoId;
  if (!IsHarmless &&
      (usesStream(N) || N.Op->blocks() || N.Op->has(OperationFlag::MayBlock) ||
       N.Kind == OperationKind::WaitEvent || N.Kind == OperationKind::Register))
    return Cause::OrderedAgainst;
  return {};
}

std::optional<Objection> CopyPlanner::whyBound(const BlockingSpan &Calls,
                                               const LoopNest &Nest) const {
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext)) {
    if (Made.Nodes.empty())
      continue;
    if (std::optional<Objection> Bound =
            Nest.whyValuesAreBound(Fixes, Context, Made, Made.plumbing()))
      return Bound;
    if (Where == Side::Behind)
      for (const NodeId Copy : Made.Blocking)
        if (const NodeId Use =
                Transfer::of(*Context.Root, Copy)->findUseAfterFailure(Copy);
            Use != NoId)
          return Fixes.explain(*Context.Root, {Use, Cause::NeededAfterFailure});
    for (const NodeId Id : Body.nodes(Context, Loop)) {
      const StatementId In = Context.statementOf(Id);
      if (Context.Root->Statuses.isFatal(Id) ||
          Body.contains(Calls.Where, In) ||
          any_of(Gone, [&](Span S) { return Body.contains(S, In); }))
        continue;
      const Node &N = Context.Root->Graph[Id];
      const bool StaysInLoop =
          N.Kind == OperationKind::Jump && N.Op->Immediate != NoId;
      if (mayDivert(Context, Id) && (Nest.runs(Side::Ahead, Context, Id) ||
                                     (Where == Side::Behind && !StaysInLoop)))
        return Fixes.explain(*Context.Root, {Id, Cause::LeavesLoop});
      if (Where == Side::Ahead && Nest.runs(Where, Context, Id) &&
          Context.Root->Statuses.mustPrecede(Made.Check, Id))
        return Fixes.explain(*Context.Root, {Id, Cause::AheadOfCheck});
      if (Nest.runs(Where, Context, Id))
        for (const NodeId Copy : Made.Blocking)
          if (const Cause Why = whyNotCrossed(
                  Context, *Transfer::of(*Context.Root, Copy), Id);
              Why != Cause::None)
            return Fixes.explain(*Context.Root, {Id, Why});
    }
  }
  return std::nullopt;
}

std::optional<Objection> CopyPlanner::tryLeaving(const BlockingSpan &Calls) {
  const LoopNest Nest(Body, Calls.Where, Loop);
  const std::optional<std::string> Guard = Nest.findGuard(Where);
  if (const Cause Why =
          firstOf({whyNeeded(Fixes, Body, Calls), Nest.whyTextIsBound(),
                   Leaving.hasRoom() ? Cause::None : Cause::NoRoom,
                   Guard ? Cause::None : Cause::LoopMayNotRun});
      Why != Cause::None)
    return Objection{Body.Source.at(Body[Loop].Begin), Why};
  if (std::optional<Objection> Bound = whyBound(Calls, Nest))
    return Bound;

  WaitRemovalTrial Trial(Fixes, Body, Calls);
  if (std::optional<Objection> Blocked = Trial.bypass([&](size_t Index) {
        const SpanEffects &Made = Calls.EffectsByContext[Index];
        return Where == Side::Ahead
                   ? Substitute()
                   : Substitute{.At = Body.Contexts[Index].end(Loop),
                                .Check = Made.Check,
                                .Deferred = Made.Blocking};
      }))
    return Blocked;
  Trial.commit();
  Leaving.add(Calls.Where, *Guard);
  Gone.push_back(Calls.Where);
  take(Calls.Where.First, Body, Calls);
  return std::nullopt;
}

void CopyPlanner::take(StatementId In, const SourceFunction &From,
                       const BlockingSpan &Calls) {
  Taken.emplace(In, From.Source.at(From[Calls.Where.First].Begin));
  for (auto [Context, Made] : zip(From.Contexts, Calls.EffectsByContext))
    for (const NodeId Id : Made.Blocking) {
      Fixes.ReservedNodes.insert({Context.Root, Id});
      Fixes.Copies[{Context.Root, Id}] = FixPlanner::Fate::Needed;
    }
}

Finding CopyPlanner::describe(Location Copy) const {
  return {std::move(Copy),
          Where == Side::Ahead
              ? "every iteration copies the same bytes; one copy before the "
                "loop is enough"
              : "every iteration overwrites the last one's copy unread; one "
                "copy after the loop is enough",
          {{Body.Source.at(Body[Loop].Begin), "this loop repeats the copy"}}};
}

void CopyPlanner::consider(StatementId Id) {
  const std::optional<BlockingSpan> Calls =
      findBlockingSpanFrom(Body, Id, &Operation::copies);
  std::optional<Objection> Blocked;
  if (Calls && Calls->blocks() &&
      all_of(zip(Body.Contexts, Calls->EffectsByContext),
             [&](const auto &Pair) {
               return all_of(std::get<1>(Pair).Blocking, [&](NodeId At) {
                 return isWasted(std::get<0>(Pair), At);
               });
             })) {
    Blocked = tryLeaving(*Calls);
    if (!Blocked)
      return;
    Fixes.refuse(Body, Calls->Where, "moved out of its loop", *Blocked);
  }
  if ((Where == Side::Ahead && !Blocked && considerCallee(Id)) ||
      Body.loopAround(Id) != Loop)
    return;

  Finding Planned = describe(Body.Source.at(Body[Id].Begin));
  for (const CallContext Context : Body.Contexts) {
    NodeId Wasted = NoId;
    if (Body.allNodes(Context, Id,
                      [&](NodeId At) {
                        return !isWasted(Context, Wasted = At) ||
                               !runsInEachIteration(Body, Context, Loop, At);
                      }) ||
        repeatsToMeasure(Body, Context, Loop))
      return;
    if (!Blocked)
      Blocked = Fixes.explain(*Context.Root, {Wasted, Cause::PartOfLargerCode});
  }
  Planned.Notes.push_back(Blocked->asNote());
  Fixes.warn(Body, std::move(Planned));
}

void CopyPlanner::plan() {
  // Those that are nearest to their side go first, and clear the way.
  auto Inside = to_vector(seq(Loop + 1, Body[Loop].AfterLast));
  if (Where == Side::Behind)
    std::reverse(Inside.begin(), Inside.end());
  for (const StatementId Id : Inside)
    if (Body.isDeviceCall(Id) && !Fixes.isEdited(Body, Id))
      consider(Id);
  if (Taken.empty())
    return;
  Finding Planned = describe(Taken.begin()->second);
  for (const Location &Copy : drop_begin(make_second_range(Taken)))
    Planned.Notes.push_back({Copy, "the same holds for this copy"});
  Leaving.addEdits(Planned.Edits);
  Fixes.warn(Body, std::move(Planned));
}

void planLoopCopies(FixPlanner &Fixes, const SourceFunction &Body) {
  for (const StatementId Id : Body.UsesDevice.set_bits())
    if (Body[Id].Kind == StatementKind::Loop && !Body.Contexts.empty())
      for (const Side Where : {Side::Ahead, Side::Behind})
        CopyPlanner(Fixes, Body, Id, Where).plan();
}

} // namespace gsohc
