//===- Operators.cpp - Device functions that need no name -----------------===//

#include "analysis/lower/kernels/Operators.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/kernels/Toolkit.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The classes that a declaration defines, or is the pattern of.
static SmallVector<const CXXRecordDecl *, 1> classesOf(const Decl &D) {
  SmallVector<const CXXRecordDecl *, 1> Classes;
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D)) {
    append_range(Classes, Template->specializations());
  } else if (const auto *Partial =
                 dyn_cast<ClassTemplatePartialSpecializationDecl>(&D)) {
    for (const auto *Instance :
         Partial->getSpecializedTemplate()->specializations())
      if (Instance->getTemplateInstantiationPattern() == Partial)
        Classes.push_back(Instance);
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(&D)) {
    Classes.push_back(Class);
  }
  return Classes;
}

static void addOperators(const UnitLowering &Owner, const DeclContext &Scope,
                         std::vector<const FunctionDecl *> &Found) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Scope);
  const bool SpecializesToolkit =
      Instance && isToolkit(Owner, *Instance->getSpecializedTemplate());
  auto AddIfUsed = [&](const FunctionDecl *Declared) {
    if (Declared->isUsed() && runsOnDevice(*Declared) &&
        (SpecializesToolkit || !isa<CXXMethodDecl>(Declared)))
      Found.push_back(Declared);
  };
  for (const Decl *Member : Scope.decls()) {
    if (const auto *Friend = dyn_cast<FriendDecl>(Member))
      Member = Friend->getFriendDecl()
                   ? Friend->getFriendDecl()->getAsFunction()
                   : nullptr;
    if (!Member)
      continue;
    if (isa<LinkageSpecDecl>(Member) ||
        (isa<NamespaceDecl>(Member) && !isToolkit(Owner, *Member)))
      addOperators(Owner, *cast<DeclContext>(Member), Found);
    if (isa<CXXRecordDecl, ClassTemplateDecl>(Member) &&
        !isToolkit(Owner, *Member))
      for (const CXXRecordDecl *Class : classesOf(*Member))
        addOperators(Owner, *Class, Found);
    const FunctionDecl *Declared = Member->getAsFunction();
    if (!Declared ||
        !(Declared->isOverloadedOperator() || plainName(*Declared) == "swap") ||
        isToolkit(Owner, *Member))
      continue;
    if (const auto *Template = Declared->getDescribedFunctionTemplate())
      for_each(Template->specializations(), AddIfUsed);
    else
      AddIfUsed(Declared);
  }
}

std::vector<const FunctionDecl *>
findDeviceOperators(const UnitLowering &Owner) {
  std::vector<const FunctionDecl *> Found;
  addOperators(Owner, *Owner.AST.getTranslationUnitDecl(), Found);
  return Found;
}

static bool hasConvertingConstructor(const CXXRecordDecl &Class) {
  return any_of(Class.decls(), [](const Decl *Member) {
    const auto *Constructor =
        dyn_cast_if_present<CXXConstructorDecl>(Member->getAsFunction());
    return isa<ConstructorUsingShadowDecl>(Member) ||
           (Constructor && Constructor->getNumParams() != 0 &&
            !Constructor->isCopyOrMoveConstructor() &&
            Constructor->isConvertingConstructor(/*AllowExplicit=*/false));
  });
}

bool mayTake(const FunctionDecl &Operator, const TagDecl &Type) {
  const auto *From = dyn_cast<CXXRecordDecl>(&Type);
  return (From && !From->getVisibleConversionFunctions().empty()) ||
         any_of(Operator.parameters(), [&](const ParmVarDecl *Parameter) {
           const TagDecl *Taken =
               Parameter->getType().getNonReferenceType()->getAsTagDecl();
           const auto *To = dyn_cast_if_present<CXXRecordDecl>(Taken);
           return declaresSameEntity(Taken, &Type) ||
                  (To && hasConvertingConstructor(*To));
         });
}

} // namespace gsohc
