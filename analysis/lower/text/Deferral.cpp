//===- Deferral.cpp - Whether a statement can run in a lambda -------------===//

#include "analysis/lower/text/Deferral.h"
#include "analysis/ast/Types.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool fitsInLambda(const Stmt *S) {
  if (const auto *Named = dyn_cast<DeclRefExpr>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(Named->getDecl());
    return !isa<BindingDecl>(Named->getDecl()) &&
           !(Variable && (Variable->getType()->isVariablyModifiedType() ||
                          Variable->getStorageClass() == SC_Register));
  }
  return !isa<PredefinedExpr, SourceLocExpr, StmtExpr, LambdaExpr, VAArgExpr>(
             S) &&
         all_of(S->children(), [](const Stmt *Child) {
           return !Child || fitsInLambda(Child);
         });
}

/// Whether a variable of the type can start out as zero, and be assigned later.
static bool isPlainValue(QualType T) {
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return !T.isVolatileQualified() &&
         (T->isArithmeticType() ||
          (Record &&
           is_contained({"std::chrono::time_point", "std::chrono::duration"},
                        Record->getQualifiedNameAsString())));
}

static std::optional<Deferrable> asAssignment(const UnitLowering &Owner,
                                              FileID File, SourceRange Name,
                                              const Expr &Value) {
  const std::optional<TextRange> Left = Owner.textOf(Name, File),
                                 Right =
                                     Owner.textOf(Value.getSourceRange(), File);
  if (!Left || !Right || Name.getBegin().isMacroID() ||
      Owner.SM.getBufferData(File).slice(Left->End, Right->Begin).trim() !=
          "=" ||
      isa<InitListExpr>(Value.IgnoreUnlessSpelledInSource()))
    return std::nullopt;
  return Deferrable{*Left, *Right};
}

static std::optional<Deferrable>
asDeclaration(const UnitLowering &Owner, FileID File, const VarDecl &Declared) {
  const QualType T = Declared.getType().getUnqualifiedType();
  if (!Declared.hasInit() || !Declared.hasLocalStorage() ||
      Declared.hasAttrs() || !isPlainValue(Declared.getType()))
    return std::nullopt;
  std::optional<Deferrable> Found =
      asAssignment(Owner, File, Declared.getLocation(), *Declared.getInit());
  if (!Found)
    return std::nullopt;

  const StringRef Text = Owner.SM.getBufferData(File);
  if (!Declared.getType()->getContainedAutoType()) {
    const std::optional<TextRange> Written = Owner.textOf(
        Declared.getTypeSourceInfo()->getTypeLoc().getSourceRange(), File);
    // An alias may hold the `const`, and `unsigned const int` does.
    if (Written && (T == Declared.getType().getLocalUnqualifiedType()))
      Found->Type = Text.slice(Written->Begin, Written->End);
    if (StringRef(Found->Type).contains("const"))
      return std::nullopt;
  } else if (const Expr *Value =
                 Declared.getInit()->IgnoreUnlessSpelledInSource();
             Value->isPRValue() && Owner.AST.hasSameType(Value->getType(), T)) {
    Found->Type =
        ("decltype(" + Text.slice(Found->Value.Begin, Found->Value.End) + ")")
            .str();
  }
  return Found->Type.empty() ? std::nullopt : Found;
}

std::optional<Deferrable> findDeferrable(const UnitLowering &Owner,
                                         const StatementTree &Text,
                                         StatementId Id) {
  const Stmt *S = Text.Nodes[Id].front();
  if (!Owner.AST.getLangOpts().CPlusPlus11 || Text.Nodes[Id].size() != 1 ||
      !isa<Expr, DeclStmt>(S) || !fitsInLambda(S))
    return std::nullopt;
  if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    const auto *Declared = Declaration->isSingleDecl()
                               ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                               : nullptr;
    return Declared ? asDeclaration(Owner, Text.File, *Declared) : std::nullopt;
  }

  const Expr *Whole = cast<Expr>(S)->IgnoreImplicit();
  const Expr *Name = nullptr, *Value = nullptr;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Whole))
    std::tie(Name, Value) = std::pair(Binary->getLHS(), Binary->getRHS());
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Whole);
           Call && Call->isAssignmentOp())
    std::tie(Name, Value) = std::pair(Call->getArg(0), Call->getArg(1));
  if (!isa_and_present<DeclRefExpr>(Name) || !isPlainValue(Name->getType()))
    return Deferrable();
  return asAssignment(Owner, Text.File, Name->getSourceRange(), *Value)
      .value_or(Deferrable());
}

} // namespace gsohc
