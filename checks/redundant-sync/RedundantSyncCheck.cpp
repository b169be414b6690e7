//===- RedundantSyncCheck.cpp - cuda-redundant-sync -----------------------===//

#include "checks/redundant-sync/BranchWaits.h"
#include "analysis/fix/Erasure.h"
#include "checks/redundant-sync/LoopExit.h"
#include "checks/Planner.h"
#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

/// Whether the next thing that matters after \p From is a measurement.
static bool precedesClock(const Context &Ctx, NodeId From) {
  SmallDenseSet<NodeId, 32> Visited;
  SmallVector<NodeId, 2> Worklist(Ctx.G[From].Successors);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    const Node &N = Ctx.G[Id];
    if (Ctx.Err.isHandler(Id) || !Visited.insert(Id).second)
      continue;
    if (Ctx.R.isTimer(Id) || N.Kind == OperationKind::Unknown)
      return true;
    if (!usesStream(N) && !(isSync(N.Kind) && Ctx.R.isTrusted(Id)))
      append_range(Worklist, N.Successors);
  }
  return false;
}

static bool tryDeletion(Workspace &W, const Body &B, const Stall &Waits) {
  const Location Here = B.Source.at(B[Waits.Where.First].Begin);
  auto Refuse = [&](Note Reason) {
    W.refuse(B, Waits.Where, "deleted", std::move(Reason));
    return false;
  };
  if (const StringRef Why = whyNeeded(W, B, Waits); !Why.empty())
    return Refuse({Here, Why.str()});
  if (W.program().options().KeepCheckedSyncs &&
      findLastErrorCheck(B, Waits.Where))
    return Refuse({Here, "it is checked, and KeepCheckedSyncs is on"});

  Removal Trial(W, B, Waits);
  if (std::optional<Note> Blocked =
          Trial.bypass([](size_t) { return Substitute(); }))
    return Refuse(*Blocked);

  Finding Planned{Here,
                  "this wait is redundant: the device has no unfinished work"};
  for (auto [A, Made, Followed] :
       zip(B.Activations, Waits.Makeups, Trial.Bypasses)) {
    if (Followed.Cover != NoId && Planned.Notes.empty()) {
      Planned.Message = "this wait stalls the host for nothing: a later call "
                        "waits for the same work before anything needs it";
      Planned.Notes.push_back(
          {W.locate(*A.Ctx, Followed.Cover), "this call waits for the work"});
    }
    // Such a fence guards against later changes to the code.
    if (Followed.Cover == NoId && any_of(Made.Blocking, [&](NodeId Id) {
          return precedesClock(*A.Ctx, Id);
        }))
      return Refuse({Here, "it may fence a measurement, and costs nothing"});
  }
  const std::vector<Edit> Erasure = eraseStatements(W, B, Waits.Where);
  Planned.Edits = Erasure;
  if (!W.accept(B, std::move(Planned)))
    return false;
  Trial.commit();
  W.markErased(B, Waits.Where);
  W.Deleted[{&B, Waits.Where.First}] = {Waits.Where, Erasure};
  for (auto [A, Made] : zip(B.Activations, Waits.Makeups))
    for (const NodeId Id : concat<const NodeId>(Made.Blocking, Made.LastErrors))
      W.DeletedNodes.insert({A.Ctx, Id});
  return true;
}

static void forEachWait(const Workspace &W, const Body &B,
                        function_ref<bool(const Stall &)> Try) {
  forEachStall(W, B, &Operation::blocks, [&](const Stall &Waits) {
    return Waits.onlyWaits() && Try(Waits);
  });
}

/// Deletes the waits that order nothing.
static void planDeletions(Workspace &W, const Body &B) {
  forEachWait(W, B,
              [&](const Stall &Waits) { return tryDeletion(W, B, Waits); });
}

/// The waits from \p First on, as far as nothing else comes between.
static Stall extendOverWaits(const Workspace &W, const Body &B, Stall First) {
  for (StatementId Next; (Next = B.adjacent(First.Where.Last)) != NoId;) {
    const std::optional<Stall> More = findStallFrom(B, Next);
    if (!More || !More->blocks() || !More->onlyWaits() ||
        W.isEdited(B, More->Where))
      break;
    First = *findStall(B, {First.Where.First, More->Where.Last});
  }
  return First;
}

/// Whether a loop is timed and runs no kernel. It then measures what its calls
/// cost, the wait among them.
static bool timesItsCalls(const Body &B, StatementId Loop) {
  return any_of(B.Activations, [&](Activation A) {
    return A.end(Loop) != NoId && precedesClock(*A.Ctx, A.end(Loop)) &&
           B.allNodes(A, Loop,
                      [&](NodeId Id) { return !runsDeviceCode(A.Ctx->G[Id]); });
  });
}

static bool trySink(Workspace &W, const Body &B, const Stall &Waits,
                    StatementId Loop) {
  auto Refuse = [&](Note Reason) {
    W.refuse(B, Waits.Where, "moved out of its loop", std::move(Reason));
    return false;
  };
  // The check stays in the loop as well, where it reports launch errors.
  const std::optional<Stall> Check = findLastErrorCheck(B, Waits.Where);
  const Stall Carried =
      Check ? *findStall(B, {Waits.Where.First, Check->Where.Last}) : Waits;
  const Location Here = B.Source.at(B[Waits.Where.First].Begin);
  if (Check && W.program().options().KeepCheckedSyncs)
    return false;
  const LoopExit Way = planLoopExit(W, B, Carried, Loop);
  if (Way.Blocked)
    return Refuse(*Way.Blocked);

  Removal Trial(W, B, Waits);
  BranchWaits Branches(W, B, Carried.Where, Loop);
  while (std::optional<Note> Blocked = Trial.bypass([&](size_t Index) {
    const Makeup &Made = Carried.Makeups[Index];
    return Substitute{.At = B.Activations[Index].end(Loop),
                      .Check = Made.Check,
                      .ChecksLastError = !Made.LastErrors.empty(),
                      .AlsoAhead = Branches.entries(Index)};
  }))
    if (!Branches.addObstacle(Trial.Bypasses))
      return Refuse(*Blocked);
  if (none_of(Trial.Bypasses, [](const Bypass &F) { return F.FreesLoop; }))
    return Refuse(
        {Here, "the loop would stall in each iteration all the same"});
  if (timesItsCalls(B, Loop))
    return Refuse(
        {Here, "the loop runs no kernel, and is timed with its waits"});

  const TextRange Taken = B.Source.withComments(B.range(Waits.Where));
  Snippet Moved = B.Source.copy(Taken);
  if (Check)
    Moved.append(B.Source.copy(B.range(Check->Where)));
  const bool Declares =
      any_of(B.statements(Carried.Where),
             [&](StatementId Id) { return !B[Id].Declares.empty(); });
  Finding Planned{Here,
                  "this wait stalls every iteration of the loop; one wait "
                  "after the loop is enough"};
  Planned.Notes.push_back({B.Source.at(B[Loop].Begin), "this loop stalls"});
  Branches.describe(
      Declares ? B.Source.enclose("{", Moved, B.range(Loop)) : Moved, Planned);
  if (!Way.Guard.empty() || Declares)
    Moved =
        B.Source.enclose(Way.Guard.empty() ? "{" : "if (" + Way.Guard + ") {",
                         Moved, B.range(Loop));
  const StringRef Filler = B.filler(Waits.Where);
  Planned.Edits.push_back(Filler.empty() ? B.Source.cut(Taken)
                                         : B.Source.replace(Taken, Filler));
  if (B.isInBlock(Loop))
    Planned.Edits.push_back(B.Source.insertAfter(B.range(Loop), Moved));
  else
    append_range(Planned.Edits, B.Source.braceAndAppend(B.range(B[Loop].Parent),
                                                        B.range(Loop), Moved));
  if (!W.accept(B, std::move(Planned)))
    return false;
  Trial.commit();
  return true;
}

/// Replaces a wait in each iteration by one after the loop.
static void planSinks(Workspace &W, const Body &B) {
  forEachWait(W, B, [&](const Stall &First) {
    const Stall Waits = extendOverWaits(W, B, First);
    SmallVector<StatementId> Loops;
    for (StatementId Up = B[Waits.Where.First].Parent; Up != NoId;
         Up = B[Up].Parent)
      if (B[Up].Kind == StatementKind::Loop &&
          (B.isInBlock(Up) || !B[Up].IsFixed))
        Loops.push_back(Up);
    return !Loops.empty() && whyNeeded(W, B, Waits).empty() &&
           any_of(reverse(Loops),
                  [&](StatementId Loop) { return trySink(W, B, Waits, Loop); });
  });
}

CheckPlan describeRedundantSync() {
  return {.Planners = {{Phase::DeleteWaits, planDeletions}, {Phase::SinkWaits, planSinks}}};
}

} // namespace gsohc
