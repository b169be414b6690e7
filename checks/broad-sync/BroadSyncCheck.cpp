//===- BroadSyncCheck.cpp - cuda-broad-sync -------------------------------===//

#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"

using namespace llvm;

namespace gsohc {

/// Work that is still running at \p Wait, and that a wait for the stream of
/// \p Namer would leave alone; else NoId.
static NodeId findBystander(const Context &Ctx, NodeId Wait, NodeId Namer) {
  NodeId Found = NoId;
  for (const WorkId Work : make_first_range(Ctx.P.arrivals(Wait)))
    if (Found == NoId && Work < FinishedWork && Ctx.F.isLive(Work) &&
        Ctx.G[Work].Op->has(OperationFlag::Async) &&
        !Ctx.H.mayOrder(Work, Namer))
      Ctx.F.follow(Work, [&](NodeId Id, const Flight &F) {
        if (Id == Wait && !Ctx.F.mayPrecede(F, Namer))
          Found = Work;
        return Found == NoId;
      });
  return Found;
}

/// Whether the host has something to do before it blocks again.
static bool hasWorkAfter(const Context &Ctx, NodeId Wait) {
  double Work = 0;
  Ctx.F.explore(Wait, &Node::Successors, [&](NodeId Id) {
    const Node &N = Ctx.G[Id];
    if (N.Op->blocks() || N.Op->has(OperationFlag::MayBlock))
      return false;
    Work += usesStream(N) && N.Kind != OperationKind::RecordEvent
                ? WorkThreshold
                : costOf(Ctx.G, Id, Wait);
    return Work < WorkThreshold;
  });
  return Work >= WorkThreshold;
}

/// Tries the stream that one of the calls in statement \p Holder names.
static bool tryStream(Workspace &W, const Body &B, const Stall &Waits,
                      StatementId Holder, size_t Call) {
  Finding Planned{B.Source.at(B[Waits.Where.First].Begin)};
  SmallVector<const Handle *, 1> Streams;
  for (auto [A, Made] : zip(B.Activations, Waits.Makeups)) {
    const std::vector<ApiText> &Calls = A.code().Statements[Holder].ApiCalls;
    if (Made.Blocking.size() != 1 || Call >= Calls.size())
      return false;
    const Context &Ctx = *A.Ctx;
    const NodeId Wait = Made.Blocking.front(),
                 Namer = A.instance().First + Calls[Call].Call;
    const ApiText *Text = A.textOf(Wait);
    if (Ctx.G[Wait].Kind != OperationKind::DeviceSync || !Text ||
        !usesStream(Ctx.G[Namer]) || !Ctx.F.isLive(Namer) ||
        Ctx.H.stream(Namer).isDefault())
      return false;
    if (Planned.Notes.empty())
      if (const NodeId Other = findBystander(Ctx, Wait, Namer);
          Other != NoId && hasWorkAfter(Ctx, Wait))
        Planned.Notes.push_back(
            W.explain(Ctx, {Other, "this could keep running"}));

    const StringRef Name =
        spellHandle(B, A, Namer, Role::Stream, Wait, A.statementOf(Wait));
    const std::string Narrow = spellStreamWait(B, *Text, Name);
    // A variable that holds zero is not the same stream in every build.
    if (Name.empty() || Narrow.empty() ||
        !Ctx.H.stream(Namer).IsOnCurrentDevice ||
        Ctx.H.stream(Namer).MayBeDefault)
      return false;
    Streams.push_back(&Ctx.H.stream(Namer));
    Planned.Edits = {B.Source.erase(Text->Whole, Narrow)};
    Planned.Message =
        ("this waits for the whole device, but only the work on '" + Name +
         "' is needed")
            .str();
  }
  if (Planned.Notes.empty())
    return false;

  Removal Trial(W, B, Waits);
  if (std::optional<Note> Blocked = Trial.bypass([&](size_t Index) {
        const Makeup &Made = Waits.Makeups[Index];
        return Substitute{.At = Made.Blocking.front(),
                          .Check = Made.Check,
                          .Narrowed = Streams[Index]};
      })) {
    W.refuse(B, Waits.Where, "narrowed to one stream", *Blocked);
    return false;
  }
  if (!W.accept(B, std::move(Planned)))
    return false;
  Trial.commit();
  for (auto [A, Made] : zip(B.Activations, Waits.Makeups))
    W.Claimed.insert({A.Ctx, Made.Blocking.front()});
  return true;
}

/// Narrows a wait for the device to the one stream that is needed.
static void planNarrowing(Workspace &W, const Body &B) {
  forEachStall(W, B, &Operation::blocks, [&](const Stall &Waits) {
    if (!Waits.onlyWaits() || any_of(Waits.Makeups, [&](const Makeup &Made) {
          return Made.Check.Kind == Handling::Unclear ||
                 !Made.LastErrors.empty() ||
                 (Made.Check && W.program().options().KeepCheckedSyncs);
        }))
      return false;
    SmallSetVector<StringRef, 4> Tried;
    for (const StatementId Id : reverse(seq(Waits.Where.First)))
      for (auto [Call, Text] : enumerate(B[Id].ApiCalls))
        if (!Text.Stream.empty() && Tried.insert(Text.Stream) &&
            tryStream(W, B, Waits, Id, Call))
          return true;
    return false;
  });
}

CheckPlan describeBroadSync() {
  return {.Planners = {{Phase::NarrowWaits, planNarrowing}}};
}

} // namespace gsohc
