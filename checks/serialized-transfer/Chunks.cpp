//===- Chunks.cpp - Iterations that keep to their own bytes ---------------===//

#include "checks/serialized-transfer/Chunks.h"
#include "analysis/fix/LoopInstance.h"

using namespace llvm;

namespace gsohc {

namespace {

/// What a copy or a kernel touches through one pointer.
struct Piece {
  NodeId At;
  /// The objects that it lies in.
  Footprint Buffers;
  /// Absent unless it ends where that of the next iteration begins, or before.
  std::optional<Polynomial> Start;
};

} // namespace

static std::optional<Polynomial> startOfChunk(const Induction &Steps, NodeId At,
                                              ValueId Address, ValueId Size) {
  std::optional<Polynomial> Start = Steps.expand(At, Address);
  const std::optional<Polynomial> Bytes = Steps.expand(At, Size);
  if (!Start || !Bytes || Bytes->mentions(Steps.counter()) ||
      Bytes->asConstant().value_or(0) < 0 ||
      (Start->factorOf(Steps.counter()) - *Bytes).asConstant().value_or(-1) < 0)
    return std::nullopt;
  return Start;
}

/// The same for a pointer that a kernel gets, perhaps as several arguments.
static std::optional<Polynomial> startOfChunk(const RootAnalysis &Root,
                                              const Induction &Steps,
                                              NodeId Launch, ValueId Pointer) {
  auto Uses = count_if(Root.Graph[Launch].Op->Operands,
                       [&](const Operand &O) { return O.Value == Pointer; });
  std::optional<Polynomial> Start;
  for (const KernelOperand &Passed : detailsOf(Root.Graph, Launch)->Operands) {
    if (Passed.Value != Pointer)
      continue;
    Start = startOfChunk(Steps, Launch, Pointer, Passed.Reach);
    if (!Start)
      break;
    --Uses;
  }
  // Any other use is as the member of a record.
  return Uses == 0 ? Start : std::nullopt;
}

static void addPieces(const RootAnalysis &Root, const Induction &Steps,
                      NodeId At, std::vector<Piece> &Pieces) {
  const Operation &Op = *Root.Graph[At].Op;
  auto Add = [&](ArrayRef<Range> Ranges, bool Writes,
                 std::optional<Polynomial> Start) {
    Piece &Added = Pieces.emplace_back(Piece{At, {}, std::move(Start)});
    for (const Range &R : Ranges)
      Added.Buffers.add(Root.Memory, Range{{R.Start.Object, 0, 1}}, Writes);
  };
  for (const Operand &O : Op.Operands) {
    if (O.Use == Role::Source || O.Use == Role::Target) {
      Add(Root.Memory.ranges(At, O), O.Use == Role::Target,
          startOfChunk(Steps, At, O.Value, O.Size));
    } else if (is_contained(
                   {Role::DeviceReads, Role::DeviceWrites, Role::DeviceBits},
                   O.Use)) {
      Add(Root.Memory.deviceRanges(At, O), O.Use != Role::DeviceReads,
          startOfChunk(Root, Steps, At, O.Value));
    }
  }
}

std::optional<Obstacle> whyChunksOverlap(const RootAnalysis &Root,
                                         const Induction &Steps,
                                         ArrayRef<NodeId> Work) {
  std::vector<Piece> Pieces;
  for (const NodeId Id : Work) {
    // The kernel may print, or reach memory that it is not given.
    if (Root.Effects[Id].Traits != DeviceTrait::None)
      return Obstacle{Id, Cause::ChunksMayOverlap};
    addPieces(Root, Steps, Id, Pieces);
  }
  for (const Piece &One : Pieces)
    for (const Piece &Other : Pieces)
      if (One.Buffers.conflictsWith(Other.Buffers) &&
          (!One.Start || One.Start != Other.Start))
        return Obstacle{One.Start ? Other.At : One.At, Cause::ChunksMayOverlap};
  return std::nullopt;
}

} // namespace gsohc
