//===- VirtualCalls.cpp - Calls that an object or a pointer decides -------===//

#include "analysis/ast/Walk.h"
#include "analysis/facts/Addresses.h"
#include "analysis/lower/BodyLowering.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

void BodyLowering::storeVirtualTables(ValueId Object,
                                      const CXXRecordDecl &Class) {
  for (const auto &[Offset, Table] : Owner.virtualTables(Class))
    Out.store(Out.offset(Object, Offset), PointerSize,
              Out.value(ValueKind::Function, NoId, NoId, Table));
}

/// Whether the code uses `this` for more than to name a field.
static bool passesThisOn(const Stmt *S) {
  if (const auto *Member = dyn_cast_if_present<MemberExpr>(S);
      Member && isa<FieldDecl>(Member->getMemberDecl()) &&
      isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
    return false;
  if (const auto *Default = dyn_cast_if_present<CXXDefaultInitExpr>(S))
    return passesThisOn(Default->getExpr());
  return S && (isa<CXXThisExpr>(S) || any_of(S->children(), passesThisOn));
}

/// While a base is constructed or destroyed, the object is of that class. A
/// table that is stored once counts everywhere, so it is stored only if a call
/// could tell.
void BodyLowering::storeOwnVirtualTables() {
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(Defined))
    return;
  const CXXRecordDecl &Class = *cast<CXXMethodDecl>(Defined)->getParent();
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Defined);
  // By the time of its destruction, others may have the object's address.
  auto RunsOtherCode = [&] {
    const Stmt *Body = Defined->getBody();
    return any_of(Class.fields(),
                  [](const FieldDecl *Field) {
                    return Field->getType().isDestructedType();
                  }) ||
           containsAny<CXXConstructExpr, CXXDeleteExpr>(Body) ||
           contains<CallExpr>(Body, [&](const CallExpr &Call) {
             return !Call.getDirectCallee() ||
                    !Owner.api(*Call.getDirectCallee());
           });
  };
  if (Class.isPolymorphic() &&
      (passesThisOn(Defined->getBody()) || (!Constructor && RunsOtherCode()) ||
       (Constructor &&
        any_of(Constructor->inits(), [](const CXXCtorInitializer *Init) {
          return passesThisOn(Init->getInit());
        }))))
    storeVirtualTables(thisPointer(), Class);
}

void BodyLowering::destroyDynamically(ValueId Object,
                                      const CXXRecordDecl &Class) {
  const CXXDestructorDecl &Destructor = *Class.getDestructor();
  // The pointer may be null.
  callBody({.Callee = &Destructor,
            .Arguments = {objectArgument(Object, Destructor)},
            .Result = AST.VoidTy,
            .Flags = OperationFlag::Conditional,
            .IsVirtual = true});
}

/// Any owner may be the last, here or on another thread, so each is taken to
/// run the deleter. That leaves nothing for the atomic count to decide.
bool BodyLowering::releaseShared(const CallSite &Call) {
  const auto *Release = dyn_cast_if_present<CXXMethodDecl>(Call.Callee);
  if (!Release || plainName(*Release) != "_M_release" ||
      apiName(*Release) != "std::_Sp_counted_base::_M_release")
    return false;
  for (const CXXMethodDecl *Step : Release->getParent()->methods())
    if (is_contained({"_M_dispose", "_M_destroy"}, plainName(*Step)))
      callBody(
          {.Callee = Step,
           .Arguments = Call.Arguments,
           .Result = AST.VoidTy,
           .Flags = OperationFlag::Conditional | OperationFlag::MovesOwnership,
           .IsVirtual = true});
  return true;
}

Function BodyLowering::lowerThunk(const CXXMethodDecl &Target,
                                  int64_t Adjustment, bool HasRival) {
  auto NextParameter = [&](QualType T) {
    ++Out.Code.NumParameters;
    return peek(Out.temporary(), isAggregate(T) ? AST.VoidPtrTy : T);
  };
  CallSite Call{.Callee = &Target, .Result = Target.getReturnType()};
  Call.Arguments.push_back(objectArgument(
      Out.offset(NextParameter(AST.VoidPtrTy), Adjustment), Target));
  for (const ParmVarDecl *Parameter : Target.parameters())
    Call.Arguments.push_back(
        {NextParameter(Parameter->getType()), Parameter->getType()});

  const ValueId Place = Out.loadPointer(Out.address(Function::ResultVariable));
  const int64_t ResultSize = sizeOf(AST, Call.Result);
  if (HasRival) {
    Call.Flags = OperationFlag::Configured;
    Operands Passed;
    for (const Argument &Each : Call.Arguments)
      Passed.push_back({Role::Captured, Each.Value});
    if (!Call.Result->isVoidType())
      Passed.append({{Role::Target, Place, Out.size(ResultSize)},
                     {Role::Stored, Out.value(ValueKind::Foreign)}});
    Out.emit(OperationKind::Unknown, std::move(Passed),
             OperationFlag::Configured | OperationFlag::Inactive);
  }
  if (!Target.isPureVirtual()) {
    const ValueId Result = call(Call);
    if (isAggregate(Call.Result) && !Out.settle(Result, Place))
      Out.copy(Place, Result, ResultSize);
    else if (!isAggregate(Call.Result) && !Call.Result->isVoidType())
      Out.store(Place, ResultSize, Result);
  }
  return finish(Out.emit(OperationKind::Return));
}

/// The points-to analysis follows a function's address from here on.
void BodyLowering::reportAddresses() {
  if (NamedFunctions.empty())
    return;
  const SmallVector<SymbolId> Taken = addressesTakenBy(Out.Code);
  for (const DeclRefExpr *Name : NamedFunctions) {
    const auto &Named = *cast<FunctionDecl>(Name->getDecl());
    const auto *Method = dyn_cast<CXXMethodDecl>(&Named);
    // A call through a pointer to a member is not followed.
    if (runsOnHost(Named) && !(Method && Method->isInstance()) &&
        is_contained(Taken, Owner.symbol(Named)))
      Owner.addAddress(Named, Name);
  }
}

} // namespace gsohc
