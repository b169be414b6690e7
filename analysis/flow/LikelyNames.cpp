//===- LikelyNames.cpp - What the program calls a value -------------------===//

#include "analysis/flow/LikelyNames.h"
#include "analysis/flow/Loop.h"
#include "analysis/link/Traversal.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace gsohc {

/// How deep a name may be, and how far a variable is followed to its source.
static constexpr unsigned DepthLimit = 100, StepLimit = 5000;

static const Place *onlyPlace(const Contents &Pointer) {
  return Pointer.Places.size() == 1 && !Pointer.IsData ? &Pointer.Places[0]
                                                       : nullptr;
}

/// Whether a node that \p Counts may run ahead of \p To, with no run of \p From
/// behind it.
static bool mayIntervene(const InlinedCFG &Graph, NodeId From, NodeId To,
                         function_ref<bool(NodeId)> Counts) {
  unsigned Steps = 0;
  return !walkGraph(
      Graph, Graph[To].Predecessors, &Node::Predecessors, [&](NodeId Id) {
        if (Id == From)
          return WalkResult::Skip;
        return ++Steps > StepLimit || Counts(Id) ? WalkResult::Interrupt
                                                 : WalkResult::Advance;
      });
}

std::pair<TermId, int64_t> LikelyNames::split(TermId Address) const {
  const Value &V = Values.shape(Address);
  return V.Kind == ValueKind::Offset ? std::pair(V.Left, V.Immediate)
                                     : std::pair(Address, int64_t(0));
}

TermId LikelyNames::shifted(TermId Address, int64_t Bytes) const {
  const auto [Base, Offset] = split(Address);
  const int64_t Sum = uint64_t(Offset) + Bytes;
  return Sum ? Values.intern({ValueKind::Offset, Base, NoId, Sum}) : Base;
}

/// The node goes into the upper half of the Immediate, which is never zero.
TermId LikelyNames::yieldedBy(NodeId At, Value Shape) const {
  Shape.Immediate |= int64_t(At + 1) << 32;
  return Values.intern(Shape);
}

SmallVector<NodeId> LikelyNames::writersOf(const Range &Cell) const {
  if (Writers.empty())
    for (const NodeId At : Graph.order())
      if (!Graph[At].Op->find(Role::Released))
        for (const Access &A : Effects[At].Host)
          if (auto &Known = Writers[A.object()];
              A.Writes && (Known.empty() || Known.back() != At))
            Known.push_back(At);
  SmallVector<NodeId> Found;
  const auto Known = Writers.find(Cell.Start.Object);
  if (Known != Writers.end())
    copy_if(Known->second, std::back_inserter(Found), [&](NodeId At) {
      return any_of(
          Effects[At].Host.of(Cell.Start.Object),
          [&](const Access &A) { return A.Writes && A.Bytes.overlaps(Cell); });
    });
  return Found;
}

ArrayRef<LikelyNames::Store> LikelyNames::storesThrough(TermId Base) const {
  if (!Stores) {
    Stores.emplace();
    const SaveAndRestore Afresh(Depth, 0U);
    for (const NodeId At : writersOf({{PointsTo::Unknown}}))
      for (const Operand &O : Graph[At].Op->Operands)
        if (O.Use == Role::Target || O.Use == Role::Created) {
          const auto [Pointer, Offset] =
              split(name({At, /*IsChecked=*/false}, O.Value));
          const SmallVector<Range, 2> Bytes = Memory.ranges(At, O);
          (*Stores)[Pointer].push_back(
              {At, Offset, Bytes.empty() ? 0 : Bytes[0].Size});
        }
  }
  const auto It = Stores->find(Base);
  return It == Stores->end() ? ArrayRef<Store>() : ArrayRef(It->second);
}

ArrayRef<NodeId> LikelyNames::changers(TermId Name) const {
  if (const auto It = Changers.find(Name); It != Changers.end())
    return It->second;
  const Value V = Values.shape(Name);
  std::vector<NodeId> Found;
  for (const TermId Part : {V.Left, V.Right})
    if (Part != NoId)
      append_range(Found, changers(Part));
  if ((V.Kind == ValueKind::Number || V.Kind == ValueKind::Function) &&
      V.Immediate != 0)
    Found.push_back((V.Immediate >> 32) - 1);
  if (V.Kind == ValueKind::LoadNumber) {
    for (const Access &A : Values.inputs(Name))
      append_range(Found, writersOf(A.Bytes));
    const auto [Base, Offset] = split(V.Left);
    for (const Store &S : storesThrough(Base))
      if (const uint64_t Ahead = uint64_t(Offset) - S.Offset;
          Ahead < uint64_t(S.Size) || -Ahead < uint64_t(V.Immediate))
        Found.push_back(S.At);
  }
  sort(Found);
  Found.erase(unique(Found), Found.end());
  return Changers[Name] = std::move(Found);
}

bool LikelyNames::isStableBetween(TermId Name, NodeId From, NodeId To) const {
  return all_of(changers(Name), [&](NodeId Id) { return Id == From; }) ||
         !mayIntervene(Graph, From, To,
                       [&](NodeId Id) { return isChangedBy(Name, Id); });
}

/// A constant method gives the same result each time, as a rule.
TermId LikelyNames::resultOf(Site Call) const {
  const Operation &Op = *Graph[Call.At].Op;
  const Definition &Caller = *Graph.instanceOf(Call.At).Def;
  Value Shape{ValueKind::Function};
  SymbolId Callee = virtualMethodOf(Op);
  if (const Operand *Called = Op.find(Role::Callee);
      Called && Caller.Code.Values[Called->Value].Kind == ValueKind::Function)
    Callee = Caller.Code.Values[Called->Value].Immediate;
  if (Callee == NoId || Caller.IsSummary)
    return NoId;
  const StringRef LinkName = Caller.Owner.Symbols[Callee].LinkName;
  Shape.Right = Values.intern(
      {ValueKind::Literal, NoId, NoId, int64_t(hash_value(LinkName))});
  for (const Operand &O : Op.Operands) {
    if (O.Use != Role::Argument)
      continue;
    TermId Passed = name(Call, O.Value);
    // An object that another unseen call has made is named after that call.
    if (const Value Address = Values.shape(Passed);
        Address.Kind == ValueKind::Variable)
      if (const NodeId Maker =
              Values.writerOf(Address.Immediate).value_or(NoId);
          Maker < Call.At && Graph[Maker].Kind == OperationKind::Unknown &&
          Depth < DepthLimit) {
        const SaveAndRestore Deeper(Depth, Depth + 1);
        if (const TermId Made = resultOf({Maker, Call.IsChecked}); Made != NoId)
          Passed = Made;
      }
    // Calls nest only in the first argument, so a walk of a name is linear.
    if (Shape.Left != NoId && anyOnPath(Passed, [&](TermId Part) {
          return Values.shape(Part).Kind == ValueKind::Function;
        }))
      Passed = yieldedBy(Call.At, {.Immediate = O.Value});
    Shape.Left = Values.intern({ValueKind::Either, Passed, Shape.Left});
  }
  return LinkName.starts_with("_ZNK") ? Values.intern(Shape)
                                      : yieldedBy(Call.At, Shape);
}

/// NoId if the node does not show what it leaves in the cell.
TermId LikelyNames::heldAfter(Site Writer, const Range &Cell) const {
  const Node &N = Graph[Writer.At];
  if (N.Op->Kind == OperationKind::Call) {
    if (N.Callees.empty())
      return resultOf(Writer);
    const Operand *Passed =
        Graph.argument(Writer.At, Memory[Cell.Start.Object].Variable);
    return Passed ? name(Writer, Passed->Value) : NoId;
  }
  const Contents Target = Memory.evaluate(Writer.At, Role::Target);
  const Place *To = onlyPlace(Target);
  if (N.Kind != OperationKind::Compute || !To || !To->isExact())
    return NoId;
  const int64_t Distance = Cell.Start.Offset - To->Offset;
  if (const Operand *Stored = N.Op->find(Role::Stored))
    return Distance == 0 ? name(Writer, Stored->Value) : NoId;
  const Operand *Source = N.Op->find(Role::Source);
  if (!Source)
    return NoId;
  Contents From = Memory.evaluate(Writer.At, Role::Source);
  for (Place &P : From.Places)
    P = P.shifted(Distance);
  const SaveAndRestore Deeper(Depth, Depth + 1);
  return load(Writer, shifted(name(Writer, Source->Value), Distance), From,
              Cell.Size);
}

bool LikelyNames::stepsPointer(NodeId Writer, const Range &Cell) const {
  const Operand *Stored = Graph[Writer].Op->find(Role::Stored);
  if (!Stored)
    return false;
  const ArrayRef<Value> Text = Graph.instanceOf(Writer).code().Values;
  const Value &Next = Text[Stored->Value];
  if ((Next.Kind != ValueKind::Offset && Next.Kind != ValueKind::Index) ||
      Text[Next.Left].Kind != ValueKind::Load)
    return false;
  const Contents From = Memory.evaluate(Graph[Writer].In, Text[Next.Left].Left);
  return onlyPlace(From) && From.Places[0].Object == Cell.Start.Object &&
         Cell.overlaps({From.Places[0], PointerSize});
}

/// Sees through a variable that is set once. If it is also stepped, as an
/// iterator is, it becomes an index from its first value.
TermId LikelyNames::load(Site Here, TermId Address, const Contents &Cells,
                         int64_t Size) const {
  Footprint Read;
  for (const Place &P : Cells.Places)
    if (P.Object != PointsTo::Unknown)
      Read.add(Memory, Range{P, Size}, /*Writes=*/false);
  const TermId Own =
      Values.intern({ValueKind::LoadNumber, Address, NoId, Size}, Read);
  const Place *Only = onlyPlace(Cells);
  if (Depth >= DepthLimit)
    return Own;
  // A member of the callers' has what the root has stored there just before.
  if (!Only && Here.IsChecked && changers(Own).size() == 1) {
    const NodeId Setter = changers(Own).front();
    const Operand *Stored = Graph[Setter].Op->find(Role::Stored);
    if (Graph[Setter].Kind == OperationKind::Compute && Stored &&
        Graph[Setter].Op->find(Role::Target) &&
        !mayIntervene(Graph, Setter, Here.At,
                      [&](NodeId Id) { return Id == Graph.entry(); }) &&
        of(Setter, Graph[Setter].Op->find(Role::Target)->Value) == Address &&
        isStableBetween(of(Setter, Stored->Value), Setter, Here.At))
      return of(Setter, Stored->Value);
  }
  if (!Only)
    return Own;
  const Object &Variable = Memory[Only->Object];
  Range Cell{*Only, Size};
  if (!Only->isExact() && Variable.Cells.size() == 1)
    Cell.Start = Variable.Cells[0].first.Start;
  // The root's parameters have a value before any store.
  if (Variable.In == NoId || Variable.IsEscaped || !Cell.Start.isExact() ||
      (Variable.In == 0 &&
       Variable.Variable <= Graph.root().code().NumParameters))
    return Own;
  const SmallVector<NodeId> All = writersOf(Cell);
  SmallVector<NodeId> Setters = All;
  erase_if(Setters, [&](NodeId Id) { return stepsPointer(Id, Cell); });
  const TermId Held = Setters.size() == 1
                          ? heldAfter({Setters[0], Here.IsChecked}, Cell)
                          : NoId;
  if (Held == NoId ||
      (Here.IsChecked && !isStableBetween(Held, Setters[0], Here.At)))
    return Own;
  const bool IsStepped =
      All.size() > 1 &&
      mayIntervene(Graph, Setters[0], Here.At,
                   [&](NodeId Id) { return is_contained(All, Id); });
  return IsStepped ? Values.intern({ValueKind::Index, Held, Own, 1}) : Held;
}

/// NoId if the value has no name but that of its node.
TermId LikelyNames::compose(Site Here, ValueId Id) const {
  Value V = Graph.instanceOf(Here.At).code().Values[Id];
  const Contents Held = Memory.evaluate(Graph[Here.At].In, Id);
  if (const Place *Only = onlyPlace(Held);
      Held.asConstant() || V.Kind == ValueKind::Global ||
      (Only && Only->isExact() && Values.isSingle(Only->Object)))
    return Values.address(Here.At, Id);
  switch (V.Kind) {
  case ValueKind::Load:
  case ValueKind::LoadNumber:
    return load(Here, name(Here, V.Left),
                Memory.evaluate(Graph[Here.At].In, V.Left), V.Immediate);
  case ValueKind::Array:
  case ValueKind::Configured:
    return name(Here, V.Left);
  case ValueKind::Offset:
    return shifted(name(Here, V.Left), V.Immediate);
  case ValueKind::Index:
  case ValueKind::Sum:
  case ValueKind::Product:
  case ValueKind::Distance:
  case ValueKind::Computed:
  case ValueKind::IsZero:
    V.Left = name(Here, V.Left);
    V.Right = name(Here, V.Right);
    if (V.Kind == ValueKind::Index &&
        Values.shape(V.Right).Kind == ValueKind::Constant)
      return shifted(V.Left,
                     uint64_t(Values.shape(V.Right).Immediate) * V.Immediate);
    if ((V.Kind == ValueKind::Sum || V.Kind == ValueKind::Product) &&
        V.Right < V.Left)
      std::swap(V.Left, V.Right);
    return Values.intern(V);
  default:
    return NoId;
  }
}

TermId LikelyNames::name(Site Here, ValueId Id) const {
  if (Id == NoId)
    return NoId;
  auto &Known = Named[Here.IsChecked];
  if (const auto It = Known.find({Here.At, Id}); It != Known.end())
    return It->second;
  // That is also its name within its own definition.
  const TermId Unique = Known[{Here.At, Id}] =
      yieldedBy(Here.At, {.Immediate = Id});
  const SaveAndRestore Deeper(Depth, Depth + 1);
  const TermId Name = Depth < DepthLimit ? compose(Here, Id) : NoId;
  return Known[{Here.At, Id}] = Name == NoId ? Unique : Name;
}

TermId LikelyNames::repeatable(TermId Name) const {
  if (Name == NoId)
    return NoId;
  Value V = Values.shape(Name);
  if (!is_contained({ValueKind::Function, ValueKind::Either, ValueKind::Offset,
                     ValueKind::LoadNumber},
                    V.Kind))
    return Name;
  V.Left = repeatable(V.Left);
  if (V.Kind == ValueKind::Either)
    V.Right = repeatable(V.Right);
  if (V.Kind == ValueKind::Function)
    V.Immediate = 0;
  return Values.intern(V);
}

TermId LikelyNames::acrossLoop(NodeId At, TermId Name) const {
  const std::optional<Loop> Around = Loop::around(Graph, At);
  if (!Around || Name == NoId)
    return Name;
  Value V = Values.shape(Name);
  if (!is_contained(
          {ValueKind::Index, ValueKind::Offset, ValueKind::LoadNumber}, V.Kind))
    return Name;
  V.Left = acrossLoop(At, V.Left);
  if (V.Kind == ValueKind::Offset)
    return shifted(V.Left, V.Immediate);
  // An index that wraps around picks buffers that take turns.
  if (V.Kind == ValueKind::Index &&
      Values.shape(V.Right).Kind != ValueKind::Computed &&
      any_of(changers(V.Right),
             [&](NodeId Id) { return Around->contains(Graph, Id); }))
    return V.Left;
  return Values.intern(V);
}

bool LikelyNames::anyOnPath(TermId Name,
                            function_ref<bool(TermId)> Test) const {
  if (Name == NoId)
    return false;
  const Value V = Values.shape(Name);
  // A list of arguments goes on to the right.
  return V.Kind == ValueKind::Either
             ? anyOnPath(V.Left, Test) || anyOnPath(V.Right, Test)
             : Test(Name) || anyOnPath(V.Left, Test);
}

const Object *LikelyNames::variableOf(TermId Name) const {
  if (Name == NoId || Values.shape(Name).Kind != ValueKind::LoadNumber)
    return nullptr;
  const Value &Address = Values.shape(split(Values.shape(Name).Left).first);
  return Address.Kind == ValueKind::Variable ? &Memory[Address.Immediate]
                                             : nullptr;
}

bool LikelyNames::isParameter(TermId Name) const {
  const Object *Variable = variableOf(Name);
  const gsohc::Function &Code = Graph.root().code();
  return Variable && Variable->In == 0 &&
         Variable->Variable <= Code.NumParameters &&
         Code.Variables[Variable->Variable] != "this";
}

bool LikelyNames::isGetter(NodeId Call) const {
  if (Graph[Call].Op->Kind != OperationKind::Call ||
      !Graph[Call].Op->find(Role::Result))
    return false;
  if (!Getters) {
    Getters.emplace();
    for (const NodeId Id : Graph.order())
      for (const Operand &O : Graph[Id].Op->Operands)
        if (O.Use == Role::Stream || usesStream(Graph[Id]))
          anyOnPath(of(Id, O.Value), [&](TermId Part) {
            const Value &V = Values.shape(Part);
            if (V.Kind == ValueKind::Function &&
                (O.Use == Role::Stream ||
                 (V.Immediate == 0 && O.Use != Role::Source)))
              Getters->insert(V.Right);
            return false;
          });
  }
  const TermId Result = resultOf({Call, /*IsChecked=*/true});
  return Result != NoId && Getters->contains(Values.shape(Result).Right);
}

} // namespace gsohc
