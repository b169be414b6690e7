//===- Moves.cpp - The objects that give up what they own -----------------===//

#include "analysis/lower/Moves.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The operands whose contents \p S may hand to another owner.
static SmallVector<const Expr *, 2> findGivers(const Stmt &S) {
  // A returned variable is moved from by an implicit cast.
  if (const auto *Cast = dyn_cast<CastExpr>(&S); Cast && Cast->isXValue())
    return {Cast->getSubExpr()};
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return {};
  SmallVector<const Expr *, 2> Givers(Call->arguments());
  if (!is_contained({"move", "release", "swap"}, plainName(*Callee)))
    erase_if(Givers, [](const Expr *Passed) { return !Passed->isXValue(); });
  else if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    Givers.push_back(Member->getImplicitObjectArgument());
  return Givers;
}

/// The object that \p E is, or is a member of. Null if there is none.
static LocalObject objectOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Part = dyn_cast<MemberExpr>(E))
    return objectOf(Part->getBase());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl();
  return dyn_cast<CXXBindTemporaryExpr>(E);
}

DenseSet<LocalObject> findMovedFrom(const Stmt &Body) {
  DenseSet<LocalObject> Found;
  forEach<Stmt>(&Body, [&](const Stmt &S) {
    for (const Expr *Giver : findGivers(S))
      if (const LocalObject Moved = objectOf(Giver))
        Found.insert(Moved);
  });
  return Found;
}

} // namespace gsohc
