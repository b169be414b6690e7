//===- Calls.cpp - Calls and constructors ---------------------------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

Argument BodyLowering::objectArgument(ValueId Address,
                                      const CXXMethodDecl &Method) const {
  return {Address,
          AST.getLValueReferenceType(Method.getFunctionObjectParameterType())};
}

void BodyLowering::addArguments(CallSite &Call,
                                ArrayRef<const Expr *> Written) {
  if (Call.Callee &&
      Heads(Owner.PP, Owner.Choices).mayTakeReference(*Call.Callee)) {
    Operands Bound;
    for (const Expr *E : Written)
      if (const Expr *Source = copiedObject(*E))
        Bound.push_back({Role::Captured, valueOf(Source)});
    if (!Bound.empty())
      Out.emit(OperationKind::Unknown, std::move(Bound),
               OperationFlag::Configured | OperationFlag::Inactive);
  }
  for (auto [Index, E] : enumerate(Written)) {
    Argument Passed{valueOf(E),
                    E->isGLValue() ? AST.getLValueReferenceType(E->getType())
                                   : E->getType(),
                    E};
    if (Call.Callee && Index < Call.Callee->getNumParams()) {
      const ParmVarDecl &Parameter =
          *Call.Callee->getFirstDecl()->getParamDecl(Index);
      Passed.Type = Parameter.getType();
      Passed.Name = Parameter.getName();
    }
    // A Thrust policy is passed as its empty base, and cast back inside.
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
        Cast && Cast->getCastKind() == CK_DerivedToBase && E->isGLValue() &&
        Call.Callee)
      if (const Api *Row = Owner.api(*Call.Callee);
          Row && Row->Kind == OperationKind::Library) {
        Passed.Value = valueOf(Cast->getSubExpr());
        Passed.Type = AST.getLValueReferenceType(
            Cast->getSubExpr()->getType().withConst());
      }
    if (isAggregate(Passed.Type) && Out.isTemporary(Passed.Value))
      Temporaries.push_back(Passed.Value);
    Call.Arguments.push_back(Passed);
  }
  blurByteCounts(Call);
}

/// Whether a callee that is out of sight promises to turn numbers into a
/// number.
static bool computesOnly(const CallSite &Call) {
  return Call.Callee && !Call.Callee->isDefined() &&
         Call.Callee->hasAttr<ConstAttr>() && Call.Result->isArithmeticType() &&
         all_of(Call.Arguments, [](const Argument &Passed) {
           return Passed.Type->isRealFloatingType() ||
                  Passed.Type->isSpecificBuiltinType(BuiltinType::Int) ||
                  Passed.Type->isSpecificBuiltinType(BuiltinType::UInt);
         });
}

static bool neverThrows(const FunctionDecl &Callee) {
  const auto *Type = Callee.getType()->getAs<FunctionProtoType>();
  return Callee.hasAttr<NoThrowAttr>() ||
         (Type && !isUnresolvedExceptionSpec(Type->getExceptionSpecType()) &&
          Type->isNothrow());
}

ValueId BodyLowering::call(const CallSite &Call) {
  if (lowerOtherCallee(Call)) {
    CallSite Own = Call;
    Own.Flags |= OperationFlag::Configured;
    const ValueId Result = call(Own);
    return isAggregate(Call.Result) ? Result
                                    : Out.value(ValueKind::Configured, Result,
                                                Out.value(ValueKind::Foreign));
  }
  if (releaseShared(Call))
    return Out.number();
  const Api *Row = Call.Callee ? Owner.api(*Call.Callee) : nullptr;
  auto Exceeds = [&](const auto &Entry) {
    const auto &[Index, Passed] = Entry;
    const bool IsCallback =
        Index < Row->Positional.size() &&
        Row->Positional[Index].front().Shape == ArgumentUse::Callback;
    return !IsCallback && exceeds(*Row, Passed);
  };
  if (Row && none_of(enumerate(Call.Arguments), Exceeds))
    return callApi(*Row, Call);
  if (!Row && computesOnly(Call)) {
    // It still takes time.
    Out.emit(OperationKind::Compute, {{Role::Callee, Out.number()}});
    return Out.number();
  }
  if (!Row)
    return callBody(Call);
  CallSite Unseen = Call;
  Unseen.Callee = nullptr;
  return callBody(Unseen);
}

ValueId BodyLowering::callBody(const CallSite &Call) {
  Operands Used;
  if (Call.IsVirtual)
    Used.push_back(
        {Role::Callee, load(Call.Arguments.front().Value, AST.VoidPtrTy)});
  else if (Call.Callee)
    Used.push_back({Role::Callee, Out.value(ValueKind::Function, NoId, NoId,
                                            Owner.symbol(*Call.Callee))});
  else if (Call.Pointer != NoId)
    Used.push_back({Role::Callee, Call.Pointer});
  for (const Argument &Passed : Call.Arguments)
    Used.push_back(
        {Role::Argument, Passed.Value,
         isAggregate(Passed.Type) ? NoId : Out.size(sizeOf(AST, Passed.Type))});

  ValueId Result = Out.number();
  if (isAggregate(Call.Result)) {
    Result = Out.reserve();
    Used.push_back({Role::Result, Result});
  } else if (!Call.Result->isVoidType()) {
    Used.push_back(
        {Role::Result, Out.temporary(), Out.size(sizeOf(AST, Call.Result))});
    Result = peek(Used.back().Value, Call.Result);
  }

  const OperationId Id = Out.emit(
      OperationKind::Call, std::move(Used), Call.Flags | streamFlagsOf(Call),
      Call.IsVirtual ? Owner.symbol(*Call.Callee) + 1 : 0);
  if (Call.Callee) {
    if (neverThrows(*Call.Callee))
      Out.Code.Operations[Id].Flags |= OperationFlag::NeverThrows;
    if (Defined)
      DirectCalls.push_back({Id, Call.Callee, Call.Name});
    else
      Owner.addCall(*Call.Callee, Call.Name);
    if (!Call.IsVirtual)
      addCallText(Call, Id);
  }
  return Result;
}

/// Whether another build may convert the variable on its way into the callee.
static bool mayBeConverted(const UnitLowering &Owner, const VarDecl &Passed,
                           const FunctionDecl &Callee, StringRef Parameter) {
  const Heads Others(Owner.PP, Owner.Choices);
  return any_of(Callee.parameters(), [&](const ParmVarDecl *Received) {
    const QualType From = Passed.getType(), To = Received->getType();
    return Received->getName() == Parameter && !To->isPointerType() &&
           (Others.hasOtherType(Passed) || Others.hasOtherType(*Received) ||
            (From.getTypePtr() != To.getTypePtr() &&
             (Owner.Choices.varies(From) || Owner.Choices.varies(To))));
  });
}

void BodyLowering::addCallText(const CallSite &Call, OperationId Id) {
  const StatementId In = Out.site().Statement;
  if (In == NoId || IsOutsideGraph || !Call.Written ||
      Owner.isLibrary(*Call.Callee))
    return;
  const std::optional<ListEnd> End = Owner.listEnd(
      Call.Written->getRParenLoc(), Call.Written->getNumArgs() == 0);
  if (!End)
    return;

  CallText Described{Id, *End};
  for (const Argument &Passed : Call.Arguments) {
    const auto *Cast = dyn_cast_if_present<ImplicitCastExpr>(Passed.Written);
    const auto *Named =
        Cast ? dyn_cast<DeclRefExpr>(Cast->getSubExpr()) : nullptr;
    const auto *Declared =
        Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
    const bool IsPlain =
        Declared && Named->getLocation().isFileID() &&
        !Declared->getType()->isReferenceType() &&
        is_contained({CK_LValueToRValue, CK_ArrayToPointerDecay},
                     Cast->getCastKind()) &&
        !mayBeConverted(Owner, *Declared, *Call.Callee, Passed.Name);
    Described.Variables.push_back(IsPlain ? lookupId(Locals, Declared) : NoId);
  }
  Text->Statements[In].Calls.push_back(std::move(Described));
}

void BodyLowering::addApiText(const Expr *Written, OperationId Id,
                              bool TakesPolicy) {
  const StatementId In = Out.site().Statement;
  if (In == NoId || IsOutsideGraph || !Written)
    return;
  if (std::optional<CallDetails> Details = describeCall(*Written, Id))
    Text->Statements[In].Details.push_back(std::move(*Details));
  if (std::optional<ApiText> Spelled =
          spellApiCall(Owner, Text->File, *Written, TakesPolicy)) {
    Spelled->Call = Id;
    Text->Statements[In].ApiCalls.push_back(std::move(*Spelled));
  }
}

/// Whether the call's value is that of its first argument.
static bool isIdentity(unsigned BuiltinId) {
  switch (BuiltinId) {
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BIas_const:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
    return true;
  default:
    return false;
  }
}

/// Whether the member does no more than copy the bytes of an object.
static bool copiesBytes(const CXXMethodDecl &Method) {
  return Method.getNumParams() == 1 &&
         (Method.isTrivial() ||
          (Method.isDefaulted() && Method.getParent()->isUnion()));
}

ValueId BodyLowering::VisitCallExpr(const CallExpr *E) {
  if (isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens()))
    return Out.number();
  if (const unsigned Id = E->getBuiltinCallee()) {
    if (isIdentity(Id))
      return valueOf(E->getArg(0));
    if (E->isUnevaluatedBuiltinCall(AST) || E->getNumArgs() == 0)
      if (const std::optional<ValueId> Folded = fold(E);
          Folded || E->isUnevaluatedBuiltinCall(AST))
        return Folded.value_or(Out.number());
  }

  const Expr *Name = E->getCallee()->IgnoreParenImpCasts();
  CallSite Call{.Callee = E->getDirectCallee(),
                .Result = E->isGLValue()
                              ? AST.getLValueReferenceType(E->getType())
                              : E->getType(),
                .Name = Name,
                .Written = E};
  if (!Call.Callee || IsOutsideGraph)
    valueOf(E->getCallee());
  if (!Call.Callee && E->getCallee()->getType()->isFunctionPointerType())
    Call.Pointer = valueOf(E->getCallee());

  ArrayRef<const Expr *> Written(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Call.Callee);
  const Expr *Object = nullptr;
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(E))
    Object = MemberCall->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) &&
           !Method->isExplicitObjectMemberFunction())
    Object = std::exchange(Written, Written.drop_front()).front();

  if (Object && Method && Method->isInstance()) {
    if (copiesBytes(*Method) && !Method->getParent()->isEmpty())
      Out.copy(valueOf(Object), valueOf(Written.front()),
               sizeOf(AST, Method->getFunctionObjectParameterType()));
    if (copiesBytes(*Method) || Method->isTrivial())
      return valueOf(Object);
    Call.Arguments.push_back(objectArgument(valueOf(Object), *Method));
    if (Method->isMoveAssignmentOperator())
      Call.Flags |= OperationFlag::MovesOwnership;
    const auto *Member = dyn_cast<MemberExpr>(Name);
    Call.IsVirtual =
        Method->isVirtual() && !(Member && Member->hasQualifier()) &&
        !Owner.api(*Method) &&
        Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false) != Method;
  } else if (Object && !Method) {
    Call.Arguments.push_back({valueOf(Object), AST.VoidPtrTy});
  }
  addArguments(Call, Written);
  return call(Call);
}

ValueId BodyLowering::VisitCXXConstructExpr(const CXXConstructExpr *E) {
  const CXXConstructorDecl &Constructor = *E->getConstructor();
  const ValueId Object =
      E->requiresZeroInitialization() ? zeroed(E->getType()) : Out.reserve();
  if (copiesBytes(Constructor) && !Constructor.getParent()->isEmpty())
    Out.copy(Object, valueOf(E->getArg(0)), sizeOf(AST, E->getType()));
  if (copiesBytes(Constructor) || Constructor.isTrivial())
    return Object;

  forEachElement(Object, E->getType(), [&](ValueId Element, QualType) {
    CallSite Call{.Callee = &Constructor,
                  .Arguments = {objectArgument(Element, Constructor)},
                  .Result = AST.VoidTy,
                  .Name = E};
    if (E->isElidable() ||
        E->getConstructionKind() == CXXConstructionKind::VirtualBase)
      Call.Flags = OperationFlag::Conditional;
    addArguments(Call, {E->getArgs(), E->getNumArgs()});
    if (E->getConstructionKind() == CXXConstructionKind::Complete &&
        !Owner.api(Constructor))
      storeVirtualTables(Element, *Constructor.getParent());
    call(Call);
  });
  return Object;
}

ValueId
BodyLowering::VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *E) {
  const ValueId Object = Out.reserve();
  CallSite Call{.Callee = E->getConstructor(),
                .Arguments = {objectArgument(Object, *E->getConstructor())},
                .Result = AST.VoidTy,
                .Name = E};
  for (const ParmVarDecl *Parameter : Defined->parameters()) {
    const QualType T = Parameter->getType();
    Call.Arguments.push_back(
        {load(variable(*Parameter), isAggregate(T) ? AST.VoidPtrTy : T), T});
  }
  call(Call);
  return Object;
}

} // namespace gsohc
