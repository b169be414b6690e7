//===- Emptiness.cpp - Whether a copy may be empty ------------------------===//

#include "analysis/flow/Emptiness.h"
#include "analysis/link/Traversal.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace gsohc {

/// How far back a store or a test is looked for, and through how many values.
static constexpr unsigned SearchLimit = 5000, DepthLimit = 24;
/// The size of each of the three members of a `dim3`.
static constexpr int64_t DimensionSize = 4;

namespace {

/// A constant, plus a term unless that is NoId.
struct Linear {
  int64_t Constant = 0;
  TermId Symbol = NoId;

  bool operator==(const Linear &) const = default;
};

/// Evaluates the values that reach a node, were one term zero there.
class ZeroCase {
public:
  ZeroCase(const InlinedCFG &Graph, const PointsTo &Memory,
           const EffectAnalysis &Effects, const ValueNumbering &Values,
           TermId Zero, NodeId User)
      : Graph(Graph), Memory(Memory), Effects(Effects), Values(Values),
        Zero(Zero), User(User) {}

  std::optional<Linear> value(NodeId At, ValueId Id, unsigned Depth = 0) const;
  std::optional<Linear> load(NodeId At, const Range &Cell,
                             unsigned Depth = 0) const;

private:
  std::optional<Linear> compute(NodeId At, const Value &V,
                                unsigned Depth) const;
  NodeId lastWriter(NodeId At, const Range &Cell) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  const TermId Zero;
  const NodeId User;
};

} // namespace

static std::optional<Linear> apply(Operator Op, Linear L, Linear R) {
  const bool AreKnown = L.Symbol == NoId && R.Symbol == NoId;
  switch (Op) {
  case Operator::Subtract:
    if (const std::optional<int64_t> Rest = checkedSub(L.Constant, R.Constant);
        Rest && R.Symbol == NoId)
      return Linear{*Rest, L.Symbol};
    break;
  case Operator::Divide:
    // This is how a count is rounded up to whole blocks.
    if (L.Symbol == R.Symbol && L.Constant < R.Constant &&
        (AreKnown ? L.Constant >= 0 : L.Constant + 1 == R.Constant))
      return Linear();
    break;
  case Operator::ShiftRight:
    if (AreKnown && L.Constant >= 0 && R.Constant >= 0 && R.Constant < 63)
      return Linear{L.Constant >> R.Constant};
    break;
  case Operator::Less:
  case Operator::LessOrEqual:
    if (AreKnown && L.Constant >= 0 && R.Constant >= 0)
      return Linear{L.Constant == R.Constant ? Op == Operator::LessOrEqual
                                             : L.Constant < R.Constant};
    break;
  case Operator::Equal:
  case Operator::Unequal:
    if (AreKnown)
      return Linear{(L.Constant == R.Constant) == (Op == Operator::Equal)};
    break;
  default:
    break;
  }
  return std::nullopt;
}

std::optional<Linear> ZeroCase::compute(NodeId At, const Value &V,
                                        unsigned Depth) const {
  if (V.Kind == ValueKind::LoadNumber) {
    const Contents Address = Memory.evaluate(Graph[At].In, V.Left);
    if (Address.Places.size() != 1)
      return std::nullopt;
    return load(At, {Address.Places.front(), V.Immediate}, Depth);
  }
  if (!is_contained({ValueKind::IsZero, ValueKind::Sum, ValueKind::Product,
                     ValueKind::Computed, ValueKind::Either},
                    V.Kind))
    return std::nullopt;
  const std::optional<Linear> L = value(At, V.Left, Depth);
  if (V.Kind == ValueKind::IsZero)
    return L ? apply(Operator::Equal, *L, {}) : std::nullopt;
  const std::optional<Linear> R = value(At, V.Right, Depth);
  const auto Op = static_cast<Operator>(V.Immediate);
  if (V.Kind == ValueKind::Either)
    return L == R ? L : std::nullopt;
  if (V.Kind == ValueKind::Product)
    return L == Linear() ? L : R == Linear() ? R : std::nullopt;
  if (V.Kind == ValueKind::Computed && L == Linear() &&
      (Op == Operator::Scale || Op == Operator::Divide))
    return L;
  if (!L || !R)
    return std::nullopt;
  if (V.Kind == ValueKind::Computed)
    return apply(Op, *L, *R);
  const std::optional<int64_t> Sum = checkedAdd(L->Constant, R->Constant);
  if (!Sum || (L->Symbol != NoId && R->Symbol != NoId))
    return std::nullopt;
  return Linear{*Sum, std::min(L->Symbol, R->Symbol)};
}

std::optional<Linear> ZeroCase::value(NodeId At, ValueId Id,
                                      unsigned Depth) const {
  if (const std::optional<int64_t> Known =
          Memory.evaluate(Graph[At].In, Id).asConstant())
    return Linear{*Known};
  const TermId Term = Values.of(At, Id);
  if (Term == Zero && (At == User || Values.isStableBetween(Zero, At, User)))
    return Linear();
  if (Depth < DepthLimit)
    if (const std::optional<Linear> Found =
            compute(At, Graph.instanceOf(At).code().Values[Id], Depth + 1))
      return Found;
  return Term == NoId ? std::nullopt : std::optional(Linear{0, Term});
}

/// The one node that sets the cell on every path to \p At, or NoId.
NodeId ZeroCase::lastWriter(NodeId At, const Range &Cell) const {
  Footprint Read;
  Read.add(Memory, Cell, /*Writes=*/false);
  NodeId Found = NoId;
  unsigned Steps = 0;
  auto Visit = [&](NodeId Id) {
    if (Id == Graph.entry() || ++Steps > SearchLimit)
      return WalkResult::Interrupt;
    if (!Effects[Id].conflictsWith(Read))
      return WalkResult::Advance;
    return std::exchange(Found, Id) == NoId ? WalkResult::Skip
                                            : WalkResult::Interrupt;
  };
  return walkGraph(Graph, Graph[At].Predecessors, &Node::Predecessors, Visit)
             ? Found
             : NoId;
}

std::optional<Linear> ZeroCase::load(NodeId At, const Range &Cell,
                                     unsigned Depth) const {
  const NodeId Writer =
      Cell.Start.isExact() && Depth < DepthLimit ? lastWriter(At, Cell) : NoId;
  if (Writer == NoId || Graph.has(Writer, OperationFlag::Conditional))
    return std::nullopt;
  const Operation &Op = *Graph[Writer].Op;
  const Operand *Stored = Values.storedBy(Writer, Cell.Start.Object);
  if (Graph[Writer].Kind == OperationKind::Call)
    return Stored ? value(Writer, Stored->Value, Depth + 1) : std::nullopt;
  const Operand *Target = Op.find(Role::Target);
  if (Op.Kind != OperationKind::Compute || !Target)
    return std::nullopt;
  const SmallVector<Range, 2> To = Memory.ranges(Writer, *Target);
  if (To.size() != 1 || !To[0].Start.isExact())
    return std::nullopt;
  const int64_t Within = Cell.Start.Offset - To[0].Start.Offset;
  if (Stored)
    return Within == 0 && To[0].Size == Cell.Size
               ? value(Writer, Stored->Value, Depth + 1)
               : std::nullopt;
  const Contents From = Memory.evaluate(Writer, Role::Source);
  if (From.Places.size() != 1 || Within < 0 || To[0].Size == Unbounded)
    return std::nullopt;
  return load(Writer, {From.Places[0].shifted(Within), Cell.Size}, Depth + 1);
}

bool Emptiness::isTestedAhead(TermId Factor, NodeId Copy) const {
  auto ExcludesZero = [&](NodeId Test, NodeId Taken) {
    const Node &N = Graph[Test];
    const Operand *Tested = N.Op->find(Role::Tested);
    if (N.Kind != OperationKind::Branch || N.Successors.size() != 2 ||
        !Tested || Graph.has(Test, OperationFlag::Conditional))
      return false;
    const std::optional<Linear> IfZero =
        ZeroCase(Graph, Memory, Effects, Values, Factor, Test)
            .value(Test, Tested->Value);
    return IfZero && IfZero->Symbol == NoId &&
           N.Successors[IfZero->Constant == 0] != Taken;
  };
  SmallDenseSet<NodeId, 32> Visited;
  SmallVector<NodeId> Worklist{Copy};
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (Id == Graph.entry() || Visited.size() > SearchLimit)
      return false;
    for (const NodeId Before : Graph[Id].Predecessors) {
      if (Values.isChangedBy(Factor, Before))
        return false;
      if (!Visited.contains(Before) && !ExcludesZero(Before, Id)) {
        Visited.insert(Before);
        Worklist.push_back(Before);
      }
    }
  }
  return true;
}

ArrayRef<TermId> Emptiness::doubtfulFactors(NodeId Copy) const {
  const auto [It, IsNew] = Factors.try_emplace(Copy);
  if (!IsNew)
    return It->second;
  const Operand *Target = Graph[Copy].Op->find(Role::Target);
  SmallVector<TermId> Worklist{Target ? Values.of(Copy, Target->Size) : NoId};
  auto IsPositive = [&](TermId Term) {
    return Term != NoId && Values.shape(Term).Kind == ValueKind::Constant &&
           Values.shape(Term).Immediate > 0;
  };
  while (!Worklist.empty()) {
    const TermId Term = Worklist.pop_back_val();
    const Value Shape = Term == NoId ? Value() : Values.shape(Term);
    if (Shape.Kind == ValueKind::Product)
      Worklist.append({Shape.Left, Shape.Right});
    else if (Shape.Kind == ValueKind::Configured && IsPositive(Shape.Right))
      Worklist.push_back(Shape.Left);
    else if (!IsPositive(Term) && (Term == NoId || !isTestedAhead(Term, Copy)))
      It->second.push_back(Term);
  }
  return It->second;
}

bool Emptiness::emptiesGrid(TermId Factor, NodeId Launch) const {
  const auto [It, IsNew] = EmptyGrids.try_emplace({Factor, Launch});
  if (!IsNew)
    return It->second;
  const ZeroCase IfZero(Graph, Memory, Effects, Values, Factor, Launch);
  return It->second = any_of(Graph[Launch].Op->Operands, [&](const Operand &O) {
           if (O.Use != Role::Extent)
             return false;
           const Contents Extent = Memory.evaluate(Graph[Launch].In, O.Value);
           return Extent.Places.size() == 1 && any_of(seq(3), [&](int Axis) {
                    return IfZero.load(Launch, {Extent.Places[0].shifted(
                                                    Axis * DimensionSize),
                                                DimensionSize}) == Linear();
                  });
         });
}

bool Emptiness::staysTheSame(TermId Factor, NodeId Launch, NodeId Copy) const {
  if (Values.inputs(Factor).empty())
    return true;
  // A later run of the launch may be empty while an earlier one is pending.
  BitVector Between =
      Graph.reach(Graph[Launch].Successors, &Node::Successors, Copy);
  Between &= Graph.reach(Graph[Copy].Predecessors, &Node::Predecessors, Copy);
  return none_of(Between.set_bits(),
                 [&](NodeId Id) { return Values.isChangedBy(Factor, Id); });
}

bool Emptiness::mayBeEmpty(NodeId Copy, NodeId Launch) const {
  if (Effects[Copy].IsNonEmpty || doubtfulFactors(Copy).empty())
    return false;
  if (Launch == NoId)
    return true;
  const auto [It, IsNew] = Answers.try_emplace({Copy, Launch});
  if (IsNew)
    It->second = !all_of(doubtfulFactors(Copy), [&](TermId Factor) {
      return Factor != NoId && emptiesGrid(Factor, Launch) &&
             staysTheSame(Factor, Launch, Copy);
    });
  return It->second;
}

} // namespace gsohc
