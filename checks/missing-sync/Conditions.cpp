//===- Conditions.cpp - What decides whether a node runs ------------------===//

#include "checks/missing-sync/Conditions.h"

using namespace llvm;

namespace gsohc {

Conditions::Conditions(const Context &Ctx)
    : Ctx(Ctx), Dominators(Ctx.G.size(), NoId), Arms(Ctx.G.size(), NoId) {
  const Graph &G = Ctx.G;
  // One pass is enough, as an edge back to the head of a loop changes nothing.
  for (const NodeId Id : G.order()) {
    if (Id != G.entry() && Dominators[Id] == NoId)
      continue;
    if (Id != G.entry())
      Arms[Id] = isArm(Id) ? Id : Arms[Dominators[Id]];
    for (const NodeId Next : Ctx.F.successors(Id)) {
      if (G[Next].Rank <= G[Id].Rank)
        continue;
      NodeId &Common = Dominators[Next];
      for (NodeId Other = Id; Common != NoId && Common != Other;) {
        NodeId &Later = G[Common].Rank > G[Other].Rank ? Common : Other;
        Later = Dominators[Later];
      }
      if (Common == NoId)
        Common = Id;
    }
  }
}

const Statement *Conditions::loopOf(NodeId Branch) const {
  const StatementId In = Ctx.G[Branch].Op->Statement;
  const ArrayRef<Statement> Text = Ctx.G.instanceOf(Branch).code().Statements;
  return In < Text.size() && Text[In].Kind == StatementKind::Loop ? &Text[In]
                                                                  : nullptr;
}

bool Conditions::isArm(NodeId Id) const {
  const Graph &G = Ctx.G;
  const NodeId Branch = Dominators[Id];
  const auto Arrivals = count_if(G[Id].Predecessors, [&](NodeId From) {
    return G[From].Rank < G[Id].Rank && Ctx.F.isLive(From);
  });
  if (Arrivals != 1 || G[Branch].Kind != OperationKind::Branch ||
      !G.instanceOf(Branch).code().isUserCode() ||
      Ctx.F.successors(Branch).size() < 2)
    return false;
  // Every loop is left in the end.
  const Statement *Loop = loopOf(Branch);
  return !Loop || (!Loop->RunsOnce && Id == G[Branch].Successors.front());
}

/// Whether the node's statement has read the program's arguments or its
/// environment.
static bool followsParsing(const Context &Ctx, NodeId Id) {
  const Graph &G = Ctx.G;
  for (NodeId At = Id; At > G.instanceOf(Id).First &&
                       G[At - 1].Op->Statement == G[Id].Op->Statement;
       --At)
    if (!Ctx.E[At - 1].Host.of(Memory::Static).empty())
      return true;
  return false;
}

/// What the runtime says about a device is no input: it may make a wait
/// needless.
bool Conditions::isInput(ObjectId Variable) const {
  const std::optional<NodeId> Writer = Ctx.T.writerOf(Variable);
  if (!Writer)
    return Ctx.M[Variable].In == 0;
  if (*Writer == NoId)
    return false;
  const Operand *Stored = Ctx.T.storedBy(*Writer, Variable);
  if (!Stored)
    return Ctx.G[*Writer].Kind == OperationKind::Unknown;
  Footprint Read;
  return !Ctx.T.addLoads(Ctx.G[*Writer].In, Stored->Value, Read) &&
         followsParsing(Ctx, *Writer);
}

bool Conditions::trace(ObjectId Id, Origins &From) const {
  if (!From.insert(Id))
    return true;
  const Object &Variable = Ctx.M[Id];
  const NodeId Writer = Ctx.T.writerOf(Id).value_or(NoId);
  const Operand *Stored = Writer == NoId ? nullptr : Ctx.T.storedBy(Writer, Id);
  return (isInput(Id) ||
          (Stored && trace(Ctx.G[Writer].In, Stored->Value, From))) &&
         Variable.In != NoId && !Variable.IsEscaped &&
         Variable.Cells.size() == 1;
}

bool Conditions::trace(InstanceId In, ValueId Id, Origins &From) const {
  if (Id == NoId)
    return true;
  const Value &V = Ctx.G.instance(In).code().Values[Id];
  if (V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber) {
    const Contents Address = Ctx.M.evaluate(In, V.Left);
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

bool Conditions::queuesWork(NodeId LoopTest) const {
  const Graph &G = Ctx.G;
  const StatementId First = G[LoopTest].Op->Statement,
                    End = loopOf(LoopTest)->AfterLast;
  return any_of(Ctx.F.work(), [&](NodeId Work) {
    const NodeId Here = G.ancestorIn(Work, G[LoopTest].In);
    return Here != NoId && G[Work].Kind != OperationKind::RecordEvent &&
           G[Here].Op->Statement >= First && G[Here].Op->Statement < End;
  });
}

Condition Conditions::describe(NodeId Arm) const {
  const NodeId Branch = Dominators[Arm];
  const Node &N = Ctx.G[Branch];
  const gsohc::Function &Code = Ctx.G.instanceOf(Branch).code();
  const Statement *Loop = loopOf(Branch);
  Condition Found{.Arm = Arm,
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
  // The cases of a switch may be all that there are.
  const bool IsSwitch =
      N.Op->Statement < Code.Statements.size() &&
      Code.Statements[N.Op->Statement].Kind == StatementKind::Switch;
  Found.IsFree = trace(N.In, Tested, Found.From) && !IsSwitch &&
                 (!Loop || MayBeSkipped) &&
                 any_of(Found.From, [&](ObjectId Id) { return isInput(Id); });
  if (Found.IsFree)
    Found.Term = Ctx.T.of(Branch, Tested);
  return Found;
}

SmallVector<const Condition *> Conditions::of(NodeId Id) const {
  SmallVector<const Condition *> Found;
  for (NodeId Arm = Arms[Id]; Arm != NoId; Arm = Arms[Dominators[Arm]]) {
    if (Ctx.G.ancestorIn(Id, Ctx.G[Arm].In) == NoId)
      continue;
    auto [It, IsNew] = Described.try_emplace(Arm);
    if (IsNew)
      It->second = describe(Arm);
    Found.push_back(&It->second);
  }
  return Found;
}

} // namespace gsohc
