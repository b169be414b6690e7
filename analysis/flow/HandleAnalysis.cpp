//===- HandleAnalysis.cpp - Which stream or event a call names ------------===//

#include "analysis/flow/HandleAnalysis.h"

using namespace llvm;

namespace gsohc {

/// The values of `cudaStreamLegacy`, `cudaStreamPerThread` and
/// `cudaStreamNonBlocking`.
static constexpr int64_t LegacyValue = 1, PerThreadValue = 2, NonBlocking = 1;
static_assert(Handle::EitherDefault < Terms::Reserved);

Handles::Handles(const Program &Linked, const Graph &G, const Memory &M,
                 const Effects &E, const Terms &T)
    : Linked(Linked), G(G), M(M), E(E), T(T) {
  SmallVector<NodeId> DeviceChanges;
  for (const NodeId Id : G.order()) {
    const OperationKind Kind = G[Id].Kind;
    if (Kind == OperationKind::SetDevice || Kind == OperationKind::Unknown)
      DeviceChanges.push_back(Id);
    if (Kind != OperationKind::ElapsedTime)
      continue;
    if (const Operand *Start = G[Id].Op->find(Role::Event))
      TimerStarts.add(M, M.ranges(Id, *Start), /*Writes=*/false);
    TimerEvents.add(E[Id].Host);
  }
  // Unseen code may measure with any event that it can reach.
  for (Footprint *Events : {&TimerStarts, &TimerEvents})
    Events->add(M, Range{{Memory::Unknown}}, /*Writes=*/false);
  BeforeDeviceChange = G.reach(DeviceChanges, &Node::Predecessors);
  AfterDeviceChange = G.reach(DeviceChanges, &Node::Successors);

  for (const NodeId Id : G.order())
    if (callsRuntime(G[Id]))
      for (const HandleKey Key : {stream(Id).Key, event(Id).Key})
        if (Key != NoId)
          KeyInputs.add(T.inputs(Key));
}

bool Handles::startsTimer(NodeId Record) const {
  return E[Record].Host.conflictsWith(TimerStarts, MemoryKind::Device);
}

bool Handles::isTimed(NodeId Record) const {
  return E[Record].Host.conflictsWith(TimerEvents, MemoryKind::Device);
}

bool Handles::isChangedBy(HandleKey Key, NodeId At) const {
  // A handle that the program has created stays the same on every device.
  const bool MayBeDefault = Key < Terms::Reserved || isVariable(Key) ||
                            G[At].Kind == OperationKind::ResetDevice;
  return (MayBeDefault && mayChangeDevice(G[At])) || T.isChangedBy(Key, At);
}

bool Handles::isAnyChangedBy(NodeId At) const {
  return mayChangeDevice(G[At]) ||
         (!KeyInputs.empty() && E[At].conflictsWith(KeyInputs));
}

bool Handles::mayShare(NodeId L, NodeId R, Role Use) const {
  const Handle &Left = handle(L, Use), &Right = handle(R, Use);
  if (Left.isDefault() && Right.isDefault())
    return Left.Key == Right.Key ||
           std::max(Left.Key, Right.Key) == Handle::EitherDefault;
  if (Left.MayBeDefault && Right.MayBeDefault)
    return true;
  const Contents First = M.evaluate(L, Use), Second = M.evaluate(R, Use);
  return First.IsData || Second.IsData ||
         any_of(First.Places,
                [&](const Place &P) { return is_contained(Second.Places, P); });
}

bool Handles::mayOrder(NodeId L, NodeId R) const {
  auto Blocks = [](const Handle &Legacy, const Handle &Other) {
    return Legacy.MayBeDefault && Legacy.Key != Handle::PerThread &&
           !Other.IsNonBlocking;
  };
  return mayShare(L, R, Role::Stream) || Blocks(stream(L), stream(R)) ||
         Blocks(stream(R), stream(L));
}

const Handle &Handles::handle(NodeId At, Role Use) const {
  auto [It, IsNew] = Identified.try_emplace({At, Use});
  if (IsNew)
    It->second = identify(At, Use);
  return It->second;
}

Handle Handles::identify(NodeId At, Role Use) const {
  const Operand *O = G[At].Op->find(Use);
  const Contents Named = O ? M.evaluate(At, Use) : Contents{.Constant = 0};
  if (const std::optional<int64_t> Number = Named.asConstant()) {
    if (Use == Role::Event || *Number < 0 || *Number > PerThreadValue)
      return {};
    HandleKey Key = *Number == LegacyValue ? Handle::Legacy : Handle::PerThread;
    if (*Number == 0 && Linked.view() == View::Headers)
      Key = G[At].Kind == OperationKind::Library ? NoId : Handle::EitherDefault;
    else if (*Number == 0 && !G[At].Op->has(OperationFlag::PerThread))
      Key = Handle::Legacy;
    return {Key, /*IsOnCurrentDevice=*/true, /*IsBlocking=*/true};
  }

  Handle H{NoId, !Named.IsData && !Named.empty(), !Named.IsData};
  H.MayBeDefault = Named.IsData || Named.Constant || Named.empty();
  H.IsNonBlocking = !H.MayBeDefault;
  for (const Place &P : Named.Places) {
    const NodeId Creator = M[P.Object].Creator;
    if (Creator == NoId || G[Creator].Kind != OperationKind::CreateStream) {
      H.IsOnCurrentDevice = H.IsNonBlocking = false;
      continue;
    }
    // A launch fails on a stream of another device.
    H.IsOnCurrentDevice &= !BeforeDeviceChange[Creator] ||
                           !AfterDeviceChange[At] ||
                           G[At].Kind == OperationKind::Launch;
    const std::optional<int64_t> Flags =
        G[Creator].Op->find(Role::Tested)
            ? M.evaluate(Creator, Role::Tested).asConstant()
            : 0;
    H.IsBlocking &= Flags && !(*Flags & NonBlocking);
    H.IsNonBlocking &= Flags && (*Flags & NonBlocking);
  }
  H.IsBlocking &= H.IsOnCurrentDevice;

  if (Named.Places.size() == 1 && !Named.Constant && !Named.IsData) {
    const ObjectId Only = Named.Places.front().Object;
    if (M[Only].Creator != NoId && T.isSingle(Only)) {
      H.Key = T.intern({ValueKind::Variable, NoId, NoId, Only});
      return H;
    }
  }
  // A variable that holds zero means different streams in the two modes.
  if (const HandleKey Key = T.of(At, O->Value); Key != NoId)
    H.Key = T.intern(
        {ValueKind::Foreign, Key, NoId,
         Use == Role::Stream && G[At].Op->has(OperationFlag::PerThread)});
  return H;
}

} // namespace gsohc
