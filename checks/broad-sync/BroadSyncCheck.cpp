//===- BroadSyncCheck.cpp - cuda-broad-sync -------------------------------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "checks/Planner.h"
#include "checks/broad-sync/StreamJoins.h"

using namespace llvm;

namespace gsohc {

/// Work that is still running at \p Wait, and that a wait for the stream of
/// \p Namer would leave alone; else NoId.
static NodeId findBystander(const RootAnalysis &Root, NodeId Wait,
                            NodeId Namer) {
  NodeId Found = NoId;
  for (const WorkId Work : make_first_range(Root.Pending.arrivals(Wait)))
    if (Found == NoId && Work < FinishedWork && Root.InFlight.isLive(Work) &&
        Root.Graph[Work].Op->has(OperationFlag::Async) &&
        !Root.Handles.mayOrder(Work, Namer))
      Root.InFlight.follow(Work, [&](NodeId Id, const InFlightState &F) {
        if (Id == Wait && !Root.InFlight.mayPrecede(F, Namer))
          Found = Work;
        return Found == NoId;
      });
  return Found;
}

/// Whether the host has something to do before it blocks again.
static bool hasWorkAfter(const RootAnalysis &Root, NodeId Wait) {
  double Work = 0;
  Root.InFlight.explore(Wait, &Node::Successors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (N.Op->blocks() || N.Op->has(OperationFlag::MayBlock))
      return false;
    Work += usesStream(N) && N.Kind != OperationKind::RecordEvent
                ? WorkThreshold
                : costOf(Root.Graph, Id, Wait);
    return Work < WorkThreshold;
  });
  return Work >= WorkThreshold;
}

/// Tries the stream that one of the calls in statement \p Holder names.
static bool tryStream(FixPlanner &Fixes, const SourceFunction &Body,
                      const BlockingSpan &Waits, StatementId Holder,
                      size_t Call) {
  Finding Planned{Body.Source.at(Body[Waits.Where.First].Begin)};
  SmallVector<const Handle *, 1> Streams;
  for (auto [Context, Made] : zip(Body.Contexts, Waits.EffectsByContext)) {
    const std::vector<ApiText> &Calls =
        Context.code().Statements[Holder].ApiCalls;
    if (Call >= Calls.size())
      return false;
    const RootAnalysis &Root = *Context.Root;
    const NodeId Wait = Made.Blocking.front(),
                 Namer = Context.instance().First + Calls[Call].Call;
    const ApiText *Text = Context.textOf(Wait);
    if (!Text || !usesStream(Root.Graph[Namer]) ||
        !Root.InFlight.isLive(Namer) || Root.Handles.stream(Namer).isDefault())
      return false;
    if (Planned.Notes.empty())
      if (const NodeId Other = findBystander(Root, Wait, Namer);
          Other != NoId && hasWorkAfter(Root, Wait))
        Planned.Notes.push_back(
            Fixes.note(Root, Other, "this could keep running"));

    const StringRef Name = spellHandle(Body, Context, Namer, Role::Stream, Wait,
                                       Context.statementOf(Wait));
    const std::string Narrow = spellStreamWait(Body, *Text, Name);
    // A variable that holds zero is not the same stream in every build.
    if (Name.empty() || Narrow.empty() ||
        !Root.Handles.stream(Namer).IsOnCurrentDevice ||
        Root.Handles.stream(Namer).MayBeDefault)
      return false;
    Streams.push_back(&Root.Handles.stream(Namer));
    Planned.Edits = {Body.Source.erase(Text->Whole, Narrow)};
    Planned.Message =
        ("this waits for the whole device, but only the work on '" + Name +
         "' is needed")
            .str();
  }
  if (Planned.Notes.empty())
    return false;

  WaitRemovalTrial Trial(Fixes, Body, Waits);
  if (std::optional<Objection> Blocked = Trial.bypass([&](size_t Index) {
        const SpanEffects &Made = Waits.EffectsByContext[Index];
        return Substitute{.At = Made.Blocking.front(),
                          .Check = Made.Check,
                          .Narrowed = Streams[Index]};
      })) {
    Fixes.refuse(Body, Waits.Where, "narrowed to one stream", *Blocked);
    return false;
  }
  if (!Body.mayGain(Planned.Edits)) {
    Fixes.warn(Body, std::move(Planned));
    return true;
  }
  if (!Fixes.accept(Body, std::move(Planned)))
    return false;
  Trial.commit();
  for (auto [Context, Made] : zip(Body.Contexts, Waits.EffectsByContext))
    Fixes.ReservedNodes.insert({Context.Root, Made.Blocking.front()});
  return true;
}

/// Whether the span is one wait for the whole device, in every context.
static bool waitsForDevice(const SourceFunction &Body,
                           const BlockingSpan &Waits) {
  return all_of(zip(Body.Contexts, Waits.EffectsByContext), [](auto Pair) {
    const auto &[Context, Made] = Pair;
    return Made.Blocking.size() == 1 &&
           Context.Root->Graph[Made.Blocking[0]].Kind ==
               OperationKind::DeviceSync;
  });
}

/// Narrows a wait for the device to the one stream that is needed.
static void planNarrowing(FixPlanner &Fixes, const SourceFunction &Body) {
  forEachBlockingSpan(
      Fixes, Body, &Operation::blocks, [&](const BlockingSpan &Waits) {
        if (!waitsForDevice(Body, Waits) ||
            any_of(Waits.EffectsByContext, [&](const SpanEffects &Made) {
              return Made.Check.Kind == FailureAction::Unclear ||
                     !Made.LastErrors.empty() ||
                     (Made.Check && Fixes.program().options().KeepCheckedSyncs);
            }))
          return false;
        SmallSetVector<StringRef, 4> Tried;
        for (const StatementId Id : reverse(seq(Waits.Where.First)))
          for (auto [Call, Text] : enumerate(Body[Id].ApiCalls))
            if (!Text.Stream.empty() && Tried.insert(Text.Stream) &&
                tryStream(Fixes, Body, Waits, Id, Call))
              return true;
        return false;
      });
}

CheckPlan describeBroadSync() {
  return {.Planners = {{Phase::NarrowWaits, planNarrowing},
                       {Phase::Advise, planStreamJoins}}};
}

} // namespace gsohc
