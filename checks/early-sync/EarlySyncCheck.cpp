//===- EarlySyncCheck.cpp - cuda-early-sync -------------------------------===//

#include "analysis/fix/Erasure.h"
#include "checks/Planner.h"
#include "checks/early-sync/BranchDownloads.h"
#include "checks/early-sync/CallMotion.h"
#include "checks/early-sync/Hoist.h"
#include "checks/early-sync/SmallUploads.h"
#include "checks/early-sync/Snapshots.h"

using namespace llvm;

namespace gsohc {
namespace {

/// Where the calls end up: in one place, or in one for each caller.
struct MovePlan {
  std::vector<CallMotion> Stops;
  /// What keeps it from going further.
  std::optional<Objection> Blocked;
  /// What keeps it out of a function in which it would gain more.
  std::optional<Objection> Missed;

  double gain() const {
    double Most = 0;
    for (const CallMotion &Stop : Stops)
      Most = std::max(Most, Stop.gain());
    return Most;
  }
};

enum class Heading { Anywhere, Outwards, Inwards };

class TargetSearch {
public:
  explicit TargetSearch(const FixPlanner &Fixes) : Fixes(Fixes) {}

  /// The best plan for calls that are about to cross \p Next.
  MovePlan explore(CallMotion C, StatementId Next, Heading Where,
                   unsigned Depth = 0);

private:
  std::optional<Objection> cross(CallMotion &C, StatementId Next) const;
  bool absorb(CallMotion &C, StatementId Next) const;
  void exploreCallees(const CallMotion &C, StatementId Next, unsigned Depth,
                      MovePlan &Best);
  void exploreCallers(const CallMotion &C, unsigned Depth, MovePlan &Best);

  const FixPlanner &Fixes;
};

} // namespace

static constexpr unsigned DepthLimit = 8;
/// The work for which calls that move anyway go one statement further.
static constexpr double StepThreshold = WorkThreshold / 16;

static Cause whyNotMovable(const FixPlanner &Fixes, const SourceFunction &Body,
                           const BlockingSpan &Calls) {
  if (!Body.filler(Calls.Where).empty())
    return Cause::NotInBlock;
  if (Fixes.isEdited(Body, Calls.Where))
    return Cause::EditedByOtherFix;
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext)) {
    if (Made.Check.Kind == FailureAction::Unclear)
      return Cause::UnclearStatus;
    if (Made.Check && Made.OnlyWaits &&
        Fixes.program().options().KeepCheckedSyncs)
      return Cause::KeepCheckedSyncs;
    if (any_of(Made.Nodes, [&](NodeId Id) {
          return Fixes.ReservedNodes.contains({Context.Root, Id}) ||
                 (!Context.Root->Semantics.isTrusted(Id) &&
                  !Fixes.DeletedNodes.contains({Context.Root, Id}));
        }))
      return Cause::CrossedByOtherFix;
  }
  return Cause::None;
}

std::optional<Objection> TargetSearch::cross(CallMotion &C,
                                             StatementId Next) const {
  if (C.sharesNames(Next))
    return Objection{C.In->Source.at((*C.In)[Next].Begin), Cause::SharesName};
  SmallVector<MoveState, 1> Advanced = C.MoveStates;
  for (MoveState &Move : Advanced)
    if (std::optional<Obstacle> Found = Move.advance(Move.At.end(Next)))
      return Fixes.explain(*Move.At.Root, *Found);
  C.MoveStates = std::move(Advanced);
  C.After = Next;
  return std::nullopt;
}

/// A blocking call that stayed behind would cancel the gain.
bool TargetSearch::absorb(CallMotion &C, StatementId Next) const {
  const SourceFunction &Body = *C.Home;
  const std::optional<BlockingSpan> Calls = findBlockingSpanFrom(Body, Next);
  if (!Calls || whyNotMovable(Fixes, Body, *Calls) != Cause::None ||
      Body[Next].Region != Body[C.Members.front().First].Region ||
      all_of(Calls->EffectsByContext, [](const SpanEffects &M) {
        return M.Blocking.empty() && M.LastErrors.empty();
      }))
    return false;
  SmallVector<MoveState, 1> Loaded = C.MoveStates;
  for (auto [Move, Made] : zip(Loaded, Calls->EffectsByContext)) {
    const NodeId End = Move.At.end(Calls->Where.Last);
    if (Move.advance(End, &Made))
      return false;
    Move.load(Made, End);
  }
  C.MoveStates = std::move(Loaded);
  C.Members.push_back(Calls->Where);
  C.After = Calls->Where.Last;
  return true;
}

void TargetSearch::exploreCallees(const CallMotion &C, StatementId Next,
                                  unsigned Depth, MovePlan &Best) {
  const Statement &Through = (*C.In)[Next];
  for (size_t Call = 0; Call < Through.Calls.size(); ++Call) {
    CallMotion Entering = C;
    const std::optional<Objection> Refused =
        Entering.enterCallee(Fixes, Next, Call);
    if (Entering.In == C.In || Entering.In->size() == 1)
      continue;
    if (Refused) {
      Entering.Bindings.clear();
      Entering.Plumbing.clear();
    }
    MovePlan Inner =
        explore(std::move(Entering), 1, Heading::Inwards, Depth + 1);
    if (Inner.gain() < Best.gain() + WorkThreshold)
      continue;
    if (Refused)
      Best.Missed = Refused;
    else
      Best = std::move(Inner);
  }
}

void TargetSearch::exploreCallers(const CallMotion &C, unsigned Depth,
                                  MovePlan &Best) {
  std::vector<CallMotion> AtCallers;
  if (std::optional<Objection> Refused = C.leaveForCallers(Fixes, AtCallers)) {
    Best.Blocked = Refused;
    return;
  }
  MovePlan Outer;
  for (const CallMotion &Arrived : AtCallers) {
    MovePlan Onward = explore(Arrived, Arrived.In->next(Arrived.After),
                              Heading::Outwards, Depth + 1);
    if (!Outer.Blocked || Onward.gain() > Outer.gain())
      Outer.Blocked = Onward.Blocked;
    if (Onward.Stops.empty() && (*Arrived.In)[Arrived.After].IsConditional)
      return;
    append_range(Outer.Stops,
                 Onward.Stops.empty() ? std::vector{Arrived} : Onward.Stops);
  }
  if (Outer.gain() >= Best.gain() + WorkThreshold)
    Best = std::move(Outer);
  else
    Best.Blocked = Outer.Blocked;
}

MovePlan TargetSearch::explore(CallMotion C, StatementId Next, Heading Where,
                               unsigned Depth) {
  const SourceFunction &Body = *C.In;
  MovePlan Best;
  for (double Gain = C.gain(); Next != NoId; Next = Body.next(C.After)) {
    if (Where == Heading::Anywhere && absorb(C, Next))
      continue;
    Best.Blocked = cross(C, Next);
    if (Best.Blocked) {
      if (Where != Heading::Outwards && Depth < DepthLimit &&
          Body[Next].Kind == StatementKind::Simple)
        exploreCallees(C, Next, Depth, Best);
      return Best;
    }
    const bool IsPlace =
        Where == Heading::Anywhere
            ? Body[Next].Region == Body[C.Members.front().First].Region
            : !Body[Next].IsConditional;
    if (IsPlace && C.gain() >= WorkThreshold &&
        C.gain() >= Gain + StepThreshold) {
      Best.Stops = {C};
      Gain = C.gain();
    }
  }
  Best.Blocked = {Body.Source.at(Body[Body[C.After].Parent].End - 1),
                  Cause::BlockEnds};
  if (Where != Heading::Inwards && Body[C.After].Parent == 0 &&
      Depth < DepthLimit && !Body.Def.isMain())
    exploreCallers(C, Depth, Best);
  return Best;
}

/// The deletions, in the block of \p Calls, without which its move gains
/// nothing.
static std::vector<Edit> findCompanions(const FixPlanner &Fixes,
                                        const SourceFunction &Body, Span Calls,
                                        StatementId Until) {
  std::vector<Edit> Companions;
  const StatementId Block = Body[Calls.First].Parent;
  for (auto It = Fixes.Deleted.lower_bound({&Body, Block});
       It != Fixes.Deleted.end() && It->first.first == &Body &&
       It->first.second <= Until;
       ++It) {
    const auto &[Deleted, Erasure] = It->second;
    auto QueuesWork = [&](StatementId Id) {
      const CallContext Context = Body.Contexts.front();
      return !Body.allNodes(Context, Id, [&](NodeId At) {
        return !usesStream(Context.Root->Graph[At]);
      });
    };
    if (Body[Deleted.First].Parent == Block &&
        (Deleted.First > Calls.First ||
         none_of(drop_end(Body.statements({Deleted.First, Calls.First})),
                 QueuesWork)))
      append_range(Companions, Erasure);
  }
  return Companions;
}

/// Takes all that the fix touches away from the plans that follow.
static void claim(FixPlanner &Fixes, const CallMotion &Calls,
                  const Hoist &Later) {
  Fixes.ReservedNodes.insert(Later.ReservedNodes.begin(),
                             Later.ReservedNodes.end());
  for (const MoveState &Move : Calls.MoveStates)
    Move.claim(Fixes);
}

/// \p Later is the work that comes from behind the stop, if there is just one.
static bool acceptMove(FixPlanner &Fixes, const MovePlan &Chosen,
                       const Hoist &Later, Finding Planned) {
  const CallMotion &First = Chosen.Stops.front();
  const SourceFunction &Home = *First.Home;
  // On the way into a callee, the variables become arguments.
  const LeftBehind Left{
      .Variables = First.In != &Home &&
                   !is_contained(make_first_range(First.In->Calls), &Home),
      .Statics = none_of(Chosen.Stops, [&](const CallMotion &Stop) {
        return Stop.In->Def.UnitIndex == Home.Def.UnitIndex;
      })};
  for (const Span Member : First.Members) {
    Planned.Edits.push_back(cutStatements(Fixes, Home, Member, Left));
    if (Left.Variables || Left.Statics)
      Fixes.markErased(Home, Member);
  }
  const MoveState *Best = nullptr;
  for (const CallMotion &Stop : Chosen.Stops) {
    Snippet Added = Later.Moved;
    Added.append(Stop.text());
    Planned.Edits.push_back(
        Stop.In->Source.insertAfter(Stop.In->range(Stop.After), Added));
    append_range(Planned.Edits, Later.Edits);
    append_range(Planned.Edits, Stop.Plumbing);
    for (const MoveState &Move : Stop.MoveStates)
      if (!Best || Move.gain() > Best->gain())
        Best = &Move;
  }
  Planned.Notes.insert(Planned.Notes.begin(),
                       {Fixes.locate(*Best->At.Root, Best->heaviest()),
                        "this work could overlap the device"});
  if (!Fixes.accept(Home, std::move(Planned)))
    return false;
  for (const CallMotion &Stop : Chosen.Stops)
    claim(Fixes, Stop, Later);
  return true;
}

static bool tryHoist(FixPlanner &Fixes, const SourceFunction &Body,
                     const BlockingSpan &Calls, const CallMotion &Start,
                     Finding Planned) {
  const bool OverlapsTimers = Fixes.isOn("OverlapTimers");
  Hoist Found;
  if (!OverlapsTimers)
    Found = planHoist(Fixes, Start);
  if (Found.Edits.empty())
    Found = planHoistPastTimers(Fixes, Start, Calls);
  if (Found.Blocked)
    Fixes.refuse(Body, Calls.Where, "overtaken by later work", *Found.Blocked);
  if (Found.Edits.empty())
    return false;
  if (Found.Timer != NoId) {
    const Location Timer = Body.Source.at(Body[Found.Timer].Begin);
    if (!OverlapsTimers) {
      Fixes.refuse(Body, Calls.Where, "overlapped",
                   {Timer, Cause::TimerInTheWay});
      return false;
    }
    Planned.Notes = {{Timer, "this timer still measures the same work"}};
  }

  Planned.Message = "the host blocks here, ahead of work that does not need "
                    "the device; do that work first";
  Planned.Notes.insert(Planned.Notes.begin(),
                       {Body.Source.at(Body[Found.Work].Begin),
                        "this work could overlap the device"});
  Planned.Edits = Found.Edits;
  Planned.Edits.push_back(
      Body.Source.insertBefore(Body.range(Calls.Where), Found.Moved));
  Planned.Companions =
      findCompanions(Fixes, Body, Calls.Where, Calls.Where.First);
  if (!Fixes.accept(Body, std::move(Planned)))
    return false;
  claim(Fixes, Start, Found);
  return true;
}

/// Returns the last statement that the fix takes care of, or NoId.
static StatementId tryMove(FixPlanner &Fixes, const SourceFunction &Body,
                           const BlockingSpan &Calls) {
  CallMotion Start{&Body, {Calls.Where}, &Body, Calls.Where.Last};
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext))
    Start.MoveStates.emplace_back(Fixes, Context)
        .load(Made, Context.end(Calls.Where.Last));
  const Location Here = Body.Source.at(Body[Calls.Where.First].Begin);
  if (none_of(Start.MoveStates, [](const MoveState &Move) {
        return Move.whyIdle() == Cause::None;
      })) {
    Fixes.refuse(Body, Calls.Where, "moved",
                 {Here, Start.MoveStates.front().whyIdle()});
    return NoId;
  }

  const MovePlan Chosen = TargetSearch(Fixes).explore(
      Start, Body.next(Calls.Where.Last), Heading::Anywhere);
  Finding Planned{Here};
  if (Chosen.Blocked)
    Planned.Notes.push_back(
        {Chosen.Blocked->Where,
         "the call can go no further: " + Chosen.Blocked->message()});
  if (Chosen.Missed)
    Planned.Notes.push_back({Chosen.Missed->Where,
                             "more work could overlap inside this call, but " +
                                 Chosen.Missed->message()});

  if (!Chosen.Stops.empty()) {
    const CallMotion &First = Chosen.Stops.front();
    Planned.Message = "the host blocks here, ahead of work that does not need "
                      "the device; block after that work instead";
    Planned.Companions =
        findCompanions(Fixes, Body, Calls.Where,
                       First.In == &Body ? First.After : Body.size());
    // Work from behind the stop would otherwise take another run of the fixes.
    const bool Hoists =
        Chosen.Stops.size() == 1 &&
        acceptMove(Fixes, Chosen, planHoist(Fixes, First), Planned);
    return Hoists || acceptMove(Fixes, Chosen, {}, std::move(Planned))
               ? First.Members.back().Last
               : NoId;
  }
  if (tryHoist(Fixes, Body, Calls, Start, std::move(Planned)))
    return Calls.Where.Last;
  Fixes.refuse(Body, Calls.Where, "moved past enough host work",
               Chosen.Missed.value_or(Chosen.Blocked.value_or(
                   Objection{Here, Cause::NoHostWork})));
  return NoId;
}

/// Moves blocking calls behind host work, or else the work ahead of them.
static void planMoves(FixPlanner &Fixes, const SourceFunction &Body) {
  if (Fixes.isWrapper(Body))
    return;
  for (StatementId Id = 1; Id < Body.size(); ++Id) {
    if (!Body.UsesDevice[Id] ||
        (!Body.isInBlock(Id) && Body[Id].Kind != StatementKind::Simple))
      continue;
    const std::optional<BlockingSpan> Calls = findBlockingSpanFrom(Body, Id);
    if (!Calls || !Calls->blocks())
      continue;
    if (const Cause Why = whyNotMovable(Fixes, Body, *Calls);
        Why != Cause::None)
      Fixes.refuse(Body, Id, "moved", {Body.Source.at(Body[Id].Begin), Why});
    else if (const StatementId Last = tryMove(Fixes, Body, *Calls);
             Last != NoId)
      Id = Body[Last].AfterLast - 1;
  }
}

CheckPlan describeEarlySync() {
  return {.Planners = {{Phase::SinkWaits, planBranchDownloads},
                       {Phase::MoveWaits, planMoves},
                       {Phase::Advise, planSnapshots},
                       {Phase::PinMemory, planSmallUploads}},
          .Switches = {"OverlapTimers"}};
}

} // namespace gsohc
