//===- EffectAnalysis.cpp - What each node does to memory -----------------===//

#include "analysis/flow/EffectAnalysis.h"

using namespace llvm;

namespace gsohc {

static const Range Everything{{PointsTo::Unknown, 0, 1}};

bool usesStream(const Node &N) {
  switch (N.Kind) {
  case OperationKind::Launch:
  case OperationKind::Library:
  case OperationKind::HostFunction:
  case OperationKind::Copy:
  case OperationKind::Fill:
  case OperationKind::RecordEvent:
    return true;
  case OperationKind::Allocate:
  case OperationKind::Free:
    return N.Op->has(OperationFlag::Async);
  default:
    return false;
  }
}

SmallVector<Range, 2> EffectAnalysis::accessed(NodeId At,
                                               const Operand &O) const {
  SmallVector<Range, 2> Ranges = Memory.ranges(At, O);
  // Reading a pointer that nothing wrote is a bug, in the program or in a
  // model.
  if (Ranges.empty() && Graph[At].Kind != OperationKind::Compute &&
      !Memory.evaluate(Graph[At].In, O.Value).asConstant())
    Ranges.push_back(Everything);
  return Ranges;
}

void EffectAnalysis::addOperand(Effect &E, NodeId At, const Operand &O) const {
  const Node &N = Graph[At];
  const bool IsQueued = usesStream(N);
  switch (O.Use) {
  case Role::Reads:
  case Role::Source:
    return E.Host.add(Memory, accessed(At, O), /*Writes=*/false);
  case Role::Stream:
  case Role::Event:
    // A handle may be of any origin, but is never memory that the host sees.
    for (const Range &R : Memory.ranges(At, O))
      E.Host.add({R,
                  N.Kind == OperationKind::RecordEvent && O.Use == Role::Event,
                  Memory[R.Start.Object].IsEscaped, MemoryKind::Device});
    return;
  case Role::Created:
    if (IsQueued)
      E.Ordered.add(Memory, Range{{Memory.created(At)}}, /*Writes=*/true);
    [[fallthrough]];
  case Role::Writes:
  case Role::Target:
  case Role::Result:
    return E.Host.add(Memory, accessed(At, O), /*Writes=*/true);
  case Role::Updates:
    for (const bool Writes : {false, true})
      E.Host.add(Memory, accessed(At, O), Writes);
    return;
  case Role::Released:
    for (const Range &R : Memory.ranges(At, O))
      (N.Kind == OperationKind::Free ? E.Ordered : E.Host)
          .add(Memory, Range{{R.Start.Object, 0, 1}}, /*Writes=*/true);
    return;
  case Role::Scalar:
    for (const Range &R : accessed(At, O)) {
      E.Host.add(Memory, R, /*Writes=*/false);
      if (Memory[R.Start.Object].Kind != MemoryKind::Pageable)
        E.Ordered.add(Memory, R, /*Writes=*/false);
    }
    return;
  case Role::DeviceReads:
  case Role::DeviceWrites:
  case Role::DeviceBits:
    return E.Ordered.addForDevice(
        Memory, Memory.deviceRanges(At, O),
        O.Use != Role::DeviceReads ||
            any(E.Traits, DeviceTrait::CastsAwayConst));
  default:
    return;
  }
}

static bool isPositive(const InlinedCFG &Graph, const PointsTo &Memory,
                       InstanceId In, ValueId Count) {
  const Value &V = Graph.instance(In).code().Values[Count];
  return Memory.evaluate(In, V.isBlurredCount() ? V.Left : Count)
             .asConstant()
             .value_or(0) > 0;
}

void EffectAnalysis::addCopy(Effect &E, NodeId At) const {
  using enum MemoryKind;
  const Operation &Op = *Graph[At].Op;
  const Operand *Target = Op.find(Role::Target);
  const Operand *Source = Op.find(Role::Source);
  if (!Target || !Source)
    return;
  auto ReadEnd = [&](const Operand &End, Footprint &Used) {
    MemoryKind All = None;
    const MemoryKind Allowed = Memory.kindsAtEnd(At, End.Use);
    const SmallVector<Range, 2> Ranges = accessed(At, End);
    // A direction that fits none of them is a mistake that the runtime
    // forgives.
    const bool Fits = any(kindOf(Memory, Ranges), Allowed);
    for (const Range &R : Ranges)
      if (const Object &Held = Memory[R.Start.Object];
          !Fits || any(Held.Kind, Allowed)) {
        const MemoryKind Kind = Fits ? Held.Kind & Allowed : Held.Kind;
        Used.add({R, End.Use == Role::Target, Held.IsEscaped, Kind});
        All |= Kind;
      }
    return All;
  };
  Footprint To, From;
  const MemoryKind ToKind = ReadEnd(*Target, To),
                   FromKind = ReadEnd(*Source, From);
  const bool IsAsync = Op.has(OperationFlag::Async);

  E.Ordered.add(To);
  E.Ordered.add(From);
  // Only pinned memory is sure to be read or written no earlier than its turn.
  const bool MayStayOnHost =
      any(ToKind, HostVisible) && any(FromKind, HostVisible);
  const MemoryKind Early = Managed | (IsAsync ? Pageable : None);
  if (MayStayOnHost || any(ToKind, Early))
    E.Host.add(To);
  if (MayStayOnHost || any(FromKind, IsAsync ? Early : HostVisible))
    E.Host.add(From);

  const MemoryKind OnDevice = Device | Pool | Managed;
  E.IsDownload = !IsAsync && !To.empty() && !From.empty() &&
                 !any(ToKind, OnDevice) && !any(FromKind, HostVisible);
  E.IsWork = IsAsync || (!E.IsDownload && any(ToKind | FromKind, OnDevice));
  E.IsNonEmpty = !MayStayOnHost && Target->Size != NoId &&
                 isPositive(Graph, Memory, Graph[At].In, Target->Size);
  for (const Access &A : E.Ordered)
    if (IsAsync || any(A.Kind, OnDevice) || any(ToKind | FromKind, Managed))
      E.Lasting.add(A);
}

void EffectAnalysis::addReplay(Effect &E, NodeId At) const {
  const Replay &Run = Recorded.replay(At);
  for (const NodeId Id : Run.Work) {
    const Effect &Part = (*this)[Id];
    E.Ordered.add(Part.Ordered);
    E.Traits |= Part.Traits;
    if (Graph[Id].Kind == OperationKind::Copy)
      E.Host.add(Part.Host);
  }
  if (!Run.IsComplete)
    E.Ordered.add(Memory, {Everything, {{PointsTo::DeviceGlobals, 0, 1}}},
                  /*Writes=*/true);
}

void EffectAnalysis::addCall(Effect &E, NodeId At) const {
  for (const InstanceId Callee : Graph[At].Callees)
    for (VariableId Id = 0; Id <= Graph.instance(Callee).code().NumParameters;
         ++Id)
      E.Host.add(Memory, Range{{Memory.variable(Callee, Id)}}, /*Writes=*/true);
  if (const Operand *Result = Graph[At].Op->find(Role::Result);
      Result && Graph[At].Callees.empty())
    addOperand(E, At, *Result);
}

/// The product of the dimensions of a launch's extent; zero if one is not
/// known, or is past its limit.
static double volumeOf(const PointsTo &Memory, Contents Extent,
                       ArrayRef<int64_t> Limits) {
  constexpr int64_t DimensionSize = 4;
  double Volume = 1;
  for (const int64_t Limit : Limits) {
    const int64_t Length =
        Memory.load(Extent, DimensionSize, /*AsPointer=*/false)
            .asConstant()
            .value_or(0);
    Volume *= Length > 0 && Length <= Limit ? Length : 0;
    for (Place &P : Extent.Places)
      P = P.shifted(DimensionSize);
  }
  return Volume;
}

/// A call that the runtime refuses joins no streams.
static bool isAccepted(const InlinedCFG &Graph, const PointsTo &Memory,
                       NodeId At) {
  constexpr int64_t Grid[] = {INT32_MAX, 65535, 65535},
                    Block[] = {1024, 1024, 64};
  const Node &N = Graph[At];
  if (N.Kind == OperationKind::RecordEvent) {
    const Contents Event = Memory.evaluate(At, Role::Event);
    return !Event.Constant && !Event.IsData;
  }
  if (N.Kind != OperationKind::Launch)
    return N.Kind == OperationKind::HostFunction;
  SmallVector<double, 2> Volumes;
  for (const Operand &O : N.Op->Operands)
    if (O.Use == Role::Extent)
      Volumes.push_back(volumeOf(Memory, Memory.evaluate(N.In, O.Value),
                                 Volumes.empty() ? Grid : Block));
  return Volumes.size() == 2 && Volumes[0] > 0 && Volumes[1] > 0 &&
         Volumes[1] <= N.Op->Immediate;
}

const Effect &EffectAnalysis::operator[](NodeId Id) const {
  if (Cache[Id])
    return *Cache[Id];
  const Node &N = Graph[Id];
  // Most nodes just mark a place.
  static const Effect Nothing{.IsNonEmpty = false};
  if (N.Kind == OperationKind::Compute && N.Op->Operands.empty())
    return Nothing;
  Effect &E = *(Cache[Id] = std::make_unique<Effect>());
  if (N.Kind == OperationKind::Unknown || N.Kind == OperationKind::Signal)
    E.Host.add(Memory, Everything, /*Writes=*/true);
  if (N.Kind == OperationKind::Exit && N.Op->find(Role::Tested) &&
      !N.Op->has(OperationFlag::Abrupt))
    E.Host.add(Memory, Memory.usedAtExit(), /*Writes=*/false);
  if (N.Op->Kind == OperationKind::Call) {
    addCall(E, Id);
    return E;
  }
  E.Traits = Memory.traits(Id);
  for (const Operand &O : N.Op->Operands)
    if (N.Kind != OperationKind::Copy ||
        (O.Use != Role::Target && O.Use != Role::Source))
      addOperand(E, Id, O);
  E.Ordered.addForDevice(Memory, Memory.implicitRanges(Id), /*Writes=*/true);
  E.Ordered.add(Memory, Memory.constantRanges(Id), /*Writes=*/false);
  if (N.Op->has(OperationFlag::ReplaysGraph))
    addReplay(E, Id);
  E.Lasting = E.Ordered;
  E.IsWork = usesStream(N);
  E.IsNonEmpty = isAccepted(Graph, Memory, Id);
  if (N.Kind == OperationKind::Copy)
    addCopy(E, Id);
  return E;
}

Footprint EffectAnalysis::footprint(ArrayRef<NodeId> Nodes) const {
  Footprint All;
  for (const NodeId Id : Nodes) {
    All.add((*this)[Id].Host);
    All.add((*this)[Id].Ordered);
  }
  return All;
}

SmallVector<ObjectId>
EffectAnalysis::lastingWrites(ArrayRef<NodeId> Nodes) const {
  SmallDenseSet<InstanceId, 8> Entered;
  SmallDenseSet<ObjectId, 8> Ended;
  for (const NodeId Id : Nodes) {
    Entered.insert(Graph[Id].In);
    for (const Operand &O : Graph[Id].Op->Operands)
      if (O.Use == Role::Released)
        for (const Range &R : Memory.ranges(Id, O))
          Ended.insert(R.Start.Object);
  }
  auto IsOwn = [&](ObjectId Id) {
    const Object &O = Memory[Id];
    if (O.Creator != NoId)
      return Ended.contains(Id) && is_contained(Nodes, O.Creator);
    return O.In != NoId && Entered.contains(O.In) &&
           (Ended.contains(Id) ||
            Graph.instance(O.In).code().Variables[O.Variable].empty());
  };
  SmallVector<ObjectId> Lasting;
  for (const Access &A : footprint(Nodes))
    if (A.Writes && !IsOwn(A.object()) && !is_contained(Lasting, A.object()))
      Lasting.push_back(A.object());
  return Lasting;
}

} // namespace gsohc
