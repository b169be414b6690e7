//===- SyncSemantics.cpp - What calls promise about earlier work ----------===//

#include "analysis/flow/SyncSemantics.h"

using namespace llvm;

namespace gsohc {

static bool isResult(const Access &Queued) {
  return Queued.Writes && any(Queued.Kind, HostVisible);
}

static bool handsOutStream(const InlinedCFG &Graph, const PointsTo &Memory,
                           NodeId At) {
  auto IsStream = [&](const Place &P) {
    const NodeId Creator = Memory[P.Object].Creator;
    return Creator != NoId &&
           Graph[Creator].Kind == OperationKind::CreateStream;
  };
  return Graph[At].Kind == OperationKind::Unknown &&
         any_of(Graph[At].Op->Operands, [&](const Operand &O) {
           return any_of(Memory.evaluate(Graph[At].In, O.Value).Places,
                         IsStream);
         });
}

SyncSemantics::SyncSemantics(const Program &Linked, const InlinedCFG &Graph,
                             const PointsTo &Memory,
                             const EffectAnalysis &Effects,
                             const ValueNumbering &Values,
                             const HandleAnalysis &Handles,
                             const StatusChecks &Statuses)
    : Linked(Linked), Graph(Graph), Memory(Memory), Effects(Effects),
      Values(Values), Handles(Handles), Statuses(Statuses),
      Sizes(Graph, Memory, Effects, Values), Distrusted(Graph.size()) {
  const Range Everything{{PointsTo::Unknown, 0, 1}};
  // Whether it spins or asserts is a matter between the unseen code and its own
  // waits.
  Unseen.Traits =
      DeviceTrait::All & ~(DeviceTrait::Polls | DeviceTrait::Asserts);
  if (Linked.ignoresDoubts())
    Unseen.Traits &= ~DeviceTrait::Prints;
  Unseen.Lasting.addForDevice(Memory,
                              {Everything, {{PointsTo::DeviceGlobals, 0, 1}}},
                              /*Writes=*/true);

  auto Has = [&](OperationKind Kind) {
    return any_of(Graph.order(),
                  [&](NodeId Id) { return Graph[Id].Kind == Kind; });
  };
  const bool HasUnseenCode = Has(OperationKind::Unknown) ||
                             any_of(Graph.order(),
                                    [&](NodeId Id) {
                                      return Graph[Id].Op->has(
                                                 OperationFlag::ReplaysGraph) &&
                                             isOutOfOrder(Id);
                                    }),
             CanJoin = Has(OperationKind::WaitEvent);
  for (const NodeId Id : Graph.order()) {
    if (!usesStream(Graph[Id]))
      continue;
    if (isParallel(Id) || isOutOfOrder(Id) ||
        (HasUnseenCode && mayBeCaptured(Id, CanJoin)))
      Unseen.Lasting.add(Effects[Id].Lasting);
    for (const Access &A : Effects[Id].Ordered)
      if (isResult(A))
        KnownResults.add(A);
  }
  if (Linked.ignoresDoubts()) {
    findEnds();
    IsUnseenWorkBlocking =
        Linked.view() == View::WholeProgram &&
        (!Linked.hasFreeStreams() || none_of(Graph.order(), [&](NodeId Id) {
          return handsOutStream(Graph, Memory, Id);
        }));
  }
  Results = KnownResults;
  Results.add(Memory, Everything, /*Writes=*/true);
}

/// Unseen code may capture a stream that it can name into a graph, and replay
/// that at any time. Another stream can join the capture by an event.
bool SyncSemantics::mayBeCaptured(NodeId Work, bool CanJoin) const {
  const Handle &Stream = Handles.stream(Work);
  return Stream.Key != Handle::Legacy &&
         (CanJoin || Stream.MayBeDefault ||
          any_of(Memory.evaluate(Work, Role::Stream).Places,
                 [&](const Place &P) { return Memory[P.Object].IsEscaped; }));
}

bool SyncSemantics::isOutOfOrder(NodeId Id) const {
  const Node &N = Graph[Id];
  return Effects.captures().defersWork(Id) ||
         (N.Kind == OperationKind::Launch && N.Op->find(Role::Tested) &&
          Memory.evaluate(Id, Role::Tested).asConstant() != 0);
}

bool SyncSemantics::isTrusted(NodeId Id) const {
  return !Distrusted[Id] && !isOutOfOrder(Id) && !isParallel(Id) &&
         !Graph.has(Id, OperationFlag::Conditional);
}

FailureAction SyncSemantics::trustedHandling(NodeId Id) const {
  const NodeId Test = Statuses.test(Id);
  return isTrusted(Id) && (Test == NoId || isTrusted(Test))
             ? Statuses.handling(Id)
             : FailureAction();
}

bool SyncSemantics::startsUnseenWork(NodeId Id) const {
  return Graph[Id].Kind == OperationKind::Unknown ||
         Graph[Id].Kind == OperationKind::Signal || isOutOfOrder(Id) ||
         (isCudaCall(Graph[Id].Kind) && isParallel(Id));
}

OrderingState SyncSemantics::start(NodeId Work) const {
  OrderingState O(Fact::Sealed);
  const Handle &Stream = Handles.stream(Work);
  O.enter(Stream);
  // A launch fails on a stream of another device.
  if (Graph[Work].Kind == OperationKind::Launch) {
    O.add(Fact::OnCurrentDevice);
    O.Launch = Work;
  }
  // Only code can fault. The arguments of a copy are checked by its call.
  if (!runsDeviceCode(Graph[Work]) &&
      Graph[Work].Kind != OperationKind::HostFunction)
    O.add(Fact::Reported);
  if (Graph[Work].Kind == OperationKind::Free)
    O.add(Fact::FreesPool);
  if (Effects[Work].recordsTime())
    O.remove(Fact::Untimed);
  if (Stream.Key == Handle::Legacy)
    O.add(Fact::InLegacyStream);
  if (Stream.isDefault())
    O.Home = Stream.Key;
  if (Graph[Work].Kind == OperationKind::RecordEvent)
    O.enterEvent(Handles.event(Work));
  return O;
}

OrderingState SyncSemantics::startOfCallers() const {
  OrderingState O(Fact::Sealed);
  O.Blurred = Graph.entry();
  if (!Linked.trustsCallers())
    return O;
  O.add(Fact::OnCurrentDevice);
  // An earlier call of the library may have left work on another of its
  // streams.
  if (Linked.ignoresDoubts() || !Linked.mixesStreams())
    O.add(Fact::AheadOfAll | Fact::InBlockingStream);
  return O;
}

OrderingState SyncSemantics::startOfUnseen(NodeId At) const {
  OrderingState O(Fact::Sealed);
  O.Blurred = At;
  if (IsUnseenWorkBlocking && Graph[At].Kind == OperationKind::Unknown)
    O.add(Fact::OnCurrentDevice | Fact::InBlockingStream |
          Fact::AheadOfOwnWork);
  return O;
}

Wait SyncSemantics::waitAt(const OrderingState &O, NodeId At) const {
  auto CertainIf = [&](bool Holds) {
    return Holds || O.has(Fact::Complete) ? Wait::Certain : Wait::None;
  };
  switch (Graph[At].Kind) {
  case OperationKind::DeviceSync:
    return CertainIf(O.has(Fact::OnCurrentDevice));
  case OperationKind::StreamSync:
    return CertainIf(O.isIn(Handles.stream(At)));
  case OperationKind::EventSync:
    return CertainIf(O.precedesEvent(Handles.event(At)));
  case OperationKind::LastError:
    return CertainIf(false);
  case OperationKind::Copy:
    if (!Effects[At].IsDownload || !O.precedes(Handles.stream(At)) ||
        O.has(Fact::FreesPool))
      return Wait::None;
    return Sizes.mayBeEmpty(At, O.Launch) ? Wait::UnlessEmpty : Wait::Certain;
  default:
    return Wait::None;
  }
}

bool SyncSemantics::isBeyondWait(const OrderingState &O, NodeId At) const {
  return Linked.ignoresDoubts() &&
         Graph[At].Kind == OperationKind::DeviceSync &&
         O.has(Fact::DeviceDrained) && !O.has(Fact::Complete);
}

bool SyncSemantics::stalls(const OrderingState &O, NodeId At) const {
  const Node &N = Graph[At];
  if (O.has(Fact::Complete))
    return false;
  if (N.Kind == OperationKind::Copy && N.Op->blocks())
    return Effects[At].Ordered.touches(HostVisible) &&
           O.precedes(Handles.stream(At));
  if (N.Kind == OperationKind::StreamSync)
    return O.isIn(Handles.stream(At)) ||
           Handles.isVariable(Handles.stream(At).Key);
  if (N.Kind == OperationKind::EventSync)
    return O.precedesEvent(Handles.event(At)) ||
           Handles.isVariable(Handles.event(At).Key);
  return N.Op->blocks() || N.Op->has(OperationFlag::MayBlock);
}

bool SyncSemantics::waitsForItsCheck(const OrderingState &O, NodeId At) const {
  const Operation &Op = *Graph[At].Op;
  if (Op.Kind == OperationKind::Runtime)
    return Op.has(OperationFlag::Inactive);
  // Thrust returns before it makes any call, or after it has waited.
  return Op.Kind == OperationKind::Library && Op.has(OperationFlag::MayBlock) &&
         Op.has(OperationFlag::MayThrow) && O.precedes(Handles.stream(At));
}

void SyncSemantics::stepOverStreamUse(OrderingState &O, NodeId At) const {
  const Handle &Stream = Handles.stream(At);
  const bool Follows = O.precedes(Stream);
  O.DrainedStream = NoId;
  // A copy between peers orders the streams of several devices.
  if (Graph[At].Kind == OperationKind::Copy && !Stream.IsOnCurrentDevice) {
    O.remove(Fact::DeviceDrained);
    O.Home = NoId;
  }
  const bool IsRecord = Graph[At].Kind == OperationKind::RecordEvent;
  if (IsRecord && !Follows)
    O.forgetEvents([&](HandleKey K) {
      return Handles.mayEqual(K, Handles.event(At).Key);
    });
  if (IsRecord && Follows && Handles.startsTimer(At))
    O.remove(Fact::Untimed);
  if (!Follows || !isTrusted(At))
    return;
  if (IsRecord)
    O.enterEvent(Handles.event(At));
  const bool IsTakenToArrive =
      Linked.ignoresDoubts() &&
      (IsRecord || Graph[At].Kind == OperationKind::Launch);
  if (!Effects[At].IsNonEmpty && !IsTakenToArrive)
    return;
  O.enter(Stream);
  if (Stream.Key == Handle::Legacy)
    O.add(Fact::InLegacyStream);
}

bool SyncSemantics::affectsOrder(NodeId At) const {
  return callsRuntime(Graph[At]) || Handles.isAnyChangedBy(At);
}

Wait SyncSemantics::step(OrderingState &O, NodeId At) const {
  const OperationKind Kind = Graph[At].Kind;
  O.forgetHandles([&](HandleKey Key) {
    if (!Handles.isChangedBy(Key, At))
      return false;
    O.Blurred = At;
    return true;
  });
  if (Handles.changesDevice(At))
    O.remove(Fact::OnCurrentDevice | Fact::InBlockingStream |
             Fact::InLegacyStream | Fact::DeviceDrained);
  if (!callsRuntime(Graph[At]))
    return Wait::None;

  const bool IsTrusted = isTrusted(At);
  const Wait Waited = IsTrusted ? waitAt(O, At) : Wait::None;
  if (IsTrusted && stalls(O, At) &&
      (!isSync(Kind) || Kind == OperationKind::DeviceSync))
    O.add(Fact::Stalled);
  if (usesStream(Graph[At]))
    stepOverStreamUse(O, At);
  if (Kind == OperationKind::WaitEvent) {
    O.remove(Fact::DeviceDrained);
    O.DrainedStream = O.Home = NoId;
    if (IsTrusted && O.precedesEvent(Handles.event(At)))
      O.enter(Handles.stream(At));
  }
  if (IsTrusted && Kind == OperationKind::DeviceSync)
    O.add(Fact::DeviceDrained);
  if (IsTrusted && Kind == OperationKind::StreamSync)
    O.DrainedStream = Handles.stream(At).Key;
  // Each device has its own faults.
  const bool SeesFault =
      !O.has(Fact::Complete) ||
      (O.has(Fact::OnCurrentDevice) && Kind != OperationKind::EventSync &&
       Handles.stream(At).IsOnCurrentDevice);
  if (Waited == Wait::UnlessEmpty)
    O.Blurred = At;
  if (Waited != Wait::None)
    O.add(Waited == Wait::Certain ? Fact::Complete : Fact::Downloaded);

  const FailureAction Check = trustedHandling(At);
  if (Waited == Wait::Certain && Check.satisfies(O.OwedFault))
    O.OwedFault = {};
  if (Kind == OperationKind::LastError && Check.satisfies(O.OwedLaunchError))
    O.OwedLaunchError = {};
  if (Waited == Wait::Certain && SeesFault && Check.stops() && !Check.Variant &&
      !O.OwedFault)
    O.add(Fact::Reported);
  // A fault makes every later call fail. So a checked download or sync that
  // succeeds has shown the host sound bytes, or none.
  if ((Effects[At].IsDownload || (isSync(Kind) && !Check.Variant)) &&
      Check.stops() && Check.satisfies(O.OwedFault) && !O.OwedLaunchError)
    return Waited;
  const bool Exposes =
      (Kind == OperationKind::Copy && any_of(Effects[At].Ordered, isResult)) ||
      (Kind == OperationKind::Library &&
       Effects[At].Ordered.conflictsWith(Results, HostVisible)) ||
      (isSync(Kind) && !Distrusted[At]);
  if (Exposes && (O.OwedLaunchError || !O.has(Fact::Reported)))
    O.remove(Fact::Sealed);
  return Waited;
}

void SyncSemantics::assumeAwaited(OrderingState &O, NodeId At) const {
  switch (Graph[At].Kind) {
  case OperationKind::DeviceSync:
    // Whatever may have changed the device, this is the one that has the work.
    if (O.Home != NoId)
      O.enter({O.Home, /*IsOnCurrentDevice=*/true, /*IsBlocking=*/true});
    if (O.Home == Handle::Legacy)
      O.add(Fact::InLegacyStream);
    return O.add(O.has(Fact::DeviceDrained) ? Fact::Complete
                                            : Fact::OnCurrentDevice);
  case OperationKind::StreamSync:
    if (const Handle &Stream = Handles.stream(At);
        (Stream.Key != NoId && O.DrainedStream == Stream.Key) ||
        (Stream.IsOnCurrentDevice && O.has(Fact::DeviceDrained)))
      return O.add(Fact::Complete);
    return O.enter(Handles.stream(At));
  case OperationKind::EventSync:
    return O.enterEvent(Handles.event(At));
  default:
    return;
  }
}

} // namespace gsohc
