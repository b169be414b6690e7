//===- RedundantSyncCheck.cpp - cuda-redundant-sync -----------------------===//

#include "analysis/fix/Erasure.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/link/Traversal.h"
#include "checks/Planner.h"
#include "checks/redundant-sync/BranchWaits.h"
#include "checks/redundant-sync/LoopExit.h"

using namespace llvm;

namespace gsohc {

/// Whether the next thing that matters after \p From is a measurement.
static bool precedesClock(const RootAnalysis &Root, NodeId From) {
  auto Visit = [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isHandler(Id))
      return WalkResult::Skip;
    if (Root.Semantics.isTimer(Id) || N.Kind == OperationKind::Unknown)
      return WalkResult::Interrupt;
    if (usesStream(N) || (isSync(N.Kind) && Root.Semantics.isTrusted(Id)))
      return WalkResult::Skip;
    return WalkResult::Advance;
  };
  return !walkGraph(Root.Graph, Root.Graph[From].Successors, &Node::Successors,
                    Visit);
}

static bool tryDeletion(FixPlanner &Fixes, const SourceFunction &Body,
                        const BlockingSpan &Waits) {
  const Location Here = Body.Source.at(Body[Waits.Where.First].Begin);
  auto Refuse = [&](Objection Reason) {
    Fixes.refuse(Body, Waits.Where, "deleted", std::move(Reason));
    return false;
  };
  if (const Cause Why = whyNeeded(Fixes, Body, Waits); Why != Cause::None)
    return Refuse({Here, Why});
  if (holdsLastUse(Fixes, Body, Waits.Where))
    return Refuse({Here, Cause::LastUse});
  if (Fixes.program().options().KeepCheckedSyncs &&
      findLastErrorCheck(Body, Waits.Where))
    return Refuse({Here, Cause::KeepCheckedSyncs});

  WaitRemovalTrial Trial(Fixes, Body, Waits);
  if (std::optional<Objection> Blocked =
          Trial.bypass([](size_t) { return Substitute(); }))
    return Refuse(*Blocked);

  Finding Planned{Here,
                  "this wait is redundant: the device has no unfinished work"};
  for (auto [Context, Made, Followed] :
       zip(Body.Contexts, Waits.EffectsByContext, Trial.Results)) {
    if (Followed.Cover != NoId && Planned.Notes.empty()) {
      Planned.Message = "this wait stalls the host for nothing: a later call "
                        "waits for the same work before anything needs it";
      Planned.Notes.push_back({Fixes.locate(*Context.Root, Followed.Cover),
                               "this call waits for the work"});
    }
    if (Followed.Follower != NoId && Planned.Notes.empty()) {
      Planned.Message =
          "this wait stalls the host for nothing: the next kernel "
          "starts after the same work anyway";
      Planned.Notes.push_back({Fixes.locate(*Context.Root, Followed.Follower),
                               "this kernel follows the work"});
    }
    if (Followed.IsLeftToCallers && Planned.Notes.empty())
      Planned.Message = "this wait stalls the host in every call, although the "
                        "callers go on to queue more work behind it";
    // Such a fence guards against later changes to the code.
    if (Followed.Cover == NoId && any_of(Made.Blocking, [&](NodeId Id) {
          return precedesClock(*Context.Root, Id);
        }))
      return Refuse({Here, Cause::Fence});
  }
  const std::vector<Edit> Erasure = eraseStatements(Fixes, Body, Waits.Where);
  Planned.Edits = Erasure;
  if (!Fixes.accept(Body, std::move(Planned)))
    return false;
  Trial.commit();
  Fixes.markErased(Body, Waits.Where);
  Fixes.Deleted[{&Body, Waits.Where.First}] = {Waits.Where, Erasure};
  for (auto [Context, Made] : zip(Body.Contexts, Waits.EffectsByContext))
    for (const NodeId Id : concat<const NodeId>(Made.Blocking, Made.LastErrors))
      Fixes.DeletedNodes.insert({Context.Root, Id});
  return true;
}

/// Deletes the waits that order nothing.
static void planDeletions(FixPlanner &Fixes, const SourceFunction &Body) {
  forEachWait(Fixes, Body, [&](const BlockingSpan &Waits) {
    return tryDeletion(Fixes, Body, Waits);
  });
}

/// The waits from \p First on, as far as nothing else comes between.
static BlockingSpan extendOverWaits(const FixPlanner &Fixes,
                                    const SourceFunction &Body,
                                    BlockingSpan First) {
  for (StatementId Next; (Next = Body.adjacent(First.Where.Last)) != NoId;) {
    const std::optional<BlockingSpan> More = findBlockingSpanFrom(Body, Next);
    if (!More || !More->blocks() || !More->onlyWaits() ||
        Fixes.isEdited(Body, More->Where))
      break;
    First = *findBlockingSpan(Body, {First.Where.First, More->Where.Last});
  }
  return First;
}

/// Whether a loop is timed and runs no kernel. It then measures what its calls
/// cost, the wait among them.
static bool timesItsCalls(const SourceFunction &Body, StatementId Loop) {
  return any_of(Body.Contexts, [&](CallContext Context) {
    return Context.end(Loop) != NoId &&
           precedesClock(*Context.Root, Context.end(Loop)) &&
           Body.allNodes(Context, Loop, [&](NodeId Id) {
             return !runsDeviceCode(Context.Root->Graph[Id]);
           });
  });
}

static bool trySink(FixPlanner &Fixes, const SourceFunction &Body,
                    const BlockingSpan &Waits, StatementId Loop) {
  auto Refuse = [&](Objection Reason) {
    Fixes.refuse(Body, Waits.Where, "moved out of its loop", std::move(Reason));
    return false;
  };
  // The check stays in the loop as well, where it reports launch errors.
  const std::optional<BlockingSpan> Check =
      findLastErrorCheck(Body, Waits.Where);
  const BlockingSpan Carried =
      Check ? *findBlockingSpan(Body, {Waits.Where.First, Check->Where.Last})
            : Waits;
  const Location Here = Body.Source.at(Body[Waits.Where.First].Begin);
  if (Check && Fixes.program().options().KeepCheckedSyncs)
    return false;
  const LoopExit Way = planLoopExit(Fixes, Body, Carried, Loop);
  if (Way.Blocked)
    return Refuse(*Way.Blocked);

  WaitRemovalTrial Trial(Fixes, Body, Waits);
  BranchWaits Branches(Fixes, Body, Carried.Where, Loop);
  auto Try = [&](bool WaitsBehind) {
    return Trial.bypass([&](size_t Index) {
      const SpanEffects &Made = Carried.EffectsByContext[Index];
      return Substitute{.At =
                            WaitsBehind ? Body.Contexts[Index].end(Loop) : NoId,
                        .Check = Made.Check,
                        .ChecksLastError = !Made.LastErrors.empty(),
                        .AlsoAhead = Branches.entries(Index)};
    });
  };
  while (std::optional<Objection> Blocked = Try(/*WaitsBehind=*/true))
    if (!Branches.addObstacle(Trial.Results))
      return Refuse(*Blocked);
  // With waits in the branches, a later call may do for the rest.
  bool WaitsBehind = true;
  if (!Branches.entries(0).empty()) {
    auto Proved = Trial.Results;
    WaitsBehind = Try(/*WaitsBehind=*/false).has_value();
    if (WaitsBehind)
      Trial.Results = std::move(Proved);
  }
  if (none_of(Trial.Results,
              [](const RemovalResult &F) { return F.FreesLoop; }))
    return Refuse({Here, Cause::StillStalls});
  if (timesItsCalls(Body, Loop))
    return Refuse({Here, Cause::TimesItsCalls});

  const TextRange Taken = Body.Source.withComments(Body.range(Waits.Where));
  Snippet Moved = Body.Source.copy(Taken);
  if (Check)
    Moved.append(Body.Source.copy(Body.range(Check->Where)));
  const bool Declares =
      any_of(Body.statements(Carried.Where),
             [&](StatementId Id) { return !Body[Id].Declares.empty(); });
  Finding Planned{Here,
                  "this wait stalls every iteration of the loop; one wait "
                  "after the loop is enough"};
  Planned.Notes.push_back(
      {Body.Source.at(Body[Loop].Begin), "this loop stalls"});
  Branches.describe(Declares ? Body.Source.enclose("{", Moved, Body.range(Loop))
                             : Moved,
                    Planned);
  if (!Way.Guard.empty() || Declares)
    Moved = Body.Source.enclose(Way.Guard.empty() ? "{"
                                                  : "if (" + Way.Guard + ") {",
                                Moved, Body.range(Loop));
  const StringRef Filler = Body.filler(Waits.Where);
  Planned.Edits.push_back(Filler.empty() ? Body.Source.cut(Taken)
                                         : Body.Source.replace(Taken, Filler));
  if (!WaitsBehind)
    Planned.Message = "this wait stalls every iteration of the loop, but only "
                      "a branch needs it";
  else if (Body.isInBlock(Loop))
    Planned.Edits.push_back(Body.Source.insertAfter(Body.range(Loop), Moved));
  else
    append_range(Planned.Edits,
                 Body.Source.braceAndAppend(Body.range(Body[Loop].Parent),
                                            Body.range(Loop), Moved));
  if (!Fixes.accept(Body, std::move(Planned)))
    return false;
  Trial.commit();
  return true;
}

/// Replaces a wait in each iteration by one after the loop.
static void planSinks(FixPlanner &Fixes, const SourceFunction &Body) {
  forEachWait(Fixes, Body, [&](const BlockingSpan &First) {
    const BlockingSpan Waits = extendOverWaits(Fixes, Body, First);
    SmallVector<StatementId> Loops;
    for (StatementId Up = Body[Waits.Where.First].Parent; Up != NoId;
         Up = Body[Up].Parent)
      if (Body[Up].Kind == StatementKind::Loop &&
          (Body.isInBlock(Up) || !Body[Up].IsFixed))
        Loops.push_back(Up);
    return !Loops.empty() && whyNeeded(Fixes, Body, Waits) == Cause::None &&
           any_of(reverse(Loops), [&](StatementId Loop) {
             return trySink(Fixes, Body, Waits, Loop);
           });
  });
}

CheckPlan describeRedundantSync() {
  return {.Planners = {{Phase::DeleteWaits, planDeletions},
                       {Phase::SinkWaits, planSinks}}};
}

} // namespace gsohc
