//===- RaceWitness.cpp - A run of the program that shows a race -----------===//

#include "checks/missing-sync/RaceWitness.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "analysis/flow/Emptiness.h"
#include "analysis/flow/Loop.h"

using namespace llvm;

namespace gsohc {

static bool haveSameTest(const Condition &L, const Condition &R) {
  return L.Arm == R.Arm ||
         (L.Term != NoId && L.Term == R.Term && L.EntersLoop == R.EntersLoop);
}

/// Whether both can hold. A loop is taken to run unless a related test may say
/// otherwise.
static bool agree(const Condition &L, const Condition &R) {
  if (haveSameTest(L, R))
    return L.Holds == R.Holds;
  return (L.IsFree || L.EntersLoop) && (R.IsFree || R.EntersLoop) &&
         !L.isRelatedTo(R.From);
}

RaceWitness::RaceWitness(const Conditions &Tests, NodeId Work)
    : Tests(Tests), Work(Work), Given(Tests.of(Work)) {
  const Node &N = Tests.Root.Graph[Work];
  for (const Operand &O : N.Op->Operands)
    Tests.trace(N.In, O.Size, Amount);
}

/// Whether it is the test of a loop that does work of its own on each element
/// of a container of the callers', while the work at hand runs in any case.
bool RaceWitness::mayFindNoElements(const Condition &Test) const {
  const RootAnalysis &Root = Tests.Root;
  if (!Test.EntersLoop || !Given.empty() || !Root.Graph.isOpen())
    return false;
  const LikelyNames &Names = Root.InFlight.names();
  auto UsesElement = [&](NodeId Other) {
    return any_of(Root.Graph[Other].Op->Operands, [&](const Operand &O) {
      const TermId Buffer = Root.Values.base(Names.of(Other, O.Value));
      return accesses(O) && Buffer != Names.acrossLoop(Other, Buffer) &&
             kindOf(Root.Memory, knownRanges(Root.Memory, Other, O)) ==
                 MemoryKind::Any;
    });
  };
  const std::optional<Loop> Around = Loop::around(Root.Graph, Test.Branch);
  return Around && any_of(Root.InFlight.work(), [&](NodeId Other) {
           return Around->contains(Root.Graph, Other) && UsesElement(Other);
         });
}

bool RaceWitness::empties(NodeId Copy) {
  const RootAnalysis &Root = Tests.Root;
  const InlinedCFG &Graph = Root.Graph;
  Condition IsEmpty{.Arm = Copy, .Branch = Copy, .IsFree = true};
  if (Graph.isOpen() || Root.Effects[Copy].IsNonEmpty ||
      !Tests.trace(Graph[Copy].In, Graph[Copy].Op->find(Role::Target)->Size,
                   IsEmpty.From) ||
      IsEmpty.From.empty() || IsEmpty.isRelatedTo(Tests.problemSizes()) ||
      !Emptiness(Graph, Root.Memory, Root.Effects, Root.Values)
           .mayBeEmpty(Copy,
                       Graph[Work].Kind == OperationKind::Launch ? Work : NoId))
    return false;
  Chosen.push_back(std::move(IsEmpty));
  // The tests ahead of it have been found to allow that.
  append_range(Given, Tests.of(Copy));
  return true;
}

bool RaceWitness::avoids(NodeId Wait) {
  const SmallVector<const Condition *> Needed = Tests.of(Wait);
  auto RulesOutWait = [&](const Condition &Known) {
    return any_of(Needed, [&](const Condition *Test) {
      return haveSameTest(Known, *Test) && Known.Holds != Test->Holds;
    });
  };
  if (any_of(Chosen, RulesOutWait) ||
      any_of(make_pointee_range(Given), RulesOutWait) ||
      any_of(Needed,
             [&](const Condition *Test) { return mayFindNoElements(*Test); }))
    return true;

  // The outermost choice passes by the most.
  const InlinedCFG &Graph = Tests.Root.Graph;
  for (const Condition *Test : reverse(Needed)) {
    if (!Test->IsFree || is_contained(Given, Test) || Test->isRelatedTo(Amount))
      continue;
    Condition Fails = *Test;
    Fails.Holds = !Fails.Holds;
    // Nobody writes a test whose outcome those around it have settled.
    auto LeavesOpen = [&](const Condition *Around) {
      return is_contained(Needed, Around) && !haveSameTest(*Around, Fails) &&
             (Graph[Around->Arm].In == Graph[Fails.Arm].In ||
              !Around->isRelatedTo(Fails.From));
    };
    if (all_of(Chosen, [&](const Condition &C) { return agree(C, Fails); }) &&
        all_of(Given, [&](const Condition *C) {
          return agree(*C, Fails) || LeavesOpen(C);
        })) {
      Chosen.push_back(std::move(Fails));
      return true;
    }
  }
  return false;
}

bool RaceWitness::reaches(NodeId Use, bool WithChoices) const {
  const InlinedCFG &Graph = Tests.Root.Graph;
  const SmallVector<const Condition *> Needed = Tests.of(Use);
  return all_of(Needed, [&](const Condition *Test) {
    if (is_contained(Given, Test))
      return true;
    if (WithChoices &&
        !all_of(Chosen, [&](const Condition &C) { return agree(C, *Test); }))
      return false;
    if (Test->EntersLoop)
      return true;
    // A test ahead of the work may pick the first iteration.
    return (Test->IsFree || Graph[Use].Rank > Graph[Work].Rank) &&
           all_of(Given, [&](const Condition *C) {
             return C->EntersLoop || is_contained(Needed, C) ||
                    agree(*C, *Test);
           });
  });
}

} // namespace gsohc
