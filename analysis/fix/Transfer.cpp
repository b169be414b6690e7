//===- Transfer.cpp - Which bytes a copy moves ----------------------------===//

#include "analysis/fix/Transfer.h"
#include "analysis/fix/BufferName.h"
#include "analysis/fix/LoopInstance.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

static constexpr int64_t TinySize = 64;

static const Operand *destinationOf(const Node &N) {
  if (N.Kind == OperationKind::Fill)
    return N.Op->find(Role::DeviceWrites);
  return N.Kind == OperationKind::Copy ? N.Op->find(Role::Target) : nullptr;
}

std::optional<int64_t> constantSize(const RootAnalysis &Root, NodeId At) {
  const Operand *Destination = destinationOf(Root.Graph[At]);
  if (!Destination || Destination->Size == NoId)
    return std::nullopt;
  return Root.Memory.evaluate(Root.Graph[At].In, Destination->Size)
      .asConstant();
}

bool isTiny(const RootAnalysis &Root, NodeId Copy) {
  return constantSize(Root, Copy).value_or(TinySize) < TinySize;
}

MemoryKind kindOf(const RootAnalysis &Root, NodeId At, Role Use) {
  const Operand *Pointer = Root.Graph[At].Op->find(Use);
  return Pointer ? kindOf(Root.Memory, Root.Memory.ranges(At, *Pointer))
                 : MemoryKind::None;
}

std::optional<HostEnd> HostEnd::of(const RootAnalysis &Root, NodeId At) {
  if (const CallDetails *Told = detailsOf(Root.Graph, At);
      Told && is_contained({CallForm::Upload, CallForm::Download}, Told->Form))
    return HostEnd{Told->Value, Told->Form == CallForm::Upload};
  const Operation &Op = *Root.Graph[At].Op;
  if (!Op.copies())
    return std::nullopt;
  for (const auto &[OnHost, Other] : {std::pair(Role::Target, Role::Source),
                                      std::pair(Role::Source, Role::Target)})
    if (const MemoryKind Far = kindOf(Root, At, Other);
        any(kindOf(Root, At, OnHost), HostVisible) && Far != MemoryKind::None &&
        !any(Far, HostVisible))
      return HostEnd{Op.find(OnHost)->Value, OnHost == Role::Source};
  return std::nullopt;
}

std::string HostEnd::name(const RootAnalysis &Root, NodeId At,
                          InstanceId In) const {
  const CallDetails *Told = detailsOf(Root.Graph, At);
  const std::string Name =
      nameBuffer(Root, At, {Role::Reads, Address}, In, Told ? Told->Name : "");
  return Name.empty() ? "a buffer" : Name.substr(Name.find('\''));
}

std::optional<Transfer> Transfer::of(const RootAnalysis &Root, NodeId At) {
  const Node &N = Root.Graph[At];
  const Operand *Target = N.Op->find(Role::Target),
                *Source = N.Op->find(Role::Source);
  if (N.Kind != OperationKind::Copy || !Target || !Source ||
      Root.Graph.has(At, OperationFlag::Conditional | OperationFlag::Parallel))
    return std::nullopt;
  Transfer Found(Root, At);
  Found.To = Root.Values.address(At, Target->Value);
  Found.From = Root.Values.address(At, Source->Value);
  Found.Size = Root.Values.of(At, Target->Size);
  const SmallVector<Range, 2> To = Root.Memory.ranges(At, *Target),
                              From = Root.Memory.ranges(At, *Source);
  Found.Source.add(Root.Memory, From, /*Writes=*/false);
  Found.Target.add(Root.Memory, To, /*Writes=*/false);
  Found.Written.add(Root.Memory, To, /*Writes=*/true);
  Found.BothWritten = Found.Written;
  Found.BothWritten.add(Root.Memory, From, /*Writes=*/true);
  if (is_contained({Found.To, Found.From, Found.Size}, NoId) || To.empty() ||
      From.empty() || Found.writesSource(At) || Found.isInterruptedBy(At))
    return std::nullopt;
  return Found;
}

bool Transfer::fitsIn(NodeId Other, const Operand &Destination) const {
  const std::optional<int64_t> Own = constantSize(*Root, At),
                               Others = constantSize(*Root, Other);
  return Own && Others ? *Own <= *Others
                       : Size == Root->Values.of(Other, Destination.Size);
}

bool Transfer::isImpliedBy(const Transfer &Earlier) const {
  return std::minmax(To, From) == std::minmax(Earlier.To, Earlier.From) &&
         fitsIn(Earlier.At, *destinationOf(Root->Graph[Earlier.At]));
}

bool Transfer::isOverwrittenBy(NodeId Later) const {
  const Operand *Destination = destinationOf(Root->Graph[Later]);
  if (!Destination || Root->Values.address(Later, Destination->Value) != To ||
      !fitsIn(Later, *Destination))
    return false;
  Footprint Read;
  if (const Operand *Origin = Root->Graph[Later].Op->find(Role::Source))
    Read.add(Root->Memory, Root->Memory.ranges(Later, *Origin),
             /*Writes=*/false);
  return !Read.conflictsWith(Written);
}

bool Transfer::isInterruptedBy(NodeId Id) const {
  const OperationKind Kind = Root->Graph[Id].Kind;
  // In a recursion, one variable stands for those of many calls.
  return Root->Semantics.startsUnseenWork(Id) || Root->Semantics.isTimer(Id) ||
         Kind == OperationKind::SetDevice ||
         Kind == OperationKind::ResetDevice ||
         Root->Graph.instanceOf(Id).IsShared || hasOtherArgumentsAfter(Id);
}

bool Transfer::hasOtherArgumentsAfter(NodeId Id) const {
  return any_of(ArrayRef{To, From, Size}, [&](TermId Term) {
    return Root->Values.isChangedBy(Term, Id);
  });
}

bool Transfer::usesTarget(NodeId Id) const {
  const Operation &Op = *Root->Graph[Id].Op;
  return touchesTarget(Id) &&
         !(Op.find(Role::Released) &&
           (isPlainCode(Root->Graph[Id].Kind) || Op.freesAndWaits()) &&
           !Op.find(Role::Source) && !Op.find(Role::Reads));
}

bool Transfer::isSoleWriter() const {
  return all_of(Written, [&](const Access &A) {
    return !A.IsEscaped && Root->Values.writerOf(A.object()) == At;
  });
}

/// Where control goes once a check has found the fault that \p Call failed of.
/// That may be a later check than its own.
static SmallVector<NodeId, 1> findFailurePaths(const RootAnalysis &Root,
                                               NodeId Call) {
  const StatusChecks &Statuses = Root.Statuses;
  SmallVector<NodeId, 1> Found;
  walkGraph(Root.Graph, Call, &Node::Successors, [&](NodeId Id) {
    if (Statuses.handling(Id).Kind == FailureAction::Unclear &&
        Statuses.test(Id) == NoId)
      Found.push_back(Id);
    for (const NodeId Next : Root.Graph[Id].Successors)
      if (const NodeId Failed = Statuses.failedCall(Next); Failed != NoId) {
        Found.push_back(Next);
        if (Statuses.handling(Failed).stops())
          return WalkResult::Skip;
      }
    return WalkResult::Advance;
  });
  return Found;
}

NodeId Transfer::findUseAfterFailure(NodeId Writer) const {
  SmallVector<NodeId, 1> Failures;
  // A fault leaves nothing on the device worth having.
  if (Written.touches(HostVisible))
    Failures = findFailurePaths(*Root, Writer);
  else if (const NodeId Own = Root->Statuses.survivedFailure(Writer);
           Own != NoId)
    Failures.push_back(Own);
  NodeId Found = NoId;
  walkGraph(Root->Graph, Failures, &Node::Successors, [&](NodeId Id) {
    if (Id == Writer)
      return WalkResult::Skip;
    if (!usesTarget(Id) && (Id != Root->Graph.root().last() || !outlivesRoot()))
      return WalkResult::Advance;
    Found = Id;
    return WalkResult::Interrupt;
  });
  return Found;
}

bool Transfer::outlivesRoot() const {
  return Root->Graph.isOpen() && any_of(Written, [](const Access &A) {
           return A.IsEscaped || A.object() == PointsTo::Unknown;
         });
}

bool Transfer::servesKernel(NodeId Id) const {
  return runsDeviceCode(Root->Graph[Id]) &&
         Root->Effects[Id].Ordered.conflictsWith(BothWritten);
}

bool Transfer::isUndisturbed() const {
  return all_of(
      Root->Pending.arrivals(At),
      [&](std::pair<WorkId, OrderingState> Arrival) {
        Arrival.second.OwedFault = Arrival.second.OwedLaunchError = {};
        return !Root->Semantics.hazard(Arrival.first, Arrival.second, At);
      });
}

} // namespace gsohc
