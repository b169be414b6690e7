//===- PointsToQueries.cpp - Reading the points-to solution ---------------===//

#include "analysis/link/CallGraph.h"
#include "analysis/link/PointsTo.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace gsohc {

/// The offsets of one variable in device memory, and how many there are before
/// variables share them.
static constexpr int64_t WindowSize = int64_t(1) << 36, NumWindows = 1 << 12;
static constexpr int64_t FirstConstant = WindowSize * NumWindows;

Place PointsTo::addressOfGlobal(uint32_t Index) const {
  if (const ObjectId Own = Globals.at(Index); Own != DeviceGlobals)
    return {Own};
  const int64_t Start =
      Index % NumWindows * WindowSize +
      (Linked.global(Index).IsDeviceConstant ? FirstConstant : 0);
  return {DeviceGlobals, Start, 0, Start, Start + WindowSize};
}

template <typename Change>
static Contents mapPlaces(Contents Pointers, Change Changed) {
  for (Place &P : Pointers.Places)
    P = Changed(P);
  return Pointers;
}

/// An integer that is computed from an address still points into its object.
static Contents compute(const Value &V, Contents Left, const Contents &Right) {
  const std::optional<int64_t> L = Left.asConstant(), R = Right.asConstant();
  std::optional<int64_t> Folded;
  if (L && R && V.Kind != ValueKind::Computed)
    Folded = V.Kind == ValueKind::Sum ? checkedAdd(*L, *R) : checkedMul(*L, *R);
  if (Folded)
    return {.Constant = Folded};
  Left.add(Right);
  Left.Constant.reset();
  Left.IsData = true;
  return mapPlaces(Left, [](Place P) { return P.spread(1); });
}

Contents PointsTo::evaluate(InstanceId In, ValueId Id) const {
  const Definition &Def = *Graph.instance(In).Def;
  const Value &V = Def.Code.Values[Id];
  switch (V.Kind) {
  case ValueKind::Number:
  case ValueKind::Distance:
    return Contents::data();
  case ValueKind::Constant:
    return {.Constant = V.Immediate};
  case ValueKind::Foreign:
    return {.Places = {{Unknown, 0, 1}}, .IsData = true};
  case ValueKind::Literal:
    return {{{Static, 0, 1}}};
  case ValueKind::Variable:
    return Contents::addressOf(variable(In, V.Immediate));
  case ValueKind::Global:
    return {{addressOfGlobal(Linked.globalOf(Def, V))}};
  case ValueKind::Function:
    return Contents::addressOf(Functions.at(Program::symbolOf(Def, V)));
  case ValueKind::Load:
  case ValueKind::LoadNumber:
    return load(evaluate(In, V.Left), V.Immediate, V.Kind == ValueKind::Load);
  case ValueKind::Offset:
    return mapPlaces(evaluate(In, V.Left),
                     [&](Place P) { return P.shifted(V.Immediate); });
  case ValueKind::Index: {
    std::optional<int64_t> Bytes = evaluate(In, V.Right).asConstant();
    Bytes = Bytes ? checkedMul(*Bytes, V.Immediate) : std::nullopt;
    return mapPlaces(evaluate(In, V.Left), [&](Place P) {
      return Bytes ? P.shifted(*Bytes) : P.spread(V.Immediate);
    });
  }
  case ValueKind::Array:
    return mapPlaces(evaluate(In, V.Left), [&](Place P) {
      return P.isExact() ? Place{P.Object, P.Offset, 0, P.Offset,
                                 P.Offset + V.Immediate}
                         : P;
    });
  case ValueKind::Either: {
    Contents Joined = evaluate(In, V.Left);
    if (V.Right != V.Left)
      Joined.add(evaluate(In, V.Right));
    return Joined;
  }
  case ValueKind::Configured: {
    Contents Joined = evaluate(In, V.Left);
    Joined.add(evaluate(In, V.Right));
    Joined.IsData = true;
    return Joined;
  }
  case ValueKind::IsZero:
    if (const std::optional<int64_t> Known = evaluate(In, V.Left).asConstant())
      return {.Constant = *Known == 0};
    return Contents::data();
  case ValueKind::Sum:
  case ValueKind::Product:
  case ValueKind::Computed:
    return compute(V, evaluate(In, V.Left), evaluate(In, V.Right));
  }
  llvm_unreachable("unknown kind of value");
}

Contents PointsTo::evaluate(NodeId At, Role Use) const {
  const Operand *O = Graph[At].Op->find(Use);
  return O ? evaluate(Graph[At].In, O->Value) : Contents();
}

Contents PointsTo::load(const Contents &Address, int64_t Size,
                        bool AsPointer) const {
  Contents Loaded;
  for (const Place &P : Address.Places) {
    dependOn(P.Object);
    if (isSplit(P.Object)) {
      Loaded.IsData = true;
      if (AsPointer && !holdsAddress({P, Size})) {
        if (Current == NoId)
          Loaded.add(Place{Unknown, 0, 1});
        else
          OpenEnds.push_back({P, Size});
      }
    } else if (Objects[P.Object].IsEscaped) {
      Loaded.add({.Places = {{Unknown, 0, 1}}, .IsData = true});
    } else if (Objects[P.Object].IsVisible && Size < PointerSize) {
      Loaded.IsData = true;
    } else if (Objects[P.Object].IsVisible) {
      Loaded.add(Place{Symbolic->loadedFrom({P, Size}, Current, AsPointer)});
    }
    for (const auto &[Where, Held] : Objects[P.Object].Cells) {
      if (!Where.overlaps({P, Size}))
        continue;
      Loaded.add(Held);
      // Part of a number is another number, unless all its bytes are zero.
      const bool IsWhole = Where.Size == Size && Where.Start == P;
      Loaded.IsData |= !IsWhole && Held.Constant.value_or(0) != 0;
      if (AsPointer && Where.Size == PointerSize && Held.IsData &&
          Held.Places.empty() && !isSplit(P.Object))
        Loaded.add(Place{Unknown, 0, 1});
    }
  }
  if (!AsPointer && Size < PointerSize && !Loaded.Places.empty())
    return Contents::data();
  return Loaded;
}

void PointsTo::addReachable(SmallVectorImpl<Range> &Ranges) const {
  SmallDenseSet<ObjectId, 8> Reached;
  auto Reach = [&](ObjectId Id) {
    if (!Objects[Id].Traits && Reached.insert(Id).second)
      Ranges.push_back({{Id, 0, 1}});
  };
  // The list grows on the way.
  for (size_t Done = 0; Done < Ranges.size();) {
    const Range From = Ranges[Done++];
    const Object &Holder = Objects[From.Start.Object];
    dependOn(From.Start.Object);
    if (Holder.IsEscaped || Holder.HoldsForeign)
      Reach(Unknown);
    for (const auto &[Where, Held] : Holder.Cells)
      if (Where.overlaps(From))
        for (const Place &P : Held.Places)
          Reach(P.Object);
  }
}

SmallVector<Range, 2> PointsTo::ranges(NodeId At, const Operand &O) const {
  int64_t Size = Unbounded;
  if (O.Size != NoId)
    Size = evaluate(Graph[At].In, O.Size).asConstant().value_or(Unbounded);
  if (Size <= 0 || Size > Unbounded)
    Size = Unbounded;
  SmallVector<Range, 2> Ranges;
  // A call that is told how many bytes to take does not stop where an array
  // member ends.
  const bool MayOverrun = Graph[At].Kind == OperationKind::Copy ||
                          Graph[At].Kind == OperationKind::Fill ||
                          (O.Size != NoId && Size == Unbounded) ||
                          (Graph[At].Kind == OperationKind::Output &&
                           !Graph[At].Op->has(OperationFlag::Prints));
  for (Place P : evaluate(Graph[At].In, O.Value).Places) {
    if (MayOverrun && P.Object != DeviceGlobals)
      P.High = Unbounded;
    Ranges.push_back({P, Size});
  }
  if (O.IsDeep)
    addReachable(Ranges);
  return Ranges;
}

SmallVector<Range, 2> PointsTo::deviceRanges(NodeId At,
                                             const Operand &O) const {
  if (O.Use == Role::DeviceBits &&
      !any(traits(At), DeviceTrait::ForgesPointers))
    return {};
  Operand Direct = O;
  Direct.IsDeep = false;
  SmallVector<Range, 2> Ranges = ranges(At, Direct);
  const size_t NumDirect = Ranges.size();
  // Device code may index a pointer backwards too.
  for (Range &R : Ranges)
    R.Start = R.Start.spread(1);
  if (O.IsDeep || any(traits(At), DeviceTrait::ForgesPointers))
    addReachable(Ranges);
  if (Linked.ignoresDoubts())
    dropHostSide(Ranges, NumDirect);
  // Literals never change, and the C library's storage is the host's alone.
  erase_if(Ranges, [](const Range &R) { return R.Start.Object == Static; });
  return Ranges;
}

SmallVector<Range, 2> PointsTo::implicitRanges(NodeId At) const {
  const DeviceTrait Traits = traits(At);
  SmallVector<Range, 2> Ranges;
  if (any(Traits, DeviceTrait::UsesGlobals)) {
    Ranges.push_back({{DeviceGlobals, 0, 1}});
    if (any(Traits, DeviceTrait::FollowsGlobals | DeviceTrait::ForgesPointers))
      addReachable(Ranges);
    if (Linked.ignoresDoubts())
      dropHostSide(Ranges, /*FirstIndirect=*/1);
    Ranges.front().Start.High = FirstConstant;
  }
  if (any(Traits, DeviceTrait::ForgesPointers))
    Ranges.push_back({{Unknown, 0, 1}});
  return Ranges;
}

SmallVector<Range, 1> PointsTo::constantRanges(NodeId At) const {
  if (!any(traits(At), DeviceTrait::UsesGlobals))
    return {};
  return {{{DeviceGlobals, 0, 1, FirstConstant}}};
}

static bool mayReadClock(const Program &Linked, const Definition *Callback) {
  return any_of(depth_first(Callback), [&](const Definition *D) {
    return any_of(D->Code.Operations, [&](const Operation &Op) {
      return mayReadClock(Linked, *D, Op);
    });
  });
}

DeviceTrait PointsTo::traits(NodeId At) const {
  if (Graph[At].Kind == OperationKind::HostFunction) {
    const bool MayTime =
        any_of(evaluate(At, Role::Captured).Places, [&](const Place &P) {
          const ArrayRef<Definition *> Known = Objects[P.Object].Definitions;
          return Known.empty() || any_of(Known, [&](const Definition *D) {
                   return mayReadClock(Linked, D);
                 });
        });
    return MayTime ? DeviceTrait::All | DeviceTrait::ReadsClock
                   : DeviceTrait::All;
  }
  if (Graph[At].Kind != OperationKind::Launch)
    return DeviceTrait::None;
  const Contents Kernels = evaluate(At, Role::Callee);
  DeviceTrait Traits =
      Graph[At].Op->find(Role::Callee) ? DeviceTrait::None : DeviceTrait::All;
  for (const Place &P : Kernels.Places)
    Traits |= Objects[P.Object].Traits.value_or(DeviceTrait::All);
  return Traits;
}

KernelUse PointsTo::kernelUse(NodeId At, const Operand &O) const {
  if (O.Parameter == NoId || O.InKernel != KernelUse::Plain)
    return O.InKernel;
  const Contents Kernels = evaluate(At, Role::Callee);
  if (Kernels.Places.size() != 1 ||
      !Objects[Kernels.Places.front().Object].Traits)
    return KernelUse::Plain;
  return Linked.useOf(Objects[Kernels.Places.front().Object].Symbol,
                      O.Parameter);
}

MemoryKind kindOf(const PointsTo &Memory, ArrayRef<Range> Ranges) {
  MemoryKind Kind = MemoryKind::None;
  for (const Range &R : Ranges)
    Kind |= Memory[R.Start.Object].Kind;
  return Kind;
}

} // namespace gsohc
