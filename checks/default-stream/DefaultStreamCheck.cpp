//===- DefaultStreamCheck.cpp - cuda-default-stream -----------------------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/Transfer.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "checks/Planner.h"
#include "checks/default-stream/LibraryHandles.h"
#include "checks/default-stream/Neighbors.h"

using namespace llvm;

namespace gsohc {

/// The names of the streams that the work at a node could be meant for.
static SmallSetVector<StringRef, 2>
findCandidates(const CommonCaller &Here, NodeId Id, bool &AreInScope) {
  const RootAnalysis &Root = *Here.Context.Root;
  SmallSetVector<StringRef, 2> Candidates, InScope;
  for (const std::string &Given : Here.Context.code().Streams) {
    Candidates.insert(Given);
    if (none_of(Here.Context.code().Statements, [&](const Statement &S) {
          return is_contained(S.Declares, Given);
        }))
      InScope.insert(Given);
  }
  for (const NodeId Other : Root.InFlight.work())
    if (const ApiText *Text = Here.Context.textOf(Other);
        Text && !Root.Graph[Other].Op->has(OperationFlag::OmitsStream) &&
        !Root.Graph[Other].Op->find(Role::Context) &&
        !Root.Handles.stream(Other).isDefault()) {
      Candidates.insert(Text->Stream);
      InScope.insert(spellHandle(Here.Body, Here.Context, Other, Role::Stream,
                                 Id, Here.First));
    }
  AreInScope = all_of(Candidates, [&](StringRef Name) {
    return !Name.empty() && InScope.contains(Name);
  });
  return Candidates;
}

/// Whether the function has a stream that may be another than the default.
static bool isGivenStream(CallContext Context) {
  const PointsTo &Memory = Context.Root->Memory;
  const Function &Code = Context.code();
  return any_of(Code.Streams, [&](const std::string &Name) {
    const VariableId Id = find(Code.Variables, Name) - Code.Variables.begin();
    if (Id > Code.NumParameters || Context.instance().Call == NoId)
      return true;
    const auto &Cells = Memory[Memory.variable(Context.In, Id)].Cells;
    return Cells.size() != 1 || Cells.front().second.asConstant() != 0;
  });
}

/// Whether the call moves a few bytes, and no stream is known to escape the
/// order that its own imposes.
static bool isOrderedTrifle(const RootAnalysis &Root, NodeId Id) {
  return isTiny(Root, Id) && Root.Handles.stream(Id).Key == Handle::Legacy &&
         !Root.Graph.isOpen() &&
         none_of(Root.InFlight.work(), [&](NodeId Work) {
           return Root.Handles.stream(Work).IsNonBlocking;
         });
}

/// Whether the function that a node is written in has a stream to give it.
static bool hasStream(RootAnalysis &Root, NodeId Id) {
  return Root.Graph[Id].Op->has(OperationFlag::HasStreamAtHand) ||
         isGivenStream({&Root, Root.Graph[Id].In});
}

/// Whether the operand is the host's end of a copy to or from a buffer that is
/// known to be the device's.
static bool usesHostOnly(const RootAnalysis &Root, NodeId Id,
                         const Operand &O) {
  return Root.Graph[Id].Op->copies() &&
         !any(kindOf(Root, Id,
                     O.Use == Role::Source ? Role::Target : Role::Source),
              HostVisible);
}

/// Whether the program makes its own streams, and only blocking ones.
static bool makesOnlyBlockingStreams(const Program &Linked) {
  bool MakesAny = false;
  for (const Definition &Def : Linked.definitions())
    for (const Operation &Op : Def.Code.Operations) {
      if (Op.Kind != OperationKind::CreateStream)
        continue;
      if (const Operand *Flags = Op.find(Role::Tested);
          Flags && (Def.Code.Values[Flags->Value].Kind != ValueKind::Constant ||
                    Def.Code.Values[Flags->Value].Immediate != 0))
        return false;
      MakesAny = true;
    }
  return MakesAny;
}

namespace {

class StreamAuditor {
public:
  StreamAuditor(FixPlanner &Fixes, RootAnalysis &Root)
      : Fixes(Fixes), Root(Root), Graph(Root.Graph),
        Handles(Root.InFlight.handles()), Libraries(Fixes.program(), Root) {}

  void run();

private:
  void findEarlierWork();
  bool reportOmission(NodeId Id);
  bool reportForgetfulCaller(NodeId Id);
  void reportOnCallersMemory(NodeId Id);
  bool reportAmongStreams(NodeId Id);
  void reportWaitForDefault(NodeId Wait);
  bool isOnSharedDefault(NodeId Id) const;
  bool mayGetNonBlocking();
  bool mayPassDefault(NodeId Work);
  NodeId findRival(NodeId Id);
  void warn(const CommonCaller &Here, NodeId Id, NodeId Neighbor);

  FixPlanner &Fixes;
  RootAnalysis &Root;
  const InlinedCFG &Graph;
  const LikelyHandles &Handles;
  HandleAuditor Libraries;
  /// Each call without a stream, and work on one whose memory it goes on with.
  DenseMap<NodeId, NodeId> Forgetful;
  DenseSet<NodeId> BehindKernel;
  /// Those that go on with the work of several streams.
  DenseSet<NodeId> Joins;
  std::optional<bool> AreAllBlocking;
};

} // namespace

void StreamAuditor::findEarlierWork() {
  for (const NodeId Work : Root.InFlight.work()) {
    if (Root.Handles.stream(Work).isDefault() ||
        Handles.stream(Work).isDefault() ||
        !(Graph[Work].Op->has(OperationFlag::Async) ||
          (Handles.stream(Work).isChosen() && queuesWork(Root, Work))))
      continue;
    Root.InFlight.follow(Work, [&](NodeId Id, const InFlightState &) {
      const auto It = Forgetful.find(Id);
      if (It == Forgetful.end())
        return true;
      if (runsDeviceCode(Graph[Work]))
        BehindKernel.insert(Id);
      if (!Root.Effects[Id].Ordered.conflictsWith(Root.Effects[Work].Ordered))
        return true;
      if (It->second != NoId &&
          Handles.stream(It->second) != Handles.stream(Work))
        Joins.insert(Id);
      // A race matters more than an order.
      if (It->second == NoId || mayPassDefault(Work) ||
          !mayPassDefault(It->second))
        It->second = Work;
      return true;
    });
  }
}

void StreamAuditor::warn(const CommonCaller &Here, NodeId Id, NodeId Neighbor) {
  bool AreInScope = false;
  const SmallSetVector<StringRef, 2> Candidates =
      findCandidates(Here, Id, AreInScope);
  const bool IsPlain = Candidates.size() == 1 && AreInScope;
  const bool IsHere = Graph[Id].In == Here.Context.In;
  const bool HasHandle = Graph[Id].Op->find(Role::Context);
  Finding Planned{
      Here.locate(Id),
      ((HasHandle ? "this goes to the default stream, because its handle has "
                    "been given no other,"
                  : "this goes to the default stream,") +
       Twine(" in code that works on ") +
       (IsPlain ? "'" + Candidates.front().str() + "'" : "other streams") +
       "; it serializes blocking streams, and races with non-blocking ones")
          .str()};
  // A destructor runs where its block ends.
  if (const Statement &S = Here.Body[Here.First];
      S.Kind == StatementKind::Block)
    Planned.Where = Here.Body.Source.at(S.End - 1);
  if (const Location Inner = Fixes.locate(Root, Id); Inner != Planned.Where)
    Planned.Notes.push_back({Inner, "the work is queued here"});
  if (Neighbor != NoId)
    Planned.Notes.push_back(Fixes.note(
        Root, Neighbor, "this may use the same memory, on a stream"));
  // The includers of a header have planned their fixes without this one.
  if (const ApiText *Text = IsHere ? Here.Context.textOf(Id) : nullptr;
      Fixes.isOn("Fix") && Fixes.program().view() != View::Headers && IsPlain &&
      Text && !Text->WithStream.empty() &&
      all_of(Here.Body.Definitions, [&](const Definition *D) {
        return D->Code.Streams == Here.Context.code().Streams;
      }))
    Planned.Edits.push_back(Here.Body.Source.replace(
        Text->Slot, fillIn(Text->WithStream, Candidates.front())));
  if (!Planned.Edits.empty() && !Here.Body.isFrozen())
    Fixes.Restreamed.insert(&Here.Body);
  Fixes.warn(Here.Body, std::move(Planned));
}

/// For a call that could name a stream, or whose handle could have one.
bool StreamAuditor::reportOmission(NodeId Id) {
  const auto It = Forgetful.find(Id);
  if (It == Forgetful.end())
    return false;
  const NodeId Earlier = It->second;
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Id, Id);
  if (!Here || Here->Context.In != Graph[Id].In ||
      (Earlier == NoId && !hasStream(Root, Id)))
    return false;
  if (!BehindKernel.contains(Id) && isOrderedTrifle(Root, Id))
    return true;
  // The legacy stream is the usual way to join several streams.
  bool AreInScope = false;
  if (findCandidates(*Here, Id, AreInScope).empty() && Joins.contains(Id) &&
      Handles.stream(Id).From == LikelyHandle::Legacy &&
      !mayPassDefault(Earlier))
    return true;
  if (AreInScope || Earlier == NoId || Handles.stream(Earlier).IsNonBlocking ||
      Graph.weight(Earlier) <= Graph.weight(Id))
    warn(*Here, Id, Earlier);
  return true;
}

/// Whether the stream is the default one, or a static object that stands for
/// it.
bool StreamAuditor::isOnSharedDefault(NodeId Id) const {
  const LikelyHandle &Stream = Handles.stream(Id);
  const Object *Holder = Root.InFlight.names().variableOf(Stream.Name);
  return Stream.isDefault() || (Stream.From == LikelyHandle::Given &&
                                !Stream.IsOwn && Holder && Holder->In == NoId);
}

/// For a function that has a stream, and calls one that could have taken it.
bool StreamAuditor::reportForgetfulCaller(NodeId Id) {
  auto Forgets = [&](NodeId Call) {
    return Graph[Call].Op->Kind == OperationKind::Call &&
           Graph[Call].Op->has(OperationFlag::OmitsStream) &&
           Root.InFlight.isLive(Call) && hasStream(Root, Call);
  };
  // An earlier call may have made the object that holds the stream.
  const bool IsHandedDown = Graph[Id].Op->find(Role::Stream) &&
                            Handles.stream(Id).isDefault() &&
                            !Forgetful.contains(Id);
  for (NodeId Up = Id; Up != NoId; Up = Graph.instanceOf(Up).Call) {
    NodeId Call = Up;
    while (IsHandedDown && Up != Id && !Forgets(Call) &&
           Call > Graph.instanceOf(Up).First)
      --Call;
    if (!Forgets(Call))
      continue;
    const std::optional<CommonCaller> Here =
        CommonCaller::of(Fixes, Root, Call, Call);
    if (Here && !followsWait(Root, Call))
      warn(*Here, Call == Up ? Id : Call, NoId);
    return true;
  }
  return false;
}

/// Whether a stream from callers or unseen code may be a non-blocking one.
bool StreamAuditor::mayGetNonBlocking() {
  if (!AreAllBlocking)
    AreAllBlocking = makesOnlyBlockingStreams(Fixes.program());
  return !*AreAllBlocking;
}

/// Whether the work may be on a stream that the default one has no order with.
bool StreamAuditor::mayPassDefault(NodeId Work) {
  const LikelyHandle &Stream = Handles.stream(Work);
  return Stream.IsNonBlocking || (Stream.From == LikelyHandle::Given &&
                                  !Stream.IsBlocking && mayGetNonBlocking());
}

/// Work on a stream that the call may race with, or NoId.
NodeId StreamAuditor::findRival(NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  // Getters hide which buffer is meant, and a free is seldom near its uses.
  const bool IsVague =
      Op.has(OperationFlag::HasStreamAtHand) || Op.Kind == OperationKind::Free;
  auto IsOnBuffer = [&](NodeId Work) {
    return shareBuffer(Root, Id, Work) ||
           (IsVague &&
            Root.Effects[Id].Ordered.conflictsWith(Root.Effects[Work].Ordered));
  };
  auto MayRace = [&](NodeId Work) {
    return takesTurn(Graph[Work]) && mayPassDefault(Work) && IsOnBuffer(Work);
  };
  bool IsForgotten = false;
  for (NodeId Call = Graph.instanceOf(Id).Call; Call != NoId;
       Call = Graph.instanceOf(Call).Call)
    IsForgotten |= Graph[Call].Op->has(OperationFlag::OmitsStream);
  const NodeId Ahead =
      findNeighbor(Root, Id, &Node::Predecessors, [&](NodeId Work) {
        return MayRace(Work) ||
               (IsForgotten && usesStream(Graph[Work]) &&
                Handles.stream(Work).isChosen() && IsOnBuffer(Work));
      });
  // These are done when they return.
  const bool IsOver =
      Op.has(OperationFlag::MayBlock) ||
      (Op.blocks() && (isTiny(Root, Id) ||
                       kindOf(Root, Id, Role::Source) == MemoryKind::Pinned ||
                       !any(kindOf(Root, Id, Role::Target), ~HostVisible)));
  if (Ahead != NoId || IsOver)
    return Ahead;
  return findNeighbor(Root, Id, &Node::Successors, [&](NodeId Work) {
    return MayRace(Work) || (Op.Kind == OperationKind::Fill &&
                             Graph[Work].Kind == OperationKind::Unknown &&
                             Graph[Work].Op->has(OperationFlag::NamesStream) &&
                             hasStream(Root, Id) && mayGetNonBlocking());
  });
}

/// For other work on the default stream. That is often meant, so it takes work
/// that it may race with.
bool StreamAuditor::reportAmongStreams(NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  const NodeId Neighbor = findRival(Id);
  if (Neighbor == NoId)
    return false;

  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Id, hasStream(Root, Id) ? Id : Neighbor);
  if (!Here)
    return false;
  const NodeId Written = Graph.ancestorIn(Id, Here->Context.In);
  const bool IsMeant = Written == Id
                           ? Op.find(Role::Stream) && !Forgetful.contains(Id)
                           : Graph[Written].Op->has(OperationFlag::NamesStream);
  // Where the stream is made in plain sight, cuda-missing-sync shows the race.
  const bool IsPlainRace =
      Written == Id && !Forgetful.contains(Id) && usesStream(Graph[Neighbor]) &&
      any_of(Handles.stream(Neighbor).Objects, [&](ObjectId Stream) {
        return Graph[Root.Memory[Stream].Creator].In == Graph[Id].In;
      });
  if (!IsMeant && !IsPlainRace)
    warn(*Here, Id, Neighbor);
  return true;
}

/// A caller that passes buffers and a stream has its own work for them on that
/// stream, ahead of the call and behind it.
void StreamAuditor::reportOnCallersMemory(NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  const LikelyNames &Names = Root.InFlight.names();
  auto IsCallers = [&](const Operand &O) {
    return accesses(O) && !usesHostOnly(Root, Id, O) &&
           Names.isReachedByParameter(Names.of(Id, O.Value));
  };
  const NodeId Written = Graph.ancestorIn(Id, 0);
  if (!Graph.isOpen() || Written == NoId ||
      (Op.find(Role::Stream) && !Forgetful.contains(Id)) ||
      !(Graph[Written].Op->has(OperationFlag::HasStreamAtHand) ||
        hasStreamParameter(Graph.root().code())) ||
      none_of(Op.Operands, IsCallers) || mayFollowWait(Root, Id) ||
      !mayGetNonBlocking())
    return;
  NodeId Blamed = Id;
  while (!hasStream(Root, Blamed))
    Blamed = Graph.instanceOf(Blamed).Call;
  if (const std::optional<CommonCaller> Here =
          CommonCaller::of(Fixes, Root, Blamed, Blamed))
    warn(*Here, Id, NoId);
}

/// For a wait for the default stream, in a root that gives it no work.
void StreamAuditor::reportWaitForDefault(NodeId Wait) {
  const NodeId Work =
      findNeighbor(Root, Wait, &Node::Predecessors, [&](NodeId Id) {
        return queuesWork(Root, Id) && mayPassDefault(Id) &&
               Handles.stream(Id).From == LikelyHandle::Given;
      });
  const std::optional<CommonCaller> Here =
      Work == NoId ? std::nullopt : CommonCaller::of(Fixes, Root, Wait, Work);
  if (Here)
    Fixes.warn(Here->Body,
               {Here->locate(Wait),
                "this waits for the default stream, in code that works on "
                "another; it does not wait for a non-blocking one",
                {Fixes.note(Root, Work, "the work is queued here")}});
}

void StreamAuditor::run() {
  SmallVector<NodeId> Calls, DefaultWaits;
  bool HasStreams = false, HasForgetfulCalls = false;
  for (const NodeId Id : Graph.order()) {
    const Node &N = Graph[Id];
    if (!Root.InFlight.isLive(Id) || N.Op->has(OperationFlag::Inactive) ||
        (Root.InFlight.isRecorded(Id) && !Libraries.isUnbound(Id)))
      continue;
    if (N.Kind == OperationKind::Unknown &&
        N.Op->has(OperationFlag::OmitsStream))
      reportForgetfulCaller(Id);
    if (N.Kind == OperationKind::StreamSync && Handles.stream(Id).isDefault())
      DefaultWaits.push_back(Id);
    HasStreams |= N.Op->has(OperationFlag::NamesStream);
    HasForgetfulCalls |=
        N.Kind == OperationKind::Call && N.Op->has(OperationFlag::OmitsStream);
    if (!queuesWork(Root, Id))
      continue;
    Calls.push_back(Id);
    HasStreams |= Handles.stream(Id).isChosen();
    if (N.Op->has(OperationFlag::OmitsStream) || Libraries.isUnbound(Id))
      Forgetful[Id] = NoId;
  }
  if (all_of(Calls, [&](NodeId Id) { return Handles.stream(Id).isChosen(); }))
    for (const NodeId Wait : DefaultWaits)
      reportWaitForDefault(Wait);
  if (!Forgetful.empty())
    findEarlierWork();
  for (const NodeId Id : Calls) {
    if (Graph[Id].Op->find(Role::Context))
      Libraries.reportStaleBinding(Fixes, Id);
    // cuda-illegal-capture has more to say about those in a capture.
    if (reportOmission(Id) || Graph[Id].Kind == OperationKind::RecordEvent ||
        Root.Effects.captures().isInside(Id))
      continue;
    if (HasForgetfulCalls && Root.Effects[Id].IsWork && isOnSharedDefault(Id) &&
        reportForgetfulCaller(Id))
      continue;
    // A handle that is bound to the default stream is meant to be.
    if ((Forgetful.contains(Id) || (Handles.stream(Id).isDefault() &&
                                    !Graph[Id].Op->find(Role::Context))) &&
        !(HasStreams && reportAmongStreams(Id)))
      reportOnCallersMemory(Id);
  }
}

static void planForgottenStreams(FixPlanner &Fixes, RootAnalysis &Root) {
  StreamAuditor(Fixes, Root).run();
}

CheckPlan describeDefaultStream() {
  return {.Planners = {{Phase::ChangeStreams, planForgottenStreams}},
          .Switches = {"Fix"}};
}

} // namespace gsohc
