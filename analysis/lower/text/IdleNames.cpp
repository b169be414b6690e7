//===- IdleNames.cpp - Mentions that do not count as uses -----------------===//

#include "analysis/lower/text/IdleNames.h"
#include "analysis/ast/Syntax.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Whether the token comes by way of a macro that some build lets drop it.
static bool mayBeDropped(const UnitLowering &Owner, SourceLocation Token,
                         StringRef Name) {
  const SourceManager &SM = Owner.SM;
  while (Token.isMacroID()) {
    const bool IsArgument = SM.isMacroArgExpansion(Token);
    const SourceLocation Outer =
        SM.getImmediateExpansionRange(Token).getBegin();
    const StringRef Macro = Lexer::getImmediateMacroName(
        IsArgument ? Outer : Token, SM, Owner.AST.getLangOpts());
    if (Macro == "assert" ||
        any_of(Owner.PP.otherDefinitions(Macro, {}), [&](const Words &Body) {
          return !is_contained(Body, IsArgument ? "$" : Name);
        }))
      return true;
    Token = IsArgument ? SM.getImmediateSpellingLoc(Token) : Outer;
  }
  return false;
}

/// The name of the variable that \p Part lies in, or null.
static const DeclRefExpr *variableAround(const Expr &Part) {
  const Expr *E = Part.IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ? nullptr : variableAround(*Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isArrayType() ? variableAround(*Base) : nullptr;
  }
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && !Name->getDecl()->getType()->isReferenceType() ? Name
                                                                : nullptr;
}

/// Whether the values of the node's children count for no more than its own.
static bool passesValueOn(const Stmt &S) {
  const auto *Pair = dyn_cast<BinaryOperator>(&S);
  return isa<ParenExpr, FullExpr, ConditionalOperator>(S) ||
         (Pair && Pair->isCommaOp());
}

/// Whether the compiler takes the node to set a variable and not to use it.
static bool onlySets(const Stmt &S, bool IsDiscarded) {
  const auto *Pair = dyn_cast<BinaryOperator>(&S);
  return IsDiscarded || (Pair && Pair->getOpcode() == BO_Assign);
}

StringSet<> findLocalNames(const FunctionDecl &Defined) {
  StringSet<> Names;
  auto Add = [&](const Decl *Member) {
    if (const auto *Local = dyn_cast<VarDecl>(Member);
        Local && Local->getIdentifier())
      Names.insert(Local->getName());
  };
  for_each(Defined.parameters(), Add);
  for_each(Defined.decls(), Add);
  return Names;
}

std::vector<std::string> findIdleNames(const UnitLowering &Owner,
                                       const StatementTree &Text,
                                       StatementId Id,
                                       const StringSet<> &Locals) {
  const Statement &Whole = Text.Statements[Id];
  if (Whole.Kind == StatementKind::Block)
    return {};
  SmallSetVector<StringRef, 4> Idle;
  for (const InactiveText &Inactive :
       Owner.PP.inactiveText(Text.File, Whole.Begin, Whole.End))
    if (Text.at(Inactive.Offset) == Id)
      for (const StringRef Word : Inactive.Text)
        if (Owner.PP.isIdentifier(Word))
          Idle.insert(Word);

  // A word may look like a local variable and name something else, or nothing.
  const uint32_t HeadEnd =
      Id + 1 < Whole.AfterLast ? Text.Statements[Id + 1].Begin : Whole.End;
  for (const RawToken &T : Text.tokensBefore(HeadEnd).drop_front(
           Text.tokensBefore(Whole.Begin).size()))
    if (Locals.contains(T.Word))
      Idle.insert(T.Word);
  auto IsNamesake = [&](const ValueDecl &Named) {
    const auto [File, Offset] =
        Owner.SM.getDecomposedExpansionLoc(Named.getLocation());
    return Locals.contains(Named.getName()) &&
           (!Named.getDeclContext()->isFunctionOrMethod() ||
            (File == Text.File && Whole.Begin <= Offset && Offset < HeadEnd));
  };

  SmallDenseSet<StringRef, 16> Used;
  SmallPtrSet<const Expr *, 2> Assigned;
  auto Add = [&](const Expr &Use, const ValueDecl &Named, NonOdrUseReason Why) {
    if (!Named.getIdentifier() || IsNamesake(Named))
      return;
    if (Why == NOUR_Unevaluated || Assigned.contains(&Use) ||
        mayBeDropped(Owner, Use.getExprLoc(), Named.getName()))
      Idle.insert(Named.getName());
    else
      Used.insert(Named.getName());
  };
  // Each node, and whether its value is discarded.
  SmallVector<std::pair<const Stmt *, bool>> Stack;
  for (const Stmt *Part : Text.Nodes[Id])
    Stack.emplace_back(Part, true);
  while (!Stack.empty()) {
    const auto [S, IsDiscarded] = Stack.pop_back_val();
    if (const Expr *Target = onlySets(*S, IsDiscarded) ? targetOf(*S) : nullptr)
      Assigned.insert(variableAround(*Target));
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Add(*Name, *Name->getDecl(), Name->isNonOdrUse());
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      Add(*Member, *Member->getMemberDecl(), Member->isNonOdrUse());
    for (const Stmt *Child : S->children())
      if (Child && Text.find(Child) == NoId)
        Stack.emplace_back(Child, !isa<Expr, DeclStmt, ReturnStmt>(S) ||
                                      (IsDiscarded && passesValueOn(*S)));
  }
  Idle.remove_if([&](StringRef Name) { return Used.contains(Name); });
  return {Idle.begin(), Idle.end()};
}

} // namespace gsohc
