//===- RoundTrips.cpp - Parallel host loops between two transfers ---------===//

#include "checks/missed-parallelization/RoundTrips.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "checks/missed-parallelization/ParallelLoop.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

constexpr unsigned MaxSteps = 20000;

/// Something that the host does with one of its buffers.
struct Step {
  /// Read, Update and Overwrite are the work of a parallel loop.
  enum Form : uint8_t { Download, Upload, Read, Update, Overwrite, Other };

  Form Kind = Other;
  Buffer Whole;
  /// The transfer, or the parallel loop that reads or writes.
  const Stmt *Code = nullptr;
  /// The branches that lead to it.
  SmallVector<std::pair<const IfStmt *, bool>, 2> Branches;
  /// For a transfer: the terms of its offset into the buffer.
  SmallVector<const Expr *, 1> Offset;

  bool excludes(const Step &Next) const {
    return any_of(Branches, [&](const auto &Taken) {
      return is_contained(Next.Branches, std::pair(Taken.first, !Taken.second));
    });
  }
};

/// Lists the steps of one function and its helpers, in order.
class StepLister {
public:
  StepLister(const UserCode &Code, ArrayRef<Buffer> OnDevice,
             unsigned MinIterations)
      : Code(Code), OnDevice(OnDevice), MinIterations(MinIterations),
        Names(Code) {}

  void list(const Stmt *S);
  std::vector<Step> Steps;

private:
  void add(Step::Form Kind, const Buffer &Whole, const Stmt &S) {
    if (Whole)
      Steps.push_back({Kind, Whole, &S, Branches});
  }
  void listLoop(const Stmt &S);
  void listCall(const Expr &Call);
  bool listTransfer(const Expr &Call, const Api &Row);
  bool isOnDevice(const Expr &Pointer) const;

  const UserCode &Code;
  ArrayRef<Buffer> OnDevice;
  unsigned MinIterations;
  BufferNames Names;
  SmallVector<std::pair<const IfStmt *, bool>, 2> Branches;
  /// Whether a loop that is not parallel repeats what is being listed.
  bool IsInSerialLoop = false;
};

} // namespace

static const Expr *operandWith(Role Use, const Api &Row, const Expr &Call) {
  for (const auto &[Uses, Argument] :
       zip(Row.Positional, operandsOf(Call).Arguments))
    if (any_of(Uses, [&](const ArgumentUse &U) { return U.Use == Use; }))
      return Argument;
  return nullptr;
}

bool StepLister::isOnDevice(const Expr &Pointer) const {
  const Buffer Whole = Names.resolve(&Pointer).Whole;
  // The driver's device pointers are integers.
  return Pointer.getType()->isIntegerType() || is_contained(OnDevice, Whole) ||
         (Whole &&
          (Whole.Path.front()->hasAttr<CUDADeviceAttr>() ||
           isRecordNamed(Whole.Path.back()->getType().getNonReferenceType(),
                         "device_vector")));
}

bool StepLister::listTransfer(const Expr &Call, const Api &Row) {
  const auto [Object, Arguments] = operandsOf(Call);
  const Expr *Target = nullptr, *Source = nullptr;
  if (Row.Kind == OperationKind::Copy) {
    Target = operandWith(Role::Target, Row, Call);
    Source = operandWith(Role::Source, Row, Call);
  } else if (Row.Kind == OperationKind::Library && targetOf(Call)) {
    std::tie(Target, Source) = std::pair(Object, Arguments.front());
  } else if (Row.Kind == OperationKind::Library && Arguments.size() == 3 &&
             plainName(*calleeOf(Call)) == "copy") {
    std::tie(Target, Source) = std::pair(Arguments.back(), Arguments.front());
  }
  if (!Target || !Source)
    return false;

  bool FromDevice = isOnDevice(*Source), ToDevice = isOnDevice(*Target);
  for (const Expr *Argument : Arguments)
    if (const EnumDecl *Kinds = enumOf(Argument->getType()))
      for (const EnumConstantDecl *Kind : Kinds->enumerators())
        if (Kind->getInitVal().tryExtValue() ==
                constantOf(Argument, Code.AST) &&
            Kind->getName().contains("To")) {
          FromDevice = Kind->getName().contains("DeviceTo");
          ToDevice = Kind->getName().ends_with("ToDevice");
        }
  if (FromDevice == ToDevice)
    return false;
  const BufferUse OnHost = Names.resolve(FromDevice ? Target : Source);
  add(FromDevice ? Step::Download : Step::Upload, OnHost.Whole, Call);
  if (OnHost.Whole)
    for (const auto &Terms : OnHost.Subscripts)
      append_range(Steps.back().Offset, Terms);
  return true;
}

void StepLister::listCall(const Expr &Call) {
  const auto [Object, Arguments] = operandsOf(Call);
  const Api *Row = Code.api(calleeOf(Call));
  if (Row && listTransfer(Call, *Row))
    return;
  for (const Expr *Argument : Arguments)
    list(Argument);
  if (isAccessor(Code, Call)) {
    if (Call.isGLValue() && !holdsPointers(Call.getType()))
      add(Step::Other, Names.resolve(&Call).Whole, Call);
    return;
  }
  const FunctionDecl *Callee = Code.definition(calleeOf(Call));
  if (Callee && runsOnHost(*Callee) &&
      Names.follow(Call, *Callee, [&] { list(Callee->getBody()); }))
    return;
  for (const Expr *Operand :
       concat<const Expr *const>(ArrayRef(Object), Arguments))
    if (Operand && holdsPointers(Operand->getType()))
      add(Step::Other, Names.resolve(Operand).Whole, Call);
}

/// Whether each round of \p Loop may transfer another part of the buffer.
static bool movesWith(const Step &Transfer, const Stmt &Loop,
                      const SourceManager &SM) {
  auto IsAssigned = [&](const ValueDecl *Name) {
    return contains<Stmt>(&Loop, [&](const Stmt &S) {
      return targetOf(S) && namedBy(targetOf(S)) == Name;
    });
  };
  auto IsInLoop = [&](SourceLocation Where) {
    return SM.isPointWithin(SM.getExpansionLoc(Where),
                            SM.getExpansionLoc(Loop.getBeginLoc()),
                            SM.getExpansionLoc(Loop.getEndLoc()));
  };
  // A helper's own variables are new in each round, too.
  auto Varies = [&](const DeclRefExpr &Use) {
    const auto *Variable = dyn_cast<VarDecl>(Use.getDecl());
    return Variable &&
           (IsAssigned(Variable) || IsInLoop(Variable->getLocation()) ||
            (Variable->hasLocalStorage() && !IsInLoop(Use.getLocation())));
  };
  const ValueDecl *Pointer = Transfer.Whole.Path.back();
  return any_of(Transfer.Offset,
                [&](const Expr *Term) {
                  return contains<DeclRefExpr>(Term, Varies);
                }) ||
         (Pointer->getType()->isPointerType() &&
          contains<CompoundAssignOperator>(&Loop, [&](const Stmt &S) {
            return namedBy(targetOf(S)) == Pointer;
          }));
}

void StepLister::listLoop(const Stmt &S) {
  const LoopParts Parts = partsOf(S);
  const bool Transfers = Code.mayRun(&S, OperationKind::Copy) ||
                         Code.mayRun(&S, OperationKind::Library);
  if (!Transfers && !IsInSerialLoop)
    if (const std::optional<ParallelLoop> Loop =
            readParallelLoop(Code, Names, S);
        Loop && !Loop->Writes.empty() &&
        Loop->Iterations.value_or(MinIterations) >= MinIterations) {
      for (const Buffer &Whole : Loop->Reads)
        add(Step::Read, Whole, S);
      for (const Buffer &Whole : Loop->Writes)
        add(is_contained(Loop->Reads, Whole) ? Step::Update : Step::Overwrite,
            Whole, S);
      return;
    }

  const bool WasSerial =
      std::exchange(IsInSerialLoop, IsInSerialLoop || !Transfers);
  const size_t First = Steps.size();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    add(Step::Other, Names.resolve(Range->getRangeInit()).Whole, S);
  for (const Stmt *Part :
       {Parts.Init, static_cast<const Stmt *>(Parts.Condition), Parts.Body})
    list(Part);
  IsInSerialLoop = WasSerial;
  // The next round may be the one that uploads.
  if (!Transfers || constantOf(Parts.Condition, Code.AST) == 0)
    return;
  const std::vector<Step> Round(Steps.begin() + First, Steps.end());
  for (const Step &Each : Round)
    if ((Each.Kind == Step::Download || Each.Kind == Step::Upload) &&
        movesWith(Each, S, Code.AST.getSourceManager()))
      add(Step::Other, Each.Whole, S);
  append_range(Steps, Round);
}

void StepLister::list(const Stmt *S) {
  if (!S || Steps.size() > MaxSteps ||
      isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S))
    return;
  if (partsOf(*S).Body)
    return listLoop(*S);
  if (isa<CallExpr, CXXConstructExpr>(S))
    return listCall(*cast<Expr>(S));
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
    return list(Directive->hasAssociatedStmt() ? Directive->getRawStmt()
                                               : nullptr);
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    list(If->getInit());
    list(If->getCond());
    for (const bool IsTaken : {true, false}) {
      Branches.emplace_back(If, IsTaken);
      list(IsTaken ? If->getThen() : If->getElse());
      Branches.pop_back();
    }
    return;
  }
  // `thrust::host_vector<T> Host = Device;`
  if (const auto *Declaration = dyn_cast<DeclStmt>(S);
      Declaration && Declaration->isSingleDecl())
    if (const auto *Vector = dyn_cast<VarDecl>(Declaration->getSingleDecl());
        Vector && Vector->getInit() &&
        isRecordNamed(Vector->getType(), "host_vector"))
      if (const auto *Copy =
              dyn_cast<CXXConstructExpr>(bare(Vector->getInit()));
          Copy && Copy->getNumArgs() == 1 &&
          Copy->getArg(0)->getType()->isRecordType() &&
          isOnDevice(*Copy->getArg(0)))
        return add(Step::Download, {{Vector}}, *S);

  const auto *Unary = dyn_cast<UnaryOperator>(S);
  if (Unary && Unary->getOpcode() == UO_AddrOf)
    return;
  if ((isa<ArraySubscriptExpr>(S) ||
       (Unary && Unary->getOpcode() == UO_Deref)) &&
      !holdsPointers(cast<Expr>(S)->getType()))
    add(Step::Other, Names.resolve(cast<Expr>(S)).Whole, *S);
  for (const Stmt *Child : S->children())
    list(Child);
}

/// The transfer that is the nearest step on \p Use's buffer, apart from the
/// parallel loops, which could move to the device as well.
template <typename Range>
static const Step *nearest(Step::Form Wanted, const Step &Use, Range &&Steps) {
  for (const Step &Next : Steps) {
    if (Next.Whole != Use.Whole || Next.excludes(Use) ||
        Next.Kind == Step::Read)
      continue;
    if (Next.Kind != Step::Update)
      return Next.Kind == Wanted ? &Next : nullptr;
  }
  return nullptr;
}

/// Whether most of what the loop reads never left the host. A kernel would then
/// trade one upload for others.
static bool isFedByHost(ArrayRef<Step> Loop, ArrayRef<Step> Before) {
  int Balance = 0;
  for (const Step &Read : Loop)
    if (Read.Kind == Step::Read)
      Balance += nearest(Step::Download, Read, reverse(Before)) ? -1 : 1;
  return Balance > 0;
}

static void addRoundTrips(const UserCode &Code, ArrayRef<Step> Steps,
                          std::vector<Finding> &Findings) {
  for (const auto &[Index, Write] : enumerate(Steps)) {
    const Step *Upload =
        Write.Kind == Step::Update || Write.Kind == Step::Overwrite
            ? nearest(Step::Upload, Write, Steps.drop_front(Index + 1))
            : nullptr;
    if (!Upload)
      continue;
    const ArrayRef<Step> Before = Steps.take_front(Index);
    const ArrayRef<Step> Own = Before.take_back(
        find_if(reverse(Before),
                [&](const Step &S) { return S.Code != Write.Code; }) -
        Before.rbegin());
    if (isFedByHost(Own, Before))
      continue;
    for (const Step &Read : reverse(Own)) {
      const Step *Download =
          Read.Kind == Step::Read
              ? nearest(Step::Download, Read, reverse(Before))
              : nullptr;
      // Host code that needs the data before the upload needs the download too.
      if (!Download || any_of(ArrayRef(&Write, Upload), [&](const Step &Next) {
            return Next.Kind == Step::Other && Next.Whole == Read.Whole;
          }))
        continue;
      const std::string In = Read.Whole.name(), Out = Write.Whole.name();
      addOnce(Findings,
              {.Where = Code.locate(Write.Code->getBeginLoc()),
               .Message =
                   "the iterations of this host loop are independent; as "
                   "a kernel, it would save the round trip that downloads '" +
                   In + "' and uploads " +
                   (In == Out ? "it again" : "'" + Out + "'"),
               .Notes = {{Code.locate(Download->Code->getBeginLoc()),
                          "'" + In + "' is downloaded here"},
                         {Code.locate(Upload->Code->getBeginLoc()),
                          "'" + Out + "' is uploaded here"}}});
    }
  }
}

/// For the copies that do not say which way they go.
static std::vector<Buffer> findDeviceBuffers(const UserCode &Code) {
  std::vector<Buffer> Found;
  const BufferNames Names(Code);
  for (const FunctionDecl *Function : Code.functions())
    forEach<CallExpr>(Function->getBody(), [&](const CallExpr &Call) {
      const Api *Row = Code.api(Call.getDirectCallee());
      if (Row && Row->Kind == OperationKind::Allocate &&
          any(Row->Memory, MemoryKind::Device | MemoryKind::Pool))
        if (const Expr *Pointer = operandWith(Role::Created, *Row, Call))
          if (Buffer Whole = Names.resolve(Pointer).Whole)
            Found.push_back(std::move(Whole));
    });
  return Found;
}

std::vector<Finding> findRoundTrips(const UserCode &Code,
                                    unsigned MinIterations) {
  const std::vector<Buffer> OnDevice = findDeviceBuffers(Code);
  std::vector<Finding> Findings;
  for (const FunctionDecl *Function : Code.functions()) {
    const Stmt *Body = Function->getBody();
    if (!runsOnHost(*Function) || !(Code.mayRun(Body, OperationKind::Copy) ||
                                    Code.mayRun(Body, OperationKind::Library)))
      continue;
    StepLister Lister(Code, OnDevice, MinIterations);
    Lister.list(Body);
    if (Lister.Steps.size() <= MaxSteps)
      addRoundTrips(Code, Lister.Steps, Findings);
  }
  return Findings;
}

} // namespace gsohc
