//===- Hazards.cpp - What must not happen while work is pending -----------===//

#include "analysis/flow/Bookkeeping.h"
#include "analysis/flow/SyncSemantics.h"
#include "analysis/link/Continuation.h"

using namespace llvm;

namespace gsohc {

bool SyncSemantics::isAbnormalExit(NodeId Exit) const {
  return !Graph[Exit].Op->find(Role::Tested) ||
         Memory.evaluate(Exit, Role::Tested).asConstant().value_or(0) != 0;
}

bool SyncSemantics::measures(const OrderingState &O, NodeId At) const {
  return Graph[At].Kind == OperationKind::Clock ||
         (Graph[At].Kind == OperationKind::RecordEvent && Handles.isTimed(At) &&
          !O.precedes(Handles.stream(At)));
}

bool SyncSemantics::mayMeasure(const OrderingState &O, NodeId At) const {
  return measures(O, At) || Graph[At].Kind == OperationKind::Unknown ||
         (At == Graph.root().last() && Graph.isOpen() &&
          !Linked.ignoresDoubts());
}

/// The exception is destroyed there, which the graph does not show.
static bool mayEndCatch(const InlinedCFG &Graph, NodeId At) {
  const Operation &Op = *Graph[At].Op;
  const Instance &In = Graph.instanceOf(At);
  const ArrayRef<Statement> Text = In.code().Statements;
  if (Op.Statement == NoId || (Op.Kind != OperationKind::Jump &&
                               Text[Op.Statement].EndMark != At - In.First))
    return false;
  for (StatementId Id = Op.Statement; Text[Id].Parent != NoId;
       Id = Text[Id].Parent)
    if (Text[Text[Id].Parent].Kind == StatementKind::Try &&
        Id != Text[Id].Parent + 1)
      return Op.Kind == OperationKind::Jump || Id == Op.Statement;
  return false;
}

std::optional<Obstacle> SyncSemantics::barrier(NodeId At) const {
  const Node &N = Graph[At];
  // What a last report takes the time for, or hands its text to, is no matter.
  if (Statuses.isFatal(At))
    return std::nullopt;
  if (N.Kind == OperationKind::Clock)
    return Obstacle{At, Cause::ClockRead};
  if (N.Kind == OperationKind::Unknown || isOutOfOrder(At))
    return Obstacle{At, Cause::UnseenCode};
  if (startsUnseenWork(At))
    return Obstacle{At, Cause::OtherThread};
  if (N.Kind == OperationKind::SetDevice)
    return Obstacle{At, Cause::DeviceChange};
  if (N.Catcher != NoId || mayEndCatch(Graph, At))
    return Obstacle{At, Cause::Exception};
  if (At == Graph.root().last())
    return Obstacle{At, Cause::UnseenCallers};
  return std::nullopt;
}

/// The end of a variable's life is no use of what it holds.
bool SyncSemantics::uses(NodeId At, const Footprint &Held) const {
  return Effects[At].Host.conflictsWith(Held, HostVisible) &&
         (Graph[At].Kind != OperationKind::Compute ||
          any_of(Graph[At].Op->Operands,
                 [](const Operand &O) { return O.Use != Role::Released; }));
}

bool SyncSemantics::isTrustedHostUse(NodeId At, NodeId Work) const {
  const bool IsForFix = !Linked.ignoresDoubts();
  // What the members of a class are given is not known.
  return Linked.trustsCallers() &&
         !(IsForFix && (isClass(Work) || !TrustsMembers)) &&
         isBookkeeping(Graph, Memory, Values, At, Work, IsForFix);
}

/// Whether an exception that nothing catches may end the program at the node.
static bool mayTerminate(const Node &N) {
  return N.Catcher == NoId && !isCudaCall(N.Kind) &&
         (N.Kind == OperationKind::Throw ||
          N.Op->has(OperationFlag::MayThrow)) &&
         !N.Op->has(OperationFlag::OnExhaustion | OperationFlag::ChecksStatus);
}

Cause SyncSemantics::errorHazard(const OrderingState &O, NodeId At) const {
  const Node &N = Graph[At];
  if (O.OwedLaunchError && N.Op->has(OperationFlag::ClearsLastError) &&
      !trustedHandling(At).satisfies(O.OwedLaunchError) && !Distrusted[At])
    return Cause::LaunchErrorCleared;
  // A library aborts only if the program has a bug.
  if (N.Kind == OperationKind::ResetDevice || mayTerminate(N) ||
      (N.Kind == OperationKind::Exit &&
       (N.Op->find(Role::Tested) || Graph.instanceOf(At).code().isUserCode())))
    return Cause::FaultAtExit;
  if (N.Kind == OperationKind::ElapsedTime && O.OwedFault)
    return Cause::FaultAtTimer;
  if (!O.has(Fact::Sealed) &&
      (N.Kind == OperationKind::Output ||
       (uses(At, Results) && !isTrustedHostUse(At, O.Launch))))
    return Cause::FaultAtUse;
  // The launch that failed may be one whose results the host already has.
  if (O.OwedLaunchError.stops() && usesResults(At))
    return Cause::FaultAtUse;
  if (Statuses.isGuardedBy(O.OwedFault, At) ||
      Statuses.isGuardedBy(O.OwedLaunchError, At))
    return Cause::GuardedEffect;
  // Any call may be the first to notice a fault.
  if (const FailureAction Check = Statuses.handling(At);
      Check.mayStop() && !Check.satisfies(O.OwedFault))
    return Cause::OtherHandler;
  return {};
}

static bool allocatesDeviceMemory(const Node &N) {
  return N.Kind == OperationKind::Library ||
         (N.Op->find(Role::Created) && N.Kind != OperationKind::CreateStream &&
          N.Kind != OperationKind::CreateEvent &&
          !any(static_cast<MemoryKind>(N.Op->Immediate),
               MemoryKind::Pageable | MemoryKind::Pinned));
}

Cause SyncSemantics::whyUnordered(WorkId Work, const OrderingState &O,
                                  NodeId At) const {
  if (Work == UnseenWork)
    return Cause::UnseenWork;
  return O.Blurred != NoId && Handles.mayOrder(Work, At)
             ? Cause::StreamMayChange
             : Cause::OtherStream;
}

/// A kernel that is out of sight is only assumed to.
static bool isKnownToPrint(const Effect &Work) {
  return any(Work.Traits, DeviceTrait::Prints) &&
         (Work.Traits & DeviceTrait::All) != DeviceTrait::All;
}

Cause SyncSemantics::workHazard(WorkId Id, const OrderingState &O,
                                NodeId At) const {
  const Node &N = Graph[At];
  const Effect &Here = Effects[At];
  const Effect &Work = effectOf(Id);
  const OperationKind Kind =
      Id == UnseenWork ? OperationKind::Unknown : Graph[Id].Kind;
  const bool IsKernel = !is_contained(
      {OperationKind::Copy, OperationKind::Fill, OperationKind::RecordEvent},
      Kind);
  const bool Prints = any(Work.Traits, DeviceTrait::Prints);
  const bool MayTrap =
      any(Work.Traits, DeviceTrait::Traps) && !Linked.ignoresDoubts();
  if (N.Kind == OperationKind::ElapsedTime &&
      (Kind == OperationKind::RecordEvent || Id == UnseenWork))
    return Cause::EventPending;

  auto MayShareMemory = [&] {
    return !isTrustedHostUse(At, Id == UnseenWork ? NoId : Id);
  };
  if (Here.Host.conflictsWith(Work.Lasting, HostVisible) && MayShareMemory())
    return Cause::MemoryInUse;
  if (!Linked.options().ConcurrentManagedAccess &&
      (IsKernel || Work.Lasting.touches(MemoryKind::Managed)) &&
      (Here.Host.touches(MemoryKind::Managed) ||
       (N.Kind == OperationKind::Allocate && !Linked.ignoresDoubts() &&
        any(static_cast<MemoryKind>(N.Op->Immediate), MemoryKind::Managed))) &&
      MayShareMemory())
    return Cause::ManagedMemory;

  if (O.has(Fact::FreesPool) && allocatesDeviceMemory(N) &&
      !(usesStream(N) && N.Kind == OperationKind::Allocate &&
        O.precedes(Handles.stream(At))))
    return Cause::PoolMemory;

  if (Prints && mayTerminate(N))
    return Cause::UnfinishedAtExit;

  switch (N.Kind) {
  case OperationKind::Output:
    if (Prints || (MayTrap && O.OwedFault))
      return Cause::DeviceOutput;
    break;
  case OperationKind::Exit:
    if ((isAbnormalExit(At) || Statuses.isFatal(At)) && !Prints)
      break;
    [[fallthrough]];
  case OperationKind::ResetDevice:
    if (N.Kind == OperationKind::ResetDevice && Statuses.isFatal(At) && !Prints)
      break;
    if (Prints || !O.has(Fact::Downloaded) ||
        Work.Lasting.touches(HostVisible) || Linked.isExitObserved())
      return Cause::UnfinishedAtExit;
    break;
  case OperationKind::Free:
    // Ordinary device memory outlives the work that uses it, but that is only
    // relied on after a download that was empty.
    if (!usesStream(N) &&
        Here.Ordered.conflictsWith(Work.Lasting, O.has(Fact::Downloaded)
                                                     ? ~MemoryKind::Device
                                                     : MemoryKind::Any))
      return Cause::MemoryFreed;
    break;
  case OperationKind::RecordEvent:
    if (Handles.startsTimer(At) || measures(O, At))
      return Cause::TimedEvent;
    break;
  case OperationKind::Copy:
    if (MayTrap && any(Work.Traits, DeviceTrait::Asserts) && Here.IsDownload)
      return Cause::DeviceAssertion;
    break;
  default:
    break;
  }
  if (!usesStream(N))
    return {};
  if (Prints && any(Here.Traits, DeviceTrait::Prints) &&
      (isKnownToPrint(Work) || !Linked.ignoresDoubts()))
    return Cause::MoreDeviceOutput;
  if (O.precedes(Handles.stream(At)))
    return {};
  if (Here.recordsTime())
    return Cause::ClockRead;
  // Work on another stream could start on the wrong side of the event.
  if (Kind == OperationKind::RecordEvent &&
      N.Kind != OperationKind::RecordEvent &&
      (isClass(Id) || Handles.isTimed(Id)))
    return Cause::OvertakesTimedEvent;
  if (Here.Ordered.conflictsWith(Work.Lasting) ||
      any(Here.Traits | Work.Traits, DeviceTrait::Polls) ||
      N.Kind == OperationKind::HostFunction)
    return whyUnordered(Id, O, At);
  return {};
}

bool SyncSemantics::isVisibleToHost(WorkId Work) const {
  return Work < FinishedWork &&
         (any(Effects[Work].Traits, DeviceTrait::Prints) ||
          Effects[Work].Lasting.touches(HostVisible));
}

bool SyncSemantics::usesManagedMemory(NodeId At) const {
  return any_of(Effects[At].Host, [](const Access &A) {
    return A.object() != PointsTo::Unknown && any(A.Kind, MemoryKind::Managed);
  });
}

static bool isKnownOnHost(const Access &A) {
  return A.object() != PointsTo::Unknown && any(A.Kind, HostVisible);
}

/// What it reaches through pointers in memory, it is only assumed to use.
bool SyncSemantics::isKnownToShow(WorkId Work) const {
  if (Work >= FinishedWork)
    return false;
  auto IsGiven = [&](ObjectId Id) {
    return any_of(Graph[Work].Op->Operands, [&](const Operand &O) {
      return any_of(Memory.evaluate(Graph[Work].In, O.Value).Places,
                    [&](const Place &P) { return P.Object == Id; });
    });
  };
  return isKnownToPrint(effectOf(Work)) ||
         any_of(effectOf(Work).Lasting, [&](const Access &A) {
           return isKnownOnHost(A) &&
                  (isClass(Work) || Graph[Work].Kind != OperationKind::Launch ||
                   Memory[A.object()].Global != NoId || IsGiven(A.object()));
         });
}

void SyncSemantics::findEnds() {
  SmallVector<NodeId> Ends, Work, Clocks;
  for (const NodeId Id : Graph.order())
    if (Graph[Id].Kind == OperationKind::Exit ? !isAbnormalExit(Id)
                                              : Id == Graph.root().last())
      Ends.push_back(Id);
    else if (usesStream(Graph[Id]))
      Work.push_back(Id);
    else if (Graph[Id].Kind == OperationKind::Clock)
      Clocks.push_back(Id);
  Retired = Graph.reach(Work, &Node::Predecessors).flip();
  Doomed = Ends.empty() ? BitVector(Graph.size()) : Retired;
  append_range(Ends, Clocks);
  Doomed.reset(Graph.reach(Ends, &Node::Predecessors));
}

/// Whether the node calls host code that never returns.
static bool callsNoReturn(const InlinedCFG &Graph, NodeId At) {
  const Node &N = Graph[At];
  return N.Kind == OperationKind::Call && !N.Callees.empty() &&
         all_of(N.Callees, [&](InstanceId Id) {
           const Instance &Callee = Graph.instance(Id);
           return !Callee.Def->UsesDevice && Graph[Callee.last()].Rank == NoId;
         });
}

/// Whether the node is a callee's exit under a condition, as after an error.
static bool givesUp(const InlinedCFG &Graph, NodeId At) {
  const Instance &In = Graph.instanceOf(At);
  if ((Graph[At].Kind != OperationKind::Exit && !callsNoReturn(Graph, At)) ||
      In.Def->isMain())
    return false;
  const ArrayRef<Statement> Text = In.code().Statements;
  StatementId Up = Graph[At].Op->Statement;
  while (Up != NoId && Text[Up].Kind != StatementKind::If)
    Up = Text[Up].Parent;
  return Up != NoId || !In.code().isUserCode();
}

bool SyncSemantics::mayOutlastErrors(WorkId Work) const {
  return Linked.ignoresDoubts() && !isKnownToShow(Work);
}

bool SyncSemantics::abandons(WorkId Work, NodeId At) const {
  if (Statuses.isFatal(At))
    return !isVisibleToHost(Work) || mayOutlastErrors(Work);
  if (!Linked.ignoresDoubts())
    return false;
  const NodeId Failed = Statuses.failedCall(At);
  const bool Unwinds = Graph[At].Kind == OperationKind::Throw ||
                       (Failed != NoId && Statuses.handling(Failed).Kind ==
                                              FailureAction::Throws) ||
                       all_of(Graph[At].Predecessors, [&](NodeId Thrower) {
                         return Graph[Thrower].Catcher == At;
                       });
  const bool Dies = Graph[At].Kind == OperationKind::Call && givesUp(Graph, At);
  return (Unwinds || Dies || Doomed[At]) && mayOutlastErrors(Work);
}

bool SyncSemantics::hides(NodeId Kernel, WorkId Work,
                          const OrderingState &O) const {
  if (!O.has(Fact::AheadOfOwnWork) ||
      !is_contained({OperationKind::Launch, OperationKind::Library},
                    Graph[Kernel].Kind) ||
      !O.precedes(Handles.stream(Kernel)))
    return false;
  return !isKnownToShow(Work);
}

void SyncSemantics::noteOwnWork(WorkId Work, OrderingState &O,
                                NodeId At) const {
  if (!Linked.ignoresDoubts() || !usesStream(Graph[At]) ||
      Graph[At].Kind == OperationKind::RecordEvent)
    return;
  const Handle &Stream = Handles.stream(At);
  if (Work == UnseenWork) {
    O.enter(Stream);
    if (Stream.Key == Handle::Legacy)
      O.add(Fact::InLegacyStream);
  }
  if (Work == At || O.precedes(Stream))
    O.add(Fact::AheadOfOwnWork);
}

/// Whether the host may spend a time on the node that is worth measuring, and
/// that no stream orders.
static bool takesHostTime(const InlinedCFG &Graph, const PointsTo &Memory,
                          NodeId At, NodeId Wait) {
  constexpr int64_t BulkSize = 4096;
  const Node &N = Graph[At];
  if (N.Op->allocatesForDevice() || N.Op->freesAndWaits() ||
      N.Kind == OperationKind::Register)
    return true;
  if (callsRuntime(N) || N.Op->Operands.empty())
    return false;
  const bool ComputesUnseen =
      Graph.instanceOf(At).Def->IsSummary ||
      (N.Kind == OperationKind::Compute && N.Op->find(Role::Callee));
  return ComputesUnseen || N.Kind == OperationKind::Output ||
         Graph.weight(At) > Graph.weight(Wait) ||
         any_of(N.Op->Operands, [&](const Operand &Used) {
           return Used.Size != NoId && Memory.evaluate(N.In, Used.Size)
                                               .asConstant()
                                               .value_or(BulkSize) >= BulkSize;
         });
}

std::optional<Obstacle> SyncSemantics::timingHazard(const OrderingState &O,
                                                    NodeId Wait,
                                                    NodeId At) const {
  if (O.has(Fact::Untimed | Fact::Complete) || Statuses.isHandler(At) ||
      !takesHostTime(Graph, Memory, At, Wait))
    return std::nullopt;
  return Obstacle{At, Cause::LeavesTimedRegion};
}

/// Whether a warning may take it that nothing misses the work beyond the node.
bool SyncSemantics::leavesWorkToOthers(WorkId Work, const OrderingState &O,
                                       NodeId At) const {
  if (O.has(Fact::Complete))
    return true;
  if (givesUp(Graph, At))
    return !any(effectOf(Work).Traits, DeviceTrait::Prints);
  if (isVisibleToHost(Work))
    return false;
  // A download that is empty after all leaves the host nothing to read wrongly.
  if (O.has(Fact::Downloaded))
    return true;
  if (At != Graph.root().last() || !O.has(Fact::AheadOfOwnWork) ||
      !O.has(Fact::InLegacyStream))
    return false;
  if (!CallersQueueMoreWork)
    CallersQueueMoreWork = callersQueueMoreWork(Linked, *Graph.root().Def);
  return *CallersQueueMoreWork;
}

/// Whatever else needs the work now would be in a race with the kernel behind
/// it.
bool SyncSemantics::mayNoticeFollowed(WorkId Work, const OrderingState &O,
                                      NodeId At) const {
  const Node &N = Graph[At];
  // At the end, a library's handles are given back.
  if (N.Kind == OperationKind::Signal)
    return Graph.isOpen() || !Retired[At] ||
           any_of(N.Op->Operands, [](const Operand &Used) {
             return Used.Use != Role::Released;
           });
  if (isTimer(At) || (usesStream(N) && !O.precedes(Handles.stream(At))))
    return true;
  return Work < FinishedWork &&
         any_of(
             effectOf(Work).Lasting,
             [&](const Access &A) {
               return isKnownOnHost(A) &&
                      !Effects[At].Host.of(A.object()).empty();
             });
}

std::optional<Obstacle>
SyncSemantics::hazard(WorkId Work, const OrderingState &O, NodeId At) const {
  if (abandons(Work, At))
    return std::nullopt;
  if (Linked.ignoresDoubts() && leavesWorkToOthers(Work, O, At))
    return std::nullopt;
  if (O.has(Fact::Followed) && !mayNoticeFollowed(Work, O, At))
    return std::nullopt;
  if (std::optional<Obstacle> Found = barrier(At);
      Found && !(Found->Why == Cause::Exception && mayOutlastErrors(Work)))
    return Found;
  if (Work < FinishedWork && Graph.has(Work, OperationFlag::Parallel) &&
      !Graph.has(At, OperationFlag::Parallel) && Linked.ignoresDoubts())
    return Obstacle{At, Cause::OtherThread};
  Cause Why = Cause::None;
  if (O.owesCheck() && !Statuses.isFatal(At) && !Linked.ignoresDoubts())
    Why = errorHazard(O, At);
  if (Why == Cause::None && !O.has(Fact::Complete))
    Why = workHazard(Work, O, At);
  if (Why == Cause::None)
    return std::nullopt;
  const bool IsBlurred = Work >= FinishedWork || O.has(Fact::Downloaded) ||
                         Why == Cause::StreamMayChange;
  return Obstacle{At, Why, IsBlurred ? O.Blurred : Work};
}

} // namespace gsohc
