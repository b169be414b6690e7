//===- ParallelLoop.cpp - A host loop with independent iterations ---------===//

#include "checks/missed-parallelization/ParallelLoop.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "checks/missed-parallelization/Polynomial.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// The counter of the loop at depth N is symbol N. Invariants come after.
constexpr Polynomial::Symbol Outermost = 0, MaxDepth = 8;

struct Access {
  Buffer Whole;
  /// Empty if one is not understood.
  SmallVector<Polynomial, 2> Subscripts;
  /// The loops around it, outermost first.
  SmallVector<CountedLoop, 2> Nest;
  bool IsWrite = false;
};

class DependenceReader {
public:
  DependenceReader(const UserCode &Code, const BufferNames &Names,
                   const Stmt &Loop);
  std::optional<ParallelLoop> run();

private:
  bool read(const Stmt *S);
  bool readLoop(const Stmt &S);
  bool readCall(const Expr &Call);
  bool readElement(const Expr &E, bool IsRead, bool IsWrite);
  bool readSubscripts(const BufferUse &Use);
  bool isLocal(const ValueDecl *Name) const;
  bool isPure(const FunctionDecl &Callee, unsigned Depth = 0) const;
  std::optional<Polynomial> toPolynomial(const Expr *E);
  bool isInvariant(const Expr *E) const;

  const UserCode &Code;
  const BufferNames &Names;
  const Stmt &Loop;
  /// The variables that the loop assigns to, and those that it declares.
  SmallPtrSet<const ValueDecl *, 8> Changed, Declared;
  SmallVector<CountedLoop, 2> Nest;
  SmallVector<const Expr *> Invariants;
  std::vector<Access> Accesses;
  /// The variable of a range-based loop, and what it stands for.
  DenseMap<const ValueDecl *, Buffer> Elements;
};

} // namespace

DependenceReader::DependenceReader(const UserCode &Code,
                                   const BufferNames &Names, const Stmt &Loop)
    : Code(Code), Names(Names), Loop(Loop) {
  forEach<Stmt>(&Loop, [&](const Stmt &S) {
    if (const Expr *Target = targetOf(S); Target && namedBy(Target))
      Changed.insert(namedBy(Target));
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage())
          Declared.insert(Variable);
  });
}

/// Whether each iteration could have its own copy of the variable.
bool DependenceReader::isLocal(const ValueDecl *Name) const {
  return Declared.contains(Name) ||
         (isa<VarDecl>(Name) && isSetBeforeUse(*partsOf(Loop).Body, *Name));
}

bool DependenceReader::isInvariant(const Expr *E) const {
  return !contains<Expr>(E, [&](const Expr &Part) {
    return Changed.contains(namedBy(&Part)) ||
           Declared.contains(namedBy(&Part));
  });
}

std::optional<Polynomial> DependenceReader::toPolynomial(const Expr *E) {
  if (!E)
    return std::nullopt;
  if (const std::optional<int64_t> Value = constantOf(E, Code.AST))
    return Polynomial::constant(*Value);
  E = bare(E);
  if (const ValueDecl *Name = namedBy(E)) {
    for (const auto &[Depth, Counted] : enumerate(Nest))
      if (Counted.Counter == Name)
        return Polynomial::symbol(Depth);
    if (const auto *Variable = dyn_cast<VarDecl>(Name);
        Declared.contains(Name) && !Changed.contains(Name))
      return mentions(Variable->getInit(), Name)
                 ? std::nullopt
                 : toPolynomial(Variable->getInit());
    // As C89 has it: declared at the top, and set once in the loop.
    SmallVector<const BinaryOperator *> Sets;
    forEach<Stmt>(partsOf(Loop).Body, [&](const Stmt &S) {
      if (targetOf(S) && namedBy(targetOf(S)) == Name)
        Sets.push_back(dyn_cast<BinaryOperator>(&S));
    });
    if (Sets.size() == 1 && Sets[0] && Sets[0]->getOpcode() == BO_Assign &&
        !contains<Expr>(Sets[0]->getRHS(),
                        [&](const Expr &Part) {
                          return Changed.contains(namedBy(&Part)) &&
                                 none_of(Nest, [&](const CountedLoop &Counted) {
                                   return Counted.Counter == namedBy(&Part);
                                 });
                        }) &&
        !contains<Expr>(Sets[0]->getRHS(), [&](const Expr &Part) {
          const auto *Other = dyn_cast_if_present<VarDecl>(namedBy(&Part));
          return Other && mentions(Other->getInit(), Name);
        }))
      return toPolynomial(Sets[0]->getRHS());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul)) {
    const std::optional<Polynomial> Left = toPolynomial(Binary->getLHS());
    const std::optional<Polynomial> Right = toPolynomial(Binary->getRHS());
    if (!Left || !Right)
      return std::nullopt;
    return Binary->getOpcode() == BO_Add   ? *Left + *Right
           : Binary->getOpcode() == BO_Sub ? *Left - *Right
                                           : *Left * *Right;
  }
  if (!isInvariant(E))
    return std::nullopt;
  const size_t Index =
      find_if(Invariants,
              [&](const Expr *Other) { return isSame(E, Other, Code.AST); }) -
      Invariants.begin();
  if (Index == Invariants.size())
    Invariants.push_back(E);
  return Polynomial::symbol(MaxDepth + Index);
}

bool DependenceReader::readSubscripts(const BufferUse &Use) {
  return all_of(Use.Subscripts, [&](ArrayRef<const Expr *> Terms) {
    return all_of(Terms, [&](const Expr *Term) { return read(Term); });
  });
}

bool DependenceReader::readElement(const Expr &E, bool IsRead, bool IsWrite) {
  const Expr *Whole = bare(&E);
  while (isa<MemberExpr>(Whole) && !cast<MemberExpr>(Whole)->isArrow())
    Whole = bare(cast<MemberExpr>(Whole)->getBase());
  const ValueDecl *Name = namedBy(Whole);
  Access Made{Elements.lookup(Name), {}, Nest};
  if (Made.Whole) {
    IsWrite &= Name->getType()->isReferenceType();
    Made.Subscripts = {Polynomial::symbol(Outermost)};
  } else {
    const BufferUse Use = Names.resolve(&E);
    const ValueDecl *Root = Use.Whole ? Use.Whole.Path.front() : nullptr;
    if (!Root || !readSubscripts(Use))
      return !IsWrite && all_of(E.children(),
                                [&](const Stmt *Child) { return read(Child); });
    // A variable, or an array of the iteration's own.
    if ((Name && Use.Subscripts.empty()) ||
        (Declared.contains(Root) && !holdsPointers(Root->getType())))
      return !IsWrite || isLocal(Root);
    if (Changed.contains(Root) || Declared.contains(Root))
      return false;
    Made.Whole = Use.Whole;
    for (const ArrayRef<const Expr *> Terms : Use.Subscripts) {
      std::optional<Polynomial> Sum = Polynomial();
      for (const Expr *Term : Terms) {
        const std::optional<Polynomial> Next = toPolynomial(Term);
        Sum = Sum && Next ? std::optional(*Sum + *Next) : std::nullopt;
      }
      if (!Sum) {
        Made.Subscripts.clear();
        break;
      }
      Made.Subscripts.push_back(std::move(*Sum));
    }
  }
  if (IsRead)
    Accesses.push_back(Made);
  Made.IsWrite = true;
  if (IsWrite)
    Accesses.push_back(Made);
  return true;
}

/// Whether it computes from its arguments and from constants alone.
bool DependenceReader::isPure(const FunctionDecl &Callee,
                              unsigned Depth) const {
  return Depth < MaxDepth &&
         !contains<Stmt>(
             Callee.getBody(),
             [&](const Stmt &S) {
               if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
                 if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
                   return (Variable->hasGlobalStorage() ||
                           Name->refersToEnclosingVariableOrCapture() ||
                           isAddress(Variable->getType())) &&
                          !Variable->getType().getNonReferenceType().isConstant(
                              Code.AST);
               if (isa<CallExpr, CXXConstructExpr>(S) &&
                   !isArithmetic(Code, cast<Expr>(S))) {
                 const FunctionDecl *Inner = Code.definition(calleeOf(S));
                 return !Inner || !isPure(*Inner, Depth + 1);
               }
               return isa<CXXThisExpr, AsmStmt, CXXThrowExpr, CXXNewExpr>(S);
             });
}

bool DependenceReader::readCall(const Expr &Call) {
  if (isAccessor(Code, Call) && Call.isGLValue())
    return readElement(Call, /*IsRead=*/true, /*IsWrite=*/false);
  const FunctionDecl *Callee = Code.definition(calleeOf(Call));
  const auto [Object, Arguments] = operandsOf(Call);
  if (!isArithmetic(Code, Call) && !isAccessor(Code, Call) &&
      !(Callee && isPure(*Callee)))
    return false;
  return read(Object) &&
         all_of(Arguments, [&](const Expr *E) { return read(E); });
}

bool DependenceReader::readLoop(const Stmt &S) {
  const LoopParts Parts = partsOf(S);
  const std::optional<CountedLoop> Counted = countedLoop(S, Code.AST);
  const bool IsCounted =
      Counted && Parts.Step && Counted->Stride && Nest.size() < MaxDepth &&
      !contains<Stmt>(
          Parts.Body,
          [&](const Stmt &Part) {
            return targetOf(Part) &&
                   namedBy(targetOf(Part)) == Counted->Counter;
          });
  if (&S != &Loop) {
    if (isa<CXXForRangeStmt>(S) || !read(Parts.Init))
      return false;
    if (IsCounted)
      Nest.push_back(*Counted);
    const bool IsFine =
        read(Parts.Condition) && read(Parts.Step) && read(Parts.Body);
    if (IsCounted)
      Nest.pop_back();
    return IsFine;
  }

  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S)) {
    const BufferUse All = Names.resolve(Range->getRangeInit());
    Elements[Range->getLoopVariable()] = All.Whole;
    Nest.push_back({.Stride = 1});
    if (const ConstantArrayType *Array =
            Code.AST.getAsConstantArrayType(Range->getRangeInit()->getType()))
      Nest.back().Trips = Array->getZExtSize();
    return All.Whole && read(Parts.Body);
  }
  if (!IsCounted || !targetOf(*bare(Parts.Step)) ||
      !isInvariant(Counted->Bound))
    return false;
  Nest.push_back(*Counted);
  return read(Parts.Body);
}

/// Whether a `break` in \p S ends the loop around it.
static bool breaksOut(const Stmt *S) {
  return S && !partsOf(*S).Body && !isa<SwitchStmt>(S) &&
         (isa<BreakStmt>(S) || any_of(S->children(), breaksOut));
}

bool DependenceReader::read(const Stmt *S) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return true;
  if (partsOf(*S).Body)
    return readLoop(*S);
  if (isa<ReturnStmt, GotoStmt, AsmStmt, CXXThrowExpr, CXXNewExpr,
          CXXDeleteExpr, AtomicExpr>(S))
    return false;
  if (const Expr *Target = targetOf(*S)) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
    const bool Overwrites = Binary ? Binary->getOpcode() == BO_Assign
                                   : Call && Call->getOperator() == OO_Equal;
    const auto *Value = cast<Expr>(to_vector(S->children()).back());
    return !holdsPointers(Target->getType()) &&
           (Value == Target || read(Value)) &&
           readElement(*Target, !Overwrites, /*IsWrite=*/true);
  }
  if (isa<CallExpr, CXXConstructExpr>(S))
    return readCall(*cast<Expr>(S));
  if (const auto *Declaration = dyn_cast<DeclStmt>(S);
      Declaration && Declaration->isSingleDecl())
    if (const auto *Alias = dyn_cast<VarDecl>(Declaration->getSingleDecl());
        Alias && Alias->getType()->isLValueReferenceType())
      return readSubscripts(Names.resolve(Alias->getInit()));
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  if (Unary && Unary->getOpcode() == UO_AddrOf)
    return readSubscripts(Names.resolve(Unary));
  if ((isa<ArraySubscriptExpr, MemberExpr, DeclRefExpr>(S) ||
       (Unary && Unary->getOpcode() == UO_Deref)) &&
      !holdsPointers(cast<Expr>(S)->getType()) &&
      !cast<Expr>(S)->getType()->isArrayType())
    return readElement(*cast<Expr>(S), /*IsRead=*/true, /*IsWrite=*/false);
  return all_of(S->children(), [&](const Stmt *Child) { return read(Child); });
}

/// How far apart the elements are that two successive rounds of a loop touch.
static Polynomial strideOf(const Access &A, const Polynomial &Subscript,
                           Polynomial::Symbol Depth) {
  return Subscript.factorOf(Depth) *
         Polynomial::constant(*A.Nest[Depth].Stride);
}

/// Whether two iterations of the outermost loop never share a value of the
/// subscript, even if it is shifted by up to \p Slack.
static bool separates(const Access &A, const Polynomial &Subscript,
                      uint64_t Slack) {
  const Polynomial Stride = strideOf(A, Subscript, Outermost);
  const std::optional<int64_t> Step = Stride.asConstant();
  if (Step == 0 || any_of(seq(A.Nest.size()), [&](Polynomial::Symbol Depth) {
        return Stride.mentions(Depth);
      }))
    return false;
  uint64_t Span = Slack;
  for (const Polynomial::Symbol Depth : seq<size_t>(1, A.Nest.size())) {
    const Polynomial Inner = strideOf(A, Subscript, Depth);
    const std::optional<int64_t> Amount = Inner.asConstant();
    const std::optional<int64_t> Trips = A.Nest[Depth].Trips;
    if (Inner == Stride || (Step && Amount && Amount != 0 && !Trips))
      return false;
    // A stride that is not a constant is taken for the pitch of a row.
    if (Step && Amount && Trips > 0 &&
        AbsoluteValue(*Amount) <= AbsoluteValue(*Step))
      Span = SaturatingMultiplyAdd<uint64_t>(AbsoluteValue(*Amount), *Trips - 1,
                                             Span);
    else if (Step && Amount && AbsoluteValue(*Amount) > AbsoluteValue(*Step) &&
             !(A.Nest[Outermost].Trips &&
               AbsoluteValue(*Amount) / AbsoluteValue(*Step) >=
                   uint64_t(*A.Nest[Outermost].Trips)))
      return false;
  }
  return !Step || Span < AbsoluteValue(*Step);
}

static bool areIndependent(const Access &Write, const Access &Other) {
  return any_of(zip(Write.Subscripts, Other.Subscripts), [&](const auto &Pair) {
    const auto &[Mine, Theirs] = Pair;
    const std::optional<int64_t> Shift = (Mine - Theirs).asConstant();
    return Shift && separates(Write, Mine, AbsoluteValue(*Shift));
  });
}

/// Whether some loop moves it along in steps of a constant size.
static bool isSequential(const Access &A) {
  return !A.Subscripts.empty() &&
         any_of(seq(A.Nest.size()), [&](Polynomial::Symbol Depth) {
           return any_of(A.Subscripts, [&](const Polynomial &Subscript) {
             return Subscript.factorOf(Depth).asConstant().value_or(0) != 0;
           });
         });
}

std::optional<ParallelLoop> DependenceReader::run() {
  if (breaksOut(partsOf(Loop).Body) || !read(&Loop))
    return std::nullopt;
  ParallelLoop Result{.Iterations = 0};
  for (const Access &A : Accesses) {
    if (A.IsWrite &&
        (!isSequential(A) || any_of(Accesses, [&](const Access &B) {
          return B.Whole == A.Whole && !areIndependent(A, B);
        })))
      return std::nullopt;
    auto &Buffers = A.IsWrite ? Result.Writes : Result.Reads;
    if (isSequential(A) && !is_contained(Buffers, A.Whole))
      Buffers.push_back(A.Whole);

    std::optional<int64_t> Rounds = 1;
    for (const CountedLoop &Counted : A.Nest)
      Rounds = Rounds && Counted.Trips ? checkedMul(*Rounds, *Counted.Trips)
                                       : std::nullopt;
    Result.Iterations = Rounds && Result.Iterations
                            ? std::max(Rounds, Result.Iterations)
                            : std::nullopt;
  }
  return Result;
}

std::optional<ParallelLoop> readParallelLoop(const UserCode &Code,
                                             const BufferNames &Names,
                                             const Stmt &Loop) {
  return DependenceReader(Code, Names, Loop).run();
}

} // namespace gsohc
