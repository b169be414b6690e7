//===- AccessPaths.cpp - Telling unknown memory apart ---------------------===//
///
/// \file
/// A fix has to allow for any two pointers of unknown origin being equal. A
/// warning does not: it takes `this->In` and `this->Out` to be different
/// buffers, and each to be the kind of memory that its uses suggest.
///
//===----------------------------------------------------------------------===//

#include "analysis/link/PointsTo.h"
#include <numeric>

using namespace llvm;

namespace gsohc {

static constexpr size_t PathLimit = 4096;
/// The longest chain of copies that a cell is traced back through.
static constexpr unsigned CopyLimit = 6;

bool PointsTo::holdsAddress(const Range &Cell) const {
  return any_of(Objects[Cell.Start.Object].Cells, [&](const auto &Stored) {
    return Stored.first.overlaps(Cell) && !Stored.second.Places.empty();
  });
}

ObjectId PointsTo::objectBehind(const Range &Cell) {
  // A loop over a list comes to the same step again.
  for (auto Step = Paths.find(Cell.Start.Object); Step != Paths.end();
       Step = Paths.find(Step->second.Cell.Object))
    if (Step->second.Load == Current &&
        Step->second.Cell.Offset == Cell.Start.Offset &&
        Paths.contains(Step->second.Cell.Object))
      return Step->first;
  if (Paths.size() == PathLimit)
    return Unknown;
  Paths[Objects.size()] = {Cell.Start, Current};
  Objects.push_back({.IsEscaped = true});
  Readers.emplace_back();
  return Objects.size() - 1;
}

void PointsTo::extendPath(const Range &Cell, unsigned Copies) {
  if (holdsAddress(Cell))
    return;
  // A copy has to lead to the same object as its original.
  if (Copies < CopyLimit)
    for (const auto &[To, From] : ForeignCopies.lookup(Cell.Start.Object)) {
      if (!To.overlaps(Cell))
        continue;
      const Place Original =
          From.shifted(Cell.Start.Offset - To.Start.Offset)
              .spread(std::gcd(Cell.Start.Stride, To.Start.Stride));
      extendPath({Original, Cell.Size}, Copies + 1);
      store(Cell, load({{Original}}, Cell.Size, /*AsPointer=*/true));
    }
  if (!holdsAddress(Cell))
    store(Cell, Contents::addressOf(objectBehind(Cell)));
}

namespace {

enum class Usage {
  None = 0,
  ByDevice = 1 << 0,
  ByHost = 1 << 1,
  /// The host uses it other than for the arguments of a CUDA call.
  AsData = 1 << 2,
  AsRecord = 1 << 3,
  /// It is the host's end of a copy.
  Copied = 1 << 4,
  CopiedLater = 1 << 5,
  /// A kernel can get there by pointers in memory.
  Reached = 1 << 6,
  LLVM_MARK_AS_BITMASK_ENUM(Reached)
};

} // namespace

MemoryKind PointsTo::kindsAtEnd(NodeId Copy, Role End) const {
  using enum MemoryKind;
  // The bits of `cudaMemcpyKind`, below `cudaMemcpyDefault`.
  constexpr int64_t ToDevice = 1, FromDevice = 2, Inferred = 4;
  const int64_t Direction =
      evaluate(Copy, Role::Tested).asConstant().value_or(Inferred);
  if (!SplitsUnknown || Direction >= Inferred)
    return Any;
  return Direction & (End == Role::Target ? ToDevice : FromDevice)
             ? Device | Pool | Managed
             : Pageable | Pinned | Managed;
}

static Usage usageInCopy(const Node &Copy, MemoryKind End) {
  if (End == MemoryKind::Any)
    return Usage::None;
  if (any(End, MemoryKind::Device))
    return Usage::ByDevice;
  return Copy.Op->has(OperationFlag::Async) ? Usage::Copied | Usage::CopiedLater
                                            : Usage::Copied;
}

static Usage usageOf(const PointsTo &Memory, const InlinedCFG &Graph, NodeId At,
                     const Operand &O) {
  const Node &N = Graph[At];
  switch (O.Use) {
  case Role::DeviceReads:
  case Role::DeviceWrites:
    return Usage::ByDevice;
  case Role::Released:
    return N.Kind == OperationKind::Free ? Usage::ByDevice : Usage::None;
  case Role::Source:
  case Role::Target:
    if (N.Op->copies())
      return usageInCopy(N, Memory.kindsAtEnd(At, O.Use));
    [[fallthrough]];
  case Role::Reads:
  case Role::Writes:
  case Role::Updates:
    return is_contained({ValueKind::Offset, ValueKind::Array},
                        Graph.instanceOf(At).code().Values[O.Value].Kind)
               ? Usage::ByHost | Usage::AsRecord
               : Usage::ByHost;
  default:
    return Usage::None;
  }
}

static MemoryKind kindFor(Usage Seen, bool ProgramSharesMemory) {
  using enum MemoryKind;
  if (any(Seen, Usage::ByDevice) ||
      (any(Seen, Usage::Reached) &&
       (ProgramSharesMemory || !any(Seen, Usage::ByHost | Usage::Copied))))
    return any(Seen, Usage::ByHost | Usage::Copied) ? Managed | Pinned : Device;
  if (any(Seen, Usage::CopiedLater))
    return Pageable | Pinned;
  // A kernel may have been given the same array by another path.
  return ProgramSharesMemory && any(Seen, Usage::AsData) &&
                 !any(Seen, Usage::AsRecord | Usage::Copied)
             ? Pageable | Managed
             : Pageable;
}

MemoryKind PointsTo::kindsOnDevice() const {
  if (!SplitsUnknown)
    return MemoryKind::Any;
  return Linked.sharesMemory() ? ~MemoryKind::Pageable
                               : MemoryKind::Device | MemoryKind::Pool;
}

/// A record for a kernel often holds the host's pointers next to the device's,
/// and a pointer that leads to either leads to the device by the launch.
void PointsTo::dropHostSide(SmallVectorImpl<Range> &Ranges,
                            size_t FirstIndirect) const {
  if (none_of(Ranges, [&](const Range &R) {
        return Objects[R.Start.Object].Kind == MemoryKind::Device;
      }))
    return;
  Ranges.erase(std::remove_if(Ranges.begin() + FirstIndirect, Ranges.end(),
                              [&](const Range &R) {
                                return Objects[R.Start.Object].IsStaging;
                              }),
               Ranges.end());
  erase_if(Ranges, [&](const Range &R) {
    return Objects[R.Start.Object].Kind == MemoryKind::Pageable;
  });
}

void PointsTo::findStagingBuffers() {
  for (const NodeId Id : Graph.order())
    for (const Role End : {Role::Source, Role::Target})
      if (Graph[Id].Op->copies() &&
          !any(kindsAtEnd(Id, End), MemoryKind::Device))
        for (const Place &P : evaluate(Id, End).Places)
          Objects[P.Object].IsStaging =
              Objects[P.Object].Kind == MemoryKind::Pinned;
}

void PointsTo::inferKinds() {
  findStagingBuffers();
  if (Paths.empty())
    return;
  auto StatementOf = [&](NodeId Id) {
    const Node &Written = Graph[Graph.inUserCode(Id)];
    return std::pair(Written.In, Written.Op->Statement);
  };
  DenseSet<std::pair<InstanceId, StatementId>> CudaCalls;
  for (const NodeId Id : Graph.order())
    if (isCudaCall(Graph[Id].Kind))
      CudaCalls.insert(StatementOf(Id));

  std::vector<Usage> Usages(Objects.size());
  for (const PathStep &Step : make_second_range(Paths))
    Usages[Step.Cell.Object] = Usage::AsRecord;
  for (const NodeId Id : Graph.order())
    for (const Operand &O : Graph[Id].Op->Operands) {
      Usage Seen = usageOf(*this, Graph, Id, O);
      if (Seen == Usage::None)
        continue;
      if (any(Seen, Usage::ByHost) && !CudaCalls.contains(StatementOf(Id)))
        Seen |= Usage::AsData;
      const size_t NumDirect = evaluate(Graph[Id].In, O.Value).Places.size();
      for (const auto [Index, R] : enumerate(ranges(Id, O)))
        if (Seen == Usage::ByDevice && Index >= NumDirect)
          Usages[R.Start.Object] |= Usage::Reached;
        else
          Usages[R.Start.Object] |=
              R.Start.isExact() ? Seen : Seen & ~Usage::AsRecord;
    }
  for (const ObjectId Id : make_first_range(Paths))
    Objects[Id].Kind = kindFor(Usages[Id], Linked.sharesMemory());
}

} // namespace gsohc
