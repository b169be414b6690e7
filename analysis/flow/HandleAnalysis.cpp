//===- HandleAnalysis.cpp - Which stream or event a call names ------------===//

#include "analysis/flow/HandleAnalysis.h"

using namespace llvm;

namespace gsohc {

/// The values of `cudaStreamLegacy`, `cudaStreamPerThread` and
/// `cudaStreamNonBlocking`.
static constexpr int64_t LegacyValue = 1, PerThreadValue = 2, NonBlocking = 1;
static_assert(Handle::EitherDefault < ValueNumbering::Reserved);

HandleAnalysis::HandleAnalysis(const Program &Linked, const InlinedCFG &Graph,
                               const PointsTo &Memory,
                               const EffectAnalysis &Effects,
                               const ValueNumbering &Values)
    : Linked(Linked), Graph(Graph), Memory(Memory), Effects(Effects),
      Values(Values), Contexts(Graph, Memory, Values),
      Identified(2 * Graph.size()) {
  SmallVector<NodeId> DeviceChanges;
  for (const NodeId Id : Graph.order()) {
    const OperationKind Kind = Graph[Id].Kind;
    if (changesDevice(Id) && Kind != OperationKind::ResetDevice)
      DeviceChanges.push_back(Id);
    if (Kind != OperationKind::ElapsedTime)
      continue;
    if (const Operand *Start = Graph[Id].Op->find(Role::Event))
      TimerStarts.add(Memory, Memory.ranges(Id, *Start), /*Writes=*/false);
    TimerEvents.add(Effects[Id].Host);
  }
  // Unseen code may measure with any event that it can reach.
  for (Footprint *Events : {&TimerStarts, &TimerEvents})
    Events->add(Memory, Range{{PointsTo::Unknown}}, /*Writes=*/false);
  BeforeDeviceChange = Graph.reach(DeviceChanges, &Node::Predecessors);
  AfterDeviceChange = Graph.reach(DeviceChanges, &Node::Successors);

  for (const NodeId Id : Graph.order())
    if (callsRuntime(Graph[Id]))
      for (const HandleKey Key : {stream(Id).Key, event(Id).Key})
        if (Key != NoId)
          KeyInputs.add(Values.inputs(Key));
}

bool HandleAnalysis::startsTimer(NodeId Record) const {
  return Effects[Record].Host.conflictsWith(TimerStarts, MemoryKind::Device);
}

bool HandleAnalysis::isTimed(NodeId Record) const {
  return Effects[Record].Host.conflictsWith(TimerEvents, MemoryKind::Device);
}

bool HandleAnalysis::isChangedBy(HandleKey Key, NodeId At) const {
  // A handle that the program has created stays the same on every device.
  const bool MayBeDefault = Key < ValueNumbering::Reserved || isVariable(Key) ||
                            Graph[At].Kind == OperationKind::ResetDevice;
  return (MayBeDefault && changesDevice(At)) || Values.isChangedBy(Key, At);
}

bool HandleAnalysis::isAnyChangedBy(NodeId At) const {
  return changesDevice(At) ||
         (!KeyInputs.empty() && Effects[At].conflictsWith(KeyInputs));
}

bool HandleAnalysis::mayShare(NodeId L, NodeId R, Role Use) const {
  const Handle &Left = handle(L, Use), &Right = handle(R, Use);
  if (Left.isDefault() && Right.isDefault())
    return Left.Key == Right.Key ||
           std::max(Left.Key, Right.Key) == Handle::EitherDefault;
  if (Left.MayBeDefault && Right.MayBeDefault)
    return true;
  const Contents First = contents(L, Use), Second = contents(R, Use);
  return First.IsData || Second.IsData ||
         any_of(First.Places,
                [&](const Place &P) { return is_contained(Second.Places, P); });
}

bool HandleAnalysis::mayOrder(NodeId L, NodeId R) const {
  auto Blocks = [](const Handle &Legacy, const Handle &Other) {
    return Legacy.MayBeDefault && Legacy.Key != Handle::PerThread &&
           !Other.IsNonBlocking;
  };
  return mayShare(L, R, Role::Stream) || Blocks(stream(L), stream(R)) ||
         Blocks(stream(R), stream(L));
}

const Handle &HandleAnalysis::handle(NodeId At, Role Use) const {
  std::unique_ptr<Handle> &Known = Identified[2 * At + (Use == Role::Event)];
  if (!Known)
    Known = std::make_unique<Handle>(identify(At, Use));
  return *Known;
}

std::optional<bool> HandleAnalysis::isCreatedBlocking(NodeId Creator) const {
  const std::optional<int64_t> Flags =
      Graph[Creator].Op->find(Role::Tested)
          ? Memory.evaluate(Creator, Role::Tested).asConstant()
          : 0;
  return Flags ? std::optional(!(*Flags & NonBlocking)) : std::nullopt;
}

Contents HandleAnalysis::contents(NodeId At, Role Use) const {
  const Operand *Context = Graph[At].Op->find(Role::Context);
  if (Use != Role::Stream || !Context)
    return Memory.evaluate(At, Use);
  const bool IsPlan = Graph.instanceOf(At).code().Values[Context->Value].Kind ==
                      ValueKind::LoadNumber;
  // It is then of no matter where the handle comes from.
  if (Linked.ignoresDoubts() && Linked.view() == View::WholeProgram &&
      !(IsPlan ? Linked.bindsPlans() : Linked.bindsStreams()))
    return {.Constant = 0};
  if (const NodeId Binder = Contexts.proved(At); Binder != NoId)
    return Memory.evaluate(Binder, Role::Stored);
  return Memory.evaluate(At, Use);
}

bool HandleAnalysis::hasOtherStreamMode(NodeId At) const {
  return Graph[At].Kind == OperationKind::Launch &&
         any_of(Memory.evaluate(At, Role::Callee).Places, [&](const Place &P) {
           return Memory[P.Object].Traits &&
                  Linked.hasOtherStreamMode(Memory[P.Object].Symbol);
         });
}

Handle HandleAnalysis::identify(NodeId At, Role Use) const {
  const Operand *O = Graph[At].Op->find(Use);
  const Contents Named = O ? contents(At, Use) : Contents{.Constant = 0};
  if (const std::optional<int64_t> Number = Named.asConstant()) {
    if (Use == Role::Event || *Number < 0 || *Number > PerThreadValue)
      return {};
    HandleKey Key = *Number == LegacyValue ? Handle::Legacy : Handle::PerThread;
    if (*Number == 0 &&
        (Linked.view() == View::Headers || hasOtherStreamMode(At)))
      Key = Graph[At].Kind == OperationKind::Library ? NoId
                                                     : Handle::EitherDefault;
    else if (*Number == 0 && !Graph[At].Op->has(OperationFlag::PerThread))
      Key = Handle::Legacy;
    return {Key, /*IsOnCurrentDevice=*/true, /*IsBlocking=*/true};
  }

  Handle H{NoId, !Named.IsData && !Named.empty(), !Named.IsData};
  H.MayBeDefault = Named.IsData || Named.Constant || Named.empty();
  H.IsNonBlocking = !H.MayBeDefault;
  for (const Place &P : Named.Places) {
    const NodeId Creator = Memory[P.Object].Creator;
    if (Creator == NoId || Graph[Creator].Kind != OperationKind::CreateStream) {
      H.IsOnCurrentDevice = H.IsNonBlocking = false;
      continue;
    }
    // A launch fails on a stream of another device.
    H.IsOnCurrentDevice &= !BeforeDeviceChange[Creator] ||
                           !AfterDeviceChange[At] ||
                           Graph[At].Kind == OperationKind::Launch;
    H.IsBlocking &= isCreatedBlocking(Creator) == true;
    H.IsNonBlocking &= isCreatedBlocking(Creator) == false;
  }
  H.IsBlocking &= H.IsOnCurrentDevice;

  if (Named.Places.size() == 1 && !Named.Constant && !Named.IsData) {
    const ObjectId Only = Named.Places.front().Object;
    if (Memory[Only].Creator != NoId && Values.isSingle(Only)) {
      H.Key = Values.intern({ValueKind::Variable, NoId, NoId, Only});
      return H;
    }
  }
  // A variable that holds zero means different streams in the two modes.
  if (const HandleKey Key = Values.of(At, O->Value);
      Key != NoId && !(H.MayBeDefault && hasOtherStreamMode(At)))
    H.Key = Values.intern(
        {ValueKind::Foreign, Key, NoId,
         Use == Role::Stream && Graph[At].Op->has(OperationFlag::PerThread)});
  return H;
}

} // namespace gsohc
