//===- Hazards.cpp - What must not happen while work is pending -----------===//

#include "analysis/flow/SyncSemantics.h"

using namespace llvm;

namespace gsohc {

bool Rules::isAbnormalExit(NodeId Exit) const {
  return !G[Exit].Op->find(Role::Tested) ||
         M.evaluate(Exit, Role::Tested).asConstant().value_or(0) != 0;
}

bool Rules::measures(const Order &O, NodeId At) const {
  return G[At].Kind == OperationKind::Clock ||
         (G[At].Kind == OperationKind::RecordEvent && H.isTimed(At) &&
          !O.precedes(H.stream(At)));
}

std::optional<Obstacle> Rules::barrier(NodeId At) const {
  const Node &N = G[At];
  // What a last report takes the time for, or hands its text to, is no matter.
  if (Err.isFatal(At))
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
  if (At == G.root().last())
    return Obstacle{At, "the function returns here, to callers that the "
                        "analysis cannot see"};
  return std::nullopt;
}

StringRef Rules::errorHazard(const Order &O, NodeId At) const {
  const Node &N = G[At];
  if (O.OwedLaunchError && N.Op->has(OperationFlag::ClearsLastError) &&
      !trustedHandling(At).satisfies(O.OwedLaunchError) && !Distrusted[At])
    return "an unreported launch error would be cleared here";
  // A program that aborts has failed in any case.
  if (N.Kind == OperationKind::ResetDevice ||
      (N.Kind == OperationKind::Exit && N.Op->find(Role::Tested)))
    return "the program would end here with a fault unreported";
  if (N.Kind == OperationKind::ElapsedTime && O.OwedFault)
    return "a time would be taken here with a fault unreported";
  if (!O.has(Fact::Sealed) && (N.Kind == OperationKind::Output ||
                               E[At].Host.conflictsWith(Results, HostVisible)))
    return "results would be used here with a fault unreported";
  if (Err.isGuardedBy(O.OwedFault, At) ||
      Err.isGuardedBy(O.OwedLaunchError, At))
    return "this would take effect ahead of the check that guards it";
  // Any call may be the first to notice a fault.
  if (const Handling Check = Err.handling(At);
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

StringRef Rules::workHazard(const Effect &Work, bool IsKernel, const Order &O,
                            NodeId At) const {
  const Node &N = G[At];
  const Effect &Here = E[At];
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
        O.precedes(H.stream(At))))
    return "this may need the memory that the pool returns at a sync";

  switch (N.Kind) {
  case OperationKind::Output:
    if (Prints || (any(Work.Traits, DeviceTrait::Traps) && O.OwedFault))
      return "this output would overtake that of the device";
    break;
  case OperationKind::Exit:
    if ((isAbnormalExit(At) || Err.isFatal(At)) && !Prints)
      break;
    [[fallthrough]];
  case OperationKind::ResetDevice:
    if (N.Kind == OperationKind::ResetDevice && Err.isFatal(At) && !Prints)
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
    if (H.startsTimer(At) || measures(O, At))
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
  if (!O.precedes(H.stream(At)) &&
      (Here.Ordered.conflictsWith(Work.Lasting) ||
       any(Here.Traits | Work.Traits, DeviceTrait::Polls) ||
       N.Kind == OperationKind::HostFunction))
    return &Work == &Unseen
               ? "callers or unseen code may have left work on a "
                 "stream that this does not follow"
               : "nothing else orders this after the work on another stream";
  return {};
}

bool Rules::isVisibleToHost(WorkId Work) const {
  return Work < FinishedWork && (any(E[Work].Traits, DeviceTrait::Prints) ||
                                 E[Work].Lasting.touches(HostVisible));
}

std::optional<Obstacle> Rules::timingHazard(const Order &O, NodeId Wait,
                                            NodeId At) const {
  constexpr int64_t BulkSize = 4096;
  const Node &N = G[At];
  if (O.has(Fact::Untimed | Fact::Complete) || Err.isHandler(At) ||
      callsRuntime(N) || N.Op->Operands.empty())
    return std::nullopt;
  if (N.Kind == OperationKind::Output || G.weight(At) > G.weight(Wait) ||
      any_of(N.Op->Operands, [&](const Operand &Used) {
        return Used.Size != NoId &&
               M.evaluate(N.In, Used.Size).asConstant().value_or(BulkSize) >=
                   BulkSize;
      }))
    return Obstacle{At, "this work would run before the event that starts its "
                        "measurement has happened"};
  return std::nullopt;
}

std::optional<Obstacle> Rules::hazard(WorkId Work, const Order &O,
                                      NodeId At) const {
  if (Err.isFatal(At) && !isVisibleToHost(Work))
    return std::nullopt;
  if (std::optional<Obstacle> Found = barrier(At))
    return Found;
  StringRef Why =
      O.owesCheck() && !Err.isFatal(At) ? errorHazard(O, At) : StringRef();
  if (Why.empty() && !O.has(Fact::Complete)) {
    const OperationKind Kind =
        Work == UnseenWork ? OperationKind::Unknown : G[Work].Kind;
    if (G[At].Kind == OperationKind::ElapsedTime &&
        (Kind == OperationKind::RecordEvent || Work == UnseenWork))
      Why = "this needs an event that may not have happened";
    else
      Why = workHazard(Work == UnseenWork ? Unseen : E[Work],
                       Kind != OperationKind::Copy &&
                           Kind != OperationKind::Fill &&
                           Kind != OperationKind::RecordEvent,
                       O, At);
  }
  return Why.empty() ? std::nullopt : std::optional(Obstacle{At, Why});
}

} // namespace gsohc
