//===- Formats.cpp - What a printf format may ask for ---------------------===//

#include "analysis/lower/library/Formats.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

Format::Format(const CallExpr &Call) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  // It comes ahead of the `...`, or of the `va_list`.
  const unsigned FromEnd = Callee.isVariadic() ? 1 : 2;
  IsKnown = Callee.getNumParams() >= FromEnd && !isa<CXXMethodDecl>(Callee);
  if (!IsKnown)
    return;
  Index = Callee.getNumParams() - FromEnd;
  add(*Call.getArg(Index));
}

void Format::add(const Expr &Written) {
  const Expr *E = Written.IgnoreParenCasts();
  if (const auto *Text = dyn_cast<clang::StringLiteral>(E);
      Text && Text->getCharByteWidth() == 1)
    return addText(Text->getString());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    add(*Choice->getTrueExpr());
    return add(*Choice->getFalseExpr());
  }
  const auto *Named = dyn_cast<DeclRefExpr>(E);
  const auto *Constant = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  const Expr *Init =
      Constant && !isa<ParmVarDecl>(Constant) &&
              Constant->getType().isConstant(Constant->getASTContext())
          ? Constant->getAnyInitializer()
          : nullptr;
  if (Init && isa<clang::StringLiteral>(Init->IgnoreParenCasts()))
    return add(*Init);
  IsKnown = false;
}

void Format::addText(StringRef Text) {
  // Positions, flags, widths, precisions and lengths.
  constexpr llvm::StringLiteral Modifiers = "0123456789$#-+ 'I*.hlqLjzZt";
  while (!(Text = Text.split('%').second.ltrim(Modifiers)).empty()) {
    Conversions += Text.front();
    Text = Text.drop_front();
  }
}

} // namespace gsohc
