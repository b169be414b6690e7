//===- Signatures.cpp - Whether a function can take a parameter -----------===//

#include "analysis/lower/text/Signatures.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/UnitLowering.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

Namesakes::Namesakes(const UnitLowering &Owner, const References &Found)
    : Found(Found) {
  const TranslationUnitDecl *Unit = Owner.AST.getTranslationUnitDecl();
  Open.insert(Unit->getPrimaryContext());
  addScopes(Owner, *Unit);
  for (const NamedDecl *Alias : Found.Aliases)
    if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(Alias))
      Open.insert(Directive->getNominatedNamespace()->getPrimaryContext());
  // The list grows on the way.
  for (size_t Done = 0; Done < Open.size(); ++Done)
    for (const UsingDirectiveDecl *Directive : Open[Done]->using_directives())
      Open.insert(Directive->getNominatedNamespace()->getPrimaryContext());
}

void Namesakes::addScopes(const UnitLowering &Owner, const DeclContext &Outer) {
  for (const Decl *Member : Outer.decls()) {
    if (const auto *Space = dyn_cast<NamespaceDecl>(Member)) {
      All.insert(Space->getPrimaryContext());
      if (Space->isFirstDecl() && !Owner.isLibrary(*Space))
        Open.insert(Space->getPrimaryContext());
    }
    if (isa<NamespaceDecl, LinkageSpecDecl>(Member))
      addScopes(Owner, *cast<DeclContext>(Member));
  }
}

static bool hasNamesake(ArrayRef<const DeclContext *> Scopes,
                        const FunctionDecl &Declared) {
  auto IsOther = [&](const NamedDecl *Named) {
    return Named->getUnderlyingDecl()->isFunctionOrFunctionTemplate() &&
           !declaresSameEntity(Named->getUnderlyingDecl(), &Declared);
  };
  return !isa<CXXMethodDecl>(Declared) &&
         any_of(Scopes, [&](const DeclContext *Scope) {
           return any_of(Scope->lookup(Declared.getDeclName()), IsOther);
         });
}

/// Whether an argument for the type may add a namespace to a call's lookup.
static bool mayBeScoped(QualType T) {
  T = QualType(T.getNonReferenceType()->getBaseElementTypeUnsafe(), 0);
  if (T->isPointerType())
    return T->isVoidPointerType() || mayBeScoped(T->getPointeeType());
  const TagDecl *Tag = T->getAsTagDecl();
  if (!Tag)
    return !T->isBuiltinType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
  return !Tag->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
         isa<ClassTemplateSpecializationDecl>(Tag) ||
         (Class && Class->hasDefinition() && Class->getNumBases() != 0);
}

bool Namesakes::mayGetScopedArgument(const FunctionDecl &Declared) const {
  return any_of(
             Declared.parameters(),
             [](const ParmVarDecl *P) { return mayBeScoped(P->getType()); }) ||
         any_of(Found.Dispatches, [&](const CallExpr *Call) {
           return declaresSameEntity(Call->getDirectCallee(), &Declared) &&
                  any_of(Call->arguments(), [](const Expr *Passed) {
                    return mayBeScoped(
                        Passed->IgnoreUnlessSpelledInSource()->getType());
                  });
         });
}

bool Namesakes::areVisible(const FunctionDecl &Declared) const {
  const DeclarationName Name = Declared.getDeclName();
  return !Declared.getDeclContext()
              ->getRedeclContext()
              ->lookup(Name)
              .isSingleResult() ||
         any_of(Found.Aliases,
                [&](const NamedDecl *Alias) {
                  return Alias->getDeclName() == Name &&
                         (isa<CXXMethodDecl>(Declared) ||
                          areAnywhere(Declared));
                }) ||
         hasNamesake(Open.getArrayRef(), Declared) ||
         (areAnywhere(Declared) && mayGetScopedArgument(Declared));
}

bool Namesakes::areAnywhere(const FunctionDecl &Declared) const {
  return hasNamesake(All.getArrayRef(), Declared);
}

bool showsSignature(const FunctionDecl &Declared) {
  SmallPtrSet<const Expr *, 4> LastWords;
  return contains<Expr>(Declared.getBody(), [&](const Expr &Part) {
    if (const auto *Call = dyn_cast<CallExpr>(&Part);
        Call && Call->getDirectCallee() &&
        Call->getDirectCallee()->isNoReturn() &&
        Call->getDirectCallee()->isExternC())
      forEach<Expr>(Call, [&](const Expr &Word) { LastWords.insert(&Word); });
    if (LastWords.contains(&Part))
      return false;
    if (const auto *Name = dyn_cast<PredefinedExpr>(&Part))
      return Name->getIdentKind() == PredefinedIdentKind::PrettyFunction;
    const CXXRecordDecl *Record = Part.getType().isNull()
                                      ? nullptr
                                      : Part.getType()->getAsCXXRecordDecl();
    return Record && Record->getIdentifier() &&
           Record->getName() == "source_location";
  });
}

} // namespace gsohc
