//===- PendingWorkAnalysis.cpp - What each call waits for -----------------===//

#include "analysis/flow/PendingWorkAnalysis.h"
#include <queue>

using namespace llvm;

namespace gsohc {

/// Following each piece of work alone is quadratic in a long run of launches.
/// One joins its class when it has had its share of these steps, or arrives
/// where this many others do.
static constexpr size_t SharedSteps = 2'000'000, LeastShare = 256,
                        CrowdLimit = 64;
/// The steps of one query, before and after its root has reached StepLimit.
static constexpr uint64_t QuerySteps = 2'000'000, LateQuerySteps = 20'000;
/// Among more pieces of work than this, those with equal effects count as one.
static constexpr size_t DistinctLimit = 16;

template <PendingWorkAnalysis::Visits Which, typename Visitor>
void PendingWorkAnalysis::walk(ArrayRef<std::pair<NodeId, OrderingState>> After,
                               Visitor Visit, const BuildGuard &Known) {
  struct Slot {
    OrderingState State;
    bool IsQueued = false;
  };
  // Most walks are short, and a state is too large for a bucket.
  SmallVector<Slot, 4> Slots;
  SmallDenseMap<NodeId, uint32_t, 8> SlotOf;
  // The rank of a node, and its slot.
  using Entry = std::pair<uint32_t, uint32_t>;
  std::priority_queue<Entry, SmallVector<Entry>, std::greater<>> Worklist;
  auto TargetOf = [&](NodeId Id) {
    return Which == Visits::Few ? Skip[Id] : Id;
  };
  auto Reach = [&](NodeId Successor, const OrderingState &O) {
    const NodeId Id = TargetOf(Successor);
    if (Id == NoId)
      return;
    const auto [It, IsNew] = SlotOf.try_emplace(Id, Slots.size());
    if (IsNew)
      Slots.push_back({O});
    Slot &Reached = Slots[It->second];
    if ((IsNew || Reached.State.meet(O)) &&
        !std::exchange(Reached.IsQueued, true))
      Worklist.emplace(Graph[Id].Rank, It->second);
  };
  for (const auto &[Id, O] : After)
    for (const NodeId Next : Graph[Id].Successors)
      Reach(Next, O);

  while (!Worklist.empty() && hasStepsLeft()) {
    const auto [Rank, Index] = Worklist.top();
    Worklist.pop();
    Slots[Index].IsQueued = false;
    NodeId Id = Graph.order()[Rank];
    OrderingState O = Slots[Index].State;
    // States are kept only where paths part or join.
    for (++Steps; Visit(Id, O); ++Steps) {
      const ArrayRef<NodeId> Next = Known.successors(Graph, Id);
      if (Next.size() != 1 || Graph[Next[0]].Predecessors.size() != 1 ||
          TargetOf(Next[0]) != Next[0]) {
        for (const NodeId Successor : Next)
          Reach(Successor, O);
        break;
      }
      Id = Next[0];
    }
  }
}

static bool isWorthWatching(const InlinedCFG &Graph, NodeId At) {
  const Operation &Op = *Graph[At].Op;
  if (Op.blocks() || Op.copies() || Op.allocatesForDevice() ||
      Op.freesAndWaits())
    return true;
  if (Op.Statement == NoId || !Op.Operands.empty())
    return false;
  const Instance &In = Graph.instanceOf(At);
  const Statement &S = In.code().Statements[Op.Statement];
  return S.Kind == StatementKind::Loop && S.EndMark == At - In.First;
}

static BitVector findWatched(const InlinedCFG &Graph) {
  BitVector Watched(Graph.size());
  for (const NodeId Id : Graph.order())
    Watched[Id] = isWorthWatching(Graph, Id);
  return Watched;
}

SparseCFG::Part PendingWorkAnalysis::partOf(NodeId Id) const {
  if (Statuses.isFatal(Id))
    return SparseCFG::Part::DeadEnd;
  return Semantics.affectsOrder(Id) || Semantics.isTimer(Id) || isWatched(Id) ||
                 Id == Graph.root().last()
             ? SparseCFG::Part::Matters
             : SparseCFG::Part::Idle;
}

PendingWorkAnalysis::PendingWorkAnalysis(const InlinedCFG &Graph,
                                         const EffectAnalysis &Effects,
                                         const StatusChecks &Statuses,
                                         const SyncSemantics &Semantics)
    : Graph(Graph), Statuses(Statuses), Semantics(Semantics),
      Watched(findWatched(Graph)),
      Skip(Graph, [&](NodeId Id) { return partOf(Id); }) {
  std::vector<std::pair<NodeId, OrderingState>> Unseen;
  if (Graph.isOpen())
    Unseen.emplace_back(Graph.entry(), Semantics.startOfCallers());
  std::vector<WorkId> Pieces;
  for (const NodeId Id : Graph.order()) {
    if (Semantics.startsUnseenWork(Id))
      Unseen.emplace_back(Id, Semantics.startOfUnseen(Id));
    if (usesStream(Graph[Id]) && Effects[Id].IsWork && !Statuses.isFatal(Id))
      Pieces.push_back(Id);
  }
  for (const WorkId Work : Pieces) {
    OrderingState O = Semantics.start(Work);
    Semantics.noteOwnWork(Work, O, Work);
    propagate(Work, {{Work, O}},
              std::max(LeastShare, SharedSteps / Pieces.size()));
  }
  for (auto &[Class, Members] : std::exchange(Crowds, {}))
    propagate(Class, Members.takeVector());
  propagate(UnseenWork, Unseen);
  propagate(FinishedWork, std::exchange(Unreported, {}));
  IsComplete = hasStepsLeft();
}

void PendingWorkAnalysis::joinClass(WorkId Work, NodeId After,
                                    const OrderingState &O) {
  const auto [It, IsNew] =
      Crowds[Semantics.classOf(Work)].try_emplace(After, O);
  if (!IsNew)
    It->second.meet(O);
}

void PendingWorkAnalysis::beginQuery() {
  LastStep = Steps + (Steps < StepLimit ? QuerySteps : LateQuerySteps);
}

void PendingWorkAnalysis::propagate(
    WorkId Work, ArrayRef<std::pair<NodeId, OrderingState>> After,
    uint64_t Share) {
  const uint64_t FirstStep = Steps;
  // Where a call fails and the program lives on, the fault is there for the
  // next check to find, and a copy has waited for nothing.
  SmallMapVector<NodeId, OrderingState, 2> Failures;
  bool HasNewFailure = false;
  auto AddFailure = [&](NodeId Call, NodeId Failure, OrderingState O) {
    if (!Graph[Call].Op->copies())
      O.add(Fact::Complete);
    const auto [It, IsNew] = Failures.try_emplace(Failure, O);
    HasNewFailure |= IsNew || It->second.meet(O);
  };
  auto Visit = [&](NodeId At, OrderingState &O) {
    if (isWatched(At))
      arrive(At, Work, O);
    if (const NodeId Failure = Statuses.survivedFailure(At);
        Failure != NoId && Semantics.waitAt(O, At) != Wait::None)
      AddFailure(At, Failure, O);
    if (Graph[At].Op->copies() && Semantics.waitAt(O, At) != Wait::None)
      for (const NodeId Recovery : Statuses.otherRecoveries(At))
        if (Recovery != NoId)
          AddFailure(At, Recovery, O);
    Semantics.step(O, At);
    Semantics.noteOwnWork(Work, O, At);
    if (!O.has(Fact::Complete)) {
      if (Steps - FirstStep <= Share)
        return true;
      joinClass(Work, At, O);
      return false;
    }
    if (O.has(Fact::Reported))
      return false;
    // From here on, all work is alike.
    if (Work != FinishedWork)
      Unreported.emplace_back(
          At, OrderingState(O.has(Fact::OnCurrentDevice)
                                ? Fact::Complete | Fact::OnCurrentDevice
                                : Fact::Complete));
    return Work == FinishedWork;
  };
  walk<Visits::Few>(After, Visit);
  while (std::exchange(HasNewFailure, false))
    walk<Visits::Few>(to_vector(Failures), Visit);
}

void PendingWorkAnalysis::arrive(NodeId At, WorkId Work,
                                 const OrderingState &O) {
  // In a class, it would blur the work that the wait is for.
  if (Semantics.isBeyondWait(O, At))
    return;
  Arrivals &All = Arrived[At];
  if (All.size() >= CrowdLimit && !All.contains(Work))
    Work = Semantics.classOf(Work);
  auto [It, IsNew] = All.try_emplace(Work, O);
  if (!IsNew)
    It->second.meet(O);
}

const Arrivals &PendingWorkAnalysis::arrivals(NodeId At) const {
  static const Arrivals None;
  const auto It = Arrived.find(At);
  return It == Arrived.end() ? None : It->second;
}

Arrivals PendingWorkAnalysis::released(NodeId Blocking,
                                       FailureAction LostCheck) const {
  Arrivals Released = arrivals(Blocking);
  for (auto &[Work, O] : Released) {
    Semantics.assumeAwaited(O, Blocking);
    O.remove(Fact::Followed);
    if (!O.has(Fact::Reported) && !O.OwedFault.stops())
      O.OwedFault =
          O.OwedFault.joined(Statuses.handling(Blocking)).joined(LostCheck);
  }
  Released.remove_if([](const auto &Entry) {
    return Entry.second.has(Fact::Complete) && !Entry.second.owesCheck();
  });
  if (Released.size() <= DistinctLimit)
    return Released;
  Arrivals Distinct;
  for (const auto &[Work, O] : Released) {
    auto *Twin = find_if(Distinct, [&](const auto &Earlier) {
      return Semantics.areAlike(Earlier.first, Work);
    });
    if (Twin == Distinct.end())
      Distinct.insert({Work, O});
    else
      Twin->second.meet(O);
  }
  return Distinct;
}

void PendingWorkAnalysis::putOwnWorkFirst(NodeId Blocking,
                                          Arrivals &Released) const {
  const auto Pieces = Released.takeVector();
  SmallVector<std::tuple<bool, bool, size_t>> Order;
  for (const auto [Index, Work] : enumerate(make_first_range(Pieces))) {
    const bool IsOwn =
        Work < FinishedWork &&
        (Semantics.isClass(Work) ||
         Semantics.waitAt(Semantics.start(Work), Blocking) != Wait::None);
    // What the host cannot see is followed far before anything needs it.
    Order.emplace_back(!IsOwn, !Semantics.isVisibleToHost(Work), Index);
  }
  sort(Order);
  for (const auto &Entry : Order)
    Released.insert(Pieces[std::get<size_t>(Entry)]);
}

bool PendingWorkAnalysis::mayNoticeFailure(WorkId Work, NodeId Copy) const {
  const FailureAction Check = Statuses.handling(Copy);
  return Check.Kind == FailureAction::Unclear
             ? Statuses.test(Copy) != NoId
             : Check.stops() && (Semantics.isVisibleToHost(Work) ||
                                 Statuses.survivedFailure(Copy) != NoId);
}

void PendingWorkAnalysis::bypass(NodeId Removed, ArrayRef<NodeId> LastErrors,
                                 FailureAction LostCheck,
                                 const Substitute &Instead,
                                 RemovalResult &Result) {
  beginQuery();
  Arrivals Released = released(Removed, LostCheck);
  if (Released.size() > DistinctLimit ||
      any_of(make_first_range(Released),
             [&](WorkId Work) { return Semantics.isClass(Work); }))
    putOwnWorkFirst(Removed, Released);
  if (LostCheck) {
    OrderingState &Slot =
        Released
            .try_emplace(FinishedWork,
                         Fact::Complete | Fact::Sealed | Fact::Reported)
            .first->second;
    Slot.OwedLaunchError = Slot.OwedLaunchError.joined(LostCheck);
  }
  auto WaitInstead = [&](OrderingState &O) {
    if (Instead.Narrowed && !O.isIn(*Instead.Narrowed)) {
      // A fault makes every later call fail. So if a checked wait succeeds, all
      // that the host can see by then is sound.
      if (Instead.Check.satisfies(O.OwedFault) && !O.OwedLaunchError)
        O.add(Fact::Sealed);
      return;
    }
    if (Semantics.waitAt(O, Removed) == Wait::Certain)
      O.add(Fact::Complete);
    if (O.has(Fact::Complete) && Instead.Check.satisfies(O.OwedFault))
      O.OwedFault = {};
    if (Instead.ChecksLastError && LostCheck.satisfies(O.OwedLaunchError))
      O.OwedLaunchError = {};
    O.remove(Fact::Sealed);
  };
  if (Instead.JoinsStreams)
    for (OrderingState &O : make_second_range(Released))
      O.add(Fact::AheadOfAll);
  if (Instead.At == Removed)
    for_each(make_second_range(Released), WaitInstead);

  // The failure path of a call goes with it. A wait that another fix takes away
  // may stay after all, but then the work is over by the time that it fails.
  auto IsGone = [&](NodeId Failed, const OrderingState &O) {
    if (Failed == Removed || is_contained(LastErrors, Failed))
      return Instead.At != Removed;
    return isSync(Graph[Failed].Kind) &&
           Semantics.waitAt(O, Failed) == Wait::Certain;
  };
  const BuildGuard Builds(Graph, Removed);

  for (const auto &[Work, Initial] : Released) {
    if (Result.Blocked)
      break;
    // A copy that fails has waited for nothing.
    SmallMapVector<NodeId, OrderingState, 2> FailedCopies;
    auto Visit = [&](NodeId At, OrderingState &O) {
      if (Result.Blocked || Semantics.abandons(Work, At))
        return false;
      // On this path an error is being reported.
      if (Statuses.isHandler(At))
        O.OwedFault = O.OwedLaunchError = {};
      if (const NodeId Failed = Statuses.failedCall(At);
          Failed != NoId && Statuses.isHandler(At) && IsGone(Failed, O))
        return false;
      if (At == Instead.At && !Instead.Deferred.empty() && !LostCheck &&
          Instead.Check.satisfies(O.OwedFault))
        return false;
      if (At == Instead.At || is_contained(Instead.AlsoAhead, At))
        WaitInstead(O);
      if (O.has(Fact::Complete) && !O.owesCheck())
        return false;
      if (!is_contained(Instead.Deferred, At))
        Result.Blocked = Semantics.hazard(Work, O, At);
      if (!Result.Blocked)
        Result.Blocked = Semantics.timingHazard(O, Removed, At);
      if (Result.Blocked)
        return false;
      if (isWatched(At) && !Statuses.isFatal(At))
        Result.NewArrivals.emplace_back(At, Work, O);
      Result.IsLeftToCallers |=
          At == Graph.root().last() && !O.has(Fact::Complete);
      Result.FreesLoop |= At == Removed && Work < FinishedWork &&
                          !O.has(Fact::Stalled | Fact::Complete);
      // With the wait in place, any checked call would have seen the fault.
      if (!O.has(Fact::Reported) && !O.OwedFault.stops() &&
          !Statuses.isHandler(At) && !Semantics.waitsForItsCheck(O, At))
        O.OwedFault = O.OwedFault.joined(Statuses.handling(At));
      if (Semantics.hides(At, Work, O)) {
        O.add(Fact::Followed);
        Result.Follower = std::min(Result.Follower, At);
      }
      // Unseen code may wait, or queue more.
      if (O.has(Fact::Followed) && Graph[At].Kind == OperationKind::Unknown)
        return false;
      const OrderingState Before = O;
      if (Semantics.step(O, At) != Wait::None && !Before.has(Fact::Complete)) {
        if (Result.Cover == NoId)
          Result.Cover = At;
        if (Graph[At].Op->copies() &&
            (mayNoticeFailure(Work, At) || Statuses.mayRecoverElsewhere(At)))
          FailedCopies.try_emplace(At, Before).first->second.meet(Before);
      }
      return !O.has(Fact::Complete) || O.owesCheck();
    };
    walk<Visits::All>({{Removed, Initial}}, Visit, Builds);
    // The list grows on the way.
    for (size_t Done = 0; Done < FailedCopies.size();) {
      auto [Copy, O] = FailedCopies.begin()[Done++];
      O.OwedFault = O.OwedLaunchError = {};
      const NodeId Test = Statuses.test(Copy);
      // If the program is told of the failure, work that the host cannot see
      // only has to stay ahead of the device's later work.
      const bool IsOnDevice =
          Statuses.handling(Copy).Kind != FailureAction::Unclear &&
          !Semantics.isVisibleToHost(Work);
      if (IsOnDevice)
        O.add(Fact::Downloaded | Fact::Reported);
      auto VisitFailed = [&](NodeId At, OrderingState &Now) {
        const bool Matters = !IsOnDevice || callsRuntime(Graph[At]) ||
                             Graph[At].Kind == OperationKind::Unknown ||
                             Semantics.usesManagedMemory(At);
        return !Matters || Visit(At, Now);
      };
      for (const NodeId Recovery : Statuses.otherRecoveries(Copy))
        if (Recovery != NoId)
          walk<Visits::All>({{Recovery, O}}, VisitFailed, Builds);
        else if (!Result.Blocked)
          Result.Blocked = {Copy, Cause::OtherRecovery};
      if (!mayNoticeFailure(Work, Copy))
        continue;
      walk<Visits::All>(
          {{Test, O}},
          [&](NodeId At, OrderingState &Now) {
            const bool Succeeded = Statuses.failedCall(At) != Copy &&
                                   is_contained(Graph[Test].Successors, At);
            return !Succeeded && VisitFailed(At, Now);
          },
          Builds);
    }
  }
  if (!hasStepsLeft() && !Result.Blocked)
    Result.Blocked = {Removed, Cause::PastLimit};
}

NodeId PendingWorkAnalysis::findDisturbedClock(NodeId Wait, NodeId LoopEnd) {
  beginQuery();
  NodeId Found = NoId;
  for (auto [Work, Unfinished] : arrivals(LoopEnd)) {
    Semantics.assumeAwaited(Unfinished, Wait);
    walk<Visits::Few>({{LoopEnd, Unfinished}},
                      [&](NodeId At, OrderingState &O) {
                        if (Found != NoId || O.has(Fact::Complete))
                          return false;
                        if (Semantics.mayMeasure(O, At))
                          Found = At;
                        Semantics.step(O, At);
                        return true;
                      });
  }
  return hasStepsLeft() ? Found : LoopEnd;
}

NodeId PendingWorkAnalysis::findOtherCheck(FailureAction Check,
                                           NodeId LoopEnd) {
  beginQuery();
  NodeId Found = NoId;
  for (const OrderingState &Unreported : make_second_range(arrivals(LoopEnd)))
    walk<Visits::Few>(
        {{LoopEnd, Unreported}}, [&](NodeId At, OrderingState &O) {
          if (Found != NoId || O.has(Fact::Reported) || Statuses.isHandler(At))
            return false;
          if (Statuses.handling(At) && Statuses.handling(At) != Check)
            Found = At;
          Semantics.step(O, At);
          return true;
        });
  return hasStepsLeft() ? Found : LoopEnd;
}

NodeId PendingWorkAnalysis::findHazard(
    WorkId Work, function_ref<bool(NodeId, const OrderingState &)> IsHazard) {
  beginQuery();
  NodeId Found = NoId;
  walk<Visits::All>({{Work, Semantics.start(Work)}},
                    [&](NodeId At, OrderingState &O) {
                      if (Found == NoId && IsHazard(At, O))
                        Found = At;
                      Semantics.step(O, At);
                      return Found == NoId && !O.has(Fact::Complete);
                    });
  return hasStepsLeft() ? Found : Work;
}

void PendingWorkAnalysis::commit(const RemovalResult &Accepted) {
  for (const auto &[At, Work, O] : Accepted.NewArrivals)
    arrive(At, Work, O);
}

} // namespace gsohc
