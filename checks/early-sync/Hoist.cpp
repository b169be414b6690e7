//===- Hoist.cpp - Moving host work ahead of a blocking call --------------===//

#include "checks/early-sync/Hoist.h"
#include "checks/early-sync/TimerRewriter.h"

using namespace llvm;

namespace gsohc {
namespace {

/// A statement behind the blocking call.
struct Follower {
  StatementId Id;
  /// One for each activation.
  SmallVector<Footprint, 1> Touched;
  double Gain = 0;
  /// Whether it could run ahead of the call and of the statements that stay.
  bool IsFree = true;
  /// Whether it goes for its own sake, rather than for a later statement's.
  bool IsWanted = false;
  /// How it goes, if it reads a clock.
  std::optional<Advance> Retimed;

  bool leavesEffects() const { return Retimed && Retimed->LeavesEffects; }
};

class Hoister {
public:
  Hoister(const Workspace &W, const Body &B, const Stall &Calls,
          ArrayRef<Journey> Loaded)
      : W(W), B(B), Calls(Calls), Journeys(Loaded), Clocks(W, B, Calls) {}

  std::optional<Hoist> plan(Timers AtClocks);

  /// Why the first heavy statement that stays does so.
  std::optional<Note> Blocked;

private:
  StatementId last() const {
    return Followers.empty() ? Calls.Where.Last : Followers.back().Id;
  }
  std::optional<Note> whyTextStays(StatementId Id) const;
  /// Takes one activation past \p Next, and returns what bars that. \p Stays
  /// receives a reason why the statement itself cannot go.
  std::optional<Note> follow(Journey &J, Follower &Next,
                             std::optional<Note> &Stays);
  /// Each of these fails if nothing can be hoisted past the statements.
  bool pass(StatementId Id, std::optional<Advance> Retimed = {});
  bool passStop();
  bool passTimedWork(StatementId Start);
  Hoist write() const;

  const Workspace &W;
  const Body &B;
  const Stall &Calls;
  SmallVector<Journey, 1> Journeys;
  Retimer Clocks;
  std::vector<Follower> Followers;
  std::vector<std::pair<const Context *, NodeId>> Claimed;
};

} // namespace

static constexpr size_t FollowerLimit = 64;

static bool dependsOn(const Body &B, const Follower &Later,
                      const Follower &Earlier) {
  return B.usesNamesOf(Later.Id, Earlier.Id) ||
         B.usesNamesOf(Earlier.Id, Later.Id) ||
         any_of(zip(Later.Touched, Earlier.Touched), [](const auto &Pair) {
           return std::get<0>(Pair).conflictsWith(std::get<1>(Pair));
         });
}

/// Why nothing may be hoisted across a node.
static std::optional<Obstacle> hoistBarrier(const Workspace &W,
                                            const Context &Ctx, NodeId Id) {
  const Node &N = Ctx.G[Id];
  if (Ctx.Err.isFatal(Id))
    return std::nullopt;
  // Such a statement may be there to guard the work.
  if (N.Kind == OperationKind::Exit || N.Kind == OperationKind::ResetDevice ||
      (N.Kind == OperationKind::Throw &&
       !N.Op->has(OperationFlag::OnExhaustion)))
    return Obstacle{Id, "the program may end here"};
  // What follows overlaps that work already, or is timed with it.
  if (usesStream(N) && !N.Op->blocks() && N.Kind != OperationKind::Fill)
    return Obstacle{Id, "the device is used again here"};
  if (W.Claimed.contains({&Ctx, Id}))
    return Obstacle{Id, "another fix moves code across this"};
  return Ctx.R.barrier(Id);
}

/// Whether a node computes on the host, unnoticed by anybody else.
static bool isQuiet(const Node &N) {
  if (N.Kind == OperationKind::Allocate)
    return static_cast<MemoryKind>(N.Op->Immediate) == MemoryKind::Pageable;
  return N.Kind <= OperationKind::Throw;
}

std::optional<Note> Hoister::whyTextStays(StatementId Id) const {
  const Location Here = B.Source.at(B[Id].Begin);
  if (B.adjacent(last()) != Id || B[Id].IsFixed || !B.filler(Id).empty() ||
      B[Id].Region != B[Calls.Where.First].Region)
    return Note{Here, "a directive or a label ties this to its place"};
  if (B[Id].DeclaresGuard)
    return Note{Here, "this declares an object with a destructor"};
  if (W.isEdited(B, Id))
    return Note{Here, "another fix changes this"};
  if (B.usesNamesOf(Id, Calls.Where) || B.usesNamesOf(Calls.Where, Id))
    return Note{Here, "this shares a name with the call"};
  return std::nullopt;
}

std::optional<Note> Hoister::follow(Journey &J, Follower &Next,
                                    std::optional<Note> &Stays) {
  const Context &Ctx = *J.At.Ctx;
  auto IsRetimed = [&](NodeId At) {
    return Next.Retimed && !W.Claimed.contains({&Ctx, At}) &&
           (Ctx.G[At].Kind == OperationKind::Clock ||
            Ctx.G[At].Kind == OperationKind::Output);
  };
  auto Barrier = [&](NodeId At) {
    return IsRetimed(At) ? std::nullopt : hoistBarrier(W, Ctx, At);
  };
  const NodeId From = J.At.end(last());
  SmallVector<NodeId> Stretch;
  std::optional<Obstacle> Barred;
  if (From != NoId)
    Barred = findStretch(Ctx, From, J.At.end(Next.Id), Barrier, Stretch);
  if (Barred)
    Stretch = B.nodes(J.At, Next.Id);

  double Work = 0;
  for (const NodeId At : Stretch)
    Work += Ctx.Err.isHandler(At) ? 0 : costOf(Ctx.G, At, From);
  Next.Gain = std::max(Next.Gain, J.isBusy() ? Work : 0);
  if (Barred)
    return W.explain(Ctx, *Barred);

  Next.Touched.push_back(Ctx.E.footprint(Stretch));
  for (const NodeId At : Stretch) {
    Claimed.emplace_back(&Ctx, At);
    if (!Stays && !IsRetimed(At) && !Next.leavesEffects()) {
      if (!isQuiet(Ctx.G[At]))
        Stays = W.explain(Ctx, {At, "this does more than compute"});
      else if (const std::optional<Obstacle> Found = J.hazard(At))
        Stays = W.explain(Ctx, *Found);
    }
    J.owe(Ctx.Err.handling(At));
  }
  return std::nullopt;
}

bool Hoister::pass(StatementId Id, std::optional<Advance> Retimed) {
  Follower Next{.Id = Id, .Retimed = std::move(Retimed)};
  std::optional<Note> Stays = whyTextStays(Id), Barred;
  for (Journey &J : Journeys)
    if (!Barred)
      Barred = follow(J, Next, Stays);
  for (const Follower &Earlier : Followers)
    if (!Barred && !Stays && !Next.leavesEffects() && !Earlier.IsFree &&
        dependsOn(B, Next, Earlier))
      Stays = {B.Source.at(B[Earlier.Id].Begin), "the work depends on this"};

  const bool IsHeavy = Next.Gain >= WorkThreshold;
  if (IsHeavy && !Blocked)
    Blocked = Barred ? Barred : Stays;
  if (Barred)
    return false;
  Next.IsWanted = !Stays && (IsHeavy || Next.Retimed);
  Next.IsFree = !Stays && !Next.leavesEffects();
  Followers.push_back(std::move(Next));
  return true;
}

bool Hoister::passStop() {
  if (const std::optional<Stall> Check = findLastErrorCheck(B, Calls.Where))
    for (const StatementId Id : B.statements(Check->Where))
      if (!pass(Id))
        return false;
  const StatementId Stop = B.next(last());
  std::optional<Advance> Deferred =
      Stop == NoId ? std::nullopt : Clocks.deferStop(Stop);
  if (!Deferred)
    return true;
  // It runs at some time before the wait returns, so nothing may pass it that
  // depends on it.
  return pass(Stop, std::move(Deferred)) &&
         std::exchange(Followers.back().IsFree, false);
}

bool Hoister::passTimedWork(StatementId Start) {
  const std::optional<TimedWork> Timed = Clocks.findTimedWork(Start);
  if (!Timed || !pass(Start, Timed->Start) || !Followers.back().IsWanted)
    return false;
  double Gain = 0;
  for (StatementId Id = B.next(Start); Id != Timed->Where.Last;
       Id = B.next(Id)) {
    if (!pass(Id) || !Followers.back().IsFree)
      return false;
    Followers.back().IsWanted = true;
    Gain += Followers.back().Gain;
  }
  return Gain >= WorkThreshold && pass(Timed->Where.Last, Timed->Stop) &&
         Followers.back().IsWanted;
}

Hoist Hoister::write() const {
  // The wanted statements go, with those that they depend on.
  SmallVector<const Follower *> Hoisted;
  for (const Follower &F : reverse(Followers))
    if (F.IsWanted || (F.IsFree && any_of(Hoisted, [&](const Follower *Later) {
                         return dependsOn(B, *Later, F);
                       })))
      Hoisted.push_back(&F);

  const auto IsLighter = [](const Follower *L, const Follower *R) {
    return L->Gain < R->Gain;
  };
  Hoist Planned{.Work = (*max_element(Hoisted, IsLighter))->Id,
                .Claimed = Claimed};
  Snippet Moved;
  while (!Hoisted.empty()) {
    const Follower &First = *Hoisted.pop_back_val();
    // Neighbors go as one, with the space between them.
    Span Run(First.Id);
    while (!First.Retimed && !Hoisted.empty() && !Hoisted.back()->Retimed &&
           Hoisted.back()->Id == B.next(Run.Last))
      Run.Last = Hoisted.pop_back_val()->Id;
    const Advance How = First.Retimed ? *First.Retimed : Advance::of(B, Run);
    Moved.append(How.Ahead);
    Planned.Edits.push_back(How.Behind);
    if (First.Retimed)
      Planned.Timer = std::min(Planned.Timer, First.Id);
  }
  Planned.Edits.push_back(B.Source.insertBefore(B.range(Calls.Where), Moved));
  return Planned;
}

std::optional<Hoist> Hoister::plan(Timers AtClocks) {
  if (AtClocks == Timers::Pass && !passStop())
    return std::nullopt;
  std::optional<Hoist> Best;
  for (StatementId Id;
       (Id = B.next(last())) != NoId && Followers.size() < FollowerLimit;) {
    const bool IsTimed = AtClocks == Timers::Pass && Reading::of(B, Id);
    if (!(IsTimed ? passTimedWork(Id) : pass(Id)))
      break;
    if (Followers.back().IsWanted)
      Best = write();
  }
  return Best;
}

Hoist planHoist(const Workspace &W, const Body &B, const Stall &Calls,
                ArrayRef<Journey> Loaded, Timers AtClocks) {
  Hoister Planner(W, B, Calls, Loaded);
  std::optional<Hoist> Found = Planner.plan(AtClocks);
  return Found ? std::move(*Found) : Hoist{.Blocked = Planner.Blocked};
}

} // namespace gsohc
