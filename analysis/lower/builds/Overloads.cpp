//===- Overloads.cpp - Callees that the type of an argument selects -------===//

#include "analysis/ast/Walk.h"
#include "analysis/lower/builds/Configuration.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool Configuration::hasOtherType(const Expr &Whole) const {
  SmallVector<const Expr *> Worklist{&Whole};
  while (!Worklist.empty()) {
    const Expr *E = Worklist.pop_back_val()->IgnoreParenImpCasts();
    if (E->getType().isNull())
      continue;
    for (QualType T = E->getType(); !T.isNull(); T = T->getPointeeType())
      if (varies(T))
        return true;
    // A macro leaves no trace in the type.
    const auto *Cast = dyn_cast<ExplicitCastExpr>(E);
    const auto *Named =
        dyn_cast_if_present<DeclaratorDecl>(E->getReferencedDeclOfCallee());
    if (Cast ? PP.isConfigured(
                   Cast->getTypeInfoAsWritten()->getTypeLoc().getBeginLoc())
        : Named
            ? PP.isConfigured(Named->getTypeSpecStartLoc()) || isRetyped(Named)
            : isa<FloatingLiteral>(E) && PP.isConfigured(E->getExprLoc()))
      return true;

    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary && !Binary->isComparisonOp() && !Binary->isLogicalOp())
      Worklist.append({Binary->getLHS(), Binary->getRHS()});
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      Worklist.push_back(Unary->getSubExpr());
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      Worklist.push_back(Element->getBase());
    else if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      Worklist.append({Choice->getTrueExpr(), Choice->getFalseExpr()});
    else if (const auto *Call = dyn_cast<CallExpr>(E))
      Worklist.push_back(Call->getCallee());
  }
  return false;
}

/// Whether a function of the same name takes another type at \p Index.
static bool hasRival(const FunctionDecl &Callee, size_t Index,
                     size_t NumArguments) {
  return any_of(
      Callee.getDeclContext()->getRedeclContext()->lookup(Callee.getDeclName()),
      [&](const NamedDecl *Found) {
        const FunctionDecl *Rival = Found->getUnderlyingDecl()->getAsFunction();
        const auto *Constructor =
            dyn_cast_if_present<CXXConstructorDecl>(Rival);
        return Rival && !Rival->isImplicit() &&
               !declaresSameEntity(Found, Callee.getPrimaryTemplate()) &&
               !(Constructor && Constructor->isCopyOrMoveConstructor()) &&
               Index < Rival->getNumParams() &&
               NumArguments >= Rival->getMinRequiredArguments() &&
               (NumArguments <= Rival->getNumParams() ||
                Rival->isTemplated()) &&
               !Callee.getASTContext().hasSameUnqualifiedType(
                   Rival->getParamDecl(Index)->getType(),
                   Callee.getParamDecl(Index)->getType());
      });
}

/// Whether the argument at \p Index gives a template one of its own.
static bool isDeducedFrom(const FunctionDecl &Callee, size_t Index) {
  const FunctionTemplateDecl *Template = Callee.getPrimaryTemplate();
  const FunctionDecl *Pattern =
      Template ? Template->getTemplatedDecl() : nullptr;
  return Pattern && !Pattern->param_empty() &&
         Pattern
             ->getParamDecl(
                 std::min<size_t>(Index, Pattern->getNumParams() - 1))
             ->getType()
             ->isDependentType();
}

void Configuration::addCall(const FunctionDecl &Callee,
                            ArrayRef<const Expr *> Arguments) {
  if (PP.isLibrary(Callee.getLocation()) || Callee.isImplicit())
    return;
  for (auto [Index, Passed] :
       enumerate(Arguments.take_front(Callee.getNumParams()))) {
    const bool IsDeduced = isDeducedFrom(Callee, Index),
               HasRival = hasRival(Callee, Index, Arguments.size());
    if ((!IsDeduced && !HasRival) || !hasOtherType(*Passed))
      continue;
    if (IsDeduced)
      addTemplate(&Callee);
    if (HasRival)
      Swapped.insert(Callee.getCanonicalDecl());
  }
}

void Configuration::addCalls(const Stmt *Body) {
  forEach<Expr>(Body, [&](const Expr &E) {
    if (E.isInstantiationDependent())
      return;
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E)) {
      const CXXConstructorDecl &Constructor = *Construction->getConstructor();
      const ArrayRef<const Expr *> Arguments(Construction->getArgs(),
                                             Construction->getNumArgs());
      addCall(Constructor, Arguments);
      if (E.getType()->getContainedDeducedType() &&
          any_of(Arguments, [&](const Expr *A) { return hasOtherType(*A); }))
        addTemplate(Constructor.getParent());
    } else if (const auto *Call = dyn_cast<CallExpr>(&E);
               Call && Call->getDirectCallee()) {
      const FunctionDecl &Callee = *Call->getDirectCallee();
      const bool StartsWithObject =
          isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee);
      addCall(Callee, ArrayRef(Call->getArgs(), Call->getNumArgs())
                          .drop_front(StartsWithObject));
    }
  });
}

} // namespace gsohc
