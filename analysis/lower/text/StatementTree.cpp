//===- StatementTree.cpp - The statements as they are written -------------===//

#include "analysis/lower/text/StatementTree.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/text/IdleNames.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

const Stmt *withoutPragmas(const Stmt *S) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    return withoutPragmas(Attributed->getSubStmt());
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
      Directive && !Directive->isStandaloneDirective())
    return withoutPragmas(Directive->getRawStmt());
  return S;
}

const Stmt *loopBody(const Stmt *S) {
  return TypeSwitch<const Stmt *, const Stmt *>(S)
      .Case<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(
          [](const auto *Loop) { return Loop->getBody(); })
      .Default([](const auto *) { return nullptr; });
}

static std::optional<int64_t> evaluate(const ASTContext &AST, const Expr *E) {
  Expr::EvalResult Result;
  return E && E->EvaluateAsInt(Result, AST) ? Result.Val.getInt().tryExtValue()
                                            : std::nullopt;
}

namespace {

/// `for (T I = First; I < Bound; ...)`, or the same with `<=`.
struct CountingLoop {
  const Expr *First, *Bound;
  bool IsInclusive;
};

} // namespace

static std::optional<CountingLoop> asCountingLoop(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Test =
      For ? dyn_cast_if_present<BinaryOperator>(For->getCond()) : nullptr;
  if (!Test || !is_contained({BO_LT, BO_LE}, Test->getOpcode()))
    return std::nullopt;
  const auto *Counter =
      dyn_cast<DeclRefExpr>(Test->getLHS()->IgnoreParenImpCasts());
  const Expr *First = nullptr;
  if (!Counter)
    return std::nullopt;
  if (const auto *Declaration = dyn_cast_if_present<DeclStmt>(For->getInit());
      Declaration && Declaration->isSingleDecl() &&
      Declaration->getSingleDecl() == Counter->getDecl())
    First = cast<VarDecl>(Counter->getDecl())->getInit();
  if (const auto *Assignment =
          dyn_cast_if_present<BinaryOperator>(For->getInit());
      Assignment && Assignment->getOpcode() == BO_Assign)
    if (const auto *Assigned = dyn_cast<DeclRefExpr>(Assignment->getLHS());
        Assigned && Assigned->getDecl() == Counter->getDecl())
      First = Assignment->getRHS();
  return First ? std::optional(CountingLoop{First, Test->getRHS(),
                                            Test->getOpcode() == BO_LE})
               : std::nullopt;
}

std::optional<uint64_t> tripCount(const ASTContext &AST, const Stmt *Loop) {
  if (const auto *Do = dyn_cast<DoStmt>(Loop))
    return evaluate(AST, Do->getCond()) == 0 ? std::optional(1) : std::nullopt;
  if (const auto *Each = dyn_cast<CXXForRangeStmt>(Loop))
    if (const auto *Array =
            AST.getAsConstantArrayType(Each->getRangeInit()->getType()))
      return Array->getZExtSize();

  const std::optional<CountingLoop> Counting = asCountingLoop(Loop);
  if (!Counting)
    return std::nullopt;
  const std::optional<int64_t> First = evaluate(AST, Counting->First),
                               Bound = evaluate(AST, Counting->Bound);
  if (!First || !Bound || *First < 0 || *Bound < *First)
    return std::nullopt;
  const auto *Step = dyn_cast_if_present<CompoundAssignOperator>(
      cast<ForStmt>(Loop)->getInc());
  const int64_t Stride = Step ? evaluate(AST, Step->getRHS()).value_or(1) : 1;
  return divideCeil(uint64_t(*Bound - *First) + Counting->IsInclusive,
                    std::max<int64_t>(Stride, 1));
}

/// An expression, and the test of it that the loop starts with.
static std::pair<const Expr *, std::string> entryTest(const Stmt *Loop) {
  if (const auto *While = dyn_cast<WhileStmt>(Loop)) {
    // A guard may be joined to others by `&&`.
    const auto *Top =
        dyn_cast<BinaryOperator>(While->getCond()->IgnoreImpCasts());
    if (While->getConditionVariable() || (Top && Top->getOpcode() == BO_LOr))
      return {};
    return {While->getCond(), ""};
  }
  const std::optional<CountingLoop> Counting = asCountingLoop(Loop);
  const auto *First =
      Counting ? dyn_cast<IntegerLiteral>(Counting->First->IgnoreImpCasts())
               : nullptr;
  // The counter's type must not change how the bound compares.
  if (!First || First->getLocation().isMacroID() ||
      Counting->Bound->getType()->isUnsignedIntegerType() !=
          Counting->Bound->IgnoreImpCasts()->getType()->isUnsignedIntegerType())
    return {};
  return {Counting->Bound,
          (Counting->IsInclusive ? " >= " : " > ") +
              toString(First->getValue(), 10, /*Signed=*/false)};
}

std::optional<LoopBound> StatementTree::boundOf(const Stmt *Loop) const {
  const auto [Bound, Test] = entryTest(Loop);
  if (!Bound || !isPlainExpression(Bound) || Loop->getBeginLoc().isMacroID())
    return std::nullopt;
  const std::optional<TextRange> Written =
      Owner.textOf(Bound->getSourceRange(), File);
  if (!Written)
    return std::nullopt;
  return LoopBound{Written->Begin, Written->End, NoId, Test};
}

void StatementTree::findWrittenIfs(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S); If && If->isConstexpr())
    WrittenIfs[If->getIfLoc()] = If;
  for (const Stmt *Child : S->children())
    if (Child)
      findWrittenIfs(Child);
}

SmallVector<const Stmt *, 2> StatementTree::branchesOf(const IfStmt &If) const {
  // An instantiation has an empty block in place of the one that it discards.
  const auto Found = WrittenIfs.find(If.getIfLoc());
  const IfStmt *Written = Found == WrittenIfs.end() ? &If : Found->second;
  auto Restored = [](const Stmt *Own, const Stmt *Original) {
    const auto *Block = dyn_cast_if_present<CompoundStmt>(Own);
    return !Own || (Block && Block->body_empty()) ? Original : Own;
  };
  if (!Written->getElse())
    return {Restored(If.getThen(), Written->getThen())};
  return {Restored(If.getThen(), Written->getThen()),
          Restored(If.getElse(), Written->getElse())};
}

std::pair<StatementKind, SmallVector<const Stmt *, 2>>
StatementTree::structureOf(const Stmt *S) const {
  if (const Stmt *Body = loopBody(S))
    return {StatementKind::Loop, {Body}};
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return {StatementKind::Switch, {Switch->getBody()}};
  if (const auto *If = dyn_cast<IfStmt>(S))
    return {StatementKind::If, branchesOf(*If)};
  if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    SmallVector<const Stmt *, 2> Blocks{Try->getTryBlock()};
    for (const unsigned Index : seq(Try->getNumHandlers()))
      Blocks.push_back(Try->getHandler(Index)->getHandlerBlock());
    return {StatementKind::Try, Blocks};
  }
  return {};
}

/// The statement that a label marks; null if \p S is no label.
static const Stmt *labeledBy(const Stmt *S) {
  return TypeSwitch<const Stmt *, const Stmt *>(S)
      .Case<LabelStmt, SwitchCase>(
          [](const auto *Label) { return Label->getSubStmt(); })
      .Default([](const auto *) { return nullptr; });
}

StatementTree::StatementTree(const UnitLowering &Owner,
                             const FunctionDecl &Defined)
    : Owner(Owner) {
  const auto *Body = dyn_cast<CompoundStmt>(Defined.getBody());
  if (!Body || Body->getLBracLoc().isInvalid() ||
      Owner.PP.isLibrary(Body->getLBracLoc()))
    return;
  const CharSourceRange Whole =
      Owner.SM.getExpansionRange(Body->getSourceRange());
  File = Owner.SM.getFileID(Whole.getBegin());
  Tokens = Owner.PP.lex(File, Owner.SM.getFileOffset(Whole.getBegin()),
                        Owner.SM.getFileOffset(Whole.getEnd()) + 1);
  if (const FunctionDecl *Pattern = Defined.getTemplateInstantiationPattern();
      Pattern && Pattern->getBody())
    findWrittenIfs(Pattern->getBody());
  const std::optional<Extent> Text = extentOf(Body);
  if (!Text || !addBlock(*Body, NoId, *Text))
    return;
  findZones();
  applyDirectives();
  addInactiveNames();
  const StringSet<> Locals = findLocalNames(Defined);
  for (auto [Id, S] : enumerate(Statements))
    S.IdleNames = findIdleNames(Owner, *this, Id, Locals);
}

ArrayRef<RawToken> StatementTree::tokensBefore(uint32_t Offset) const {
  return ArrayRef(Tokens).take_front(
      partition_point(Tokens,
                      [&](const RawToken &T) { return T.Offset < Offset; }) -
      Tokens.begin());
}

std::optional<StatementTree::Extent>
StatementTree::extentOf(const Stmt *S) const {
  S = withoutPragmas(S);
  SourceRange Range = S->getSourceRange();
  if (const auto *Case = dyn_cast<SwitchCase>(S))
    Range.setEnd(Case->getColonLoc());
  else if (isa<LabelStmt>(S))
    Range.setEnd(Range.getBegin());
  // Clang ends a statement under a directive at the directive.
  else if (const auto Children = structureOf(S).second;
           !Children.empty() && !isa<DoStmt>(S))
    Range.setEnd(withoutPragmas(Children.back())->getEndLoc());

  const CharSourceRange Expanded = Owner.SM.getExpansionRange(Range);
  const auto [FirstFile, Begin] =
      Owner.SM.getDecomposedLoc(Expanded.getBegin());
  const auto [LastFile, Last] = Owner.SM.getDecomposedLoc(Expanded.getEnd());
  size_t Count = tokensBefore(Last + 1).size();
  if (FirstFile != File || LastFile != File || Begin > Last || Count == 0)
    return std::nullopt;

  const Stmt *Tail = S;
  while (!isa<DoStmt>(Tail) && !structureOf(Tail).second.empty())
    Tail = withoutPragmas(structureOf(Tail).second.back());
  const bool IsClosed = isa<CompoundStmt, DeclStmt, NullStmt, SwitchCase>(Tail);
  const StringRef Closer = isa<LabelStmt>(S) ? ":" : ";";
  const SourceLocation End = Range.getEnd();
  if (!IsClosed &&
      (End.isFileID() || Lexer::isAtEndOfMacroExpansion(
                             End, Owner.SM, Owner.AST.getLangOpts()))) {
    // Empty macros and inactive text may come first.
    while (Count < Tokens.size() && Tokens[Count].Word != Closer)
      ++Count;
    Count += Count < Tokens.size();
  } else if (End.isMacroID() && Count < Tokens.size() &&
             Tokens[Count].Word == Closer) {
    ++Count;
  }
  return Extent{Begin, Tokens[Count - 1].End};
}

void StatementTree::addDeclarations(Statement &To, const Stmt *S) const {
  const auto *Declaration = dyn_cast_if_present<DeclStmt>(S);
  if (!Declaration)
    return;
  for (const Decl *D : Declaration->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    To.DeclaresGuard |=
        Variable &&
        Owner.hasUserDestructor(Variable->getType().getNonReferenceType());
    if (const auto *Named = dyn_cast<NamedDecl>(D);
        Named && Named->getIdentifier())
      To.Declares.emplace_back(Named->getName());
    else if (Named && !(Variable && Variable->isImplicit()))
      To.Declares.emplace_back();
    if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
      for (const BindingDecl *Part : Parts->bindings())
        To.Declares.emplace_back(Part->getName());
    if (isa<EnumDecl>(D))
      To.Declares.emplace_back();
  }
}

StatementId StatementTree::add(StatementKind Kind, StatementId Parent,
                               Extent Text, ArrayRef<const Stmt *> Parts) {
  const StatementId Id = Statements.size();
  Statement &Added =
      Statements.emplace_back(Kind, Parent, Id + 1, NoId, Text.Begin, Text.End);
  Nodes.emplace_back(Parts);
  Flags.emplace_back();
  for (const Stmt *Part : Parts) {
    Ids[Part] = Id;
    addDeclarations(Added, Part);
    // No instantiation need show all that an `if constexpr` holds.
    const auto *If = dyn_cast<IfStmt>(Part);
    Added.IsFixed |=
        labeledBy(Part) || (If && WrittenIfs.contains(If->getIfLoc()));
    // Each use of the counter changes those behind it.
    Added.IsFixed |=
        Owner.PP.preprocessor().getCounterValue() != 0 &&
        contains<IntegerLiteral>(Part, [&](const IntegerLiteral &Number) {
          return macroOf(Number.getLocation(), Owner.AST) == "__COUNTER__";
        });
  }
  return Id;
}

bool StatementTree::addBlock(const CompoundStmt &Block, StatementId Parent,
                             Extent Text) {
  if (Block.getLBracLoc().isMacroID() || Block.getRBracLoc().isMacroID() ||
      *Owner.SM.getCharacterData(Block.getLBracLoc()) != '{')
    return false;

  // Statements that share a macro's text form one.
  SmallVector<std::pair<Extent, SmallVector<const Stmt *, 1>>> Groups;
  for (const Stmt *Child : Block.body())
    for (; Child; Child = labeledBy(Child)) {
      Child = withoutPragmas(Child);
      if (isa<OMPExecutableDirective>(Child))
        break;
      const std::optional<Extent> Found = extentOf(Child);
      if (!Found || Found->Begin <= Text.Begin || Found->End >= Text.End)
        return false;
      if (Groups.empty() || Found->Begin >= Groups.back().first.End) {
        Groups.push_back({*Found, {Child}});
        continue;
      }
      Groups.back().first.End = std::max(Groups.back().first.End, Found->End);
      if (!isa<NullStmt>(Child))
        Groups.back().second.push_back(Child);
    }

  const StatementId Id = add(StatementKind::Block, Parent, Text, &Block);
  for (const auto &[Found, Parts] : Groups)
    if (Parts.size() > 1)
      add(StatementKind::Simple, Id, Found, Parts);
    else if (labeledBy(Parts.front()))
      add(StatementKind::Label, Id, Found, Parts);
    else
      addStatement(Parts.front(), Id, Found);
  Statements[Id].AfterLast = Statements.size();
  return true;
}

void StatementTree::addStatement(const Stmt *S, StatementId Parent,
                                 Extent Text) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S);
      Block && addBlock(*Block, Parent, Text))
    return;

  auto [Kind, Children] = structureOf(S);
  SmallVector<Extent, 2> Extents;
  for (const Stmt *&Child : Children) {
    Child = withoutPragmas(Child);
    const std::optional<Extent> Found = extentOf(Child);
    if (!Found || Found->Begin <= Text.Begin || Found->End > Text.End ||
        (!Extents.empty() && Found->Begin < Extents.back().End) ||
        (Child->getBeginLoc().isMacroID() &&
         !Lexer::isAtStartOfMacroExpansion(Child->getBeginLoc(), Owner.SM,
                                           Owner.AST.getLangOpts()))) {
      add(StatementKind::Simple, Parent, Text, S);
      return;
    }
    Extents.push_back(*Found);
  }

  const StatementId Id = add(Kind, Parent, Text, S);
  if (Kind == StatementKind::Loop && !IsInDiscardedBranch) {
    const std::optional<CountingLoop> Counting = asCountingLoop(S);
    const auto *Test =
        Counting ? cast<BinaryOperator>(cast<ForStmt>(S)->getCond()) : nullptr;
    const bool HasOtherOperator =
        Test && Owner.PP.isConfigured(Test->getOperatorLoc());
    // No unsigned bound is less than zero.
    const bool AdmitsZero =
        Counting && Counting->IsInclusive &&
        !Heads(Owner.PP, Owner.Choices).mayCompareOtherwise(*Test) &&
        Counting->Bound->getType()->isUnsignedIntegerType() &&
        evaluate(Owner.AST, Counting->First) == 0 &&
        !Owner.Choices.varies(*Counting->First);
    Statements[Id].RunsOnce =
        isa<DoStmt>(S) || AdmitsZero ||
        (tripCount(Owner.AST, S).value_or(0) > 0 && !HasOtherOperator &&
         !(Counting && (Owner.Choices.varies(*Counting->First) ||
                        Owner.Choices.varies(*Counting->Bound))));
    if (!HasOtherOperator)
      Statements[Id].Bound = boundOf(S);
  }
  for (const Stmt *Head : S->children())
    if (Kind != StatementKind::Simple && !is_contained(Children, Head))
      addDeclarations(Statements[Id], Head);
  const auto *If = dyn_cast<IfStmt>(S);
  for (const auto [Child, Found] : zip(Children, Extents)) {
    const bool IsDiscarded = If && WrittenIfs.contains(If->getIfLoc()) &&
                             none_of(S->children(), [&](const Stmt *Own) {
                               return Own && withoutPragmas(Own) == Child;
                             });
    if (IsDiscarded)
      Discarded.emplace_back(Statements.size(), If->getCond());
    const SaveAndRestore Nested(IsInDiscardedBranch,
                                IsInDiscardedBranch || IsDiscarded);
    addStatement(Child, Id, Found);
  }
  Statements[Id].AfterLast = Statements.size();
}

StatementId StatementTree::at(uint32_t Offset) const {
  StatementId Id =
      partition_point(Statements,
                      [&](const Statement &S) { return S.Begin <= Offset; }) -
      Statements.begin() - 1;
  while (Id != 0 && Statements[Id].End <= Offset)
    Id = Statements[Id].Parent;
  return Id;
}

StatementId StatementTree::findLabel(StringRef Name) const {
  for (auto [Id, Parts] : enumerate(Nodes))
    if (const auto *Label = dyn_cast<LabelStmt>(Parts.front());
        Label && Label->getName() == Name)
      return Id;
  return NoId;
}

void StatementTree::addInactiveNames() {
  for (const MacroUse &Use :
       Owner.PP.macroUses(File, Statements[0].Begin, Statements[0].End)) {
    std::vector<std::string> &Names = Statements[at(Use.Offset)].InactiveNames;
    for (const Token &T : Use.Macro->tokens())
      if (T.is(tok::identifier) &&
          !is_contained(Use.Macro->params(), T.getIdentifierInfo()) &&
          !is_contained(Names, T.getIdentifierInfo()->getName()))
        Names.emplace_back(T.getIdentifierInfo()->getName());
    for (const Words &Other :
         Owner.PP.otherDefinitions(Use.Name->getName(), {}))
      for (const StringRef Word : Owner.PP.expand(Other))
        if (Owner.PP.isIdentifier(Word) && !is_contained(Names, Word))
          Names.emplace_back(Word);
  }
}

} // namespace gsohc
