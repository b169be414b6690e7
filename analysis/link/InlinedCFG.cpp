//===- InlinedCFG.cpp - The control flow under one root -------------------===//

#include "analysis/link/InlinedCFG.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

/// How many activations a recursive function is taken to have.
static constexpr double RecursionWeight = 1000;

/// The copies that a large callee gets for calls with the same pointers.
static constexpr size_t EqualContextLimit = 8;

InlinedCFG::InlinedCFG(const Program &Linked, const Definition &Root,
                       const InliningPolicy &Policy)
    : Linked(Linked), Policy(Policy) {
  addInstance(Root, NoId);
  if (Root.isMain())
    for (const Definition *Initializer : Linked.initializers(Root))
      Entry = Instances[addInstance(*Initializer, NoId)].First;
  // The linker decides on their order, so none may count on another.
  auto UsingDevice =
      make_filter_range(drop_begin(Instances),
                        [](const Instance &I) { return I.Def->UsesDevice; });
  if (hasNItemsOrMore(UsingDevice, 2))
    for (Instance &I : UsingDevice)
      I.Inherited |= OperationFlag::Conditional;
  connect();
}

void InlinedCFG::connect() {
  for (Node &N : Nodes) {
    N.Successors.clear();
    N.Catcher = NoId;
  }
  for (SmallVector<NodeId, 1> &Calls : Callers)
    Calls.clear();
  // Each initializer goes on to the one before it, and the first to the root.
  for (InstanceId In = 1; In < Instances.size() && Instances[In].Call == NoId;
       ++In)
    Nodes[Instances[In].last()].Successors.push_back(Instances[In - 1].First);
  // Breadth first, so that the shallow calls are the ones with a context.
  for (NodeId Id = 0; Id < Nodes.size(); ++Id)
    addEdges(Id);
  for (Instance &I : Instances)
    if (I.Call != NoId)
      I.Inherited |=
          (Nodes[I.Call].Op->Flags &
           (OperationFlag::Parallel | OperationFlag::MovesOwnership)) |
          instanceOf(I.Call).Inherited;
  for (NodeId Id = 0; Id < Nodes.size(); ++Id)
    addThrowEdges(Id);
  rankNodes();
}

void InlinedCFG::prune(const BitVector &Executable) {
  if (all_of(Order, [&](NodeId Id) { return Executable.test(Id); }))
    return;
  for (Node &N : Nodes)
    if (N.Kind == OperationKind::Branch)
      erase_if(N.Successors, [&](NodeId Id) { return !Executable.test(Id); });
  rankNodes();
}

InstanceId InlinedCFG::addInstance(const Definition &Def, NodeId Call) {
  const InstanceId Id = Instances.size();
  Instances.push_back({&Def, static_cast<NodeId>(Nodes.size()), Call});
  Callers.emplace_back();
  for (const Operation &Op : Def.Code.Operations)
    Nodes.push_back({&Op, Id, Op.Kind});
  return LatestInstance[&Def] = Id;
}

/// Numbers are left out, as they decide no points-to set.
uint64_t InlinedCFG::originOf(InstanceId In, ValueId Id) const {
  const Instance &I = Instances[In];
  const Value &V = I.code().Values[Id];
  switch (V.Kind) {
  case ValueKind::Variable:
    // This wraps around for the result.
    if (const size_t Index = V.Immediate - Function::FirstParameter;
        Index < I.Origins.size())
      return I.Origins[Index];
    return hash_combine(In, V.Immediate);
  case ValueKind::Global:
  case ValueKind::Function:
    return hash_combine(V.Kind, I.Def->UnitIndex, V.Immediate);
  case ValueKind::Load:
    if (I.code().Values[V.Left].Kind == ValueKind::Variable)
      return originOf(In, V.Left);
    [[fallthrough]];
  case ValueKind::Offset:
  case ValueKind::Index:
  case ValueKind::Array:
  case ValueKind::Either:
  case ValueKind::Configured:
    return hash_combine(V.Kind, V.Immediate, originOf(In, V.Left));
  default:
    return 0;
  }
}

InstanceId InlinedCFG::instanceFor(const Definition &Callee, NodeId Call) {
  auto Share = [&](InstanceId Id) {
    Instances[Id].IsShared = true;
    Instances[Id].Inherited |= Nodes[Call].Op->Flags & OperationFlag::Parallel;
    return Id;
  };
  if (const InstanceId Latest = lookupId(LatestInstance, &Callee);
      Latest != NoId) {
    for (NodeId Up = Call; Up != NoId; Up = instanceOf(Up).Call)
      if (instanceOf(Up).Def == &Callee) {
        Instances[Nodes[Up].In].IsRecursive = true;
        return Share(Nodes[Up].In);
      }
    if (Nodes.size() >= Policy.NodeLimit) {
      IsPastLimit = true;
      Instances[Latest].Inherited |= OperationFlag::Conditional;
      return Share(Latest);
    }
  }
  if (Callee.Callees.empty())
    return addInstance(Callee, Call);

  SmallVector<uint64_t, 0> Origins;
  for (const Operand &O : Nodes[Call].Op->Operands)
    if (O.Use == Role::Argument)
      Origins.push_back(originOf(Nodes[Call].In, O.Value));
  if (Policy.isLarge(Callee)) {
    auto &Equal = EqualContexts[hash_combine(
        &Callee, hash_combine_range(Origins.begin(), Origins.end()))];
    if (Equal.size() >= EqualContextLimit &&
        Instances[Equal.back()].Def == &Callee)
      return Share(Equal.back());
    Equal.push_back(Instances.size());
  }
  const InstanceId Added = addInstance(Callee, Call);
  Origins.truncate(std::min<size_t>(Origins.size(), Callee.Code.NumParameters));
  Instances[Added].Origins = std::move(Origins);
  return Added;
}

bool InlinedCFG::addCallee(NodeId Call, const Definition &Callee) {
  const InlinedCallee Planned = Policy.find(Callee);
  if (Nodes[Call].Kind != OperationKind::Call ||
      any_of(Nodes[Call].Callees, [&](InstanceId Id) {
        return is_contained({&Callee, Planned.Summary}, Instances[Id].Def);
      }))
    return false;
  const bool IsSummedUp =
      Planned.Summary &&
      (!Planned.IsSpare || Nodes.size() >= InliningPolicy::CrowdedSize);
  const InstanceId Entered =
      instanceFor(IsSummedUp ? *Planned.Summary : Callee, Call);
  Nodes[Call].Callees.push_back(Entered);
  return true;
}

/// Whether a call is in the statement of a CUDA call, where it computes an
/// argument or checks the status.
static bool servesCudaCall(const gsohc::Function &Code, const Operation &Call) {
  if (Call.Statement == NoId ||
      Code.Statements[Call.Statement].Kind != StatementKind::Simple)
    return false;
  const ArrayRef<Operation> All = Code.Operations;
  auto HasCudaCall = [&](auto Neighbors) {
    const auto Found = find_if(Neighbors, [&](const Operation &Op) {
      return Op.Statement != Call.Statement || isCudaCall(Op.Kind);
    });
    return Found != Neighbors.end() && Found->Statement == Call.Statement;
  };
  return HasCudaCall(All.drop_front(&Call - All.data())) ||
         HasCudaCall(reverse(All.take_front(&Call - All.data())));
}

bool InlinedCFG::loseSightOf(NodeId Call) {
  const OperationKind Unseen =
      Linked.ignoresDoubts() &&
              servesCudaCall(instanceOf(Call).code(), *Nodes[Call].Op)
          ? OperationKind::Compute
          : OperationKind::Unknown;
  Nodes[Call].Callees.clear();
  return std::exchange(Nodes[Call].Kind, Unseen) != Unseen;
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

const Operand *InlinedCFG::argument(NodeId Call, VariableId Parameter) const {
  return Nodes[Call].Op->argument(Parameter - Function::FirstParameter);
}

bool InlinedCFG::isInDestructor(NodeId Id) const {
  for (; Id != NoId; Id = instanceOf(Id).Call)
    if (instanceOf(Id).Def->isDestructor())
      return true;
  return false;
}

void InlinedCFG::addCallEdges(NodeId Id) {
  const Operation &Op = *Nodes[Id].Op;
  if (Nodes[Id].Callees.empty() && !callsThroughPointer(Id)) {
    for (const Definition *Callee : Linked.callees(*instanceOf(Id).Def, Op))
      addCallee(Id, *Callee);
    if (Nodes[Id].Callees.empty())
      loseSightOf(Id);
  }
  for (const InstanceId Entered : Nodes[Id].Callees) {
    Callers[Entered].push_back(Id);
    Nodes[Id].Successors.push_back(Instances[Entered].First);
    Nodes[Instances[Entered].last()].Successors.push_back(Id + 1);
  }
  if (Nodes[Id].Callees.empty() ||
      Op.has(OperationFlag::Conditional | OperationFlag::Configured))
    Nodes[Id].Successors.push_back(Id + 1);
}

void InlinedCFG::addEdges(NodeId Id) {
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
    return addCallEdges(Id);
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

void InlinedCFG::rankNodes() {
  Order.clear();
  InCycle.clear();
  for (Node &N : Nodes) {
    N.Predecessors.clear();
    N.Rank = NoId;
  }
  NodeSet Visited(*this);
  // Last successor first, which ranks a loop's body before its exit.
  for (Node &N : Nodes)
    std::reverse(N.Successors.begin(), N.Successors.end());
  const InlinedCFG *const Whole = this;
  append_range(Order, make_second_range(post_order_ext(Whole, Visited)));
  for (Node &N : Nodes)
    std::reverse(N.Successors.begin(), N.Successors.end());
  std::reverse(Order.begin(), Order.end());
  for (auto [Rank, Id] : enumerate(Order)) {
    Nodes[Id].Rank = Rank;
    for (const NodeId Next : Nodes[Id].Successors)
      Nodes[Next].Predecessors.push_back(Id);
  }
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
  if (InCycle.empty()) {
    InCycle.resize(Nodes.size());
    for (auto Component = scc_begin(this); !Component.isAtEnd(); ++Component)
      if (Component.hasCycle())
        for (const NodeId Member : make_second_range(*Component))
          InCycle.set(Member);
  }
  return InCycle.test(Id);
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
