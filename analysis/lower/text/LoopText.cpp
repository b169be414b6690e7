//===- LoopText.cpp - What a rewrite of a loop needs ----------------------===//

#include "analysis/lower/text/LoopText.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/fusion/FusedText.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "analysis/lower/text/ElementLoops.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Each fused loop costs a search of its function.
static constexpr unsigned FusionLimit = 64;
/// A larger variable is too much to copy for each launch.
static constexpr int64_t CaptureSizeLimit = 256;

static std::optional<CounterText> spellCounter(const UnitLowering &Owner,
                                               FileID File, const Stmt &Loop) {
  const auto *For = dyn_cast<ForStmt>(&Loop);
  if (!For || !For->getInit() || !For->getInc() ||
      Loop.getBeginLoc().isMacroID())
    return std::nullopt;
  const auto *Test = dyn_cast_if_present<BinaryOperator>(For->getCond());
  const auto *Declaration = dyn_cast<DeclStmt>(For->getInit());
  const Expr *Stepped = targetOf(*For->getInc());
  const std::optional<CountedLoop> Counted = countedLoop(Loop, Owner.AST);
  if (!Test || !is_contained({BO_LT, BO_LE}, Test->getOpcode()) || !Counted ||
      !Stepped || !isa<VarDecl>(Counted->Counter) || !Counted->Start ||
      !isa<DeclRefExpr>(Test->getLHS()->IgnoreImpCasts()) ||
      namedBy(Test->getLHS()) != Counted->Counter)
    return std::nullopt;
  const auto *Increment = dyn_cast<UnaryOperator>(For->getInc());
  const auto *Addition = dyn_cast<CompoundAssignOperator>(For->getInc());
  const auto *Assignment = dyn_cast<BinaryOperator>(For->getInit());
  const bool StepsByOne =
      Counted->Stride == 1 &&
      (Increment ||
       (Addition && isa<IntegerLiteral>(Addition->getRHS()->IgnoreImpCasts()) &&
        !Addition->getRHS()->getBeginLoc().isMacroID()));
  const bool OnlyStarts =
      Declaration ? Declaration->isSingleDecl() &&
                        Declaration->getSingleDecl() == Counted->Counter
                  : Assignment && Assignment->getRHS() == Counted->Start;
  // A counter of another type may wrap around before it meets its bound.
  const QualType T = Counted->Counter->getType();
  if (!StepsByOne || !OnlyStarts || !T->isIntegerType() ||
      Owner.AST.isPromotableIntegerType(T) || T.isVolatileQualified() ||
      !Counted->Bound->getType()->isIntegerType() ||
      Heads(Owner.PP, Owner.Choices).mayCompareOtherwise(*Test) ||
      !isPlainExpression(Counted->Start) || !isPlainExpression(Counted->Bound))
    return std::nullopt;
  const auto Start = Owner.textOf(
      {For->getInit()->getBeginLoc(), Counted->Start->getEndLoc()}, File);
  const auto First = spellArgument(Owner, File, *Counted->Start),
             Bound = spellArgument(Owner, File, *Counted->Bound);
  if (!Start || !First || !Bound)
    return std::nullopt;
  return CounterText{Counted->Counter->getNameAsString(), *Start, *First,
                     *Bound, Test->getOpcode() == BO_LE};
}

static bool countsExponent(const UnitLowering &Owner, const Stmt &Loop) {
  auto RaisesToCounter = [&](const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Owner.isLibrary(*Callee) || Call.getNumArgs() == 0 ||
        !is_contained({"pow", "powf", "exp2", "exp2f", "ldexp", "ldexpf"},
                      plainName(*Callee)))
      return false;
    const std::optional<CountedLoop> Counted = countedLoop(Loop, Owner.AST);
    return Counted &&
           contains<DeclRefExpr>(Call.getArg(Call.getNumArgs() - 1),
                                 [&](const DeclRefExpr &Name) {
                                   return Name.getDecl() == Counted->Counter;
                                 });
  };
  return contains<CallExpr>(&Loop, RaisesToCounter);
}

static bool isCopyable(const UnitLowering &Owner, QualType T) {
  const CXXRecordDecl *Record =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !T->isReferenceType() && !T.isVolatileQualified() &&
         !Owner.Choices.varies(T) && T.isTriviallyCopyableType(Owner.AST) &&
         (!Record || Record->hasSimpleCopyConstructor()) &&
         sizeOf(Owner.AST, T) <= CaptureSizeLimit;
}

static void addCaptures(const UnitLowering &Owner, const Stmt *S,
                        const DenseMap<const VarDecl *, VariableId> &Locals,
                        std::vector<CapturedLocal> &Captures) {
  if (!Owner.AST.getLangOpts().CPlusPlus11 ||
      containsAny<ReturnStmt, GotoStmt, LabelStmt, LambdaExpr, VAArgExpr>(S))
    Captures.emplace_back();
  SmallPtrSet<const Decl *, 8> Seen;
  forEach<DeclStmt>(S, [&](const DeclStmt &Own) {
    Seen.insert(Own.decl_begin(), Own.decl_end());
  });
  forEach<DeclRefExpr>(S, [&](const DeclRefExpr &Name) {
    const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
    if (isa<BindingDecl>(Name.getDecl()))
      Captures.emplace_back();
    if (!Variable || !Variable->hasLocalStorage() || Name.isNonOdrUse() ||
        Name.refersToEnclosingVariableOrCapture() ||
        !Seen.insert(Variable).second)
      return;
    const QualType T = Variable->getType();
    if (T->isVariablyModifiedType() || !Variable->getIdentifier() ||
        Variable->getStorageClass() == SC_Register)
      Captures.emplace_back();
    else
      Captures.push_back(
          {lookupId(Locals, Variable),
           !Variable->isParameterPack() && isCopyable(Owner, T)});
  });
}

void describeLoops(const UnitLowering &Owner, const FunctionDecl &Defined,
                   const StatementTree &Text,
                   const DenseMap<const VarDecl *, VariableId> &Locals,
                   Function &Code) {
  BitVector Launches(Code.Statements.size()), DoesMore(Launches.size()),
      Calls(Launches.size());
  for (const Operation &Op : Code.Operations) {
    if (Op.Statement != NoId &&
        (isCudaCall(Op.Kind) || Op.Kind == OperationKind::Call))
      Calls.set(Op.Statement);
    if (!isCudaCall(Op.Kind) || Op.Kind == OperationKind::LastError ||
        Op.has(OperationFlag::Inactive))
      continue;
    BitVector &Marks = Op.Kind == OperationKind::Launch ? Launches : DoesMore;
    for (StatementId Id = Op.Statement; Id != NoId && !Marks[Id];
         Id = Code.Statements[Id].Parent)
      Marks.set(Id);
  }
  unsigned NumFused = 0;
  StatementId AfterLoops = 0;
  for (auto [Id, S, Nodes] : enumerate(Code.Statements, Text.Nodes)) {
    if (S.Kind == StatementKind::Simple && Calls[Id] && Id < AfterLoops)
      for (const Stmt *Part : Nodes)
        addCaptures(Owner, Part, Locals, S.Captures);
    if (S.Kind != StatementKind::Loop)
      continue;
    LoopText &Loop = S.Loop.emplace();
    Loop.CountsExponent = countsExponent(Owner, *Nodes.front());
    KernelReader &Kernels = KernelReader::of(Owner);
    if (DoesMore[Id])
      Loop.Counter = spellCounter(Owner, Text.File, *Nodes.front());
    // The facts have only this build's strides.
    Loop.HasOtherStrides =
        Loop.Counter && contains<Expr>(Nodes.front(), [&](const Expr &E) {
          return Heads(Owner.PP, Owner.Choices).hasOtherStride(E);
        });
    if (Loop.HasOtherStrides)
      Loop.Counter.reset();
    if (DoesMore[Id] && !Launches[Id])
      Loop.Elements = spellElements(Owner, Text.File, *Nodes.front());
    if (Text.File == Owner.SM.getMainFileID() &&
        Owner.AST.getLangOpts().CPlusPlus &&
        Kernels.fileScope().value_or(NoId) < S.Begin)
      Loop.FileScope = Kernels.fileScope();
    if (Loop.FileScope)
      AfterLoops = std::max(AfterLoops, S.AfterLast);
    if (Launches[Id] && !DoesMore[Id])
      Loop.Fused = ++NumFused > FusionLimit
                       ? FusedText{"its function has too many loops"}
                       : writeFusion(Kernels, *Nodes.front(), Defined);
  }
}

} // namespace gsohc
