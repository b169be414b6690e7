//===- Configuration.cpp - The declarations that a build chooses ----------===//

#include "analysis/lower/builds/Configuration.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/References.h"
#include "analysis/lower/builds/Heads.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Version.h"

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

bool isDeduced(QualType T) {
  return anySugar(T, [](const clang::Type &Sugar) {
    return isa<SubstTemplateTypeParmType, DeducedType, DecltypeType>(Sugar);
  });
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
          (PP.inactiveNames().Declared.contains(Alias.getName()) ||
           PP.inactiveNames().Classes.contains(Alias.getName()) ||
           hasConditional(Typedef->getSourceRange()) ||
           PP.isConfigured(
               Typedef->getTypeSourceInfo()->getTypeLoc().getBeginLoc())));
}

bool Configuration::varies(const TemplateArgument &Argument) const {
  if (Argument.getKind() == TemplateArgument::Expression)
    return varies(*Argument.getAsExpr());
  return Argument.getKind() == TemplateArgument::Type &&
         varies(Argument.getAsType());
}

bool Configuration::varies(const TemplateArgumentLoc &Argument) const {
  return varies(Argument.getArgument()) ||
         PP.isConfigured(Argument.getLocation()) ||
         hasConditional(Argument.getSourceRange());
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

/// An enumerator without a value of its own counts on from those ahead of it.
bool Configuration::isShifted(const EnumConstantDecl &Enumerator) const {
  const auto &Enum = *cast<EnumDecl>(Enumerator.getDeclContext());
  const EnumConstantDecl *Start = nullptr;
  for (const EnumConstantDecl *Each : Enum.enumerators()) {
    if (Each == &Enumerator)
      break;
    if (Each->getInitExpr())
      Start = Each;
  }
  return (Start && hasOtherValue(*Start)) ||
         otherText({Start ? Start->getLocation() : Enum.getBeginLoc(),
                    Enumerator.getLocation()});
}

/// For a constant, an enumerator or a `constexpr` function.
bool Configuration::hasOtherValue(const ValueDecl &Constant) const {
  // The entry ends a recursion.
  if (const auto [It, IsNew] = OtherValues.try_emplace(&Constant); !IsNew)
    return It->second;
  bool Differs = false;
  if (const auto *Callee = dyn_cast<FunctionDecl>(&Constant)) {
    const Stmt *Body = Callee->getBody();
    Differs = Body && (varies(*Body) || isCut(Body->getSourceRange()));
  } else {
    const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Constant);
    const Expr *Init = Enumerator ? Enumerator->getInitExpr()
                                  : cast<VarDecl>(Constant).getAnyInitializer();
    const auto *Class = dyn_cast<CXXRecordDecl>(Constant.getDeclContext());
    Differs = PP.isSetInInactiveText(Constant.getName()) ||
              (Class && isSwapped(*Class)) || otherInitializer(Constant) ||
              (Init ? varies(*Init) : Enumerator && isShifted(*Enumerator));
  }
  return OtherValues[&Constant] = Differs;
}

/// The class in `Class::Name`, or null.
static QualType qualifierOf(const DeclRefExpr &Name) {
  const NestedNameSpecifierLoc Qualifier = Name.getQualifierLoc();
#if CLANG_VERSION_MAJOR >= 22
  const TypeLoc Written = Qualifier ? Qualifier.getAsTypeLoc() : TypeLoc();
#else
  const TypeLoc Written = Qualifier ? Qualifier.getTypeLoc() : TypeLoc();
#endif
  return Written ? Written.getType() : QualType();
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
      const Heads Others(PP, *this);
      if (Others.hasOtherSize(Size->getTypeOfArgument()) ||
          (Variable && Others.hasOtherSize(*Variable)))
        return true;
      if (!Written)
        return false;
      const auto Array = Written->getTypeLoc().getAs<ArrayTypeLoc>();
      return varies(Written->getType()) ||
             PP.isConfigured(Written->getTypeLoc().getBeginLoc()) ||
             (Array && Array.getSizeExpr() && varies(*Array.getSizeExpr()));
    }
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S))
      return otherInitializer(*Default->getParam()) ||
             varies(*Default->getExpr());
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S))
      return otherInitializer(*Default->getField()) ||
             varies(*Default->getExpr());
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Member = dyn_cast<MemberExpr>(&S);
    const ValueDecl *Named = Name     ? Name->getDecl()
                             : Member ? Member->getMemberDecl()
                                      : nullptr;
    if (!Named || !Named->getIdentifier())
      return false;
    const auto *Callee = dyn_cast<FunctionDecl>(Named);
    const auto *Variable = dyn_cast<VarDecl>(Named);
    const bool IsConstant =
        isa<EnumConstantDecl>(Named) || (Callee && Callee->isConstexpr()) ||
        (Variable && (Variable->isConstexpr() ||
                      (Name ? Name->isNonOdrUse() : Member->isNonOdrUse()) ==
                          NOUR_Constant));
    // A trait, such as `std::is_same_v<real, double>`.
    if (const QualType Class = Name ? qualifierOf(*Name) : QualType();
        IsConstant && Name &&
        ((!Class.isNull() && varies(Class)) ||
         any_of(Name->template_arguments(),
                [&](const auto &A) { return varies(A); })))
      return true;
    return !PP.isLibrary(Named->getLocation()) &&
           ((Callee && !otherBodies(*Callee).empty()) ||
            (IsConstant && hasOtherValue(*Named)));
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

void Configuration::addDefaults(const Decl &Instance) {
  const auto *Template = cast_if_present<TemplateDecl>(templateOf(&Instance));
  if (!Template || PP.isLibrary(Template->getLocation()))
    return;
  auto HasOtherDefault = [&](const auto *Parameter) {
    return Parameter && Parameter->hasDefaultArgument() &&
           varies(Parameter->getDefaultArgument());
  };
  for (const NamedDecl *Parameter :
       *cast<TemplateDecl>(Template->getMostRecentDecl())
            ->getTemplateParameters())
    if (HasOtherDefault(dyn_cast<NonTypeTemplateParmDecl>(Parameter)) ||
        HasOtherDefault(dyn_cast<TemplateTypeParmDecl>(Parameter)))
      addTemplate(Template);
}

void Configuration::addType(TypeLoc Written) {
  const QualType T = Written.getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return;
  addClass(*Class);
  addDefaults(*Class);
  // A macro among the arguments leaves no trace in the type.
  const auto Instance = Written.getAs<TemplateSpecializationTypeLoc>();
  auto IsChosen = [&](unsigned Index) {
    const TemplateArgumentLoc Argument = Instance.getArgLoc(Index);
    return Argument.getArgument().getKind() == TemplateArgument::Type &&
           varies(Argument);
  };
  if (isSwapped(T) || (Written.getBeginLoc() == Written.getEndLoc() &&
                       PP.isConfigured(Written.getBeginLoc())))
    Swapped.insert(Class->getCanonicalDecl());
  else if (varies(T) ||
           (Instance && any_of(seq(Instance.getNumArgs()), IsChosen)))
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
  MacroTypes = Found.MacroTypes;
  for (const NamedDecl *Alias : Found.Aliases)
    addAlias(*Alias);
  for (const VarDecl *Global : Found.Globals)
    addGlobal(*Global);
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
      if (any_of(Arguments, [&](const auto &A) { return varies(A); }))
        addTemplate(Named);
    for (const FunctionDecl *Defined : Found.Definitions) {
      addDefaults(*Defined);
      addCalls(Defined->getBody());
    }
    // What was found may give more constants another value.
    OtherValues.clear();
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

/// Whether the function does no more than return a constant.
static bool isStub(const FunctionDecl &Defined) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Defined);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Defined);
  if (!Defined.doesThisDeclarationHaveABody() || Defined.isImplicit() ||
      Defined.isDefaulted() || !runsOnHost(Defined) || runsOnDevice(Defined) ||
      (Method && Method->isVirtual()) ||
      (Constructor && any_of(Constructor->inits(),
                             std::mem_fn(&CXXCtorInitializer::isWritten))))
    return false;
  return all_of(Defined.getBody()->children(), [](const Stmt *S) {
    const auto *Discarded = dyn_cast<ExplicitCastExpr>(S);
    return isa<NullStmt>(S) ||
           (Discarded && Discarded->getType()->isVoidType() &&
            !containsAny<CallExpr>(S)) ||
           (isa<ReturnStmt>(S) &&
            !containsAny<CallExpr, DeclRefExpr, MemberExpr, CXXThisExpr>(S));
  });
}

SmallVector<Words, 1>
Configuration::otherBodies(const FunctionDecl &Defined) const {
  if (Swapped.contains(templateOf(&Defined)) ||
      Heads(PP, *this).mayActOtherwise(Defined))
    return {UnseenBody};
  for (const DeclContext *Up = &Defined; Up && !Swapped.empty();
       Up = Up->getParent())
    if (Swapped.contains(cast<Decl>(Up)->getCanonicalDecl()) ||
        (isa<CXXRecordDecl>(Up) && isSwapped(*cast<CXXRecordDecl>(Up))))
      return {UnseenBody};
  // The list of initializers is outside the body.
  if (isa<CXXConstructorDecl>(Defined) &&
      Defined.doesThisDeclarationHaveABody() && !Defined.isDefaulted() &&
      isCut({Defined.getLocation(), Defined.getBody()->getBeginLoc()}))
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
  // Other builds may only declare it, or take it from a library.
  if (Bodies.empty() && Defined.doesThisDeclarationHaveABody() &&
      ((PP.inactiveNames().Declared.contains(Name) &&
        !redeclarations(Defined).empty()) ||
       (isStub(Defined) && PP.mayBeStubFor(Name, Defined.getLocation()))))
    Bodies.push_back(UnseenBody);
  return Bodies;
}

} // namespace gsohc
