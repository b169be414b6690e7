//===- Hazards.cpp - What must not happen while work is pending -----------===//

#include "analysis/flow/SyncSemantics.h"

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

std::optional<Obstacle> SyncSemantics::barrier(NodeId At) const {
  const Node &N = Graph[At];
  // What a last report takes the time for, or hands its text to, is no matter.
  if (Statuses.isFatal(At))
    return std::nullopt;
  if (N.Kind == OperationKind::Clock)
    return Obstacle{At, "a clock is read here"};
  if (N.Kind == OperationKind::Unknown)
    return Obstacle{At, "code that the analysis cannot see runs here"};
  if (startsUnseenWork(At))
    return Obstacle{At, "another thread or process may take over here"};
  if (N.Kind == OperationKind::SetDevice)
    return Obstacle{At, "the current device may change here"};
  if (N.Catcher != NoId)
    return Obstacle{At, "an exception may leave from here"};
  if (At == Graph.root().last())
    return Obstacle{At, "the function returns here, to callers that the "
                        "analysis cannot see"};
  return std::nullopt;
}

StringRef SyncSemantics::errorHazard(const OrderingState &O, NodeId At) const {
  const Node &N = Graph[At];
  if (O.OwedLaunchError && N.Op->has(OperationFlag::ClearsLastError) &&
      !trustedHandling(At).satisfies(O.OwedLaunchError) && !Distrusted[At])
    return "an unreported launch error would be cleared here";
  // A program that aborts has failed in any case.
  if (N.Kind == OperationKind::ResetDevice ||
      (N.Kind == OperationKind::Exit && N.Op->find(Role::Tested)))
    return "the program would end here with a fault unreported";
  if (N.Kind == OperationKind::ElapsedTime && O.OwedFault)
    return "a time would be taken here with a fault unreported";
  if (!O.has(Fact::Sealed) &&
      (N.Kind == OperationKind::Output ||
       Effects[At].Host.conflictsWith(Results, HostVisible)))
    return "results would be used here with a fault unreported";
  if (Statuses.isGuardedBy(O.OwedFault, At) ||
      Statuses.isGuardedBy(O.OwedLaunchError, At))
    return "this would take effect ahead of the check that guards it";
  // Any call may be the first to notice a fault.
  if (const FailureAction Check = Statuses.handling(At);
      Check.mayStop() && !Check.satisfies(O.OwedFault))
    return "a fault would be handled differently here";
  return {};
}

static bool allocatesDeviceMemory(const Node &N) {
  return N.Kind == OperationKind::Library ||
         (N.Op->find(Role::Created) && N.Kind != OperationKind::CreateStream &&
          N.Kind != OperationKind::CreateEvent &&
          !any(static_cast<MemoryKind>(N.Op->Immediate),
               MemoryKind::Pageable | MemoryKind::Pinned));
}

StringRef SyncSemantics::workHazard(const Effect &Work, bool IsKernel,
                                    const OrderingState &O, NodeId At) const {
  const Node &N = Graph[At];
  const Effect &Here = Effects[At];
  const bool Prints = any(Work.Traits, DeviceTrait::Prints);

  if (Here.Host.conflictsWith(Work.Lasting, HostVisible))
    return "memory that the device may still use is accessed here";
  if (!Linked.options().ConcurrentManagedAccess &&
      (IsKernel || Work.Lasting.touches(MemoryKind::Managed)) &&
      (Here.Host.touches(MemoryKind::Managed) ||
       (N.Kind == OperationKind::Allocate &&
        any(static_cast<MemoryKind>(N.Op->Immediate), MemoryKind::Managed))))
    return "memory that may be managed is accessed here, which faults on "
           "some platforms while any kernel runs";

  if (O.has(Fact::FreesPool) && allocatesDeviceMemory(N) &&
      !(usesStream(N) && N.Kind == OperationKind::Allocate &&
        O.precedes(Handles.stream(At))))
    return "this may need the memory that the pool returns at a sync";

  switch (N.Kind) {
  case OperationKind::Output:
    if (Prints || (any(Work.Traits, DeviceTrait::Traps) && O.OwedFault))
      return "this output would overtake that of the device";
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
      return "the program would end here with work unfinished";
    break;
  case OperationKind::Free:
    // Ordinary device memory outlives the work that uses it, but that is only
    // relied on after a download that was empty.
    if (!usesStream(N) &&
        Here.Ordered.conflictsWith(Work.Lasting, O.has(Fact::Downloaded)
                                                     ? ~MemoryKind::Device
                                                     : MemoryKind::Any))
      return "memory that the device may still use is freed here";
    break;
  case OperationKind::RecordEvent:
    if (Handles.startsTimer(At) || measures(O, At))
      return "an event that times the device is recorded here";
    break;
  case OperationKind::Copy:
    if (any(Work.Traits, DeviceTrait::Asserts) && Here.IsDownload)
      return "this copy need not show the message of a failed assertion";
    break;
  default:
    break;
  }
  if (!usesStream(N))
    return {};
  if (Prints && any(Here.Traits, DeviceTrait::Prints))
    return "more device output is queued here, and may overwrite the earlier";
  if (!O.precedes(Handles.stream(At)) &&
      (Here.Ordered.conflictsWith(Work.Lasting) ||
       any(Here.Traits | Work.Traits, DeviceTrait::Polls) ||
       N.Kind == OperationKind::HostFunction))
    return &Work == &Unseen
               ? "callers or unseen code may have left work on a "
                 "stream that this does not follow"
               : "nothing else orders this after the work on another stream";
  return {};
}

bool SyncSemantics::isVisibleToHost(WorkId Work) const {
  return Work < FinishedWork &&
         (any(Effects[Work].Traits, DeviceTrait::Prints) ||
          Effects[Work].Lasting.touches(HostVisible));
}

std::optional<Obstacle> SyncSemantics::timingHazard(const OrderingState &O,
                                                    NodeId Wait,
                                                    NodeId At) const {
  constexpr int64_t BulkSize = 4096;
  const Node &N = Graph[At];
  if (O.has(Fact::Untimed | Fact::Complete) || Statuses.isHandler(At) ||
      callsRuntime(N) || N.Op->Operands.empty())
    return std::nullopt;
  if (N.Kind == OperationKind::Output ||
      Graph.weight(At) > Graph.weight(Wait) ||
      any_of(N.Op->Operands, [&](const Operand &Used) {
        return Used.Size != NoId && Memory.evaluate(N.In, Used.Size)
                                            .asConstant()
                                            .value_or(BulkSize) >= BulkSize;
      }))
    return Obstacle{At, "this work would run before the event that starts its "
                        "measurement has happened"};
  return std::nullopt;
}

std::optional<Obstacle>
SyncSemantics::hazard(WorkId Work, const OrderingState &O, NodeId At) const {
  if (Statuses.isFatal(At) && !isVisibleToHost(Work))
    return std::nullopt;
  if (std::optional<Obstacle> Found = barrier(At))
    return Found;
  StringRef Why =
      O.owesCheck() && !Statuses.isFatal(At) ? errorHazard(O, At) : StringRef();
  if (Why.empty() && !O.has(Fact::Complete)) {
    const OperationKind Kind =
        Work == UnseenWork ? OperationKind::Unknown : Graph[Work].Kind;
    if (Graph[At].Kind == OperationKind::ElapsedTime &&
        (Kind == OperationKind::RecordEvent || Work == UnseenWork))
      Why = "this needs an event that may not have happened";
    else
      Why = workHazard(Work == UnseenWork ? Unseen : Effects[Work],
                       Kind != OperationKind::Copy &&
                           Kind != OperationKind::Fill &&
                           Kind != OperationKind::RecordEvent,
                       O, At);
  }
  return Why.empty() ? std::nullopt : std::optional(Obstacle{At, Why});
}

} // namespace gsohc
