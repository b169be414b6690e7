//===- OwnElements.cpp - Kernels with an element for each thread ----------===//

#include "analysis/lower/kernels/OwnElements.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/lower/kernels/DeviceVariants.h"
#include "clang/AST/ParentMap.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// How many variables and calls may lead to a thread's number.
static constexpr unsigned IndirectionLimit = 8;

namespace {

class IndexReader {
public:
  IndexReader(const UnitLowering &Owner, const FunctionDecl &Kernel)
      : Owner(Owner), Kernel(Kernel), Parents(Kernel.getBody()) {}

  /// Whether a use of a pointer reads or writes the thread's element.
  bool isOwnAccess(const DeclRefExpr &Pointer) const;
  /// A parameter that the thread's number is below where \p Use runs, or null.
  const ParmVarDecl *findLimit(const Stmt *Use) const;

private:
  const Expr *withoutWidening(const Expr *E) const;
  bool isBuiltIn(const Expr *E, StringRef Name) const;
  bool isThreadNumber(const Expr *E, unsigned Depth = 0) const;
  bool staysInElement(const Expr &Part) const;
  const ParmVarDecl *limitOf(const Expr *Test, bool Holds) const;

  const UnitLowering &Owner;
  const FunctionDecl &Kernel;
  const ParentMap Parents;
};

} // namespace

/// Null unless all builds run the same text for the call.
static const FunctionDecl *onlyDefinition(const UnitLowering &Owner,
                                          const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const FunctionDecl *Defined = Callee ? Callee->getDefinition() : nullptr;
  if (!Defined || !Defined->getBody() || Defined->isWeak() ||
      isa<CXXMethodDecl>(Defined) || Owner.isLibrary(*Defined) ||
      Owner.Choices.isCut(Defined->getSourceRange()) ||
      !Owner.Choices.inactiveText(Defined->getSourceRange()).empty() ||
      !Owner.Choices.otherBodies(*Defined).empty() ||
      isCalleeChosen(Owner, Call) ||
      !variantsOf(Owner).rivalsOf(Call).empty() ||
      !variantsOf(Owner).discardedIn(*Defined).empty())
    return nullptr;
  return Defined;
}

/// \p E without the conversions that keep a thread's number.
const Expr *IndexReader::withoutWidening(const Expr *E) const {
  const auto *Cast = dyn_cast<CastExpr>(E->IgnoreParens());
  return Cast && Cast->getType()->isIntegerType() &&
                 !Owner.AST.isPromotableIntegerType(Cast->getType()) &&
                 is_contained({CK_LValueToRValue, CK_IntegralCast, CK_NoOp},
                              Cast->getCastKind())
             ? withoutWidening(Cast->getSubExpr())
             : E->IgnoreParens();
}

/// Whether \p E is the `x` of one of CUDA's variables.
bool IndexReader::isBuiltIn(const Expr *E, StringRef Name) const {
  E = withoutWidening(E);
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(E))
    E = Pseudo->getSyntacticForm();
  const Expr *Base = nullptr;
  if (const auto *Property = dyn_cast<MSPropertyRefExpr>(E);
      Property && Property->getPropertyDecl()->getName() == "x")
    Base = Property->getBaseExpr();
  else if (const auto *Member = dyn_cast<MemberExpr>(E);
           Member && Member->getMemberDecl()->getNameAsString() == "x")
    Base = Member->getBase();
  if (const auto *Opaque = dyn_cast_if_present<OpaqueValueExpr>(Base))
    Base = Opaque->getSourceExpr();
  const ValueDecl *Named = Base ? namedBy(Base) : nullptr;
  return Named && Owner.isLibrary(*Named) && Named->getName() == Name;
}

bool IndexReader::isThreadNumber(const Expr *E, unsigned Depth) const {
  if (!E || Depth == IndirectionLimit ||
      contains<Expr>(E, [&](const Expr &Part) {
        return Owner.PP.isConfigured(Part.getExprLoc());
      }))
    return false;
  E = withoutWidening(E);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && Variable->hasLocalStorage() && isSetOnce(*Variable) &&
           isThreadNumber(Variable->getInit(), Depth + 1);
  }
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    const FunctionDecl *Helper = onlyDefinition(Owner, *Call);
    const auto *Block =
        Helper ? dyn_cast<CompoundStmt>(Helper->getBody()) : nullptr;
    const auto *Return =
        Block ? dyn_cast_if_present<ReturnStmt>(Block->body_front()) : nullptr;
    return Return && isThreadNumber(Return->getRetValue(), Depth + 1);
  }
  auto Joins = [&](const Expr *Whole, BinaryOperatorKind Opcode,
                   const auto &IsOne, StringRef Other) {
    const auto *Pair = dyn_cast<BinaryOperator>(withoutWidening(Whole));
    return Pair && Pair->getOpcode() == Opcode &&
           ((IsOne(Pair->getLHS()) && isBuiltIn(Pair->getRHS(), Other)) ||
            (IsOne(Pair->getRHS()) && isBuiltIn(Pair->getLHS(), Other)));
  };
  auto IsBlock = [&](const Expr *Part) { return isBuiltIn(Part, "blockIdx"); };
  auto IsBlockStart = [&](const Expr *Part) {
    return Joins(Part, BO_Mul, IsBlock, "blockDim");
  };
  return Joins(E, BO_Add, IsBlockStart, "threadIdx");
}

/// Whether nothing takes the address of \p Part, which lies in an element.
bool IndexReader::staysInElement(const Expr &Part) const {
  const Stmt *User = Parents.getParent(&Part);
  const auto *Outer = dyn_cast<Expr>(User);
  if (!Outer)
    return isa<CompoundStmt, IfStmt, ForStmt, WhileStmt>(User);
  const auto *Cast = dyn_cast<CastExpr>(Outer);
  if (Cast && Cast->getCastKind() == CK_LValueToRValue)
    return true;
  const auto *Member = dyn_cast<MemberExpr>(Outer);
  if (Member ? !isa<FieldDecl>(Member->getMemberDecl())
             : !isa<ParenExpr>(Outer) &&
                   (isa<CallExpr>(Outer) || targetOf(*Outer) != &Part))
    return false;
  return Outer->isPRValue() || staysInElement(*Outer);
}

bool IndexReader::isOwnAccess(const DeclRefExpr &Pointer) const {
  const auto *Element = dyn_cast_if_present<ArraySubscriptExpr>(
      Parents.getParentIgnoreParenImpCasts(
          const_cast<DeclRefExpr *>(&Pointer)));
  return Element && !Pointer.refersToEnclosingVariableOrCapture() &&
         isThreadNumber(Element->getIdx()) && staysInElement(*Element);
}

/// The limit that follows if \p Test has the outcome \p Holds.
const ParmVarDecl *IndexReader::limitOf(const Expr *Test, bool Holds) const {
  const auto *Pair = dyn_cast_if_present<BinaryOperator>(
      Test ? Test->IgnoreParenImpCasts() : nullptr);
  if (!Pair || Owner.PP.isConfigured(Pair->getOperatorLoc()))
    return nullptr;
  if (Pair->getOpcode() == (Holds ? BO_LAnd : BO_LOr)) {
    const ParmVarDecl *Left = limitOf(Pair->getLHS(), Holds);
    return Left ? Left : limitOf(Pair->getRHS(), Holds);
  }
  const auto *Name = dyn_cast<DeclRefExpr>(withoutWidening(Pair->getRHS()));
  const auto *Limit = Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
  if (!Limit || Limit->getDeclContext() != &Kernel ||
      !Limit->getType()->isIntegerType() ||
      Owner.PP.isConfigured(Name->getLocation()) ||
      Pair->getOpcode() != (Holds ? BO_LT : BO_GE) ||
      !isThreadNumber(Pair->getLHS()))
    return nullptr;
  auto MayChangeIt = [&](const DeclRefExpr &Use) {
    if (Use.getDecl() != Limit)
      return false;
    const auto *Read = dyn_cast_if_present<CastExpr>(Parents.getParent(&Use));
    return !Read || Read->getCastKind() != CK_LValueToRValue;
  };
  return contains<DeclRefExpr>(Kernel.getBody(), MayChangeIt) ? nullptr : Limit;
}

const ParmVarDecl *IndexReader::findLimit(const Stmt *Use) const {
  for (const Stmt *Up = nullptr; (Up = Parents.getParent(Use)); Use = Up) {
    if (const auto *If = dyn_cast<IfStmt>(Up); If && If->getThen() == Use)
      if (const ParmVarDecl *Limit = limitOf(If->getCond(), /*Holds=*/true))
        return Limit;
    if (!isa<CompoundStmt>(Up))
      continue;
    for (const Stmt *Earlier : Up->children()) {
      if (Earlier == Use)
        break;
      const auto *If = dyn_cast<IfStmt>(Earlier);
      if (!If)
        continue;
      const auto *Block = dyn_cast<CompoundStmt>(If->getThen());
      if (isa_and_present<ReturnStmt>(Block ? Block->body_front()
                                            : If->getThen()))
        if (const ParmVarDecl *Limit = limitOf(If->getCond(), /*Holds=*/false))
          return Limit;
    }
  }
  return nullptr;
}

/// The first dimension of a `dim3` that is made in the launch, or null.
static const Expr *widthOf(const Expr *Shape) {
  const auto *Made = dyn_cast<CXXConstructExpr>(bare(Shape));
  return Made && Made->getNumArgs() == 3 &&
                 !isa<CXXDefaultArgExpr>(Made->getArg(0))
             ? Made->getArg(0)
             : nullptr;
}

/// Factors whose product is at least the number of threads; else empty.
static SmallVector<const Expr *, 2> countThreads(const CallExpr &Configuration,
                                                 const ASTContext &AST) {
  const Expr *Blocks = widthOf(Configuration.getArg(0)),
             *Threads = widthOf(Configuration.getArg(1));
  if (!Blocks || !Threads)
    return {};
  const auto *Share = dyn_cast<BinaryOperator>(Blocks->IgnoreParenImpCasts());
  if (Share && Share->getOpcode() == BO_Div &&
      Share->getType()->isIntegerType() && isPlainExpression(Threads) &&
      !Share->getOperatorLoc().isMacroID() && namedBy(Threads) &&
      isSame(Share->getRHS()->IgnoreImpCasts(), Threads->IgnoreImpCasts(), AST))
    return {Share->getLHS()};
  return {Blocks, Threads};
}

static std::optional<OwnElements> readArgument(const UnitLowering &Owner,
                                               const IndexReader &Reader,
                                               const FunctionDecl &Kernel,
                                               const CUDAKernelCallExpr &Launch,
                                               unsigned Argument) {
  const QualType T = Launch.getArg(Argument)->getType();
  const ParmVarDecl *Pointer = Kernel.getParamDecl(Argument);
  if (!T->isPointerType() || !Pointer->getType()->isPointerType() ||
      holdsPointers(T->getPointeeType()))
    return std::nullopt;
  const QualType Element = Pointer->getType()->getPointeeType();
  if (Heads(Owner.PP, Owner.Choices).hasOtherSize(Element))
    return std::nullopt;

  SmallPtrSet<const ParmVarDecl *, 2> Limits;
  if (contains<DeclRefExpr>(Kernel.getBody(), [&](const DeclRefExpr &Use) {
        if (Use.getDecl() != Pointer)
          return false;
        Limits.insert(Reader.findLimit(&Use));
        return !Reader.isOwnAccess(Use);
      }))
    return std::nullopt;
  OwnElements Found{sizeOf(Owner.AST, Element)};
  if (const ParmVarDecl *Limit = Limits.size() == 1 ? *Limits.begin() : nullptr)
    Found.Count = {Launch.getArg(Limit->getFunctionScopeIndex())};
  else
    Found.Count = countThreads(*Launch.getConfig(), Owner.AST);
  // Lowering must not emit anything to give their values once more.
  if (Found.Count.empty() || !all_of(Found.Count, isPlainExpression))
    return std::nullopt;
  return Found;
}

SmallVector<std::optional<OwnElements>>
findOwnElements(const UnitLowering &Owner, const CUDAKernelCallExpr &Launch) {
  SmallVector<std::optional<OwnElements>> Found(Launch.getNumArgs());
  const FunctionDecl *Kernel = onlyDefinition(Owner, Launch);
  if (!Kernel ||
      containsAny<LabelStmt, SwitchStmt, StmtExpr>(Kernel->getBody()))
    return Found;
  const IndexReader Reader(Owner, *Kernel);
  for (auto [Index, Own] : zip(seq(Kernel->getNumParams()), Found))
    Own = readArgument(Owner, Reader, *Kernel, Launch, Index);
  return Found;
}

} // namespace gsohc
