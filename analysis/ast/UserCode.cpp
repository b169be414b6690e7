//===- UserCode.cpp - The user's part of a syntax tree --------------------===//

#include "analysis/ast/UserCode.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

class Collector : public AstVisitor {
public:
  explicit Collector(const Preprocessing &PP) : PP(PP) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    return !D ||
           (!isa<TranslationUnitDecl>(D) && PP.isLibrary(D->getLocation())) ||
           AstVisitor::TraverseDecl(D);
  }
  bool TraverseTypeLoc(TypeLoc, bool) override { return true; }
  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (D->doesThisDeclarationHaveABody() && D->getBody() && !D->isTemplated())
      Found.insert(D);
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *E) override {
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        VisitFunctionDecl(Instance);
    return VisitFunctionDecl(E->getCallOperator());
  }

  SetVector<const FunctionDecl *> Found;

private:
  const Preprocessing &PP;
};

} // namespace

UserCode::UserCode(ASTContext &AST, const Preprocessing &PP,
                   const ApiTable &Apis)
    : AST(AST), SM(AST.getSourceManager()), PP(PP), Apis(Apis) {}

std::vector<const FunctionDecl *> UserCode::functions() const {
  Collector Definitions(PP);
  Definitions.TraverseAST(AST);
  return {Definitions.Found.begin(), Definitions.Found.end()};
}

bool UserCode::isLibrary(const FunctionDecl &Callee) const {
  if (const FunctionDecl *Defined = Callee.getDefinition())
    return PP.isLibrary(Defined->getLocation());
  const FunctionDecl *First = Callee.getFirstDecl();
  return First->isImplicit() || PP.isLibrary(First->getLocation());
}

const Api *UserCode::api(const FunctionDecl *Callee) const {
  if (!Callee)
    return nullptr;
  const auto [It, IsNew] = Rows.try_emplace(Callee->getCanonicalDecl());
  if (IsNew) {
    const bool IsLibrary = isLibrary(*Callee);
    const Api *Row = Apis.find(apiName(*Callee), IsLibrary);
    if (Row && (IsLibrary || Row->IsFromUser))
      It->second = Row;
  }
  return It->second;
}

bool UserCode::mayOrderThreads(const InactiveText &Inactive) const {
  const auto [It, IsNew] = OrdersThreads.try_emplace(&Inactive);
  if (IsNew)
    It->second = any_of(PP.expand(Inactive.Text), [&](StringRef Word) {
      const Api *Row = Apis.find(Word, /*IsLibrary=*/true);
      return (Row && Row->InGrid != GridRole::None) ||
             Word.trim('_') == "asm" || Word == "sync";
    });
  return It->second;
}

const FunctionDecl *UserCode::definition(const FunctionDecl *Callee) const {
  if (!Callee || isLibrary(*Callee) || api(Callee))
    return nullptr;
  const FunctionDecl *Defined = Callee->getDefinition();
  return Defined && Defined->getBody() ? Defined : nullptr;
}

Location UserCode::locate(SourceLocation Where) const {
  Where = SM.getFileLoc(Where);
  return {SM.getFilename(Where).str(), SM.getFileOffset(Where)};
}

SourceText UserCode::text(SourceLocation Where) const {
  Where = SM.getExpansionLoc(Where);
  return {SM.getFilename(Where), SM.getBufferData(SM.getFileID(Where))};
}

std::optional<TextRange> UserCode::range(SourceRange Tokens) const {
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), SM, AST.getLangOpts());
  // A macro may use the text of an argument twice, or as a string.
  if (Written.isInvalid() ||
      Written.getBegin() != SM.getExpansionLoc(Tokens.getBegin()))
    return std::nullopt;
  return TextRange{SM.getFileOffset(Written.getBegin()),
                   SM.getFileOffset(Written.getEnd())};
}

/// Whether the semicolon that ends \p S lies outside of its source range.
static bool needsSemicolon(const Stmt &S) {
  if (isa<CompoundStmt, NullStmt, DeclStmt>(S))
    return false;
  if (isa<IfStmt, ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt,
          AttributedStmt>(S))
    return needsSemicolon(*to_vector(S.children()).back());
  return true;
}

std::optional<TextRange> UserCode::statementRange(const Stmt &S) const {
  if (!needsSemicolon(S))
    return range(S.getSourceRange());
  std::optional<TextRange> Written = range(S.getSourceRange());
  const std::optional<Token> Next = Lexer::findNextToken(
      SM.getExpansionRange(S.getEndLoc()).getEnd(), SM, AST.getLangOpts());
  if (!Written || !Next || Next->isNot(tok::semi))
    return std::nullopt;
  Written->End = SM.getFileOffset(Next->getEndLoc());
  return Written;
}

ArrayRef<InactiveText> UserCode::inactiveText(SourceRange Within) const {
  const CharSourceRange Written = SM.getExpansionRange(Within);
  const auto [File, Begin] = SM.getDecomposedLoc(Written.getBegin());
  const auto [LastFile, End] = SM.getDecomposedLoc(Written.getEnd());
  if (File != LastFile || End < Begin)
    return {};
  return PP.inactiveText(File, Begin, End);
}

} // namespace gsohc
