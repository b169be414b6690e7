//===- Expressions.cpp - Values, loads and stores -------------------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The expression that \p E just wraps, or null.
static const Expr *wrappedBy(const Expr *E) {
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return Inner;
  return TypeSwitch<const Expr *, const Expr *>(E)
      .Case([](const FullExpr *Full) { return Full->getSubExpr(); })
      .Case(
          [](const OpaqueValueExpr *Opaque) { return Opaque->getSourceExpr(); })
      .Case([](const SubstNonTypeTemplateParmExpr *Subst) {
        return Subst->getReplacement();
      })
      .Case([](const CXXRewrittenBinaryOperator *Rewritten) {
        return Rewritten->getSemanticForm();
      })
      .Case([](const PseudoObjectExpr *Pseudo) {
        return Pseudo->getResultExpr();
      })
      .Default([](const auto *) { return nullptr; });
}

ValueId BodyLowering::valueOf(const Expr *E) {
  if (const auto It = Values.find(E); It != Values.end())
    return It->second;
  if (isa<SubstNonTypeTemplateParmExpr>(E) && Owner.Choices.varies(*E))
    if (const std::optional<ValueId> Folded = fold(E))
      return *Folded;
  if (const auto *Group = dyn_cast<ParenExpr>(E);
      Group && E->getType()->isIntegerType() &&
      Owner.PP.isConfigured(Group->getLParen()) &&
      !Owner.PP.isConfigured(Group->getSubExpr()->getExprLoc()) &&
      E->isPRValue())
    return Out.value(ValueKind::Configured, valueOf(Group->getSubExpr()),
                     Out.number());
  if (const Expr *Inner = wrappedBy(E))
    return valueOf(Inner);
  const ValueId Found = Visit(E);
  lowerOtherLifetime(*E, Found);
  return Values[E] = Found;
}

ValueId BodyLowering::valueOfShared(const Expr *E) {
  const SaveAndRestore Fresh(Values, decltype(Values)());
  const SaveAndRestore Outside(IsOutsideGraph, true);
  // Its branches are not followed, so none of it is sure to run.
  const Site Around = Out.site();
  Site Unsure = Around;
  if (E->HasSideEffects(AST) && !isa<CXXConstructExpr>(E->IgnoreImplicit()))
    Unsure.Flags |= OperationFlag::Conditional;
  Out.moveTo(Unsure);
  const ValueId Found = valueOf(E);
  Out.moveTo(Around);
  return Found;
}

std::optional<ValueId> BodyLowering::fold(const Expr *E) {
  Expr::EvalResult Result;
  if (!E->isPRValue() || !E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Result, AST))
    return std::nullopt;
  const std::optional<int64_t> Number = Result.Val.getInt().tryExtValue();
  if (!Number)
    return Out.number();
  // A line number is another wherever the text moves.
  if (isa<IntegerLiteral>(E) && macroOf(E->getBeginLoc(), AST) == "__LINE__")
    return Out.either(Out.constant(*Number), Out.constant(*Number + 1));
  if ((Defined && Owner.isLibrary(*Defined)) || !Owner.Choices.varies(*E))
    return Out.constant(*Number);
  return configuredConstant(*E, *Number);
}

ValueId BodyLowering::opaque(const Stmt &S, OperationKind Kind,
                             int64_t Immediate) {
  Operands Used;
  for (const Stmt *Child : S.children())
    if (const auto *E = dyn_cast_if_present<Expr>(Child))
      Used.push_back({Role::Captured, valueOf(E)});
  Out.emit(Kind, std::move(Used), OperationFlag::None, Immediate);
  return Out.value(ValueKind::Foreign);
}

ValueId BodyLowering::VisitStmt(const Stmt *S) {
  const auto *E = cast<Expr>(S);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return defaultArgument(*Default);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return valueOfShared(Default->getExpr());
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(E))
    return Out.constant(0);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, NoInitExpr>(E))
    return isAggregate(E->getType()) ? zeroed(E->getType()) : Out.constant(0);
  if (const auto *Quoted = dyn_cast<clang::StringLiteral>(E)) {
    const StringRef Text = Quoted->getBytes();
    // The code that reads the meter may be in another file.
    if (Text.starts_with("/proc/") || Text.starts_with("/sys/"))
      Out.emit(OperationKind::Clock, {});
    // The facts must be the same in every parse.
    const bool IsDated =
        any_of(make_range(Quoted->tokloc_begin(), Quoted->tokloc_end()),
               [&](SourceLocation Piece) {
                 return is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                                     macroOf(Piece, AST));
               });
    return Out.value(ValueKind::Literal, NoId, NoId,
                     IsDated ? 0 : xxh3_64bits(Text));
  }
  if (isa<PredefinedExpr, CXXTypeidExpr>(E))
    return Out.value(ValueKind::Literal);
  if (const auto *Atomic = dyn_cast<AtomicExpr>(E))
    return opaque(*E, OperationKind::Signal, Atomic->getOp());
  if (const std::optional<ValueId> Folded = fold(E))
    return *Folded;
  if (isa<SourceLocExpr>(E))
    return Out.value(ValueKind::Literal);
  if (isa<FloatingLiteral, ImaginaryLiteral, UnaryExprOrTypeTraitExpr,
          OffsetOfExpr, CXXPseudoDestructorExpr, ShuffleVectorExpr,
          ConvertVectorExpr, ArrayInitIndexExpr, AddrLabelExpr>(E))
    return Out.number();
  return opaque(*E, OperationKind::Unknown);
}

ValueId BodyLowering::thisPointer() {
  if (Initialized != NoId)
    return Initialized;
  const ValueId Object =
      load(Out.address(Function::FirstParameter), AST.VoidPtrTy);
  if (!CapturedThis)
    return Object;
  const ValueId Field = member(Object, *CapturedThis);
  return CapturedThis->getType()->isPointerType() ? load(Field, AST.VoidPtrTy)
                                                  : Field;
}

ValueId BodyLowering::member(ValueId Object, const FieldDecl &Field) {
  const ValueId Address = Out.offset(Object, offsetOf(Field));
  if (Heads(Owner.PP, Owner.Choices).mayOverlapOtherwise(*Field.getParent()))
    return Out.value(ValueKind::Configured, Address, Out.anywhere(Object));
  if (Heads(Owner.PP, Owner.Choices).mayBeReference(Field))
    return orReferent(Address);
  // The last array of a struct is often longer than it says.
  const bool IsLast = Field.getFieldIndex() + 1 ==
                      llvm::range_size(Field.getParent()->fields());
  return Field.getType()->isArrayType() && !IsLast &&
                 !Field.getParent()->isUnion()
             ? Out.array(Address, sizeOf(AST, Field.getType()))
             : Address;
}

ValueId BodyLowering::baseOf(ValueId Object, QualType Derived,
                             const CXXBaseSpecifier &Base) {
  if (Base.isVirtual())
    return Out.anywhere(Object);
  return Out.offset(Object, offsetOf(*Derived->getAsCXXRecordDecl(),
                                     *Base.getType()->getAsCXXRecordDecl()));
}

ValueId BodyLowering::addressOf(const ValueDecl &Named) {
  if (const FieldDecl *Field = Captures.lookup(&Named)) {
    const ValueId Address = member(
        load(Out.address(Function::FirstParameter), AST.VoidPtrTy), *Field);
    return Field->getType()->isReferenceType() ? load(Address, Field->getType())
                                               : Address;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(&Named))
    return valueOfShared(Binding->getBinding());
  if (const auto *Called = dyn_cast<FunctionDecl>(&Named))
    return Out.value(ValueKind::Function, NoId, NoId, Owner.symbol(*Called));
  const auto *Declared = dyn_cast<VarDecl>(&Named);
  if (!Declared)
    return Out.value(ValueKind::Literal);

  const QualType T = Declared->getType();
  const bool IsIndirect =
      T->isReferenceType() || (isa<ParmVarDecl>(Declared) && isAggregate(T));
  return IsIndirect ? load(variable(*Declared), AST.VoidPtrTy)
                    : variable(*Declared);
}

ValueId BodyLowering::VisitDeclRefExpr(const DeclRefExpr *E) {
  if (isa<EnumConstantDecl>(E->getDecl()))
    return fold(E).value_or(Out.number());
  if (isa<FunctionDecl>(E->getDecl()))
    NamedFunctions.push_back(E);
  // A lambda uses a constant of its function without capturing it.
  const auto *Declared = dyn_cast<VarDecl>(E->getDecl());
  if (Declared && E->isNonOdrUse() == NOUR_Constant &&
      Declared->hasLocalStorage() && !Locals.contains(Declared) &&
      !Captures.contains(Declared))
    return Declared->getType()->isArithmeticType()
               ? Out.value(ValueKind::Literal)
               : Out.value(ValueKind::Foreign);
  return Declared ? orOtherVariable(*E, addressOf(*Declared))
                  : addressOf(*E->getDecl());
}

ValueId BodyLowering::VisitMemberExpr(const MemberExpr *E) {
  const ValueId Object = valueOf(E->getBase());
  if (const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl())) {
    const ValueId Address = member(Object, *Field);
    if (Field->getType()->isReferenceType())
      return load(Address, Field->getType());
    return E->isPRValue() && !isAggregate(E->getType())
               ? load(Address, E->getType())
               : Address;
  }
  if (isa<EnumConstantDecl>(E->getMemberDecl()))
    return fold(E).value_or(Out.number());
  return E->hasPlaceholderType() ? Object : addressOf(*E->getMemberDecl());
}

ValueId BodyLowering::peek(ValueId Address, QualType T) {
  if (isAggregate(T))
    return Address;
  if (isAddress(T))
    return Out.loadPointer(Address);
  return T->isIntegralOrEnumerationType()
             ? Out.value(ValueKind::LoadNumber, Address, NoId, sizeOf(AST, T))
             : Out.number();
}

/// Whether somebody else may watch, or change, what an access touches.
static bool isShared(QualType T) {
  return T->isAtomicType() || T.isVolatileQualified();
}

ValueId BodyLowering::load(ValueId Address, QualType T) {
  if (isShared(T))
    Out.emit(OperationKind::Signal, {{Role::Captured, Address}});
  Out.access(Role::Reads, Address, Out.size(sizeOf(AST, T)));
  return peek(Address, T);
}

void BodyLowering::assign(const Expr &Target, ValueId Stored) {
  const ValueId Address = valueOf(&Target);
  const int64_t Bytes = sizeOf(AST, Target.getType());
  if (isShared(Target.getType()))
    Out.emit(OperationKind::Signal, {{Role::Captured, Address}});
  // Its neighbors in the same bytes live on.
  if (Target.refersToBitField())
    Out.emit(OperationKind::Compute, {{Role::Reads, Address, Out.size(Bytes)}});
  if (isAggregate(Target.getType()))
    Out.copy(Address, Stored, Bytes);
  else
    Out.store(Address, Bytes,
              Target.refersToBitField() ? derived(Stored) : Stored);
}

ValueId BodyLowering::arithmetic(BinaryOperatorKind Opcode, ValueId Left,
                                 ValueId Right, QualType LeftType,
                                 QualType RightType) {
  if (Opcode == BO_EQ || Opcode == BO_NE) {
    if (Out.asConstant(Left) == 0)
      std::swap(Left, Right);
    if (Out.asConstant(Right) == 0)
      return Opcode == BO_EQ ? Out.isZero(Left) : Out.isZero(Out.isZero(Left));
  }
  if (RightType->isPointerType() && !LeftType->isPointerType())
    return arithmetic(Opcode, Right, Left, RightType, LeftType);

  const std::optional<int64_t> Known = Out.asConstant(Right);
  if (Opcode == BO_Sub && Known && *Known > 0)
    std::tie(Opcode, Right) = std::pair(BO_Add, Out.constant(-*Known));
  if (LeftType->isPointerType() && !RightType->isPointerType() &&
      BinaryOperator::isAdditiveOp(Opcode))
    return Out.value(
        ValueKind::Index, Left, Opcode == BO_Add ? Right : derived(Right),
        std::max<int64_t>(sizeOf(AST, LeftType->getPointeeType()), 1));
  if (LeftType->isPointerType() && Opcode == BO_Sub)
    return Out.value(ValueKind::Distance, Left, Right,
                     sizeOf(AST, LeftType->getPointeeType()));
  if (!LeftType->isIntegralOrEnumerationType() ||
      !RightType->isIntegralOrEnumerationType())
    return Opcode == BO_Mul || Opcode == BO_Div ? scaled(Left) : Out.number();
  auto Apply = [&](Operator Op, ValueId L, ValueId R) {
    return Out.value(ValueKind::Computed, L, R, to_underlying(Op));
  };
  switch (Opcode) {
  case BO_Add:
    return Out.value(ValueKind::Sum, Left, Right);
  case BO_Mul:
    return Out.value(ValueKind::Product, Left, Right);
  case BO_Sub:
    return Apply(Operator::Subtract, Left, Right);
  case BO_Div:
    return Apply(Operator::Divide, Left, Right);
  case BO_Shr:
    return Apply(Operator::ShiftRight, Left, Right);
  case BO_LT:
    return Apply(Operator::Less, Left, Right);
  case BO_GT:
    return Apply(Operator::Less, Right, Left);
  case BO_LE:
    return Apply(Operator::LessOrEqual, Left, Right);
  case BO_GE:
    return Apply(Operator::LessOrEqual, Right, Left);
  case BO_EQ:
    return Apply(Operator::Equal, Left, Right);
  case BO_NE:
    return Apply(Operator::Unequal, Left, Right);
  case BO_Rem:
    return Apply(Operator::Remainder, Left, Right);
  case BO_Shl:
    return Apply(Operator::ShiftLeft, Left, Right);
  case BO_And:
    return Apply(Operator::BitAnd, Left, Right);
  default:
    return Out.value(ValueKind::Computed, Left, Right,
                     to_underlying(Operator::Other) + Opcode);
  }
}

/// Whether \p E is a row of an array that has other dimensions in some build.
static bool hasOtherRows(const UnitLowering &Owner,
                         const ArraySubscriptExpr &E) {
  const Expr *Whole = &E;
  while (const auto *Part = dyn_cast<ArraySubscriptExpr>(Whole))
    Whole = Part->getBase()->IgnoreParenImpCasts();
  const auto *Declared =
      dyn_cast_if_present<DeclaratorDecl>(Whole->getReferencedDeclOfCallee());
  return E.getType()->isArrayType() && Declared &&
         Heads(Owner.PP, Owner.Choices).hasOtherSize(*Declared);
}

ValueId BodyLowering::VisitArraySubscriptExpr(const ArraySubscriptExpr *E) {
  const ValueId Base = valueOf(E->getBase()), Index = valueOf(E->getIdx());
  if (E->getBase()->isPRValue() && E->getBase()->getType()->isVectorType())
    return Out.number();
  const int64_t Stride = sizeOf(AST, E->getType());
  return Stride && !(Out.asConstant(Index) && hasOtherRows(Owner, *E))
             ? steppedFrom(*E->getBase(),
                           Out.value(ValueKind::Index, Base, Index, Stride))
             : Out.anywhere(Base);
}

ValueId BodyLowering::VisitUnaryOperator(const UnaryOperator *E) {
  const Expr &Operand = *E->getSubExpr();
  const ValueId V = valueOf(&Operand);
  if (E->isIncrementDecrementOp()) {
    const ValueId Old = load(V, Operand.getType());
    assign(Operand, arithmetic(E->isIncrementOp() ? BO_Add : BO_Sub, Old,
                               Out.constant(1), Operand.getType(), AST.IntTy));
    // Unlike a load, this does not name what the variable holds from now on.
    return E->isGLValue() ? V : Out.either(Old, Old);
  }
  switch (E->getOpcode()) {
  case UO_LNot:
    return Out.isZero(V);
  case UO_Minus:
  case UO_Not:
    return Out.asConstant(V) ? fold(E).value_or(Out.number()) : derived(V);
  case UO_Real:
  case UO_Imag:
    return E->isGLValue() ? Out.anywhere(V) : Out.number();
  default:
    return V;
  }
}

ValueId BodyLowering::VisitBinaryOperator(const BinaryOperator *E) {
  ValueId Right = valueOf(E->getRHS()), Left = valueOf(E->getLHS());
  if (E->isEqualityOp()) {
    Right = asSuccess(*E->getLHS(), Right);
    Left = asSuccess(*E->getRHS(), Left);
  }
  if (E->isCommaOp())
    return Right;
  if (E->isPtrMemOp())
    return Out.anywhere(Left);
  if (E->isAssignmentOp()) {
    assign(*E->getLHS(), Right);
    return E->isGLValue() ? Left : Right;
  }
  if (isAggregate(E->getType()))
    return Out.either(Out.temporary(), Out.value(ValueKind::Literal));
  if (Out.asConstant(Left) && Out.asConstant(Right))
    return fold(E).value_or(Out.number());
  const ValueId Result =
      arithmetic(E->getOpcode(), Left, Right, E->getLHS()->getType(),
                 E->getRHS()->getType());
  if (!E->getType()->isPointerType())
    return Result;
  return steppedFrom(E->getLHS()->getType()->isPointerType() ? *E->getLHS()
                                                             : *E->getRHS(),
                     Result);
}

ValueId
BodyLowering::VisitCompoundAssignOperator(const CompoundAssignOperator *E) {
  const Expr &Target = *E->getLHS();
  const ValueId Right = valueOf(E->getRHS()), Address = valueOf(&Target);
  const ValueId Stored = steppedFrom(
      Target,
      arithmetic(BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
                 load(Address, Target.getType()), Right, Target.getType(),
                 E->getRHS()->getType()));
  assign(Target, Stored);
  return E->isGLValue() ? Address : Stored;
}

ValueId BodyLowering::VisitAbstractConditionalOperator(
    const AbstractConditionalOperator *E) {
  if (IsOutsideGraph)
    valueOf(E->getCond());
  const ValueId IfTrue = valueOf(E->getTrueExpr()),
                IfFalse = valueOf(E->getFalseExpr());
  if (!E->isPRValue() || !isAggregate(E->getType()))
    return Out.either(IfTrue, IfFalse);
  const ValueId Result = Out.reserve();
  for (const Expr *Arm : {E->getTrueExpr(), E->getFalseExpr()})
    if (isAggregate(Arm->getType()))
      initialize(Result, E->getType(), Arm);
  return Result;
}

ValueId BodyLowering::VisitCastExpr(const CastExpr *E) {
  const Expr &Operand = *E->getSubExpr();
  ValueId V = valueOf(&Operand);
  auto ClassOf = [](QualType T) {
    return T->isPointerType() ? T->getPointeeType() : T;
  };
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    if (isa<DeclRefExpr>(Operand.IgnoreParens()) &&
        Operand.getType().isConstQualified())
      if (const std::optional<ValueId> Folded = fold(E))
        return *Folded;
    V = load(V, Operand.getType());
    if (E->getType()->isIntegerType() && Owner.PP.isConfigured(E->getExprLoc()))
      V = Out.value(ValueKind::Configured, V, Out.number());
    return Operand.refersToBitField() ? derived(V) : V;
  case CK_LValueToRValueBitCast:
    return load(V, E->getType());
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    QualType Derived = ClassOf(Operand.getType());
    for (const CXXBaseSpecifier *Base : E->path())
      V = baseOf(V, std::exchange(Derived, Base->getType()), *Base);
    return V;
  }
  case CK_BaseToDerived: {
    QualType Derived = ClassOf(E->getType());
    for (const CXXBaseSpecifier *Base : E->path())
      V = Out.offset(
          V, -offsetOf(
                 *std::exchange(Derived, Base->getType())->getAsCXXRecordDecl(),
                 *Base->getType()->getAsCXXRecordDecl()));
    return V;
  }
  case CK_Dynamic:
    Out.emit(OperationKind::Compute, {{Role::Reads, V}},
             E->isGLValue() ? OperationFlag::MayThrow : OperationFlag::None);
    return Out.either(Out.anywhere(V), Out.constant(0));
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return Out.asConstant(V) ? Out.constant(Out.asConstant(V) != 0)
                             : Out.isZero(Out.isZero(V));
  case CK_IntegralCast:
    if (Out.asConstant(V))
      return fold(E).value_or(V);
    return sizeOf(AST, E->getType()) < std::min(sizeOf(AST, Operand.getType()),
                                                sizeOf(AST, AST.IntTy))
               ? derived(V)
               : V;
  case CK_PointerToIntegral:
    Out.emit(OperationKind::Compute, {{Role::Captured, V}});
    return V;
  case CK_IntegralToPointer:
    return Out.asConstant(V) ? V : Out.either(V, Out.value(ValueKind::Foreign));
  case CK_NullToPointer:
    return Out.Code.Values[V].Kind == ValueKind::Configured ? V
                                                            : Out.constant(0);
  case CK_BitCast:
    return reinterpreted(*E, V);
  case CK_NoOp:
    return isa<ExplicitCastExpr>(E) ? reinterpreted(*E, V) : V;
  case CK_IntegralToFloating:
    return Out.asConstant(V) ? Out.number() : scaled(V);
  default:
    return V;
  }
}

ValueId BodyLowering::VisitStmtExpr(const StmtExpr *E) {
  if (IsOutsideGraph)
    return opaque(*E, OperationKind::Unknown);
  const auto *Last =
      dyn_cast_if_present<ValueStmt>(E->getSubStmt()->body_back());
  return Last && Last->getExprStmt() ? valueOf(Last->getExprStmt())
                                     : Out.number();
}

ValueId BodyLowering::VisitCXXThrowExpr(const CXXThrowExpr *E) {
  Operands Used;
  if (const Expr *Thrown = E->getSubExpr())
    Used.push_back({Role::Captured, valueOf(Thrown)});
  std::string Type;
  if (!Used.empty()) {
    const QualType T = E->getSubExpr()->getType().getCanonicalType();
    Type = T.getAsString();
    // Each file may have a type of that name to itself.
    if (!isExternallyVisible(T->getLinkage()))
      Type += Owner.SM.getBufferName(
          Owner.SM.getLocForStartOfFile(Owner.SM.getMainFileID()));
    // Two names for one type may part in another build.
    forEach<Expr>(E->getSubExpr(), [&](const Expr &Part) {
      if (AST.hasSameUnqualifiedType(Part.getType(), T) &&
          Owner.Choices.varies(Part.getType()))
        Type += Part.getType().getAsString();
    });
  }
  // Outside the CFG, the other branch of a conditional follows.
  Out.emit(IsOutsideGraph ? OperationKind::Compute : OperationKind::Throw,
           std::move(Used), OperationFlag::MayThrow, xxh3_64bits(Type));
  return Out.number();
}

} // namespace gsohc
