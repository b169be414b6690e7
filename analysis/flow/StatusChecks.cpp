//===- StatusChecks.cpp - What becomes of a call's status -----------------===//

#include "analysis/flow/StatusChecks.h"
#include "analysis/link/Dominators.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

/// A `catch` counts as entered from outside, so it is part of no handler.
static std::vector<NodeId> findDominators(const InlinedCFG &Graph) {
  SmallSetVector<NodeId, 2> Catchers;
  for (const NodeId Id : Graph.order())
    if (is_contained(Graph[Id].Successors, Graph[Id].Catcher))
      Catchers.insert(Graph[Id].Catcher);
  return findImmediateDominators(Graph, [&](NodeId Id) {
    SmallVector<NodeId, 2> Next = Graph[Id].Successors;
    if (Id == Graph.entry())
      append_range(Next, Catchers);
    return Next;
  });
}

StatusChecks::StatusChecks(const InlinedCFG &Graph, const PointsTo &Memory,
                           const EffectAnalysis &Effects)
    : Graph(Graph), Memory(Memory), Effects(Effects),
      Endings(Graph, Memory, Effects), Dominators(findDominators(Graph)),
      Handlers(Graph.size()), Fatal(Graph.size()) {
  for (const NodeId Id : Graph.order()) {
    const Node &N = Graph[Id];
    if (N.Op->has(OperationFlag::ReturnsStatus))
      Handlings[Id] = follow(Id);
    else if (N.Kind == OperationKind::Library &&
             N.Op->has(OperationFlag::MayThrow))
      Handlings[Id] = {N.Catcher == NoId ? FailureAction::Exits
                                         : FailureAction::Throws,
                       N.Catcher};
  }
}

/// Returns what sets the check apart: its text, the values that decide its
/// outcome, and where an exception is caught.
uint64_t StatusChecks::addOtherCheck(NodeId Test, OtherHandlers &To) const {
  const Node &N = Graph[Test];
  uint64_t Identity = N.Op->Immediate;
  for (const Operand &O : drop_begin(N.Op->Operands)) {
    if (O.Use != Role::Tested) {
      To.Read.add(Memory, Memory.ranges(Test, O), /*Writes=*/false);
      for (const Place &P : Memory.evaluate(N.In, O.Value).Places)
        if (Endings.results().isHeldBy(P.Object))
          Identity = hash_combine(Identity, P.Object);
      continue;
    }
    const Value &V = Graph.instanceOf(Test).code().Values[O.Value];
    const ValueId Address = V.Kind == ValueKind::LoadNumber ? V.Left : O.Value;
    if (const auto Known = Memory.evaluate(N.In, O.Value).asConstant())
      Identity = hash_combine(Identity, ValueKind::Constant, *Known);
    else
      for (const Place &P : Memory.evaluate(N.In, Address).Places)
        Identity = hash_combine(Identity, P.Object);
  }
  if (!N.Op->has(OperationFlag::MayThrow))
    return Identity;
  To.MayRecover = true;
  for (NodeId Up = Test; Up != NoId; Up = Graph.instanceOf(Up).Call)
    if (Graph[Up].Op->Handler != NoId) {
      To.Tries.push_back(Up);
      // Its text does not tell what the exception carries.
      return hash_combine(Identity, Graph[Up].In, Graph[Up].Op->Handler,
                          Endings.readsCaughtCodes() ? Test : NoId);
    }
  return Identity;
}

FailureAction StatusChecks::follow(NodeId Call) {
  StatusHolders Status(Graph, Memory);
  if (Graph[Call].Op->has(OperationFlag::HasOwnCodes))
    Status.OwnCodes = Call;
  if (!Status.assign(Memory.evaluate(Call, Role::Result), Sense::Code))
    return {FailureAction::Unclear};
  uint64_t Variant = 0;
  OtherHandlers Others;
  auto InEveryBuild = [&](FailureAction Found) {
    Found.Variant = Variant;
    if (Variant != 0) {
      OtherHandlers &All = Variants[Variant];
      All.Read.add(Others.Read);
      All.MayRecover |= Others.MayRecover;
      // Equal variants have the same handlers.
      All.Tries = Others.Tries;
    }
    return Found;
  };
  for (NodeId At = Call;
       !Status.empty() && Graph[At].Kind != OperationKind::Exit;) {
    SmallVector<NodeId, 2> Next(Graph[At].Successors);
    erase_if(Next, [&](NodeId Id) { return Fatal[Id] && !Fatal[At]; });
    // The test may be one that other builds lack.
    if (const std::optional<int64_t> Setting = Graph.settingAt(At)) {
      Variant = hash_combine(Variant, *Setting);
      Next.truncate(1);
    }
    if (Next.size() != 1 || Graph[Next[0]].Predecessors.size() != 1)
      return {FailureAction::Unclear};
    At = Next[0];
    const Node &N = Graph[At];
    const Operand *Tested = N.Op->find(Role::Tested);
    const Sense Found =
        Tested ? Status.sense(N.In, Tested->Value) : Sense::Unrelated;
    if (N.Op->has(OperationFlag::ChecksStatus)) {
      if (Found == Sense::Unrelated)
        continue;
      Variant = hash_combine(Variant, addOtherCheck(At, Others));
      if (N.Op->has(OperationFlag::MayThrow))
        RecoveringTests.try_emplace(Call, At);
      continue;
    }
    if (N.Kind == OperationKind::Branch && N.Successors.size() == 2 &&
        tellsFailure(Found)) {
      Tests[Call] = At;
      const NodeId Failure = N.Successors[Found == Sense::ZeroOnFailure];
      Failures[Failure] = Call;
      return InEveryBuild(classify(Failure, Status));
    }
    const bool IsQuiet = isPlainCode(N.Kind) ||
                         N.Kind == OperationKind::LastError ||
                         N.Kind == OperationKind::Exit;
    if (!IsQuiet || !Status.step(At))
      return {FailureAction::Unclear};
  }
  return InEveryBuild({});
}

/// Whether the node is part of a fallback, a retry or a measurement, or may not
/// run while a kernel does.
bool StatusChecks::exceedsHandler(NodeId At) const {
  const Node &N = Graph[At];
  if (usesStream(N))
    return N.Kind != OperationKind::Free;
  if (N.Kind != OperationKind::Unknown)
    return N.Op->has(OperationFlag::ReadsTime) ||
           any_of(Effects[At].Host, [](const Access &A) {
             return A.Kind == MemoryKind::Managed;
           });
  return any_of(N.Op->Operands, [&](const Operand &O) {
    return O.Use == Role::Argument &&
           any_of(Memory.ranges(At, O), [&](const Range &R) {
             const NodeId Creator = Memory[R.Start.Object].Creator;
             return Creator != NoId && Graph[Creator].Op->allocatesForDevice();
           });
  });
}

FailureAction StatusChecks::classify(NodeId Failure,
                                     const StatusHolders &Status) {
  if (Graph[Failure].Predecessors.size() != 1)
    return {FailureAction::Unclear};

  // A node's dominator is on every path to it, so a walk meets that first.
  SmallDenseSet<NodeId, 16> Dominated;
  walkGraph(Graph, Failure, &Node::Successors, [&](NodeId Id) {
    if (Id != Failure && !Dominated.contains(Dominators[Id]))
      return WalkResult::Skip;
    Dominated.insert(Id);
    return WalkResult::Advance;
  });

  SmallSetVector<NodeId, 16> Live;
  SmallSetVector<NodeId, 2> Rejoins, Catchers;
  bool Exits = false, Jumps = false;
  Live.insert(Failure);
  // The list grows on the way.
  for (size_t Done = 0; Done < Live.size(); ++Done) {
    const NodeId Id = Live[Done];
    const Node &N = Graph[Id];
    if (exceedsHandler(Id))
      return {FailureAction::Unclear};
    const bool IsThrow = N.Kind == OperationKind::Throw &&
                         !N.Op->has(OperationFlag::OnExhaustion);
    Exits |= N.Kind == OperationKind::Exit || (IsThrow && N.Catcher == NoId);
    Jumps |= N.Kind == OperationKind::Jump && N.In == Graph[Failure].In;
    if (IsThrow && N.Catcher != NoId)
      Catchers.insert(N.Catcher);
    if (Id == Graph.root().last())
      Rejoins.insert(Id);
    // A branch on a constant goes one way only.
    std::optional<int64_t> Known;
    if (N.Kind == OperationKind::Branch && N.Successors.size() == 2)
      Known = Memory.evaluate(Id, Role::Tested).asConstant();
    for (auto [Index, Next] : enumerate(N.Successors)) {
      if (Next == N.Catcher || (Known && (*Known == 0) != Index))
        continue;
      if (Dominated.contains(Next))
        Live.insert(Next);
      else
        Rejoins.insert(Next);
    }
  }

  if (Exits + Rejoins.size() + Catchers.size() != 1)
    return {FailureAction::Unclear};
  for (const NodeId Id : Dominated) {
    Handlers.set(Id);
    Fatal[Id] = Fatal[Id] || Exits;
  }
  FailureAction Found{FailureAction::Exits};
  if (!Catchers.empty())
    Found = {FailureAction::Throws, Catchers.front()};
  else if (!Exits)
    Found = {Jumps ? FailureAction::Leaves : FailureAction::Logged,
             Rejoins.front()};
  auto Handler = Live.takeVector();
  sort(Handler,
       [&](NodeId L, NodeId R) { return Graph[L].Rank < Graph[R].Rank; });
  return conclude(Found, Handler, Status);
}

FailureAction StatusChecks::conclude(FailureAction Found,
                                     ArrayRef<NodeId> Handler,
                                     const StatusHolders &Status) {
  if (Found.Kind == FailureAction::Logged) {
    const bool OnlyPrints =
        Effects.lastingWrites(Handler).empty() &&
        any_of(Handler,
               [&](NodeId Id) {
                 return Graph[Id].Kind == OperationKind::Output;
               }) &&
        Endings.of(Handler, Found.Target, {Graph, Memory}).Identity == 0;
    return {OnlyPrints ? FailureAction::Logged : FailureAction::Unclear};
  }
  const Outcome Own = Endings.of(Handler, Found.Target, Status);
  Found.Ending = Own.Identity;
  Found.IsSilent = Own.IsSilent;
  Outcome &All = Merged
                     .try_emplace({Found.Target, Found.Ending},
                                  Outcome{.Discarded = Own.Discarded})
                     .first->second;
  for (const Access &Read : Own.Read)
    if (!is_contained(Own.Discarded, Read.object()) &&
        (Memory[Read.object()].In == NoId ||
         Graph.ancestorIn(Handler.front(), Memory[Read.object()].In) != NoId))
      All.Read.add(Read);
  erase_if(All.Discarded,
           [&](ObjectId Id) { return !is_contained(Own.Discarded, Id); });
  return Found;
}

NodeId StatusChecks::survivedFailure(NodeId Call) const {
  if (const NodeId Test = test(Call);
      Test != NoId && handling(Call).Kind != FailureAction::Logged)
    for (const NodeId Next : Graph[Test].Successors)
      if (failedCall(Next) == Call && !isFatal(Next))
        return Next;
  return NoId;
}

SmallVector<NodeId, 2> StatusChecks::otherRecoveries(NodeId Call) const {
  const NodeId Test = lookupId(RecoveringTests, Call);
  if (Test == NoId)
    return {};
  const Instance &Own = Graph.instanceOf(Test);
  SmallVector<NodeId, 2> Found;
  if (&Own != &Graph.root())
    Found.push_back(Own.last());
  for (const Statement &S : Own.code().Statements)
    if (S.Kind == StatementKind::Label)
      Found.push_back(S.EndMark == NoId ? NoId : Own.First + S.EndMark);
  for (NodeId Up = Test; Up != NoId; Up = Graph.instanceOf(Up).Call)
    if (const Operation &Op = *Graph[Up].Op; Op.Handler != NoId)
      Found.push_back(Graph.instanceOf(Up).First + Op.Handler);
  for (NodeId &Id : Found)
    if (Id != NoId && Graph[Id].Rank == NoId)
      Id = NoId;
  return Found;
}

/// Whether the object is a variable with a destructor of the user's.
static bool isGuard(const InlinedCFG &Graph, const Object &Variable) {
  if (Variable.In == NoId)
    return false;
  const Function &Code = Graph.instance(Variable.In).code();
  return !Code.Variables[Variable.Variable].empty() &&
         any_of(Code.Statements, [&](const Statement &S) {
           return S.DeclaresGuard &&
                  is_contained(S.Declares, Code.Variables[Variable.Variable]);
         });
}

/// Unwinding runs destructors that the graph shows only on the normal paths.
const Footprint &StatusChecks::usedByUnwinding() const {
  if (UsedByUnwinding)
    return *UsedByUnwinding;
  Footprint &Used = UsedByUnwinding.emplace();
  for (const NodeId Id : Graph.order())
    if (const Definition &Def = *Graph.instanceOf(Id).Def;
        (Def.Code.isUserCode() || Def.IsSummary) && Graph.isInDestructor(Id))
      for (Access A : Effects[Id].Host) {
        A.Writes = false;
        Used.add(A);
      }
  // No normal path may lead to the destructor at all.
  SmallVector<Range> Unknown;
  for (const ObjectId Id : seq<ObjectId>(Memory.size()))
    if (isGuard(Graph, Memory[Id]) && Used.of(Id).empty())
      Unknown.push_back({{Id, 0, 1}});
  Memory.addReachable(Unknown);
  Used.add(Memory, Unknown, /*Writes=*/false);
  return Used;
}

bool StatusChecks::isNoticedBy(const OtherHandlers &Others, NodeId At,
                               const Access &Written) const {
  Footprint Alone;
  Alone.add(Written);
  // A checker's parameters are bound anew for each call.
  if (Others.Read.conflictsWith(Alone) &&
      Graph[At].Kind != OperationKind::Call &&
      Graph[At].Kind != OperationKind::Return)
    return true;
  if (!Others.MayRecover)
    return false;
  const Object &Held = Memory[Written.object()];
  if (Held.In == NoId || Held.In < Graph[At].In ||
      usedByUnwinding().conflictsWith(Alone))
    return true;
  return !Graph.instance(Held.In).code().Variables[Held.Variable].empty() &&
         any_of(Others.Tries, [&](NodeId Try) {
           return Graph.ancestorIn(Try, Held.In) != NoId;
         });
}

/// Whether the node declares an object whose destructor a failure would run.
static bool armsDestructor(const InlinedCFG &Graph, NodeId At,
                           FailureAction Check) {
  const Function &Code = Graph.instanceOf(At).code();
  const StatementId Id = Graph[At].Op->Statement;
  if (Id == NoId || !Code.Statements[Id].DeclaresGuard)
    return false;
  // An exit destroys only the static ones.
  return Check.Kind != FailureAction::Exits || Check.Variant != 0 ||
         any_of(Code.Statements[Id].Declares, [&](StringRef Name) {
           return !is_contained(Code.Variables, Name);
         });
}

bool StatusChecks::isGuardedBy(FailureAction Check, NodeId At) const {
  if (!Check.mayStop() || Handlers[At])
    return false;
  if (Graph[At].Kind == OperationKind::Output ||
      armsDestructor(Graph, At, Check))
    return true;
  const auto Known = Merged.find({Check.Target, Check.Ending});
  const auto Others = Variants.find(Check.Variant);
  auto Outlives = [&](const Access &Written) {
    const Object &Held = Memory[Written.object()];
    if (Check.Kind == FailureAction::Unclear &&
        (Held.In == NoId || Held.In < Graph[At].In))
      return true;
    if (Others != Variants.end() && isNoticedBy(Others->second, At, Written))
      return true;
    Footprint Alone;
    Alone.add(Written);
    if (Known != Merged.end()) {
      if (is_contained(Known->second.Discarded, Written.object()))
        return false;
      // A checker's parameters are bound anew for each call.
      if (Known->second.Read.conflictsWith(Alone) &&
          Graph[At].Kind != OperationKind::Call &&
          Graph[At].Kind != OperationKind::Return)
        return true;
    }
    return Check.Target != NoId &&
           (Endings.survives(Written.object(), Check.Target) ||
            (Check.Kind == FailureAction::Throws &&
             usedByUnwinding().conflictsWith(Alone)));
  };
  return any_of(Effects[At].Host, [&](const Access &A) {
    return A.Writes && any(A.Kind, HostVisible) && Outlives(A);
  });
}

} // namespace gsohc
