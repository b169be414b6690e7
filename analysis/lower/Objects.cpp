//===- Objects.cpp - The lives of objects ---------------------------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/ast/Versions.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The numbers in a longer list are not told apart.
static constexpr size_t DistinctElementLimit = 16;

/// Whether the variable's name, written alone, means it.
static bool isSpellable(const VarDecl &Declared) {
  const auto *Owner = dyn_cast<FunctionDecl>(Declared.getDeclContext());
  const FunctionDecl *Pattern =
      Owner ? Owner->getTemplateInstantiationPattern() : nullptr;
  return Declared.getIdentifier() &&
         !(Pattern && any_of(Pattern->parameters(), [&](const ParmVarDecl *P) {
             return P->isParameterPack() &&
                    P->getIdentifier() == Declared.getIdentifier();
           }));
}

/// A compiler may put off the initializer until a thread uses the variable.
static bool isInitializedOnUse(const VarDecl &Declared) {
  const VarDecl *Defined = Declared.getDefinition();
  return Declared.getTLSKind() == VarDecl::TLS_Dynamic &&
         !Declared.isStaticLocal() &&
         (!Defined ||
          (Defined->getInit() && !Defined->hasConstantInitialization() &&
           Defined->getInit()->HasSideEffects(Declared.getASTContext())));
}

void BodyLowering::initializeOutOfSight(const VarDecl &PerThread) {
  Operands Given;
  forEach<Expr>(PerThread.getAnyInitializer(), [&](const Expr &Part) {
    if (const FunctionDecl *Callee = calleeOf(Part))
      Owner.addUnseenCaller(*Callee);
    if (const auto *Global =
            dyn_cast_if_present<VarDecl>(Part.getReferencedDeclOfCallee());
        Global && !Global->hasLocalStorage())
      Given.push_back({Role::Captured, Out.value(ValueKind::Global, NoId, NoId,
                                                 Owner.global(*Global))});
  });
  Out.emit(OperationKind::Unknown, std::move(Given));
}

ValueId BodyLowering::variable(const VarDecl &Declared) {
  if (Declared.hasLocalStorage()) {
    const auto [It, IsNew] = Locals.try_emplace(&Declared);
    // The name is what tells a variable from a temporary.
    if (IsNew)
      It->second = Out.addVariable(
          isSpellable(Declared) ? Declared.getName() : Function::Unspellable);
    const ValueId Address = Out.address(It->second);
    return !isa<ParmVarDecl>(Declared) &&
                   Heads(Owner.PP, Owner.Choices).mayBeReference(Declared)
               ? orReferent(Address)
               : Address;
  }
  if (!Owner.isLibrary(Declared) || Declared.getDefinition()) {
    if (Defined && isInitializedOnUse(Declared))
      initializeOutOfSight(Declared);
    const ValueId Address =
        Out.value(ValueKind::Global, NoId, NoId, Owner.global(Declared));
    return Defined && Owner.Choices.isRelocated(Declared)
               ? Out.value(ValueKind::Configured, Address,
                           Out.value(ValueKind::Foreign))
               : Address;
  }
  // A standard stream stands for itself, and holds no buffer of the program's.
  if (isRecordNamed(Declared.getType(), "ios_base"))
    return Out.temporary();
  if (Declared.isInStdNamespace() || isPlainConstant(Declared))
    return Out.value(ValueKind::Literal);
  // It may be state of the C library, or belong to one that uses the device.
  if (!isFile(Declared.getType()))
    return Out.value(
        ValueKind::Either, Out.value(ValueKind::Literal),
        Out.value(ValueKind::Global, NoId, NoId, Owner.global(Declared)));
  const ValueId Pointer = Out.temporary();
  Out.store(Pointer, PointerSize, Out.temporary());
  return Pointer;
}

void BodyLowering::declare(const VarDecl &Declared) {
  if (Declared.hasExternalStorage())
    return;
  const ValueId Address = variable(Declared);
  lowerOtherClass(Address, Declared.getType());
  if (!Declared.getInit())
    return;
  if (Heads(Owner.PP, Owner.Choices).mayBeReference(Declared))
    bindElsewhere(*Declared.getInit());
  initialize(Address, Declared.getType(), Declared.getInit());
}

void BodyLowering::addInitializer(const VarDecl &Global) {
  const ValueId Address = variable(Global);
  const Expr *Init = Global.isStaticLocal() ? nullptr : Global.getInit();
  const int64_t Bytes = sizeOf(AST, Global.getType());
  if (!Init || isAggregate(Global.getType()) ||
      !Global.hasConstantInitialization())
    Out.store(Address, Bytes, Out.constant(0));
  if (Init) {
    const ValueId Initial = valueOfShared(Init);
    Values[Init] = Initial;
    if (Heads(Owner.PP, Owner.Choices).mayBeReference(Global))
      bindElsewhere(*Init);
    initialize(Address, Global.getType(), Init);
    endFullExpression();
  }
  if (!Global.isStaticLocal()) {
    lowerOtherClass(Address, Global.getType());
    initializeElsewhere(Address, Global.getType(),
                        Owner.Choices.otherInitializer(Global));
  }
  if (Owner.PP.isUsedByInactiveFunction(Global.getName()))
    Out.emit(OperationKind::Compute, {{Role::Captured, Address}},
             OperationFlag::Inactive);
}

void BodyLowering::initialize(ValueId Address, QualType T, const Expr *Init) {
  const ValueId Initial = valueOf(Init);
  if (!isAggregate(T))
    Out.store(Address, sizeOf(AST, T), Initial);
  else if (!Out.settle(Initial, Address))
    Out.copy(Address, Initial, sizeOf(AST, T));
}

void BodyLowering::initializeField(ValueId Object, const FieldDecl &Field,
                                   const Expr *Init) {
  if (Heads(Owner.PP, Owner.Choices).mayBeReference(Field))
    bindElsewhere(*Init);
  if (Field.isBitField())
    Out.store(member(Object, Field), sizeOf(AST, Field.getType()),
              derived(valueOf(Init)));
  else
    initialize(member(Object, Field), Field.getType(), Init);
  if (isa<CXXDefaultInitExpr>(Init))
    initializeElsewhere(member(Object, Field), Field.getType(),
                        Owner.Choices.otherInitializer(Field));
}

void BodyLowering::initializeMember(const CXXCtorInitializer &Init) {
  ValueId Object = thisPointer();
  const CXXRecordDecl &Record = *cast<CXXMethodDecl>(Defined)->getParent();
  if (const IndirectFieldDecl *Indirect = Init.getIndirectMember())
    for (const NamedDecl *Outer : Indirect->chain().drop_back())
      Object = member(Object, *cast<FieldDecl>(Outer));
  const std::optional<Words> Other =
      Init.isWritten() ? Owner.Choices.otherInitializer(*Init.getInit())
                       : std::nullopt;
  if (const FieldDecl *Field = Init.getAnyMember()) {
    initializeField(Object, *Field, Init.getInit());
    return initializeElsewhere(member(Object, *Field), Field->getType(), Other);
  }
  if (Init.isBaseInitializer())
    Object =
        Init.isBaseVirtual()
            ? Out.anywhere(Object)
            : Out.offset(
                  Object,
                  offsetOf(Record, *Init.getBaseClass()->getAsCXXRecordDecl()));
  initialize(Object, Init.getInit()->getType(), Init.getInit());
  initializeElsewhere(Object, Init.getInit()->getType(), Other);
}

ValueId BodyLowering::zeroed(QualType T) {
  const ValueId Object = Out.reserve();
  if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
      !Record || !Record->isEmpty())
    Out.store(Object, sizeOf(AST, T), Out.constant(0));
  return Object;
}

ValueId BodyLowering::initializeList(const Expr &List,
                                     ArrayRef<const Expr *> Inits,
                                     const Expr *Filler,
                                     const FieldDecl *UnionField) {
  const QualType T = List.getType();
  if (!isAggregate(T))
    return Inits.empty()       ? Out.constant(0)
           : T->isScalarType() ? valueOf(Inits.front())
                               : Out.number();

  const ValueId Object = Out.reserve();
  if (const clang::ArrayType *Array = AST.getAsArrayType(T)) {
    const QualType Element = Array->getElementType();
    const int64_t Stride = sizeOf(AST, Element);
    const bool IsLong = Inits.size() > DistinctElementLimit;
    if (IsLong && !holdsPointers(Element))
      Out.emit(OperationKind::Compute,
               {{Role::Writes, Object, Out.size(sizeOf(AST, T))}});
    for (auto [Index, Init] : enumerate(Inits))
      if (!IsLong || holdsPointers(Element) ||
          !Init->isConstantInitializer(AST, /*ForRef=*/false))
        initialize(Out.offset(Object, Index * Stride), Element, Init);
    if (Filler)
      Out.repeat([&] {
        Values[Filler] = valueOfShared(Filler);
        initialize(Out.anywhere(Out.array(Object, sizeOf(AST, T)), Stride),
                   Element, Filler);
      });
    return Object;
  }

  auto TakeInit = [&] {
    return std::exchange(Inits, Inits.drop_front()).front();
  };
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (Record)
    for (const CXXBaseSpecifier &Base : Record->bases())
      initialize(baseOf(Object, T, Base), Base.getType(), TakeInit());
  for (const FieldDecl *Field : T->getAsRecordDecl()->fields()) {
    if (Inits.empty() || Field->isUnnamedBitField() ||
        (UnionField && Field != UnionField))
      continue;
    const SaveAndRestore This(
        Initialized,
        isa<CXXDefaultInitExpr>(Inits.front()) ? Object : Initialized);
    initializeField(Object, *Field, TakeInit());
  }
  return Object;
}

ValueId BodyLowering::VisitInitListExpr(const InitListExpr *E) {
  if (E->isTransparent() || E->isStringLiteralInit())
    return valueOf(E->getInit(0));
  if (E->getNumInits() == 0 && E->getType()->isUnionType())
    return zeroed(E->getType());
  return initializeList(*E, E->inits(), E->getArrayFiller(),
                        E->getInitializedFieldInUnion());
}

ValueId BodyLowering::VisitCXXParenListInitExpr(const CXXParenListInitExpr *E) {
  return initializeList(*E, E->getInitExprs(), E->getArrayFiller(),
                        E->getInitializedFieldInUnion());
}

ValueId BodyLowering::VisitArrayInitLoopExpr(const ArrayInitLoopExpr *E) {
  const ValueId Source = valueOf(E->getCommonExpr());
  if (!E->getType().isTriviallyCopyableType(AST))
    Out.emit(OperationKind::Unknown, {{Role::Captured, Source}});
  return Source;
}

ValueId BodyLowering::VisitCXXStdInitializerListExpr(
    const CXXStdInitializerListExpr *E) {
  const ValueId Object = Out.reserve(), Elements = valueOf(E->getSubExpr());
  for (const FieldDecl *Field : E->getType()->getAsRecordDecl()->fields())
    Out.store(member(Object, *Field), sizeOf(AST, Field->getType()),
              Field->getType()->isPointerType() ? Elements : Out.number());
  return Object;
}

ValueId BodyLowering::VisitLambdaExpr(const LambdaExpr *E) {
  const ValueId Closure = Out.reserve();
  for (const auto [Field, Init] :
       zip(E->getLambdaClass()->fields(), E->capture_inits()))
    if (Init)
      initializeField(Closure, *Field, Init);
  if (Heads(Owner.PP, Owner.Choices).mayCaptureOtherwise(*E->getLambdaClass()))
    for (const LambdaCapture &Capture : E->captures())
      if (Capture.capturesVariable() && !E->isInitCapture(&Capture))
        Out.emit(OperationKind::Compute,
                 {{Role::Captured, addressOf(*Capture.getCapturedVar())}},
                 OperationFlag::Inactive);
  return Closure;
}

ValueId BodyLowering::VisitCompoundLiteralExpr(const CompoundLiteralExpr *E) {
  if (E->isPRValue())
    return valueOf(E->getInitializer());
  const ValueId Object = Out.temporary();
  initialize(Object, E->getType(), E->getInitializer());
  return Object;
}

ValueId
BodyLowering::VisitMaterializeTemporaryExpr(const MaterializeTemporaryExpr *E) {
  const ValueDecl *Extender = E->getStorageDuration() == SD_FullExpression
                                  ? nullptr
                                  : E->getExtendingDecl();
  const ValueId Object =
      Out.address(Out.addVariable(Extender ? Function::Unspellable : ""));
  initialize(Object, E->getType(), E->getSubExpr());
  if (!Extender)
    Temporaries.push_back(Object);
  else if (E->getStorageDuration() == SD_Automatic)
    Extended[Extender].push_back({Object, E->getType()});
  else
    Out.emit(OperationKind::Compute, {{Role::Captured, Object}});
  return Heads(Owner.PP, Owner.Choices).mayYieldReference(*E->getSubExpr())
             ? orReferent(Object)
             : Object;
}

ValueId BodyLowering::VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *E) {
  const ValueId Object = valueOf(E->getSubExpr());
  if (IsOutsideGraph)
    Undestroyed.push_back({Object, E->getType()});
  return Object;
}

void BodyLowering::endFullExpression() {
  // One that has been given a home is not a temporary after all.
  for (const auto &[Address, T] : std::exchange(Undestroyed, {}))
    if (Out.isTemporary(Address))
      destroy(Address, T, OperationFlag::Conditional);
  for (const auto &[Address, T] : std::exchange(DestroyedElsewhere, {}))
    lowerOtherClass(Address, T);
  for (const ValueId Address : std::exchange(Temporaries, {}))
    Out.access(Role::Released, Address);
}

void BodyLowering::forEachElement(ValueId Address, QualType T,
                                  function_ref<void(ValueId, QualType)> Do) {
  if (!T->isArrayType())
    return Do(Address, T);
  const QualType Element = AST.getBaseElementType(T);
  Out.repeat([&] {
    Do(Out.anywhere(Out.array(Address, sizeOf(AST, T)), sizeOf(AST, Element)),
       Element);
  });
}

void BodyLowering::destroy(ValueId Address, QualType T, OperationFlag Flags) {
  const CXXRecordDecl *Record =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor())
    return;
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  forEachElement(Address, T, [&](ValueId Element, QualType) {
    call({.Callee = Destructor,
          .Arguments = {objectArgument(Element, *Destructor)},
          .Result = AST.VoidTy,
          .Flags = Flags});
  });
}

OperationFlag BodyLowering::ownershipOf(LocalObject Destroyed) {
  if (!MovedFrom)
    MovedFrom = findMovedFrom(*Defined->getBody());
  return MovedFrom->contains(Destroyed) ? OperationFlag::MovesOwnership
                                        : OperationFlag::None;
}

void BodyLowering::destroyVariable(const VarDecl &Declared) {
  // The compiler may construct a returned variable in its caller's place.
  if (!Declared.getType()->isReferenceType() && !isa<ParmVarDecl>(Declared))
    destroy(variable(Declared), Declared.getType(),
            ownershipOf(&Declared) |
                (Declared.isNRVOVariable() ? OperationFlag::Conditional
                                           : OperationFlag::None));
}

void BodyLowering::destroyTemporary(const CXXBindTemporaryExpr &E) {
  // Before C++17, the compiler may do without the object.
  destroy(valueOf(&E), E.getType(),
          ownershipOf(&E) |
              (AST.getLangOpts().CPlusPlus17 ? OperationFlag::None
                                             : OperationFlag::Conditional));
}

void BodyLowering::endLifetime(const VarDecl &Declared) {
  if (isa<ParmVarDecl>(Declared))
    return;
  for (const auto &[Address, T] : Extended.lookup(&Declared)) {
    destroy(Address, T);
    lowerOtherClass(Address, T);
    Out.access(Role::Released, Address);
  }
  lowerOtherClass(variable(Declared), Declared.getType());
  Out.access(Role::Released, variable(Declared));
}

void BodyLowering::destroyMembers(const CXXRecordDecl &Record) {
  if (Record.isUnion())
    return;
  const SmallVector<const FieldDecl *> Fields(Record.fields());
  for (const FieldDecl *Field : reverse(Fields))
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      destroy(member(thisPointer(), *Field), Field->getType());
  for (const CXXBaseSpecifier &Base : reverse(Record.bases()))
    if (Base.getType().isDestructedType())
      destroy(baseOf(thisPointer(),
                     AST.getTypeDeclType(cast<TypeDecl>(&Record)), Base),
              Base.getType(),
              Base.isVirtual() ? OperationFlag::Conditional
                               : OperationFlag::None);
}

ValueId BodyLowering::allocate(const CXXNewExpr &E) {
  if (const auto It = Allocations.find(&E);
      It != Allocations.end() && !IsOutsideGraph)
    return It->second;
  const FunctionDecl &Operator = *E.getOperatorNew();
  if (Operator.isReservedGlobalPlacementOperator())
    return Allocations[&E] = valueOf(E.getPlacementArg(0));

  CallSite Call{.Callee = &Operator, .Result = AST.VoidPtrTy, .Name = &E};
  while (Call.Arguments.size() < countImplicitArguments(E))
    Call.Arguments.push_back({Out.number(), AST.getSizeType()});
  for (const Expr *Placement : E.placement_arguments())
    Call.Arguments.push_back(
        {valueOf(Placement),
         Operator
             .getParamDecl(std::min<size_t>(Call.Arguments.size(),
                                            Operator.getNumParams() - 1))
             ->getType()});
  const ValueId Address = call(Call);
  return Allocations[&E] = Address;
}

ValueId BodyLowering::VisitCXXNewExpr(const CXXNewExpr *E) {
  if (IsOutsideGraph && E->getArraySize())
    valueOf(*E->getArraySize());
  const ValueId Address = allocate(*E);
  lowerOtherClass(Address, E->getAllocatedType());
  if (const Expr *Init = E->getInitializer())
    initialize(Address, E->isArray() ? Init->getType() : E->getAllocatedType(),
               Init);
  return Address;
}

void BodyLowering::destroyPointee(const CXXDeleteExpr &E) {
  const QualType T = E.getDestroyedType();
  const ValueId Address = valueOf(E.getArgument());
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Record && Record->hasDefinition() ? Record->getDestructor() : nullptr;
  if (E.isArrayForm())
    Out.repeat([&] { destroy(Out.anywhere(Address, sizeOf(AST, T)), T); });
  else if (Destructor && Destructor->isVirtual() &&
           !Record->isEffectivelyFinal())
    destroyDynamically(Address, *Record);
  else // The pointer may be null.
    destroy(Address, T, OperationFlag::Conditional);
}

ValueId BodyLowering::VisitCXXDeleteExpr(const CXXDeleteExpr *E) {
  lowerOtherClass(valueOf(E->getArgument()), E->getDestroyedType());
  if (E->getDestroyedType().isDestructedType())
    destroyPointee(*E);
  CallSite Call{.Callee = E->getOperatorDelete(),
                .Result = AST.VoidTy,
                .Flags = OperationFlag::Conditional};
  Call.Arguments.push_back({valueOf(E->getArgument()), AST.VoidPtrTy});
  return call(Call);
}

} // namespace gsohc
