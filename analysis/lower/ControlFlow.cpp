//===- ControlFlow.cpp - Blocks, branches and jumps -----------------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "analysis/lower/text/Deferral.h"
#include "analysis/lower/text/LoopText.h"
#include "analysis/lower/text/Portability.h"
#include "analysis/lower/text/SoleUses.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// A longer statement is not moved to another function.
static constexpr uint32_t PortableLengthLimit = 2000;

void BodyLowering::survey(const Stmt *S, Surroundings Around) {
  S = withoutPragmas(S);
  const StatementId Id = Text->find(S);
  if (Id != NoId) {
    Around.At.Statement = Id;
    Around.At.Flags |= Text->Flags[Id];
    Sites[Id] = Around.At;
  }
  if (const auto [File, Offset] =
          Text->File.isValid()
              ? Owner.SM.getDecomposedExpansionLoc(S->getBeginLoc())
              : std::pair<FileID, unsigned>();
      File.isValid() && File == Text->File)
    Around.At.Offset = Offset;
  Surveyed[S] = Around;
  // A macro may paste a name together.
  if (const auto *Named = dyn_cast<DeclRefExpr>(S);
      Named && Named->getLocation().isMacroID() &&
      Around.At.Statement != NoId &&
      Owner.SM.isWrittenInScratchSpace(
          Owner.SM.getSpellingLoc(Named->getLocation())))
    Text->Statements[Around.At.Statement].InactiveNames.push_back(
        Named->getDecl()->getNameAsString());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    Lambdas.push_back(Lambda->getSourceRange());

  // Within a declaration or an expression, only what wraps a root passes it on.
  const bool IsWrapper = isa<FullExpr, ParenExpr>(S);
  Around.IsRoot =
      IsWrapper ? Around.IsRoot : !isa<Expr, DeclStmt, ReturnStmt>(S);

  const auto *TypeId = dyn_cast<CXXTypeidExpr>(S);
  Around.IsUnevaluated |= isa<CXXNoexceptExpr, RequiresExpr>(S) ||
                          (TypeId && !TypeId->isPotentiallyEvaluated());

  Surroundings Inner = Around;
  const Stmt *Body = loopBody(S);
  if (Body || isa<SwitchStmt>(S))
    Inner.Broken =
        Id != NoId && Text->Statements[Id].Kind != StatementKind::Simple ? Id
                                                                         : NoId;
  if (Body) {
    Inner.Continued = Inner.Broken == NoId ? NoId : Id + 1;
    const uint64_t Trips = std::clamp<uint64_t>(
        tripCount(AST, S).value_or(UnknownTripCount), 1, NoId);
    Inner.At.Weight = SaturatingMultiply<uint32_t>(Around.At.Weight, Trips);
  }
  // A library's handlers clean up and throw again.
  const auto *Try = dyn_cast<CXXTryStmt>(S);
  if (Try && !Owner.isLibrary(*Defined))
    Inner.At.Handler = HandlerLabels[S] = Out.label();

  const auto *For = dyn_cast<ForStmt>(S);
  const auto *Each = dyn_cast<CXXForRangeStmt>(S);
  for (const Stmt *Child : S->children()) {
    if (!Child || (isa<LambdaExpr>(S) && isa<CompoundStmt>(Child)))
      continue;
    const bool IsOutside =
        (Try && Child != Try->getTryBlock()) ||
        (For && Child == For->getInit()) ||
        (Each && isa<DeclStmt>(Child) && Child != Each->getLoopVarStmt());
    survey(Child, IsOutside ? Around : Inner);
  }
}

BodyLowering::Surroundings BodyLowering::surroundings(const Stmt *S) const {
  const auto It = Surveyed.find(S);
  return It == Surveyed.end() ? Surroundings{Out.site()} : It->second;
}

void BodyLowering::addParameters() {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Defined);
      Method && Method->isImplicitObjectMemberFunction()) {
    Out.addVariable("this");
    if (Method->getParent()->isLambda())
      Method->getParent()->getCaptureFields(Captures, CapturedThis);
  }
  for (const ParmVarDecl *Parameter : Defined->parameters())
    variable(*Parameter);
  Out.Code.NumParameters = Out.Code.Variables.size() - Function::FirstParameter;
}

std::optional<Function> BodyLowering::lower(const FunctionDecl &Lowered) {
  Defined = &Lowered;
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddInitializers = Options.AddImplicitDtors =
      Options.AddTemporaryDtors = true;
  Options.AddLifetime = Options.AddStaticInitBranches =
      Options.AddCXXNewAllocator = true;
  // A constant in the user's code may be another in the next build.
  Options.PruneTriviallyFalseEdges = Owner.isLibrary(Lowered);
  // What a lambda converts to has an empty body until code is generated.
  const auto *Method = dyn_cast<CXXMethodDecl>(&Lowered);
  if (isa<CoroutineBodyStmt>(Lowered.getBody()) ||
      (Method && Method->isLambdaStaticInvoker()))
    return std::nullopt;
  Graph = CFG::buildCFG(&Lowered, Lowered.getBody(), &AST, Options);
  if (!Graph)
    return std::nullopt;

  Out.Code.Where =
      Owner.position(Lowered.getBody()->getBeginLoc()).value_or(Position());
  const Site Start{.Offset = Out.Code.Where.Offset};
  Out.moveTo(Start);
  Text.emplace(Owner, Lowered);
  Sites.resize(Text->Statements.size());
  addParameters();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Defined))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      survey(Init->getInit(), {Start});
  survey(Lowered.getBody(), {Start});
  for (const auto &[Single, Written] : Graph->synthetic_stmts())
    Surveyed.insert({Single, surroundings(Written)});

  BlockLabels.resize(Graph->getNumBlockIDs());
  for (OperationId &Label : BlockLabels)
    Label = Out.label();
  lowerOtherDefinition();
  storeOwnVirtualTables();
  Out.jump(BlockLabels[Graph->getEntry().getBlockID()]);
  // The CFG is built backwards, so this order meets operands before their uses.
  for (const CFGBlock *Block : reverse(*Graph))
    if (Block != &Graph->getExit())
      lowerBlock(*Block);
  return finish(lowerExit());
}

void BodyLowering::lowerBlock(const CFGBlock &Block) {
  Out.place(BlockLabels[Block.getBlockID()]);
  Returning.reset();
  // These edges must be seen to enter or leave a statement.
  for (const Stmt *Anchor : {Block.getLabel(), Block.getLoopTarget()})
    if (Anchor) {
      moveTo(Anchor);
      Out.emit(OperationKind::Compute);
    }
  for (const CFGElement &Element : Block)
    lowerElement(Element);
  lowerTerminator(Block);
}

void BodyLowering::lowerElement(const CFGElement &Element) {
  if (const auto Plain = Element.getAs<CFGStmt>()) {
    lowerStatement(*Plain->getStmt());
  } else if (const auto Init = Element.getAs<CFGInitializer>()) {
    moveTo(Init->getInitializer()->getInit());
    initializeMember(*Init->getInitializer());
    endFullExpression();
  } else if (const auto New = Element.getAs<CFGNewAllocator>()) {
    moveTo(New->getAllocatorExpr());
    allocate(*New->getAllocatorExpr());
  } else if (const auto Automatic = Element.getAs<CFGAutomaticObjDtor>()) {
    moveTo(Automatic->getTriggerStmt());
    destroyVariable(*Automatic->getVarDecl());
  } else if (const auto Ended = Element.getAs<CFGLifetimeEnds>()) {
    moveTo(Ended->getTriggerStmt());
    endLifetime(*Ended->getVarDecl());
  } else if (const auto Bound = Element.getAs<CFGTemporaryDtor>()) {
    moveTo(Bound->getBindTemporaryExpr());
    destroyTemporary(*Bound->getBindTemporaryExpr());
  } else if (const auto Cleanup = Element.getAs<CFGCleanupFunction>()) {
    Owner.addUnseenCaller(*Cleanup->getFunctionDecl());
    Out.emit(OperationKind::Unknown,
             {{Role::Captured, variable(*Cleanup->getVarDecl())}});
  }
}

void BodyLowering::lowerStatement(const Stmt &S) {
  const Surroundings Around = surroundings(&S);
  // Defaults are lowered by their users, which know what `this` is.
  if (Around.IsUnevaluated || isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(S))
    return;
  Out.moveTo(Around.At);
  if (const auto *E = dyn_cast<Expr>(&S)) {
    valueOf(E);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(&S)) {
    if (const auto *Declared = dyn_cast<VarDecl>(Declaration->getSingleDecl()))
      declare(*Declared);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    lowerReturn(*Return);
  } else if (const auto *Catch = dyn_cast<CXXCatchStmt>(&S)) {
    if (const VarDecl *Caught = Catch->getExceptionDecl())
      Out.store(variable(*Caught), sizeOf(AST, Caught->getType()),
                Out.value(ValueKind::Foreign));
  } else if (isa<AsmStmt>(S)) {
    opaque(S, OperationKind::Unknown);
  }
  if (Around.IsRoot)
    endFullExpression();
}

void BodyLowering::lowerReturn(const ReturnStmt &Return) {
  const Expr *Result = Return.getRetValue();
  Returning = {&Return, Result && Defined->isMain() ? valueOf(Result) : NoId};
  if (Result && Heads(Owner.PP, Owner.Choices).mayReturnReference(*Defined))
    bindElsewhere(*Result);
  if (Result && !Defined->isMain() && !Defined->getReturnType()->isVoidType())
    initialize(Out.loadPointer(Out.address(Function::ResultVariable)),
               Defined->getReturnType(), Result);
}

ValueId BodyLowering::conditionOf(const CFGBlock &Block) {
  const auto *Condition = dyn_cast_if_present<Expr>(
      Block.getTerminatorCondition(/*StripParens=*/true));
  if (!Condition || !Block.getTerminator().isStmtBranch() ||
      isa<DeclStmt>(Block.getTerminatorStmt()))
    return Out.number();
  if (const auto *Each = dyn_cast<CXXForRangeStmt>(Block.getTerminatorStmt()))
    Condition = Each->getCond();
  // The other operands of `&&` and `||` have branched already.
  for (const BinaryOperator *Logical;
       (Logical = dyn_cast<BinaryOperator>(Condition)) &&
       Logical->isLogicalOp() && !Values.contains(Logical);)
    Condition = Logical->getRHS()->IgnoreParens();
  moveTo(Condition);
  return isa<SwitchStmt>(Block.getTerminatorStmt())
             ? derived(valueOf(Condition))
             : valueOf(Condition);
}

void BodyLowering::lowerHandlers(const CFGBlock &Dispatch) {
  if (const auto It = HandlerLabels.find(Dispatch.getTerminatorStmt());
      It != HandlerLabels.end())
    Out.place(It->second);
  // This stands for the destructors that unwinding runs.
  Out.emit(OperationKind::Signal);
  SmallVector<OperationId> Targets;
  OperationId Uncaught = NoId;
  for (const CFGBlock *Next : Dispatch.succs())
    if (Next && isa_and_present<CXXCatchStmt>(Next->getLabel()))
      Targets.push_back(BlockLabels[Next->getBlockID()]);
    else
      Targets.push_back(Uncaught = Out.label());
  Out.branch(Out.number(), Targets);
  if (Uncaught != NoId) {
    Out.place(Uncaught);
    Out.emit(OperationKind::Throw);
  }
}

/// A library passes constants to select an action, as `std::function` does to
/// its manager. A test for each case lets the points-to analysis follow them.
bool BodyLowering::lowerCases(const SwitchStmt &Switch, const CFGBlock &Block) {
  SmallVector<const CFGBlock *> Cases;
  copy_if(Block.succs(), std::back_inserter(Cases),
          [](const CFGBlock *Next) { return Next; });
  SmallVector<int64_t> Numbers;
  for (const CFGBlock *Next : drop_end(Cases)) {
    const auto *Case = dyn_cast_if_present<CaseStmt>(Next->getLabel());
    if (!Case || Case->caseStmtIsGNURange())
      return false;
    const APSInt Number = Case->getLHS()->EvaluateKnownConstInt(AST);
    if (!Number.isIntN(CHAR_BIT - 1))
      return false;
    Numbers.push_back(Number.getExtValue());
  }
  const ValueId Tested = valueOf(Switch.getCond());
  endFullExpression();
  for (const auto [Number, Case] : zip(Numbers, Cases)) {
    const OperationId Otherwise = Out.label();
    Out.branch(Out.value(ValueKind::Sum, Tested, Out.constant(-Number)),
               {Otherwise, BlockLabels[Case->getBlockID()]});
    Out.place(Otherwise);
  }
  Out.jump(BlockLabels[Cases.back()->getBlockID()]);
  return true;
}

void BodyLowering::lowerTerminator(const CFGBlock &Block) {
  const Stmt *Terminator =
      Returning ? Returning->first : Block.getTerminatorStmt();
  if (Terminator)
    moveTo(Terminator);
  if (isa_and_present<CXXTryStmt>(Terminator))
    return lowerHandlers(Block);

  SmallVector<OperationId, 2> Targets;
  for (const CFGBlock *Next : Block.succs())
    if (Next)
      Targets.push_back(BlockLabels[Next->getBlockID()]);
  if (Targets.empty() || Block.hasNoReturnElement()) {
    Out.emit(OperationKind::Exit);
    return;
  }

  if (isa_and_present<BreakStmt, ContinueStmt>(Terminator)) {
    const Surroundings Around = surroundings(Terminator);
    if (const StatementId Left =
            isa<BreakStmt>(Terminator) ? Around.Broken : Around.Continued;
        Left != NoId)
      Out.emit(OperationKind::Jump, {}, OperationFlag::None, Left);
  } else if (isa_and_present<ReturnStmt, GotoStmt, IndirectGotoStmt>(
                 Terminator) &&
             !Owner.isLibrary(*Defined)) {
    Out.emit(OperationKind::Jump, {}, OperationFlag::None, NoId);
  }
  if (Returning && Returning->second != NoId) {
    Out.emit(OperationKind::Exit, {{Role::Tested, Returning->second}});
    return;
  }
  if (Targets.size() == 1)
    return Out.jump(Targets.front());

  if (const auto *Switch = dyn_cast_if_present<SwitchStmt>(Terminator);
      Switch && Owner.isLibrary(*Defined) && lowerCases(*Switch, Block))
    return;

  const ValueId Tested = conditionOf(Block);
  if (isa_and_present<IfStmt, SwitchStmt, WhileStmt, ForStmt, DoStmt>(
          Terminator))
    endFullExpression();
  // `do ... while (0)` and `while (true)` are forms, not conditions.
  const auto *Condition =
      dyn_cast_if_present<Expr>(Block.getTerminatorCondition());
  if (const std::optional<int64_t> Known = Out.asConstant(Tested);
      Known && loopBody(Terminator) &&
      (*Known != 0 || isa<DoStmt>(Terminator)) &&
      isa<IntegerLiteral, CXXBoolLiteralExpr>(Condition->IgnoreParenImpCasts()))
    return Out.jump(Targets[*Known == 0]);
  Out.branch(Tested, Targets);
}

OperationId BodyLowering::lowerExit() {
  Out.place(BlockLabels[Graph->getExit().getBlockID()]);
  Out.moveTo({.Offset = Text->Statements.empty()
                            ? Out.Code.Where.Offset
                            : Text->Statements[0].End - 1});
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Defined))
    destroyMembers(*Destructor->getParent());
  if (Defined->isMain())
    Out.emit(OperationKind::Exit, {{Role::Tested, Out.constant(0)}});
  Operands Ending;
  for (const ValueId Block : StackBlocks)
    Ending.push_back({Role::Released, Block});
  for (const VariableId Id : seq(Out.Code.NumParameters))
    Ending.push_back(
        {Role::Released, Out.address(Function::FirstParameter + Id)});
  return Out.emit(OperationKind::Return, std::move(Ending));
}

static bool isRestricted(const Decl *Local) {
  return isa<VarDecl>(Local) &&
         anyPart(cast<VarDecl>(Local)->getType(),
                 [](QualType Part) { return Part.isRestrictQualified(); });
}

void BodyLowering::describeText() {
  Function &Code = Out.Code;
  raw_string_ostream Scope(Code.Scope);
  Defined->printNestedNameSpecifier(Scope);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Defined);
      Method && Method->isImplicitObjectMemberFunction() &&
      !Method->getParent()->isLambda())
    Code.ThisType = Method->getThisType().getCanonicalType().getAsString();
  Code.FilesSeen = Owner.filesBefore(Defined->getBody()->getBeginLoc());
  for (const DeclContext *Up = Defined; Up; Up = Up->getParent())
    Code.IsTemplate |= isa<FunctionDecl>(Up) &&
                       cast<FunctionDecl>(Up)->isTemplateInstantiation();
  if (const FunctionTemplateDecl *Template = Defined->getPrimaryTemplate())
    for (const TemplateDecl *Redeclared : Template->redecls())
      for (const NamedDecl *Parameter : *Redeclared->getTemplateParameters())
        if (Parameter->getIdentifier())
          Code.Statements[0].Declares.emplace_back(Parameter->getName());
  Code.AcceptsCalls =
      !Defined->isConstexpr() && !runsOnDevice(*Defined) &&
      !Defined->hasAttr<PureAttr>() && !Defined->hasAttr<ConstAttr>() &&
      none_of(Defined->parameters(), isRestricted) &&
      none_of(Defined->decls(), isRestricted) &&
      !Heads(Owner.PP, Owner.Choices)
           .maySpecify(*Defined, {"attribute", "consteval", "constexpr",
                                  "device", "pure", "restrict"});

  Code.Streams = givenStreams(*Defined);
  Code.SoleUses = findSoleUses(Owner, *Defined);
  Code.Discards = findDiscards(*Defined);
  const auto *Method = dyn_cast<CXXMethodDecl>(Defined);
  Code.IsMethod = Method;
  if (!Defined->isExternallyVisible() && !Code.IsTemplate &&
      (Method ? !Method->isVirtual() && !Method->getParent()->isLambda()
              : !Defined->hasAttr<UnusedAttr>()) &&
      (!Defined->isInlined() || Code.Where.File == Unit::MainFile))
    if (const std::optional<Position> Begin =
            Owner.position(Defined->getBeginLoc()))
      Code.WarnsIfUnused = Begin->Offset;

  describeLoops(Owner, *Defined, *Text, Locals, Code);
  // The condition of a `while` loop is not the same once the loop has ended.
  for (auto [S, Nodes] : zip(Code.Statements, Text->Nodes))
    if (S.Bound) {
      const auto *For = dyn_cast<ForStmt>(Nodes.front());
      S.Bound->Value =
          For ? valueOf(cast<BinaryOperator>(For->getCond())->getRHS())
              : Out.number();
    }

  for (const Operation &Op : Code.Operations)
    if (Op.Statement != NoId &&
        (Op.Kind == OperationKind::Call || Op.Kind == OperationKind::Clock) &&
        !Code.Statements[Op.Statement].Deferred)
      Code.Statements[Op.Statement].Deferred =
          findDeferrable(Owner, *Text, Op.Statement);

  BitVector MayBlock(Code.Statements.size());
  for (const Operation &Op : Code.Operations)
    if (Op.Kind == OperationKind::Call || Op.Kind == OperationKind::LastError ||
        Op.blocks())
      for (StatementId Id = Op.Statement; Id != NoId && !MayBlock[Id];
           Id = Code.Statements[Id].Parent)
        MayBlock.set(Id);
  if (any_of(Code.Statements,
             [](const Statement &S) { return is_contained(S.Declares, ""); }))
    return;
  for (const StatementId Id : MayBlock.set_bits())
    if (Statement &S = Code.Statements[Id];
        Id != 0 && S.End - S.Begin < PortableLengthLimit)
      S.Portable = findPortability(Owner, *Defined, *Text, Id, Locals);
}

Function BodyLowering::finish(OperationId Return) {
  const bool IsOutlined = Text && !Text->Statements.empty();
  Out.resolveLabels();
  if (Defined)
    addRegionSettings();
  if (IsOutlined) {
    markStreamsAtHand();
    orderErrnoWriters();
    Detours Ways(Out, *Text,
                 Out.Code.Operations[BlockLabels[Graph->getExit().getBlockID()]]
                     .Targets.front());
    lowerInactiveText(Ways);
    Out.Code.Statements = Text->Statements;
    Ways.build(Sites);
    for (Operation &Op : Out.Code.Operations)
      if (Op.Statement != NoId)
        Op.Flags |= Text->Flags[Op.Statement];
    describeText();
  }
  const std::vector<OperationId> Numbers = Out.finish(Return);
  for (const auto &[Id, Callee, Name] : DirectCalls)
    if (Numbers[Id] != NoId)
      Owner.addCall(*Callee, Name);
  reportAddresses();
  return std::move(Out.Code);
}

Function BodyLowering::finishInitializers() {
  return finish(Out.emit(OperationKind::Return));
}

} // namespace gsohc
