//===- KernelWrites.cpp - Which arguments a kernel writes -----------------===//

#include "analysis/lower/kernels/KernelWrites.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/lower/kernels/DeviceVariants.h"
#include "analysis/lower/kernels/Toolkit.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// How an expression relates to the pointer that is followed.
enum class Form { Variable, Pointer, Pointee };

/// Each method returns whether what it is given leads to no plain write.
class Follower {
public:
  explicit Follower(const UnitLowering &Owner) : Owner(Owner) {}

  bool followParameter(const FunctionDecl &Callee, unsigned Index);
  bool followRivals(const CallExpr &Call, unsigned Index);
  bool followField(const FunctionDecl &Defined, const FieldDecl &Field);

  PointerUse Found = PointerUse::Reads;

private:
  bool follow(const VarDecl *Holder);
  bool followUses(const ParentMap &Parents, const Stmt *S,
                  const VarDecl &Holder);
  bool followUse(const ParentMap &Parents, const Expr &E, Form Is);
  bool followArgument(const CallExpr &Call, const Expr &Passed);
  bool isAtomicUse(const Expr &Outer, Form Is) const;
  bool mayBind(const Stmt *User) const;

  const UnitLowering &Owner;
  /// The function whose uses are being followed.
  const FunctionDecl *Current = nullptr;
  SmallPtrSet<const VarDecl *, 8> Followed;
};

} // namespace

static const VarDecl *variableOf(const Expr &E) {
  const auto *Named = dyn_cast<DeclRefExpr>(E.IgnoreParens());
  return Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
}

static bool isReadOnly(QualType Parameter) {
  return isAddress(Parameter) && Parameter->getPointeeType().isConstQualified();
}

/// What \p Outer is if it passes its operand on.
static std::optional<Form> passOn(const Expr &Outer, const Expr &Inner,
                                  Form Is) {
  auto If = [](bool Holds, Form Result) {
    return Holds ? std::optional(Result) : std::nullopt;
  };
  if (isa<ParenExpr, FullExpr, ConditionalOperator>(Outer))
    return Is;
  if (const auto *Cast = dyn_cast<CastExpr>(&Outer)) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        Cast->getCastKind() == CK_ArrayToPointerDecay)
      return Form::Pointer;
    return If(is_contained({CK_NoOp, CK_BitCast, CK_DerivedToBase,
                            CK_UncheckedDerivedToBase},
                           Cast->getCastKind()),
              Is);
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&Outer))
    return If(isa<FieldDecl>(Member->getMemberDecl()), Form::Pointee);
  if (isa<ArraySubscriptExpr>(Outer))
    return Form::Pointee;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Outer)) {
    if (Unary->isIncrementDecrementOp())
      return If(Is == Form::Variable, Unary->isPrefix() ? Is : Form::Pointer);
    if (Unary->getOpcode() == UO_AddrOf)
      return If(Is == Form::Pointee, Form::Pointer);
    return If(Unary->getOpcode() == UO_Deref, Form::Pointee);
  }
  const auto *Binary = dyn_cast<BinaryOperator>(&Outer);
  if (Binary && Binary->isAssignmentOp())
    return If(Is == Form::Variable && Binary->getLHS() == &Inner, Is);
  return If(Binary && (Binary->isAdditiveOp() || Binary->isCommaOp()), Is);
}

/// Whether \p Outer just takes a value from its operand, or nothing at all.
static bool consumes(const Expr &Outer, Form Is) {
  if (const auto *Cast = dyn_cast<CastExpr>(&Outer))
    return Cast->getCastKind() == CK_PointerToBoolean ||
           Cast->getCastKind() == CK_ToVoid ||
           (Cast->getCastKind() == CK_LValueToRValue && Is == Form::Pointee);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Outer))
    return Binary->isComparisonOp();
  const auto *Construct = dyn_cast<CXXConstructExpr>(&Outer);
  return isa<UnaryExprOrTypeTraitExpr>(Outer) ||
         (Construct && Construct->getConstructor()->isTrivial());
}

/// Whether another build may bind a reference where \p User takes a copy.
bool Follower::mayBind(const Stmt *User) const {
  const Heads Others(Owner.PP, Owner.Choices);
  if (isa_and_present<ReturnStmt>(User))
    return Others.mayReturnReference(*Current);
  if (const auto *List = dyn_cast_if_present<InitListExpr>(User);
      List && List->getType()->isRecordType())
    return any_of(
        List->getType()->getAsRecordDecl()->fields(),
        [&](const FieldDecl *Field) { return Others.mayBeReference(*Field); });
  if (const auto *Call = dyn_cast_if_present<CallExpr>(User))
    return Call->getDirectCallee() &&
           Others.mayTakeReference(*Call->getDirectCallee());
  if (const auto *Construct = dyn_cast_if_present<CXXConstructExpr>(User))
    return Others.mayTakeReference(*Construct->getConstructor());
  const auto *Declaration = dyn_cast_if_present<DeclStmt>(User);
  return Declaration && any_of(Declaration->decls(), [&](const Decl *D) {
           return isa<VarDecl>(D) && Others.mayBeReference(*cast<VarDecl>(D));
         });
}

/// Follows an argument into what other builds call instead.
bool Follower::followRivals(const CallExpr &Call, unsigned Index) {
  return !isCalleeChosen(Owner, Call) &&
         all_of(variantsOf(Owner).rivalsOf(Call), [&](const FunctionDecl *F) {
           if (Index >= F->getNumParams())
             return true;
           const QualType T = F->getParamDecl(Index)->getType();
           return isReadOnly(T) || T->isArithmeticType() ||
                  followParameter(*F, Index);
         });
}

bool Follower::followArgument(const CallExpr &Call, const Expr &Passed) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Callee);
  // The object of an operator is an argument, but no parameter.
  const unsigned Index = find(Call.arguments(), &Passed) - Call.arg_begin() -
                         (Method && isa<CXXOperatorCallExpr>(Call));
  if (!Callee || Index >= Callee->getNumParams() ||
      (Method && Method->isVirtual()) || !followRivals(Call, Index))
    return false;
  if (Method && Method->isTrivial())
    return true;
  if (!hasContract(Owner, *Callee))
    return followParameter(*Callee, Index);
  return isReadOnly(Callee->getParamDecl(Index)->getType()) &&
         (Callee->getReturnType()->isVoidType() ||
          !holdsPointers(Callee->getReturnType()));
}

bool Follower::isAtomicUse(const Expr &Outer, Form Is) const {
  const FunctionDecl *Callee = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&Outer))
    Callee = Call->getDirectCallee();
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Outer))
    Callee = Construct->getConstructor();
  else if (const auto *Member = dyn_cast<MemberExpr>(&Outer))
    Callee = dyn_cast<FunctionDecl>(Member->getMemberDecl());
  return Is != Form::Variable &&
         (isa<AtomicExpr>(Outer) ||
          (Callee && hasContract(Owner, *Callee) && isAtomic(*Callee)));
}

bool Follower::followUse(const ParentMap &Parents, const Expr &E, Form Is) {
  const Stmt *Parent = Parents.getParent(&E);
  if (const auto *Declaration = dyn_cast_if_present<DeclStmt>(Parent))
    return Is != Form::Variable &&
           all_of(Declaration->decls(), [&](const Decl *D) {
             const auto *Holder = dyn_cast<VarDecl>(D);
             return !Holder || Holder->getInit() != &E || follow(Holder);
           });
  const auto *Outer = dyn_cast_if_present<Expr>(Parent);
  if (!Outer)
    return isa_and_present<CompoundStmt, ForStmt, IfStmt, WhileStmt>(Parent) &&
           !isa_and_present<StmtExpr>(Parents.getParent(Parent));
  if (isAtomicUse(*Outer, Is)) {
    Found = PointerUse::UpdatesAtomically;
    return true;
  }
  if (consumes(*Outer, Is))
    return !mayBind(Parents.getParent(Outer));
  if (const auto *Call = dyn_cast<CallExpr>(Outer))
    return Is != Form::Variable && followArgument(*Call, E);
  if (const auto *Assignment = dyn_cast<BinaryOperator>(Outer);
      Assignment && Assignment->getOpcode() == BO_Assign &&
      Is == Form::Pointer) {
    const VarDecl *Holder = variableOf(*Assignment->getLHS());
    return Holder && Holder->getType()->isPointerType() && follow(Holder);
  }
  const std::optional<Form> Next = passOn(*Outer, E, Is);
  return Next && followUse(Parents, *Outer, *Next);
}

bool Follower::followUses(const ParentMap &Parents, const Stmt *S,
                          const VarDecl &Holder) {
  if (const auto *Named = dyn_cast<DeclRefExpr>(S))
    return Named->getDecl() != &Holder ||
           (!Named->refersToEnclosingVariableOrCapture() &&
            followUse(Parents, *Named,
                      Holder.getType()->isReferenceType() ? Form::Pointee
                                                          : Form::Variable));
  return all_of(S->children(), [&](const Stmt *Child) {
    return !Child || followUses(Parents, Child, Holder);
  });
}

bool Follower::follow(const VarDecl *Holder) {
  if (!Followed.insert(Holder).second)
    return true;
  const auto *Defined = dyn_cast<FunctionDecl>(Holder->getDeclContext());
  const SaveAndRestore Within(Current, Defined);
  return Defined && Holder->hasLocalStorage() && Holder->getIdentifier() &&
         isAddress(Holder->getType()) &&
         !isHiddenIn(Owner, *Defined, Holder->getName()) &&
         followUses(ParentMap(Defined->getBody()), Defined->getBody(), *Holder);
}

bool Follower::followParameter(const FunctionDecl &Callee, unsigned Index) {
  const FunctionDecl *Defined = Callee.getDefinition();
  return Defined && Defined->getBody() && !Defined->isWeak() &&
         Index < Defined->getNumParams() &&
         follow(Defined->getParamDecl(Index));
}

bool Follower::followField(const FunctionDecl &Defined,
                           const FieldDecl &Field) {
  auto IsUse = [&](const MemberExpr &E) { return E.getMemberDecl() == &Field; };
  // These lead to the member without an expression that can be followed.
  auto IsOpaque = [&](const Stmt &S) {
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S))
      return contains<MemberExpr>(Default->getExpr(), IsUse);
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
      return any_of(Declaration->decls(), IsaPred<DecompositionDecl>);
    // Pointers that are neighbors get indexed as an array.
    if (const auto *Unary = dyn_cast<UnaryOperator>(&S);
        Unary && Unary->getOpcode() == UO_AddrOf) {
      const auto *Neighbor = dyn_cast_if_present<FieldDecl>(
          Unary->getSubExpr()->getReferencedDeclOfCallee());
      return Neighbor && Neighbor->getParent() == Field.getParent() &&
             Neighbor->getType()->isPointerType() &&
             isa<MemberExpr>(Unary->getSubExpr()->IgnoreParens());
    }
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    return Binary && Binary->isPtrMemOp();
  };
  // A copy puts it in the same member.
  if (!Defined.getBody() ||
      (Defined.isDefaulted() && Defined.getNumParams() == 1))
    return true;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Defined))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (contains<MemberExpr>(Init->getInit(), IsUse) ||
          contains<Stmt>(Init->getInit(), IsOpaque))
        return false;
  if (contains<Stmt>(Defined.getBody(), IsOpaque))
    return false;
  if (!contains<MemberExpr>(Defined.getBody(), IsUse))
    return true;
  const SaveAndRestore Within(Current, &Defined);
  const ParentMap Parents(Defined.getBody());
  return !contains<MemberExpr>(Defined.getBody(), [&](const MemberExpr &E) {
    return IsUse(E) && !followUse(Parents, E, Form::Variable);
  });
}

PointerUse findUse(const UnitLowering &Owner, const FunctionDecl &Kernel,
                   unsigned Parameter) {
  Follower Uses(Owner);
  return Uses.followParameter(Kernel, Parameter) ? Uses.Found
                                                 : PointerUse::Writes;
}

PointerUse findUse(const UnitLowering &Owner, const FunctionDecl &Kernel,
                   const FieldDecl &Field) {
  // A capture has no name, and the toolkit's members have uses out of sight.
  if (!Field.getIdentifier() || Field.getParent()->isUnion() ||
      isToolkit(Owner, Field))
    return PointerUse::Writes;
  const auto Code = findCodeThatMayName(Owner, Kernel, Field.getName());
  Follower Uses(Owner);
  return Code && all_of(*Code,
                        [&](const FunctionDecl *Defined) {
                          return Uses.followField(*Defined, Field);
                        })
             ? Uses.Found
             : PointerUse::Writes;
}

} // namespace gsohc
