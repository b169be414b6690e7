//===- Fusion.cpp - Whether a loop of launches can run on the device ------===//

#include "analysis/lower/fusion/Fusion.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// A kernel with more static shared memory does not compile.
constexpr uint64_t MaxSharedBytes = 48 << 10;

class Planner {
public:
  Planner(KernelReader &Reader, const Stmt &Loop, const FunctionDecl &Host)
      : Reader(Reader), Code(Reader.Code), Loop(Loop), Host(Host) {}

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
  bool copyOrDrop(const Stmt *S, const CompoundStmt &Parent);

  KernelReader &Reader;
  const UserCode &Code;
  const Stmt &Loop;
  const FunctionDecl &Host;
  Fusion Result;
  SmallPtrSet<const Decl *, 8> Copied;
  uint64_t SharedBytes = 0;
};

} // namespace

bool isSwap(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->isInStdNamespace() && plainName(*Callee) == "swap" &&
         Call->getNumArgs() == 2;
}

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
  return Code.SM.isPointWithin(D.getLocation(), Loop.getBeginLoc(),
                               Loop.getEndLoc());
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
      isEnumNamed(T, "cudaError") || T.isVolatileQualified() ||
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

/// The facts tell later whether a dropped statement is just an error check.
bool Planner::copyOrDrop(const Stmt *S, const CompoundStmt &Parent) {
  const size_t NumCaptures = Result.Captures.size(),
               NumSpecials = Result.Specials.size();
  if (copyStatement(S, &Parent))
    return true;
  const std::optional<TextRange> Text = Code.statementRange(*S);
  if (!Text || contains<CallExpr>(S, [](const CallExpr &Call) {
        return isa<CUDAKernelCallExpr>(Call) || isSwap(Call);
      }))
    return false;
  while (Result.Captures.size() > NumCaptures)
    Result.Captures.pop_back();
  forEach<DeclStmt>(S, [&](const DeclStmt &Declaration) {
    for (const Decl *D : Declaration.decls())
      Copied.erase(D);
  });
  Result.Specials.resize(NumSpecials);
  Result.Specials.push_back({S, &Parent, *Text});
  return true;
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
  if (Call && (isa<CUDAKernelCallExpr>(Call) || isSwap(*Call))) {
    const std::optional<TextRange> Text = Code.statementRange(*S);
    if (!Text || !Parent || !IsBody())
      return false;
    Result.Specials.push_back({Call, Parent, *Text});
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
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return all_of(Block->body(), [&](const Stmt *Child) {
      return S->getBeginLoc().isMacroID() ? copyStatement(Child, S)
                                          : copyOrDrop(Child, *Block);
    });
  return isa<ForStmt, WhileStmt, DoStmt, IfStmt>(S) &&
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
  const CUDAKernelCallExpr &First = *Result.Launches.front();
  const CallExpr &Shape = *First.getConfig();
  if (any_of(Result.Launches, [&](const CUDAKernelCallExpr *Other) {
        return !isSame(Other->getConfig(), &Shape, Code.AST);
      }))
    return createStringError("the launches differ in their shape");
  for (const Expr *Part : Shape.arguments())
    if (!isa<CXXDefaultArgExpr>(Part) && !Code.range(Part->getSourceRange()))
      return createStringError("a macro holds the launch");
  for (const Expr *Part : Shape.arguments())
    if (contains<Expr>(Part, [&](const Expr &E) { return !isKnownAhead(E); }))
      return createStringError(
          "the shape cannot be computed ahead of the loop");
  // That is how the parser gets `{X, Y}`, whose text is thus lost.
  for (const Expr *Part : ArrayRef(Shape.getArgs(), 2))
    if (contains<ParenExpr>(Part, [&](const ParenExpr &Group) {
          return Group.getSourceRange() == Part->getSourceRange() &&
                 isa<BinaryOperator>(Group.getSubExpr());
        }))
      return createStringError("the shape is in brackets");
  // cuda-default-stream may add one, and would reach the fallback alone.
  if (omitsStream(First) && contains<Expr>(Host.getBody(), [](const Expr &E) {
        return isStream(E.getType()) && namedBy(&E);
      }))
    return createStringError(
        "the launches name no stream, in a function that uses one");
  return Error::success();
}

/// Whether a declaration can be put in front of the function's.
static bool startsFreely(KernelReader &Reader, const FunctionDecl &Function) {
  const DeclContext *Scope = Function.getLexicalDeclContext();
  return Scope->isFileContext() && Reader.startsFreely(Function) &&
         !Function.getBody()->getBeginLoc().isMacroID() &&
         !Function.getBody()->getEndLoc().isMacroID() &&
         Scope->Equals(Function.getEnclosingNamespaceContext());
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
  const std::optional<TextRange> Text = Code.statementRange(Loop);
  if (!Text || Loop.getBeginLoc().isMacroID() ||
      hasDirective(Code, Loop.getBeginLoc(), Loop.getEndLoc()) ||
      !Code.inactiveText(Loop.getSourceRange()).empty())
    return false;
  const ArrayRef<RawToken> Ahead = Reader.tokens(
      {Code.SM.getFileOffset(Code.SM.getExpansionLoc(Host.getBeginLoc())),
       Text->Begin});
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
  if (runsOnDevice(Host) || !startsFreely(Reader, Host))
    return createStringError("no kernel can stand ahead of this function");
  if (!isMovableText())
    return createStringError("the preprocessor has a part in the loop");
  const bool IsInBlock = contains<CompoundStmt>(Body, [&](const auto &Block) {
    return is_contained(Block.body(), &Loop) &&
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
  if (!startsFreely(Reader, Kernel) ||
      !Scope->Encloses(Host.getDeclContext()) ||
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

  const KernelEvents &Traced = Reader.trace(Kernel);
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
  forEach<CUDAKernelCallExpr>(&Loop, [&](const CUDAKernelCallExpr &Launch) {
    Result.Launches.push_back(&Launch);
  });
  if (Result.Launches.empty())
    return createStringError("the loop has no launch with '<<<...>>>'");
  if (Error Failure = checkShape())
    return Failure;
  if (!copyStatement(&Loop, nullptr))
    return createStringError("the loop does more than launch, swap and compute "
                             "with integers and pointers");
  for (const ValueDecl *Name : Result.Captures)
    if (const auto *Variable = dyn_cast<VarDecl>(Name);
        Variable && Variable->isLocalVarDecl() && Variable->hasLocalStorage() &&
        !Variable->getInit() && !isSetBeforeUse(Loop, *Name) &&
        !contains<DeclRefExpr>(Host.getBody(), [&](const DeclRefExpr &Use) {
          return Use.getDecl() == Name &&
                 Code.SM.isBeforeInTranslationUnit(Use.getLocation(),
                                                   Loop.getBeginLoc());
        }))
      return createStringError("'" + Name->getName() +
                               "' has no value ahead of the loop");
  if (Result.Captures.empty())
    return createStringError("the loop takes nothing from its function");
  for (const CUDAKernelCallExpr *Launch : Result.Launches) {
    const FunctionDecl *Kernel = Code.definition(Launch->getDirectCallee());
    if (!Kernel)
      return createStringError("a kernel's body is not visible");
    if (Result.Kernels.insert(Kernel))
      if (Error Failure = checkKernel(*Kernel))
        return Failure;
  }
  return std::move(Result);
}

Expected<Fusion> planFusion(KernelReader &Reader, const Stmt &Loop,
                            const FunctionDecl &Host) {
  return Planner(Reader, Loop, Host).run();
}

} // namespace gsohc
