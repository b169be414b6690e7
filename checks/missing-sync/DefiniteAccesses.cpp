//===- DefiniteAccesses.cpp - The memory that queued work is seen to use --===//

#include "checks/missing-sync/DefiniteAccesses.h"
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

bool writes(const Operand &O) {
  const KernelUse Seen = O.InKernel;
  return writes(O.Use) && Seen != KernelUse::Table &&
         Seen != KernelUse::ReadOnly;
}

DefiniteAccess DefiniteAccess::of(const RootAnalysis &Root, NodeId At,
                                  const Operand &O) {
  return {.Ranges = knownRanges(Root.Memory, At, O),
          .Writes = writes(O),
          .Start = Root.Values.of(At, O.Value),
          .IsSized = O.Size != NoId,
          .IsAtomic = O.InKernel == KernelUse::Atomic,
          .Named = &O};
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

SmallVector<DefiniteAccess> findDefiniteAccesses(const RootAnalysis &Root,
                                                 NodeId Work) {
  const Operation &Op = *Root.Graph[Work].Op;
  if (Op.Kind == OperationKind::HostFunction)
    return findAccessesOfCallback(Root, Work);
  SmallVector<DefiniteAccess> Accesses;
  for (const Operand &O : Op.Operands) {
    if (Op.copies() ? O.Use != Role::Target && O.Use != Role::Source
                    : O.Use != Role::DeviceReads && O.Use != Role::DeviceWrites)
      continue;
    const DefiniteAccess Named = DefiniteAccess::of(Root, Work, O);
    // A blocking copy is done with the host's memory when it returns.
    if (Op.copies() && Op.blocks() &&
        any(kindOf(Root.Memory, Named.Ranges),
            MemoryKind::Pageable | MemoryKind::Pinned))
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
