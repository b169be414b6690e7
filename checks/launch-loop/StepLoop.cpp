//===- StepLoop.cpp - A host loop that only launches kernels --------------===//

#include "checks/launch-loop/StepLoop.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// What is assumed of a loop whose bounds are not known.
static constexpr double LinearTrips = 1000, GeometricTrips = 16;

bool isStatus(QualType T) { return isEnumNamed(T, "cudaError"); }

bool isErrorCheck(const UserCode &Code, const Stmt &S) {
  using enum OperationKind;
  if (partsOf(S).Body && !isa<DoStmt>(S))
    return false;
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return !If->getElse() && isErrorCheck(Code, *If->getCond()) &&
           !Code.mayRun(If->getThen(), Launch);
  const bool SeesStatus =
      Code.mayRun(&S, LastError) ||
      contains<Expr>(&S, [](const Expr &E) { return isStatus(E.getType()); });
  const bool DoesMore = contains<Expr>(&S, [&](const Expr &E) {
    const FunctionDecl *Callee = calleeOf(E);
    return (targetOf(E) && !isStatus(targetOf(E)->getType())) || isSwap(E) ||
           (Callee && isStatus(E.getType()) && !Code.mayRun(&E, LastError) &&
            !Code.definition(Callee));
  });
  return SeesStatus && !DoesMore &&
         none_of(std::array{Launch, Library, Copy, Fill, DeviceSync, StreamSync,
                            EventSync, Clock, RecordEvent},
                 [&](OperationKind Kind) { return Code.mayRun(&S, Kind); });
}

bool isSwap(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->isInStdNamespace() && plainName(*Callee) == "swap" &&
         Call->getNumArgs() == 2;
}

namespace {

class LoopReader {
public:
  LoopReader(const UserCode &Code, const Stmt &Loop)
      : Code(Code), Names(Code), Result{&Loop} {}

  std::optional<StepLoop> run();

private:
  bool read(const Stmt *S);
  bool readLoop(const Stmt &S);
  bool readCall(const Expr &Call);
  bool readLaunch(const CUDAKernelCallExpr &Call);
  bool assign(const Expr &Target, const Expr *Value);
  void define(const ValueDecl &Name, const Expr *Value);
  bool varies(const Stmt *S) const;
  bool alternates(const Expr *Pointer) const;

  const UserCode &Code;
  BufferNames Names;
  StepLoop Result;
  /// The variables that start afresh in each iteration.
  SmallPtrSet<const ValueDecl *, 8> Fresh;
  SmallPtrSet<const ValueDecl *, 8> Alternating;
  /// Whether what is being read runs in some iterations only.
  bool IsConditional = false;
  double Weight = 1;
};

} // namespace

bool LoopReader::varies(const Stmt *S) const {
  return contains<Expr>(
      S, [&](const Expr &E) { return Result.Varying.contains(namedBy(&E)); });
}

bool LoopReader::alternates(const Expr *Pointer) const {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(bare(Pointer)))
    return varies(Choice->getCond());
  return Alternating.contains(namedBy(Pointer));
}

void LoopReader::define(const ValueDecl &Name, const Expr *Value) {
  Fresh.insert(&Name);
  if (varies(Value))
    Result.Varying.insert(&Name);
  if (Value && alternates(Value))
    Alternating.insert(&Name);
}

bool LoopReader::assign(const Expr &Target, const Expr *Value) {
  const Expr *Part = bare(&Target);
  // Of an array, only pointers may change places: all else is host work.
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Part);
      Element && Target.getType()->isPointerType())
    Part = bare(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(Part);
      Member && isRecordNamed(Member->getBase()->getType(), "dim3"))
    Part = bare(Member->getBase());
  const ValueDecl *Name = namedBy(Part);
  if (!Name)
    return false;
  if (!Fresh.contains(Name) || Name->getType()->isReferenceType() ||
      IsConditional || varies(Value))
    Result.Varying.insert(Name);
  if (Value && holdsPointers(Target.getType()) &&
      (alternates(Value) || (!isa<BinaryOperator, UnaryOperator>(bare(Value)) &&
                             !mentions(Value, Name))))
    Alternating.insert(Name);
  return true;
}

bool LoopReader::readLaunch(const CUDAKernelCallExpr &Call) {
  const CallExpr &Shape = *Call.getConfig();
  if (!Call.getDirectCallee() || varies(streamOf(Call)))
    return false;
  StepLaunch Launch{&Call};
  for (const Expr *Argument : Call.arguments()) {
    Launch.Arguments.push_back(
        {Names.resolve(Argument), varies(Argument), alternates(Argument)});
    Result.WorkVaries |= Launch.Arguments.back().Varies;
  }
  Result.Launches.push_back(std::move(Launch));
  Result.ShapeVaries |= varies(&Shape);
  Result.WorkVaries |= IsConditional;
  Result.Count += Weight;
  auto Read = [&](const Expr *E) { return read(E); };
  return all_of(Shape.arguments(), Read) && all_of(Call.arguments(), Read);
}

bool LoopReader::readCall(const Expr &Call) {
  const auto [Object, Arguments] = operandsOf(Call);
  if (isSwap(Call))
    return assign(*Arguments[0], Arguments[1]) &&
           assign(*Arguments[1], Arguments[0]);
  const FunctionDecl *Callee = Code.definition(calleeOf(Call));
  if (!Callee || Callee->isTrivial())
    return isArithmetic(Code, Call) || isAccessor(Code, Call);
  if (Callee->isVirtualAsWritten())
    return false;
  for (const auto &[Parameter, Argument] : zip(Callee->parameters(), Arguments))
    define(*Parameter, Argument);
  bool IsPlain = false;
  Names.follow(Call, *Callee, [&] { IsPlain = read(Callee->getBody()); });
  // What the callee assigns through a reference, it assigns to the argument.
  for (const auto &[Parameter, Argument] : zip(Callee->parameters(), Arguments))
    if (Parameter->getType()->isLValueReferenceType() && namedBy(Argument)) {
      if (Result.Varying.contains(Parameter))
        Result.Varying.insert(namedBy(Argument));
      if (Alternating.contains(Parameter))
        Alternating.insert(namedBy(Argument));
    }
  return IsPlain;
}

/// Whether the counter is an exponent, or steps along with a size that is
/// scaled. Either way, the loop has few rounds.
static bool countsLevels(const LoopParts &Parts, const ValueDecl *Counter) {
  auto IsCounter = [&](const Expr *E) {
    const auto *Sum = dyn_cast<BinaryOperator>(bare(E));
    return namedBy(E) == Counter || (Sum && Sum->isAdditiveOp() &&
                                     (namedBy(Sum->getLHS()) == Counter ||
                                      namedBy(Sum->getRHS()) == Counter));
  };
  return contains<BinaryOperator>(
             Parts.Step,
             [](const BinaryOperator &E) { return E.isShiftAssignOp(); }) ||
         contains<Expr>(Parts.Body, [&](const Expr &E) {
           if (const auto *Shift = dyn_cast<BinaryOperator>(&E))
             return Shift->isShiftOp() && IsCounter(Shift->getRHS());
           const FunctionDecl *Callee = calleeOf(E);
           return Callee && Callee->getNumParams() == 2 &&
                  is_contained({"pow", "powf"}, plainName(*Callee)) &&
                  IsCounter(operandsOf(E).Arguments.back());
         });
}

bool LoopReader::readLoop(const Stmt &S) {
  const LoopParts Parts = partsOf(S);
  const std::optional<CountedLoop> Counted = countedLoop(S, Code.AST);
  const bool IsShort = Counted && (Counted->IsGeometric ||
                                   countsLevels(Parts, Counted->Counter));
  double Trips = IsShort ? GeometricTrips : LinearTrips;
  if (Counted && Counted->Trips)
    Trips = *Counted->Trips;
  const bool IsOutermost = &S == Result.Loop;
  if (isa<DoStmt>(S) && constantOf(Parts.Condition, Code.AST) == 0)
    Trips = 1;
  else if (!Counted || !Counted->Trips || Counted->IsGeometric)
    Result.IsCountExact = false;
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    Result.Varying.insert(Range->getLoopVariable());
  if (!IsOutermost && !read(Parts.Init))
    return false;

  const SaveAndRestore Heavier(Weight, Weight * Trips);
  const SaveAndRestore Guarded(IsConditional,
                               IsConditional ||
                                   (!IsOutermost && varies(Parts.Condition)));
  return read(Parts.Condition) && read(Parts.Body) && read(Parts.Step);
}

bool LoopReader::read(const Stmt *S) {
  if (!S)
    return true;
  if (partsOf(*S).Body && S == Result.Loop)
    return readLoop(*S);
  if (isErrorCheck(Code, *S))
    return true;
  if (partsOf(*S).Body)
    return readLoop(*S);
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S))
    return readLaunch(*Launch);
  if (isa<GotoStmt, AsmStmt, CXXThrowExpr, CXXNewExpr, CXXDeleteExpr,
          AtomicExpr>(S))
    return false;

  const auto *E = dyn_cast<Expr>(S);
  // That is how a host watches the device without waiting for it.
  if (E && E->isGLValue() && E->getType().isVolatileQualified())
    return false;
  if (const Expr *Target = targetOf(*S)) {
    const auto *Value = cast<Expr>(to_vector(S->children()).back());
    if (!assign(*Target, Value))
      return false;
  } else if (isa<CallExpr, CXXConstructExpr>(S) && !readCall(*E)) {
    return false;
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->hasLocalStorage())
        define(*Variable, Variable->getInit());
  }

  const auto *If = dyn_cast<IfStmt>(S);
  const auto *Switch = dyn_cast<SwitchStmt>(S);
  const SaveAndRestore Guarded(IsConditional,
                               IsConditional || (If && varies(If->getCond())) ||
                                   (Switch && varies(Switch->getCond())));
  Result.WorkVaries |= IsConditional && isa<ContinueStmt>(S);
  Result.IsCountExact &= !If && !Switch;
  // Only one branch, or one case, runs.
  const bool IsChoice = If || (isa<CompoundStmt>(S) &&
                               any_of(S->children(), IsaPred<SwitchCase>));
  const double Before = Result.Count;
  double Most = Before;
  for (const Stmt *Child : S->children()) {
    if (IsChoice)
      Result.Count = Before;
    if (!read(Child))
      return false;
    Most = std::max(Most, Result.Count);
  }
  Result.Count = Most;
  return true;
}

std::optional<StepLoop> LoopReader::run() {
  // A later statement may change what an earlier one uses.
  auto Learned = [&] { return Result.Varying.size() + Alternating.size(); };
  for (size_t Known = SIZE_MAX; Known != Learned();) {
    Known = Learned();
    Result.Launches.clear();
    Result.Count = 0;
    if (!read(Result.Loop))
      return std::nullopt;
  }
  // If nothing in the loop can end it, something else does: the device, say.
  const Expr *Condition = partsOf(*Result.Loop).Condition;
  if (Result.Launches.empty() ||
      (Condition && !varies(Condition) && !containsAny<BreakStmt>(Result.Loop)))
    return std::nullopt;
  return std::move(Result);
}

std::optional<StepLoop> readStepLoop(const UserCode &Code, const Stmt &Loop) {
  return LoopReader(Code, Loop).run();
}

} // namespace gsohc
