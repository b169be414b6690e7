//===- InFlightAnalysis.cpp - Where work is sure to be unfinished ---------===//

#include "analysis/flow/InFlightAnalysis.h"
#include "analysis/flow/Constants.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace llvm;

namespace gsohc {

/// The number of steps for which one piece of work is followed, and the number
/// that all those of a root share. Unbounded, a run of launches is quadratic.
static constexpr size_t FlightLimit = 50'000, RootLimit = 5'000'000;

bool Flight::join(const Flight &Other) {
  if (Stage == Landed || (Stage == Diverted && Other.Stage == Diverted))
    return false;
  if (Stage == Diverted || Other.Stage == Landed) {
    const NodeId Wait = Avoided;
    *this = Other;
    Avoided = Wait;
    return true;
  }
  bool Grew = false;
  auto Adopt = [&](NodeId Flight::*Call) {
    if (this->*Call == NoId && Other.*Call != NoId)
      std::tie(this->*Call, Grew) = std::pair(Other.*Call, true);
  };
  Adopt(&Flight::Avoided);
  if (Other.Stage == Diverted)
    return Grew;
  Adopt(&Flight::LeansOn);
  for (const auto List : {&Flight::Streams, &Flight::Events, &Flight::Stale})
    for (const uint32_t Id : Other.*List)
      if (!is_contained(this->*List, Id)) {
        (this->*List).push_back(Id);
        Grew = true;
      }
  return Grew;
}

SmallVector<Range, 2> knownRanges(const Memory &M, NodeId At,
                                  const Operand &O) {
  SmallVector<Range, 2> Ranges = M.ranges(At, {O.Use, O.Value, O.Size});
  if (Ranges.size() > 1)
    erase_if(Ranges,
             [](const Range &R) { return R.Start.Object == Memory::Unknown; });
  return Ranges;
}

Flights::Flights(const Graph &G, const Memory &M, const Effects &E,
                 const Terms &T, const Handles &H, const Errors &Err)
    : G(G), M(M), E(E), T(T), H(H), Err(Err), Live(G.size(), true) {
  BitVector Reached(G.size());
  SmallVector<NodeId> Worklist{G.entry()};
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (Reached[Id])
      continue;
    Reached.set(Id);
    const Node &N = G[Id];
    const Operand *Test = N.Op->find(Role::Tested);
    std::optional<int64_t> Known;
    if (N.Kind == OperationKind::Branch && N.Successors.size() == 2 && Test &&
        G.instanceOf(Id).code().isUserCode())
      Known = constantAt(G, M, E, T, Id, Test->Value);
    for (const NodeId Next : successors(Id))
      if (!Known || Next == N.Successors[*Known == 0])
        Worklist.push_back(Next);
  }
  Live = std::move(Reached);
  for (const NodeId Id : G.order())
    if (Live[Id] && usesStream(G[Id]) && E[Id].IsWork &&
        !G[Id].Op->has(OperationFlag::Inactive))
      Work.push_back(Id);
  if (any_of(G.order(),
             [&](NodeId Id) { return G[Id].Kind == OperationKind::SetDevice; }))
    findDevices();
}

std::optional<int64_t> Flights::deviceSetBy(NodeId Id) const {
  const Operand *Number = G[Id].Op->find(Role::Tested);
  const TermId Term = Number ? T.of(Id, Number->Value) : NoId;
  if (Term == NoId || T.inputs(Term).empty())
    return M.evaluate(Id, Role::Tested).asConstant();
  // A guard puts back the number that the runtime gave it.
  const NodeId Getter =
      T.writerOf(T.inputs(Term).begin()->object()).value_or(NoId);
  return Getter != NoId && G[Getter].Kind == OperationKind::Runtime &&
                 G.instanceOf(Id).code().Values[Number->Value].Kind ==
                     ValueKind::LoadNumber
             ? Devices.lookup(Getter)
             : std::nullopt;
}

void Flights::findDevices() {
  Devices[G.entry()] = G.isOpen() ? std::nullopt : std::optional(0);
  SmallVector<NodeId> Worklist{G.entry()};
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    std::optional<int64_t> Current = Devices.at(Id);
    if (G[Id].Kind == OperationKind::SetDevice)
      Current = deviceSetBy(Id);
    else if (G[Id].Kind == OperationKind::Unknown &&
             !G[Id].Op->has(OperationFlag::Inactive))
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

bool Flights::areOnDifferentDevices(NodeId Earlier, NodeId At) const {
  // A created stream stays on its own device, which a launch has to match.
  auto DeviceOf = [&](NodeId Id) -> std::optional<int64_t> {
    if (G[Id].Kind == OperationKind::Launch || H.stream(Id).isDefault())
      return Devices.lookup(Id);
    const Contents Stream = M.evaluate(Id, Role::Stream);
    if (H.stream(Id).MayBeDefault || Stream.Places.size() != 1)
      return std::nullopt;
    const NodeId Creator = M[Stream.Places.front().Object].Creator;
    return Creator == NoId ? std::nullopt : Devices.lookup(Creator);
  };
  if (Devices.empty())
    return false;
  const std::optional<int64_t> First = DeviceOf(Earlier), Second = DeviceOf(At);
  return First && Second && First != Second;
}

SmallVector<NodeId, 2> Flights::successors(NodeId Id) const {
  const Node &N = G[Id];
  SmallVector<NodeId, 2> Next = N.Successors;
  if (N.Kind == OperationKind::Branch && Next.size() == 2)
    if (const std::optional<int64_t> Known =
            M.evaluate(Id, Role::Tested).asConstant())
      Next = {N.Successors[*Known == 0]};
  erase_if(Next, [&](NodeId To) {
    return !Live[To] || Err.isHandler(To) ||
           (To == N.Catcher && N.Kind != OperationKind::Throw);
  });
  return Next;
}

bool Flights::mayDownload(NodeId Id) const {
  const Operation &Op = *G[Id].Op;
  const Operand *Target = Op.find(Role::Target);
  if (!Op.copies() || !Op.blocks() || !Target)
    return false;
  const SmallVector<Range, 2> To = knownRanges(M, Id, *Target);
  return To.empty() ||
         any(kindOf(M, To), MemoryKind::Pageable | MemoryKind::Pinned);
}

bool Flights::mayPrecede(const Flight &F, NodeId At) const {
  return any_of(F.Streams, [&](NodeId Earlier) {
    return H.mayOrder(Earlier, At) && !areOnDifferentDevices(Earlier, At);
  });
}

bool Flights::mayAwaitEvent(const Flight &F, NodeId At) const {
  return any_of(F.Events, [&](NodeId Record) {
    return H.mayShare(Record, At, Role::Event);
  });
}

bool Flights::mayWait(const Flight &F, NodeId At) const {
  const Node &N = G[At];
  switch (N.Kind) {
  case OperationKind::Unknown:
  case OperationKind::Signal:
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
           E[At].Ordered.touches(HostVisible) && mayPrecede(F, At);
  case OperationKind::Free:
    return N.Op->blocks() && E[At].Ordered.touches(~MemoryKind::Pool);
  default:
    return N.Op->has(OperationFlag::MayBlock) &&
           (!usesStream(N) || mayPrecede(F, At));
  }
}

bool Flights::hasCredit(NodeId At, Credit Given) const {
  const OperationKind Kind = G[At].Kind;
  return Given == Credit::Practice || isSync(Kind) ||
         Kind < OperationKind::Runtime || mayDownload(At) ||
         (Given == Credit::Libraries && (Kind == OperationKind::Library ||
                                         Kind == OperationKind::ResetDevice));
}

void Flights::step(Flight &F, NodeId At) const {
  const Node &N = G[At];
  const bool Follows = N.Kind == OperationKind::WaitEvent
                           ? mayAwaitEvent(F, At)
                           : usesStream(N) && mayPrecede(F, At);
  if (!Follows)
    return;
  if (none_of(F.Streams, [&](NodeId Earlier) {
        return Earlier == At || (H.stream(At).Key != NoId &&
                                 H.stream(At).Key == H.stream(Earlier).Key &&
                                 Devices.lookup(At) == Devices.lookup(Earlier));
      }))
    F.Streams.push_back(At);
  if (N.Kind == OperationKind::RecordEvent && !is_contained(F.Events, At))
    F.Events.push_back(At);
}

void Flights::follow(NodeId Start,
                     function_ref<bool(NodeId, const Flight &)> Visit,
                     Credit Given,
                     function_ref<bool(NodeId)> IsAvoidable) const {
  SmallVector<TermId> Operands;
  for (const Operand &O : G[Start].Op->Operands)
    if (const TermId Term = T.of(Start, O.Value); Term != NoId)
      Operands.push_back(Term);

  // In the order of their ranks, a loop is done before what follows it. A wait
  // in it thus counts, although the loop might not run.
  DenseMap<NodeId, Flight> States;
  DenseSet<NodeId> Visited;
  std::set<uint32_t> Worklist;
  // The part of the worklist that makes it worth going on.
  DenseSet<NodeId> Airborne;
  auto Leave = [&](NodeId Id, const Flight &F) {
    // Unwinding is unseen code, which would seem to wait on the other paths.
    for (const NodeId Next : successors(Id)) {
      if (Next == G[Id].Catcher)
        continue;
      const auto [It, IsNew] = States.try_emplace(Next, F);
      if (!IsNew && !It->second.join(F))
        continue;
      Worklist.insert(G[Next].Rank);
      if (It->second.Stage == Flight::Airborne)
        Airborne.insert(Next);
      else
        Airborne.erase(Next);
    }
  };

  auto Pass = [&](NodeId Id, Flight &F) {
    if (Visited.insert(Id).second && !Visit(Id, F)) {
      F.Stage = Flight::Landed;
    } else if (mayWait(F, Id)) {
      if (!hasCredit(Id, Given))
        F.LeansOn = Id;
      else if (IsAvoidable && IsAvoidable(Id))
        std::tie(F.Stage, F.Avoided) = std::pair(Flight::Diverted, Id);
      else
        F.Stage = Flight::Landed;
    }
    step(F, Id);
    for (const TermId Term : Operands)
      if (!is_contained(F.Stale, Term) && T.isChangedBy(Term, Id))
        F.Stale.push_back(Term);
  };

  if (mayDownload(Start) || G[Start].Op->has(OperationFlag::MayBlock))
    return;
  Flight Initial{{Start}};
  step(Initial, Start);
  Leave(Start, Initial);
  const size_t Limit = std::min(FlightLimit, RootLimit / (Work.size() + 1));
  for (size_t Steps = 0; Steps < Limit && !Airborne.empty(); ++Steps) {
    const NodeId Id = G.order()[Worklist.extract(Worklist.begin()).value()];
    Airborne.erase(Id);
    if (Id == Start)
      continue;
    Flight F = States.at(Id);
    if (F.Stage == Flight::Airborne && !G[Id].Op->has(OperationFlag::Inactive))
      Pass(Id, F);
    if (F.Stage == Flight::Landed)
      States[Id].Stage = Flight::Landed;
    Leave(Id, F);
  }
}

void Flights::explore(NodeId Start, SmallVector<NodeId, 2> Node::*Edges,
                      function_ref<bool(NodeId)> Visit) const {
  SmallDenseSet<NodeId, 32> Visited;
  SmallVector<NodeId, 2> Worklist(G[Start].*Edges);
  while (!Worklist.empty())
    if (const NodeId Id = Worklist.pop_back_val();
        Live[Id] && Visited.insert(Id).second && Visit(Id))
      append_range(Worklist, G[Id].*Edges);
}

} // namespace gsohc
