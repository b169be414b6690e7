//===- Launches.cpp - Kernel launches and their arguments -----------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/lower/kernels/DeviceText.h"
#include "analysis/lower/kernels/DeviceVariants.h"
#include "analysis/lower/kernels/KernelWrites.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool hasMutableParts(QualType T) {
  const CXXRecordDecl *Record =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() && Record->hasMutableFields();
}

/// Whether the kernel only reads through the pointers in an object.
static bool onlyReadsBeyond(const UnitLowering &Owner,
                            const FunctionDecl &Kernel, QualType T) {
  if (isAddress(T))
    return T->getPointeeType().isConstQualified();
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() && Record->getNumBases() == 0 &&
         all_of(Record->fields(), [&](const FieldDecl *Field) {
           const QualType Member = Field->getType();
           return !holdsPointers(Member) ||
                  onlyReadsBeyond(Owner, Kernel, Member) ||
                  (Member->isPointerType() &&
                   findUse(Owner, Kernel, *Field) == PointerUse::Reads);
         });
}

/// What a kernel does with a table of pointers that it does not write.
static KernelUse useOfTable(const UnitLowering &Owner,
                            const FunctionDecl *Kernel, QualType Table) {
  return Kernel && onlyReadsBeyond(Owner, *Kernel, Table) ? KernelUse::ReadOnly
                                                          : KernelUse::Table;
}

std::vector<KernelUse>
UnitLowering::usesOfParameters(const FunctionDecl &Kernel) const {
  std::vector<KernelUse> Uses(Kernel.getNumParams(), KernelUse::Plain);
  for (auto [Index, Seen] : enumerate(Uses)) {
    const QualType T = Kernel.getParamDecl(Index)->getType();
    if (!T->isPointerType())
      continue;
    const QualType Pointee = T->getPointeeType();
    const PointerUse Use = findUse(*this, Kernel, Index);
    if (Use == PointerUse::UpdatesAtomically)
      Seen = KernelUse::Atomic;
    else if (Use == PointerUse::Reads)
      Seen = holdsPointers(Pointee) ? useOfTable(*this, &Kernel, Pointee)
                                    : KernelUse::ReadOnly;
  }
  return Uses;
}

/// Whether a kernel may write through a parameter in some build.
static bool mayWrite(const UnitLowering &Owner, const FunctionDecl &Kernel,
                     unsigned Index) {
  if (Index >= Kernel.getNumParams())
    return false;
  const ParmVarDecl &Parameter = *Kernel.getParamDecl(Index);
  const QualType T = Parameter.getType();
  return !(T->isPointerType() && T->getPointeeType().isConstQualified() &&
           !mayLoseConst(Owner, Parameter)) &&
         findUse(Owner, Kernel, Index) != PointerUse::Reads;
}

/// The kernels that other builds launch instead, or NoId.
static ValueId otherKernels(UnitLowering &Owner, FunctionBuilder &Out,
                            const CUDAKernelCallExpr &Launch,
                            ArrayRef<const FunctionDecl *> Rivals) {
  if (isCalleeChosen(Owner, Launch))
    return Out.value(ValueKind::Foreign);
  // A kernel's summary covers its specializations, but not its overloads.
  if (Rivals.empty() ||
      !variantsOf(Owner).rivalsOf(*Launch.getDirectCallee()).empty())
    return NoId;
  ValueId All = NoId;
  for (const FunctionDecl *Rival : Rivals) {
    const ValueId One =
        Rival->isTemplated()
            ? Out.value(ValueKind::Foreign)
            : Out.value(ValueKind::Function, NoId, NoId, Owner.symbol(*Rival));
    All = All == NoId ? One : Out.either(All, One);
  }
  return All;
}

static bool isGetter(const FunctionDecl &Callee) {
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Callee.getBody());
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  return Return && isPlainExpression(Return->getRetValue());
}

/// Whether the expression itself may give a stream's variable another value.
static bool maySetStream(const UnitLowering &Owner, const Expr &E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return Binary->isAssignmentOp();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return Unary->isIncrementDecrementOp();
  if (!isa<CallExpr, CXXConstructExpr>(E))
    return false;
  const FunctionDecl *Callee = calleeOf(E);
  if (!Callee)
    return true;
  if (!Owner.isLibrary(*Callee))
    return !Callee->isTrivial() && !isGetter(*Callee);
  return isFunctor(
             isa<CXXMethodDecl>(Callee)
                 ? cast<CXXMethodDecl>(Callee)->getFunctionObjectParameterType()
                 : Owner.AST.VoidTy) ||
         any_of(Callee->parameters(), [](const ParmVarDecl *Parameter) {
           const QualType T = Parameter->getType();
           return T->isLValueReferenceType() &&
                  !T->getPointeeType().isConstQualified();
         });
}

/// Whether \p E names a parameter that its function only ever loads.
static bool isFixedParameter(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts());
  const auto *Parameter =
      Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
  if (!Parameter || Parameter->getType()->isReferenceType() ||
      isa<CXXConstructorDecl>(Parameter->getDeclContext()))
    return false;
  const Stmt *Body = cast<Decl>(Parameter->getDeclContext())->getBody();
  const Expr *Loaded = nullptr;
  return Body && !contains<Expr>(Body, [&](const Expr &Part) {
           if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Part);
               Cast && Cast->getCastKind() == CK_LValueToRValue)
             Loaded = Cast->getSubExpr()->IgnoreParens();
           const auto *Use = dyn_cast<DeclRefExpr>(&Part);
           return Use && Use->getDecl() == Parameter && Use != Loaded;
         });
}

/// Whether the kernel may ask for clusters or for one size of block, or have
/// launch bounds that this build does not show.
static bool mayRestrictShape(const UnitLowering &Owner,
                             const FunctionDecl &Kernel) {
  auto FixesShape = [](StringRef Word) {
    return is_contained({"block_size", "cluster_dims"}, Word.trim('_'));
  };
  return Heads(Owner.PP, Owner.Choices)
             .maySpecify(Kernel,
                         {"block_size", "cluster_dims", "launch_bounds"}) ||
         any_of(Kernel.redecls(), [&](const FunctionDecl *Declared) {
           return any_of(
               Owner.PP.expand(wordsIn(
                   Owner, {Declared->getBeginLoc(), Declared->getLocation()})),
               FixesShape);
         });
}

/// The threads that a block of the launch is sure to be granted in all builds.
/// Dynamic shared memory or a cluster may get any launch refused.
static int64_t grantedThreads(const UnitLowering &Owner,
                              const CUDAKernelCallExpr &Launch) {
  // So many fit, however many registers each of them takes.
  constexpr int64_t AnyKernel = 256;
  const CallExpr &Config = *Launch.getConfig();
  const FunctionDecl *Named = Launch.getDirectCallee();
  const FunctionDecl *Kernel = Named ? Named->getDefinition() : nullptr;
  if (!Kernel || mayRestrictShape(Owner, *Kernel) ||
      (Config.getNumArgs() > 2 &&
       (constantOf(Config.getArg(2), Owner.AST) != 0 ||
        Owner.Choices.varies(*Config.getArg(2)))))
    return 0;
  const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds)
    return AnyKernel;
  return Owner.Choices.varies(*Bounds->getMaxThreads())
             ? 0
             : constantOf(Bounds->getMaxThreads(), Owner.AST).value_or(0);
}

ValueId BodyLowering::VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *E) {
  const DeviceVariants::Functions Rivals = variantsOf(Owner).rivalsOf(*E);
  Operands Used{{Role::Callee, valueOf(E->getCallee())}};
  if (const ValueId Others = otherKernels(Owner, Out, *E, Rivals);
      Others != NoId)
    Used[0].Value = Out.value(ValueKind::Configured, Used[0].Value, Others);
  if (const Expr *Stream = streamOf(*E)) {
    // The arguments are evaluated between the stream and the launch.
    const ValueId Named = valueOf(Stream);
    const bool IsStale =
        !Out.asConstant(Named) &&
        any_of(E->arguments(),
               [&](const Expr *Passed) {
                 return contains<Expr>(Passed, [&](const Expr &Part) {
                   return maySetStream(Owner, Part);
                 });
               }) &&
        !isFixedParameter(*Stream);
    Used.push_back({Role::Stream, IsStale ? Out.either(Named, Named) : Named});
  }
  CallSite Launch{.Callee = E->getDirectCallee()};
  addArguments(Launch, {E->getArgs(), E->getNumArgs()});
  const FunctionDecl *Kernel = Launch.Callee;

  auto AddPointer = [&](ValueId Passed, QualType T, PointerUse Use) {
    QualType Pointee = T->getPointeeType();
    KernelUse Seen = Use == PointerUse::UpdatesAtomically ? KernelUse::Atomic
                                                          : KernelUse::Plain;
    if (holdsPointers(Pointee)) {
      if (Use == PointerUse::Reads || Pointee.isConstQualified())
        Seen = useOfTable(Owner, Kernel, Pointee);
    } else if (Use == PointerUse::Reads) {
      T = AST.getPointerType(Pointee.withConst());
    } else if (hasMutableParts(Pointee)) {
      if (Pointee.isConstQualified() && Seen == KernelUse::Plain)
        Seen = KernelUse::ReadOnly;
      T = AST.getPointerType(Pointee.getCanonicalType().getUnqualifiedType());
    }
    const size_t Index = Used.size();
    addForDevice(Used, Passed, T);
    if (Index == Used.size())
      return;
    Used[Index].InKernel = Seen;
    // The kernel may also take the memory for plain bytes, and copy those.
    if (Pointee->isVoidType())
      Used.push_back({Role::DeviceReads, Passed});
  };
  auto AddMembers = [&](auto &Self, ValueId Address, QualType T) -> void {
    const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
    if (!Kernel || !Record || !Record->hasDefinition() || !holdsPointers(T))
      return addForDevice(Used, Address, T);
    for (const CXXBaseSpecifier &Base : Record->bases())
      Self(Self, baseOf(Address, T, Base), Base.getType());
    for (const FieldDecl *Field : Record->fields()) {
      const QualType Member = Field->getType();
      const ValueId Held = peek(member(Address, *Field), Member);
      if (Member->isPointerType())
        AddPointer(Held, Member, findUse(Owner, *Kernel, *Field));
      else if (Record->isUnion())
        addForDevice(Used, Held, Member);
      else
        Self(Self, Held, Member);
    }
  };
  for (auto [Index, Passed] : enumerate(Launch.Arguments)) {
    if (!Passed.Type->isPointerType()) {
      AddMembers(AddMembers, Passed.Value, Passed.Type);
      continue;
    }
    const QualType Pointee = Passed.Type->getPointeeType();
    const size_t First = Used.size();
    auto Writes = [&](const FunctionDecl *F) {
      return mayWrite(Owner, *F, Index);
    };
    if (any_of(Rivals, Writes) ||
        (Kernel && Pointee.isConstQualified() && Writes(Kernel)))
      AddPointer(
          Passed.Value,
          AST.getPointerType(Pointee.getCanonicalType().getUnqualifiedType()),
          PointerUse::Writes);
    else
      AddPointer(Passed.Value, Passed.Type,
                 Kernel ? findUse(Owner, *Kernel, Index) : PointerUse::Writes);
    if (Kernel && !Kernel->isDefined() && First < Used.size())
      Used[First].Parameter = Index;
  }

  for (const Expr *Dimensions : ArrayRef(E->getConfig()->getArgs(), 2))
    Used.push_back({Role::Extent, valueOf(Dimensions)});

  OperationFlag Flags = OperationFlag::Async;
  if (Owner.hasPerThreadStream())
    Flags |= OperationFlag::PerThread;
  if (omitsStream(*E))
    Flags |= OperationFlag::OmitsStream;
  addApiText(E, Out.emit(OperationKind::Launch, std::move(Used), Flags,
                         grantedThreads(Owner, *E)));
  return Out.number();
}

} // namespace gsohc
