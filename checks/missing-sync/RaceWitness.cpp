//===- RaceWitness.cpp - A run of the program that shows a race -----------===//

#include "checks/missing-sync/RaceWitness.h"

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

bool RaceWitness::avoids(NodeId Wait) {
  const SmallVector<const Condition *> Needed = Tests.of(Wait);
  auto RulesOutWait = [&](const Condition &Known) {
    return any_of(Needed, [&](const Condition *Test) {
      return haveSameTest(Known, *Test) && Known.Holds != Test->Holds;
    });
  };
  if (any_of(Chosen, RulesOutWait) ||
      any_of(make_pointee_range(Given), RulesOutWait))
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
