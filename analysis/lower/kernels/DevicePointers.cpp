//===- DevicePointers.cpp - What device code does with pointers -----------===//

#include "analysis/lower/kernels/DevicePointers.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/lower/kernels/Polling.h"
#include "analysis/lower/kernels/Toolkit.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

using enum DeviceTrait;

static DeviceTrait traitIf(bool Holds, DeviceTrait Traits) {
  return Holds ? Traits : None;
}

/// Unlike holdsPointers, this is false for a type that is not known.
static bool showsPointers(QualType T) { return anyPart(T, isAddress); }

/// Whether a store to \p Target may leave a pointer behind when the kernel
/// ends.
static bool keepsPointers(const Expr &Target) {
  const VarDecl *Whole = enclosingVariable(Target);
  return holdsPointers(Target.getType()) &&
         !isa<MaterializeTemporaryExpr>(Target.IgnoreParenImpCasts()) &&
         !Target.IgnoreParenImpCasts()->isPRValue() &&
         !(Whole &&
           (Whole->hasLocalStorage() || Whole->hasAttr<CUDASharedAttr>()));
}

/// Whether a value of the type leads to a pointer that can be overwritten.
static bool leadsToPointers(QualType T, unsigned Depth = 3) {
  return Depth > 0 && anyPart(T, [&](QualType Part) {
           if (!isAddress(Part))
             return false;
           const QualType Pointee = Part->getPointeeType();
           return Pointee.isConstQualified()
                      ? leadsToPointers(Pointee, Depth - 1)
                      : showsPointers(Pointee);
         });
}

static bool mayReceivePointers(const Expr *Argument) {
  if (const auto *Address =
          dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
      Address && Address->getOpcode() == UO_AddrOf)
    Argument = Address->getSubExpr();
  return leadsToPointers(Argument->getType()) ||
         (Argument->isGLValue() && !Argument->getType().isConstQualified() &&
          keepsPointers(*Argument));
}

static DeviceTrait traitsOfCall(const UnitLowering &Owner,
                                const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  const Expr *Object = Member ? Member->getImplicitObjectArgument() : nullptr;
  if (Callee && Callee->getOverloadedOperator() == OO_Equal &&
      (Object ? leadsToPointers(Object->getType()) || keepsPointers(*Object)
              : keepsPointers(*Call.getArg(0))))
    return StoresPointers;
  if (!Callee || !hasContract(Owner, *Callee))
    return None;
  auto PointsToConstant = [&](const Expr *E) {
    const QualType T = E->IgnoreParenImpCasts()->getType();
    return (T->isPointerType() ? T->getPointeeType() : T)
               .isConstant(Owner.AST) &&
           (T->isPointerType() || T->isArrayType());
  };
  // As `__builtin_assume_aligned` and `memchr` do.
  const bool ReturnsWritable =
      Call.getType()->isPointerType() && !PointsToConstant(&Call) &&
      Call.getNumArgs() != 0 && !Object && PointsToConstant(Call.getArg(0));
  return traitIf(ReturnsWritable, CastsAwayConst) |
         traitIf(any_of(Call.arguments(), mayReceivePointers) ||
                     (Object && mayReceivePointers(Object)),
                 StoresPointers);
}

static DeviceTrait traitsOfCast(const ASTContext &AST, const CastExpr &Cast) {
  const CastKind Kind = Cast.getCastKind();
  if (Kind == CK_IntegralToPointer)
    return ForgesPointers | CastsAwayConst;
  if (Kind == CK_PointerToIntegral)
    return Reinterprets;
  if (Kind == CK_LValueToRValueBitCast)
    return traitIf(showsPointers(Cast.getType()) ||
                       showsPointers(Cast.getSubExpr()->getType()),
                   Reinterprets);
  if (!isa<ExplicitCastExpr>(Cast) && Kind != CK_BitCast)
    return None;

  // The operand of a C-style cast may have been converted already.
  const QualType Written = Cast.getSubExprAsWritten()->getType();
  const QualType From = Cast.isGLValue() || Written->isArrayType()
                            ? Written
                            : Written->getPointeeType();
  const QualType To =
      Cast.isGLValue() ? Cast.getType() : Cast.getType()->getPointeeType();
  if (From.isNull() || To.isNull())
    return None;
  const DeviceTrait Traits =
      traitIf(From.isConstant(AST) && !To.isConstant(AST), CastsAwayConst);
  // A launch follows only the pointers that the types of its arguments show.
  const DeviceTrait Uncovers =
      traitIf(showsPointers(mostDerived(To)) &&
                  (From->isVoidType() || !holdsPointers(mostDerived(From))),
              ForgesPointers | CastsAwayConst);
  if (Kind == CK_BaseToDerived)
    return Traits | Uncovers;
  if (AST.hasSameUnqualifiedType(AST.getBaseElementType(From),
                                 AST.getBaseElementType(To)) ||
      Kind == CK_DerivedToBase ||
      (Kind == CK_NoOp && To->isRecordType() &&
       Cast.getSubExpr() != Cast.getSubExprAsWritten() && From->isRecordType()))
    return Traits;
  return showsPointers(From) ? Reinterprets : Traits | Uncovers;
}

static DeviceTrait traitsOfMember(const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field)
    return None;
  const QualType Base = Member.getBase()->getType();
  const QualType Object = Member.isArrow() ? Base->getPointeeType() : Base;
  if (Field->getParent()->isUnion() && showsPointers(Object))
    return Reinterprets;
  return traitIf(Field->isMutable() && Object.isConstQualified(),
                 CastsAwayConst);
}

/// Whether the assembly uses an operand other than as an address.
static bool usesAsData(StringRef Text, size_t Operand) {
  int Depth = 0;
  for (; !Text.empty(); Text = Text.drop_front()) {
    Depth += (Text.front() == '[') - (Text.front() == ']');
    StringRef Rest = Text.drop_front();
    size_t Number = 0;
    if (Text.front() == '%' &&
        (Rest.starts_with("[") ||
         (Depth == 0 && !Rest.consumeInteger(10, Number) && Number == Operand)))
      return true;
  }
  return false;
}

static DeviceTrait traitsOfAssembly(const GCCAsmStmt &Assembly) {
  const std::string Written = assemblyOf(Assembly);
  const StringRef Text = Written;
  // An address in shared memory means nothing once the kernel has ended.
  if (!Text.contains("cvta.to.shared"))
    for (const auto [Index, Child] : enumerate(Assembly.children()))
      if (const auto *Operand = cast<Expr>(Child);
          (Operand->getType()->isPointerType() ||
           Operand->IgnoreParenCasts()->getType()->isPointerType()) &&
          usesAsData(Text, Index))
        return Reinterprets;
  // It may load or store through any operand, whatever its type.
  return traitIf(Text.contains('['), ForgesPointers | CastsAwayConst);
}

DeviceTrait pointerTraitsOf(const UnitLowering &Owner, const Stmt &S) {
  if (const auto *Cast = dyn_cast<CastExpr>(&S))
    return traitsOfCast(Owner.AST, *Cast);
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return traitsOfCall(Owner, *Call);
  if (const auto *Member = dyn_cast<MemberExpr>(&S))
    return traitsOfMember(*Member);
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(&S))
    return traitsOfAssembly(*Assembly);
  if (const auto *Assignment = dyn_cast<BinaryOperator>(&S))
    return traitIf(Assignment->getOpcode() == BO_Assign &&
                       (keepsPointers(*Assignment->getLHS()) ||
                        Assignment->getLHS()->isTypeDependent()),
                   StoresPointers);
  if (const auto *Atomic = dyn_cast<AtomicExpr>(&S))
    return traitIf(leadsToPointers(Atomic->getPtr()->getType()),
                   StoresPointers);
  const auto *New = dyn_cast<CXXNewExpr>(&S);
  return traitIf(New && holdsPointers(New->getAllocatedType()), StoresPointers);
}

DeviceTrait pointerTraitsOf(ArrayRef<StringRef> Text,
                            const StringMap<QualType> &Types) {
  auto IsWide = [](QualType Part) {
    const auto *Number = Part->getAs<BuiltinType>();
    return Number &&
           is_contained({BuiltinType::Long, BuiltinType::ULong,
                         BuiltinType::LongLong, BuiltinType::ULongLong},
                        Number->getKind());
  };
  bool NamesAddress = false, NamesBits = false, NamesTable = false,
       Casts = false;
  for (const auto [Word, Next] : zip(Text, drop_begin(Text))) {
    Casts |= Word == "const_cast" || Word == "reinterpret_cast" ||
             Word == "bit_cast" || Word == "memcpy" ||
             (is_contained({"*", "&"}, Word) && Next == ")") ||
             (Word.ends_with("intptr_t") && Next == ")");
    // A structured binding reaches members without their names.
    Casts |= is_contained({"auto", "&", "&&"}, Word) && Next == "[";
    NamesBits |= Word.ends_with("intptr_t");
    NamesTable |= Word == "*" && Next == "*";
    const QualType T = Types.lookup(Word);
    if (T.isNull())
      continue;
    const QualType Pointee = isAddress(T) ? T->getPointeeType() : QualType();
    NamesAddress |= holdsPointers(T) || anyPart(T, IsWide);
    NamesBits |= !Pointee.isNull() && anyPart(Pointee, IsWide);
    NamesTable |= leadsToPointers(T);
  }
  const bool HasAssembly = any_of(Text, [](StringRef Word) {
    return is_contained({"asm", "__asm", "__asm__"}, Word);
  });
  if ((HasAssembly || Casts) && (NamesBits || NamesTable))
    return Reinterprets;
  return traitIf(HasAssembly && NamesAddress, ForgesPointers | CastsAwayConst) |
         traitIf(Casts, CastsAwayConst) | traitIf(NamesTable, StoresPointers);
}

/// Whether the result tells too little about an address to lead back to it.
static bool losesAddress(const ASTContext &AST, const BinaryOperator &E) {
  auto IsAddress = [](const Expr *Operand) {
    return Operand->IgnoreParenCasts()->getType()->isPointerType();
  };
  if (E.getOpcode() == BO_Sub)
    return IsAddress(E.getLHS()) && IsAddress(E.getRHS());
  if (E.getOpcode() != BO_And || E.isInstantiationDependent())
    return E.isComparisonOp() || E.getOpcode() == BO_Rem;
  const std::optional<APSInt> Mask = E.getRHS()->getIntegerConstantExpr(AST);
  return Mask && Mask->getActiveBits() <= 16;
}

/// Adds the casts from pointers that feed nothing but the arithmetic in \p E.
static void addCastsToIntegers(const Expr *E,
                               SmallPtrSetImpl<const Stmt *> &Casts) {
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (Cast->getCastKind() == CK_PointerToIntegral)
      Casts.insert(Cast);
    else
      addCastsToIntegers(Cast->getSubExpr(), Casts);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E);
             Binary && (Binary->isAdditiveOp() || Binary->isBitwiseOp())) {
    addCastsToIntegers(Binary->getLHS(), Casts);
    addCastsToIntegers(Binary->getRHS(), Casts);
  }
}

void findHarmlessCasts(const ASTContext &AST, const Stmt &S,
                       SmallPtrSetImpl<const Stmt *> &Casts) {
  if (const auto *New = dyn_cast<CXXNewExpr>(&S))
    for (const Expr *Address : New->placement_arguments())
      if (isa<ImplicitCastExpr>(Address))
        Casts.insert(Address);
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  const auto *Cast = dyn_cast<CastExpr>(&S);
  if ((Binary && losesAddress(AST, *Binary)) ||
      (Cast && Cast->getCastKind() == CK_IntegralToPointer))
    for (const Stmt *Operand : S.children())
      addCastsToIntegers(cast<Expr>(Operand), Casts);
  // What assembly does with a pointer is judged with the assembly.
  if (isa<GCCAsmStmt>(S))
    for (const Stmt *Operand : S.children())
      if (cast<Expr>(Operand)->IgnoreParenCasts()->getType()->isPointerType())
        addCastsToIntegers(cast<Expr>(Operand), Casts);
}

} // namespace gsohc
