//===- Constants.cpp - What a variable holds at one node ------------------===//

#include "analysis/flow/Constants.h"
#include "analysis/facts/Operator.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

namespace {

class Folder {
public:
  Folder(const InlinedCFG &Graph, const PointsTo &Memory,
         const EffectAnalysis &Effects, const ValueNumbering &Values)
      : Graph(Graph), Memory(Memory), Effects(Effects), Values(Values) {}

  std::optional<int64_t> fold(NodeId At, ValueId Id);

private:
  std::optional<int64_t> foldLoad(NodeId At, const Range &Cell);
  const Operand *storedIn(const Range &Cell, NodeId Writer) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  unsigned StepsLeft = 500;
};

} // namespace

/// What the node overwrites all of the cell with, if it does.
const Operand *Folder::storedIn(const Range &Cell, NodeId Writer) const {
  if (Graph.has(Writer, OperationFlag::Conditional))
    return nullptr;
  if (Graph[Writer].Kind == OperationKind::Call)
    return Values.storedBy(Writer, Cell.Start.Object);
  const Operand *Target = Graph[Writer].Op->find(Role::Target);
  return Target && equal(Memory.ranges(Writer, *Target), ArrayRef(Cell))
             ? Graph[Writer].Op->find(Role::Stored)
             : nullptr;
}

std::optional<int64_t> Folder::foldLoad(NodeId At, const Range &Cell) {
  Footprint Read;
  Read.add(Memory, Cell, /*Writes=*/false);
  std::optional<int64_t> Found;
  auto Visit = [&](NodeId Id) {
    if (Id == Graph.entry() || StepsLeft == 0)
      return WalkResult::Interrupt;
    --StepsLeft;
    if (!Effects[Id].conflictsWith(Read))
      return WalkResult::Advance;
    const Operand *Stored = storedIn(Cell, Id);
    const std::optional<int64_t> Latest =
        Stored ? fold(Id, Stored->Value) : std::nullopt;
    if (!Latest || (Found && Found != Latest))
      return WalkResult::Interrupt;
    Found = Latest;
    return WalkResult::Skip;
  };
  return walkGraph(Graph, Graph[At].Predecessors, &Node::Predecessors, Visit)
             ? Found
             : std::nullopt;
}

std::optional<int64_t> Folder::fold(NodeId At, ValueId Id) {
  const Contents Held = Memory.evaluate(Graph[At].In, Id);
  if (Held.asConstant())
    return Held.asConstant();
  const Value &V = Graph.instanceOf(At).code().Values[Id];
  if (V.Kind == ValueKind::LoadNumber && Held.Constant) {
    const Contents Address = Memory.evaluate(Graph[At].In, V.Left);
    if (Address.Places.size() != 1)
      return std::nullopt;
    const Place &Only = Address.Places.front();
    return Only.isExact() && Values.isSingle(Only.Object) &&
                   !Memory[Only.Object].IsEscaped
               ? foldLoad(At, {Only, V.Immediate})
               : std::nullopt;
  }

  const auto By = Operator(V.Immediate);
  if (V.Kind != ValueKind::IsZero &&
      (V.Kind != ValueKind::Computed ||
       (By != Operator::Equal && By != Operator::Unequal)))
    return std::nullopt;
  const std::optional<int64_t> Left = fold(At, V.Left);
  if (!Left)
    return std::nullopt;
  if (V.Kind == ValueKind::IsZero)
    return *Left == 0;
  const std::optional<int64_t> Right = fold(At, V.Right);
  // A negative number may have been converted to an unsigned type.
  if (!Right || *Left < 0 || *Right < 0)
    return std::nullopt;
  return (Left == Right) == (By == Operator::Equal);
}

std::optional<int64_t> constantAt(const InlinedCFG &Graph,
                                  const PointsTo &Memory,
                                  const EffectAnalysis &Effects,
                                  const ValueNumbering &Values, NodeId At,
                                  ValueId Id) {
  return Folder(Graph, Memory, Effects, Values).fold(At, Id);
}

} // namespace gsohc
