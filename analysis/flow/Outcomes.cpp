//===- Outcomes.cpp - What a failure leads to -----------------------------===//

#include "analysis/flow/Outcomes.h"
#include "analysis/flow/Liveness.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Sums up the nodes of one handler, in the order in which they run.
class Summarizer {
public:
  Summarizer(const InlinedCFG &Graph, const PointsTo &Memory,
             const EffectAnalysis &Effects, ArrayRef<NodeId> Handler,
             StatusHolders &Status)
      : Graph(Graph), Memory(Memory), Effects(Effects), Handler(Handler),
        Status(Status) {}

  void addAction(NodeId At);
  void addWrites(NodeId At, function_ref<bool(ObjectId)> Survives);
  template <typename... Parts> void mix(const Parts &...Added) {
    Result.Identity = hash_combine(Result.Identity, Added...);
  }
  void addCondition(NodeId Branch);

  Outcome Result;

private:
  std::optional<hash_code> describe(InstanceId In, ValueId Id) const;
  void mixValue(NodeId At, ValueId Id);
  void mixOperands(NodeId At);
  void mixPlaces(InstanceId In, ValueId Id);
  void mixFiles(NodeId Report);
  bool isMadeHere(ObjectId Id) const;
  bool isInDestructor(NodeId At) const;
  bool isOwn(ObjectId Id) const {
    return Id == PointsTo::Static || is_contained(Handler, Memory[Id].Creator);
  }

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  ArrayRef<NodeId> Handler;
  StatusHolders &Status;
};

} // namespace

/// Fails unless the value rests on constants and the status alone.
std::optional<hash_code> Summarizer::describe(InstanceId In, ValueId Id) const {
  if (Id == NoId)
    return hash_value(Id);
  const Value &V = Graph.instance(In).code().Values[Id];
  if (V.Kind == ValueKind::LoadNumber)
    if (const Sense Held = Status.sense(In, Id);
        Held == Sense::NonZeroOnFailure || Held == Sense::ZeroOnFailure)
      return hash_combine(V.Kind, Held);
  if (const std::optional<int64_t> Number =
          Memory.evaluate(In, Id).asConstant())
    return hash_combine(ValueKind::Constant, *Number);
  if (V.Kind == ValueKind::Configured && V.Immediate != 0)
    return hash_combine(V.Kind, V.Immediate);
  if (V.Left == NoId || V.Kind == ValueKind::Either)
    return std::nullopt;
  const std::optional<hash_code> Left = describe(In, V.Left),
                                 Right = describe(In, V.Right);
  if (!Left || !Right)
    return std::nullopt;
  return hash_combine(V.Kind, V.Immediate, *Left, *Right);
}

/// A value that is not understood is like no other.
void Summarizer::mixValue(NodeId At, ValueId Id) {
  mix(describe(Graph[At].In, Id).value_or(hash_value(At)));
}

/// Follows a parameter back to the argument that it stands for.
static std::pair<InstanceId, ValueId> argumentOf(const InlinedCFG &Graph,
                                                 InstanceId In, ValueId Id) {
  const Instance &Callee = Graph.instance(In);
  const std::vector<Value> &Values = Callee.code().Values;
  const Value &V = Values[Id];
  if ((V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber) &&
      Values[V.Left].Kind == ValueKind::Variable && Callee.Call != NoId &&
      !Callee.IsShared) {
    VariableId Parameter = gsohc::Function::FirstParameter;
    for (const Operand &O : Graph[Callee.Call].Op->Operands)
      if (O.Use == Role::Argument && Parameter++ == Values[V.Left].Immediate)
        return argumentOf(Graph, Graph[Callee.Call].In, O.Value);
  }
  return {In, Id};
}

/// The variable that a value is computed from, or NoId.
static VariableId baseOf(const gsohc::Function &Code, ValueId Id) {
  while (Code.Values[Id].Left != NoId)
    Id = Code.Values[Id].Left;
  const Value &V = Code.Values[Id];
  return V.Kind == ValueKind::Variable ? V.Immediate : NoId;
}

/// Whether the object begins its life in the handler.
bool Summarizer::isMadeHere(ObjectId Id) const {
  const Object &Held = Memory[Id];
  if (Held.In == NoId)
    return isOwn(Id);
  if (Graph.ancestorIn(Handler.front(), Held.In) == NoId)
    return true;
  const Instance &Owner = Graph.instance(Held.In);
  for (const NodeId At : seq_inclusive(Owner.First, Owner.last()))
    for (const Operand &O : Graph[At].Op->Operands)
      if (baseOf(Owner.code(), O.Value) == Held.Variable)
        return is_contained(Handler, At) &&
               Held.Variable > Owner.code().NumParameters;
  return false;
}

void Summarizer::mixPlaces(InstanceId In, ValueId Id) {
  for (const Place &P : Memory.evaluate(In, Id).Places)
    if (!isMadeHere(P.Object))
      mix(P.Object, P.Offset);
}

/// Mixes in what a call is given. A variable is known by its place, as nothing
/// may change what a handler reads.
void Summarizer::mixOperands(NodeId At) {
  for (const Operand &O : Graph[At].Op->Operands) {
    if (O.Use == Role::Result)
      continue;
    const auto [In, Id] = argumentOf(Graph, Graph[At].In, O.Value);
    const Definition &Owner = *Graph.instance(In).Def;
    const Value &V = Owner.Code.Values[Id];
    if (V.Kind == ValueKind::Function)
      mix(Owner.Owner.Symbols[V.Immediate].Name);
    else if (V.Kind == ValueKind::Literal)
      mix(V.Immediate);
    else if (const std::optional<hash_code> Known = describe(In, Id))
      mix(*Known);
    else if (V.Kind == ValueKind::LoadNumber)
      mixPlaces(In, V.Left);
    else if (Memory.evaluate(In, Id).Places.empty())
      mix(At);
    else
      mixPlaces(In, Id);
  }
}

/// A report may say anything, but one that goes to a file of the program's
/// changes that file.
void Summarizer::mixFiles(NodeId Report) {
  const gsohc::Function &Code = Graph.instanceOf(Report).code();
  for (const Operand &O : Graph[Report].Op->Operands) {
    // The call updates the buffer that the stream points to, if it has one.
    const Value &Buffer = Code.Values[O.Value];
    if (O.Use != Role::Updates || Buffer.Kind != ValueKind::Either ||
        Code.Values[Buffer.Left].Kind != ValueKind::LoadNumber)
      continue;
    const ValueId Stream = Code.Values[Buffer.Left].Left;
    // A standard stream is a temporary.
    if (const VariableId Base = baseOf(Code, Stream);
        Base != NoId && Code.Variables[Base].empty())
      continue;
    for (const Place &P : Memory.evaluate(Graph[Report].In, Stream).Places)
      if (P.Object != PointsTo::Unknown && !isMadeHere(P.Object))
        mix(P.Object);
  }
}

/// A test of a global is the same wherever it stands, as nothing may change
/// what a handler reads.
void Summarizer::addCondition(NodeId Branch) {
  const Node &N = Graph[Branch];
  const gsohc::Function &Code = Graph.instanceOf(Branch).code();
  if (N.Kind != OperationKind::Branch || N.Successors.size() < 2 ||
      !Code.isUserCode() || N.Op->selectsBuild())
    return;
  const Operand *Tested = N.Op->find(Role::Tested);
  if (!Tested)
    return mix(N.Op);
  if (Memory.evaluate(Branch, Role::Tested).asConstant())
    return;
  const Value *V = &Code.Values[Tested->Value];
  for (; V->Kind == ValueKind::IsZero; V = &Code.Values[V->Left])
    mix(V->Kind);
  if (V->Kind == ValueKind::LoadNumber &&
      Code.Values[V->Left].Kind == ValueKind::Global)
    return mix(Memory.evaluate(N.In, V->Left).Places.front().Object);
  mixValue(Branch, Tested->Value);
}

bool Summarizer::isInDestructor(NodeId At) const {
  for (; is_contained(Handler, Graph.instanceOf(At).Call);
       At = Graph.instanceOf(At).Call)
    if (Graph.instanceOf(At).Def->isDestructor() &&
        Graph.instanceOf(At).code().isUserCode())
      return true;
  return false;
}

void Summarizer::addAction(NodeId At) {
  const Node &N = Graph[At];
  // A loop computes something, rather than reports it.
  if (Graph.weight(At) > Graph.weight(Handler.front()) &&
      Graph.instanceOf(At).code().isUserCode())
    mix(N.Op);
  switch (N.Kind) {
  case OperationKind::Exit:
    mix(N.Kind, N.Op->has(OperationFlag::Abrupt));
    if (const Operand *Code = N.Op->find(Role::Tested))
      mixValue(At, Code->Value);
    return;
  case OperationKind::Throw:
    if (N.Op->has(OperationFlag::OnExhaustion))
      return;
    mix(N.Kind, N.Op->Immediate);
    // The exception may carry a code.
    for (const NodeId Id : Handler)
      if (Graph[Id].In == N.In && Graph[Id].Op->Statement == N.Op->Statement)
        for (const Operand &O : Graph[Id].Op->Operands)
          if (const auto Known = describe(N.In, O.Value);
              Known && (O.Use == Role::Argument || O.Use == Role::Stored ||
                        O.Use == Role::Captured))
            mix(*Known);
    return;
  case OperationKind::Output:
    if (!N.Op->has(OperationFlag::Prints) || isInDestructor(At)) {
      mix(N.Op);
      return mixOperands(At);
    }
    mixFiles(At);
    if (any_of(Handler, [&](NodeId Id) {
          return Graph[Id].Kind == OperationKind::Exit &&
                 (Graph[Id].Op->has(OperationFlag::Abrupt) ||
                  !Graph[Id].Op->find(Role::Tested));
        })) {
      // It may flush output that would be lost.
      mix(N.Op->Operands.size());
    }
    return;
  case OperationKind::Signal:
  case OperationKind::Unknown:
    mix(N.Kind);
    return mixOperands(At);
  default:
    // These show what the device has printed.
    if (isSync(N.Kind) || N.Kind == OperationKind::ResetDevice)
      mix(N.Kind);
  }
}

void Summarizer::addWrites(NodeId At, function_ref<bool(ObjectId)> Survives) {
  // Unseen code also reads what it may write.
  for (Access Used : Effects[At].Host)
    if (!std::exchange(Used.Writes, false) || !isKnownHostCode(Graph[At].Kind))
      Result.Read.add(Used);
  const Operation &Op = *Graph[At].Op;
  for (const Operand &O : Op.Operands) {
    if (!is_contained({Role::Target, Role::Writes, Role::Updates, Role::Created,
                       Role::Released},
                      O.Use))
      continue;
    const SmallVector<Range, 2> Ranges = Memory.ranges(At, O);
    for (const Range &Written : Ranges) {
      const ObjectId Id = Written.Start.Object;
      if (O.Use == Role::Released && Ranges.size() == 1)
        Result.Discarded.push_back(Id);
      if (O.Use == Role::Released || isOwn(Id) || !Survives(Id))
        continue;
      mix(Id, Written.Start.Offset);
      if (const Operand *Stored = Op.find(Role::Stored))
        mixValue(At, Stored->Value);
      else
        mix(&Op);
    }
  }
}

Outcome Outcomes::of(ArrayRef<NodeId> Handler, NodeId Target,
                     StatusHolders Status) const {
  auto Survives = [&](ObjectId Id) {
    return Target == NoId ? Memory[Id].In == NoId : survives(Id, Target);
  };
  Summarizer Sum(Graph, Memory, Effects, Handler, Status);
  SmallVector<ObjectId> Holders(Status.variables());
  sort(Holders);
  for (const ObjectId Holder : Holders) {
    Sum.Result.Discarded.push_back(Holder);
    if (Survives(Holder))
      Sum.mix(Holder);
  }
  const StatusHolders AtFailure = Status;
  SmallVector<NodeId> Actions;
  for (const NodeId Id : Handler) {
    const uint64_t Before = Sum.Result.Identity;
    Sum.addAction(Id);
    Sum.addWrites(Id, Survives);
    if (Sum.Result.Identity != Before)
      Actions.push_back(Id);
    Status.step(Id);
  }
  // Unless all ways end in the one action, the conditions choose among them.
  if (all_of(Actions, [&](NodeId Id) {
        return Actions.size() == 1 && (Graph[Id].Kind == OperationKind::Exit ||
                                       Graph[Id].Kind == OperationKind::Throw);
      }))
    return std::move(Sum.Result);
  StatusHolders Replayed = AtFailure;
  Summarizer Choices(Graph, Memory, Effects, Handler, Replayed);
  for (const NodeId Id : Handler) {
    Choices.addCondition(Id);
    Replayed.step(Id);
  }
  Sum.mix(Choices.Result.Identity);
  return std::move(Sum.Result);
}

const Footprint &Outcomes::usedFrom(NodeId Target) const {
  const auto [It, IsNew] = UsedLater.try_emplace(Target);
  if (!IsNew)
    return It->second;
  const BitVector Later = Graph.reach(Target, &Node::Successors);
  for (const NodeId Id : Later.set_bits())
    for (const Access &Used :
         concat<const Access>(Effects[Id].Host, Effects[Id].Ordered))
      if (Memory[Used.object()].In == NoId &&
          (!Used.Writes || usesStream(Graph[Id])))
        It->second.add({{{Used.object(), 0, 1}}});
  return It->second;
}

/// Such as the place for a result, which is used without being read.
static bool isCallersTemporary(const InlinedCFG &Graph, const Object &Variable,
                               NodeId At) {
  return Variable.In != Graph[At].In && Graph.instance(Variable.In)
                                            .code()
                                            .Variables[Variable.Variable]
                                            .empty();
}

bool Outcomes::survives(ObjectId Id, NodeId Target) const {
  const Object &Held = Memory[Id];
  if (Held.In == NoId)
    return Held.IsEscaped || !usedFrom(Target).of(Id).empty();
  const auto [It, IsNew] = Survivors.try_emplace({Id, Target});
  if (IsNew)
    It->second = Graph.ancestorIn(Target, Held.In) != NoId &&
                 Target != Graph.instance(Held.In).last() &&
                 (isCallersTemporary(Graph, Held, Target) ||
                  !isDead(Graph, Memory, Id, Target));
  return It->second;
}

} // namespace gsohc
