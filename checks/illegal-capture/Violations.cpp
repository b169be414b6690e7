//===- Violations.cpp - What a capture does not allow ---------------------===//

#include "checks/illegal-capture/Violations.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "checks/illegal-capture/CaptureRegion.h"

using namespace llvm;

namespace gsohc {

/// The values of `cudaStreamCaptureModeGlobal` and `...ThreadLocal`.
static constexpr int64_t GlobalMode = 0, ThreadLocalMode = 1;

namespace {

class CaptureScan {
public:
  CaptureScan(const Conditions &Tests, NodeId Begin)
      : Root(Tests.Root), Graph(Root.Graph), Handles(Root.InFlight.handles()),
        Region(Tests, Begin), Begin(Begin), Streams{Begin} {}

  std::vector<Violation> run();

private:
  bool isCaptured(ArrayRef<NodeId> Namers, NodeId Id, Role Use) const;
  bool mayBeCaptured(ArrayRef<NodeId> Namers, NodeId Id, Role Use) const;
  bool isLegacy(NodeId Id) const {
    return Handles.stream(Id).From == LikelyHandle::Legacy;
  }
  bool mayJoinStreams(NodeId Id) const {
    return Graph[Id].Kind == OperationKind::Unknown
               ? !Root.InFlight.names().isGetter(Id)
               : Graph[Id].Kind == OperationKind::Signal &&
                     !Graph[Id].Op->has(OperationFlag::Async);
  }
  /// Whether the legacy stream would have to wait for the capture.
  bool blocksLegacy() const {
    return any_of(Streams,
                  [&](NodeId Id) { return !Handles.stream(Id).IsNonBlocking; });
  }

  std::optional<Offense> judge(NodeId Id) const;
  std::optional<Offense> judgeWait(NodeId Id) const;
  std::optional<Offense> judgeEventWait(NodeId Id) const;
  std::optional<Offense> judgeWork(NodeId Id) const;
  bool waitsInLibrary(NodeId Id) const;
  void step(NodeId Id);
  bool isJoined(NodeId Work) const;
  void findEarlyReleases(std::vector<Violation> &Found) const;
  bool isLaunchedAfter(NodeId Release, bool WasLaunched) const;

  const RootAnalysis &Root;
  const InlinedCFG &Graph;
  const LikelyHandles &Handles;
  const CaptureRegion Region;
  const NodeId Begin;
  /// The calls that have drawn a stream or an event into the capture.
  SmallVector<NodeId> Streams, Events;
  /// The work that goes into the graph, and the work that does not.
  SmallVector<NodeId> Recorded, LeftOut;
  bool IsStrict = false, IsExchanged = false, HasUnseenCode = false;
};

} // namespace

bool CaptureScan::isCaptured(ArrayRef<NodeId> Namers, NodeId Id,
                             Role Use) const {
  auto NameOf = [&](NodeId At) {
    return (Use == Role::Stream ? Handles.stream(At) : Handles.event(At)).Name;
  };
  return any_of(Namers, [&](NodeId Namer) {
    return Handles.areSame(Namer, Id, Use) ||
           (NameOf(Id) != NoId && NameOf(Id) == NameOf(Namer));
  });
}

bool CaptureScan::mayBeCaptured(ArrayRef<NodeId> Namers, NodeId Id,
                                Role Use) const {
  return any_of(Namers,
                [&](NodeId Namer) { return Handles.mayShare(Namer, Id, Use); });
}

std::optional<Offense> CaptureScan::judgeWait(NodeId Id) const {
  if (Graph[Id].Op->find(Role::Event)) {
    if (isCaptured(Events, Id, Role::Event))
      return Offense::UsesCapturedEvent;
  } else if (isCaptured(Streams, Id, Role::Stream)) {
    return Offense::WaitsForCapture;
  } else if (isLegacy(Id) && blocksLegacy()) {
    return Offense::UsesLegacyStream;
  }
  return IsStrict ? std::optional(Offense::WaitsForOtherWork) : std::nullopt;
}

std::optional<Offense> CaptureScan::judgeEventWait(NodeId Id) const {
  if (isLegacy(Id) && (blocksLegacy() || isCaptured(Events, Id, Role::Event)))
    return Offense::UsesLegacyStream;
  // A flag makes the event a part of the graph.
  if (HasUnseenCode || !isCaptured(Streams, Id, Role::Stream) ||
      Root.Memory.evaluate(Id, Role::Tested).asConstant() != 0 ||
      mayBeCaptured(Events, Id, Role::Event))
    return std::nullopt;
  const bool WasRecorded = Region.anyAhead(Id, [&](NodeId Work) {
    return Graph[Work].Kind == OperationKind::RecordEvent &&
           Handles.areSame(Work, Id, Role::Event);
  });
  return WasRecorded ? std::optional(Offense::DependsOnOutside) : std::nullopt;
}

/// Thrust waits for its stream, and cuBLAS does to bring a result to the host.
bool CaptureScan::waitsInLibrary(NodeId Id) const {
  const Operation &Op = *Graph[Id].Op;
  if (Op.Kind != OperationKind::Library || !Op.has(OperationFlag::MayBlock))
    return false;
  return Op.has(OperationFlag::MayThrow) ||
         (Op.has(OperationFlag::BreaksCapture) &&
          any_of(Op.Operands, [&](const Operand &O) {
            return O.Use == Role::DeviceWrites && accesses(O) &&
                   writes(Root, Id, O) &&
                   kindOf(Root.Memory, knownRanges(Root.Memory, Id, O)) ==
                       MemoryKind::Pageable;
          }));
}

std::optional<Offense> CaptureScan::judgeWork(NodeId Id) const {
  const Operation &Op = *Graph[Id].Op;
  if (isLegacy(Id) && blocksLegacy())
    return Offense::UsesLegacyStream;
  if (!isCaptured(Streams, Id, Role::Stream)) {
    if (Op.Kind == OperationKind::Allocate && IsStrict && !HasUnseenCode &&
        !mayBeCaptured(Streams, Id, Role::Stream))
      return Offense::Allocates;
    return waitsInLibrary(Id) && IsStrict
               ? std::optional(Offense::WaitsInLibrary)
               : std::nullopt;
  }
  if (Op.blocks())
    return Offense::WaitsForCapture;
  if (waitsInLibrary(Id))
    return Offense::WaitsInLibrary;
  if (Op.has(OperationFlag::ReplaysGraph) ||
      (Op.Kind == OperationKind::HostFunction &&
       Op.has(OperationFlag::BreaksCapture)))
    return Offense::CannotBeRecorded;
  const Contents Freed = Root.Memory.evaluate(Id, Role::Released);
  if (Op.Kind == OperationKind::Free && !Freed.Places.empty() &&
      all_of(Freed.Places, [&](const Place &P) {
        const NodeId Creator = Root.Memory[P.Object].Creator;
        return Creator != NoId && !Root.Effects.captures().isInside(Creator);
      }))
    return Offense::FreesOutsideMemory;
  return std::nullopt;
}

std::optional<Offense> CaptureScan::judge(NodeId Id) const {
  const Operation &Op = *Graph[Id].Op;
  if (Op.Kind == OperationKind::DeviceSync)
    return Offense::WaitsForDevice;
  if (isSync(Op.Kind) || Op.has(OperationFlag::Queries))
    return judgeWait(Id);
  if (Op.Kind == OperationKind::WaitEvent)
    return judgeEventWait(Id);
  if (Op.Kind == OperationKind::ElapsedTime &&
      isCaptured(Events, Id, Role::Event))
    return Offense::UsesCapturedEvent;
  if (Op.has(OperationFlag::BeginsCapture) &&
      Handles.areSame(Begin, Id, Role::Stream))
    return Offense::BeginsTwice;
  if (IsStrict &&
      (Op.allocatesForDevice() || Op.Kind == OperationKind::Register ||
       (Op.Kind == OperationKind::Runtime &&
        Op.has(OperationFlag::BreaksCapture)) ||
       (Op.Kind == OperationKind::Library &&
        static_cast<MemoryKind>(Op.Immediate) == MemoryKind::Device)))
    return Offense::Allocates;
  if (IsStrict && Op.freesAndWaits())
    return Offense::Frees;
  if (Op.Kind == OperationKind::Signal &&
      Op.has(OperationFlag::BreaksCapture) &&
      isCaptured(Streams, Id, Role::Stream))
    return Offense::CannotBeRecorded;
  return queuesWork(Root, Id) ? judgeWork(Id) : std::nullopt;
}

void CaptureScan::step(NodeId Id) {
  const Node &N = Graph[Id];
  HasUnseenCode |= mayJoinStreams(Id);
  if (N.Kind == OperationKind::WaitEvent && !isLegacy(Id) &&
      mayBeCaptured(Events, Id, Role::Event) &&
      !isCaptured(Streams, Id, Role::Stream))
    Streams.push_back(Id);
  if (!queuesWork(Root, Id))
    return;
  const bool IsInGraph =
      !isLegacy(Id) && mayBeCaptured(Streams, Id, Role::Stream);
  if (N.Kind == OperationKind::RecordEvent) {
    erase_if(Events, [&](NodeId Earlier) {
      return Handles.areSame(Earlier, Id, Role::Event);
    });
    if (IsInGraph)
      Events.push_back(Id);
  } else if (IsInGraph) {
    Recorded.push_back(Id);
  } else if (!HasUnseenCode || isLegacy(Id)) {
    LeftOut.push_back(Id);
  }
}

bool CaptureScan::isJoined(NodeId Work) const {
  SmallVector<NodeId> Behind{Work}, Marks;
  for (const NodeId Id :
       make_range(find(Region.nodes(), Work), Region.nodes().end())) {
    const OperationKind Kind = Graph[Id].Kind;
    if (mayJoinStreams(Id))
      return true;
    if (Kind == OperationKind::RecordEvent &&
        mayBeCaptured(Behind, Id, Role::Stream))
      Marks.push_back(Id);
    if (Kind == OperationKind::WaitEvent &&
        mayBeCaptured(Marks, Id, Role::Event))
      Behind.push_back(Id);
  }
  // A stream that waits for the captured one is meant to be another.
  return isCaptured(Begin, Work, Role::Stream) ||
         mayBeCaptured(ArrayRef(Behind).drop_front(), Begin, Role::Stream);
}

/// A graph that its function hands out without running it is run by others.
bool CaptureScan::isLaunchedAfter(NodeId Release, bool WasLaunched) const {
  bool Found = false;
  Root.InFlight.explore(Release, &Node::Successors, [&](NodeId Id) {
    const Node &N = Graph[Id];
    if (N.Op->has(OperationFlag::ReplaysGraph)) {
      const NodeId End = Root.Effects.captures().replay(Id).End;
      Found |= End == NoId ? !WasLaunched : is_contained(Region.ends(), End);
    }
    Found |= Id == Graph.root().last() && Graph.isOpen() && !WasLaunched &&
             any_of(Region.ends(), [&](NodeId End) {
               return Root.Memory[Root.Memory.created(End)].IsEscaped;
             });
    // Unseen code may give the graph other buffers.
    return !Found && Id != Begin &&
           (N.Kind != OperationKind::Unknown || Region.contains(Id));
  });
  return Found;
}

void CaptureScan::findEarlyReleases(std::vector<Violation> &Found) const {
  DenseMap<ObjectId, NodeId> Users;
  for (const NodeId Work : Recorded)
    for (const DefiniteAccess &Queued : findDefiniteAccesses(Root, Work))
      if (Queued.Ranges.size() == 1 &&
          Queued.Ranges[0].Start.Object > PointsTo::DeviceGlobals &&
          !any(kindOf(Root.Memory, Queued.Ranges), MemoryKind::Pool) &&
          !Region.mayAvoid(Work))
        Users.try_emplace(Queued.Ranges[0].Start.Object, Work);
  if (Users.empty())
    return;
  const BitVector Behind = Graph.reach(Begin, &Node::Successors);
  bool WasLaunched = false;
  for (const NodeId Id : Graph.order().drop_front(Graph[Begin].Rank)) {
    if (!Behind[Id] || !Root.InFlight.isLive(Id) ||
        Graph.has(Id, OperationFlag::MovesOwnership))
      continue;
    WasLaunched |= Graph[Id].Op->has(OperationFlag::ReplaysGraph);
    for (const Operand &O : Graph[Id].Op->Operands) {
      if (O.Use != Role::Released)
        continue;
      const SmallVector<Range, 2> Ended = knownRanges(Root.Memory, Id, O);
      const NodeId User =
          Ended.size() == 1 ? lookupId(Users, Ended[0].Start.Object) : NoId;
      if (User != NoId && Graph[User].Rank < Graph[Id].Rank &&
          isLaunchedAfter(Id, WasLaunched))
        Found.push_back({Offense::FreesRecordedMemory, Id, User});
    }
  }
}

std::vector<Violation> CaptureScan::run() {
  if (isLegacy(Begin))
    return {{Offense::CapturesLegacyStream, Begin}};
  const std::optional<int64_t> Mode =
      Root.Memory.evaluate(Begin, Role::Tested).asConstant();
  std::vector<Violation> Found;
  for (const NodeId Id : Region.nodes()) {
    // Programs relax their thread's mode, and then put the old one back.
    IsExchanged ^= Graph[Id].Op->has(OperationFlag::KnowsCapture) &&
                   !Graph[Id].Op->find(Role::Stream);
    IsStrict = !IsExchanged && (Mode == GlobalMode || Mode == ThreadLocalMode);
    if (const std::optional<Offense> Kind = judge(Id)) {
      const bool IsOnDemand =
          Kind == Offense::Allocates || Kind == Offense::Frees;
      if (IsOnDemand ? !Region.mayAvoidAllocation(Id) : !Region.mayAvoid(Id))
        Found.push_back({*Kind, Id});
      continue;
    }
    step(Id);
  }

  // An upload may set up what the graph reads, once and for all.
  for (const NodeId Id : LeftOut) {
    const auto *Partner = find_if(Recorded, [&](NodeId Work) {
      return (!Graph[Id].Op->copies() || Graph[Work].Rank < Graph[Id].Rank) &&
             shareBuffer(Root, Work, Id);
    });
    if (Partner != Recorded.end() && !Region.mayAvoid(Id))
      Found.push_back({Offense::IsLeftOut, Id, *Partner});
  }
  // The last work on a stream stands for the rest.
  SmallVector<NodeId> Last;
  for (const NodeId Work : reverse(Recorded)) {
    if (isCaptured(Last, Work, Role::Stream))
      continue;
    Last.push_back(Work);
    if (!Region.ends().empty() && isCaptured(Streams, Work, Role::Stream) &&
        !isJoined(Work) && !Region.mayAvoid(Work))
      Found.push_back({Offense::IsNotJoined, Region.ends().back(), Work});
  }
  findEarlyReleases(Found);
  return Found;
}

std::vector<Violation> findViolations(const Conditions &Tests, NodeId Begin) {
  return CaptureScan(Tests, Begin).run();
}

} // namespace gsohc
