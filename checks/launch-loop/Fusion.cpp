//===- Fusion.cpp - Whether a loop of launches can run on the device ------===//

#include "checks/launch-loop/Fusion.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/device/KernelEvents.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// How many helpers deep an error check is read.
constexpr unsigned MaxCheckDepth = 4;
/// A kernel with more static shared memory does not compile.
constexpr uint64_t MaxSharedBytes = 48 << 10;

class Planner {
public:
  Planner(const UserCode &Code, const StepLoop &Steps, const FunctionDecl &Host)
      : Code(Code), Steps(Steps), Host(Host) {}

  Expected<Fusion> run();

private:
  Error checkHost() const;
  Error checkShape() const;
  Error checkKernel(const FunctionDecl &Kernel);
  bool isMovableText() const;
  bool isKnownAhead(const Expr &E) const;
  bool isDeclaredInLoop(const Decl &D) const;

  /// Each says whether the device would do just what the host does.
  bool copyStatement(const Stmt *S, const Stmt *Parent);
  bool copyExpression(const Expr *E);
  bool copyName(const ValueDecl &Name);
  bool canDrop(const Stmt &Check) const;
  bool isFreshStatus(const Expr &Status) const;

  const UserCode &Code;
  const StepLoop &Steps;
  const FunctionDecl &Host;
  Fusion Result;
  SmallPtrSet<const Decl *, 8> Copied;
  uint64_t SharedBytes = 0;
};

} // namespace

/// Whether a kernel can be given the type, wherever that kernel stands.
static bool isNameable(QualType T) {
  while (T->isPointerType())
    T = T->getPointeeType();
  const TagDecl *Tag = T->getAsTagDecl();
  return Tag ? Tag->getDeclContext()->isFileContext() &&
                   Tag->hasNameForLinkage()
             : T->isBuiltinType();
}

/// Whether the way it is written means the same outside of its function.
static bool isWrittenGlobally(QualType T) {
  while (isa<clang::PointerType>(T))
    T = T->getPointeeType();
  if (const auto *Alias = dyn_cast<TypedefType>(namedType(T)))
    return Alias->getDecl()
        ->getDeclContext()
        ->getRedeclContext()
        ->isFileContext();
  return isa<BuiltinType, AutoType, UsingType, TagType>(namedType(T)) &&
         isNameable(T);
}

bool Planner::isDeclaredInLoop(const Decl &D) const {
  return Code.SM.isPointWithin(D.getLocation(), Steps.Loop->getBeginLoc(),
                               Steps.Loop->getEndLoc());
}

bool Planner::copyName(const ValueDecl &Name) {
  if (isDeclaredInLoop(Name))
    return Copied.contains(&Name);
  const QualType T = Name.getType();
  const auto *Variable = dyn_cast<VarDecl>(&Name);
  if (Name.getDeclContext()->getRedeclContext()->isFileContext() && Variable &&
      T->isIntegerType() && Variable->isUsableInConstantExpressions(Code.AST) &&
      !Code.PP.isSetInInactiveText(Name.getName()))
    return true;
  if (const auto *Constant = dyn_cast<EnumConstantDecl>(&Name))
    return cast<Decl>(Constant->getDeclContext())
        ->getDeclContext()
        ->isFileContext();
  if (!isa<VarDecl, FieldDecl>(Name) || Name.hasAttrs() || !isNameable(T) ||
      isStatus(T) || T.isVolatileQualified() ||
      !T.isTriviallyCopyableType(Code.AST) ||
      (T->isRecordType() && !T.isPODType(Code.AST)) ||
      any_of(Result.Captures, [&](const ValueDecl *Other) {
        return Other != &Name && Other->getName() == Name.getName();
      }))
    return false;
  Result.Captures.insert(&Name);
  return true;
}

/// The host and the device may round floating-point arithmetic differently.
bool Planner::copyExpression(const Expr *E) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return !Reference->hasQualifier() && copyName(*Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    if (Member->isImplicitAccess())
      return !Member->hasQualifier() && copyName(*Member->getMemberDecl());
    return !Member->isArrow() && isa<FieldDecl>(Member->getMemberDecl()) &&
           Member->getMemberDecl()->getAccess() == AS_public &&
           !E->getType()->isArrayType() && !E->getType()->isReferenceType() &&
           copyExpression(Member->getBase());
  }
  auto IsFloating = [](const Stmt *S) {
    return cast<Expr>(S)->getType()->isFloatingType();
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isPtrMemOp() ||
        (Binary->getOpcode() != BO_Assign && any_of(E->children(), IsFloating)))
      return false;
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (is_contained({UO_Deref, UO_AddrOf}, Unary->getOpcode()) ||
        (IsFloating(E) && Unary->getOpcode() != UO_Minus))
      return false;
  } else if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    const auto *Written = dyn_cast<ExplicitCastExpr>(E);
    if (Cast->getCastKind() == CK_FloatingToIntegral ||
        (Written && !isWrittenGlobally(Written->getTypeAsWritten())))
      return false;
  } else if (const auto *Copy = dyn_cast<CXXConstructExpr>(E)) {
    if (!Copy->getConstructor()->isTrivial() || Copy->getNumArgs() != 1)
      return false;
  } else if (!isa<ParenExpr, ConditionalOperator, ConstantExpr, IntegerLiteral,
                  FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
                  CXXNullPtrLiteralExpr, GNUNullExpr>(E)) {
    return false;
  }
  return !E->getType()->isSpecificBuiltinType(BuiltinType::LongDouble) &&
         all_of(E->children(), [&](const Stmt *Child) {
           return copyExpression(cast<Expr>(Child));
         });
}

static bool testsForFailure(const IfStmt &If, const ASTContext &AST) {
  const Expr *Test = bare(If.getCond());
  if (const auto *Compare = dyn_cast<BinaryOperator>(Test);
      Compare && Compare->getOpcode() == BO_NE) {
    if (constantOf(Compare->getRHS(), AST) == 0)
      Test = bare(Compare->getLHS());
    else if (constantOf(Compare->getLHS(), AST) == 0)
      Test = bare(Compare->getRHS());
  }
  return isStatus(Test->getType()) && !If.getElse() && !If.getInit();
}

/// Whether the user's function may set more than its own variables.
static bool mayAssign(const UserCode &Code, const FunctionDecl *Callee,
                      unsigned Depth = 0) {
  const FunctionDecl *Defined = Code.definition(Callee);
  return !Defined || Depth == MaxCheckDepth ||
         contains<Stmt>(Defined->getBody(), [&](const Stmt &S) {
           if (const Expr *Target = targetOf(S)) {
             const auto *Set = dyn_cast_if_present<VarDecl>(namedBy(Target));
             return !Set || !Set->hasLocalStorage() ||
                    Set->getType()->isReferenceType();
           }
           const FunctionDecl *Inner = calleeOf(S);
           return isa<CallExpr>(S) && !(Inner && Code.isLibrary(*Inner)) &&
                  mayAssign(Code, Inner, Depth + 1);
         });
}

/// Whether a status is success for as long as the loop's launches succeed.
bool Planner::isFreshStatus(const Expr &Status) const {
  if (isa<CallExpr>(Status))
    return Code.api(calleeOf(Status));
  if (const ValueDecl *Name = namedBy(&Status))
    return isDeclaredInLoop(*Name) || isSetBeforeUse(*Steps.Loop, *Name);
  if (const std::optional<int64_t> Value = constantOf(&Status, Code.AST))
    return Value == 0;
  return isa<ParenExpr, ImplicitCastExpr, BinaryOperator>(Status);
}

/// While nothing fails, a check must have no bearing on the loop.
bool Planner::canDrop(const Stmt &Check) const {
  if (const auto *If = dyn_cast<IfStmt>(&Check)) {
    const DeclStmt *Declared = If->getConditionVariableDeclStmt();
    return testsForFailure(*If, Code.AST) && canDrop(*If->getCond()) &&
           (!Declared || canDrop(*Declared));
  }
  if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, CXXThrowExpr>(Check))
    return false;
  if (const auto *E = dyn_cast<Expr>(&Check);
      E && isStatus(E->getType()) && !isFreshStatus(*E))
    return false;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Check);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return false;
  if (const auto *Call = dyn_cast<CallExpr>(&Check);
      Call && !Code.api(calleeOf(Check)) &&
      (operandsOf(*Call).Object || mayAssign(Code, calleeOf(Check))))
    return false;
  return all_of(Check.children(),
                [&](const Stmt *Child) { return !Child || canDrop(*Child); });
}

bool Planner::copyStatement(const Stmt *S, const Stmt *Parent) {
  if (!S || isa<NullStmt, BreakStmt, ContinueStmt>(S))
    return true;
  auto IsBody = [&] {
    const auto *If = dyn_cast<IfStmt>(Parent);
    return isa<CompoundStmt>(Parent) || S == partsOf(*Parent).Body ||
           (If && (S == If->getThen() || S == If->getElse()));
  };
  const auto *E = dyn_cast<Expr>(S);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  const bool IsCheck =
      (!isa<CompoundStmt>(S) || S->getBeginLoc().isMacroID()) &&
      isErrorCheck(Code, *S);
  if (IsCheck || (Call && (isa<CUDAKernelCallExpr>(Call) || isSwap(*Call)))) {
    const std::optional<TextRange> Text = Code.statementRange(*S);
    if (!Text || !Parent || !IsBody())
      return false;
    Result.Specials.push_back({IsCheck ? S : Call, Parent, *Text});
    if (IsCheck)
      return isa<CompoundStmt>(Parent) && canDrop(*S);
    // The host skips a launch, and with it what its arguments assign.
    return !Call->getBeginLoc().isMacroID() && !Call->getEndLoc().isMacroID() &&
           !contains<Stmt>(Call, targetOf) &&
           all_of(Call->arguments(), [&](const Expr *Argument) {
             return (!isSwap(*Call) ||
                     (namedBy(Argument) &&
                      Code.range(Argument->getSourceRange()))) &&
                    copyExpression(Argument);
           });
  }
  if (E)
    return copyExpression(E);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return all_of(Declaration->decls(), [&](const Decl *D) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      Copied.insert(D);
      return Variable && Variable->hasLocalStorage() &&
             !Variable->isConstexpr() && Variable->getType()->isScalarType() &&
             isWrittenGlobally(Variable->getType()) &&
             (!Variable->getInit() || copyExpression(Variable->getInit()));
    });
  return isa<CompoundStmt, ForStmt, WhileStmt, DoStmt, IfStmt>(S) &&
         all_of(S->children(),
                [&](const Stmt *Child) { return copyStatement(Child, S); });
}

/// Whether it can be evaluated ahead of the loop, even one that never runs.
bool Planner::isKnownAhead(const Expr &E) const {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
    return !isDeclaredInLoop(*Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return !Member->isArrow() || isa<CXXThisExpr>(bare(Member->getBase()));
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E);
      Binary && is_contained({BO_Div, BO_Rem}, Binary->getOpcode()))
    return knownValueOf(Binary->getRHS(), Code.AST) > 0;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_Deref)
    return false;
  return !targetOf(E) && !isa<CallExpr, ArraySubscriptExpr>(E);
}

Error Planner::checkShape() const {
  const CUDAKernelCallExpr &First = *Steps.Launches.front().Call;
  const CallExpr &Shape = *First.getConfig();
  if (Steps.ShapeVaries || any_of(Steps.Launches, [&](const StepLaunch &Other) {
        return !isSame(Other.Call->getConfig(), &Shape, Code.AST);
      }))
    return createStringError("the launches differ in their shape");
  for (const Expr *Part : Shape.arguments())
    if (!isa<CXXDefaultArgExpr>(Part) && !Code.range(Part->getSourceRange()))
      return createStringError("a macro holds the launch");
  for (const Expr *Part : Shape.arguments())
    if (contains<Expr>(Part, [&](const Expr &E) { return !isKnownAhead(E); }))
      return createStringError(
          "the shape cannot be computed ahead of the loop");
  // cuda-default-stream may add one, and would reach the fallback alone.
  if (omitsStream(First) && contains<Expr>(Host.getBody(), [](const Expr &E) {
        return isStream(E.getType()) && namedBy(&E);
      }))
    return createStringError(
        "the launches name no stream, in a function that uses one");
  return Error::success();
}

/// Whether a declaration can be put in front of the function's.
static bool startsFreely(const UserCode &Code, const FunctionDecl &Function) {
  const SourceLocation Begin = Code.SM.getExpansionLoc(Function.getBeginLoc());
  const DeclContext *Scope = Function.getLexicalDeclContext();
  if (!Code.SM.isWrittenInMainFile(Begin) || !Scope->isFileContext() ||
      Function.getBody()->getBeginLoc().isMacroID() ||
      Function.getBody()->getEndLoc().isMacroID() ||
      !Scope->Equals(Function.getEnclosingNamespaceContext()))
    return false;
  const std::vector<RawToken> Ahead =
      Code.PP.lex(Code.SM.getMainFileID(), 0, Code.SM.getFileOffset(Begin));
  return Ahead.empty() || is_contained({";", "{", "}"}, Ahead.back().Word) ||
         (Ahead.back().Word == "#" &&
          !is_contained(Ahead.back().Directive, "pragma"));
}

static bool hasDirective(const UserCode &Code, SourceLocation Begin,
                         SourceLocation End) {
  auto OffsetOf = [&](SourceLocation Where) {
    return Code.SM.getFileOffset(Code.SM.getExpansionLoc(Where));
  };
  return any_of(
      Code.PP.lex(Code.SM.getMainFileID(), OffsetOf(Begin), OffsetOf(End)),
      [](const RawToken &Token) { return Token.Word == "#"; });
}

/// Whether the loop's text means the same ahead of its function, in all builds.
bool Planner::isMovableText() const {
  const std::optional<TextRange> Loop = Code.statementRange(*Steps.Loop);
  if (!Loop || Steps.Loop->getBeginLoc().isMacroID() ||
      hasDirective(Code, Steps.Loop->getBeginLoc(), Steps.Loop->getEndLoc()) ||
      !Code.inactiveText(Steps.Loop->getSourceRange()).empty())
    return false;
  const std::vector<RawToken> Ahead = Code.PP.lex(
      Code.SM.getMainFileID(),
      Code.SM.getFileOffset(Code.SM.getExpansionLoc(Host.getBeginLoc())),
      Loop->Begin);
  int Depth = 0;
  bool FollowsPragma = false;
  for (const RawToken &Token : Ahead) {
    const StringRef Name = Token.Directive.empty() ? "" : Token.Directive[0];
    FollowsPragma = !Name.empty() && (FollowsPragma || Name == "pragma");
    Depth += Name.starts_with("if") - (Name == "endif");
    if (Depth < 0 || is_contained({"define", "undef", "include"}, Name) ||
        is_contained(Token.Directive, "pop_macro"))
      return false;
  }
  // A pragma has to stay in front of its loop.
  return Depth == 0 && !Ahead.empty() && !FollowsPragma;
}

Error Planner::checkHost() const {
  const Stmt *Body = Host.getBody();
  if (Host.isTemplateInstantiation())
    return createStringError("the loop is in a template");
  if (runsOnDevice(Host) || !startsFreely(Code, Host))
    return createStringError("no kernel can stand ahead of this function");
  if (!isMovableText())
    return createStringError("the preprocessor has a part in the loop");
  const bool IsInBlock = contains<CompoundStmt>(Body, [&](const auto &Block) {
    return is_contained(Block.body(), Steps.Loop) &&
           none_of(Block.body(), IsaPred<SwitchCase>);
  });
  if (!IsInBlock || containsAny<LabelStmt>(Body))
    return createStringError("no variable can be declared ahead of the loop");
  if (contains<DeclStmt>(Body, [](const DeclStmt &S) {
        return any_of(
            S.decls(),
            IsaPred<UsingDirectiveDecl, BaseUsingDecl, NamespaceAliasDecl>);
      }))
    return createStringError(
        "names may mean something else outside this function");
  return Error::success();
}

Error Planner::checkKernel(const FunctionDecl &Kernel) {
  auto Refuse = [&](const Twine &Why) {
    return createStringError("'" + Kernel.getNameAsString() + "' " + Why);
  };
  const auto *Body = cast<CompoundStmt>(Kernel.getBody());
  if (Kernel.getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return Refuse("is a template");
  const DeclContext *Scope = Kernel.getDeclContext();
  while (isa<NamespaceDecl>(Scope) &&
         cast<NamespaceDecl>(Scope)->isAnonymousNamespace())
    Scope = Scope->getParent();
  if (!startsFreely(Code, Kernel) || !Scope->Encloses(Host.getDeclContext()) ||
      !Code.SM.isBeforeInTranslationUnit(Body->getEndLoc(), Host.getBeginLoc()))
    return Refuse("is not defined above, in this file and namespace");
  if (!all_of(Kernel.attrs(), IsaPred<CUDAGlobalAttr, CUDALaunchBoundsAttr>) ||
      hasDirective(Code, Kernel.getBeginLoc(), Body->getBeginLoc()) ||
      any_of(Kernel.parameters(), [&](const ParmVarDecl *Parameter) {
        return Parameter->hasAttrs() || !Parameter->getIdentifier() ||
               Parameter->hasDefaultArg() ||
               !Parameter->getType().isTriviallyCopyableType(Code.AST) ||
               !Code.range(Parameter->getSourceRange());
      }))
    return Refuse("has a declaration that a device function cannot share");
  if (contains<ReturnStmt>(Body, [&](const ReturnStmt &Return) {
        return &Return != Body->body_back();
      }))
    return Refuse("returns early");
  if (contains<PredefinedExpr>(Body, [&](const PredefinedExpr &Name) {
        return !Code.SM.isInSystemMacro(Name.getLocation());
      }))
    return Refuse("uses its own name");

  const KernelEvents Traced = traceDeviceCode(Code, Kernel);
  if (!Traced.IsComplete || Traced.HasUnseenCode)
    return Refuse("runs code that cannot be seen");
  if (Traced.MayReadStaleData)
    return Refuse("may read through a cache that only a launch refreshes");
  if (any_of(Traced.Events, [](const Event &E) {
        return E.Kind == Event::GridBarrier || (E.Spin && E.IsStrong);
      }))
    return Refuse("waits for other blocks");
  for (const VarDecl *Shared : Traced.SharedVariables)
    SharedBytes += sizeOf(Code.AST, Shared->getType()) +
                   Code.AST.getDeclAlign(Shared).getQuantity();
  if (Result.Kernels.size() > 1 && SharedBytes > MaxSharedBytes)
    return createStringError("the kernels' shared memory does not fit in one");
  return Error::success();
}

Expected<Fusion> Planner::run() {
  if (Error Failure = checkHost())
    return Failure;
  if (Error Failure = checkShape())
    return Failure;
  if (!copyStatement(Steps.Loop, nullptr))
    return createStringError("the loop does more than launch, swap and compute "
                             "with integers and pointers");
  for (const ValueDecl *Name : Result.Captures)
    if (const auto *Variable = dyn_cast<VarDecl>(Name);
        Variable && Variable->isLocalVarDecl() && Variable->hasLocalStorage() &&
        !Variable->getInit() && !isSetBeforeUse(*Steps.Loop, *Name) &&
        !contains<DeclRefExpr>(Host.getBody(), [&](const DeclRefExpr &Use) {
          return Use.getDecl() == Name &&
                 Code.SM.isBeforeInTranslationUnit(Use.getLocation(),
                                                   Steps.Loop->getBeginLoc());
        }))
      return createStringError("'" + Name->getName() +
                               "' has no value ahead of the loop");
  for (const StepLaunch &Launch : Steps.Launches) {
    const FunctionDecl *Kernel =
        Code.definition(Launch.Call->getDirectCallee());
    if (!Kernel)
      return createStringError("a kernel's body is not visible");
    if (Result.Kernels.insert(Kernel))
      if (Error Failure = checkKernel(*Kernel))
        return Failure;
  }
  return std::move(Result);
}

Expected<Fusion> planFusion(const UserCode &Code, const StepLoop &Steps,
                            const FunctionDecl &Host) {
  return Planner(Code, Steps, Host).run();
}

} // namespace gsohc
