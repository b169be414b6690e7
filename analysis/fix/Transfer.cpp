//===- Transfer.cpp - Which bytes a copy moves ----------------------------===//

#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

static constexpr int64_t TinySize = 64;

static const Operand *destinationOf(const Node &N) {
  if (N.Kind == OperationKind::Fill)
    return N.Op->find(Role::DeviceWrites);
  return N.Kind == OperationKind::Copy ? N.Op->find(Role::Target) : nullptr;
}

std::optional<int64_t> constantSize(const Context &Ctx, NodeId At) {
  const Operand *Destination = destinationOf(Ctx.G[At]);
  if (!Destination || Destination->Size == NoId)
    return std::nullopt;
  return Ctx.M.evaluate(Ctx.G[At].In, Destination->Size).asConstant();
}

bool isTiny(const Context &Ctx, NodeId Copy) {
  return constantSize(Ctx, Copy).value_or(TinySize) < TinySize;
}

MemoryKind kindOf(const Context &Ctx, NodeId At, Role Use) {
  const Operand *Pointer = Ctx.G[At].Op->find(Use);
  return Pointer ? kindOf(Ctx.M, Ctx.M.ranges(At, *Pointer)) : MemoryKind::None;
}

std::optional<Transfer> Transfer::of(const Context &Ctx, NodeId At) {
  const Node &N = Ctx.G[At];
  const Operand *Target = N.Op->find(Role::Target),
                *Source = N.Op->find(Role::Source);
  if (N.Kind != OperationKind::Copy || !Target || !Source ||
      Ctx.G.has(At, OperationFlag::Conditional | OperationFlag::Parallel))
    return std::nullopt;
  Transfer Found(Ctx, At);
  Found.To = Ctx.T.address(At, Target->Value);
  Found.From = Ctx.T.address(At, Source->Value);
  Found.Size = Ctx.T.of(At, Target->Size);
  const SmallVector<Range, 2> To = Ctx.M.ranges(At, *Target),
                              From = Ctx.M.ranges(At, *Source);
  Found.Source.add(Ctx.M, From, /*Writes=*/false);
  Found.Target.add(Ctx.M, To, /*Writes=*/false);
  Found.Written.add(Ctx.M, To, /*Writes=*/true);
  Found.BothWritten = Found.Written;
  Found.BothWritten.add(Ctx.M, From, /*Writes=*/true);
  if (is_contained({Found.To, Found.From, Found.Size}, NoId) || To.empty() ||
      From.empty() || Found.writesSource(At) || Found.isInterruptedBy(At))
    return std::nullopt;
  return Found;
}

bool Transfer::fitsIn(NodeId Other, const Operand &Destination) const {
  const std::optional<int64_t> Own = constantSize(*Ctx, At),
                               Others = constantSize(*Ctx, Other);
  return Own && Others ? *Own <= *Others
                       : Size == Ctx->T.of(Other, Destination.Size);
}

bool Transfer::isImpliedBy(const Transfer &Earlier) const {
  return std::minmax(To, From) == std::minmax(Earlier.To, Earlier.From) &&
         fitsIn(Earlier.At, *destinationOf(Ctx->G[Earlier.At]));
}

bool Transfer::isOverwrittenBy(NodeId Later) const {
  const Operand *Destination = destinationOf(Ctx->G[Later]);
  if (!Destination || Ctx->T.address(Later, Destination->Value) != To ||
      !fitsIn(Later, *Destination))
    return false;
  Footprint Read;
  if (const Operand *Origin = Ctx->G[Later].Op->find(Role::Source))
    Read.add(Ctx->M, Ctx->M.ranges(Later, *Origin), /*Writes=*/false);
  return !Read.conflictsWith(Written);
}

bool Transfer::isInterruptedBy(NodeId Id) const {
  const OperationKind Kind = Ctx->G[Id].Kind;
  // In a recursion, one variable stands for those of many calls.
  return Ctx->R.startsUnseenWork(Id) || Ctx->R.isTimer(Id) ||
         Kind == OperationKind::SetDevice ||
         Kind == OperationKind::ResetDevice || Ctx->G.instanceOf(Id).IsShared ||
         any_of(ArrayRef{To, From, Size},
                [&](TermId Term) { return Ctx->T.isChangedBy(Term, Id); });
}

bool Transfer::servesKernel(NodeId Id) const {
  return runsDeviceCode(Ctx->G[Id]) &&
         Ctx->E[Id].Ordered.conflictsWith(BothWritten);
}

bool Transfer::isUndisturbed() const {
  return all_of(Ctx->P.arrivals(At), [&](std::pair<WorkId, Order> Arrival) {
    Arrival.second.OwedFault = Arrival.second.OwedLaunchError = {};
    return !Ctx->R.hazard(Arrival.first, Arrival.second, At);
  });
}

} // namespace gsohc
