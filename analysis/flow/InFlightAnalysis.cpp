//===- InFlightAnalysis.cpp - Where work is sure to be unfinished ---------===//

#include "analysis/flow/InFlightAnalysis.h"
#include "analysis/flow/Constants.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace llvm;

namespace gsohc {

/// The number of steps for which one piece of work is followed, and the number
/// that all those of a root share. Unbounded, a run of launches is quadratic.
static constexpr size_t InFlightLimit = 50'000, RootLimit = 5'000'000;

bool InFlightState::join(const InFlightState &Other) {
  if (Stage == Landed || (Stage == Diverted && Other.Stage == Diverted))
    return false;
  if (Stage == Diverted || Other.Stage == Landed) {
    const NodeId Wait = Avoided;
    *this = Other;
    Avoided = Wait;
    return true;
  }
  bool Grew = false;
  auto Adopt = [&](NodeId InFlightState::*Call) {
    if (this->*Call == NoId && Other.*Call != NoId)
      std::tie(this->*Call, Grew) = std::pair(Other.*Call, true);
  };
  Adopt(&InFlightState::Avoided);
  if (Other.Stage == Diverted)
    return Grew;
  Adopt(&InFlightState::LeansOn);
  for (const auto List :
       {&InFlightState::Streams, &InFlightState::Events, &InFlightState::Stale})
    for (const uint32_t Id : Other.*List)
      if (!is_contained(this->*List, Id)) {
        (this->*List).push_back(Id);
        Grew = true;
      }
  return Grew;
}

SmallVector<Range, 2> knownRanges(const PointsTo &Memory, NodeId At,
                                  const Operand &O) {
  SmallVector<Range, 2> Ranges = Memory.ranges(At, {O.Use, O.Value, O.Size});
  if (Ranges.size() > 1)
    erase_if(Ranges, [](const Range &R) {
      return R.Start.Object == PointsTo::Unknown;
    });
  return Ranges;
}

InFlightAnalysis::InFlightAnalysis(const InlinedCFG &Graph,
                                   const PointsTo &Memory,
                                   const EffectAnalysis &Effects,
                                   const ValueNumbering &Values,
                                   const HandleAnalysis &Handles,
                                   const StatusChecks &Statuses)
    : Graph(Graph), Memory(Memory), Effects(Effects), Values(Values),
      Handles(Handles), Statuses(Statuses),
      Names(Graph, Memory, Effects, Values),
      Likely(Graph, Memory, Effects, Values, Handles, Names),
      Live(Graph.size(), true) {
  BitVector Reached(Graph.size());
  SmallVector<NodeId> Worklist{Graph.entry()};
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (Reached[Id])
      continue;
    Reached.set(Id);
    const Node &N = Graph[Id];
    const Operand *Test = N.Op->find(Role::Tested);
    std::optional<int64_t> Known;
    if (N.Kind == OperationKind::Branch && N.Successors.size() == 2 && Test &&
        Graph.instanceOf(Id).code().isUserCode())
      Known = constantAt(Graph, Memory, Effects, Values, Id, Test->Value);
    for (const NodeId Next : successors(Id))
      if (!Known || Next == N.Successors[*Known == 0])
        Worklist.push_back(Next);
  }
  Live = std::move(Reached);
  for (const NodeId Id : Graph.order())
    if (Live[Id] && usesStream(Graph[Id]) && Effects[Id].IsWork &&
        !Graph[Id].Op->has(OperationFlag::Inactive) && !isRecorded(Id))
      Work.push_back(Id);
  if (any_of(Graph.order(), [&](NodeId Id) {
        return Graph[Id].Kind == OperationKind::SetDevice;
      }))
    findDevices();
}

bool InFlightAnalysis::isRecorded(NodeId Id) const {
  return Effects.captures().isInside(Id) && takesTurn(Graph[Id]) &&
         Likely.stream(Id).From != LikelyHandle::Legacy;
}

std::optional<int64_t> InFlightAnalysis::deviceSetBy(NodeId Id) const {
  const Operand *Number = Graph[Id].Op->find(Role::Tested);
  const TermId Term = Number ? Values.of(Id, Number->Value) : NoId;
  if (Term == NoId || Values.inputs(Term).empty())
    return Memory.evaluate(Id, Role::Tested).asConstant();
  // A guard puts back the number that the runtime gave it.
  const NodeId Getter =
      Values.writerOf(Values.inputs(Term).begin()->object()).value_or(NoId);
  return Getter != NoId && Graph[Getter].Kind == OperationKind::Runtime &&
                 Graph.instanceOf(Id).code().Values[Number->Value].Kind ==
                     ValueKind::LoadNumber
             ? Devices.lookup(Getter)
             : std::nullopt;
}

void InFlightAnalysis::findDevices() {
  Devices[Graph.entry()] = Graph.isOpen() ? std::nullopt : std::optional(0);
  SmallVector<NodeId> Worklist{Graph.entry()};
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    std::optional<int64_t> Current = Devices.at(Id);
    if (Graph[Id].Kind == OperationKind::SetDevice)
      Current = deviceSetBy(Id);
    else if (Graph[Id].Kind == OperationKind::Unknown &&
             !Graph[Id].Op->has(OperationFlag::Inactive))
      Current.reset();
    for (const NodeId Next : successors(Id)) {
      const auto [It, IsNew] = Devices.try_emplace(Next, Current);
      const bool Differs = It->second && It->second != Current;
      if (Differs)
        It->second.reset();
      if (IsNew || Differs)
        Worklist.push_back(Next);
    }
  }
}

bool InFlightAnalysis::areOnDifferentDevices(NodeId Earlier, NodeId At) const {
  // A created stream stays on its own device, which a launch has to match.
  auto DeviceOf = [&](NodeId Id) -> std::optional<int64_t> {
    if (Graph[Id].Kind == OperationKind::Launch ||
        Handles.stream(Id).isDefault())
      return Devices.lookup(Id);
    const Contents Stream = Memory.evaluate(Id, Role::Stream);
    if (Handles.stream(Id).MayBeDefault || Stream.Places.size() != 1)
      return std::nullopt;
    const NodeId Creator = Memory[Stream.Places.front().Object].Creator;
    return Creator == NoId ? std::nullopt : Devices.lookup(Creator);
  };
  if (Devices.empty())
    return false;
  const std::optional<int64_t> First = DeviceOf(Earlier), Second = DeviceOf(At);
  return First && Second && First != Second;
}

SmallVector<NodeId, 2> InFlightAnalysis::successors(NodeId Id) const {
  const Node &N = Graph[Id];
  SmallVector<NodeId, 2> Next = N.Successors;
  if (N.Kind == OperationKind::Branch && Next.size() == 2)
    if (const std::optional<int64_t> Known =
            Memory.evaluate(Id, Role::Tested).asConstant())
      Next = {N.Successors[*Known == 0]};
  erase_if(Next, [&](NodeId To) {
    return !Live[To] || Statuses.isHandler(To) ||
           (To == N.Catcher && N.Kind != OperationKind::Throw);
  });
  return Next;
}

bool InFlightAnalysis::mayDownload(NodeId Id) const {
  const Operation &Op = *Graph[Id].Op;
  const Operand *Target = Op.find(Role::Target);
  if (!Op.copies() || !Op.blocks() || !Target)
    return false;
  const SmallVector<Range, 2> To = knownRanges(Memory, Id, *Target);
  return To.empty() ||
         any(kindOf(Memory, To), MemoryKind::Pageable | MemoryKind::Pinned);
}

bool InFlightAnalysis::mayPrecede(const InFlightState &F, NodeId At) const {
  return any_of(F.Streams, [&](NodeId Earlier) {
    return Likely.mayOrder(Earlier, At, Earlier == F.Streams.front()) &&
           !areOnDifferentDevices(Earlier, At);
  });
}

bool InFlightAnalysis::mayAwaitEvent(const InFlightState &F, NodeId At) const {
  return any_of(F.Events, [&](NodeId Record) {
    return Likely.mayShare(Record, At, Role::Event);
  });
}

/// A query that stands alone only prods the driver.
static bool isAnswerUsed(const InlinedCFG &Graph, NodeId Query) {
  const Operation &Next = *Graph[Query + 1].Op;
  return Next.Kind != OperationKind::Compute || !Next.Operands.empty() ||
         Next.Statement != Graph[Query].Op->Statement;
}

bool InFlightAnalysis::mayWait(const InFlightState &F, NodeId At) const {
  const Node &N = Graph[At];
  switch (N.Kind) {
  case OperationKind::Signal:
    if (N.Op->has(OperationFlag::Queries))
      return isAnswerUsed(Graph, At) &&
             (N.Op->find(Role::Event) ? mayAwaitEvent(F, At)
                                      : mayPrecede(F, At));
    return !N.Op->has(OperationFlag::Async);
  case OperationKind::Unknown:
    return !Names.isGetter(At);
  case OperationKind::ResetDevice:
    return true;
  case OperationKind::DeviceSync:
    return any_of(F.Streams, [&](NodeId Earlier) {
      return !areOnDifferentDevices(Earlier, At);
    });
  case OperationKind::StreamSync:
    return mayPrecede(F, At);
  case OperationKind::EventSync:
    return mayAwaitEvent(F, At);
  case OperationKind::Copy:
  case OperationKind::Fill:
    return !N.Op->has(OperationFlag::Async) &&
           Effects[At].Ordered.touches(HostVisible) && mayPrecede(F, At);
  case OperationKind::Free:
    return N.Op->blocks() && Effects[At].Ordered.touches(~MemoryKind::Pool);
  default:
    return N.Op->has(OperationFlag::MayBlock) &&
           (!usesStream(N) || mayPrecede(F, At));
  }
}

bool InFlightAnalysis::hasCredit(NodeId At, Credit Given) const {
  const OperationKind Kind = Graph[At].Kind;
  return Given == Credit::Practice || isSync(Kind) || !isCudaCall(Kind) ||
         mayDownload(At) ||
         (Given == Credit::Libraries && (Kind == OperationKind::Library ||
                                         Kind == OperationKind::ResetDevice));
}

void InFlightAnalysis::step(InFlightState &F, NodeId At) const {
  const Node &N = Graph[At];
  const bool Follows = N.Kind == OperationKind::WaitEvent
                           ? mayAwaitEvent(F, At)
                           : takesTurn(N) && mayPrecede(F, At);
  if (!Follows) {
    // A new record takes the place of the old.
    if (N.Kind == OperationKind::RecordEvent)
      erase_if(F.Events, [&](NodeId Record) {
        return Likely.areSame(Record, At, Role::Event);
      });
    return;
  }
  if (none_of(F.Streams, [&](NodeId Earlier) {
        return Earlier == At ||
               (Handles.stream(At).Key != NoId &&
                Handles.stream(At).Key == Handles.stream(Earlier).Key &&
                Likely.stream(At) == Likely.stream(Earlier) &&
                Devices.lookup(At) == Devices.lookup(Earlier));
      }))
    F.Streams.push_back(At);
  if (N.Kind == OperationKind::RecordEvent && !is_contained(F.Events, At))
    F.Events.push_back(At);
}

void InFlightAnalysis::follow(
    NodeId Start, function_ref<bool(NodeId, const InFlightState &)> Visit,
    Credit Given, function_ref<bool(NodeId)> IsAvoidable,
    function_ref<bool(NodeId)> MayBeEmpty) const {
  SmallVector<TermId> Operands;
  for (const Operand &O : Graph[Start].Op->Operands)
    if (const TermId Name = Names.of(Start, O.Value); Name != NoId)
      Operands.append({Name, Names.acrossLoop(Start, Name)});

  // In the order of their ranks, a loop is done before what follows it. A wait
  // in it thus counts, although the loop might not run.
  DenseMap<NodeId, InFlightState> States;
  DenseSet<NodeId> Visited;
  std::set<uint32_t> Worklist;
  // The part of the worklist that makes it worth going on.
  DenseSet<NodeId> Airborne;
  auto Leave = [&](NodeId Id, const InFlightState &F) {
    // Unwinding is unseen code, which would seem to wait on the other paths.
    for (const NodeId Next : successors(Id)) {
      if (Next == Graph[Id].Catcher)
        continue;
      const auto [It, IsNew] = States.try_emplace(Next, F);
      if (!IsNew && !It->second.join(F))
        continue;
      Worklist.insert(Graph[Next].Rank);
      if (It->second.Stage == InFlightState::Airborne)
        Airborne.insert(Next);
      else
        Airborne.erase(Next);
    }
  };

  auto Pass = [&](NodeId Id, InFlightState &F) {
    if (Visited.insert(Id).second && !Visit(Id, F)) {
      F.Stage = InFlightState::Landed;
    } else if (mayWait(F, Id)) {
      if (!hasCredit(Id, Given))
        F.LeansOn = Id;
      else if (MayBeEmpty && mayDownload(Id) && MayBeEmpty(Id))
        F.Avoided = Id;
      else if (IsAvoidable && IsAvoidable(Id))
        std::tie(F.Stage, F.Avoided) = std::pair(InFlightState::Diverted, Id);
      else
        F.Stage = InFlightState::Landed;
    }
    step(F, Id);
    for (const TermId Name : Operands)
      if (!is_contained(F.Stale, Name) && Names.isChangedBy(Name, Id))
        F.Stale.push_back(Name);
  };

  if (mayDownload(Start) || Graph[Start].Op->has(OperationFlag::MayBlock))
    return;
  InFlightState Initial{{Start}};
  step(Initial, Start);
  Leave(Start, Initial);
  const size_t Limit = std::min(InFlightLimit, RootLimit / (Work.size() + 1));
  for (size_t Steps = 0; Steps < Limit && !Airborne.empty(); ++Steps) {
    const NodeId Id = Graph.order()[Worklist.extract(Worklist.begin()).value()];
    Airborne.erase(Id);
    if (Id == Start)
      continue;
    InFlightState F = States.at(Id);
    if (F.Stage == InFlightState::Airborne &&
        !Graph[Id].Op->has(OperationFlag::Inactive))
      Pass(Id, F);
    if (F.Stage == InFlightState::Landed)
      States[Id].Stage = InFlightState::Landed;
    Leave(Id, F);
  }
  if (!Airborne.empty())
    Lost.insert(Start);
}

void InFlightAnalysis::explore(NodeId Start,
                               SmallVector<NodeId, 2> Node::*Edges,
                               function_ref<bool(NodeId)> Visit) const {
  walkGraph(Graph, Graph[Start].*Edges, Edges, [&](NodeId Id) {
    return Live[Id] && Visit(Id) ? WalkResult::Advance : WalkResult::Skip;
  });
}

} // namespace gsohc
