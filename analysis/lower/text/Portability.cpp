//===- Portability.cpp - What a statement needs elsewhere -----------------===//

#include "analysis/lower/text/Portability.h"
#include "analysis/ast/Versions.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// Each hook returns whether the statement is still portable.
class NeedFinder : public AstVisitor {
public:
  NeedFinder(const UnitLowering &Owner, const FunctionDecl &Defined,
             const Statement &S,
             const DenseMap<const VarDecl *, VariableId> &Locals)
      : Owner(Owner), Defined(Defined), S(S), Locals(Locals) {}

  bool VisitStmt(const Stmt *Part) override {
    Found.UsesThis |= isa<CXXThisExpr>(Part);
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Part))
      need(Default->getExpr()->getExprLoc());
    if (const auto *E = dyn_cast<Expr>(Part))
      needDefinition(*E->getType()->getPointeeOrArrayElementType());
    return !isa<LambdaExpr, SubstNonTypeTemplateParmExpr, SizeOfPackExpr,
                LabelStmt>(Part);
  }
  bool VisitVarDecl(const VarDecl *D) override {
    Own.insert(D);
    return !D->isStaticLocal();
  }
  bool VisitImplicitCastExpr(const ImplicitCastExpr *E) override {
    if (is_contained({CK_LValueToRValue, CK_ArrayToPointerDecay},
                     E->getCastKind()))
      ByValue.insert(E->getSubExpr()->IgnoreParens());
    return true;
  }
  bool VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *E) override {
    Operators.insert(E->getCallee()->IgnoreImpCasts());
    return true;
  }
  bool
  TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) override {
    // A parameter is no constant.
    const size_t Before = Found.Locals.size();
    return AstVisitor::TraverseTemplateArgumentLoc(Argument) &&
           Found.Locals.size() == Before;
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    // Every method of a class sees all its members.
    if (isa<CXXThisExpr>(E->getBase()->IgnoreParenImpCasts())) {
      Found.Names.push_back(E->getMemberDecl()->getNameAsString());
      return true;
    }
    return E->getFoundDecl().getAccess() == AS_public &&
           need(*E->getMemberDecl(), /*IsQualified=*/true);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override;
  bool VisitTypeLoc(TypeLoc Written) override {
    return needType(*Written.getTypePtr(), hasQualifier(Written));
  }

  bool need(SourceLocation Where);

  Portability Found;

private:
  bool need(const NamedDecl &Named, bool IsQualified);
  bool needType(const clang::Type &T, bool IsQualified);
  void needDefinition(const clang::Type &T);
  bool addLocal(const DeclRefExpr &Name, const VarDecl &Variable);
  bool hasOneType(const VarDecl &Variable) const;
  bool hasStatePerUnit(const ValueDecl &Named);

  const UnitLowering &Owner;
  const FunctionDecl &Defined;
  const Statement &S;
  const DenseMap<const VarDecl *, VariableId> &Locals;
  SmallPtrSet<const Decl *, 4> Own, Scanned;
  SmallPtrSet<const Expr *, 8> ByValue, Operators;
};

} // namespace

bool NeedFinder::need(SourceLocation Where) {
  if (const std::optional<Position> Declared = Owner.position(Where))
    Found.Needs.push_back(*Declared);
  // Each unit has its own flags, and its own compiler.
  Found.NeedsUnit |=
      Owner.SM.isWrittenInCommandLineFile(Where) ||
      any_of(Owner.PP.groupsAround(Where), [](const Group *Around) {
        return Around->Present != Presence::Always ||
               any_of(Around->Condition, [](StringRef Word) {
                 return Word.starts_with("__CUDA") || Word == "__NVCC__";
               });
      });
  return true;
}

/// Whether it is, or uses, a variable of which each unit has its own, or what
/// only this unit declares.
bool NeedFinder::hasStatePerUnit(const ValueDecl &Named) {
  if (Owner.isLibrary(Named) || !Scanned.insert(&Named).second)
    return false;
  auto UsesState = [&](const Stmt *Code) {
    return contains<DeclRefExpr>(Code, [&](const DeclRefExpr &E) {
      return hasStatePerUnit(*E.getDecl());
    });
  };
  if (!Named.isExternallyVisible() && Named.getDeclContext()->isFileContext() &&
      Owner.SM.isInMainFile(Named.getLocation()))
    return true;
  if (const auto *Callee = dyn_cast<FunctionDecl>(&Named))
    return !Callee->isExternallyVisible() && UsesState(Callee->getBody());
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Variable || Variable->hasLocalStorage())
    return false;
  if (isPlainConstant(*Variable))
    return Variable->getInit() && (Owner.Choices.varies(*Variable->getInit()) ||
                                   UsesState(Variable->getInit()));
  return !Variable->isExternallyVisible() ||
         Variable->hasAttr<CUDADeviceAttr>() ||
         Variable->hasAttr<CUDAConstantAttr>();
}

/// Whether the type that this build gives a local is the one that is written,
/// and written for all builds.
bool NeedFinder::hasOneType(const VarDecl &Variable) const {
  const auto [File, Begin] =
      Owner.SM.getDecomposedExpansionLoc(Variable.getBeginLoc());
  const uint32_t Name =
      Owner.SM.getFileOffset(Owner.SM.getExpansionLoc(Variable.getLocation()));
  return !isDeduced(Variable.getType()) &&
         !Variable.getType()->getContainedAutoType() &&
         Owner.PP.macroUses(File, Begin, Name + 1).empty() &&
         !Owner.Choices.isCut(
             {Variable.getBeginLoc(), Variable.getLocation()}) &&
         all_of(Owner.PP.groupsAround(Variable.getLocation()),
                [&](const Group *Around) { return Around->contains(S.Begin); });
}

bool NeedFinder::need(const NamedDecl &Named, bool IsQualified) {
  const DeclContext *Scope = Named.getDeclContext()->getRedeclContext();
  if (Scope->isFunctionOrMethod() || Named.isLocalExternDecl() ||
      Scope->getParent() == &Defined)
    return false;
  // A later macro or overload may take over the name.
  const IdentifierInfo *Name = Named.getIdentifier();
  auto IsLater = [&](const NamedDecl *Rival) {
    const SourceLocation Where = Rival->getCanonicalDecl()->getLocation();
    return Where.isValid() &&
           Owner.SM.isBeforeInTranslationUnit(Defined.getEndLoc(), Where);
  };
  auto GainsRivals = [&](const DeclContext &Searched) {
    return any_of(Searched.using_directives(),
                  [&](const UsingDirectiveDecl *Using) {
                    return IsLater(Using) && !Using->getNominatedNamespace()
                                                  ->lookup(Named.getDeclName())
                                                  .empty();
                  });
  };
  if ((Name && Name->hadMacroDefinition() && !Owner.isLibrary(Named)) ||
      (isa<FunctionDecl>(Named) && Scope->isFileContext() &&
       (any_of(Scope->lookup(Named.getDeclName()), IsLater) ||
        GainsRivals(*Scope))))
    return false;
  // A using-directive or the function's own scope may be what finds it.
  if (!IsQualified && !Scope->isTranslationUnit())
    need(Defined.getBeginLoc());
  if (!IsQualified)
    Found.Names.push_back(Named.getNameAsString());
  return need(Named.getCanonicalDecl()->getLocation());
}

/// A size or a step of a pointer takes more than a forward declaration.
void NeedFinder::needDefinition(const clang::Type &T) {
  if (const TagDecl *Tag = T.getAsTagDecl();
      Tag && Tag->getDefinition() && !Owner.isLibrary(*Tag))
    need(Tag->getDefinition()->getLocation());
}

bool NeedFinder::needType(const clang::Type &T, bool IsQualified) {
  needDefinition(T);
  if (const auto *Alias = dyn_cast<TypedefType>(&T)) {
    // Each includer may declare what the alias stands for.
    for (const auto *Step = Alias; Step;
         Step = Step->desugar()->getAs<TypedefType>())
      Found.NeedsUnit |= Owner.SM.isInMainFile(Step->getDecl()->getLocation());
    return need(*Alias->getDecl(), IsQualified);
  }
  if (const auto *Tag = dyn_cast<TagType>(&T))
    return need(*Tag->getDecl(), IsQualified);
  return !isa<SubstTemplateTypeParmType>(&T) &&
         (!isa<TemplateSpecializationType, UsingType>(&T) ||
          need(Defined.getBeginLoc()));
}

bool NeedFinder::addLocal(const DeclRefExpr &Name, const VarDecl &Variable) {
  const auto [File, Offset] =
      Owner.SM.getDecomposedSpellingLoc(Name.getLocation());
  if (!Locals.contains(&Variable) || Offset < S.Begin || Offset >= S.End ||
      File != Owner.SM.getFileID(Owner.SM.getExpansionLoc(Name.getLocation())))
    return false;

  const QualType Declared = Variable.getType();
  LocalUse Use{Locals.at(&Variable), Offset};
  Use.IsByValue = ByValue.contains(&Name) && !Declared->isReferenceType() &&
                  !Declared.isVolatileQualified();
  const QualType Passed = Declared->isArrayType()
                              ? Owner.AST.getArrayDecayedType(Declared)
                              : Declared.getUnqualifiedType();
  QualType Base = Passed;
  while (isa<clang::PointerType>(Base.getTypePtr()))
    Base = Base->getPointeeType();
  Use.IsBuiltIn = isa<BuiltinType>(Base.getTypePtr());
  if (hasOneType(Variable) &&
      (Use.IsBuiltIn || (isa<TypedefType, TagType>(namedType(Base)) &&
                         needType(*namedType(Base), /*IsQualified=*/false)))) {
    raw_string_ostream OS(Use.AsParameter);
    Passed.print(OS, Owner.AST.getPrintingPolicy(), "$");
  }
  Found.Locals.push_back(std::move(Use));
  return true;
}

bool NeedFinder::VisitDeclRefExpr(const DeclRefExpr *E) {
  const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
  if (Own.contains(Variable))
    return true;
  if (Variable && Variable->hasLocalStorage())
    return addLocal(*E, *Variable);
  if (Variable &&
      Variable->getCanonicalDecl()->getType()->isIncompleteArrayType())
    need(Variable->getLocation());
  Found.NeedsUnit |= hasStatePerUnit(*E->getDecl());
  return E->getDecl()->getAccess() != AS_private &&
         E->getDecl()->getAccess() != AS_protected &&
         need(*E->getFoundDecl(), E->hasQualifier() || Operators.contains(E));
}

std::optional<Portability>
findPortability(const UnitLowering &Owner, const FunctionDecl &Defined,
                const StatementTree &Text, StatementId Id,
                const DenseMap<const VarDecl *, VariableId> &Locals) {
  const Statement &S = Text.Statements[Id];
  NeedFinder Finder(Owner, Defined, S, Locals);
  if (!all_of(Text.Nodes[Id],
              [&](const Stmt *Part) { return Finder.TraverseStmt(Part); }))
    return std::nullopt;
  for (const MacroUse &Use : Owner.PP.macroUses(Text.File, S.Begin, S.End)) {
    if (Owner.PP.preprocessor().getMacroInfo(Use.Name) != Use.Macro ||
        Owner.PP.inactiveNames().Undefined.contains(Use.Name->getName()))
      return std::nullopt;
    Finder.need(Use.Macro->getDefinitionLoc());
  }
  return std::move(Finder.Found);
}

} // namespace gsohc
