//===- ImplicitCalls.cpp - Calls that text does not spell -----------------===//

#include "analysis/lower/builds/ImplicitCalls.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

SmallVector<QualType> typeArguments(const CXXRecordDecl &Class) {
  SmallVector<QualType> Types;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class))
    for (const TemplateArgument &Written :
         Instance->getTemplateArgs().asArray())
      for (const TemplateArgument &A :
           Written.getKind() == TemplateArgument::Pack ? Written.pack_elements()
                                                       : ArrayRef(Written))
        if (A.getKind() == TemplateArgument::Type)
          Types.push_back(A.getAsType());
  return Types;
}

static bool isCalledImplicitly(const Decl *Member) {
  const auto *Friend = dyn_cast<FriendDecl>(Member);
  if (Friend)
    Member = Friend->getFriendDecl();
  const FunctionDecl *Method = Member ? Member->getAsFunction() : nullptr;
  if (!Method || Method->isDefaulted() || Method->isDeleted())
    return false;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
  return Method->isOverloadedOperator() ||
         isa<CXXConversionDecl, CXXDestructorDecl>(Method) ||
         (Constructor && Constructor->isCopyOrMoveConstructor()) ||
         (Method->getIdentifier() && Method->getName() == "begin");
}

/// Whether the user declares an operator in \p Scope that may take the type.
static bool hasOperatorIn(const UnitLowering &Owner, const DeclContext &Scope,
                          const TagDecl &Operand) {
  auto Takes = [&](const ParmVarDecl *Parameter) {
    const QualType T = Parameter->getType().getNonReferenceType();
    return T->isDependentType()
               ? !Owner.isLibrary(Operand)
               : declaresSameEntity(T->getAsTagDecl(), &Operand);
  };
  for (const int Kind : seq<int>(OO_None + 1, NUM_OVERLOADED_OPERATORS))
    for (const NamedDecl *Found :
         Scope.lookup(Owner.AST.DeclarationNames.getCXXOperatorName(
             static_cast<OverloadedOperatorKind>(Kind))))
      if (const FunctionDecl *Operator =
              Found->getUnderlyingDecl()->getAsFunction();
          Operator && !Owner.isLibrary(*Operator) &&
          any_of(Operator->parameters(), Takes))
        return true;
  return false;
}

bool hasImplicitCalls(const UnitLowering &Owner, QualType T) {
  const TagDecl *Tag = T->getAsTagDecl();
  if (!Tag)
    return false;
  for (const DeclContext *Up = Tag->getDeclContext(); Up; Up = Up->getParent())
    if (Up->isFileContext() && hasOperatorIn(Owner, *Up, *Tag))
      return true;
  const auto *Class = dyn_cast_if_present<CXXRecordDecl>(Tag->getDefinition());
  if (Owner.isLibrary(*Tag))
    return Class && any_of(typeArguments(*Class), [&](QualType Held) {
             return hasImplicitCalls(Owner, Held);
           });
  // Inactive text may declare operators of its own.
  if (Owner.PP.isNamedInInactiveText("operator"))
    return true;
  return Class && (any_of(Class->decls(), isCalledImplicitly) ||
                   any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
                     // A library base may have the class as an argument.
                     const CXXRecordDecl *Record =
                         Base.getType()->getAsCXXRecordDecl();
                     return Record && !Owner.isLibrary(*Record) &&
                            hasImplicitCalls(Owner, Base.getType());
                   }));
}

} // namespace gsohc
