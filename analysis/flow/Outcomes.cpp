//===- Outcomes.cpp - What a failure leads to -----------------------------===//

#include "analysis/flow/Outcomes.h"
#include "analysis/facts/Addresses.h"
#include "analysis/flow/Liveness.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Sums up the nodes of one handler, in the order in which they run.
class Summarizer {
public:
  Summarizer(const Outcomes &Endings, const InlinedCFG &Graph,
             const PointsTo &Memory, const EffectAnalysis &Effects,
             ArrayRef<NodeId> Handler, StatusHolders &Status)
      : Endings(Endings), Graph(Graph), Memory(Memory), Effects(Effects),
        Handler(Handler), Members(Handler.begin(), Handler.end()),
        Status(Status) {}

  void addAction(NodeId At);
  void addWrites(NodeId At, function_ref<bool(ObjectId)> Survives);
  void addStoredCode(NodeId At);
  void addReadResults(NodeId At);
  template <typename... Parts> void mix(const Parts &...Added) {
    Result.Identity = hash_combine(Result.Identity, Added...);
  }
  std::optional<hash_code> describeCondition(NodeId Branch) const;
  hash_code describeOrder(ArrayRef<NodeId> Steps) const;

  Outcome Result;

private:
  std::optional<hash_code> describe(InstanceId In, ValueId Id) const;
  void mixValue(NodeId At, ValueId Id);
  hash_code describePlaces(InstanceId In, ValueId Id) const;
  bool isAmbiguous(InstanceId In, ValueId Id) const;
  hash_code describeOperand(NodeId At, ValueId Passed) const;
  hash_code describeInputs(NodeId At) const;
  void mixOperand(NodeId At, ValueId Passed) {
    mix(describeOperand(At, Passed));
  }
  void mixOperands(NodeId At);
  hash_code describePath(NodeId At, InstanceId In, ValueId Id) const;
  void mixFiles(NodeId Report);
  bool isStandardStream(InstanceId In, ValueId Id) const;
  bool isMadeHere(ObjectId Id) const;
  bool isInDestructor(NodeId At) const;
  bool isOwn(ObjectId Id) const {
    return Id == PointsTo::Static ||
           (Memory[Id].Creator != NoId && Members.contains(Memory[Id].Creator));
  }

  const Outcomes &Endings;
  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  ArrayRef<NodeId> Handler;
  const SmallDenseSet<NodeId, 32> Members;
  StatusHolders &Status;
  /// What has gone into each object that is made here.
  SmallDenseMap<ObjectId, size_t, 8> Inputs;
};

} // namespace

/// Fails unless the value rests on constants and the status alone.
std::optional<hash_code> Summarizer::describe(InstanceId In, ValueId Id) const {
  if (Id == NoId)
    return hash_value(Id);
  const Value &V = Graph.instance(In).code().Values[Id];
  if (V.Kind == ValueKind::LoadNumber)
    if (const Sense Held = Status.sense(In, Id); tellsFailure(Held))
      return hash_combine(V.Kind, Held,
                          Held == Sense::Code ? Status.OwnCodes : NoId);
  if (const std::optional<int64_t> Number =
          Memory.evaluate(In, Id).asConstant())
    return hash_combine(ValueKind::Constant, *Number);
  if (V.Kind == ValueKind::Configured && V.Immediate != 0 &&
      Graph.instance(In).code().Values[V.Left].Kind == ValueKind::Constant)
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
      !Callee.IsShared)
    if (const Operand *Passed =
            Graph.argument(Callee.Call, Values[V.Left].Immediate))
      return argumentOf(Graph, Graph[Callee.Call].In, Passed->Value);
  return {In, Id};
}

/// Whether the object begins its life in the handler.
bool Summarizer::isMadeHere(ObjectId Id) const {
  const Object &Held = Memory[Id];
  if (Held.In == NoId)
    return isOwn(Id);
  const Instance &Owner = Graph.instance(Held.In);
  // A file outlives the function that has opened it.
  if (Graph.ancestorIn(Handler.front(), Held.In) == NoId)
    return Members.contains(Owner.First);
  const OperationId First = Endings.firstUses(Owner.code())[Held.Variable];
  return Held.Variable > Owner.code().NumParameters && First != NoId &&
         Members.contains(Owner.First + First);
}

hash_code Summarizer::describePlaces(InstanceId In, ValueId Id) const {
  hash_code All = 0;
  for (const Place &P : Memory.evaluate(In, Id).Places)
    if (!isMadeHere(P.Object))
      All = hash_combine(All, P.Object, P.Offset);
    else if (const size_t Written = Inputs.lookup(P.Object))
      All = hash_combine(All, Written);
  return All;
}

/// Whether the places that a pointer may point to do not tell it from others.
bool Summarizer::isAmbiguous(InstanceId In, ValueId Id) const {
  const Contents Held = Memory.evaluate(In, Id);
  return any_of(Held.Places, [&](const Place &P) {
    return !isMadeHere(P.Object) &&
           (Held.Places.size() > 1 || P.Object == PointsTo::Unknown ||
            !P.isExact());
  });
}

/// A variable is known by its place, as nothing may change what a handler
/// reads.
hash_code Summarizer::describeOperand(NodeId At, ValueId Passed) const {
  const auto [In, Id] = argumentOf(Graph, Graph[At].In, Passed);
  const Definition &Owner = *Graph.instance(In).Def;
  const Value &V = Owner.Code.Values[Id];
  if (V.Kind == ValueKind::Function)
    return hash_value(StringRef(Owner.Owner.Symbols[V.Immediate].Name));
  if (V.Kind == ValueKind::Literal)
    return hash_value(V.Immediate);
  if (const std::optional<hash_code> Known = describe(In, Id))
    return *Known;
  const ValueId Address = V.Kind == ValueKind::LoadNumber ? V.Left : Id;
  if (isAmbiguous(In, Address))
    return describePath(At, In, Address);
  return Address == Id && Memory.evaluate(In, Id).Places.empty()
             ? hash_value(At)
             : describePlaces(In, Address);
}

/// All that the node's writes may be made of.
hash_code Summarizer::describeInputs(NodeId At) const {
  hash_code All = 0;
  for (const Operand &O : Graph[At].Op->Operands)
    if (is_contained({Role::Stored, Role::Source, Role::Reads, Role::Tested},
                     O.Use))
      All = hash_combine(All, describeOperand(At, O.Value));
  return All;
}

/// Mixes in what a call is given.
void Summarizer::mixOperands(NodeId At) {
  for (const Operand &O : Graph[At].Op->Operands)
    if (O.Use != Role::Result)
      mixOperand(At, O.Value);
}

/// Knows a pointer that may point to several places by how it is computed.
hash_code Summarizer::describePath(NodeId At, InstanceId In, ValueId Id) const {
  if (const std::optional<hash_code> Known = describe(In, Id))
    return *Known;
  std::tie(In, Id) = argumentOf(Graph, In, Id);
  const Value &V = Graph.instance(In).code().Values[Id];
  if (V.Left == NoId)
    return Memory.evaluate(In, Id).Places.empty()
               ? hash_value(At)
               : hash_combine(V.Kind, describePlaces(In, Id));
  return hash_combine(V.Kind, V.Immediate, describePath(At, In, V.Left),
                      V.Right == V.Left ? hash_code(0)
                                        : describePath(At, In, V.Right));
}

/// Each mention of a standard stream is a temporary of its own, or one that
/// points to another.
bool Summarizer::isStandardStream(InstanceId In, ValueId Id) const {
  const gsohc::Function &Code = Graph.instance(In).code();
  const VariableId Base = baseOf(Code, Id);
  return Base != NoId && Code.Variables[Base].empty() &&
         all_of(Memory.evaluate(In, Id).Places, [&](const Place &P) {
           const Object &Stream = Memory[P.Object];
           return Stream.In == In && Code.Variables[Stream.Variable].empty();
         });
}

/// A report may say anything, but one that goes to a file of the program's
/// changes that file.
void Summarizer::mixFiles(NodeId Report) {
  const gsohc::Function &Code = Graph.instanceOf(Report).code();
  const uint64_t Before = Result.Identity;
  for (const Operand &O : Graph[Report].Op->Operands) {
    // The call updates the buffer that the stream points to, if it has one.
    const Value &Buffer = Code.Values[O.Value];
    if (O.Use != Role::Updates || Buffer.Kind != ValueKind::Either ||
        Code.Values[Buffer.Left].Kind != ValueKind::LoadNumber)
      continue;
    const auto [In, Stream] =
        argumentOf(Graph, Graph[Report].In, Code.Values[Buffer.Left].Left);
    if (isStandardStream(In, Stream))
      continue;
    for (const Place &P : Memory.evaluate(In, Stream).Places)
      if (P.Object == PointsTo::Unknown)
        mix(describePath(Report, In, Stream));
      else if (!isMadeHere(P.Object))
        mix(P.Object);
  }
  if (Result.Identity == Before)
    return;
  // The format, or the text. Later arguments may name the call.
  for (const Operand &O : Graph[Report].Op->Operands)
    if (const Value &Text = Code.Values[O.Value];
        Text.Kind == ValueKind::Literal && Text.Immediate != 0)
      return mix(Text.Immediate);
}

/// What a handler prints of the results is output, rather than a report.
void Summarizer::addReadResults(NodeId At) {
  auto MayReadResult = [&](const Access &Used) {
    return !Used.Writes && !isMadeHere(Used.object()) &&
           !is_contained(Result.Discarded, Used.object());
  };
  if (any_of(Effects[At].Host, MayReadResult))
    for (const Place &P : Endings.results().readBy(At))
      if (!isMadeHere(P.Object))
        mix(P.Object, P.Offset);
}

/// Any number that the handler stores may end up in its exception.
void Summarizer::addStoredCode(NodeId At) {
  if (const Operand *Stored = Graph[At].Op->find(Role::Stored);
      Stored && Memory.evaluate(At, Role::Stored).Places.empty())
    mixOperand(At, Stored->Value);
  if (const Operand *Copied = Graph[At].Op->find(Role::Source);
      Copied && Graph.instanceOf(At).code().isUserCode())
    mixOperand(At, Copied->Value);
}

/// Fails unless the node makes a choice. A test of a global is the same
/// wherever it stands, as nothing may change what a handler reads.
std::optional<hash_code> Summarizer::describeCondition(NodeId Branch) const {
  const Node &N = Graph[Branch];
  const gsohc::Function &Code = Graph.instanceOf(Branch).code();
  // The callee, or the object, chooses among the targets of a call.
  if (N.Kind == OperationKind::Call && N.Successors.size() > 1) {
    const Operand *Chooser = N.Op->find(
        virtualMethodOf(*N.Op) == NoId ? Role::Callee : Role::Argument);
    return Chooser ? describePath(Branch, N.In, Chooser->Value)
                   : hash_value(Branch);
  }
  if (N.Kind != OperationKind::Branch || N.Successors.size() < 2 ||
      !Code.isUserCode() || N.Op->selectsBuild())
    return std::nullopt;
  const Operand *Tested = N.Op->find(Role::Tested);
  if (!Tested)
    return hash_value(N.Op);
  if (Memory.evaluate(Branch, Role::Tested).asConstant())
    return std::nullopt;
  unsigned Negations = 0;
  const Value *V = &Code.Values[Tested->Value];
  for (; V->Kind == ValueKind::IsZero; V = &Code.Values[V->Left])
    ++Negations;
  if (V->Kind == ValueKind::LoadNumber &&
      Code.Values[V->Left].Kind == ValueKind::Global)
    return hash_combine(Negations,
                        Memory.evaluate(N.In, V->Left).Places.front().Object);
  return describe(N.In, Tested->Value).value_or(hash_value(Branch));
}

/// Which of the conditions and actions each of them leads to.
hash_code Summarizer::describeOrder(ArrayRef<NodeId> Steps) const {
  hash_code All = 0;
  for (const NodeId From : Steps) {
    SmallVector<size_t, 2> Reached;
    walkGraph(Graph, Graph[From].Successors, &Node::Successors, [&](NodeId Id) {
      const size_t Position = find(Steps, Id) - Steps.begin();
      if (Position == Steps.size() && Members.contains(Id))
        return WalkResult::Advance;
      Reached.push_back(Position);
      return WalkResult::Skip;
    });
    All = hash_combine(All, ArrayRef(Reached));
  }
  return All;
}

bool Summarizer::isInDestructor(NodeId At) const {
  for (; Graph.instanceOf(At).Call != NoId &&
         Members.contains(Graph.instanceOf(At).Call);
       At = Graph.instanceOf(At).Call)
    if (Graph.instanceOf(At).Def->isDestructor() &&
        Graph.instanceOf(At).code().isUserCode())
      return true;
  return false;
}

void Summarizer::addAction(NodeId At) {
  const Node &N = Graph[At];
  // A summary does not say what is printed or passed on.
  if (Graph.instanceOf(At).Def->IsSummary && !isPlainCode(N.Kind))
    return mix(At);
  // A loop computes something, rather than reports it.
  if (Graph.weight(At) > Graph.weight(Handler.front()) &&
      Graph.instanceOf(At).code().isUserCode())
    mix(N.Op);
  switch (N.Kind) {
  case OperationKind::Exit:
    mix(N.Kind, N.Op->Immediate, N.Op->has(OperationFlag::Abrupt),
        N.Op->has(OperationFlag::Undefined));
    if (const Operand *Code = N.Op->find(Role::Tested))
      mixValue(At, Code->Value);
    return;
  case OperationKind::Throw:
    if (N.Op->has(OperationFlag::OnExhaustion))
      return;
    mix(N.Kind, N.Op->Immediate);
    // The exception may be a code, or carry one.
    if (const Operand *Thrown = N.Op->find(Role::Captured);
        Thrown && Memory.evaluate(At, Role::Captured).Places.empty())
      return mixOperand(At, Thrown->Value);
    for (const Place &P : Memory.evaluate(At, Role::Captured).Places)
      if (!isMadeHere(P.Object))
        mix(P.Object, P.Offset);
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
      mix(N.Op->Operands.size(), N.Op->Immediate);
      if (N.Op->Immediate == 0 && N.Op->find(Role::Updates) &&
          Graph.instanceOf(At).code().isUserCode())
        mix(At);
    }
    return;
  case OperationKind::Signal:
    mix(N.Op->Immediate);
    [[fallthrough]];
  case OperationKind::Unknown:
  case OperationKind::SetDevice:
    mix(N.Kind);
    return mixOperands(At);
  default:
    // Waits show what the device has printed, and a range has to be closed.
    if (isSync(N.Kind) || N.Kind == OperationKind::ResetDevice ||
        N.Op->has(OperationFlag::Annotates))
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
      if (O.Use == Role::Released)
        continue;
      // The words of a report are no matter.
      if (isMadeHere(Id) && Id != PointsTo::Static &&
          !Op.has(OperationFlag::Prints))
        Inputs[Id] = hash_combine(Inputs.lookup(Id), Written.Start.Offset,
                                  describeInputs(At));
      // The program's own store into the library's storage sets `errno`.
      if (const Operand *Stored = Op.find(Role::Stored);
          Stored && Id == PointsTo::Static &&
          Graph.instanceOf(At).code().isUserCode())
        mixValue(At, Stored->Value);
      if (isOwn(Id) || !Survives(Id))
        continue;
      mix(Id, Written.Start.Offset);
      if (isAmbiguous(Graph[At].In, O.Value))
        mix(describePath(At, Graph[At].In, O.Value));
      if (const Operand *Stored = Op.find(Role::Stored))
        mixValue(At, Stored->Value);
      else
        mix(&Op, describeInputs(At));
    }
  }
}

Outcome Outcomes::of(ArrayRef<NodeId> Handler, NodeId Target,
                     StatusHolders Status) const {
  auto Survives = [&](ObjectId Id) {
    return Target == NoId ? Memory[Id].In == NoId : survives(Id, Target);
  };
  Summarizer Sum(*this, Graph, Memory, Effects, Handler, Status);
  SmallVector<ObjectId> Holders(Status.variables());
  sort(Holders);
  for (const ObjectId Holder : Holders) {
    Sum.Result.Discarded.push_back(Holder);
    if (Survives(Holder))
      Sum.mix(Holder);
  }
  const bool Prints = any_of(Handler, [&](NodeId Id) {
    return Graph[Id].Op->has(OperationFlag::Prints);
  });
  Sum.Result.IsSilent = !Prints && none_of(Handler, [&](NodeId Id) {
    return Graph[Id].Kind == OperationKind::Throw &&
           !Graph[Id].Op->has(OperationFlag::OnExhaustion);
  });
  const bool PassesCode =
      Target != NoId &&
      any_of(Handler, [&](NodeId Id) { return Graph[Id].Catcher == Target; }) &&
      readsCaughtCodes();
  SmallVector<NodeId> Actions, Steps;
  hash_code Choices = 0;
  for (const NodeId Id : Handler) {
    const uint64_t Before = Sum.Result.Identity;
    Sum.addAction(Id);
    Sum.addWrites(Id, Survives);
    if (Prints)
      Sum.addReadResults(Id);
    if (PassesCode)
      Sum.addStoredCode(Id);
    if (Sum.Result.Identity != Before)
      Actions.push_back(Id);
    const std::optional<hash_code> Condition = Sum.describeCondition(Id);
    if (Condition)
      Choices = hash_combine(Choices, *Condition);
    if (Condition || Sum.Result.Identity != Before)
      Steps.push_back(Id);
    Status.step(Id);
  }
  // Unless all ways end in the one action, the conditions choose among them.
  if (any_of(Actions, [&](NodeId Id) {
        return Actions.size() > 1 || (Graph[Id].Kind != OperationKind::Exit &&
                                      Graph[Id].Kind != OperationKind::Throw);
      }))
    Sum.mix(Choices, Steps.size() > Actions.size() ? Sum.describeOrder(Steps)
                                                   : hash_code(0));
  return std::move(Sum.Result);
}

const ResultData &Outcomes::results() const {
  return Results ? *Results : Results.emplace(Graph, Memory, Effects);
}

ArrayRef<OperationId> Outcomes::firstUses(const Function &Code) const {
  const auto [It, IsNew] =
      FirstUses.try_emplace(&Code, Code.Variables.size(), NoId);
  if (IsNew)
    for (const OperationId Id :
         reverse(seq<OperationId>(Code.Operations.size())))
      for (const Operand &O : Code.Operations[Id].Operands)
        if (const VariableId Base = baseOf(Code, O.Value); Base != NoId)
          It->second[Base] = Id;
  return It->second;
}

/// The variable that a `catch` declares at the node, or NoId.
static VariableId caughtAt(const InlinedCFG &Graph, NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  const Function &Code = Graph.instanceOf(Id).code();
  const Operand *Stored = Op.find(Role::Stored),
                *Target = Op.find(Role::Target);
  return Stored && Target && Code.isUserCode() &&
                 !Op.has(OperationFlag::Inactive) &&
                 Code.Values[Stored->Value].Kind == ValueKind::Foreign
             ? baseOf(Code, Target->Value)
             : NoId;
}

static bool restsOn(const Function &Code, ValueId Id,
                    function_ref<bool(VariableId)> IsWanted) {
  if (Id == NoId)
    return false;
  const Value &V = Code.Values[Id];
  return V.Kind == ValueKind::Variable
             ? IsWanted(V.Immediate)
             : restsOn(Code, V.Left, IsWanted) ||
                   (V.Right != V.Left && restsOn(Code, V.Right, IsWanted));
}

bool Outcomes::readsCaughtCodes() const {
  if (ReadsCaughtCodes)
    return *ReadsCaughtCodes;
  DenseSet<std::pair<InstanceId, VariableId>> Caught;
  return ReadsCaughtCodes.emplace(any_of(Graph.order(), [&](NodeId Id) {
    const Node &N = Graph[Id];
    if (const VariableId Declared = caughtAt(Graph, Id); Declared != NoId)
      Caught.insert({N.In, Declared});
    // To print a number takes no operand.
    return N.Kind != OperationKind::Unknown &&
           any_of(N.Op->Operands, [&](const Operand &O) {
             return is_contained({Role::Tested, Role::Stored, Role::Argument},
                                 O.Use) &&
                    restsOn(Graph.instanceOf(Id).code(), O.Value,
                            [&](VariableId Used) {
                              return Caught.contains({N.In, Used});
                            });
           });
  }));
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
