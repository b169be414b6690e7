//===- EarlySyncCheck.cpp - cuda-early-sync -------------------------------===//

#include "checks/early-sync/CallMotion.h"
#include "analysis/fix/Erasure.h"
#include "checks/early-sync/Hoist.h"
#include "checks/Planner.h"

using namespace llvm;

namespace gsohc {
namespace {

/// Where a convoy ends up: in one place, or in one for each caller.
struct Route {
  std::vector<Convoy> Stops;
  /// What keeps it from going further.
  std::optional<Note> Blocked;
  /// What keeps it out of a function in which it would gain more.
  std::optional<Note> Missed;

  double gain() const {
    double Most = 0;
    for (const Convoy &Stop : Stops)
      Most = std::max(Most, Stop.gain());
    return Most;
  }
};

enum class Heading { Anywhere, Outwards, Inwards };

class Router {
public:
  explicit Router(const Workspace &W) : W(W) {}

  /// The best route for a convoy that is about to cross \p Next.
  Route explore(Convoy C, StatementId Next, Heading Where, unsigned Depth = 0);

private:
  std::optional<Note> cross(Convoy &C, StatementId Next) const;
  bool absorb(Convoy &C, StatementId Next) const;
  void exploreCallees(const Convoy &C, StatementId Next, unsigned Depth,
                      Route &Best);
  void exploreCallers(const Convoy &C, unsigned Depth, Route &Best);

  const Workspace &W;
};

} // namespace

static constexpr unsigned DepthLimit = 8;
/// The work for which a convoy that moves anyway goes one statement further.
static constexpr double StepThreshold = WorkThreshold / 16;

static bool isMovable(const Workspace &W, const Body &B, const Stall &Calls) {
  return B.isInBlock(Calls.Where.First) && B.filler(Calls.Where).empty() &&
         !W.isEdited(B, Calls.Where) &&
         all_of(zip(B.Activations, Calls.Makeups), [&](const auto &Pair) {
           const auto &[A, Made] = Pair;
           return Made.Check.Kind != Handling::Unclear &&
                  !(Made.Check && W.program().options().KeepCheckedSyncs &&
                    Made.OnlyWaits) &&
                  none_of(Made.Nodes, [&](NodeId Id) {
                    return W.Claimed.contains({A.Ctx, Id}) ||
                           !A.Ctx->R.isTrusted(Id);
                  });
         });
}

std::optional<Note> Router::cross(Convoy &C, StatementId Next) const {
  const Body &B = *C.In;
  const Location Here = B.Source.at(B[Next].Begin);
  for (const Span Member : C.Members) {
    if (C.In == C.Home
            ? B.usesNamesOf(Next, Member) || B.usesNamesOf(Member, Next)
            : any_of(C.Bindings, [&](const Binding &Bound) {
                return is_contained(B[Next].Declares, Bound.Name);
              }))
      return Note{Here, "this shares a name with the call"};
  }
  SmallVector<Journey, 1> Advanced = C.Journeys;
  for (Journey &J : Advanced)
    if (std::optional<Obstacle> Found = J.advance(J.At.end(Next)))
      return W.explain(*J.At.Ctx, *Found);
  C.Journeys = std::move(Advanced);
  C.After = Next;
  return std::nullopt;
}

/// A blocking call that stayed behind would cancel the gain.
bool Router::absorb(Convoy &C, StatementId Next) const {
  const Body &B = *C.Home;
  const std::optional<Stall> Calls = findStallFrom(B, Next);
  if (!Calls || !isMovable(W, B, *Calls) ||
      B[Next].Region != B[C.Members.front().First].Region ||
      all_of(Calls->Makeups, [](const Makeup &M) {
        return M.Blocking.empty() && M.LastErrors.empty();
      }))
    return false;
  SmallVector<Journey, 1> Loaded = C.Journeys;
  for (auto [J, Made] : zip(Loaded, Calls->Makeups)) {
    const NodeId End = J.At.end(Calls->Where.Last);
    if (J.advance(End, &Made))
      return false;
    J.load(Made, End);
  }
  C.Journeys = std::move(Loaded);
  C.Members.push_back(Calls->Where);
  C.After = Calls->Where.Last;
  return true;
}

void Router::exploreCallees(const Convoy &C, StatementId Next, unsigned Depth,
                            Route &Best) {
  const Statement &Through = (*C.In)[Next];
  for (size_t Call = 0; Call < Through.Calls.size(); ++Call) {
    Convoy Entering = C;
    const std::optional<Note> Refused = Entering.enterCallee(W, Next, Call);
    if (Entering.In == C.In || Entering.In->size() == 1)
      continue;
    if (Refused) {
      Entering.Bindings.clear();
      Entering.Plumbing.clear();
    }
    Route Inner = explore(std::move(Entering), 1, Heading::Inwards, Depth + 1);
    if (Inner.gain() < Best.gain() + WorkThreshold)
      continue;
    if (Refused)
      Best.Missed = Refused;
    else
      Best = std::move(Inner);
  }
}

void Router::exploreCallers(const Convoy &C, unsigned Depth, Route &Best) {
  std::vector<Convoy> AtCallers;
  if (std::optional<Note> Refused = C.leaveForCallers(W, AtCallers)) {
    Best.Blocked = Refused;
    return;
  }
  Route Outer;
  for (const Convoy &Arrived : AtCallers) {
    Route Onward = explore(Arrived, Arrived.In->next(Arrived.After),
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

Route Router::explore(Convoy C, StatementId Next, Heading Where,
                      unsigned Depth) {
  const Body &B = *C.In;
  Route Best;
  for (double Gain = C.gain(); Next != NoId; Next = B.next(C.After)) {
    if (Where == Heading::Anywhere && absorb(C, Next))
      continue;
    Best.Blocked = cross(C, Next);
    if (Best.Blocked) {
      if (Where != Heading::Outwards && Depth < DepthLimit &&
          B[Next].Kind == StatementKind::Simple)
        exploreCallees(C, Next, Depth, Best);
      return Best;
    }
    const bool IsPlace =
        Where == Heading::Anywhere
            ? B[Next].Region == B[C.Members.front().First].Region
            : !B[Next].IsConditional;
    if (IsPlace && C.gain() >= WorkThreshold &&
        C.gain() >= Gain + StepThreshold) {
      Best.Stops = {C};
      Gain = C.gain();
    }
  }
  Best.Blocked = {B.Source.at(B[B[C.After].Parent].End - 1),
                  "its block ends here"};
  if (Where != Heading::Inwards && B[C.After].Parent == 0 &&
      Depth < DepthLimit && !B.Def.isMain())
    exploreCallers(C, Depth, Best);
  return Best;
}

/// The deletions, in the block of \p Calls, without which its move gains
/// nothing.
static std::vector<Edit> findCompanions(const Workspace &W, const Body &B,
                                        Span Calls, StatementId Until) {
  std::vector<Edit> Companions;
  const StatementId Block = B[Calls.First].Parent;
  for (auto It = W.Deleted.lower_bound({&B, Block});
       It != W.Deleted.end() && It->first.first == &B &&
       It->first.second <= Until;
       ++It) {
    const auto &[Deleted, Erasure] = It->second;
    auto QueuesWork = [&](StatementId Id) {
      const Activation A = B.Activations.front();
      return !B.allNodes(A, Id,
                         [&](NodeId At) { return !usesStream(A.Ctx->G[At]); });
    };
    if (B[Deleted.First].Parent == Block &&
        (Deleted.First > Calls.First ||
         none_of(drop_end(B.statements({Deleted.First, Calls.First})),
                 QueuesWork)))
      append_range(Companions, Erasure);
  }
  return Companions;
}

static void addMoveEdits(Workspace &W, const Route &Chosen, Finding &Planned) {
  const Convoy &First = Chosen.Stops.front();
  const Body &Home = *First.Home;
  // On the way into a callee, the variables become arguments.
  const bool LeavesVariables =
      First.In != &Home &&
      !is_contained(make_first_range(First.In->Calls), &Home);
  for (const Span Member : First.Members) {
    Planned.Edits.push_back(
        LeavesVariables
            ? cutStatements(W, Home, Member)
            : Home.Source.cut(Home.Source.withComments(Home.range(Member))));
    if (LeavesVariables)
      W.markErased(Home, Member);
  }
  const Journey *Best = nullptr;
  for (const Convoy &Stop : Chosen.Stops) {
    Planned.Edits.push_back(
        Stop.In->Source.insertAfter(Stop.In->range(Stop.After), Stop.text()));
    append_range(Planned.Edits, Stop.Plumbing);
    for (const Journey &J : Stop.Journeys)
      if (!Best || J.gain() > Best->gain())
        Best = &J;
  }
  Planned.Notes.insert(Planned.Notes.begin(),
                       {W.locate(*Best->At.Ctx, Best->heaviest()),
                        "this work could overlap the device"});
}

static bool tryHoist(Workspace &W, const Body &B, const Stall &Calls,
                     ArrayRef<Journey> Loaded, Finding Planned) {
  const bool OverlapsTimers = W.isOn("OverlapTimers");
  Hoist Found;
  if (!OverlapsTimers)
    Found = planHoist(W, B, Calls, Loaded, Timers::Stop);
  if (Found.Edits.empty())
    Found = planHoist(W, B, Calls, Loaded, Timers::Pass);
  if (Found.Blocked)
    W.refuse(B, Calls.Where, "overtaken by later work", *Found.Blocked);
  if (Found.Edits.empty())
    return false;
  if (Found.Timer != NoId) {
    const Location Timer = B.Source.at(B[Found.Timer].Begin);
    if (!OverlapsTimers) {
      W.refuse(B, Calls.Where, "overlapped",
               {Timer, "only this timer is in the way; the option "
                       "cuda-early-sync.OverlapTimers passes it, and keeps "
                       "its measurement"});
      return false;
    }
    Planned.Notes = {{Timer, "this timer still measures the same work"}};
  }

  Planned.Message = "the host blocks here, ahead of work that does not need "
                    "the device; do that work first";
  Planned.Notes.insert(
      Planned.Notes.begin(),
      {B.Source.at(B[Found.Work].Begin), "this work could overlap the device"});
  Planned.Edits = std::move(Found.Edits);
  Planned.Companions = findCompanions(W, B, Calls.Where, Calls.Where.First);
  if (!W.accept(B, std::move(Planned)))
    return false;
  W.Claimed.insert(Found.Claimed.begin(), Found.Claimed.end());
  for (const Journey &J : Loaded)
    J.claim(W);
  return true;
}

/// Returns the last statement that the fix takes care of, or NoId.
static StatementId tryMove(Workspace &W, const Body &B, const Stall &Calls) {
  Convoy Start{&B, {Calls.Where}, &B, Calls.Where.Last};
  for (auto [A, Made] : zip(B.Activations, Calls.Makeups))
    Start.Journeys.emplace_back(W, A).load(Made, A.end(Calls.Where.Last));
  const Location Here = B.Source.at(B[Calls.Where.First].Begin);
  if (none_of(Start.Journeys,
              [](const Journey &J) { return J.holdsUpWork(); })) {
    W.refuse(B, Calls.Where, "moved",
             {Here, "no kernel is known to be running"});
    return NoId;
  }

  const Route Chosen =
      Router(W).explore(Start, B.next(Calls.Where.Last), Heading::Anywhere);
  Finding Planned{Here};
  if (Chosen.Blocked)
    Planned.Notes.push_back(
        {Chosen.Blocked->Where,
         "the call can go no further: " + Chosen.Blocked->Message});
  if (Chosen.Missed)
    Planned.Notes.push_back({Chosen.Missed->Where,
                             "more work could overlap inside this call, but " +
                                 Chosen.Missed->Message});

  if (!Chosen.Stops.empty()) {
    const Convoy &First = Chosen.Stops.front();
    Planned.Message = "the host blocks here, ahead of work that does not need "
                      "the device; block after that work instead";
    addMoveEdits(W, Chosen, Planned);
    Planned.Companions = findCompanions(
        W, B, Calls.Where, First.In == &B ? First.After : B.size());
    if (!W.accept(B, std::move(Planned)))
      return NoId;
    for (const Convoy &Stop : Chosen.Stops)
      for (const Journey &J : Stop.Journeys)
        J.claim(W);
    return First.Members.back().Last;
  }

  if (tryHoist(W, B, Calls, Start.Journeys, std::move(Planned)))
    return Calls.Where.Last;
  W.refuse(B, Calls.Where, "moved past enough host work",
           Chosen.Missed.value_or(
               Chosen.Blocked.value_or(Note{Here, "none follows"})));
  return NoId;
}

/// Moves blocking calls behind host work, or else the work ahead of them.
static void planMoves(Workspace &W, const Body &B) {
  if (W.isWrapper(B))
    return;
  for (StatementId Id = 1; Id < B.size(); ++Id) {
    if (!B.UsesDevice[Id] || !B.isInBlock(Id))
      continue;
    const std::optional<Stall> Calls = findStallFrom(B, Id);
    if (!Calls || !Calls->blocks() || !isMovable(W, B, *Calls))
      continue;
    if (const StatementId Last = tryMove(W, B, *Calls); Last != NoId)
      Id = B[Last].AfterLast - 1;
  }
}

CheckPlan describeEarlySync() {
  return {.Planners = {{Phase::MoveWaits, planMoves}}, .Switches = {"OverlapTimers"}};
}

} // namespace gsohc
