//===- SoleUses.cpp - The outer names that rest on a function -------------===//

#include "analysis/lower/text/SoleUses.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool isUnconditional(const UnitLowering &Owner, SourceLocation Where) {
  const auto [File, Offset] = Owner.SM.getDecomposedExpansionLoc(Where);
  return none_of(Owner.PP.groups(File),
                 [&](const Group &G) { return G.contains(Offset); });
}

/// Whether the variable's own function uses it in a way that no fix deletes.
static bool hasLastingUse(const UnitLowering &Owner, const VarDecl &Local) {
  const Stmt *Body = cast<Decl>(Local.getDeclContext())->getBody();
  return contains<Expr>(Body, [&](const Expr &E) {
    const auto *Unary = dyn_cast<UnaryOperator>(&E);
    return (isa<CUDAKernelCallExpr>(E) ||
            (Unary && Unary->getOpcode() == UO_AddrOf)) &&
           contains<DeclRefExpr>(&E,
                                 [&](const DeclRefExpr &Name) {
                                   return Name.getDecl() == &Local;
                                 }) &&
           isUnconditional(Owner, E.getBeginLoc());
  });
}

/// Whether the lambda's list names \p Local, or if that is null, `this`.
static bool capturesByName(const FunctionDecl &Defined, const VarDecl *Local) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Defined.getDeclContext());
  return Class && Class->isLambda() &&
         any_of(Class->captures(), [&](const LambdaCapture &Capture) {
           return Capture.isExplicit() &&
                  (Capture.capturesVariable()
                       ? Capture.getCapturedVar() == Local
                       : !Local);
         });
}

/// A compiler stays silent unless it sees all that could use the member.
static bool warnsIfUnused(const FieldDecl &Field) {
  const auto &Class = *cast<CXXRecordDecl>(Field.getParent());
  return Field.getAccess() == AS_private &&
         !Class.getTemplateInstantiationPattern() &&
         all_of(Class.methods(), [](const CXXMethodDecl *Method) {
           return !Method->isUserProvided() || Method->isPureVirtual() ||
                  Method->isDefined();
         });
}

static bool warnsIfUnused(const UnitLowering &Owner, const ValueDecl &Named) {
  if (Named.isExternallyVisible() ||
      !Named.getDeclContext()->getRedeclContext()->isFileContext())
    return false;
  const bool IsInMainFile = Owner.SM.isInMainFile(Named.getLocation());
  if (isa<VarDecl>(Named))
    return IsInMainFile || !Named.getType().isConstQualified();
  // One in the main file can get an attribute, and overloads cannot be named.
  const auto *Callee = dyn_cast<FunctionDecl>(&Named);
  return Callee && !IsInMainFile && !Callee->isInlined() &&
         Callee->getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         Callee->getDeclContext()
             ->getRedeclContext()
             ->lookup(Callee->getDeclName())
             .isSingleResult();
}

/// An instance has one parameter for each element of a pack, and maybe none.
static std::vector<std::string> packsOf(const FunctionDecl &Defined) {
  std::vector<std::string> Names;
  if (const FunctionDecl *Pattern = Defined.getTemplateInstantiationPattern())
    for (const ParmVarDecl *Parameter : Pattern->parameters())
      if (Parameter->isParameterPack() && Parameter->getIdentifier())
        Names.emplace_back(Parameter->getName());
  return Names;
}

std::vector<std::string> findSoleUses(const UnitLowering &Owner,
                                      const FunctionDecl &Defined) {
  SmallSetVector<const ValueDecl *, 16> Used;
  forEach<Expr>(Defined.getBody(), [&](const Expr &E) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
      Used.insert(Name->getDecl());
    else if (const auto *Member = dyn_cast<MemberExpr>(&E);
             Member && isa<FieldDecl>(Member->getMemberDecl()) &&
             isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      Used.insert(Member->getMemberDecl());
  });

  std::vector<std::string> Found = packsOf(Defined);
  for (const ValueDecl *Named : Used) {
    if (!Named->getIdentifier() || Owner.isLibrary(*Named))
      continue;
    const auto *Field = dyn_cast<FieldDecl>(Named);
    const auto *Local = dyn_cast<VarDecl>(Named);
    if (Local && Local->isLocalVarDeclOrParm()) {
      if (capturesByName(Defined, Local) ||
          (!Defined.Encloses(Local->getDeclContext()) &&
           !hasLastingUse(Owner, *Local)))
        Found.emplace_back(Named->getName());
    } else if (Field && capturesByName(Defined, nullptr)) {
      Found.emplace_back(Named->getName());
    } else if (!Named->hasAttr<UnusedAttr>() &&
               (Field ? warnsIfUnused(*Field) : warnsIfUnused(Owner, *Named))) {
      Found.push_back("::" + Named->getQualifiedNameAsString());
    }
  }
  return Found;
}

static bool isSettable(const ValueDecl &Named) {
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  return (Variable ? Variable->getStorageClass() != SC_Register
                   : isa<BindingDecl>(Named)) &&
         Named.getIdentifier() &&
         !Named.getType().isConstant(Named.getASTContext()) &&
         !Named.getType()->isReferenceType();
}

std::vector<Discard> findDiscards(const FunctionDecl &Defined) {
  std::vector<Discard> Found;
  for (const std::string &Pack : packsOf(Defined))
    Found.push_back({Pack, /*IsPack=*/true});
  // To nvcc, a variable that is set stays unused until its address is taken.
  SmallSetVector<const ValueDecl *, 16> Set;
  forEach<Expr>(Defined.getBody(), [&](const Expr &E) {
    const Expr *Target = targetOf(E);
    const auto *Name =
        dyn_cast<DeclRefExpr>(Target ? Target->IgnoreParens() : &E);
    if (Name && !Name->refersToBitField() && isSettable(*Name->getDecl()) &&
        (Target || !isa<ParmVarDecl>(Name->getDecl())))
      Set.insert(Name->getDecl());
  });
  for (const ValueDecl *Variable : Set)
    Found.push_back({Variable->getNameAsString()});
  return Found;
}

} // namespace gsohc
