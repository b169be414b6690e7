//===- StepLength.cpp - Whether a launch outlasts its overhead ------------===//

#include "checks/launch-loop/StepLength.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Past this many items the remedies gain next to nothing; see the measurements
/// in docs/checks/launch-loop.md.
static constexpr double MaxItems = 1 << 20;
/// This many accesses in a row take a thread many times as long as a launch.
static constexpr double MaxRounds = 256;
/// What is assumed of a thread's walk over a size that is not known.
static constexpr double UnknownRounds = 1000;

/// How often a thread runs the body of \p Inner.
static double roundsOf(const Region &Inner, const ASTContext &AST) {
  double Rounds = 1;
  bool IsSharedOut = false;
  for (const Region *R : regionsAround(&Inner)) {
    const std::optional<CountedLoop> Counted =
        R->Shape == Region::Loop ? countedLoop(*R->Code, AST) : std::nullopt;
    if (!Counted || (Counted->IsGeometric && !Counted->Trips))
      continue;
    // The threads can share out one walk. A loop with its bounds in memory
    // visits the few neighbours of an item.
    const bool Walks = Counted->Stride
                           ? knownValueOf(Counted->Start, AST).has_value()
                           : !any(R->Control, Origin::Memory) &&
                                 std::exchange(IsSharedOut, true);
    Rounds *= Counted->Trips.value_or(Walks ? UnknownRounds : 1);
  }
  return Rounds;
}

/// The most often that a thread repeats one of its accesses.
static double roundsOf(const KernelEvents &Kernel, const ASTContext &AST) {
  double Most = 1;
  for (const Region &Inner : make_pointee_range(Kernel.Regions))
    if (Inner.Shape == Region::Loop && Inner.Begin != Inner.End)
      Most = std::max(Most, roundsOf(Inner, AST));
  return Most;
}

/// How many sizes that the source does not fix are multiplied in \p E.
static unsigned countUnknownSizes(const Expr *E, const ASTContext &AST) {
  if (knownValueOf(E, AST) || E->isEvaluatable(AST))
    return 0;
  E = bare(E);
  if (const auto *Named = dyn_cast_if_present<VarDecl>(namedBy(E));
      Named && isSetOnce(*Named) && !mentions(Named->getInit(), Named))
    return countUnknownSizes(Named->getInit(), AST);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && is_contained({BO_Div, BO_Shr}, Binary->getOpcode()))
    return countUnknownSizes(Binary->getLHS(), AST);

  SmallVector<const Expr *, 3> Operands;
  if (Binary)
    Operands = {Binary->getLHS(), Binary->getRHS()};
  else if (calleeOf(*E))
    append_range(Operands, operandsOf(*E).Arguments);
  const bool Multiplies =
      Binary ? Binary->getOpcode() == BO_Mul
             : isa<CXXConstructExpr>(E) && isRecordNamed(E->getType(), "dim3");
  unsigned Count = 0;
  for (const Expr *Operand : Operands) {
    const unsigned Own = countUnknownSizes(Operand, AST);
    Count = Multiplies ? Count + Own : std::max(Count, Own);
  }
  return std::max(Count, 1U);
}

/// Whether each iteration does the same to all the data, as a time step does.
/// Otherwise it is one part of a pass, and shrinks beside the whole.
static bool sweepsAllData(const StepLoop &Steps) {
  return !Steps.ShapeVaries &&
         all_of(Steps.Launches, [](const StepLaunch &Launch) {
           return all_of(Launch.Arguments, [](const StepLaunch::Argument &A) {
             return !A.Varies || A.Alternates;
           });
         });
}

bool isLongStep(const UserCode &Code, const StepLoop &Steps,
                const StepLaunch &Launch, const KernelEvents *Kernel) {
  const Expr *Grid = Launch.Call->getConfig()->getArg(0);
  const Expr *Block = Launch.Call->getConfig()->getArg(1);
  const double Rounds = Kernel ? roundsOf(*Kernel, Code.AST) : 1;
  const double Items = Rounds * knownVolumeOf(*Grid, Code.AST).value_or(1) *
                       knownVolumeOf(*Block, Code.AST).value_or(1);
  return Rounds > MaxRounds || Items > MaxItems ||
         countUnknownSizes(Grid, Code.AST) > (sweepsAllData(Steps) ? 1U : 2U);
}

} // namespace gsohc
