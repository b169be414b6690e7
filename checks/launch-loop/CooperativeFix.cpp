//===- CooperativeFix.cpp - One kernel for a loop of launches -------------===//

#include "checks/launch-loop/CooperativeFix.h"

using namespace llvm;

namespace gsohc {

/// What a test comes to for as long as the last error is success.
static std::optional<bool> holdsOnSuccess(const Formulas &Values,
                                          const Formula &Tested) {
  if (const std::optional<int64_t> Known = Tested.asConstant())
    return *Known != 0;
  const Atom *Test = Values.asAtom(Tested);
  if (Test && Test->is(Operator::Equal) && Test->Right.asConstant() == 0)
    if (const std::optional<bool> Inner = holdsOnSuccess(Values, Test->Left))
      return !*Inner;
  if (Test && Test->Kind == Atom::Load && Test->Nodes.size() == 1 &&
      Test->Nodes[0] != NoId &&
      Values.Root.Graph[Test->Nodes[0]].Kind == OperationKind::LastError)
    return false;
  return std::nullopt;
}

/// Whether, while nothing fails, control goes straight through a statement.
/// Adds what it writes on the way to \p Set.
static bool passesOnSuccess(LoopValues &Loop, StatementId Id, Footprint &Set) {
  const InlinedCFG &Graph = Loop.Graph;
  const NodeId *First = find_if(Loop.nodes(), [&](NodeId At) {
    return Loop.Body.contains(Id, Loop.Context.statementOf(At));
  });
  if (First == Loop.nodes().end())
    return false;
  for (NodeId At = *First; At != Loop.Context.end(Id);) {
    const Node &N = Graph[At];
    const Operand *Tested = N.Op->find(Role::Tested);
    const std::optional<bool> Holds =
        N.Successors.size() == 1 || Graph.settingAt(At) ? true
        : N.Kind == OperationKind::Branch && Tested && N.Successors.size() == 2
            ? holdsOnSuccess(Loop.Values, Loop.Values.of(At, Tested->Value))
            : std::nullopt;
    if (!Holds || !Loop.Body.contains(Id, Loop.Context.statementOf(At)) ||
        !(isPlainCode(N.Kind) || N.Kind == OperationKind::LastError ||
          N.Op->has(OperationFlag::Inactive)) ||
        Graph[N.Successors[!*Holds]].Rank <= N.Rank)
      return false;
    for (const Access &A : Loop.Context.Root->Effects[At].Host)
      if (A.Writes && !N.Op->has(OperationFlag::Inactive))
        Set.add(A);
    At = N.Successors[!*Holds];
  }
  return true;
}

/// Whether, while nothing fails, the dropped statements have no bearing on the
/// rest of the loop.
static bool dropsOnlyChecks(LoopValues &Loop, ArrayRef<uint32_t> Dropped) {
  const SourceFunction &Body = Loop.Body;
  SmallVector<StatementId, 2> Checks;
  Footprint Set;
  for (const StatementId Id : seq(Loop.Loop.Id, Body[Loop.Loop.Id].AfterLast))
    if (is_contained(Dropped, Body[Id].Begin)) {
      if (!passesOnSuccess(Loop, Id, Set))
        return false;
      Checks.push_back(Id);
    }
  return Checks.size() == Dropped.size() &&
         all_of(Loop.nodes(), [&](NodeId Id) {
           return Loop.Graph[Id].Op->find(Role::Released) ||
                  !Loop.Context.Root->Effects[Id].Host.conflictsWith(Set) ||
                  any_of(Checks, [&](StatementId Check) {
                    return Body.contains(Check, Loop.Context.statementOf(Id));
                  });
         });
}

Expected<std::vector<Edit>> fuse(FixPlanner &Fixes, const SourceFunction &Body,
                                 StatementId Loop, const StepLoop &Steps) {
  const std::optional<FusedText> &Fused = Body[Loop].Loop->Fused;
  if (Steps.ShapeVaries)
    return createStringError("the launches differ in their shape");
  if (Fused && !Fused->Obstacle.empty())
    return createStringError(Fused->Obstacle);
  if (!Fused || !all_of(Body.Contexts, [&](CallContext Context) {
        LoopValues Each(Fixes, Context, Loop);
        return dropsOnlyChecks(Each, Fused->Dropped);
      }))
    return createStringError("the loop does more than launch, swap and compute "
                             "with integers and pointers");

  const SourceText &Source = Body.Source;
  std::vector<Edit> Edits;
  for (const Replacement &Change : Fused->Changes)
    Edits.push_back(Source.replace(Change.Old, Change.New));
  Edits.push_back(Source.insertBefore(Body.range(Loop), {Fused->Launch}));
  Source.addLines(Source.withComments(Fused->Function).Begin,
                  Fused->Definitions, Edits);
  if (Fused->Include)
    Source.addLines(*Fused->Include, "#include <cooperative_groups.h>\n",
                    Edits);
  return Edits;
}

} // namespace gsohc
