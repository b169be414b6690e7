//===- SyncSemantics.cpp - What calls promise about earlier work ----------===//

#include "analysis/flow/SyncSemantics.h"

using namespace llvm;

namespace gsohc {

static bool isResult(const Access &Queued) {
  return Queued.Writes && any(Queued.Kind, HostVisible);
}

Rules::Rules(const Program &Linked, const Graph &G, const Memory &M,
             const Effects &E, const Terms &T, const Handles &H,
             const Errors &Err)
    : Linked(Linked), G(G), M(M), E(E), H(H), Err(Err), Sizes(G, M, E, T),
      Distrusted(G.size()) {
  const Range Everything{{Memory::Unknown, 0, 1}};
  // Whether it spins or asserts is a matter between the unseen code and its own
  // waits.
  Unseen.Traits =
      DeviceTrait::All & ~(DeviceTrait::Polls | DeviceTrait::Asserts);
  Unseen.Lasting.add(M, {Everything, {{Memory::DeviceGlobals, 0, 1}}},
                     /*Writes=*/true);
  Results.add(M, Everything, /*Writes=*/true);

  // Unseen code may capture a stream into a graph, and replay it at any time.
  const bool MayCapture = any_of(G.order(), [&](NodeId Id) {
    return G[Id].Kind == OperationKind::Unknown;
  });
  for (const NodeId Id : G.order()) {
    if (!usesStream(G[Id]))
      continue;
    if (G.has(Id, OperationFlag::Parallel) ||
        (MayCapture && H.stream(Id).Key != Handle::Legacy))
      Unseen.Lasting.add(E[Id].Lasting);
    for (const Access &A : E[Id].Ordered)
      if (isResult(A))
        Results.add(A);
  }
}

bool Rules::isTrusted(NodeId Id) const {
  return !Distrusted[Id] &&
         !G.has(Id, OperationFlag::Conditional | OperationFlag::Parallel);
}

Handling Rules::trustedHandling(NodeId Id) const {
  const NodeId Test = Err.test(Id);
  return isTrusted(Id) && (Test == NoId || isTrusted(Test)) ? Err.handling(Id)
                                                            : Handling();
}

bool Rules::startsUnseenWork(NodeId Id) const {
  return G[Id].Kind == OperationKind::Unknown ||
         G[Id].Kind == OperationKind::Signal ||
         (G[Id].Kind >= OperationKind::Runtime &&
          G.has(Id, OperationFlag::Parallel));
}

Order Rules::start(NodeId Work) const {
  Order O(Fact::Sealed);
  const Handle &Stream = H.stream(Work);
  O.enter(Stream);
  // A launch fails on a stream of another device.
  if (G[Work].Kind == OperationKind::Launch) {
    O.add(Fact::OnCurrentDevice);
    O.Launch = Work;
  }
  // Only code can fault. The arguments of a copy are checked by its call.
  if (!runsDeviceCode(G[Work]) && G[Work].Kind != OperationKind::HostFunction)
    O.add(Fact::Reported);
  if (G[Work].Kind == OperationKind::Free)
    O.add(Fact::FreesPool);
  if (Stream.Key == Handle::Legacy)
    O.add(Fact::InLegacyStream);
  if (Stream.isDefault())
    O.Home = Stream.Key;
  if (G[Work].Kind == OperationKind::RecordEvent)
    O.enterEvent(H.event(Work));
  return O;
}

Wait Rules::waitAt(const Order &O, NodeId At) const {
  auto CertainIf = [&](bool Holds) {
    return Holds || O.has(Fact::Complete) ? Wait::Certain : Wait::None;
  };
  switch (G[At].Kind) {
  case OperationKind::DeviceSync:
    return CertainIf(O.has(Fact::OnCurrentDevice));
  case OperationKind::StreamSync:
    return CertainIf(O.isIn(H.stream(At)));
  case OperationKind::EventSync:
    return CertainIf(O.precedesEvent(H.event(At)));
  case OperationKind::LastError:
    return CertainIf(false);
  case OperationKind::Copy:
    if (!E[At].IsDownload || !O.precedes(H.stream(At)) ||
        O.has(Fact::FreesPool))
      return Wait::None;
    return Sizes.mayBeEmpty(At, O.Launch) ? Wait::UnlessEmpty : Wait::Certain;
  default:
    return Wait::None;
  }
}

bool Rules::stalls(const Order &O, NodeId At) const {
  const Node &N = G[At];
  if (O.has(Fact::Complete))
    return false;
  if (N.Kind == OperationKind::Copy && N.Op->blocks())
    return E[At].Ordered.touches(HostVisible) && O.precedes(H.stream(At));
  if (N.Kind == OperationKind::StreamSync)
    return O.isIn(H.stream(At)) || H.isVariable(H.stream(At).Key);
  if (N.Kind == OperationKind::EventSync)
    return O.precedesEvent(H.event(At)) || H.isVariable(H.event(At).Key);
  return N.Op->blocks() || N.Op->has(OperationFlag::MayBlock);
}

bool Rules::waitsForItsCheck(const Order &O, NodeId At) const {
  const Operation &Op = *G[At].Op;
  if (Op.Kind == OperationKind::Runtime)
    return Op.has(OperationFlag::Inactive);
  // Thrust returns before it makes any call, or after it has waited.
  return Op.Kind == OperationKind::Library && Op.has(OperationFlag::MayBlock) &&
         Op.has(OperationFlag::MayThrow) && O.precedes(H.stream(At));
}

void Rules::stepOverStreamUse(Order &O, NodeId At) const {
  const Handle &Stream = H.stream(At);
  const bool Follows = O.precedes(Stream);
  O.DrainedStream = NoId;
  // A copy between peers orders the streams of several devices.
  if (G[At].Kind == OperationKind::Copy && !Stream.IsOnCurrentDevice) {
    O.remove(Fact::DeviceDrained);
    O.Home = NoId;
  }
  const bool IsRecord = G[At].Kind == OperationKind::RecordEvent;
  if (IsRecord && !Follows)
    O.forgetEvents([&](HandleKey K) { return H.mayEqual(K, H.event(At).Key); });
  if (IsRecord && Follows && H.startsTimer(At))
    O.remove(Fact::Untimed);
  if (!Follows || !E[At].IsNonEmpty || !isTrusted(At))
    return;
  O.enter(Stream);
  if (Stream.Key == Handle::Legacy)
    O.add(Fact::InLegacyStream);
  if (IsRecord)
    O.enterEvent(H.event(At));
}

bool Rules::affectsOrder(NodeId At) const {
  return callsRuntime(G[At]) || H.isAnyChangedBy(At);
}

Wait Rules::step(Order &O, NodeId At) const {
  const OperationKind Kind = G[At].Kind;
  O.forgetHandles([&](HandleKey Key) { return H.isChangedBy(Key, At); });
  if (mayChangeDevice(G[At]))
    O.remove(Fact::OnCurrentDevice | Fact::InBlockingStream |
             Fact::InLegacyStream | Fact::DeviceDrained);
  if (!callsRuntime(G[At]))
    return Wait::None;

  const bool IsTrusted = isTrusted(At);
  const Wait Waited = IsTrusted ? waitAt(O, At) : Wait::None;
  if (IsTrusted && stalls(O, At) &&
      (!isSync(Kind) || Kind == OperationKind::DeviceSync))
    O.add(Fact::Stalled);
  if (usesStream(G[At]))
    stepOverStreamUse(O, At);
  if (Kind == OperationKind::WaitEvent) {
    O.remove(Fact::DeviceDrained);
    O.DrainedStream = O.Home = NoId;
    if (IsTrusted && O.precedesEvent(H.event(At)))
      O.enter(H.stream(At));
  }
  if (IsTrusted && Kind == OperationKind::DeviceSync)
    O.add(Fact::DeviceDrained);
  if (IsTrusted && Kind == OperationKind::StreamSync)
    O.DrainedStream = H.stream(At).Key;
  // Each device has its own faults.
  const bool SeesFault =
      !O.has(Fact::Complete) ||
      (O.has(Fact::OnCurrentDevice) && Kind != OperationKind::EventSync &&
       H.stream(At).IsOnCurrentDevice);
  if (Waited != Wait::None)
    O.add(Waited == Wait::Certain ? Fact::Complete : Fact::Downloaded);

  const Handling Check = trustedHandling(At);
  if (Waited == Wait::Certain && Check.satisfies(O.OwedFault))
    O.OwedFault = {};
  if (Kind == OperationKind::LastError && Check.satisfies(O.OwedLaunchError))
    O.OwedLaunchError = {};
  if (Waited == Wait::Certain && SeesFault && Check.stops() && !Check.Variant &&
      !O.OwedFault)
    O.add(Fact::Reported);
  // A fault makes every later call fail. So a checked download that succeeds
  // has brought sound bytes, or none.
  if (E[At].IsDownload && Check.stops() && Check.satisfies(O.OwedFault) &&
      !O.OwedLaunchError)
    return Waited;
  const bool Exposes =
      (Kind == OperationKind::Copy && any_of(E[At].Ordered, isResult)) ||
      (Kind == OperationKind::Library &&
       E[At].Ordered.conflictsWith(Results, HostVisible)) ||
      (isSync(Kind) && !Distrusted[At]);
  if (Exposes && (O.OwedLaunchError || !O.has(Fact::Reported)))
    O.remove(Fact::Sealed);
  return Waited;
}

void Rules::assumeAwaited(Order &O, NodeId At) const {
  switch (G[At].Kind) {
  case OperationKind::DeviceSync:
    // Whatever may have changed the device, this is the one that has the work.
    if (O.Home != NoId)
      O.enter({O.Home, /*IsOnCurrentDevice=*/true, /*IsBlocking=*/true});
    if (O.Home == Handle::Legacy)
      O.add(Fact::InLegacyStream);
    return O.add(O.has(Fact::DeviceDrained) ? Fact::Complete
                                            : Fact::OnCurrentDevice);
  case OperationKind::StreamSync:
    if (const Handle &Stream = H.stream(At);
        (Stream.Key != NoId && O.DrainedStream == Stream.Key) ||
        (Stream.IsOnCurrentDevice && O.has(Fact::DeviceDrained)))
      return O.add(Fact::Complete);
    return O.enter(H.stream(At));
  case OperationKind::EventSync:
    return O.enterEvent(H.event(At));
  default:
    return;
  }
}

} // namespace gsohc
