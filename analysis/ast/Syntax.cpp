//===- Syntax.cpp - Questions about statements ----------------------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/facts/Operator.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

const FunctionDecl *calleeOf(const Stmt &S) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return Construction->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call ? Call->getDirectCallee() : nullptr;
}

CallOperands operandsOf(const Expr &E) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E))
    return {nullptr, {Construction->getArgs(), Construction->getNumArgs()}};
  const auto &Call = cast<CallExpr>(E);
  const ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    return {Member->getImplicitObjectArgument(), Arguments};
  if (isa<CXXOperatorCallExpr>(Call) &&
      isa_and_present<CXXMethodDecl>(Call.getDirectCallee()))
    return {Arguments.front(), Arguments.drop_front()};
  return {nullptr, Arguments};
}

bool isEnumNamed(QualType T, StringRef Name) {
  const EnumDecl *Type = T.isNull() ? nullptr : enumOf(T);
  const NamedDecl *Alias = Type ? Type->getTypedefNameForAnonDecl() : nullptr;
  return Type && (Alias ? Alias : Type)->getName() == Name;
}

const Expr *bare(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreParenCasts()->IgnoreImplicit();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
             Copy && Copy->getNumArgs() == 1 &&
             Copy->getConstructor()->isTrivial())
      E = Copy->getArg(0);
  }
  return E;
}

const ValueDecl *namedBy(const Expr *E) {
  E = bare(E);
  const ValueDecl *Name = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    Name = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(E))
    Name = Member->getMemberDecl();
  return isa_and_present<VarDecl, FieldDecl>(Name) ? Name : nullptr;
}

bool mentions(const Stmt *S, const ValueDecl *Name) {
  return contains<Expr>(S, [&](const Expr &E) {
    return isa<DeclRefExpr, MemberExpr>(E) && namedBy(&E) == Name;
  });
}

const Expr *targetOf(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&S);
  return Call && (Call->isAssignmentOp() ||
                  Call->getOperator() == OO_PlusPlus ||
                  Call->getOperator() == OO_MinusMinus)
             ? Call->getArg(0)
             : nullptr;
}

StringRef macroOf(SourceLocation Token, const ASTContext &AST) {
  return Token.isMacroID()
             ? Lexer::getImmediateMacroName(Token, AST.getSourceManager(),
                                            AST.getLangOpts())
             : "";
}

bool isSame(const Stmt *A, const Stmt *B, const ASTContext &AST) {
  if (A == B || !A || !B)
    return A == B;
  FoldingSetNodeID First, Second;
  A->Profile(First, AST, /*Canonical=*/true);
  B->Profile(Second, AST, /*Canonical=*/true);
  return First == Second;
}

std::optional<int64_t> constantOf(const Expr *E, const ASTContext &AST) {
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || !E->EvaluateAsInt(Result, AST))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

/// The variable that \p E is, or is a field of.
static const ValueDecl *wholeOf(const Expr *E) {
  for (E = bare(E); isa<MemberExpr>(E) && !cast<MemberExpr>(E)->isArrow();)
    E = bare(cast<MemberExpr>(E)->getBase());
  return namedBy(E);
}

bool isSetOnce(const VarDecl &Variable) {
  const auto *Owner = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (!Owner || !Variable.isLocalVarDecl() || !Variable.getInit() ||
      Variable.getType()->isReferenceType())
    return false;
  // Every use must be a read of its value.
  int OtherUses = 0;
  forEach<Expr>(Owner->getBody(), [&](const Expr &E) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
      OtherUses += Reference->getDecl() == &Variable;
    else if (const auto *Read = dyn_cast<ImplicitCastExpr>(&E);
             Read && Read->getSubExpr()->isLValue() &&
             isa<DeclRefExpr, MemberExpr>(Read->getSubExpr()->IgnoreParens()) &&
             (Read->getCastKind() == CK_LValueToRValue ||
              Read->getType().isConstQualified()))
      OtherUses -= wholeOf(Read->getSubExpr()) == &Variable;
  });
  return OtherUses == 0 || Variable.getType().isConstQualified();
}

static std::optional<int64_t> apply(BinaryOperatorKind Operator, int64_t Left,
                                    int64_t Right) {
  switch (Operator) {
  case BO_Add:
    return checkedAdd(Left, Right);
  case BO_Sub:
    return checkedSub(Left, Right);
  case BO_Mul:
    return checkedMul(Left, Right);
  case BO_Div:
    return Right > 0 ? std::optional(Left / Right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<int64_t> knownValueOf(const Expr *E, const ASTContext &AST) {
  if (const std::optional<int64_t> Constant = constantOf(E, AST);
      Constant || !E || !E->getType()->isIntegerType())
    return Constant;
  E = bare(E);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    const std::optional<int64_t> Left = knownValueOf(Binary->getLHS(), AST);
    const std::optional<int64_t> Right = knownValueOf(Binary->getRHS(), AST);
    return Left && Right ? apply(Binary->getOpcode(), *Left, *Right)
                         : std::nullopt;
  }
  const auto *Variable = dyn_cast_if_present<VarDecl>(wholeOf(E));
  if (!Variable || !isSetOnce(*Variable) ||
      mentions(Variable->getInit(), Variable))
    return std::nullopt;
  const auto *Field = dyn_cast<FieldDecl>(namedBy(E));
  if (!Field)
    return knownValueOf(Variable->getInit(), AST);
  const auto *Shape = dyn_cast<CXXConstructExpr>(bare(Variable->getInit()));
  if (!Shape || !isRecordNamed(Variable->getType(), "dim3") ||
      Shape->getNumArgs() != 3)
    return std::nullopt;
  return knownValueOf(Shape->getArg(Field->getFieldIndex()), AST);
}

std::optional<int64_t> knownVolumeOf(const Expr &Shape, const ASTContext &AST) {
  const Expr *Value = bare(&Shape);
  if (const auto *Named = dyn_cast_if_present<VarDecl>(namedBy(Value));
      Named && isSetOnce(*Named))
    Value = bare(Named->getInit());
  const auto *Sizes = dyn_cast<CXXConstructExpr>(Value);
  if (!Sizes)
    return std::nullopt;
  std::optional<int64_t> Volume = 1;
  for (const Expr *Size : Sizes->arguments()) {
    const std::optional<int64_t> Known = knownValueOf(Size, AST);
    Volume = Volume && Known ? checkedMul(*Volume, *Known) : std::nullopt;
  }
  return Volume;
}

LoopParts partsOf(const Stmt &S) {
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return {For->getInit(), For->getCond(), For->getInc(), For->getBody()};
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return {While->getConditionVariableDeclStmt(), While->getCond(), nullptr,
            While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return {nullptr, Do->getCond(), nullptr, Do->getBody()};
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    return {Range->getInit(), nullptr, nullptr, Range->getBody()};
  return {};
}

bool isSetBeforeUse(const Stmt &Within, const ValueDecl &Name) {
  auto Sets = [&](const Stmt *S) {
    const auto *Set = dyn_cast_if_present<BinaryOperator>(S);
    return Set && Set->getOpcode() == BO_Assign &&
           namedBy(Set->getLHS()) == &Name && !mentions(Set->getRHS(), &Name);
  };
  const auto Users = to_vector(make_filter_range(
      Within.children(), [&](const Stmt *S) { return mentions(S, &Name); }));
  if (Users.empty())
    return !mentions(&Within, &Name);
  if ((isa<CompoundStmt>(Within) || Users.front() == partsOf(Within).Init) &&
      Sets(Users.front()))
    return true;
  return !isa<Expr>(Within) &&
         all_of(Users, [&](const Stmt *S) { return isSetBeforeUse(*S, Name); });
}

static const Expr *startOf(const Stmt *Init, const ValueDecl &Counter) {
  const auto *Variable = dyn_cast<VarDecl>(&Counter);
  const Expr *Start = nullptr;
  forEach<Stmt>(Init, [&](const Stmt &S) {
    if (const auto *Declared = dyn_cast<DeclStmt>(&S);
        Declared && is_contained(Declared->decls(), Variable))
      Start = Variable->getInit();
    else if (const auto *Set = dyn_cast<BinaryOperator>(&S);
             Set && Set->getOpcode() == BO_Assign &&
             namedBy(Set->getLHS()) == &Counter)
      Start = Set->getRHS();
  });
  return Start;
}

/// Fills in how \p Step changes the counter.
static void readStep(const Stmt &Step, CountedLoop &Loop,
                     const ASTContext &AST) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Step))
    Loop.Stride = Unary->isIncrementOp() ? 1 : -1;
  const auto *Change = dyn_cast<BinaryOperator>(&Step);
  if (Change && Change->getOpcode() == BO_Assign)
    Change = dyn_cast<BinaryOperator>(bare(Change->getRHS()));
  if (!Change)
    return;
  const BinaryOperatorKind Operator =
      Change->isCompoundAssignmentOp()
          ? BinaryOperator::getOpForCompoundAssignment(Change->getOpcode())
          : Change->getOpcode();
  Loop.IsGeometric = is_contained({BO_Mul, BO_Div, BO_Shl, BO_Shr}, Operator);
  if (const std::optional<int64_t> Amount = knownValueOf(Change->getRHS(), AST);
      Amount && *Amount != 0 && BinaryOperator::isAdditiveOp(Operator))
    Loop.Stride = apply(Operator, 0, *Amount);
}

static std::optional<int64_t> tripsOf(const CountedLoop &Loop, bool IsInclusive,
                                      const ASTContext &AST) {
  const std::optional<int64_t> Start = knownValueOf(Loop.Start, AST);
  const std::optional<int64_t> Bound = knownValueOf(Loop.Bound, AST);
  if (!Start || !Bound)
    return std::nullopt;
  const uint64_t Distance = AbsoluteDifference(*Start, *Bound);
  if (Loop.IsGeometric)
    return bit_width(Distance);
  if (!Loop.Stride || Distance > INT64_MAX / 2)
    return std::nullopt;
  if (*Bound != *Start && (*Bound > *Start) != (*Loop.Stride > 0))
    return 0;
  return divideCeil(Distance + IsInclusive, magnitude(*Loop.Stride));
}

std::optional<CountedLoop> countedLoop(const Stmt &S, const ASTContext &AST) {
  const LoopParts Parts = partsOf(S);
  const auto *Test = Parts.Condition
                         ? dyn_cast<BinaryOperator>(bare(Parts.Condition))
                         : nullptr;
  if (!Test || !Test->isComparisonOp())
    return std::nullopt;
  for (const auto &[Side, Bound] :
       {std::pair(Test->getLHS(), Test->getRHS()),
        std::pair(Test->getRHS(), Test->getLHS())}) {
    // As in `I + 1 < Size`.
    const auto *Shifted = dyn_cast<BinaryOperator>(bare(Side));
    const bool IsShifted = Shifted && Shifted->isAdditiveOp() &&
                           constantOf(Shifted->getRHS(), AST);
    CountedLoop Loop{namedBy(IsShifted ? Shifted->getLHS() : Side), nullptr,
                     Bound};
    const Stmt *Step = nullptr;
    forEach<Stmt>(Parts.Step ? Parts.Step : Parts.Body, [&](const Stmt &Part) {
      if (targetOf(Part) && namedBy(targetOf(Part)) == Loop.Counter)
        Step = &Part;
    });
    if (!Loop.Counter || !Step)
      continue;
    Loop.Start = startOf(Parts.Init, *Loop.Counter);
    if (const auto *Variable = dyn_cast<VarDecl>(Loop.Counter);
        Variable && !Loop.Start)
      Loop.Start = Variable->getInit();
    readStep(*Step, Loop, AST);
    if (!IsShifted)
      Loop.Trips =
          tripsOf(Loop, is_contained({BO_LE, BO_GE}, Test->getOpcode()), AST);
    return Loop;
  }
  return std::nullopt;
}

} // namespace gsohc
