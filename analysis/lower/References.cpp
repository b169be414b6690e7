//===- References.cpp - Everything that names a function ------------------===//

#include "analysis/lower/References.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/UnitLowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool isDormant(const FunctionDecl &Defined) {
  const ASTContext &AST = Defined.getASTContext();
  return !Defined.isUsed() &&
         isDiscardableGVALinkage(AST.GetGVALinkageForFunction(&Defined)) &&
         !AST.getSourceManager().isInMainFile(Defined.getLocation());
}

namespace {

class Finder : public AstVisitor {
public:
  explicit Finder(const UnitLowering &Owner) : Owner(Owner) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *D) override;
  bool TraverseTypeLoc(TypeLoc Written, bool WithQualifier) override {
    return !Written || Owner.PP.isLibrary(Written.getBeginLoc()) ||
           AstVisitor::TraverseTypeLoc(Written, WithQualifier);
  }
  bool VisitVarDecl(const VarDecl *D) override {
    if (D->isFileVarDecl() && D->getIdentifier() && !D->isTemplated() &&
        !Owner.isLibrary(*D))
      Found.Globals.push_back(D);
    addCallOperators(*D);
    return true;
  }
  bool VisitFieldDecl(const FieldDecl *D) override {
    addCallOperators(*D);
    return true;
  }
  bool VisitNamedDecl(const NamedDecl *D) override {
    if (isa<NamespaceAliasDecl, UsingDecl, UsingDirectiveDecl>(D) &&
        !Owner.isLibrary(*D))
      Found.Aliases.push_back(D);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
        Class && Class->isThisDeclarationADefinition() &&
        !Class->isInvalidDecl() && !Owner.isLibrary(*Class) &&
        (Class->isPolymorphic() || Class->hasAnyDependentBases()))
      Found.PolymorphicClasses.push_back(Class);
    return true;
  }
  bool VisitTypeLoc(TypeLoc Written) override {
    if (Written.getType()->isRecordType())
      Found.ClassNames.push_back(Written);
    if (Owner.PP.isConfigured(Written.getBeginLoc()))
      Found.MacroTypes.push_back(Written.getType());
    return true;
  }
  bool VisitIfStmt(const IfStmt *S) override;
  bool VisitCallExpr(const CallExpr *E) override;
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    addTemplateId(*E->getDecl(), E->template_arguments());
    return add(E, E->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    addTemplateId(*E->getMemberDecl(), E->template_arguments());
    return add(E, E->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return add(E, E->getConstructor());
  }
  bool
  VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *E) override {
    return add(E, E->getConstructor());
  }
  bool VisitOverloadExpr(const OverloadExpr *E) override {
    for (const NamedDecl *Candidate : E->decls())
      add(E, Candidate->getUnderlyingDecl());
    return true;
  }

  References Found;

private:
  bool add(const Expr *Name, const Decl *Named);
  void addUserFunction(const FunctionDecl &Declared);
  void addCallOperators(const DeclaratorDecl &Object);
  void addTemplateId(const Decl &Named,
                     ArrayRef<TemplateArgumentLoc> Arguments) {
    if (!Arguments.empty() && !Owner.isLibrary(Named))
      Found.TemplateIds.emplace_back(&Named, Arguments);
  }

  const UnitLowering &Owner;
  bool IsDormant = false;
};

} // namespace

bool Finder::add(const Expr *Name, const Decl *Named) {
  const auto *Referenced = dyn_cast<FunctionDecl>(Named);
  if (!Referenced || Referenced->isTemplated() ||
      isa<CXXDeductionGuideDecl>(Referenced))
    return true;
  Found.Uses.push_back({Name, Referenced->getCanonicalDecl(), IsDormant});
  return true;
}

bool Finder::VisitIfStmt(const IfStmt *S) {
  if (!S->isConstexpr() || !IsDormant || Owner.PP.isLibrary(S->getIfLoc()))
    return true;
  for (const Stmt *Branch : {S->getThen(), S->getElse()})
    forEach<Expr>(Branch, [&](const Expr &Part) {
      if (const auto *Overloads = dyn_cast<OverloadExpr>(&Part))
        Found.Discardable.push_back(Overloads->getNameInfo());
      else if (const auto *Dependent =
                   dyn_cast<CXXDependentScopeMemberExpr>(&Part))
        Found.Discardable.push_back(Dependent->getMemberNameInfo());
      else if (const auto *Member = dyn_cast<MemberExpr>(&Part))
        Found.Discardable.push_back(Member->getMemberNameInfo());
      else if (const auto *Name = dyn_cast<DeclRefExpr>(&Part))
        Found.Discardable.push_back(Name->getNameInfo());
    });
  return true;
}

bool Finder::VisitCallExpr(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  if (!Callee || E->getNumArgs() == 0 || E->isInstantiationDependent())
    return true;
  if (is_contained({"atexit", "on_exit", "at_quick_exit"}, plainName(*Callee)))
    Found.ExitHandlers.push_back(dyn_cast_if_present<FunctionDecl>(
        E->getArg(0)->getReferencedDeclOfCallee()));
  if (!Owner.isLibrary(*Callee) &&
      any_of(E->arguments(), [](const Expr *Passed) {
        return Passed->getType()->isRecordType();
      }))
    Found.Dispatches.push_back(E);
  return true;
}

void Finder::addUserFunction(const FunctionDecl &Declared) {
  if (Owner.PP.isNamedInInactiveText(plainName(Declared)))
    Found.NamedInInactiveText.push_back(&Declared);
  if (const auto *Alias = Declared.getAttr<AliasAttr>())
    Found.Aliasees.push_back(Alias->getAliasee());
  if (const auto *Indirect = Declared.getAttr<IFuncAttr>())
    Found.Aliasees.push_back(Indirect->getResolver());
  if (Declared.isTemplated())
    return;
  if (Declared.doesThisDeclarationHaveABody())
    Found.Definitions.push_back(&Declared);
  else if (!Declared.isDefined() &&
           Owner.SM.isInMainFile(Declared.getLocation()))
    Found.Prototypes.push_back(&Declared);
}

/// Inactive text calls a lambda or a functor by the name of the object.
void Finder::addCallOperators(const DeclaratorDecl &Object) {
  if (!Object.getIdentifier() || Owner.isLibrary(Object) ||
      !Owner.PP.isNamedInInactiveText(Object.getName()))
    return;
  const CXXRecordDecl *Class = Object.getType()
                                   .getNonReferenceType()
                                   ->getPointeeOrArrayElementType()
                                   ->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Owner.isLibrary(*Class))
    return;
  for (const NamedDecl *Call : Class->getDefinition()->lookup(
           Owner.AST.DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Call))
      append_range(Found.NamedInInactiveText, Generic->specializations());
    else if (const auto *Plain = dyn_cast<FunctionDecl>(Call))
      Found.NamedInInactiveText.push_back(Plain);
}

bool Finder::TraverseDecl(const Decl *D) {
  const auto *Declared = dyn_cast_if_present<FunctionDecl>(D);
  if (!Declared) {
    const SaveAndRestore Restore(
        IsDormant, IsDormant || (isa_and_present<VarDecl, FieldDecl>(D) &&
                                 D->isTemplated()));
    return AstVisitor::TraverseDecl(D);
  }

  const bool IsLibrary = Owner.isLibrary(*Declared);
  // A library leads to the user's code only from the instances of templates.
  if (isa<CXXDeductionGuideDecl>(D) ||
      (IsLibrary && (Declared->isTemplated() || !Declared->isUsed())))
    return true;
  if (!IsLibrary)
    addUserFunction(*Declared);
  const bool LacksCode =
      Declared->isTemplated() ||
      (Declared->doesThisDeclarationHaveABody() && isDormant(*Declared));
  const SaveAndRestore Restore(
      IsDormant,
      !runsOnHost(*Declared) ||
          (LacksCode && !Owner.PP.isNamedInInactiveText(plainName(*Declared))));
  return AstVisitor::TraverseDecl(D);
}

References findReferences(const UnitLowering &Owner) {
  Finder Walk(Owner);
  // The traversal scope may leave out system headers.
  for (const Decl *D : Owner.AST.getTranslationUnitDecl()->decls())
    Walk.TraverseDecl(D);
  return std::move(Walk.Found);
}

} // namespace gsohc
