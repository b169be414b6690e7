//===- Hoist.cpp - Moving host work ahead of a blocking call --------------===//

#include "checks/early-sync/Hoist.h"
#include "checks/early-sync/TimerRewriter.h"

using namespace llvm;

namespace gsohc {
namespace {

/// A statement behind the blocking call.
struct Follower {
  StatementId Id;
  /// One for each call context.
  SmallVector<Footprint, 1> Touched;
  double Gain = 0;
  /// Whether it could run ahead of the call and of the statements that stay.
  bool IsFree = true;
  /// Whether it goes for its own sake, rather than for a later statement's.
  bool IsWanted = false;
  /// A size that is out of range must not keep earlier output from appearing.
  bool MayExhaust = false, HasOutput = false;
  /// How it goes, if it reads a clock.
  std::optional<Advance> Retimed;

  bool leavesEffects() const { return Retimed && Retimed->LeavesEffects; }
};

class Hoister {
public:
  Hoister(const FixPlanner &Fixes, const CallMotion &Calls)
      : Fixes(Fixes), Body(*Calls.In), Calls(Calls),
        MoveStates(Calls.MoveStates) {}

  /// Lets the statements pass the clocks behind \p Waits. Fails if nothing can
  /// be hoisted past the first.
  bool passTimers(const BlockingSpan &Waits);
  Hoist plan();

private:
  StatementId last() const {
    return Followers.empty() ? Calls.After : Followers.back().Id;
  }
  std::optional<Objection> whyTextStays(StatementId Id) const;
  /// Takes one call context past \p Next, and returns what bars that. \p Stays
  /// receives a reason why the statement itself cannot go.
  std::optional<Objection> follow(MoveState &Move, Follower &Next,
                                  std::optional<Objection> &Stays);
  /// Each of these fails if nothing can be hoisted past the statements.
  bool pass(StatementId Id, std::optional<Advance> Retimed = {});
  bool passTimedWork(const std::optional<TimedWork> &Timed);
  Hoist write() const;

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const CallMotion &Calls;
  SmallVector<MoveState, 1> MoveStates;
  std::optional<TimerRewriter> Clocks;
  /// Why the first heavy statement that stays does so.
  std::optional<Objection> Blocked;
  std::vector<Follower> Followers;
  std::vector<std::pair<const RootAnalysis *, NodeId>> ReservedNodes;
};

} // namespace

static constexpr size_t FollowerLimit = 64;

static bool dependsOn(const SourceFunction &Body, const Follower &Later,
                      const Follower &Earlier) {
  return (Later.MayExhaust && Earlier.HasOutput) ||
         Body.usesNamesOf(Later.Id, Earlier.Id) ||
         Body.usesNamesOf(Earlier.Id, Later.Id) ||
         any_of(zip(Later.Touched, Earlier.Touched), [](const auto &Pair) {
           return std::get<0>(Pair).conflictsWith(std::get<1>(Pair));
         });
}

static bool mayThrow(const Node &N) {
  return N.Kind == OperationKind::Throw ||
         (!isCudaCall(N.Kind) && N.Op->has(OperationFlag::MayThrow) &&
          !N.Op->has(OperationFlag::ChecksStatus));
}

/// Why nothing may be hoisted across a node.
static std::optional<Obstacle>
hoistBarrier(const FixPlanner &Fixes, const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  if (Root.Statuses.isFatal(Id))
    return std::nullopt;
  // Such a statement may be there to guard the work.
  if (N.Kind == OperationKind::Exit || N.Kind == OperationKind::ResetDevice ||
      N.Op->has(OperationFlag::Abrupt) ||
      (mayThrow(N) && !N.Op->has(OperationFlag::OnExhaustion)))
    return Obstacle{Id, Cause::ProgramMayEnd};
  // What follows overlaps that work already, or is timed with it.
  if (usesStream(N) && !N.Op->blocks() && N.Kind != OperationKind::Fill)
    return Obstacle{Id, Cause::DeviceUsedAgain};
  if (Fixes.ReservedNodes.contains({&Root, Id}))
    return Obstacle{Id, Cause::CrossedByOtherFix};
  return Root.Semantics.barrier(Id);
}

/// Whether a node computes on the host, unnoticed by anybody else.
static bool isQuiet(const Node &N) {
  if (N.Kind == OperationKind::Allocate)
    return static_cast<MemoryKind>(N.Op->Immediate) == MemoryKind::Pageable;
  return isPlainCode(N.Kind) || N.Kind == OperationKind::Throw;
}

std::optional<Objection> Hoister::whyTextStays(StatementId Id) const {
  const Location Here = Body.Source.at(Body[Id].Begin);
  if (Body.adjacent(last()) != Id || Body[Id].IsFixed ||
      !Body.filler(Id).empty() || Body[Id].Region != Body[Calls.After].Region)
    return Objection{Here, Cause::TiedToPlace};
  if (Body[Id].DeclaresGuard)
    return Objection{Here, Cause::DeclaresGuard};
  if (Fixes.isEdited(Body, Id))
    return Objection{Here, Cause::EditedByOtherFix};
  if (Calls.sharesNames(Id))
    return Objection{Here, Cause::SharesName};
  return std::nullopt;
}

std::optional<Objection> Hoister::follow(MoveState &Move, Follower &Next,
                                         std::optional<Objection> &Stays) {
  const RootAnalysis &Root = *Move.At.Root;
  auto IsRetimed = [&](NodeId At) {
    return Next.Retimed && !Fixes.ReservedNodes.contains({&Root, At}) &&
           (Root.Graph[At].Kind == OperationKind::Clock ||
            Root.Graph[At].Kind == OperationKind::Output);
  };
  auto Barrier = [&](NodeId At) {
    return IsRetimed(At) ? std::nullopt : hoistBarrier(Fixes, Root, At);
  };
  const NodeId From = Move.At.end(last());
  SmallVector<NodeId> Stretch;
  std::optional<Obstacle> Barred;
  if (From != NoId)
    Barred = findStretch(Root, From, Move.At.end(Next.Id), Barrier, Stretch);
  if (Barred)
    Stretch = Body.nodes(Move.At, Next.Id);

  double Work = 0;
  for (const NodeId At : Stretch)
    Work += Root.Statuses.isHandler(At) ? 0 : costOf(Root.Graph, At, From);
  Next.Gain = std::max(Next.Gain, Move.isBusy() ? Work : 0);
  if (Barred)
    return Fixes.explain(Root, *Barred);

  Next.Touched.push_back(Root.Effects.footprint(Stretch));
  for (const NodeId At : Stretch) {
    ReservedNodes.emplace_back(&Root, At);
    if (!Next.Retimed && !Root.Statuses.isHandler(At)) {
      Next.MayExhaust |= mayThrow(Root.Graph[At]);
      Next.HasOutput |= Root.Graph[At].Kind == OperationKind::Output;
    }
    if (!Stays && !IsRetimed(At) && !Next.leavesEffects()) {
      if (!isQuiet(Root.Graph[At]))
        Stays = Fixes.explain(Root, {At, Cause::NotJustComputing});
      else if (const std::optional<Obstacle> Found = Move.hazard(At))
        Stays = Fixes.explain(Root, *Found);
    }
    Move.owe(Root.Statuses.handling(At),
             Root.Graph[At].Kind == OperationKind::LastError);
  }
  return std::nullopt;
}

bool Hoister::pass(StatementId Id, std::optional<Advance> Retimed) {
  Follower Next{.Id = Id, .Retimed = std::move(Retimed)};
  std::optional<Objection> Stays = whyTextStays(Id), Barred;
  for (MoveState &Move : MoveStates)
    if (!Barred)
      Barred = follow(Move, Next, Stays);
  for (const Follower &Earlier : Followers)
    if (!Barred && !Stays && !Next.leavesEffects() && !Earlier.IsFree &&
        dependsOn(Body, Next, Earlier))
      Stays = {Body.Source.at(Body[Earlier.Id].Begin), Cause::WorkDepends};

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

bool Hoister::passTimers(const BlockingSpan &Waits) {
  Clocks.emplace(Fixes, Body, Waits);
  if (const std::optional<BlockingSpan> Check =
          findLastErrorCheck(Body, Waits.Where))
    for (const StatementId Id : Body.statements(Check->Where))
      if (!pass(Id))
        return false;
  const StatementId Stop = Body.next(last());
  std::optional<Advance> Deferred =
      Stop == NoId ? std::nullopt : Clocks->deferStop(Stop);
  if (!Deferred)
    return true;
  // It runs at some time before the wait returns, so nothing may pass it that
  // depends on it.
  return pass(Stop, std::move(Deferred)) &&
         std::exchange(Followers.back().IsFree, false);
}

bool Hoister::passTimedWork(const std::optional<TimedWork> &Timed) {
  if (!Timed || !pass(Timed->Where.First, Timed->Start) ||
      !Followers.back().IsWanted)
    return false;
  double Gain = 0;
  for (StatementId Id = Body.next(Timed->Where.First); Id != Timed->Where.Last;
       Id = Body.next(Id)) {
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
                         return dependsOn(Body, *Later, F);
                       })))
      Hoisted.push_back(&F);

  const auto IsLighter = [](const Follower *L, const Follower *R) {
    return L->Gain < R->Gain;
  };
  Hoist Planned{.Work = (*max_element(Hoisted, IsLighter))->Id,
                .ReservedNodes = ReservedNodes};
  while (!Hoisted.empty()) {
    const Follower &First = *Hoisted.pop_back_val();
    // Neighbors go as one, with the space between them.
    Span Run(First.Id);
    while (!First.Retimed && !Hoisted.empty() && !Hoisted.back()->Retimed &&
           Hoisted.back()->Id == Body.next(Run.Last))
      Run.Last = Hoisted.pop_back_val()->Id;
    const Advance How = First.Retimed ? *First.Retimed : Advance::of(Body, Run);
    Planned.Moved.append(How.Ahead);
    Planned.Edits.push_back(How.Behind);
    if (First.Retimed)
      Planned.Timer = std::min(Planned.Timer, First.Id);
  }
  return Planned;
}

Hoist Hoister::plan() {
  Hoist Best;
  for (StatementId Id;
       (Id = Body.next(last())) != NoId && Followers.size() < FollowerLimit;) {
    if (!(Clocks && ClockRead::of(Body, Id)
              ? passTimedWork(Clocks->findTimedWork(Id))
              : pass(Id)))
      break;
    if (Followers.back().IsWanted)
      Best = write();
  }
  if (Best.Edits.empty())
    Best.Blocked = Blocked;
  return Best;
}

Hoist planHoist(const FixPlanner &Fixes, const CallMotion &Calls) {
  return Hoister(Fixes, Calls).plan();
}

Hoist planHoistPastTimers(const FixPlanner &Fixes, const CallMotion &Calls,
                          const BlockingSpan &Waits) {
  Hoister Planner(Fixes, Calls);
  return Planner.passTimers(Waits) ? Planner.plan() : Hoist();
}

} // namespace gsohc
