//===- EmptyWaits.cpp - Waits for an event that misses its work -----------===//

#include "checks/missing-sync/EmptyWaits.h"
#include "analysis/fix/CommonCaller.h"
#include "checks/missing-sync/Turns.h"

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

static void reportReplaced(FixPlanner &Fixes, RootAnalysis &Root,
                           NodeId Record) {
  NodeId Wait = NoId;
  Root.InFlight.explore(Record, &Node::Successors, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (awaitsEvent(N) &&
        Root.InFlight.handles().areSame(Record, Id, Role::Event))
      Wait = Id;
    return Wait == NoId && !isSync(N.Kind) &&
           (N.Kind != OperationKind::Unknown ||
            Root.InFlight.names().isGetter(Id)) &&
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
                      const Conditions &Tests,
                      ArrayRef<std::pair<NodeId, Race>> Races) {
  const InlinedCFG &Graph = Root.Graph;
  // The host may wait just in case, so it takes a race to show a mistake there.
  auto IsAmidRace = [&](NodeId Wait) {
    return any_of(Races, [&](const std::pair<NodeId, Race> &Found) {
      return Graph[Found.first].Rank < Graph[Wait].Rank &&
             Graph[Wait].Rank < Graph[Found.second.At].Rank;
    });
  };
  for (const NodeId Id : Graph.order()) {
    if (!Root.InFlight.isLive(Id) || Graph.has(Id, OperationFlag::Parallel))
      continue;
    const OperationKind Kind = Graph[Id].Kind;
    if (Kind == OperationKind::WaitEvent ||
        (Kind == OperationKind::EventSync && IsAmidRace(Id)))
      reportUnrecorded(Fixes, Root, Id);
    if (Kind == OperationKind::RecordEvent &&
        !findTurns(Tests, Id, Root.InFlight.handles().event(Id).Name).empty())
      reportReplaced(Fixes, Root, Id);
  }
}

} // namespace gsohc
