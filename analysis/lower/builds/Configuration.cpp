//===- Configuration.cpp - The declarations that a build chooses ----------===//

#include "analysis/lower/builds/Configuration.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/References.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static const Decl *templateOf(const Decl *Instance) {
  if (const auto *Callee = dyn_cast_if_present<FunctionDecl>(Instance))
    Instance = Callee->getPrimaryTemplate();
  else if (const auto *Class =
               dyn_cast_if_present<ClassTemplateSpecializationDecl>(Instance))
    Instance = Class->getSpecializedTemplate();
  else if (const auto *Variable =
               dyn_cast_if_present<VarTemplateSpecializationDecl>(Instance))
    Instance = Variable->getSpecializedTemplate();
  return isa_and_present<TemplateDecl>(Instance) ? Instance->getCanonicalDecl()
                                                 : nullptr;
}

/// Whether \p Test holds for the type, or for one that it is another name of.
static bool anySugar(QualType T, function_ref<bool(const clang::Type &)> Test) {
  for (T = T.getNonReferenceType(); !Test(*T);) {
    const QualType Next = T->getLocallyUnqualifiedSingleStepDesugaredType();
    if (Next.getTypePtr() == T.getTypePtr())
      return false;
    T = Next;
  }
  return true;
}

bool Configuration::isConfiguredTemplate(const Decl *Instance) const {
  return !Templates.empty() && Templates.contains(templateOf(Instance));
}

bool Configuration::isRedeclared(const NamedDecl &Alias) const {
  if (!Alias.getIdentifier() || PP.isLibrary(Alias.getLocation()))
    return false;
  const auto *Typedef = dyn_cast<TypedefNameDecl>(&Alias);
  return PP.inactiveNames().Aliases.contains(Alias.getName()) ||
         PP.inactiveNames().Macros.contains(Alias.getName()) ||
         (Typedef &&
          (PP.inactiveNames().Classes.contains(Alias.getName()) ||
           PP.isConfigured(
               Typedef->getTypeSourceInfo()->getTypeLoc().getBeginLoc())));
}

bool Configuration::varies(const TemplateArgument &Argument) const {
  if (Argument.getKind() == TemplateArgument::Expression)
    return varies(*Argument.getAsExpr());
  return Argument.getKind() == TemplateArgument::Type &&
         varies(Argument.getAsType());
}

bool Configuration::varies(QualType T) const {
  if (const clang::ArrayType *Array = T->getAsArrayTypeUnsafe()) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
    if (varies(Array->getElementType()) ||
        (Fixed && Fixed->getSizeExpr() && varies(*Fixed->getSizeExpr())))
      return true;
  }
  return anySugar(T, [&](const clang::Type &Sugar) {
    if (const auto *Alias = dyn_cast<TypedefType>(&Sugar))
      return isRedeclared(*Alias->getDecl());
    if (const auto *Parameter = dyn_cast<SubstTemplateTypeParmType>(&Sugar))
      return isConfiguredTemplate(Parameter->getAssociatedDecl());
    const auto *Instance = dyn_cast<TemplateSpecializationType>(&Sugar);
    return Instance && any_of(Instance->template_arguments(),
                              [&](const auto &A) { return varies(A); });
  });
}

bool Configuration::isSwapped(QualType T) const {
  return T.getNonReferenceType()->isRecordType() &&
         anySugar(T, [&](const clang::Type &Sugar) {
           if (const auto *Alias = dyn_cast<TypedefType>(&Sugar))
             return isRedeclared(*Alias->getDecl());
           // Such as `std::conditional_t`.
           const auto *Instance = dyn_cast<TemplateSpecializationType>(&Sugar);
           return Instance && Instance->isTypeAlias() &&
                  any_of(Instance->template_arguments(), [&](const auto &A) {
                    return A.getKind() == TemplateArgument::Expression &&
                           varies(A);
                  });
         });
}

bool Configuration::isSwapped(const CXXRecordDecl &Class) const {
  return Swapped.contains(Class.getCanonicalDecl()) ||
         Swapped.contains(templateOf(&Class));
}

bool Configuration::varies(const Stmt &Whole) const {
  return contains<Stmt>(&Whole, [&](const Stmt &S) {
    if (PP.isConfigured(S.getBeginLoc()))
      return true;
    if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&S))
      return isConfiguredTemplate(Parameter->getAssociatedDecl());
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&S)) {
      const Expr *Operand =
          Size->isArgumentType() ? nullptr : Size->getArgumentExpr();
      const auto *Variable = Operand ? dyn_cast_if_present<DeclaratorDecl>(
                                           Operand->getReferencedDeclOfCallee())
                                     : nullptr;
      const TypeSourceInfo *Written = !Operand   ? Size->getArgumentTypeInfo()
                                      : Variable ? Variable->getTypeSourceInfo()
                                                 : nullptr;
      if (!Written)
        return varies(Size->getTypeOfArgument());
      const auto Array = Written->getTypeLoc().getAs<ArrayTypeLoc>();
      return varies(Written->getType()) ||
             PP.isConfigured(Written->getTypeLoc().getBeginLoc()) ||
             (Array && Array.getSizeExpr() && varies(*Array.getSizeExpr()));
    }
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const ValueDecl *Named = Name ? Name->getDecl() : nullptr;
    if (!Named || !Named->getIdentifier() || PP.isLibrary(Named->getLocation()))
      return false;
    if (const auto *Callee = dyn_cast<FunctionDecl>(Named))
      return !otherBodies(*Callee).empty() ||
             (Callee->isConstexpr() && Callee->getBody() &&
              contains<Expr>(Callee->getBody(), [&](const Expr &E) {
                return PP.isConfigured(E.getBeginLoc());
              }));
    const Expr *Init = nullptr;
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Named))
      Init = Enumerator->getInitExpr();
    else if (Name->isNonOdrUse() == NOUR_Constant && isa<VarDecl>(Named))
      Init = cast<VarDecl>(Named)->getAnyInitializer();
    else
      return false;
    const auto *Class = dyn_cast<CXXRecordDecl>(Named->getDeclContext());
    return PP.isSetInInactiveText(Named->getName()) ||
           (Class && isSwapped(*Class)) || (Init && varies(*Init));
  });
}

/// Whether some arguments select another definition than the template's own.
static bool isSpecialized(const Decl &Template) {
  auto IsExplicit = [](const auto *Instance) {
    return Instance->getTemplateSpecializationKind() ==
           TSK_ExplicitSpecialization;
  };
  if (const auto *Callee = dyn_cast<FunctionTemplateDecl>(&Template))
    return any_of(Callee->specializations(), IsExplicit) ||
           !Callee->getDeclContext()
                ->getRedeclContext()
                ->lookup(Callee->getDeclName())
                .isSingleResult();
  const auto *Class = dyn_cast<ClassTemplateDecl>(&Template);
  if (!Class)
    return false;
  SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
  Class->getPartialSpecializations(Partial);
  return !Partial.empty() || any_of(Class->specializations(), IsExplicit);
}

void Configuration::addTemplate(const Decl *Named) {
  const Decl *Template = templateOf(Named);
  if (Template && !PP.isLibrary(Template->getLocation()) &&
      Templates.insert(Template).second && isSpecialized(*Template))
    Swapped.insert(Template);
}

void Configuration::addType(TypeLoc Written) {
  const QualType T = Written.getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return;
  if (isSwapped(T) || (Written.getBeginLoc() == Written.getEndLoc() &&
                       PP.isConfigured(Written.getBeginLoc())))
    Swapped.insert(Class->getCanonicalDecl());
  else if (varies(T))
    addTemplate(Class);
}

void Configuration::addAlias(const NamedDecl &Alias) {
  if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(&Alias)) {
    const auto [File, Offset] =
        PP.preprocessor().getSourceManager().getDecomposedExpansionLoc(
            Alias.getLocation());
    if (PP.inactiveNames().HasUsingDirective &&
        any_of(PP.groups(File), [&](const Group &G) {
          return G.contains(Offset) &&
                 any_of(PP.inactiveText(File), [&](const InactiveText &H) {
                   return H.Setting == G.Setting &&
                          is_contained(H.Text, "using");
                 });
        }))
      Swapped.insert(Directive->getNominatedNamespace()->getCanonicalDecl());
  } else if (!isRedeclared(Alias)) {
    return;
  } else if (const auto *Namespace = dyn_cast<NamespaceAliasDecl>(&Alias)) {
    Swapped.insert(Namespace->getNamespace()->getCanonicalDecl());
  } else if (const auto *Using = dyn_cast<UsingDecl>(&Alias)) {
    for (const UsingShadowDecl *Shadow : Using->shadows())
      Swapped.insert(Shadow->getTargetDecl()->getCanonicalDecl());
  }
}

void Configuration::propagate(const References &Found) {
  for (const NamedDecl *Alias : Found.Aliases)
    addAlias(*Alias);
  for (const CallExpr *Call : Found.Dispatches)
    if (any_of(Call->arguments(), [&](const Expr *Tag) {
          const CXXRecordDecl *Class = Tag->getType()->getAsCXXRecordDecl();
          return Class && Class->hasDefinition() && Class->isEmpty() &&
                 varies(Tag->IgnoreUnlessSpelledInSource()->getType());
        }))
      Swapped.insert(Call->getDirectCallee()->getCanonicalDecl());
  // One template passes its arguments on to the next.
  for (size_t Known = -1;
       std::exchange(Known, Templates.size()) != Templates.size();) {
    for (const TypeLoc Written : Found.ClassNames)
      addType(Written);
    for (const auto &[Named, Arguments] : Found.TemplateIds)
      if (any_of(Arguments, [&](const TemplateArgumentLoc &A) {
            return varies(A.getArgument()) || PP.isConfigured(A.getLocation());
          }))
        addTemplate(Named);
  }
}

bool Configuration::isDefinitionOf(const InactiveFunction &Other,
                                   const FunctionDecl &Defined) const {
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  // A file that one `#if` leaves out may be included elsewhere.
  if (const OptionalFileEntryRef File = SM.getFileEntryRefForID(
          SM.getFileID(SM.getExpansionLoc(Defined.getLocation())));
      File && SM.getFileManager().getCanonicalName(*File) == Other.Path)
    return false;
  const auto *Scope = dyn_cast<NamedDecl>(Defined.getDeclContext());
  if (!Other.Class.empty())
    return Scope && Scope->getIdentifier() && Scope->getName() == Other.Class;
  const auto *Class = dyn_cast_if_present<CXXRecordDecl>(Scope);
  return !Class ||
         (Other.Where.isValid() && Class->getBraceRange().isValid() &&
          SM.isPointWithin(Other.Where, Class->getBraceRange().getBegin(),
                           Class->getBraceRange().getEnd()));
}

SmallVector<Words, 1>
Configuration::otherBodies(const FunctionDecl &Defined) const {
  if (Swapped.contains(templateOf(&Defined)))
    return {UnseenBody};
  for (const DeclContext *Up = &Defined; Up && !Swapped.empty();
       Up = Up->getParent())
    if (Swapped.contains(cast<Decl>(Up)->getCanonicalDecl()) ||
        (isa<CXXRecordDecl>(Up) && isSwapped(*cast<CXXRecordDecl>(Up))))
      return {UnseenBody};
  const StringRef Name = plainName(Defined);
  SmallVector<Words, 1> Bodies;
  if (Defined.getIdentifier() && !isa<CXXMethodDecl>(Defined))
    Bodies = PP.otherDefinitions(Name, Name);
  if (const auto It = PP.inactiveNames().Functions.find(Name);
      It != PP.inactiveNames().Functions.end())
    for (const InactiveFunction &Other : It->second)
      if (isDefinitionOf(Other, Defined))
        Bodies.push_back(Other.Body);
  // An operator has no name to go by.
  if (Bodies.empty() && Defined.isOverloadedOperator() &&
      PP.inactiveNames().Classes.contains(Name))
    Bodies.push_back(UnseenBody);
  return Bodies;
}

} // namespace gsohc
