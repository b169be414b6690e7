//===- InlinedCFG.cpp - The control flow under one root -------------------===//

#include "analysis/link/InlinedCFG.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

/// How many activations a recursive function is taken to have.
static constexpr double RecursionWeight = 1000;

InlinedCFG::InlinedCFG(const Program &Linked, const Definition &Root,
                       const PointerCalls *Assumed)
    : Linked(Linked) {
  NodeId Entry = Instances[addInstance(Root, NoId)].First;
  if (Root.isMain())
    for (const Definition *Initializer : Linked.initializers(Root)) {
      const Instance &Added = Instances[addInstance(*Initializer, NoId)];
      Nodes[Added.last()].Successors.push_back(Entry);
      Entry = Added.First;
    }
  // Breadth first, so that the shallow calls are the ones with a context.
  for (NodeId Id = 0; Id < Nodes.size(); ++Id)
    addEdges(Id, Assumed);
  for (Instance &I : Instances)
    if (I.Call != NoId)
      I.Inherited |=
          (Nodes[I.Call].Op->Flags &
           (OperationFlag::Parallel | OperationFlag::MovesOwnership)) |
          instanceOf(I.Call).Inherited;
  for (NodeId Id = 0; Id < Nodes.size(); ++Id)
    addThrowEdges(Id);
  rankNodes(Entry);
}

InstanceId InlinedCFG::addInstance(const Definition &Def, NodeId Call) {
  const InstanceId Id = Instances.size();
  Instances.push_back({&Def, static_cast<NodeId>(Nodes.size()), Call});
  Callers.emplace_back();
  for (const Operation &Op : Def.Code.Operations)
    Nodes.push_back({&Op, Id, Op.Kind});
  return LatestInstance[&Def] = Id;
}

InstanceId InlinedCFG::instanceFor(const Definition &Callee, NodeId Call) {
  auto Share = [&](InstanceId Id) {
    Instances[Id].IsShared = true;
    Instances[Id].Inherited |= Nodes[Call].Op->Flags & OperationFlag::Parallel;
    return Id;
  };
  const auto Latest = LatestInstance.find(&Callee);
  if (Latest == LatestInstance.end())
    return addInstance(Callee, Call);
  for (NodeId Up = Call; Up != NoId; Up = instanceOf(Up).Call)
    if (instanceOf(Up).Def == &Callee) {
      Instances[Nodes[Up].In].IsRecursive = true;
      return Share(Nodes[Up].In);
    }
  if (Nodes.size() < InliningLimit)
    return addInstance(Callee, Call);
  Instances[Latest->second].Inherited |= OperationFlag::Conditional;
  return Share(Latest->second);
}

bool InlinedCFG::callsThroughPointer(NodeId Id) const {
  const Operand *Callee = Nodes[Id].Op->find(Role::Callee);
  return Nodes[Id].Op->Kind == OperationKind::Call && Callee &&
         instanceOf(Id).code().Values[Callee->Value].Kind !=
             ValueKind::Function;
}

std::optional<int64_t> InlinedCFG::settingAt(NodeId Id) const {
  const Operation &Op = *Nodes[Id].Op;
  return Op.selectsBuild() ? std::optional(Op.Immediate) : std::nullopt;
}

CallChain InlinedCFG::chainOf(NodeId Id) const {
  CallChain Chain;
  for (; Id != NoId; Id = instanceOf(Id).Call)
    Chain.push_back(Nodes[Id].Op);
  return Chain;
}

void InlinedCFG::addCallEdges(NodeId Id, const PointerCalls *Assumed) {
  const Operation &Op = *Nodes[Id].Op;
  ArrayRef<Definition *> Callees = Linked.callees(*instanceOf(Id).Def, Op);
  bool IsUnknown = Callees.empty();
  if (Assumed && callsThroughPointer(Id)) {
    const auto It = Assumed->find(chainOf(Id));
    IsUnknown = It != Assumed->end() && It->second.IsUnknown;
    if (It != Assumed->end() && !IsUnknown)
      Callees = It->second.Known;
  }
  for (const Definition *Callee : Callees) {
    const InstanceId Entered = instanceFor(*Callee, Id);
    Callers[Entered].push_back(Id);
    Nodes[Id].Callees.push_back(Entered);
    Nodes[Id].Successors.push_back(Instances[Entered].First);
    Nodes[Instances[Entered].last()].Successors.push_back(Id + 1);
  }
  if (IsUnknown)
    Nodes[Id].Kind = OperationKind::Unknown;
  if (Callees.empty() ||
      Op.has(OperationFlag::Conditional | OperationFlag::Configured))
    Nodes[Id].Successors.push_back(Id + 1);
}

void InlinedCFG::addEdges(NodeId Id, const PointerCalls *Assumed) {
  const Operation &Op = *Nodes[Id].Op;
  switch (Op.Kind) {
  case OperationKind::Return:
  case OperationKind::Throw:
  case OperationKind::Exit:
    return;
  case OperationKind::Branch:
    for (const OperationId Target : Op.Targets)
      Nodes[Id].Successors.push_back(instanceOf(Id).First + Target);
    return;
  case OperationKind::Call:
    return addCallEdges(Id, Assumed);
  default:
    Nodes[Id].Successors.push_back(Id + 1);
  }
}

void InlinedCFG::addThrowEdges(NodeId Id) {
  Node &Thrower = Nodes[Id];
  if ((Thrower.Kind != OperationKind::Throw &&
       Thrower.Kind != OperationKind::Unknown &&
       !Thrower.Op->has(OperationFlag::MayThrow)) ||
      Thrower.Op->has(OperationFlag::ChecksStatus))
    return;
  SmallSetVector<NodeId, 8> Frames;
  Frames.insert(Id);
  for (size_t I = 0; I < Frames.size(); ++I) {
    const Node &Frame = Nodes[Frames[I]];
    if (Frame.Op->has(OperationFlag::NeverThrows))
      continue;
    if (Frame.Op->Handler != NoId) {
      Thrower.Catcher = Instances[Frame.In].First + Frame.Op->Handler;
      Thrower.Successors.push_back(Thrower.Catcher);
      continue;
    }
    Frames.set_union(Callers[Frame.In]);
    // Unseen callers may catch it, but are not taken to survive exhaustion.
    if (Frame.In == 0 && isOpen() && Thrower.Catcher == NoId &&
        !Thrower.Op->has(OperationFlag::OnExhaustion))
      Thrower.Catcher = root().last();
  }
}

/// Also adds the predecessors, in the order in which the search meets the
/// edges. llvm::post_order would show only the nodes.
void InlinedCFG::rankNodes(NodeId Entry) {
  BitVector Visited(Nodes.size());
  SmallVector<std::pair<NodeId, unsigned>> Path{{Entry, 0}};
  Visited.set(Entry);
  while (!Path.empty()) {
    auto &[Id, Done] = Path.back();
    if (Done == Nodes[Id].Successors.size()) {
      Order.push_back(Id);
      Path.pop_back();
      continue;
    }
    // Last successor first, which ranks a loop's body before its exit.
    const NodeId Next = Nodes[Id].Successors.rbegin()[Done++];
    Nodes[Next].Predecessors.push_back(Id);
    if (!Visited.test(Next)) {
      Visited.set(Next);
      Path.emplace_back(Next, 0);
    }
  }
  std::reverse(Order.begin(), Order.end());
  for (auto [Rank, Id] : enumerate(Order))
    Nodes[Id].Rank = Rank;
}

/// The innermost statement that repeats or contains the operation. The start
/// and the end of a loop run no more often than what is around it.
static StatementId scopeOf(const Function &Code, const Operation &Op) {
  if (Op.Statement == NoId)
    return NoId;
  const Statement &S = Code.Statements[Op.Statement];
  return S.EndMark != NoId && Op.Weight <= Code.Operations[S.EndMark].Weight
             ? S.Parent
             : Op.Statement;
}

/// How often the facts take a loop to run.
static double guessedTrips(const Function &Code, const Statement &Loop) {
  const OperationId Inside = std::next(&Loop)->EndMark;
  return Inside == NoId || Loop.EndMark == NoId
             ? UnknownTripCount
             : double(Code.Operations[Inside].Weight) /
                   Code.Operations[Loop.EndMark].Weight;
}

void InlinedCFG::weigh(
    function_ref<std::optional<int64_t>(InstanceId, ValueId)> Evaluate) {
  for (auto [In, I] : enumerate(Instances)) {
    const double Calls = (I.Call == NoId ? 1 : weight(I.Call)) *
                         (I.IsRecursive ? RecursionWeight : 1);
    // For each statement, what to multiply the guesses of the facts by.
    SmallVector<double> Factors;
    auto FactorOf = [&](StatementId Id) {
      return Id == NoId ? Calls : Factors[Id];
    };
    for (const Statement &S : I.code().Statements) {
      Factors.push_back(FactorOf(S.Parent));
      if (S.Bound && !S.Bound->Test.empty() && !S.RunsOnce)
        if (const std::optional<int64_t> Trips = Evaluate(In, S.Bound->Value))
          Factors.back() *=
              std::max<double>(*Trips, 1) / guessedTrips(I.code(), S);
    }
    for (const NodeId Id : seq_inclusive(I.First, I.last()))
      Nodes[Id].Weight =
          Nodes[Id].Op->Weight * FactorOf(scopeOf(I.code(), *Nodes[Id].Op));
  }
}

BitVector InlinedCFG::reach(ArrayRef<NodeId> Seeds,
                            SmallVector<NodeId, 2> Node::*Edges,
                            NodeId End) const {
  BitVector Reached(Nodes.size());
  SmallVector<NodeId> Worklist(Seeds);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (Reached.test(Id))
      continue;
    Reached.set(Id);
    if (Id != End)
      append_range(Worklist, Nodes[Id].*Edges);
  }
  return Reached;
}

bool InlinedCFG::isInCycle(NodeId Id) const {
  return reach(Nodes[Id].Predecessors, &Node::Predecessors).test(Id);
}

NodeId InlinedCFG::inUserCode(NodeId Id) const {
  while (!instanceOf(Id).code().isUserCode() && instanceOf(Id).Call != NoId)
    Id = instanceOf(Id).Call;
  return Id;
}

NodeId InlinedCFG::ancestorIn(NodeId Id, InstanceId In) const {
  // An instance is always added after the one that calls it.
  while (Id != NoId && Nodes[Id].In > In)
    Id = instanceOf(Id).Call;
  return Id != NoId && Nodes[Id].In == In ? Id : NoId;
}

} // namespace gsohc
