//===- DefiniteAccesses.cpp - The memory that queued work is seen to use --===//

#include "analysis/flow/DefiniteAccesses.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace gsohc {

bool writes(Role Use) {
  return is_contained({Role::Writes, Role::Updates, Role::Target,
                       Role::Released, Role::DeviceWrites},
                      Use);
}

bool accesses(Role Use) {
  return writes(Use) ||
         is_contained({Role::Reads, Role::Source, Role::DeviceReads}, Use);
}

bool accesses(const Operand &O) {
  return accesses(O.Use) && O.InKernel != KernelUse::Internal;
}

bool writes(const RootAnalysis &Root, NodeId At, const Operand &O) {
  const KernelUse Seen = Root.Memory.kernelUse(At, O);
  return writes(O.Use) && Seen != KernelUse::Table &&
         Seen != KernelUse::ReadOnly;
}

DefiniteAccess DefiniteAccess::of(const RootAnalysis &Root, NodeId At,
                                  const Operand &O) {
  return {.Ranges = knownRanges(Root.Memory, At, O),
          .Writes = writes(Root, At, O),
          .Start = Root.InFlight.names().of(At, O.Value),
          .IsSized = O.Size != NoId,
          .IsAtomic = Root.Memory.kernelUse(At, O) == KernelUse::Atomic,
          .Named = &O,
          .At = At};
}

/// How far an address lies from a function's last parameter, if it is that or a
/// copy of it, plus a constant.
static std::optional<int64_t> offsetInData(const Function &Code, ValueId Id,
                                           ArrayRef<Operation> Earlier) {
  const Value &V = Code.Values[Id];
  std::optional<int64_t> Step;
  if (V.Kind == ValueKind::Offset)
    Step = V.Immediate;
  if (V.Kind == ValueKind::Array)
    Step = 0;
  if (V.Kind == ValueKind::Index &&
      Code.Values[V.Right].Kind == ValueKind::Constant)
    Step = checkedMul(Code.Values[V.Right].Immediate, V.Immediate);
  if (Step) {
    const std::optional<int64_t> Base = offsetInData(Code, V.Left, Earlier);
    return Base ? checkedAdd(*Base, *Step) : std::nullopt;
  }
  if (V.Kind != ValueKind::Load ||
      Code.Values[V.Left].Kind != ValueKind::Variable)
    return std::nullopt;
  for (; !Earlier.empty(); Earlier = Earlier.drop_back())
    if (const Operand *Target = Earlier.back().find(Role::Target);
        Target && Target->Value == V.Left) {
      const Operand *Stored = Earlier.back().find(Role::Stored);
      return Stored ? offsetInData(Code, Stored->Value, Earlier.drop_back())
                    : std::nullopt;
    }
  return Code.Values[V.Left].Immediate == Code.NumParameters ? std::optional(0)
                                                             : std::nullopt;
}

/// The parts of its data that a host function accesses in its own body.
static SmallVector<DefiniteAccess>
findAccessesOfCallback(const RootAnalysis &Root, NodeId Work) {
  const Operation &Call = *Root.Graph[Work].Op;
  const Contents Callback = Root.Memory.evaluate(Work, Role::Captured);
  SmallVector<DefiniteAccess> Accesses;
  if (Callback.Places.size() != 1 ||
      Root.Memory[Callback.Places.front().Object].Definitions.size() != 1)
    return Accesses;
  const Function &Code =
      Root.Memory[Callback.Places.front().Object].Definitions.front()->Code;
  const Operand &Data = *find_if(reverse(Call.Operands), [](const Operand &O) {
    return O.Use == Role::Captured;
  });
  for (auto [Index, Op] : enumerate(Code.Operations))
    for (const Operand &O : Op.Operands) {
      if (!accesses(O.Use) || O.Size == NoId ||
          Code.Values[O.Size].Kind != ValueKind::Constant)
        continue;
      if (const std::optional<int64_t> Offset = offsetInData(
              Code, O.Value, ArrayRef(Code.Operations).take_front(Index))) {
        Accesses.push_back(
            {knownRanges(Root.Memory, Work, Data), writes(O.Use)});
        for (Range &R : Accesses.back().Ranges)
          R = {R.Start.shifted(*Offset), Code.Values[O.Size].Immediate};
      }
    }
  return Accesses;
}

bool queuesWork(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  if (Op.Kind != OperationKind::Library)
    return takesTurn(Root.Graph[Id]);
  if (Op.has(OperationFlag::ReplaysGraph | OperationFlag::OmitsStream) ||
      static_cast<MemoryKind>(Op.Immediate) == MemoryKind::Device)
    return true;
  return Op.find(Role::Stream) && any_of(Op.Operands, [&](const Operand &O) {
           return accesses(O) &&
                  (O.Use == Role::DeviceReads || O.Use == Role::DeviceWrites) &&
                  any(kindOf(Root.Memory, knownRanges(Root.Memory, Id, O)),
                      ~MemoryKind::Pageable);
         });
}

bool shareBuffer(const RootAnalysis &Root, NodeId L, NodeId R) {
  auto IsSame = [&](const Operand &First, const Operand &Second) {
    const SmallVector<Range, 2> Left = knownRanges(Root.Memory, L, First),
                                Right = knownRanges(Root.Memory, R, Second);
    if (Left.empty() || Right.empty())
      return false;
    const LikelyNames &Names = Root.InFlight.names();
    if (Root.Values.base(Names.of(L, First.Value)) ==
        Root.Values.base(Names.of(R, Second.Value)))
      return true;
    // A descriptor stands for all that it keeps.
    return (Left.size() == 1 || Right.size() == 1) &&
           any_of(Left, [&](const Range &A) {
             return A.Start.Object > PointsTo::DeviceGlobals &&
                    any_of(Right, [&](const Range &B) {
                      return A.Start.Object == B.Start.Object && A.overlaps(B);
                    });
           });
  };
  auto IsQueued = [](const Operand &O) {
    return accesses(O) && O.Use != Role::Reads && O.Use != Role::Writes &&
           O.Use != Role::Updates;
  };
  for (const Operand &First : Root.Graph[L].Op->Operands)
    for (const Operand &Second : Root.Graph[R].Op->Operands)
      if (IsQueued(First) && IsQueued(Second) &&
          (writes(Root, L, First) || writes(Root, R, Second)) &&
          IsSame(First, Second))
        return true;
  return false;
}

/// Whether a batch of copies is seen to be told that its sources stay in place.
static bool mayReadSourcesLater(const RootAnalysis &Root, NodeId Batch) {
  constexpr int64_t InStreamOrder = 1, AtAnyTime = 3;
  const Contents Attributes = Root.Memory.evaluate(Batch, Role::Scalar);
  return any_of(Root.Graph.order(), [&](NodeId Id) {
    const std::optional<int64_t> Order =
        Root.Memory.evaluate(Id, Role::Stored).asConstant();
    return (Order == InStreamOrder || Order == AtAnyTime) &&
           Root.Memory.evaluate(Id, Role::Target).Places == Attributes.Places;
  });
}

SmallVector<DefiniteAccess> findDefiniteAccesses(const RootAnalysis &Root,
                                                 NodeId Work) {
  const Operation &Op = *Root.Graph[Work].Op;
  if (Op.Kind == OperationKind::HostFunction)
    return findAccessesOfCallback(Root, Work);
  SmallVector<DefiniteAccess> Accesses;
  if (Op.has(OperationFlag::ReplaysGraph)) {
    const Replay &Run = Root.Effects.captures().replay(Work);
    for (const NodeId Recorded : Run.Work)
      if (Run.End != NoId && Root.InFlight.isLive(Recorded))
        append_range(Accesses, findDefiniteAccesses(Root, Recorded));
    // The names may have changed since.
    for (DefiniteAccess &Replayed : Accesses)
      Replayed.Start = NoId;
    return Accesses;
  }
  // Memory from a pool exists only once the allocation has had its turn.
  if (Op.Kind == OperationKind::Allocate)
    return {{{Range{{Root.Memory.created(Work)}}}, /*Writes=*/true}};
  // A copy within the host is done when it returns.
  auto IsOnHost = [&](Role End) {
    const Operand *O = Op.find(End);
    return O && !any(kindOf(Root.Memory, knownRanges(Root.Memory, Work, *O)),
                     ~(MemoryKind::Pageable | MemoryKind::Pinned));
  };
  if (Op.copies() && IsOnHost(Role::Source) && IsOnHost(Role::Target))
    return Accesses;
  for (const Operand &O : Op.Operands) {
    if (!accesses(O))
      continue;
    if (Op.copies() ? O.Use != Role::Target && O.Use != Role::Source
                    : O.Use != Role::DeviceReads && O.Use != Role::DeviceWrites)
      continue;
    const DefiniteAccess Named = DefiniteAccess::of(Root, Work, O);
    // A blocking copy is done with the host's memory when it returns.
    if (Op.copies() && Op.blocks() &&
        any(kindOf(Root.Memory, Named.Ranges),
            MemoryKind::Pageable | MemoryKind::Pinned))
      continue;
    // So is a library with the settings that it is given there.
    if (Op.Kind == OperationKind::Library && !Named.Writes &&
        kindOf(Root.Memory, Named.Ranges) == MemoryKind::Pageable)
      continue;
    if (Op.Kind == OperationKind::Signal && Op.find(Role::Scalar) &&
        !Named.Writes && !mayReadSourcesLater(Root, Work))
      continue;
    Accesses.push_back(Named);
    // A kernel may leave some of what a table points to alone, but hardly the
    // only thing.
    if (Op.Kind == OperationKind::Launch && Named.Ranges.size() == 1)
      if (const SmallVector<Range, 2> All = Root.Memory.ranges(Work, O);
          O.IsDeep && All.size() == 2 &&
          All.back().Start.Object != PointsTo::Unknown)
        Accesses.push_back({{Range{{All.back().Start.Object}}},
                            O.InKernel != KernelUse::ReadOnly});
  }
  return Accesses;
}

} // namespace gsohc
