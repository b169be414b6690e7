//===- PendingWorkAnalysis.cpp - The work that each blocking call waits for -===//

#include "analysis/flow/PendingWorkAnalysis.h"
#include <set>

using namespace llvm;

namespace gsohc {

template <Pending::Visits Which, typename Visitor>
void Pending::walk(ArrayRef<std::pair<NodeId, Order>> After, Visitor Visit,
                   const BuildGuard &Known) {
  DenseMap<NodeId, Order> States;
  std::set<uint32_t> Worklist;
  auto TargetOf = [&](NodeId Id) {
    return Which == Visits::Few ? Skip[Id] : Id;
  };
  auto Reach = [&](NodeId Successor, const Order &O) {
    const NodeId Id = TargetOf(Successor);
    if (Id == NoId)
      return;
    auto [It, IsNew] = States.try_emplace(Id, O);
    if (IsNew || It->second.meet(O))
      Worklist.insert(G[Id].Rank);
  };
  for (const auto &[Id, O] : After)
    for (const NodeId Next : G[Id].Successors)
      Reach(Next, O);

  while (!Worklist.empty() && isComplete()) {
    NodeId Id = G.order()[Worklist.extract(Worklist.begin()).value()];
    Order O = States.at(Id);
    // States are kept only where paths part or join.
    for (++Steps; Visit(Id, O); ++Steps) {
      const ArrayRef<NodeId> Next = Known.successors(G, Id);
      if (Next.size() != 1 || G[Next[0]].Predecessors.size() != 1 ||
          TargetOf(Next[0]) != Next[0]) {
        for (const NodeId Successor : Next)
          Reach(Successor, O);
        break;
      }
      Id = Next[0];
    }
  }
}

Shortcuts::Part Pending::partOf(NodeId Id) const {
  if (Err.isFatal(Id))
    return Shortcuts::Part::DeadEnd;
  return R.affectsOrder(Id) || R.isTimer(Id) || isWatched(Id) ||
                 Id == G.root().last()
             ? Shortcuts::Part::Matters
             : Shortcuts::Part::Idle;
}

Pending::Pending(const Graph &G, const Effects &E, const Errors &Err,
                 const Rules &R)
    : G(G), Err(Err), R(R), Skip(G, [&](NodeId Id) { return partOf(Id); }) {
  std::vector<std::pair<NodeId, Order>> Unseen;
  if (G.isOpen())
    Unseen.emplace_back(G.entry(), Order(Fact::Sealed));
  for (const NodeId Id : G.order()) {
    if (R.startsUnseenWork(Id))
      Unseen.emplace_back(Id, Order(Fact::Sealed));
    if (usesStream(G[Id]) && E[Id].IsWork && !Err.isFatal(Id))
      propagate(Id, {{Id, R.start(Id)}});
  }
  propagate(UnseenWork, Unseen);
  propagate(FinishedWork, std::exchange(Unreported, {}));
}

void Pending::propagate(WorkId Work, ArrayRef<std::pair<NodeId, Order>> After) {
  walk<Visits::Few>(After, [&](NodeId At, Order &O) {
    if (isWatched(At))
      arrive(At, Work, O);
    R.step(O, At);
    if (!O.has(Fact::Complete))
      return true;
    if (O.has(Fact::Reported))
      return false;
    // From here on, all work is alike.
    if (Work != FinishedWork)
      Unreported.emplace_back(At,
                              Order(O.has(Fact::OnCurrentDevice)
                                        ? Fact::Complete | Fact::OnCurrentDevice
                                        : Fact::Complete));
    return Work == FinishedWork;
  });
}

bool Pending::isWatched(NodeId At) const {
  const Operation &Op = *G[At].Op;
  if (Op.blocks() || Op.copies() || Op.allocatesForDevice() ||
      Op.freesAndWaits())
    return true;
  if (Op.Statement == NoId || !Op.Operands.empty())
    return false;
  const Instance &In = G.instanceOf(At);
  const Statement &S = In.code().Statements[Op.Statement];
  return S.Kind == StatementKind::Loop && S.EndMark == At - In.First;
}

void Pending::arrive(NodeId At, WorkId Work, const Order &O) {
  auto [It, IsNew] = Arrived[At].try_emplace(Work, O);
  if (!IsNew)
    It->second.meet(O);
}

const Arrivals &Pending::arrivals(NodeId At) const {
  static const Arrivals None;
  const auto It = Arrived.find(At);
  return It == Arrived.end() ? None : It->second;
}

Arrivals Pending::released(NodeId Blocking, Handling LostCheck) const {
  Arrivals Released = arrivals(Blocking);
  for (auto &[Work, O] : Released) {
    R.assumeAwaited(O, Blocking);
    if (!O.has(Fact::Reported) && !O.OwedFault.stops())
      O.OwedFault =
          O.OwedFault.joined(Err.handling(Blocking)).joined(LostCheck);
  }
  Released.remove_if([](const auto &Entry) {
    return Entry.second.has(Fact::Complete) && !Entry.second.owesCheck();
  });
  return Released;
}

bool Pending::mayNoticeFailure(WorkId Work, NodeId Copy) const {
  const Handling Check = Err.handling(Copy);
  return Check.Kind == Handling::Unclear
             ? Err.test(Copy) != NoId
             : Check.stops() && R.isVisibleToHost(Work);
}

void Pending::bypass(NodeId Removed, ArrayRef<NodeId> LastErrors,
                     Handling LostCheck, const Substitute &Instead,
                     Bypass &Result) {
  Arrivals Released = released(Removed, LostCheck);
  if (LostCheck) {
    Order &Slot = Released
                      .try_emplace(FinishedWork, Fact::Complete | Fact::Sealed |
                                                     Fact::Reported)
                      .first->second;
    Slot.OwedLaunchError = Slot.OwedLaunchError.joined(LostCheck);
  }
  auto WaitInstead = [&](Order &O) {
    if (Instead.Narrowed && !O.isIn(*Instead.Narrowed)) {
      // A fault makes every later call fail. So if a checked wait succeeds, all
      // that the host can see by then is sound.
      if (Instead.Check.satisfies(O.OwedFault) && !O.OwedLaunchError)
        O.add(Fact::Sealed);
      return;
    }
    if (R.waitAt(O, Removed) == Wait::Certain)
      O.add(Fact::Complete);
    if (O.has(Fact::Complete) && Instead.Check.satisfies(O.OwedFault))
      O.OwedFault = {};
    if (Instead.ChecksLastError && LostCheck.satisfies(O.OwedLaunchError))
      O.OwedLaunchError = {};
    O.remove(Fact::Sealed);
  };
  if (Instead.At == Removed)
    for_each(make_second_range(Released), WaitInstead);

  // The failure path of a call goes with it. A wait that another fix takes away
  // may stay after all, but then the work is over by the time that it fails.
  auto IsGone = [&](NodeId Failed, const Order &O) {
    if (Failed == Removed || is_contained(LastErrors, Failed))
      return Instead.At != Removed;
    return isSync(G[Failed].Kind) && R.waitAt(O, Failed) == Wait::Certain;
  };
  const BuildGuard Builds(G, Removed);

  for (const auto &[Work, Initial] : Released) {
    // A copy that fails has waited for nothing.
    SmallMapVector<NodeId, Order, 2> FailedCopies;
    auto Visit = [&](NodeId At, Order &O) {
      if (Result.Blocked || (Err.isFatal(At) && !R.isVisibleToHost(Work)))
        return false;
      // On this path an error is being reported.
      if (Err.isHandler(At))
        O.OwedFault = O.OwedLaunchError = {};
      if (const NodeId Failed = Err.failedCall(At);
          Failed != NoId && Err.isHandler(At) && IsGone(Failed, O))
        return false;
      if (At == Instead.At && !Instead.Deferred.empty() && !LostCheck &&
          Instead.Check.satisfies(O.OwedFault))
        return false;
      if (At == Instead.At || is_contained(Instead.AlsoAhead, At))
        WaitInstead(O);
      if (O.has(Fact::Complete) && !O.owesCheck())
        return false;
      if (!is_contained(Instead.Deferred, At))
        Result.Blocked = R.hazard(Work, O, At);
      if (!Result.Blocked)
        Result.Blocked = R.timingHazard(O, Removed, At);
      if (Result.Blocked)
        return false;
      if (isWatched(At) && !Err.isFatal(At))
        Result.NewArrivals.emplace_back(At, Work, O);
      Result.FreesLoop |= At == Removed && Work < FinishedWork &&
                          !O.has(Fact::Stalled | Fact::Complete);
      // With the wait in place, any checked call would have seen the fault.
      if (!O.has(Fact::Reported) && !O.OwedFault.stops() &&
          !Err.isHandler(At) && !R.waitsForItsCheck(O, At))
        O.OwedFault = O.OwedFault.joined(Err.handling(At));
      const Order Before = O;
      if (R.step(O, At) != Wait::None && !Before.has(Fact::Complete)) {
        if (Result.Cover == NoId)
          Result.Cover = At;
        if (G[At].Op->copies() && mayNoticeFailure(Work, At))
          FailedCopies.try_emplace(At, Before).first->second.meet(Before);
      }
      return !O.has(Fact::Complete) || O.owesCheck();
    };
    walk<Visits::All>({{Removed, Initial}}, Visit, Builds);
    // The list grows on the way.
    for (size_t Done = 0; Done < FailedCopies.size();) {
      auto [Copy, O] = FailedCopies.begin()[Done++];
      O.OwedFault = O.OwedLaunchError = {};
      const NodeId Test = Err.test(Copy);
      walk<Visits::All>(
          {{Test, O}},
          [&](NodeId At, Order &Now) {
            const bool Succeeded = Err.failedCall(At) != Copy &&
                                   is_contained(G[Test].Successors, At);
            return !Succeeded && Visit(At, Now);
          },
          Builds);
    }
  }
  if (!isComplete() && !Result.Blocked)
    Result.Blocked = {Removed, "the analysis of this code is past its limit"};
}

NodeId Pending::findDisturbedClock(NodeId Wait, NodeId LoopEnd) {
  NodeId Found = NoId;
  for (auto [Work, Unfinished] : arrivals(LoopEnd)) {
    R.assumeAwaited(Unfinished, Wait);
    walk<Visits::Few>({{LoopEnd, Unfinished}}, [&](NodeId At, Order &O) {
      if (Found != NoId || O.has(Fact::Complete))
        return false;
      // Code that is out of sight may read one too.
      if (R.measures(O, At) || G[At].Kind == OperationKind::Unknown ||
          (At == G.root().last() && G.isOpen()))
        Found = At;
      R.step(O, At);
      return true;
    });
  }
  return Found;
}

NodeId Pending::findOtherCheck(Handling Check, NodeId LoopEnd) {
  NodeId Found = NoId;
  for (const Order &Unreported : make_second_range(arrivals(LoopEnd)))
    walk<Visits::Few>({{LoopEnd, Unreported}}, [&](NodeId At, Order &O) {
      if (Found != NoId || O.has(Fact::Reported) || Err.isHandler(At))
        return false;
      if (Err.handling(At).mayStop() && Err.handling(At) != Check)
        Found = At;
      R.step(O, At);
      return !Err.handling(At).mayStop();
    });
  return Found;
}

NodeId Pending::findHazard(WorkId Work,
                           function_ref<bool(NodeId, const Order &)> IsHazard) {
  NodeId Found = NoId;
  walk<Visits::All>({{Work, R.start(Work)}}, [&](NodeId At, Order &O) {
    if (Found == NoId && IsHazard(At, O))
      Found = At;
    R.step(O, At);
    return Found == NoId && !O.has(Fact::Complete);
  });
  return isComplete() ? Found : Work;
}

void Pending::commit(const Bypass &Accepted) {
  for (const auto &[At, Work, O] : Accepted.NewArrivals)
    arrive(At, Work, O);
}

} // namespace gsohc
