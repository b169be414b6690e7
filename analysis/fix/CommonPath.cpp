//===- CommonPath.cpp - What most iterations of a loop run ----------------===//

#include "analysis/fix/CommonPath.h"

using namespace llvm;

namespace gsohc {

/// What has a shorter period is not seldom.
static constexpr int64_t MinPeriod = 4;

/// For `I % K` and `I & M`: whether the period may be long enough.
static std::optional<bool> hasLongPeriod(const Atom *A) {
  if (!A || !(A->is(Operator::Remainder) || A->is(Operator::BitAnd)))
    return std::nullopt;
  const int64_t By = A->Right.asConstant().value_or(MinPeriod - 1 +
                                                    A->is(Operator::Remainder));
  return A->is(Operator::Remainder) ? By >= MinPeriod
                                    : By >= MinPeriod - 1 && isMask_64(By);
}

/// Whether the branch sets what its test reads, as when it starts a count
/// again, clears a flag or raises a capacity.
static bool settlesItsTest(LoopValues &Loop, NodeId Branch,
                           const Polynomial &Tested) {
  const StatementInstance If = statementOf(Loop.Graph, Branch);
  auto Settles = [&](NodeId Id) {
    return Loop.Graph[Id].Op->find(Role::Stored) &&
           is_contained(statementsAround(Loop.Graph, Id),
                        StatementInstance{If.In, If.Id + 1});
  };
  return If && If.text(Loop.Graph).Kind == StatementKind::If &&
         any_of(Tested.symbols(), [&](AtomId Id) {
           return any_of(Loop.carriersOf(Loop.Values[Id]), Settles);
         });
}

/// The outcome that a test seldom has, if there is one.
static std::optional<bool> findRareOutcome(LoopValues &Loop, NodeId Branch,
                                           const Formula &Tested) {
  const Atom *Test = Loop.Values.asAtom(Tested);
  if (!Test || !Loop.varies(Tested))
    return std::nullopt;
  if (const std::optional<bool> IsLong = hasLongPeriod(Test))
    return *IsLong ? std::optional(false) : std::nullopt;
  if (!Test->is(Operator::Equal) && !Test->is(Operator::Unequal))
    return settlesItsTest(Loop, Branch,
                          Test->Kind == Atom::Result
                              ? Test->Left.Index - Test->Right.Index
                              : Tested.Index)
               ? std::optional(true)
               : std::nullopt;

  const bool IfEqual = Test->is(Operator::Equal);
  const Atom *Left = Loop.Values.asAtom(Test->Left);
  if (const std::optional<bool> IsLong = hasLongPeriod(Left))
    return *IsLong ? std::optional(IfEqual) : std::nullopt;
  if (!Left || Left->Kind != Atom::Result) {
    // A counter has each value once.
    const bool Counts =
        Loop.strideOf({.Index = Test->Left.Index - Test->Right.Index}) ||
        any_of(
            (Test->Left.Index - Test->Right.Index).symbols(), [&](AtomId Id) {
              return !Loop.carriersOf(Loop.Values[Id]).empty() &&
                     none_of(Loop.Values[Id].Nodes, [&](NodeId Writer) {
                       return Writer != NoId && usesStream(Loop.Graph[Writer]);
                     });
            });
    return Counts ? std::optional(IfEqual) : std::nullopt;
  }
  // A negation, or a conversion to bool.
  const std::optional<bool> Inner = findRareOutcome(Loop, Branch, Test->Left);
  return Inner && Test->Right.asConstant() == 0
             ? std::optional(*Inner != IfEqual)
             : std::nullopt;
}

/// The outcome that a comparison with the loop's counter has just once, if any.
static std::optional<bool> findSingleOutcome(LoopValues &Loop, NodeId,
                                             const Formula &Tested) {
  const Atom *Test = Loop.Values.asAtom(Tested);
  if (!Test || !(Test->is(Operator::Equal) || Test->is(Operator::Unequal)))
    return std::nullopt;
  const std::optional<Polynomial> Stride =
      Loop.strideOf({.Index = Test->Left.Index - Test->Right.Index});
  return Stride && Stride->size() != 0
             ? std::optional(Test->is(Operator::Equal))
             : std::nullopt;
}

static SmallVector<NodeId> findPath(LoopValues &Loop,
                                    decltype(findRareOutcome) FindAvoided) {
  const InlinedCFG &Graph = Loop.Graph;
  DenseSet<NodeId> Reached;
  for (SmallVector<NodeId> Worklist{Loop.nodes().front()}; !Worklist.empty();) {
    const NodeId Id = Worklist.pop_back_val();
    if (!Loop.Body.contains(Loop.Loop.Id, Loop.Context.statementOf(Id)) ||
        !Reached.insert(Id).second)
      continue;
    const Node &N = Graph[Id];
    const Operand *Tested = N.Op->find(Role::Tested);
    const StatementInstance S = statementOf(Graph, Id);
    const std::optional<bool> Rare =
        N.Kind == OperationKind::Branch && Tested && N.Successors.size() == 2 &&
                S && S.text(Graph).Kind != StatementKind::Loop
            ? FindAvoided(Loop, Id, Loop.Values.of(Id, Tested->Value))
            : std::nullopt;
    append_range(Worklist,
                 Rare ? ArrayRef(N.Successors[*Rare]) : ArrayRef(N.Successors));
  }
  return to_vector(make_filter_range(
      Loop.nodes(), [&](NodeId Id) { return Reached.contains(Id); }));
}

SmallVector<NodeId> findCommonPath(LoopValues &Loop) {
  return findPath(Loop, findRareOutcome);
}

SmallVector<NodeId> findRepeatedPath(LoopValues &Loop) {
  return findPath(Loop, findSingleOutcome);
}

} // namespace gsohc
