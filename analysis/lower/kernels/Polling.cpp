//===- Polling.cpp - Loops that wait for somebody else --------------------===//

#include "analysis/lower/kernels/Polling.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/kernels/Toolkit.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool isSharedRead(const UnitLowering &Owner, const Stmt &S) {
  if (const auto *Cast = dyn_cast<CastExpr>(&S))
    return Cast->getCastKind() == CK_LValueToRValue &&
           Cast->getSubExpr()->getType().isVolatileQualified();
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(&S))
    return StringRef(assemblyOf(*Assembly)).contains('[');
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !hasContract(Owner, *Callee))
    return isa<AtomicExpr>(S);
  const StringRef Name = plainName(*Callee);
  return isAtomic(*Callee) || Name.starts_with("try_") ||
         Name.starts_with("ld_") ||
         is_contained({"__ldcv", "__ldcg", "ThreadLoad"}, Name);
}

const VarDecl *enclosingVariable(const Expr &Part) {
  const Expr *E = Part.IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E))
    return Cast->getSubExpr()->isGLValue() &&
                   Cast->getCastKind() != CK_LValueToRValue
               ? enclosingVariable(*Cast->getSubExpr())
               : nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ||
                   Member->getMemberDecl()->getType()->isReferenceType()
               ? nullptr
               : enclosingVariable(*Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return enclosingVariable(*Element->getBase());
  const auto *Named = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  return Variable && !Variable->getType()->isReferenceType() ? Variable
                                                             : nullptr;
}

/// The condition and the body of a loop. The body is null for anything else.
static std::pair<const Expr *, const Stmt *> testAndBody(const Stmt &S) {
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return {For->getCond(), For->getBody()};
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return {While->getCond(), While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return {Do->getCond(), Do->getBody()};
  return {};
}

bool isOpenLoop(const ASTContext &AST, const Stmt &S) {
  const auto [Test, Body] = testAndBody(S);
  if (const auto *For = dyn_cast<ForStmt>(&S); For && For->getInc() && Test &&
                                               !Test->isValueDependent() &&
                                               !Test->isEvaluatable(AST))
    return false;
  bool Repeats = true;
  return Body && (!Test || Test->isValueDependent() ||
                  !Test->EvaluateAsBooleanCondition(Repeats, AST) || Repeats);
}

/// The variable whose bits \p E has, after an assignment if it is one.
static const VarDecl *carrierOf(const Expr &Value) {
  const Expr *E = Value.IgnoreParenCasts();
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && Call->getNumArgs() == 1 && Call->getDirectCallee() &&
      plainName(*Call->getDirectCallee()).contains("_as_"))
    return carrierOf(*Call->getArg(0));
  if (const auto *Assignment = dyn_cast<BinaryOperator>(E);
      Assignment && Assignment->getOpcode() == BO_Assign)
    return carrierOf(*Assignment->getLHS());
  return isa<DeclRefExpr>(E) ? enclosingVariable(*E) : nullptr;
}

/// What \p Loop assigns to a variable. Null stands for any other change.
static SmallVector<const Expr *, 2> valuesOf(const VarDecl *Variable,
                                             const Stmt &Loop) {
  SmallVector<const Expr *, 2> Values;
  forEach<Stmt>(&Loop, [&](const Stmt &S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S);
        Declaration && is_contained(Declaration->decls(), Variable))
      Values.push_back(Variable->getInit());
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
        Binary && Binary->isAssignmentOp() &&
        carrierOf(*Binary->getLHS()) == Variable)
      Values.push_back(Binary->getOpcode() == BO_Assign ? Binary->getRHS()
                                                        : nullptr);
    if (const auto *Unary = dyn_cast<UnaryOperator>(&S);
        Unary && Unary->isIncrementDecrementOp() &&
        carrierOf(*Unary->getSubExpr()) == Variable)
      Values.push_back(nullptr);
  });
  return Values;
}

/// Whether some test that every round of the loop makes, and that ends it when
/// it has the outcome given to \p Matches, is accepted.
static bool anyExit(const Stmt &Loop,
                    function_ref<bool(const Expr &, bool)> Matches) {
  auto Search = [&](auto &Self, const Expr *Test, bool Outcome) -> bool {
    Test = Test->IgnoreParenImpCasts();
    if (const auto *Not = dyn_cast<UnaryOperator>(Test);
        Not && Not->getOpcode() == UO_LNot)
      return Self(Self, Not->getSubExpr(), !Outcome);
    if (const auto *Both = dyn_cast<BinaryOperator>(Test);
        Both && Both->getOpcode() == (Outcome ? BO_LOr : BO_LAnd))
      return Self(Self, Both->getLHS(), Outcome) ||
             Self(Self, Both->getRHS(), Outcome);
    return Matches(*Test, Outcome);
  };
  const auto [Test, Body] = testAndBody(Loop);
  return (Test && Search(Search, Test, false)) ||
         (isa<CompoundStmt>(Body) &&
          any_of(Body->children(), [&](const Stmt *S) {
            const auto *If = dyn_cast<IfStmt>(S);
            const Stmt *Then = If ? If->getThen() : nullptr;
            if (const auto *Block = dyn_cast_if_present<CompoundStmt>(Then))
              Then = Block->body_back();
            return isa_and_present<BreakStmt, ReturnStmt>(Then) &&
                   If->getCond() && Search(Search, If->getCond(), true);
          }));
}

/// Whether the loop ends when \p Swap succeeds, and always expects the value
/// that it saw last. A lock expects a value of its own.
static bool retries(const Stmt &Loop, const CallExpr &Swap) {
  const StringRef Name = plainName(*Swap.getDirectCallee());
  // This form refreshes what it expects by itself.
  if (Name.starts_with("compare_exchange") && Swap.getNumArgs() >= 2)
    return carrierOf(*Swap.getArg(0)) &&
           valuesOf(carrierOf(*Swap.getArg(0)), Loop).empty() &&
           anyExit(Loop, [&](const Expr &Test, bool Outcome) {
             return &Test == &Swap && Outcome;
           });
  const VarDecl *Expected =
      Name.starts_with("atomicCAS") && Swap.getNumArgs() == 3
          ? carrierOf(*Swap.getArg(1))
          : nullptr;
  if (!Expected)
    return false;
  auto HasSwap = [&](const Expr *E) {
    return contains<CallExpr>(E,
                              [&](const CallExpr &C) { return &C == &Swap; });
  };
  auto IsResult = [&](const Expr &E) {
    const VarDecl *Carrier = carrierOf(E);
    if (!Carrier)
      return E.IgnoreParenCasts() == &Swap;
    const SmallVector<const Expr *, 2> Values = valuesOf(Carrier, Loop);
    return Values.size() == 1 && HasSwap(Values.front());
  };
  auto IsLatest = [&](const Expr *E) {
    const auto *Load =
        E ? dyn_cast<UnaryOperator>(E->IgnoreParenCasts()) : nullptr;
    if (!Load || Load->getOpcode() != UO_Deref)
      return E && IsResult(*E);
    const VarDecl *Address = carrierOf(*Swap.getArg(0));
    return Address && carrierOf(*Load->getSubExpr()) == Address;
  };
  const SmallVector<const Expr *, 2> Guesses = valuesOf(Expected, Loop);
  return !Guesses.empty() && all_of(Guesses, IsLatest) &&
         anyExit(Loop, [&](const Expr &Test, bool Outcome) {
           const auto *Equal = dyn_cast<BinaryOperator>(&Test);
           if (!Equal || Equal->getOpcode() != (Outcome ? BO_EQ : BO_NE))
             return false;
           const Expr &Left = *Equal->getLHS(), &Right = *Equal->getRHS();
           return (carrierOf(Left) == Expected && IsResult(Right)) ||
                  (carrierOf(Right) == Expected && IsResult(Left));
         });
}

static bool isRetryLoop(const UnitLowering &Owner, const Stmt &Loop) {
  return !containsAny<ContinueStmt, GotoStmt>(&Loop) &&
         contains<CallExpr>(&Loop, [&](const CallExpr &Call) {
           return Call.getDirectCallee() &&
                  hasContract(Owner, *Call.getDirectCallee()) &&
                  retries(Loop, Call);
         });
}

namespace {

/// Takes a backward slice of one loop, without regard to order.
class Slicer {
public:
  Slicer(const UnitLowering &Owner, const Stmt &Loop)
      : Owner(Owner), Loop(Loop), IsOpen(isOpenLoop(Owner.AST, Loop)) {}

  SmallVector<const Stmt *> slice(const Stmt &Body);

private:
  void collect(const Stmt *S);
  void addChange(const VarDecl *Changed, const Stmt &By);
  void addChanges(const Stmt &S);

  const UnitLowering &Owner;
  const Stmt &Loop;
  const bool IsOpen;
  /// The tests around the statement that is being collected.
  SmallVector<const Stmt *> Guards;
  /// What each variable depends on. Null stands for all other memory.
  DenseMap<const VarDecl *, SmallVector<const Stmt *, 2>> Sources;
  SmallSetVector<const Stmt *, 8> Deciders;
};

} // namespace

void Slicer::addChange(const VarDecl *Changed, const Stmt &By) {
  Sources[Changed].push_back(&By);
  append_range(Sources[Changed], Guards);
}

void Slicer::addChanges(const Stmt &S) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->getInit())
        addChange(isa<DecompositionDecl>(D) ? nullptr : Variable,
                  *Variable->getInit());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&S)) {
    if (Binary->isAssignmentOp())
      addChange(enclosingVariable(*Binary->getLHS()), *Binary->getRHS());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&S)) {
    if (Unary->isIncrementDecrementOp())
      addChange(enclosingVariable(*Unary->getSubExpr()), S);
  } else if (isa<CallExpr, AsmStmt, AtomicExpr>(S)) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (!Call || !Call->getDirectCallee() ||
        !hasContract(Owner, *Call->getDirectCallee()))
      addChange(nullptr, S);
    for (const Stmt *Child : S.children()) {
      const Expr *Passed = cast<Expr>(Child);
      if (const auto *Address =
              dyn_cast<UnaryOperator>(Passed->IgnoreParenCasts());
          Address && Address->getOpcode() == UO_AddrOf)
        Passed = Address->getSubExpr();
      if (const VarDecl *Variable = enclosingVariable(*Passed))
        addChange(Variable, S);
    }
  }
}

void Slicer::collect(const Stmt *S) {
  if (!S)
    return;
  if (IsOpen && isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(S))
    Deciders.insert(Guards.begin(), Guards.end());
  if (isa<Expr>(S) && !containsAny<StmtExpr, ConditionalOperator>(S) &&
      !contains<BinaryOperator>(
          S, [](const BinaryOperator &B) { return B.isLogicalOp(); }))
    return forEach<Stmt>(S, [&](const Stmt &Part) { addChanges(Part); });

  // A part of an expression may decide whether another part runs.
  const Stmt *Test = isa<Expr>(S) ? S : testAndBody(*S).first;
  if (const auto *If = dyn_cast<IfStmt>(S))
    Test = If->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    Test = Switch->getCond();
  if (Test)
    Guards.push_back(Test);
  if (isa<Expr>(S) || (testAndBody(*S).second && isRetryLoop(Owner, *S))) {
    forEach<Stmt>(S, [&](const Stmt &Part) { addChanges(Part); });
  } else {
    addChanges(*S);
    for (const Stmt *Child : S->children())
      // The start of a loop runs once.
      if (S != &Loop || !isa<ForStmt>(S) ||
          Child != cast<ForStmt>(S)->getInit())
        collect(Child);
  }
  if (Test)
    Guards.pop_back();
}

static void findAliased(const Stmt &Body,
                        SmallPtrSetImpl<const VarDecl *> &Aliased) {
  forEach<Stmt>(&Body, [&](const Stmt &S) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(&S);
        Unary && Unary->getOpcode() == UO_AddrOf)
      Aliased.insert(enclosingVariable(*Unary->getSubExpr()));
    if (isa<DeclStmt, LambdaExpr, InitListExpr, CXXConstructExpr>(S))
      for (const Stmt *Child : S.children())
        if (const auto *Bound = dyn_cast_if_present<Expr>(Child))
          Aliased.insert(enclosingVariable(*Bound));
  });
}

SmallVector<const Stmt *> Slicer::slice(const Stmt &Body) {
  if (const Expr *Test = testAndBody(Loop).first)
    Deciders.insert(Test);
  collect(&Loop);
  auto DependOn = [&](const VarDecl *Read) {
    Deciders.set_union(std::exchange(Sources[Read], {}));
  };
  // A pointer or a lambda may change a variable that is not only named.
  SmallPtrSet<const VarDecl *, 8> Aliased;
  findAliased(Body, Aliased);
  // The list grows on the way.
  for (size_t Done = 0; Done < Deciders.size();)
    forEach<Expr>(Deciders[Done++], [&](const Expr &E) {
      const VarDecl *Read = enclosingVariable(E);
      if (Read)
        DependOn(Read);
      const bool IsMemory =
          Read ? !Read->hasLocalStorage() || isAggregate(Read->getType()) ||
                     Aliased.contains(Read)
               : isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(E) ||
                     (isa<UnaryOperator>(E) && E.isGLValue());
      if (IsOpen && IsMemory && !E.getType()->isFunctionType() &&
          !(Read && Read->getType().isConstQualified()))
        DependOn(nullptr);
    });
  return {Deciders.begin(), Deciders.end()};
}

SmallVector<const Stmt *> findDeciders(const UnitLowering &Owner,
                                       const Stmt &Loop, const Stmt &Body) {
  if (!(isa<ForStmt>(Loop) || isOpenLoop(Owner.AST, Loop)) ||
      isRetryLoop(Owner, Loop))
    return {};
  return Slicer(Owner, Loop).slice(Body);
}

} // namespace gsohc
