//===- MoveState.cpp - Blocking calls on their way forward ----------------===//

#include "checks/early-sync/MoveState.h"
#include <set>

using namespace llvm;

namespace gsohc {

std::optional<Obstacle>
findStretch(const RootAnalysis &Root, NodeId From, NodeId To,
            function_ref<std::optional<Obstacle>(NodeId)> Check,
            SmallVectorImpl<NodeId> &Stretch) {
  const InlinedCFG &Graph = Root.Graph;
  if (To == NoId)
    return Obstacle{Graph[From].Successors.empty() ? From
                                                   : Graph[From].Successors[0],
                    Cause::ControlFlow};
  if (To == From)
    return std::nullopt;
  SmallDenseSet<NodeId, 32> Reached;
  std::set<uint32_t> Worklist;
  auto ReachSuccessors = [&](NodeId Id) {
    for (const NodeId Next : Graph[Id].Successors)
      if (Reached.insert(Next).second)
        Worklist.insert(Graph[Next].Rank);
  };
  ReachSuccessors(From);
  while (!Worklist.empty()) {
    const NodeId Id = Graph.order()[Worklist.extract(Worklist.begin()).value()];
    if (Id == From)
      return Obstacle{Stretch.empty() ? From : Stretch.back(),
                      Cause::ControlFlow};
    if (std::optional<Obstacle> Found = Check(Id))
      return Found;
    Stretch.push_back(Id);
    if (Id != To)
      ReachSuccessors(Id);
  }
  if (!Reached.contains(To))
    return Obstacle{To, Cause::ControlFlow};
  for (const NodeId Id : Stretch)
    for (const NodeId Before : Graph[Id].Predecessors)
      if (Before != From && (Before == To || !Reached.contains(Before)))
        return Obstacle{Id, Cause::ControlFlow};
  return std::nullopt;
}

/// Whether work of any length is likely to be left when the call returns. A
/// library that throws its errors, as Thrust does, has waited to learn of them.
static bool keepsDeviceBusy(const Node &Work) {
  return Work.Kind != OperationKind::RecordEvent &&
         Work.Kind != OperationKind::Fill && !Work.Op->blocks() &&
         !(Work.Op->has(OperationFlag::MayBlock) &&
           Work.Op->has(OperationFlag::MayThrow));
}

/// Why \p Call does not block on the work: None if it does, and nothing if the
/// work is too slight to tell.
static std::optional<Cause> whyNotHeldUp(const RootAnalysis &Root, NodeId Call,
                                         WorkId Work, const OrderingState &O) {
  if (Work == UnseenWork)
    return Cause::OnlyUnseenWork;
  if (Work == FinishedWork || !keepsDeviceBusy(Root.Graph[Work]))
    return std::nullopt;
  if (O.has(Fact::Stalled))
    return Cause::AlreadyStalled;
  return Root.Semantics.stalls(O, Call) ? Cause::None : Cause::NotWaiting;
}

void MoveState::load(const SpanEffects &Made, NodeId End) {
  const RootAnalysis &Root = *At.Root;
  Position = End;
  if (Base == NoId)
    Base = End;
  append_range(Carried, concat<const NodeId>(Made.Blocking, Made.LastErrors));
  Touched.add(Root.Effects.footprint(Made.Nodes));
  Check = Check.joined(Made.Check);
  Jumps |= Made.Jumps;
  for (const NodeId Id : Made.Blocking) {
    const OperationKind Kind = Root.Graph[Id].Kind;
    Frees |= Kind == OperationKind::Free;
    OnlyFrees &= Kind == OperationKind::Free;
    LeavesWork |= Root.Effects[Id].IsWork;
    Waits |= Kind != OperationKind::Free && !Root.Effects[Id].IsWork;
    for (const auto &[Work, O] : Root.Pending.arrivals(Id))
      if (Idle != Cause::None &&
          (Work != UnseenWork || Idle == Cause::DeviceIdle))
        Idle = whyNotHeldUp(Root, Id, Work, O).value_or(Idle);
    append_range(Released, Root.Pending.released(Id));
  }
  Guards.push_back(Made.Check);
  owe(Made.LastErrorCheck, /*IsOfLastError=*/true);
}

void MoveState::owe(FailureAction Later, bool IsOfLastError) {
  OwesLaunchError |= IsOfLastError && Later.stops();
  if (Later && !is_contained(Guards, Later))
    Guards.push_back(Later);
  for (const NodeId Id : Carried)
    if (Later && At.Root->Graph[Id].Kind != OperationKind::LastError)
      append_range(Released, At.Root->Pending.released(Id, Later));
}

bool MoveState::isPortableTo(const SourceFunction &To) const {
  const RootAnalysis &Root = *At.Root;
  return !Jumps && Check.Target == NoId &&
         Check.Kind != FailureAction::Unclear && !Check.Variant &&
         all_of(Carried, [&](NodeId Id) {
           return all_of(To.Definitions, [&](const Definition *Def) {
             return Def->Owner.HasPerThreadStream ==
                    Root.Graph.instanceOf(Id).Def->Owner.HasPerThreadStream;
           });
         });
}

void MoveState::rebind(ObjectId Original, ObjectId Substitute) {
  Footprint Rebound;
  for (const Access &A : Touched)
    if (A.object() != Original)
      Rebound.add(A);
  Rebound.add(At.Root->Memory, Range{{Substitute}}, /*Writes=*/false);
  Touched = std::move(Rebound);
}

std::optional<Obstacle> MoveState::deviceHazard(NodeId Id) const {
  const RootAnalysis &Root = *At.Root;
  const Node &N = Root.Graph[Id];
  if (Root.Statuses.isFatal(Id))
    return std::nullopt;
  if (Waits && !Fixes->program().ignoresDoubts() &&
      !Check.satisfies(Root.Statuses.handling(Id)))
    return Obstacle{Id, Cause::ReportsFaults};
  // A failure that is let go would become the last error.
  if (N.Op->has(OperationFlag::ReturnsStatus) &&
      !Root.Statuses.handling(Id).stops() &&
      !Fixes->program().ignoresDoubts() && any_of(Carried, [&](NodeId Call) {
        return Root.Graph[Call].Kind == OperationKind::LastError;
      }))
    return Obstacle{Id, Cause::OtherHandler};
  switch (N.Kind) {
  case OperationKind::Allocate:
    if (Frees &&
        static_cast<MemoryKind>(N.Op->Immediate) != MemoryKind::Pageable)
      return Obstacle{Id, Cause::NeedsFreedMemory};
    [[fallthrough]];
  case OperationKind::Free:
    if (!usesStream(N))
      return std::nullopt;
    break;
  case OperationKind::Copy:
    // The same statement may go on to use what an unchecked download has left.
    if (Check.mayStop() && Root.Effects[Id].IsDownload &&
        !Root.Statuses.handling(Id).stops() &&
        !Fixes->program().ignoresDoubts())
      return Obstacle{Id, Cause::FaultAtUse};
    // A program may count on a download to finish an earlier upload.
    if (N.Op->blocks() &&
        (!LeavesWork || !Root.Effects[Id].Ordered.conflictsWith(
                            Root.Effects[Id].Ordered, HostVisible)))
      return std::nullopt;
    break;
  case OperationKind::Runtime:
    if (Frees && N.Op->find(Role::Created))
      return Obstacle{Id, Cause::NeedsFreedMemory};
    return std::nullopt;
  case OperationKind::CreateStream:
  case OperationKind::CreateEvent:
  case OperationKind::ElapsedTime:
    return std::nullopt;
  default:
    if (!isCudaCall(N.Kind))
      return std::nullopt;
  }
  return Obstacle{Id, Cause::DeviceUsedAgain};
}

std::optional<Obstacle> MoveState::hazard(NodeId Id) const {
  const RootAnalysis &Root = *At.Root;
  if (Fixes->isOutOfTheWay(Root, Id, Check))
    return std::nullopt;
  if (std::optional<Obstacle> Found = Root.Semantics.barrier(Id))
    return Found;
  if (Root.Graph[Id].Kind == OperationKind::Exit &&
      !Root.Semantics.isAbnormalExit(Id) && !Root.Statuses.isFatal(Id))
    return Obstacle{Id, Cause::ProgramMayEnd};
  if (Fixes->ReservedNodes.contains({&Root, Id}))
    return Obstacle{Id, Cause::CrossedByOtherFix};
  if (Root.Effects[Id].conflictsWith(Touched))
    return Obstacle{Id, Cause::DependsOnCall};
  if (!Fixes->program().ignoresDoubts()) {
    // The calls may also fail for reasons of their own.
    if (any_of(Guards, [&](FailureAction Guard) {
          return Root.Statuses.isGuardedBy(Guard, Id);
        }))
      return Obstacle{Id, Cause::GuardedEffect};
    if (OwesLaunchError && !Root.Statuses.isHandler(Id) &&
        Root.Semantics.usesResults(Id))
      return Obstacle{Id, Cause::FaultAtUse};
  }
  for (const auto &[Work, O] : Released) {
    if (std::optional<Obstacle> Found = Root.Semantics.hazard(Work, O, Id))
      return Found;
    if (std::optional<Obstacle> Found =
            Root.Semantics.timingHazard(O, Base, Id))
      return Found;
  }
  return deviceHazard(Id);
}

std::optional<Obstacle> MoveState::advance(NodeId To,
                                           const SpanEffects *Except) {
  const RootAnalysis &Root = *At.Root;
  if (Position == NoId)
    return std::nullopt;
  auto IsExcepted = [&](NodeId Id) {
    return Except && is_contained(Except->Nodes, Id);
  };
  SmallVector<NodeId> Stretch;
  if (std::optional<Obstacle> Found = findStretch(
          Root, Position, To,
          [&](NodeId Id) { return IsExcepted(Id) ? std::nullopt : hazard(Id); },
          Stretch))
    return Found;
  Position = To;
  append_range(Crossed, Stretch);
  for (const NodeId Id : Stretch) {
    if (IsExcepted(Id) || Root.Statuses.isHandler(Id))
      continue;
    IsStalled |= Root.Graph[Id].Op->blocks() &&
                 !Fixes->DeletedNodes.contains({&Root, Id});
    if (IsStalled)
      break;
    const double Cost = costOf(Root.Graph, Id, Base);
    Work += Cost;
    if (Cost > HeaviestCost)
      std::tie(Heaviest, HeaviestCost) = std::pair(Id, Cost);
  }
  return std::nullopt;
}

void MoveState::claim(FixPlanner &Plans) const {
  for (const NodeId Id : concat<const NodeId>(Carried, Crossed))
    Plans.ReservedNodes.insert({At.Root, Id});
}

} // namespace gsohc
