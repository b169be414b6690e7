//===- Conditions.cpp - What decides whether a node runs ------------------===//

#include "analysis/flow/Conditions.h"
#include "analysis/link/Dominators.h"

using namespace llvm;

namespace gsohc {

Conditions::Conditions(const RootAnalysis &Root)
    : Root(Root),
      Dominators(findImmediateDominators(
          Root.Graph, [&](NodeId Id) { return Root.InFlight.successors(Id); })),
      Arms(Root.Graph.size(), NoId) {
  for (const NodeId Id : Root.Graph.order())
    if (Dominators[Id] != NoId)
      Arms[Id] = isArm(Id) ? Id : Arms[Dominators[Id]];
}

const Statement *Conditions::loopOf(NodeId Branch) const {
  const StatementId In = Root.Graph[Branch].Op->Statement;
  const ArrayRef<Statement> Text =
      Root.Graph.instanceOf(Branch).code().Statements;
  return In < Text.size() && Text[In].Kind == StatementKind::Loop ? &Text[In]
                                                                  : nullptr;
}

bool Conditions::isArm(NodeId Id) const {
  const InlinedCFG &Graph = Root.Graph;
  const NodeId Branch = Dominators[Id];
  const auto Arrivals = count_if(Graph[Id].Predecessors, [&](NodeId From) {
    return Graph[From].Rank < Graph[Id].Rank && Root.InFlight.isLive(From);
  });
  if (Arrivals != 1 || Graph[Branch].Kind != OperationKind::Branch ||
      !Graph.instanceOf(Branch).code().isUserCode() ||
      Root.InFlight.successors(Branch).size() < 2)
    return false;
  // Every loop is left in the end, also one that fills an array and has no
  // text.
  const Statement *Loop = loopOf(Branch);
  if (Loop)
    return !Loop->RunsOnce && Id == Graph[Branch].Successors.front();
  return Id == Graph[Branch].Successors.front() ||
         none_of(Graph[Branch].Predecessors, [&](NodeId From) {
           return Graph[From].Rank > Graph[Branch].Rank &&
                  Root.InFlight.isLive(From);
         });
}

/// Whether the node's statement has read the program's arguments or its
/// environment.
static bool followsParsing(const RootAnalysis &Root, NodeId Id) {
  const InlinedCFG &Graph = Root.Graph;
  for (NodeId At = Id; At > Graph.instanceOf(Id).First &&
                       Graph[At - 1].Op->Statement == Graph[Id].Op->Statement;
       --At)
    if (!Root.Effects[At - 1].Host.of(PointsTo::Static).empty())
      return true;
  return false;
}

/// What the runtime says about a device is no input: it may make a wait
/// needless.
bool Conditions::isInput(ObjectId Variable) const {
  const std::optional<NodeId> Writer = Root.Values.writerOf(Variable);
  if (!Writer)
    return Root.Memory[Variable].In == 0;
  if (*Writer == NoId)
    return false;
  const Operand *Stored = Root.Values.storedBy(*Writer, Variable);
  if (!Stored)
    return Root.Graph[*Writer].Kind == OperationKind::Unknown;
  Footprint Read;
  return !Root.Values.addLoads(Root.Graph[*Writer].In, Stored->Value, Read) &&
         followsParsing(Root, *Writer);
}

bool Conditions::trace(ObjectId Id, Origins &From) const {
  if (!From.insert(Id))
    return true;
  const Object &Variable = Root.Memory[Id];
  const NodeId Writer = Root.Values.writerOf(Id).value_or(NoId);
  const Operand *Stored =
      Writer == NoId ? nullptr : Root.Values.storedBy(Writer, Id);
  return (isInput(Id) ||
          (Stored && trace(Root.Graph[Writer].In, Stored->Value, From))) &&
         Variable.In != NoId && !Variable.IsEscaped &&
         Variable.Cells.size() == 1;
}

bool Conditions::trace(InstanceId In, ValueId Id, Origins &From) const {
  if (Id == NoId)
    return true;
  const Value &V = Root.Graph.instance(In).code().Values[Id];
  if (V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber) {
    const Contents Address = Root.Memory.evaluate(In, V.Left);
    bool IsSettled = Address.Places.size() == 1;
    for (const Place &P : Address.Places)
      IsSettled &= trace(P.Object, From) && P.isExact();
    return IsSettled;
  }
  const bool Left = trace(In, V.Left, From), Right = trace(In, V.Right, From);
  return Left && Right &&
         !is_contained(
             {ValueKind::Number, ValueKind::Foreign, ValueKind::Either},
             V.Kind);
}

const Origins &Conditions::problemSizes() const {
  if (ProblemSizes)
    return *ProblemSizes;
  ProblemSizes.emplace();
  const InlinedCFG &Graph = Root.Graph;
  for (const NodeId Work : Root.InFlight.work())
    for (const Operand &O : Graph[Work].Op->Operands)
      trace(Graph[Work].In, O.Size, *ProblemSizes);
  // These have no operands for their sizes, but follow the reads for them.
  for (const NodeId Id : Graph.order()) {
    if (Graph[Id].Kind != OperationKind::Allocate &&
        Graph[Id].Kind != OperationKind::Launch)
      continue;
    const NodeId Written = Graph.inUserCode(Id);
    for (NodeId At = Written;
         At > Graph.instanceOf(Written).First &&
         Graph[At].Op->Statement == Graph[Written].Op->Statement;
         --At)
      for (const Access &A : Root.Effects[At].Host)
        if (!A.Writes)
          trace(A.object(), *ProblemSizes);
  }
  return *ProblemSizes;
}

bool Conditions::queuesWork(NodeId LoopTest) const {
  const InlinedCFG &Graph = Root.Graph;
  const StatementId First = Graph[LoopTest].Op->Statement,
                    End = loopOf(LoopTest)->AfterLast;
  return any_of(Root.InFlight.work(), [&](NodeId Work) {
    const NodeId Here = Graph.ancestorIn(Work, Graph[LoopTest].In);
    return Here != NoId && Graph[Work].Kind != OperationKind::RecordEvent &&
           Graph[Here].Op->Statement >= First &&
           Graph[Here].Op->Statement < End;
  });
}

Condition Conditions::describe(NodeId Arm) const {
  const NodeId Branch = Dominators[Arm];
  const Node &N = Root.Graph[Branch];
  const gsohc::Function &Code = Root.Graph.instanceOf(Branch).code();
  const Statement *Loop = loopOf(Branch);
  Condition Found{.Arm = Arm,
                  .Branch = Branch,
                  .Holds = Arm == N.Successors.front(),
                  .EntersLoop = Loop != nullptr};
  const Operand *Test = N.Op->find(Role::Tested);
  if (!Test)
    return Found;

  // A loop that only waits is there for work that has been queued, so it runs.
  const bool MayBeSkipped = Loop && Loop->Bound && queuesWork(Branch);
  ValueId Tested = MayBeSkipped ? Loop->Bound->Value : Test->Value;
  for (; !Loop && Code.Values[Tested].Kind == ValueKind::IsZero;
       Tested = Code.Values[Tested].Left)
    Found.Holds = !Found.Holds;
  Found.Tested = Tested;
  // The cases of a switch may be all that there are.
  const bool IsSwitch =
      N.Op->Statement < Code.Statements.size() &&
      Code.Statements[N.Op->Statement].Kind == StatementKind::Switch;
  Found.IsFree = trace(N.In, Tested, Found.From) && !IsSwitch &&
                 (!Loop || MayBeSkipped) &&
                 any_of(Found.From, [&](ObjectId Id) { return isInput(Id); });
  if (Found.IsFree)
    Found.Term = Root.Values.of(Branch, Tested);
  return Found;
}

SmallVector<const Condition *> Conditions::of(NodeId Id) const {
  SmallVector<const Condition *> Found;
  for (NodeId Arm = Arms[Id]; Arm != NoId; Arm = Arms[Dominators[Arm]]) {
    if (Root.Graph.ancestorIn(Id, Root.Graph[Arm].In) == NoId)
      continue;
    auto [It, IsNew] = Described.try_emplace(Arm);
    if (IsNew)
      It->second = describe(Arm);
    Found.push_back(&It->second);
  }
  return Found;
}

} // namespace gsohc
