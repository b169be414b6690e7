//===- ValueNumbering.cpp - When two values are the same ------------------===//

#include "analysis/flow/ValueNumbering.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

static constexpr unsigned ExpressionDepthLimit = 40;
static constexpr unsigned ForwardingLimit = 5000;

ValueNumbering::ValueNumbering(const InlinedCFG &Graph, const PointsTo &Memory,
                               const EffectAnalysis &Effects)
    : Graph(Graph), Memory(Memory), Effects(Effects), Inputs(Reserved),
      Shapes(Reserved) {}

bool ValueNumbering::isChangedBy(TermId Term, NodeId At) const {
  return !Inputs[Term].empty() && Effects[At].conflictsWith(Inputs[Term]);
}

TermId ValueNumbering::base(TermId Term) const {
  while (Term != NoId && (Shapes[Term].Kind == ValueKind::Offset ||
                          Shapes[Term].Kind == ValueKind::Index))
    Term = Shapes[Term].Left;
  return Term;
}

bool ValueNumbering::isSingle(ObjectId Id) const {
  const NodeId Creator = Memory[Id].Creator;
  return Creator == NoId ? Id > PointsTo::DeviceGlobals
                         : !Graph.isInCycle(Creator);
}

TermId ValueNumbering::address(NodeId At, ValueId Id) const {
  const Contents Pointer = Memory.evaluate(Graph[At].In, Id);
  if (Pointer.Places.size() != 1 || Pointer.IsData)
    return of(At, Id);
  const Place &Only = Pointer.Places.front();
  if (!Only.isExact() || !isSingle(Only.Object))
    return of(At, Id);
  const TermId Start = intern({ValueKind::Variable, NoId, NoId, Only.Object});
  return Only.Offset ? intern({ValueKind::Offset, Start, NoId, Only.Offset})
                     : Start;
}

bool ValueNumbering::addLoads(InstanceId In, ValueId Id,
                              Footprint &Read) const {
  if (Id == NoId)
    return true;
  const Value &V = Graph.instance(In).code().Values[Id];
  if (V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber)
    for (const Place &P : Memory.evaluate(In, V.Left).Places)
      Read.add(Memory, Range{P, V.Immediate}, /*Writes=*/false);
  if (V.Kind == ValueKind::Configured)
    return (V.Immediate != 0 || V.isBlurredCount()) &&
           addLoads(In, V.Left, Read);
  return V.Kind != ValueKind::Number && addLoads(In, V.Left, Read) &&
         addLoads(In, V.Right, Read);
}

TermId ValueNumbering::intern(const Value &Shape, const Footprint &Read) const {
  auto [It, IsNew] = Known.try_emplace(
      {Shape.Kind, Shape.Left, Shape.Right, Shape.Immediate}, Inputs.size());
  if (IsNew) {
    Inputs.emplace_back();
    Shapes.push_back(Shape);
  }
  Inputs[It->second].add(Read);
  for (const TermId Part : {Shape.Left, Shape.Right})
    if (Part != NoId)
      Inputs[It->second].add(Inputs[Part]);
  return It->second;
}

TermId ValueNumbering::expression(NodeId At, ValueId Id, unsigned Depth) const {
  if (const auto Found = Numbered.find({At, Id}); Found != Numbered.end())
    return Found->second;
  const TermId Term =
      Depth > ExpressionDepthLimit ? NoId : number(At, Id, Depth);
  // With more depth to spare, there might be a term after all.
  if (Term != NoId || Depth == 0)
    Numbered[{At, Id}] = Term;
  return Term;
}

TermId ValueNumbering::number(NodeId At, ValueId Id, unsigned Depth) const {
  Value Shape = Graph.instanceOf(At).code().Values[Id];
  if (const std::optional<int64_t> Number =
          Memory.evaluate(Graph[At].In, Id).asConstant())
    return intern({ValueKind::Constant, NoId, NoId, *Number});
  switch (Shape.Kind) {
  case ValueKind::Variable:
  case ValueKind::Global: {
    const ObjectId Named =
        Memory.evaluate(Graph[At].In, Id).Places.front().Object;
    return intern(Named == PointsTo::DeviceGlobals
                      ? Value{ValueKind::Global, NoId, NoId,
                              Memory.globalOf(Graph[At].In, Shape)}
                      : Value{ValueKind::Variable, NoId, NoId, Named});
  }
  case ValueKind::Load:
  case ValueKind::LoadNumber:
    return load(At, Shape, Depth + 1);
  case ValueKind::Array:
    return expression(At, Shape.Left, Depth + 1);
  case ValueKind::Configured:
    if (Shape.isBlurredCount())
      return expression(At, Shape.Left, Depth + 1);
    Shape.Left = expression(At, Shape.Left, Depth + 1);
    Shape.Right = expression(At, Shape.Right, Depth + 1);
    return Shape.Left == NoId || Shape.Immediate == 0 ? NoId : intern(Shape);
  case ValueKind::Index:
  case ValueKind::Sum:
  case ValueKind::Product:
  case ValueKind::Distance:
  case ValueKind::Computed:
    Shape.Right = expression(At, Shape.Right, Depth + 1);
    if (Shape.Right == NoId)
      return NoId;
    [[fallthrough]];
  case ValueKind::Offset:
  case ValueKind::IsZero:
    Shape.Left = expression(At, Shape.Left, Depth + 1);
    if (Shape.Kind == ValueKind::Offset && Shape.Immediate == 0)
      return Shape.Left;
    if (Shape.Left == NoId)
      return NoId;
    if ((Shape.Kind == ValueKind::Sum || Shape.Kind == ValueKind::Product) &&
        Shape.Right < Shape.Left)
      std::swap(Shape.Left, Shape.Right);
    return intern(Shape);
  default:
    return NoId;
  }
}

TermId ValueNumbering::load(NodeId At, const Value &Load,
                            unsigned Depth) const {
  SmallVector<Range, 2> Cells;
  for (const Place &P : Memory.evaluate(Graph[At].In, Load.Left).Places)
    Cells.push_back({P, Load.Immediate});
  if (Cells.size() == 1)
    if (const TermId Term = forwarded(At, Cells.front(), Depth); Term != NoId)
      return Term;
  const TermId Address = expression(At, Load.Left, Depth);
  if (Address == NoId)
    return NoId;
  Footprint Read;
  Read.add(Memory, Cells, /*Writes=*/false);
  return intern({ValueKind::Load, Address, NoId, Load.Immediate}, Read);
}

std::optional<NodeId> ValueNumbering::writerOf(ObjectId Id) const {
  if (Writers.empty())
    for (const NodeId At : Graph.order())
      if (!Graph[At].Op->find(Role::Released))
        for (const Access &A :
             concat<const Access>(Effects[At].Host, Effects[At].Ordered))
          if (A.Writes &&
              Writers.try_emplace(A.object(), At).first->second != At)
            Writers[A.object()] = NoId;
  const auto It = Writers.find(Id);
  return It == Writers.end() ? std::nullopt : std::optional(It->second);
}

const Operand *ValueNumbering::storedBy(NodeId Writer,
                                        ObjectId Variable) const {
  const Operation &Op = *Graph[Writer].Op;
  if (Graph[Writer].Kind != OperationKind::Call)
    return Memory.evaluate(Writer, Role::Target).Places.size() == 1
               ? Op.find(Role::Stored)
               : nullptr;
  return Graph.argument(Writer, Memory[Variable].Variable);
}

/// Sees through a variable that is set in one place, such as a parameter.
TermId ValueNumbering::forwarded(NodeId At, const Range &Cell,
                                 unsigned Depth) const {
  const Object &Variable = Memory[Cell.Start.Object];
  if (Variable.In == NoId || Variable.IsEscaped || Variable.Cells.size() != 1 ||
      Variable.Cells.front().first != Cell || !Cell.Start.isExact())
    return NoId;
  const NodeId Writer = writerOf(Cell.Start.Object).value_or(NoId);
  const Operand *Stored =
      Writer == NoId ? nullptr : storedBy(Writer, Cell.Start.Object);
  const TermId Term = Stored ? expression(Writer, Stored->Value, Depth) : NoId;
  return Term != NoId && isStableBetween(Term, Writer, At) ? Term : NoId;
}

bool ValueNumbering::isStableBetween(TermId Term, NodeId From,
                                     NodeId To) const {
  unsigned Steps = 0;
  return walkGraph(Graph, Graph[To].Predecessors, &Node::Predecessors,
                   [&](NodeId Id) {
                     if (Id == From)
                       return WalkResult::Skip;
                     if (++Steps >= ForwardingLimit || Id == Graph.entry() ||
                         isChangedBy(Term, Id))
                       return WalkResult::Interrupt;
                     return WalkResult::Advance;
                   });
}

} // namespace gsohc
