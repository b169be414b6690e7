//===- Operators.cpp - Device functions that need no name -----------------===//

#include "analysis/lower/kernels/Operators.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/kernels/Toolkit.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool specializesToolkit(const UnitLowering &Owner, const Decl &D) {
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D);
  return Class && Class->isExplicitSpecialization() &&
         isToolkit(Owner, *Class->getSpecializedTemplate());
}

static void addOperators(const UnitLowering &Owner, const DeclContext &Scope,
                         std::vector<const FunctionDecl *> &Found) {
  auto AddIfUsed = [&](const FunctionDecl *Declared) {
    if (Declared->isUsed() && runsOnDevice(*Declared))
      Found.push_back(Declared);
  };
  for (const Decl *Member : Scope.decls()) {
    const FunctionDecl *Declared = Member->getAsFunction();
    if (isa<LinkageSpecDecl>(Member) ||
        ((isa<NamespaceDecl>(Member) || specializesToolkit(Owner, *Member)) &&
         !isToolkit(Owner, *Member)))
      addOperators(Owner, *cast<DeclContext>(Member), Found);
    if (!Declared ||
        !(Declared->isOverloadedOperator() || plainName(*Declared) == "swap") ||
        isToolkit(Owner, *Member))
      continue;
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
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
