//===- EmptyWaits.cpp - Waits for an event that misses its work -----------===//

#include "checks/missing-sync/EmptyWaits.h"
#include "analysis/fix/CommonCaller.h"

using namespace llvm;

namespace gsohc {

static bool awaitsEvent(const Node &N) {
  return N.Kind == OperationKind::WaitEvent ||
         N.Kind == OperationKind::EventSync;
}

static bool records(const RootAnalysis &Root, NodeId Id, NodeId Wait) {
  return Root.Graph[Id].Kind == OperationKind::RecordEvent &&
         Root.InFlight.handles().mayShare(Id, Wait, Role::Event);
}

static bool followsRecord(const RootAnalysis &Root, NodeId Wait) {
  bool Found = false;
  Root.InFlight.explore(Wait, &Node::Predecessors, [&](NodeId Id) {
    Found |= records(Root, Id, Wait);
    return !Found;
  });
  return Found;
}

static void reportUnrecorded(FixPlanner &Fixes, RootAnalysis &Root,
                             NodeId Wait) {
  const InlinedCFG &Graph = Root.Graph;
  const LikelyHandle &Event = Root.InFlight.handles().event(Wait);
  if (Event.From != LikelyHandle::Created ||
      Graph.instanceOf(Wait).Def->isDestructor() ||
      any_of(Event.Objects,
             [&](ObjectId Id) { return Root.Memory[Id].IsEscaped; }) ||
      followsRecord(Root, Wait))
    return;
  // A function that is given an event may wait for its own earlier call, and
  // find nothing the first time.
  const NodeId Creator = Root.Memory[Event.Objects.front()].Creator;
  const auto *Record = find_if(
      Graph.order(), [&](NodeId Id) { return records(Root, Id, Wait); });
  const bool IsLate = Record != Graph.order().end();
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Wait, Wait);
  if (!Here || (IsLate && (Graph.ancestorIn(Creator, Graph[Wait].In) == NoId ||
                           !Root.InFlight.isLive(*Record))))
    return;
  Fixes.warn(
      Here->Body,
      {Here->locate(Wait),
       "this waits for nothing, because its event has not been recorded",
       {IsLate ? Fixes.note(Root, *Record, "the record comes later")
               : Fixes.note(Root, Creator, "the event is created here")}});
}

/// Whether a loop comes back to the record with another stream, and with
/// nothing having used the event or ordered the streams.
static bool takesTurns(const RootAnalysis &Root, const Conditions &Tests,
                       NodeId Record) {
  const LikelyHandles &Handles = Root.InFlight.handles();
  const LikelyHandle &Stream = Handles.stream(Record);
  if (!Stream.isChosen() || Stream.Term == NoId ||
      Root.Graph.weight(Record) <= 1 ||
      !Handles.areSame(Record, Record, Role::Event) ||
      (Stream.Objects.size() == 1 && Root.Values.isSingle(Stream.Objects[0])))
    return false;
  const SmallVector<const Condition *> Guards = Tests.of(Record);
  if (!Guards.empty() && !Guards.front()->EntersLoop)
    return false;
  auto PrivateInputs = [&](TermId Term) {
    Footprint Read;
    if (Term != NoId)
      for (const Access &A : Root.Values.inputs(Term))
        if (!A.IsEscaped)
          Read.add(A);
    return Read;
  };
  const Footprint PicksStream = PrivateInputs(Stream.Term),
                  PicksEvent = PrivateInputs(Handles.event(Record).Term);
  const BitVector Ahead =
      Root.Graph.reach(Root.Graph[Record].Predecessors, &Node::Predecessors);
  bool Varies = false, IsUsed = false;
  Root.InFlight.explore(Record, &Node::Successors, [&](NodeId Id) {
    if (!Ahead[Id] || Id == Record)
      return false;
    const Node &N = Root.Graph[Id];
    IsUsed |= N.Kind == OperationKind::Unknown ||
              N.Kind == OperationKind::Signal || N.Op->blocks() ||
              N.Kind == OperationKind::WaitEvent ||
              N.Kind == OperationKind::ElapsedTime ||
              Root.Effects[Id].Host.conflictsWith(PicksEvent);
    Varies |= Root.Effects[Id].Host.conflictsWith(PicksStream);
    return !IsUsed;
  });
  return Varies && !IsUsed;
}

static void reportReplaced(FixPlanner &Fixes, RootAnalysis &Root,
                           NodeId Record) {
  NodeId Wait = NoId;
  Root.InFlight.explore(Record, &Node::Successors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (awaitsEvent(N) &&
        Root.InFlight.handles().areSame(Record, Id, Role::Event))
      Wait = Id;
    return Wait == NoId && !isSync(N.Kind) &&
           N.Kind != OperationKind::Unknown &&
           (Id == Record || !records(Root, Id, Record));
  });
  if (const std::optional<CommonCaller> Here =
          Wait == NoId ? std::nullopt
                       : CommonCaller::of(Fixes, Root, Record, Wait))
    Fixes.warn(
        Here->Body,
        {Here->locate(Wait),
         "this waits only for the last of the streams that the event is "
         "recorded on",
         {Fixes.note(Root, Record, "each record replaces the one before")}});
}

void reportEmptyWaits(FixPlanner &Fixes, RootAnalysis &Root,
                      const Conditions &Tests) {
  for (const NodeId Id : Root.Graph.order()) {
    if (!Root.InFlight.isLive(Id) ||
        Root.Graph.has(Id, OperationFlag::Parallel))
      continue;
    if (awaitsEvent(Root.Graph[Id]))
      reportUnrecorded(Fixes, Root, Id);
    else if (Root.Graph[Id].Kind == OperationKind::RecordEvent &&
             takesTurns(Root, Tests, Id))
      reportReplaced(Fixes, Root, Id);
  }
}

} // namespace gsohc
