//===- DeadHandles.cpp - Streams and events after their end ---------------===//

#include "checks/missing-sync/DeadHandles.h"
#include "analysis/fix/CommonCaller.h"

using namespace llvm;

namespace gsohc {

/// The one stream or event that an operand names unless it is null, or NoId.
static ObjectId handleOf(const RootAnalysis &Root, NodeId At,
                         const Operand &O) {
  const Contents Named = Root.Memory.evaluate(Root.Graph[At].In, O.Value);
  if (Named.Places.size() != 1 || Named.IsData)
    return NoId;
  const ObjectId Id = Named.Places.front().Object;
  const NodeId Creator = Root.Memory[Id].Creator;
  return Creator != NoId && Root.Values.isSingle(Id) &&
                 is_contained(
                     {OperationKind::CreateStream, OperationKind::CreateEvent},
                     Root.Graph[Creator].Kind)
             ? Id
             : NoId;
}

/// Whether every path to the use destroys the very handle that it names. A
/// variable that may be null has to be the same one, and unchanged.
static bool usesDestroyed(const RootAnalysis &Root, NodeId End, NodeId At,
                          const Operand &Used) {
  auto TermOf = [&](NodeId Id, ValueId Handle) {
    return Root.Memory.evaluate(Root.Graph[Id].In, Handle).Constant
               ? Root.Values.of(Id, Handle)
               : Root.Values.address(Id, Handle);
  };
  const TermId Term = TermOf(At, Used.Value);
  return Term != NoId &&
         Term == TermOf(End, Root.Graph[End].Op->find(Role::Released)->Value) &&
         Root.Values.isStableBetween(Term, End, At);
}

static void report(FixPlanner &Fixes, RootAnalysis &Root, NodeId End, NodeId At,
                   StringRef Kind) {
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, End, At);
  if (Here)
    Fixes.warn(Here->Body,
               {Here->locate(End),
                ("this destroys " + Kind + " that is used later; that call " +
                 "fails or crashes, and orders nothing")
                    .str(),
                {Fixes.note(Root, At, "the use is here")}});
}

void planDeadHandles(FixPlanner &Fixes, RootAnalysis &Root) {
  DenseMap<ObjectId, NodeId> Ends;
  for (const NodeId Id : Root.Graph.order()) {
    const Node &N = Root.Graph[Id];
    if (!isCudaCall(N.Kind) || !Root.InFlight.isLive(Id) ||
        N.Op->has(OperationFlag::Inactive))
      continue;
    const bool IsCertain = !Root.Graph.has(
        Id, OperationFlag::Conditional | OperationFlag::MovesOwnership);
    for (const Operand &O : N.Op->Operands) {
      const ObjectId Handle = handleOf(Root, Id, O);
      if (Handle == NoId)
        continue;
      if (O.Use == Role::Released && IsCertain)
        Ends.try_emplace(Handle, Id);
      const NodeId End = lookupId(Ends, Handle);
      if ((O.Use != Role::Stream && O.Use != Role::Event) || End == NoId ||
          N.Op->find(Role::Context) || !usesDestroyed(Root, End, Id, O))
        continue;
      report(Fixes, Root, End, Id,
             O.Use == Role::Stream ? "a stream" : "an event");
      Ends.erase(Handle);
    }
  }
}

} // namespace gsohc
