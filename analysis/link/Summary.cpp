//===- Summary.cpp - A short function in place of a long one --------------===//

#include "analysis/link/Summary.h"
#include "analysis/link/Resolution.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace llvm;

namespace gsohc {

namespace {

class SummaryBuilder {
public:
  SummaryBuilder(const Resolution &Solved, const SymbolicInputs &Symbols)
      : Graph(Solved.Graph), Memory(Solved.Memory), Symbols(Symbols) {}

  Function build();

private:
  /// An operation's kind, flags and Immediate, and its exit status.
  using Event = std::tuple<OperationKind, OperationFlag, int64_t, ValueId>;

  ValueId value(ValueKind Kind, ValueId Left = NoId, ValueId Right = NoId,
                int64_t Immediate = 0);
  ValueId constant(int64_t N) {
    return value(ValueKind::Constant, NoId, NoId, N);
  }
  ValueId variable(VariableId Id) {
    return value(ValueKind::Variable, NoId, NoId, Id);
  }
  ValueId temporary();
  ValueId addressOf(ObjectId Id);
  ValueId addressOf(const Place &P);
  ValueId loadFrom(const Range &Cell, bool AsPointer);
  ValueId valueOf(const Contents &Held);
  Operand operand(Role Use, const Range &Bytes, bool IsDeep = false);

  /// Whether the object exists outside the call.
  bool isCallers(ObjectId Id) const;
  bool escapesWithHolder(ObjectId Id) const;
  void addAccess(NodeId At, const Operand &O);
  void addEvent(NodeId At);
  void addContents(ObjectId Id);
  void access(const Operand &Used);
  void emit(Operation Op);
  void emitControl();

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const SymbolicInputs &Symbols;
  Function Code;
  std::map<std::tuple<ValueKind, ValueId, ValueId, int64_t>, ValueId> Known;
  /// The objects that the summary names. It has to say what they hold.
  MapVector<ObjectId, ValueId> Addresses;
  /// For each object, the first and the last offset that is read.
  MapVector<ObjectId, std::pair<int64_t, int64_t>> Read;
  DenseMap<ObjectId, SmallVector<std::pair<Range, Range>, 1>> CopiesInto;
  std::set<std::tuple<Role, ValueId, ValueId, bool>> Accesses;
  std::set<Event> Events;
};

} // namespace

ValueId SummaryBuilder::value(ValueKind Kind, ValueId Left, ValueId Right,
                              int64_t Immediate) {
  const auto [It, IsNew] =
      Known.try_emplace({Kind, Left, Right, Immediate}, Code.Values.size());
  if (IsNew)
    Code.Values.push_back({Kind, Left, Right, Immediate});
  return It->second;
}

ValueId SummaryBuilder::temporary() {
  Code.Variables.emplace_back();
  return variable(Code.Variables.size() - 1);
}

void SummaryBuilder::emit(Operation Op) {
  Op.Flags |= OperationFlag::Conditional;
  Code.Operations.push_back(std::move(Op));
}

bool SummaryBuilder::isCallers(ObjectId Id) const {
  const Object &Held = Memory[Id];
  return Held.Creator == NoId &&
         (Held.In == NoId ||
          (Held.In == 0 && Held.Variable <= Code.NumParameters));
}

bool SummaryBuilder::escapesWithHolder(ObjectId Id) const {
  const SymbolicInputs::Input *Input = Symbols.find(Id);
  return Input && Input->Origins.size() == 1 &&
         Memory[Input->Origins.front().Start.Object].IsEscaped;
}

ValueId SummaryBuilder::loadFrom(const Range &Cell, bool AsPointer) {
  return value(AsPointer ? ValueKind::Load : ValueKind::LoadNumber,
               addressOf(Cell.Start), NoId, Cell.Size);
}

ValueId SummaryBuilder::addressOf(ObjectId Id) {
  if (const auto *Found = Addresses.find(Id); Found != Addresses.end())
    return Found->second;
  const Object &Held = Memory[Id];
  const SymbolicInputs::Input *Input = Symbols.find(Id);
  ValueId Address = NoId;
  if (Id <= PointsTo::Static) {
    Address =
        value(Id == PointsTo::Static ? ValueKind::Literal : ValueKind::Foreign);
  } else if (Held.Traits) {
    Address =
        value(ValueKind::Function, NoId, NoId, Program::encode(Held.Symbol));
  } else if (Held.Global != NoId) {
    Address = value(ValueKind::Global, NoId, NoId, Held.Global);
  } else if (Held.In != NoId) {
    Address = isCallers(Id) ? variable(Held.Variable) : temporary();
  } else if (Input && Input->Origins.size() == 1) {
    Address = loadFrom(Input->Origins.front(), Input->IsPointer);
  } else {
    const ValueId Slot = temporary();
    Address = value(ValueKind::LoadNumber, Slot, NoId, PointerSize);
    if (!Input)
      emit({.Kind = OperationKind::Allocate,
            .Operands = {{Role::Created, Slot, constant(PointerSize)}},
            .Immediate = to_underlying(Held.Kind)});
  }
  return Addresses[Id] = Address;
}

ValueId SummaryBuilder::addressOf(const Place &P) {
  auto Moved = [&](ValueId Base, int64_t Bytes) {
    return Bytes ? value(ValueKind::Offset, Base, NoId, Bytes) : Base;
  };
  ValueId Address = addressOf(P.Object);
  if (P.High == Unbounded)
    Address = Moved(Address, P.Offset);
  else
    Address = Moved(
        value(ValueKind::Array, Moved(Address, P.Low), NoId, P.High - P.Low),
        P.Offset - P.Low);
  return P.isExact() ? Address
                     : value(ValueKind::Index, Address,
                             value(ValueKind::Number), P.Stride);
}

/// The result has no term, as the store may not be the last, or happen at all.
ValueId SummaryBuilder::valueOf(const Contents &Held) {
  SmallVector<ValueId> Choices;
  for (const Place &P : Held.Places)
    Choices.push_back(addressOf(P));
  if (Held.Constant)
    Choices.push_back(constant(*Held.Constant));
  if (Held.IsData)
    Choices.push_back(value(ValueKind::Number));
  ValueId Any = value(ValueKind::Either, Choices.front(), Choices.front());
  for (const ValueId Choice : drop_begin(Choices))
    Any = value(ValueKind::Either, Any, Choice);
  return Any;
}

Operand SummaryBuilder::operand(Role Use, const Range &Bytes, bool IsDeep) {
  return {Use, addressOf(Bytes.Start),
          Bytes.Size == Unbounded ? NoId : constant(Bytes.Size), IsDeep};
}

void SummaryBuilder::access(const Operand &Used) {
  Accesses.emplace(Used.Use, Used.Value, Used.Size, Used.IsDeep);
}

void SummaryBuilder::addAccess(NodeId At, const Operand &O) {
  const bool Reads =
      is_contained({Role::Reads, Role::Source, Role::Updates}, O.Use);
  const bool Writes = is_contained({Role::Writes, Role::Updates, Role::Target,
                                    Role::Created, Role::Result},
                                   O.Use) &&
                      Graph[At].Callees.empty();
  if (!Reads && !Writes && O.Use != Role::Released)
    return;
  const Operand *Source = Graph[At].Op->find(Role::Source);
  for (const Range &Bytes : Memory.ranges(At, O)) {
    const ObjectId Id = Bytes.Start.Object;
    if (O.Use == Role::Target && Source)
      for (const Range &From : Memory.ranges(At, *Source))
        if (Memory[From.Start.Object].IsVisible &&
            !is_contained(CopiesInto[Id], std::pair(Bytes, From)))
          CopiesInto[Id].emplace_back(Bytes, From);
    if (O.IsDeep && Memory[Id].IsVisible) {
      access(operand(Writes  ? Role::Updates
                     : Reads ? Role::Reads
                             : O.Use,
                     Bytes, /*IsDeep=*/true));
      continue;
    }
    if (!isCallers(Id) || Memory[Id].In != NoId || Memory[Id].Traits)
      continue;
    if (O.Use == Role::Released)
      access(operand(O.Use, {{Id}}));
    // Other writes show in what the object holds.
    if (Writes && (Memory[Id].IsEscaped || Id == PointsTo::Static))
      access(operand(Role::Writes, Bytes));
    if (!Reads)
      continue;
    const bool IsBounded = Bytes.Start.isExact() && Bytes.Size != Unbounded;
    const int64_t First =
        Bytes.Start.isExact() ? Bytes.Start.Offset : -Unbounded;
    auto &[Low, High] =
        Read.try_emplace(Id, Unbounded, -Unbounded).first->second;
    Low = std::min(Low, First);
    High = std::max(High, IsBounded ? First + Bytes.Size : Unbounded);
  }
}

void SummaryBuilder::addEvent(NodeId At) {
  using enum OperationFlag;
  const Node &N = Graph[At];
  if (isPlainCode(N.Kind) && !N.Op->has(MayThrow | Abrupt))
    return;
  OperationFlag Flags = N.Op->Flags & (MayThrow | OnExhaustion | Inactive |
                                       Abrupt | Undefined | Annotates);
  if (N.Catcher == NoId && !N.Op->has(OnExhaustion))
    Flags |= NeverThrows;
  ValueId Status = NoId;
  if (N.Kind == OperationKind::Exit && N.Op->find(Role::Tested)) {
    const auto Number = Memory.evaluate(At, Role::Tested).asConstant();
    Status = Number ? constant(*Number) : value(ValueKind::Number);
  }
  Events.emplace(isPlainCode(N.Kind) ? OperationKind::Compute : N.Kind, Flags,
                 N.Kind == OperationKind::Throw ? N.Op->Immediate : 0, Status);
}

void SummaryBuilder::addContents(ObjectId Id) {
  const Object &Held = Memory[Id];
  if (const SymbolicInputs::Input *Input = Symbols.find(Id);
      Input && Input->Origins.size() > 1)
    for (const Range &Origin : Input->Origins)
      emit({.Operands = {{Role::Target, Code.Values[addressOf(Id)].Left,
                          constant(PointerSize)},
                         {Role::Stored, loadFrom(Origin, Input->IsPointer)}}});
  if (Held.IsEscaped && Id != PointsTo::Unknown && !escapesWithHolder(Id))
    access({Role::Captured, addressOf(Id)});
  // The first cell of the library's storage is the same in every graph.
  for (const auto &[Where, Stored] : Held.Cells)
    if (Stored.Places.empty() && Stored.IsData)
      access(operand(Role::Writes, Where));
    else if (Id != PointsTo::Static || Stored.Places.size() > 1 ||
             &Where != &Held.Cells.front().first)
      emit({.Operands = {operand(Role::Target, Where),
                         {Role::Stored, valueOf(Stored)}}});
  for (const auto &[To, From] : CopiesInto.lookup(Id))
    emit(
        {.Operands = {operand(Role::Target, To), operand(Role::Source, From)}});
}

/// It all repeats, so that an allocation stands for many.
void SummaryBuilder::emitControl() {
  SmallVector<Operation> Endings;
  for (const auto &[Kind, Flags, Immediate, Status] : Events) {
    Operation Op{.Kind = Kind, .Flags = Flags, .Immediate = Immediate};
    if (Status != NoId)
      Op.Operands.push_back({Role::Tested, Status});
    if (Kind == OperationKind::Throw || Kind == OperationKind::Exit)
      Endings.push_back(std::move(Op));
    else
      emit(std::move(Op));
  }
  Operation Choice{.Kind = OperationKind::Branch,
                   .Operands = {{Role::Tested, value(ValueKind::Number)}},
                   .Targets = {1}};
  const bool Returns = Graph[Graph.root().last()].Rank != NoId;
  for (const OperationId Index : seq<OperationId>(Endings.size() + Returns))
    Choice.Targets.push_back(Code.Operations.size() + 1 + Index);
  Code.Operations.push_back(std::move(Choice));
  append_range(Code.Operations, Endings);
  Code.Operations.push_back({.Kind = OperationKind::Return});
  for (const VariableId Id : seq(Code.NumParameters))
    Code.Operations.back().Operands.push_back(
        {Role::Released, variable(Function::FirstParameter + Id)});
}

Function SummaryBuilder::build() {
  Code.Where = Graph.root().code().Where;
  Code.NumParameters = Graph.root().code().NumParameters;
  Code.Variables.resize(Function::FirstParameter + Code.NumParameters);
  Code.Operations.emplace_back();

  double Work = 1;
  for (const NodeId Id : Graph.order()) {
    for (const Operand &O : Graph[Id].Op->Operands)
      addAccess(Id, O);
    addEvent(Id);
    if (!Graph[Id].Op->Operands.empty())
      Work += Graph.weight(Id) *
              (Graph.instanceOf(Id).code().isUserCode() ? 1 / LibraryCost : 1);
  }
  for (const auto &[Id, Span] : Read) {
    const auto [Low, High] = Span;
    access(operand(Role::Reads, Low == -Unbounded ? Range{{Id, 0, 1}}
                                : High == Unbounded
                                    ? Range{{Id, Low}}
                                    : Range{{Id, Low}, High - Low}));
  }
  for (const ObjectId Id : seq<ObjectId>(Memory.size()))
    if (const Object &Held = Memory[Id];
        isCallers(Id) ? (Held.IsEscaped && !escapesWithHolder(Id)) ||
                            !Held.Cells.empty() || CopiesInto.contains(Id)
                      : Held.IsEscaped && Held.IsVisible)
      addressOf(Id);
  // The list grows on the way.
  for (size_t Done = 0; Done < Addresses.size(); ++Done)
    addContents(Addresses.begin()[Done].first);

  Operation Touches{.Weight =
                        static_cast<uint32_t>(std::min<double>(Work, NoId))};
  for (const VariableId Id : seq_inclusive(0U, Code.NumParameters))
    Touches.Operands.push_back({Role::Reads, variable(Id)});
  for (const auto &[Use, Address, Size, IsDeep] : Accesses)
    Touches.Operands.push_back({Use, Address, Size, IsDeep});
  emit(std::move(Touches));
  emitControl();
  return std::move(Code);
}

Function summarize(const Program &Linked, const Definition &Callee,
                   const InliningPolicy &Policy) {
  const TimeTraceScope Scope("Summary", Callee.Name.Name);
  SymbolicInputs Symbols;
  const Resolution Solved(Linked, Callee, Policy, &Symbols);
  return SummaryBuilder(Solved, Symbols).build();
}

} // namespace gsohc
