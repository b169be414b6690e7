//===- LaunchLoops.cpp - The findings about loops of launches -------------===//

#include "checks/launch-loop/LaunchLoops.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "checks/launch-loop/CooperativeFix.h"
#include "checks/launch-loop/StepLength.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// How far up the calls to look for clocks and for stream capture.
constexpr unsigned MaxCallers = 2;

/// What one launch does with a buffer or a device variable.
struct DataUse {
  StepLaunch::Argument Passed;
  bool Reads = false;
  bool Writes = false;
};

class Adviser {
public:
  Adviser(const UserCode &Code, const LaunchLoopSettings &Chosen)
      : Code(Code), Chosen(Chosen), Fixer(Code) {}

  std::vector<Finding> run();

private:
  void search(const Stmt *S);
  const KernelEvents *traceOf(const StepLaunch &Launch);
  bool hasLongSteps(const StepLoop &Steps);
  std::vector<DataUse> usesOf(const StepLoop &Steps);
  bool carriesData(ArrayRef<DataUse> Uses) const;
  bool isBetweenClocks(const Stmt &S, const FunctionDecl &Owner,
                       unsigned Depth = 0) const;
  bool isCaptured(const FunctionDecl &Owner, unsigned Depth = 0) const;
  bool isAveraged(const Stmt &Loop) const;
  bool isBenchmark(const StepLoop &Steps) const;
  bool isWarmUp(const StepLoop &Steps) const;
  bool isFallback(const Stmt &Loop) const;
  void report(const StepLoop &Steps);

  const UserCode &Code;
  const LaunchLoopSettings &Chosen;
  CooperativeFixer Fixer;
  const FunctionDecl *Host = nullptr;
  DenseMap<const FunctionDecl *, std::unique_ptr<KernelEvents>> Traces;
  std::vector<Finding> Findings;
};

} // namespace

static void addAccesses(DataUse &Use, const KernelEvents &Kernel,
                        const VarDecl &Root) {
  for (const Event &E : Kernel.Events)
    if (E.isAccess() && E.Address.Root == &Root) {
      // Atomic updates give the same sum in any order.
      Use.Reads |= E.Kind == Event::Read;
      Use.Writes |= E.writes();
    }
}

/// Null unless all of the kernel is seen.
const KernelEvents *Adviser::traceOf(const StepLaunch &Launch) {
  const FunctionDecl *Defined = Code.definition(Launch.Call->getDirectCallee());
  if (!Defined)
    return nullptr;
  std::unique_ptr<KernelEvents> &Kernel = Traces[Defined];
  if (!Kernel)
    Kernel = std::make_unique<KernelEvents>(traceDeviceCode(Code, *Defined));
  return Kernel->IsComplete ? Kernel.get() : nullptr;
}

bool Adviser::hasLongSteps(const StepLoop &Steps) {
  return any_of(Steps.Launches, [&](const StepLaunch &Launch) {
    return isLongStep(Code, Steps, Launch, traceOf(Launch));
  });
}

std::vector<DataUse> Adviser::usesOf(const StepLoop &Steps) {
  std::vector<DataUse> Uses;
  for (const StepLaunch &Launch : Steps.Launches) {
    const FunctionDecl *Declared = Launch.Call->getDirectCallee();
    const FunctionDecl *Defined = Code.definition(Declared);
    const KernelEvents *Kernel = traceOf(Launch);

    const size_t First = Uses.size();
    for (const auto &[Parameter, Passed] :
         zip((Defined ? Defined : Declared)->parameters(), Launch.Arguments)) {
      const QualType T = Parameter->getType();
      DataUse &Use = Uses.emplace_back(DataUse{Passed});
      if (Kernel) {
        addAccesses(Use, *Kernel, *Parameter);
      } else if (holdsPointers(T)) {
        Use.Reads = true;
        Use.Writes =
            !T->isPointerType() || !T->getPointeeType().isConstQualified();
      }
    }
    if (Kernel) {
      SmallPtrSet<const VarDecl *, 4> Globals;
      for (const Event &E : Kernel->Events)
        if (const VarDecl *Root = E.Address.Root;
            Root && Root->hasGlobalStorage() && Globals.insert(Root).second)
          addAccesses(Uses.emplace_back(DataUse{{{{{Root}}}}}), *Kernel, *Root);
    }
    // A kernel's reads do not see its writes for certain.
    std::partition(Uses.begin() + First, Uses.end(),
                   std::mem_fn(&DataUse::Reads));
  }
  return Uses;
}

/// Whether an iteration reads what an earlier one wrote. If not, the launches
/// are no barriers: they repeat themselves, or work on separate chunks.
bool Adviser::carriesData(ArrayRef<DataUse> Uses) const {
  auto IsSamePart = [&](const DataUse &A, const DataUse &B) {
    return equal(A.Passed.Use.Subscripts, B.Passed.Use.Subscripts,
                 [&](const auto &Left, const auto &Right) {
                   return equal(Left, Right, [&](const Expr *X, const Expr *Y) {
                     return isSame(X, Y, Code.AST);
                   });
                 });
  };
  for (const DataUse &Reader : Uses) {
    if (!Reader.Reads)
      continue;
    for (const DataUse &Writer : Uses) {
      if (!Writer.Writes)
        continue;
      if (Reader.Passed.Alternates && Writer.Passed.Alternates)
        return true;
      if (!Reader.Passed.Use.Whole ||
          Reader.Passed.Use.Whole != Writer.Passed.Use.Whole)
        continue;
      const bool IsSame = IsSamePart(Reader, Writer);
      if (IsSame && &Writer < &Reader && !Writer.Reads)
        break;
      if (Reader.Passed.Varies ? !IsSame : IsSame || Writer.Passed.Varies)
        return true;
    }
  }
  return false;
}

/// Whether its function, or else a caller, reads a clock before and after \p S.
bool Adviser::isBetweenClocks(const Stmt &S, const FunctionDecl &Owner,
                              unsigned Depth) const {
  bool IsPast = false, Starts = false, Stops = false;
  SmallPtrSet<const FunctionDecl *, 4> Asked;
  forEach<Stmt>(Owner.getBody(), [&](const Stmt &Other) {
    IsPast |= &Other == &S;
    const FunctionDecl *Callee = calleeOf(Other);
    if (!Callee || &Other == &S)
      return;
    if (Code.mayRun(&Other, OperationKind::Clock) ||
        Code.mayRun(&Other, OperationKind::RecordEvent))
      (IsPast ? Stops : Starts) = true;
    // A clock in another file shows as a number that is asked for twice.
    if (!Callee->isDefined() && !Code.isLibrary(*Callee) &&
        Callee->getReturnType()->isArithmeticType() &&
        all_of(operandsOf(cast<Expr>(Other)).Arguments,
               [&](const Expr *Argument) {
                 return constantOf(Argument, Code.AST).has_value();
               })) {
      if (!IsPast)
        Asked.insert(Callee);
      else if (Asked.contains(Callee))
        Starts = Stops = true;
    }
  });
  if (Starts || Stops || Depth == MaxCallers)
    return Starts && Stops;
  return any_of(Code.functions(), [&](const FunctionDecl *Caller) {
    return contains<CallExpr>(Caller->getBody(), [&](const CallExpr &Call) {
      return declaresSameEntity(Call.getDirectCallee(), &Owner) &&
             isBetweenClocks(Call, *Caller, Depth + 1);
    });
  });
}

/// Whether the function, or a caller, records launches into a graph.
bool Adviser::isCaptured(const FunctionDecl &Owner, unsigned Depth) const {
  return contains<Expr>(Owner.getBody(),
                        [](const Expr &E) {
                          return isEnumNamed(E.getType(),
                                             "cudaStreamCaptureMode");
                        }) ||
         (Depth < MaxCallers &&
          any_of(
              Code.functions(),
              [&](const FunctionDecl *Caller) {
                return contains<CallExpr>(Caller->getBody(),
                                          [&](const CallExpr &Call) {
                                            return declaresSameEntity(
                                                Call.getDirectCallee(), &Owner);
                                          }) &&
                       isCaptured(*Caller, Depth + 1);
              }));
}

/// Whether the code after the loop scales something by its number of rounds.
bool Adviser::isAveraged(const Stmt &Loop) const {
  const std::optional<CountedLoop> Counted = countedLoop(Loop, Code.AST);
  if (!Counted)
    return false;
  auto IsBound = [&](const Expr &E) {
    return isSame(&E, bare(Counted->Bound), Code.AST);
  };
  return contains<BinaryOperator>(
      Host->getBody(), [&](const BinaryOperator &E) {
        return Code.SM.isBeforeInTranslationUnit(Loop.getEndLoc(),
                                                 E.getBeginLoc()) &&
               is_contained({BO_Div, BO_DivAssign}, E.getOpcode()) &&
               contains<Expr>(&E, IsBound);
      });
}

bool Adviser::isBenchmark(const StepLoop &Steps) const {
  const bool Alternates = any_of(Steps.Launches, [](const StepLaunch &Launch) {
    return any_of(Launch.Arguments,
                  std::mem_fn(&StepLaunch::Argument::Alternates));
  });
  if (Alternates || !isBetweenClocks(*Steps.Loop, *Host))
    return false;
  if (Steps.WorkVaries || Steps.ShapeVaries)
    return isAveraged(*Steps.Loop);
  return Steps.Launches.size() == 1 || isAveraged(*Steps.Loop) ||
         contains<Stmt>(partsOf(*Steps.Loop).Body, [&](const Stmt &Inner) {
           return partsOf(Inner).Body && !isErrorCheck(Code, Inner);
         });
}

/// Whether a later loop times the same kernel.
bool Adviser::isWarmUp(const StepLoop &Steps) const {
  return contains<Stmt>(Host->getBody(), [&](const Stmt &Other) {
    if (!partsOf(Other).Body ||
        !Code.SM.isBeforeInTranslationUnit(Steps.Loop->getEndLoc(),
                                           Other.getBeginLoc()))
      return false;
    if (isBetweenClocks(Other, *Host) && isAveraged(Other) &&
        !Steps.WorkVaries &&
        contains<CUDAKernelCallExpr>(
            &Other, [&](const CUDAKernelCallExpr &Call) {
              return isSame(&Call, Steps.Launches.front().Call, Code.AST);
            }))
      return true;
    const std::optional<StepLoop> Later = readStepLoop(Code, Other);
    return Later &&
           Later->Launches.front().Call->getDirectCallee() ==
               Steps.Launches.front().Call->getDirectCallee() &&
           isBenchmark(*Later);
  });
}

/// Whether the loop stands in for a cooperative launch that was tried first.
bool Adviser::isFallback(const Stmt &Loop) const {
  auto TellsOutcome = [&](const IfStmt &If) {
    return Code.mayLaunchCooperatively(&If) ||
           contains<DeclRefExpr>(If.getCond(), [&](const DeclRefExpr &Name) {
             const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
             return Variable &&
                    Code.mayLaunchCooperatively(Variable->getInit());
           });
  };
  return Code.mayLaunchCooperatively(Host->getBody()) &&
         (contains<IfStmt>(&Loop, TellsOutcome) ||
          contains<IfStmt>(Host->getBody(), [&](const IfStmt &If) {
            return TellsOutcome(If) && (containsAny<ReturnStmt>(&If) ||
                                        contains<Stmt>(&If, [&](const Stmt &S) {
                                          return &S == &Loop;
                                        }));
          }));
}

void Adviser::report(const StepLoop &Steps) {
  const std::string Amount =
      Steps.IsCountExact ? formatv("its {0:F0} launches", Steps.Count).str()
                         : "its launches";
  const char *Remedy =
      Steps.ShapeVaries
          ? "their shape changes, so use one cooperative kernel that strides "
            "over the work and calls 'grid.sync()' between steps"
      : Steps.WorkVaries
          ? "their arguments change, so use one cooperative kernel that calls "
            "'grid.sync()' between steps"
          : "their arguments are invariant, so capture a batch of iterations "
            "in a CUDA graph once, and replay it many times";
  Finding Found{.Where = Code.locate(Steps.Loop->getBeginLoc()),
                .Message = "this loop only launches kernels, and pays for each "
                           "of " +
                           Amount + " to order its steps; " + Remedy};
  const CUDAKernelCallExpr &First = *Steps.Launches.front().Call;
  const bool IsGraph = !Steps.ShapeVaries && !Steps.WorkVaries;
  Found.Notes.push_back(
      {Code.locate(First.getBeginLoc()),
       "the gain is large only if '" +
           First.getDirectCallee()->getNameAsString() +
           "' runs for a few microseconds" +
           (IsGraph ? "" : ", and all its blocks fit on the GPU at once")});
  if (Chosen.WritesFix)
    if (Error Refused = Fixer.write(Steps, *Host).moveInto(Found.Edits))
      Found.Notes.push_back(
          {Found.Where, "there is no fix, as " + toString(std::move(Refused))});
  addOnce(Findings, std::move(Found));
}

void Adviser::search(const Stmt *S) {
  if (!S || isa<Expr>(S))
    return;
  if (partsOf(*S).Body && Code.mayRun(S, OperationKind::Launch))
    if (const std::optional<StepLoop> Steps = readStepLoop(Code, *S)) {
      if (Steps->Count < Chosen.MinLaunches || isFallback(*S) ||
          (!Chosen.AssumesShortSteps && hasLongSteps(*Steps)))
        return;
      if (carriesData(usesOf(*Steps)) && !isBenchmark(*Steps) &&
          !isWarmUp(*Steps) && !isCaptured(*Host))
        return report(*Steps);
    }
  for (const Stmt *Child : S->children())
    search(Child);
}

std::vector<Finding> Adviser::run() {
  for (const FunctionDecl *Function : Code.functions())
    if (runsOnHost(*Function)) {
      Host = Function;
      search(Function->getBody());
    }
  return std::move(Findings);
}

std::vector<Finding> findLaunchLoops(const UserCode &Code,
                                     const LaunchLoopSettings &Chosen) {
  return Adviser(Code, Chosen).run();
}

} // namespace gsohc
