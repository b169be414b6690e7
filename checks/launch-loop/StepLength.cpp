//===- StepLength.cpp - How long the steps of a loop take -----------------===//

#include "checks/launch-loop/StepLength.h"
#include "analysis/fix/LaunchShape.h"

using namespace llvm;

namespace gsohc {

/// Past this many items the remedies gain next to nothing; see the measurements
/// in docs/checks/launch-loop.md.
static constexpr double MaxItems = 1 << 20;
/// This many accesses in a row take a thread many times as long as a launch.
static constexpr double MaxRounds = 256;

/// How many sizes that the source does not fix are multiplied in \p Size.
static unsigned countUnknownSizes(const Formulas &Values,
                                  const Polynomial &Size) {
  auto CountIn = [&](const Atom &A) {
    if (A.Kind != Atom::Result && A.Kind != Atom::Opaque)
      return 1U;
    const unsigned Right =
        A.Kind == Atom::Opaque ? countUnknownSizes(Values, A.Right.Index) : 0;
    return std::max({1U, countUnknownSizes(Values, A.Left.Index), Right});
  };
  unsigned Most = 0;
  for (const Polynomial::Product &Factors : Size.products()) {
    unsigned Count = 0;
    for (const AtomId Id : Factors)
      Count += CountIn(Values[Id]);
    Most = std::max(Most, Count);
  }
  return Most;
}

/// Whether each iteration does the same to all the data, as a time step does.
/// Otherwise it is one part of a pass, and shrinks beside the whole.
static bool sweepsAllData(const StepLoop &Steps) {
  return !Steps.ShapeVaries &&
         !Steps.anyArgument([](const StepLaunch::Argument &Passed) {
           return Passed.Varies && !Passed.Alternates;
         });
}

bool hasLongSteps(Formulas &Values, const StepLoop &Steps) {
  // A download costs as much as several launches.
  const bool Downloads = Steps.Flag != NoId;
  const unsigned MaxSizes = sweepsAllData(Steps) && !Downloads ? 1 : 2;
  return any_of(Steps.Launches, [&](const StepLaunch &Launch) {
    const LaunchShape Shape = LaunchShape::of(Values, Launch.At);
    const double Rounds = Launch.Details->Rounds;
    return Rounds > MaxRounds ||
           Rounds * Shape.Blocks.asConstant().value_or(1) *
                   Shape.Threads.asConstant().value_or(1) >
               MaxItems * (Downloads ? 4 : 1) ||
           countUnknownSizes(Values, Shape.Blocks) > MaxSizes;
  });
}

} // namespace gsohc
