//===- Formulas.cpp - Values as polynomials, for advice -------------------===//

#include "analysis/fix/Formulas.h"
#include "analysis/link/Traversal.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace gsohc {

static constexpr unsigned DepthLimit = 200, TermLimit = 64;
/// From here on, a variable with several stores counts as changing all the
/// time.
static constexpr uint64_t StepLimit = 20'000'000;

static Formula number(Polynomial Value) { return {.Index = std::move(Value)}; }

static Formula formulaOf(AtomId Id, bool IsPointer) {
  return IsPointer ? Formula{Id} : number(Polynomial::symbol(Id));
}

SmallVector<AtomId> Formula::atoms() const {
  SmallVector<AtomId> All = Index.symbols();
  if (Base != NoId)
    All.push_back(Base);
  return All;
}

AtomId Formulas::intern(const Atom &Shape) {
  const auto [It, IsNew] = Ids.try_emplace(Shape, Atoms.size());
  if (IsNew)
    Atoms.push_back(Shape);
  return It->second;
}

const Atom *Formulas::asAtom(const Formula &F) const {
  const SmallVector<AtomId> Parts = F.atoms();
  return Parts.size() == 1 && F == formulaOf(Parts[0], F.Base != NoId)
             ? &Atoms[Parts[0]]
             : nullptr;
}

AtomId Formulas::bufferOf(const Formula &Address) {
  if (Address.Base == NoId || Atoms[Address.Base].Kind != Atom::Load)
    return Address.Base;
  const Formula &Holder = Atoms[Address.Base].Left;
  return intern({Atom::Load, {bufferOf(Holder), Holder.Field}});
}

Formula Formulas::of(NodeId At, ValueId Id) {
  if (const auto It = Known.Values.find({At, Id}); It != Known.Values.end())
    return It->second;
  const SaveAndRestore Deeper(Depth, Depth + 1);
  Formula Found;
  if (Depth < DepthLimit)
    Found = compute(At, Id);
  if (Depth >= DepthLimit || Found.Index.size() > TermLimit)
    Found = formulaOf(intern({.Immediate = Id, .Nodes = {At}}), false);
  return Known.Values[{At, Id}] = Found;
}

Formula Formulas::apply(NodeId At, const Value &V) {
  const Formula Left = of(At, V.Left);
  const bool IsTest = V.Kind == ValueKind::IsZero;
  const Operator Op = IsTest ? Operator::Equal : Operator(V.Immediate);
  if (Op == Operator::Opaque || Op == Operator::Scale)
    return formulaOf(intern({Atom::Result, Left, {}, V.Immediate, {At}}),
                     false);

  const Formula Right = IsTest ? Formula() : of(At, V.Right);
  const int64_t Top = Left.asConstant().value_or(-1),
                By = Right.asConstant().value_or(-1);
  const bool IsShift = By >= 0 && By < 63;
  if (Op == Operator::Subtract)
    return {Left.Base, Left.Field, Left.Index - Right.Index};
  if (Op == Operator::ShiftLeft && IsShift)
    return number(Left.Index * Polynomial::constant(int64_t(1) << By));
  if (Op == Operator::ShiftRight && IsShift && Top >= 0)
    return number(Polynomial::constant(Top >> By));
  if (Op == Operator::Divide && Top >= 0 && By > 0)
    return number(Polynomial::constant(Top / By));
  return formulaOf(intern({Atom::Result, Left, Right, to_underlying(Op)}),
                   false);
}

Formula Formulas::compute(NodeId At, ValueId Id) {
  const Value &V = Root.Graph.instanceOf(At).code().Values[Id];
  switch (V.Kind) {
  case ValueKind::Constant:
    return number(Polynomial::constant(V.Immediate));
  case ValueKind::Variable:
  case ValueKind::Global:
  case ValueKind::Function:
  case ValueKind::Literal:
    if (const Contents Named = Root.Memory.evaluate(Root.Graph[At].In, Id);
        !Named.Places.empty())
      return {intern(
          {.Kind = Atom::Address, .Immediate = Named.Places.front().Object})};
    break;
  case ValueKind::Load:
  case ValueKind::LoadNumber:
    return load(At, bytesAt(At, V.Left, V.Immediate, 0),
                V.Kind == ValueKind::Load);
  case ValueKind::Array:
  case ValueKind::Configured:
    return of(At, V.Left);
  case ValueKind::Offset: {
    Formula Member = of(At, V.Left);
    Member.Field += V.Immediate;
    return Member;
  }
  case ValueKind::Index: {
    Formula Element = of(At, V.Left);
    Element.Index = Element.Index +
                    of(At, V.Right).Index * Polynomial::constant(V.Immediate);
    return Element;
  }
  case ValueKind::Sum: {
    const Formula Left = of(At, V.Left), Right = of(At, V.Right);
    return {std::min(Left.Base, Right.Base), Left.Field + Right.Field,
            Left.Index + Right.Index};
  }
  case ValueKind::Product:
    return number(of(At, V.Left).Index * of(At, V.Right).Index);
  case ValueKind::IsZero:
  case ValueKind::Computed:
    return apply(At, V);
  case ValueKind::Distance:
    return formulaOf(intern({Atom::Opaque, of(At, V.Left), of(At, V.Right)}),
                     false);
  case ValueKind::Either: {
    const Formula Left = of(At, V.Left), Right = of(At, V.Right);
    return Left == Right
               ? Left
               : formulaOf(intern({Atom::Opaque, Left, Right, 0, {At}}),
                           Left.Base != NoId || Right.Base != NoId);
  }
  case ValueKind::Number:
  case ValueKind::Foreign:
    break;
  }
  return formulaOf(intern({.Immediate = Id, .Nodes = {At}}),
                   V.Kind != ValueKind::Number);
}

Formulas::Bytes Formulas::bytesAt(NodeId At, ValueId Address, int64_t Size,
                                  int64_t Offset) {
  Bytes Found{of(At, Address), Size};
  Found.Address.Field += Offset;
  const Contents Held = Root.Memory.evaluate(Root.Graph[At].In, Address);
  if (Held.Places.size() == 1 && Held.Places[0].isExact() &&
      Held.Places[0].Object > PointsTo::DeviceGlobals)
    Found.Cell = Range{Held.Places[0].shifted(Offset), Size};
  return Found;
}

Formula Formulas::read(NodeId At, ValueId Address, int64_t Size,
                       int64_t Offset) {
  return load(At, bytesAt(At, Address, Size, Offset), /*IsPointer=*/false);
}

Formula Formulas::read(NodeId At, const Operand &Used) {
  const std::optional<int64_t> Size =
      Used.Size == NoId ? std::nullopt : of(At, Used.Size).asConstant();
  return read(At, Used.Value, Size.value_or(Unbounded));
}

bool Formulas::overwrites(NodeId Writer, const Range &Cell) const {
  if (Root.Graph[Writer].Kind == OperationKind::Call)
    return true;
  return any_of(Root.Graph[Writer].Op->Operands, [&](const Operand &O) {
    if (!is_contained({Role::Target, Role::Created, Role::Result}, O.Use))
      return false;
    const SmallVector<Range, 2> Set = Root.Memory.ranges(Writer, O);
    return Set.size() == 1 && Set[0].Start.Object == Cell.Start.Object &&
           Set[0].Start.isExact() && Set[0].Start.Offset <= Cell.Start.Offset &&
           Set[0].Start.Offset + Set[0].Size >= Cell.Start.Offset + Cell.Size;
  });
}

/// Whether the unseen code at a node is handed the object, or can name it.
static bool isGiven(const RootAnalysis &Root, NodeId At, ObjectId Id) {
  const Node &N = Root.Graph[At];
  return (Root.Memory[Id].Global != NoId && Root.Graph.isOpen()) ||
         any_of(N.Op->Operands, [&](const Operand &O) {
           return any_of(Root.Memory.evaluate(N.In, O.Value).Places,
                         [&](const Place &P) { return P.Object == Id; });
         });
}

/// The nodes whose writes to the cell may reach \p At, in order.
std::vector<NodeId> Formulas::findWriters(NodeId At, const Range &Cell) {
  const InlinedCFG &Graph = Root.Graph;
  const ObjectId Id = Cell.Start.Object;
  const Object &Held = Root.Memory[Id];
  const bool StartsEmpty =
      Held.In != NoId &&
      (Held.In != 0 || Held.Variable > Graph.root().code().NumParameters);
  const std::optional<NodeId> Only = Root.Values.writerOf(Id);
  if (!Held.IsEscaped && (!Only || (*Only != NoId && StartsEmpty)))
    return {Only.value_or(NoId)};

  Footprint Read;
  Read.add(Root.Memory, Cell, /*Writes=*/false);
  std::vector<NodeId> Found;
  auto Visit = [&](NodeId Earlier) {
    const Node &N = Graph[Earlier];
    const Effect &Here = Root.Effects[Earlier];
    if (++Steps > StepLimit)
      return WalkResult::Interrupt;
    if (((N.Kind == OperationKind::Unknown && isGiven(Root, Earlier, Id)) ||
         !Here.Host.of(Id).empty() ||
         (N.Op->copies() && !Here.Ordered.of(Id).empty())) &&
        Here.conflictsWith(Read)) {
      if (N.Op->find(Role::Released) && isKnownHostCode(N.Kind))
        return WalkResult::Skip;
      Found.push_back(Earlier);
      if (overwrites(Earlier, Cell))
        return WalkResult::Skip;
    }
    if (Earlier == Graph.entry() && !StartsEmpty)
      Found.push_back(NoId);
    return StartsEmpty && Earlier == Graph.instance(Held.In).Call
               ? WalkResult::Skip
               : WalkResult::Advance;
  };
  if (!walkGraph(Graph, Graph[At].Predecessors, &Node::Predecessors, Visit))
    return {At, NoId};
  sort(Found);
  return Found;
}

std::optional<Formula> Formulas::storedBy(NodeId Writer, const Range &Cell,
                                          bool IsPointer) {
  if (Writer == NoId || !overwrites(Writer, Cell))
    return std::nullopt;
  if (const Operand *Stored =
          isPlainCode(Root.Graph[Writer].Kind)
              ? Root.Values.storedBy(Writer, Cell.Start.Object)
              : nullptr)
    return of(Writer, Stored->Value);
  const Operation &Op = *Root.Graph[Writer].Op;
  if (const Operand *Result = Op.find(Role::Result);
      Result && Root.Graph[Writer].Kind == OperationKind::Call &&
      Root.Memory[Cell.Start.Object].Variable == Function::ResultVariable)
    return of(Writer, Result->Value);
  const Operand *Source = Op.find(Role::Source);
  const Contents Target = Root.Memory.evaluate(Writer, Role::Target);
  if (Op.Kind != OperationKind::Compute || !Source || Target.Places.empty() ||
      Depth >= DepthLimit)
    return std::nullopt;
  const SaveAndRestore Deeper(Depth, Depth + 1);
  return load(Writer,
              bytesAt(Writer, Source->Value, Cell.Size,
                      Cell.Start.Offset - Target.Places[0].Offset),
              IsPointer);
}

bool Formulas::isSetOutside(const Formula &F, LoopInstance Loop) const {
  return all_of(F.atoms(), [&](AtomId Id) {
    const Atom &A = Atoms[Id];
    return A.Loop != Loop && isSetOutside(A.Left, Loop) &&
           isSetOutside(A.Right, Loop) && none_of(A.Nodes, [&](NodeId At) {
             return At != NoId && isInside(Root.Graph, At, Loop);
           });
  });
}

/// Whether no branch or inner loop stands between the node and its loop.
static bool runsOnEachPass(const InlinedCFG &Graph, NodeId Id,
                           LoopInstance Loop) {
  const SmallVector<StatementInstance> Around = statementsAround(Graph, Id);
  return std::all_of(
      Around.begin(), find(Around, Loop), [&](StatementInstance S) {
        return is_contained({StatementKind::Simple, StatementKind::Block},
                            S.text(Graph).Kind);
      });
}

/// For a variable that is set ahead of a loop, and stepped once in each pass.
std::optional<Formula> Formulas::asInduction(AtomId Loaded, const Range &Cell) {
  const InlinedCFG &Graph = Root.Graph;
  const Atom &Shape = Atoms[Loaded];
  NodeId Start = Shape.Nodes[0], Step = Shape.Nodes[1];
  if (Step == NoId || Graph[Step].Rank < Graph[Start].Rank)
    std::swap(Start, Step);
  const SmallVector<LoopInstance, 2> Loops = loopsAround(Graph, Step);
  if (Loops.empty() || !runsOnEachPass(Graph, Step, Loops[0]) ||
      (Start == NoId ? Loops.size() != 1
                     : !equal(loopsAround(Graph, Start), drop_begin(Loops))))
    return std::nullopt;

  Probed.push_back(Loaded);
  Cache Outer = std::exchange(Known, {});
  const std::optional<Formula> Next = storedBy(Step, Cell, false);
  Known = std::move(Outer);
  Probed.pop_back();
  if (!Next || (Next->Base != Loaded && Next->Base != NoId))
    return std::nullopt;
  const bool IsPointer = Next->Base == Loaded;
  const Polynomial Stride =
      IsPointer ? Next->Index : Next->Index - Polynomial::symbol(Loaded);
  if (!isSetOutside(number(Stride), Loops[0]))
    return std::nullopt;

  Formula Found =
      storedBy(Start, Cell, IsPointer)
          .value_or(formulaOf(
              intern({Atom::Load, Shape.Left, {}, Cell.Size, {Start}}),
              IsPointer));
  Found.Index = Found.Index + Stride * Polynomial::symbol(iteration(Loops[0]));
  return Found;
}

Formula Formulas::load(NodeId At, const Bytes &From, bool IsPointer) {
  Atom Shape{Atom::Load, From.Address, {}, From.Size};
  if (From.Cell)
    Shape.Nodes = findWriters(At, *From.Cell);
  if (Shape.Nodes.size() == 1)
    if (const auto Stored = storedBy(Shape.Nodes[0], *From.Cell, IsPointer))
      return *Stored;
  const AtomId Id = intern(Shape);
  if (Shape.Nodes.size() != 2 || is_contained(Probed, Id))
    return formulaOf(Id, IsPointer);
  if (Known.Inductions.try_emplace(Id).second) {
    const std::optional<Formula> Found = asInduction(Id, *From.Cell);
    Known.Inductions[Id] = Found;
  }
  return Known.Inductions[Id].value_or(formulaOf(Id, IsPointer));
}

} // namespace gsohc
