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
        Handles(Root.InFlight.handles()), Unbound(Fixes.program(), Root) {}

  void run();

private:
  void findEarlierWork();
  bool reportOmission(NodeId Id);
  bool reportForgetfulCaller(NodeId Id);
  void reportAmongStreams(NodeId Id);
  bool isOnSharedDefault(NodeId Id) const;
  bool mayGetNonBlocking();
  NodeId findRival(NodeId Id);
  void warn(const CommonCaller &Here, NodeId Id, NodeId Neighbor);

  FixPlanner &Fixes;
  RootAnalysis &Root;
  const InlinedCFG &Graph;
  const LikelyHandles &Handles;
  UnboundHandles Unbound;
  /// Each call without a stream, and work on one whose memory it goes on with.
  DenseMap<NodeId, NodeId> Forgetful;
  DenseSet<NodeId> BehindKernel;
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
      if (Root.Effects[Id].Ordered.conflictsWith(Root.Effects[Work].Ordered))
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
  // The legacy stream is the usual way to join a whole array of streams.
  bool AreInScope = false;
  findCandidates(*Here, Id, AreInScope);
  if (AreInScope || Earlier == NoId || Handles.stream(Earlier).IsNonBlocking ||
      Graph.weight(Earlier) <= Graph.weight(Id))
    warn(*Here, Id, Earlier);
  return true;
}

/// Whether the stream is the default one, or a static object that stands for
/// it.
bool StreamAuditor::isOnSharedDefault(NodeId Id) const {
  const LikelyHandle &Stream = Handles.stream(Id);
  if (Stream.From != LikelyHandle::Given || Stream.Term == NoId ||
      Root.Values.shape(Stream.Term).Kind != ValueKind::Load)
    return Stream.isDefault();
  const Value &Holder =
      Root.Values.shape(Root.Values.base(Root.Values.shape(Stream.Term).Left));
  return Holder.Kind == ValueKind::Variable &&
         Root.Memory[Holder.Immediate].In == NoId;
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
    if (!usesStream(Graph[Work]))
      return false;
    const LikelyHandle &Stream = Handles.stream(Work);
    return (Stream.IsNonBlocking ||
            (Stream.From == LikelyHandle::Given && mayGetNonBlocking())) &&
           IsOnBuffer(Work);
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
void StreamAuditor::reportAmongStreams(NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  if (Op.find(Role::Context) && !Forgetful.contains(Id))
    return;
  const NodeId Neighbor = findRival(Id);
  if (Neighbor == NoId)
    return;

  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Id, hasStream(Root, Id) ? Id : Neighbor);
  if (!Here)
    return;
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
}

void StreamAuditor::run() {
  SmallVector<NodeId> Calls;
  bool HasStreams = false, HasForgetfulCalls = false;
  for (const NodeId Id : Graph.order()) {
    const Node &N = Graph[Id];
    if (!Root.InFlight.isLive(Id) || N.Op->has(OperationFlag::Inactive) ||
        Root.InFlight.isRecorded(Id))
      continue;
    if (N.Kind == OperationKind::Unknown &&
        N.Op->has(OperationFlag::OmitsStream))
      reportForgetfulCaller(Id);
    HasStreams |= N.Op->has(OperationFlag::NamesStream);
    HasForgetfulCalls |=
        N.Kind == OperationKind::Call && N.Op->has(OperationFlag::OmitsStream);
    if (!queuesWork(Root, Id))
      continue;
    Calls.push_back(Id);
    HasStreams |= Handles.stream(Id).isChosen();
    if (N.Op->has(OperationFlag::OmitsStream) || Unbound.isUsedBy(Id))
      Forgetful[Id] = NoId;
  }
  if (!Forgetful.empty())
    findEarlierWork();
  for (const NodeId Id : Calls) {
    if (Graph[Id].Op->find(Role::Context))
      reportStaleBinding(Fixes, Root, Id);
    // cuda-illegal-capture has more to say about those in a capture.
    if (reportOmission(Id) || Graph[Id].Kind == OperationKind::RecordEvent ||
        Root.Effects.captures().isInside(Id))
      continue;
    if (HasForgetfulCalls && Root.Effects[Id].IsWork && isOnSharedDefault(Id) &&
        reportForgetfulCaller(Id))
      continue;
    if (HasStreams &&
        (Handles.stream(Id).isDefault() || Forgetful.contains(Id)))
      reportAmongStreams(Id);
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
