//===- DeviceVariants.cpp - The device code of other builds ---------------===//

#include "analysis/lower/kernels/DeviceVariants.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/kernels/DeviceText.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Constructors and destructors change their names with their class.
static std::string keyOf(const FunctionDecl &Declared) {
  return isa<CXXConstructorDecl, CXXDestructorDecl>(Declared)
             ? ""
             : Declared.getNameAsString();
}

static const clang::Type *innermostType(QualType T) {
  while (isAddress(T))
    T = T->getPointeeType();
  return T.getCanonicalType().getTypePtr();
}

DeviceVariants::DeviceVariants(const UnitLowering &Owner) : Owner(Owner) {
  for (const QualType T : Owner.Choices.macroTypes())
    ChosenTypes.insert(innermostType(T));
  index(*Owner.AST.getTranslationUnitDecl());
}

void DeviceVariants::index(const DeclContext &Scope) {
  for (const Decl *Member : Scope.decls()) {
    if (const auto *Template = dyn_cast<TemplateDecl>(Member))
      Member = Template->getTemplatedDecl();
    if (!Member || Member->isImplicit() || Owner.isLibrary(*Member))
      continue;
    if (const auto *Declared = dyn_cast<FunctionDecl>(Member)) {
      if (runsOnDevice(*Declared) && !Declared->isDeleted() &&
          (Declared->doesThisDeclarationHaveABody() ||
           !(Declared->isDefined() || isa<CXXMethodDecl>(Declared) ||
             Declared->isTemplated())))
        ByName[keyOf(*Declared)].push_back(Declared);
    } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(Member)) {
      if (Owner.PP.inactiveNames().Aliases.contains(Alias->getName()))
        ChosenTypes.insert(innermostType(Alias->getUnderlyingType()));
    } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(Member)) {
      index(*cast<DeclContext>(Member));
    }
  }
}

/// Also looks through pointers, and at what is deduced.
bool DeviceVariants::varies(QualType T) const {
  for (; !T.isNull(); T = isAddress(T) ? T->getPointeeType() : QualType())
    if (Owner.Choices.varies(T) ||
        (ChosenTypes.contains(innermostType(T)) && isDeduced(T)))
      return true;
  return false;
}

bool DeviceVariants::hasVaryingTypeArguments(
    const FunctionDecl &Defined) const {
  auto IsChosen = [&](const TemplateArgument &Argument) {
    return Argument.getKind() == TemplateArgument::Type &&
           ChosenTypes.contains(innermostType(Argument.getAsType()));
  };
  const TemplateArgumentList *Own = Defined.getTemplateSpecializationArgs();
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Defined.getDeclContext());
  return (Own && any_of(Own->asArray(), IsChosen)) ||
         (Class && any_of(Class->getTemplateArgs().asArray(), IsChosen)) ||
         any_of(Defined.parameters(),
                [&](const ParmVarDecl *P) { return varies(P->getType()); });
}

DeviceVariants::Functions
DeviceVariants::namesakesOf(const FunctionDecl &Callee) const {
  Functions Found = named(keyOf(Callee));
  erase_if(Found, [&](const FunctionDecl *Other) {
    return declaresSameEntity(Other, &Callee) ||
           declaresSameEntity(Other, Callee.getTemplateInstantiationPattern());
  });
  return Found;
}

DeviceVariants::Functions
DeviceVariants::rivalsOf(const FunctionDecl &Callee) const {
  return is_contained(Owner.Choices.otherBodies(Callee), UnseenBody)
             ? namesakesOf(Callee)
             : Functions();
}

DeviceVariants::Functions DeviceVariants::rivalsOf(const CallExpr &Call) const {
  const FunctionDecl *Callee = Call.getDirectCallee();
  Functions Found = Callee ? namesakesOf(*Callee) : Functions();
  if (Found.empty() || !rivalsOf(*Callee).empty())
    return Found;
  if (!contains<Expr>(&Call,
                      [&](const Expr &E) { return varies(E.getType()); }))
    return {};
  // The method of another class is no overload.
  erase_if(Found, [&](const FunctionDecl *Other) {
    return (isa<CXXMethodDecl>(Other) || isa<CXXMethodDecl>(Callee)) &&
           Other->getDeclContext() != Callee->getDeclContext() &&
           !(Callee->getTemplateInstantiationPattern() &&
             Other->getDeclContext() ==
                 Callee->getTemplateInstantiationPattern()->getDeclContext());
  });
  return Found;
}

std::vector<Words>
DeviceVariants::discardedIn(const FunctionDecl &Defined) const {
  std::vector<Words> Found;
  const FunctionDecl *Pattern = Defined.getTemplateInstantiationPattern();
  if (!Pattern || Owner.isLibrary(Defined))
    return Found;
  SmallDenseMap<SourceLocation, const IfStmt *> WrittenIfs;
  forEach<IfStmt>(Pattern->getBody(), [&](const IfStmt &If) {
    if (If.isConstexpr())
      WrittenIfs[If.getIfLoc()] = &If;
  });
  forEach<IfStmt>(Defined.getBody(), [&](const IfStmt &If) {
    const IfStmt *Written = WrittenIfs.lookup(If.getIfLoc());
    if (!Written || If.getCond()->isValueDependent())
      return;
    const Stmt *Discarded = If.getCond()->EvaluateKnownConstInt(Owner.AST) != 0
                                ? Written->getElse()
                                : Written->getThen();
    const Expr &Condition = *Written->getCond();
    auto IsSetting = [&](StringRef Word) {
      return Owner.PP.inactiveNames().Aliases.contains(Word) ||
             Owner.PP.isSetInInactiveText(Word);
    };
    if (Discarded &&
        (Owner.Choices.varies(*If.getCond()) ||
         any_of(wordsIn(Owner, Condition.getSourceRange()), IsSetting) ||
         (Condition.isValueDependent() && hasVaryingTypeArguments(Defined)))) {
      Words Text = wordsIn(Owner, Discarded->getSourceRange());
      Text.push_back(";");
      Found.push_back(Owner.PP.expand(Text));
    }
  });
  return Found;
}

bool isCalleeChosen(const UnitLowering &Owner, const CallExpr &Call) {
  const Expr &Callee = *Call.getCallee()->IgnoreParenImpCasts();
  if (isa<CXXOperatorCallExpr>(Call))
    return false;
  if (!Call.getDirectCallee())
    return Owner.Choices.varies(Callee);
  return Owner.PP.isConfigured(Callee.getExprLoc()) ||
         (isa<DeclRefExpr>(Callee) &&
          Owner.PP.isConfigured(Callee.getBeginLoc()));
}

bool mayLoseConst(const UnitLowering &Owner, const DeclaratorDecl &Pointer) {
  const QualType T = Pointer.getType();
  const Words Written = wordsIn(Owner, Pointer.getSourceRange());
  const ArrayRef<StringRef> Pointee =
      ArrayRef(Written).take_until([](StringRef Word) { return Word == "*"; });
  return !is_contained(Pointee, "const") &&
         (Owner.Choices.varies(T) ||
          Owner.Choices.varies(T->getPointeeType()) ||
          any_of(Pointee, [&](StringRef Word) {
            return Owner.PP.inactiveNames().Macros.contains(Word);
          }));
}

} // namespace gsohc
