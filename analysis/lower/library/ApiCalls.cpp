//===- ApiCalls.cpp - Calls that the API table describes ------------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/lower/text/ApiSpelling.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool isString(QualType T) {
  return isRecordNamed(T.getNonReferenceType(), "basic_string");
}

/// Whether it is a handle or a descriptor, whose parts the program cannot see.
static bool isOpaque(QualType T) {
  return T->isPointerType() && T->getPointeeType()->isRecordType() &&
         T->getPointeeType()->isIncompleteType();
}

void BodyLowering::forEachScalar(ValueId Address, QualType T,
                                 function_ref<void(ValueId, QualType)> Do) {
  if (T->isArrayType()) {
    const QualType Element = AST.getBaseElementType(T);
    return forEachScalar(
        Out.anywhere(Out.array(Address, sizeOf(AST, T)), sizeOf(AST, Element)),
        Element, Do);
  }
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Record || !Record->getDefinition())
    return Do(peek(Address, T), T);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      forEachScalar(baseOf(Address, T, Base), Base.getType(), Do);
  for (const FieldDecl *Field : Record->fields())
    forEachScalar(member(Address, *Field), Field->getType(), Do);
}

/// Arguments are copied at the launch; what they point to is used later.
void BodyLowering::addForDevice(Operands &Used, ValueId Passed, QualType T) {
  auto Add = [&](ValueId V, QualType Scalar) {
    if (Out.asConstant(V) || isStream(Scalar) ||
        Scalar->isFunctionPointerType())
      return;
    if (!isAddress(Scalar)) {
      if (Scalar->isIntegerType() && sizeOf(AST, Scalar) == PointerSize)
        Used.push_back({Role::DeviceBits, V});
      return;
    }
    const QualType Pointee = Scalar->getPointeeType();
    const bool IsDeep = holdsPointers(mostDerived(Pointee));
    Used.push_back({Pointee.isConstant(AST) && !IsDeep ? Role::DeviceReads
                                                       : Role::DeviceWrites,
                    V, NoId, IsDeep});
  };
  if (!isAggregate(T))
    return Add(Passed, T);
  forEachScalar(Passed, T, Add);
  // An address may be packed into an array of smaller numbers.
  if (anyPart(T, [](QualType Part) {
        return Part->isArrayType() &&
               Part->getBaseElementTypeUnsafe()->isIntegerType();
      }))
    Used.push_back(
        {Role::DeviceBits, Out.value(ValueKind::LoadNumber,
                                     Out.anywhere(Passed), NoId, PointerSize)});
}

/// Null unless the type is the base class of Thrust's vectors.
static const CXXRecordDecl *allocatorOf(const CXXRecordDecl *Record) {
  const auto *Instance =
      dyn_cast_if_present<ClassTemplateSpecializationDecl>(Record);
  return Instance && Instance->getName() == "vector_base" &&
                 Instance->getTemplateArgs().size() == 2
             ? Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()
             : nullptr;
}

/// The memory that one of the default allocators hands out; else None.
static MemoryKind memoryFrom(const CXXRecordDecl &Allocator) {
  if (Allocator.getName() == "device_allocator")
    return MemoryKind::Device;
  return Allocator.isInStdNamespace() ? MemoryKind::Pageable : MemoryKind::None;
}

/// Whether the type is a container with an allocator that is not the default.
static bool hasOwnAllocator(QualType T) {
  const CXXRecordDecl *Allocator = allocatorOf(findRecord(T, "vector_base"));
  return Allocator && memoryFrom(*Allocator) == MemoryKind::None;
}

/// The kinds of memory that a call allocates. One row serves the methods of all
/// vectors, and the allocator tells them apart.
static MemoryKind memoryOf(const Api &Row, const FunctionDecl &Callee) {
  const CXXRecordDecl *Allocator =
      allocatorOf(dyn_cast<CXXRecordDecl>(Callee.getDeclContext()));
  return Allocator && any(Row.Memory, memoryFrom(*Allocator))
             ? memoryFrom(*Allocator)
             : Row.Memory;
}

/// Whether the argument makes the call do more than its row can say.
bool BodyLowering::exceeds(const Api &Row, const Argument &Passed) {
  // The header converts and copies the arguments of a kernel.
  if (const CXXRecordDecl *Record =
          Passed.Type.getNonReferenceType()->getAsCXXRecordDecl();
      Record && Row.Kind == OperationKind::Launch && !Row.Remaining.empty())
    return !Record->hasDefinition() || !Record->isTriviallyCopyable() ||
           !Record->getVisibleConversionFunctions().empty();
  if (Row.IsFromUser ||
      (Row.Kind != OperationKind::Library &&
       Row.Kind != OperationKind::Output && Row.Kind != OperationKind::Compute))
    return false;
  // What the library has been lent may be device code.
  if (Row.Kind == OperationKind::Library && isLentTo(Row.Borrows))
    return true;
  const QualType T = Passed.Type.getNonReferenceType();
  if (T->isFunctionPointerType() || T->isFunctionType()) {
    const Decl *Named =
        Passed.Written ? Passed.Written->getReferencedDeclOfCallee() : nullptr;
    return !isa_and_present<FunctionDecl>(Named) || !Owner.isLibrary(*Named);
  }
  if (pointsTo(Passed.Type, "ios_base") && Owner.hasStreamHooks())
    return true;
  // The elements of a range may have conversions.
  if (Row.Kind != OperationKind::Library)
    return anyPart(T, [&](QualType Part) {
      const CXXRecordDecl *Record = Part->isPointerType()
                                        ? Part->getPointeeCXXRecordDecl()
                                        : Part->getAsCXXRecordDecl();
      return Record && !Owner.isLibrary(*Record);
    });

  // An algorithm that copies pointers leaves no trace of where they went.
  const bool CopiesPointers =
      Row.MayRunOnHost &&
      anyPart(T->isVoidPointerType() && Passed.Written
                  ? Passed.Written->IgnoreParenCasts()->getType()
                  : T,
              [](QualType Part) {
                if (Part->isArrayType())
                  return holdsPointers(Part);
                const QualType Element = Part->getPointeeType();
                return !Element.isNull() && !Element->isIncompleteType() &&
                       !(Element->isRecordType() &&
                         Element->getAsCXXRecordDecl()->isPolymorphic()) &&
                       holdsPointers(Element);
              });
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  const bool HidesPolicy = Record && Record->getIdentifier() &&
                           Record->getName().starts_with("execution_policy");
  const bool LeadsToFile = anyPart(T, [](QualType Part) {
    return pointsTo(Part, "ios_base") || pointsTo(Part, "basic_streambuf");
  });
  return CopiesPointers || HidesPolicy || LeadsToFile || hasOwnAllocator(T) ||
         !isQuietOnDevice(Owner, T);
}

/// What is moved from, or swapped, hands its storage over.
void BodyLowering::handOver(const CallSite &Call, ValueId Result) {
  SmallVector<std::pair<ValueId, QualType>> Owners, Donors;
  if (isAggregate(Call.Result))
    Owners.emplace_back(Result, Call.Result);
  for (auto [Index, Passed] : enumerate(Call.Arguments)) {
    const QualType T = Passed.Type.getNonReferenceType();
    if (!Passed.Type->isReferenceType() || T.isConstQualified() ||
        !(isString(T) || isRecordNamed(T, "vector_base")))
      continue;
    Owners.emplace_back(Passed.Value, T);
    Donors.emplace_back(Passed.Value, T);
  }
  for (const auto &[To, OwnerType] : Owners)
    for (const auto &[From, T] : Donors)
      if (To != From)
        Out.store(To, sizeOf(AST, OwnerType), storageOf(From, T));
}

/// A string stands for its own characters, and for those that it took over.
ValueId BodyLowering::storageOf(ValueId Object, QualType T) {
  const int64_t Bytes = std::max(sizeOf(AST, T), PointerSize);
  const ValueId Held = Out.value(ValueKind::Load, Object, NoId, Bytes);
  return isString(T) ? Out.either(Out.anywhere(Out.array(Object, Bytes)), Held)
                     : Held;
}

static bool isDeclaredAsArray(const CallSite &Call, const Argument &Passed) {
  const size_t Index = &Passed - Call.Arguments.data();
  return Call.Callee->isExternC() && Index < Call.Callee->getNumParams() &&
         Call.Callee->getParamDecl(Index)->getOriginalType()->isArrayType();
}

void BodyLowering::addByType(Operands &Used, const Api &Row,
                             const CallSite &Call, const Argument &Passed) {
  const QualType T = Passed.Type;
  if (Row.Kind != OperationKind::Compute && isStream(T))
    return Used.push_back({Role::Stream, Passed.Value});
  // No call of the runtime's looks into a handle for the program's sake.
  if (Row.Kind == OperationKind::Runtime && !Row.IsFromUser && isOpaque(T))
    return;
  // Output keeps its order, so the state of a stream needs no operand.
  if (isFile(T) || Out.asConstant(Passed.Value) || T->isFunctionPointerType())
    return;
  if (T->isIntegralOrEnumerationType()) {
    // It may be a status.
    if (Row.Kind == OperationKind::Compute)
      Used.push_back({Role::Tested, Passed.Value});
    return;
  }
  if (!isAddress(T) && !isAggregate(T))
    return;

  const QualType Pointee = isAddress(T) ? T->getPointeeType() : T.withConst();
  const Role HostUse = Pointee.isConstant(AST) ? Role::Reads : Role::Updates;
  if (Row.Kind != OperationKind::Library || !T->isPointerType()) {
    // In C, only text and the data of a file are longer than their type says.
    // In C++, any pointer may start a range.
    const bool IsSingle =
        !T->isPointerType() ||
        (!Pointee->isAnyCharacterType() && !isDeclaredAsArray(Call, Passed) &&
         Row.Kind != OperationKind::Output &&
         (Call.Callee->isExternC() || Row.Kind != OperationKind::Compute));
    Used.push_back(
        {HostUse, Passed.Value,
         IsSingle && !Row.IsFromUser ? Out.size(sizeOf(AST, Pointee)) : NoId,
         (Row.IsFromUser || isString(Pointee)) && holdsPointers(Pointee)});
  }
  if (Row.Kind != OperationKind::Library) {
    // Iterators and views lead further, in either direction.
    if (!T->isPointerType() && isAggregate(Pointee) && !isString(Pointee))
      forEachScalar(Passed.Value, Pointee, [&](ValueId V, QualType Scalar) {
        if (isAddress(Scalar) && !Scalar->isFunctionPointerType())
          Used.push_back(
              {Scalar->getPointeeType().isConstant(AST) ? Role::Reads
                                                        : Role::Updates,
               Out.anywhere(V), NoId, holdsPointers(Scalar->getPointeeType())});
      });
    return;
  }

  const size_t First = Used.size();
  if (T->isPointerType()) {
    addForDevice(Used, Passed.Value, T);
    if (Pointee.isConstQualified() && Used.size() > First)
      Used.back().InKernel = KernelUse::ReadOnly;
    if (isOpaque(T) && Used.size() > First)
      return addDescribed(Used, Passed);
  } else {
    forEachScalar(Passed.Value, Pointee, [&](ValueId V, QualType Scalar) {
      if (isStream(Scalar))
        Used.push_back({Role::Stream, V});
      else if (isAddress(Scalar))
        addForDevice(Used, V, Scalar);
    });
  }
  for (const size_t Index : seq(First, Used.size()))
    if (const Operand Queued = Used[Index];
        Row.MayRunOnHost && Queued.Use != Role::Stream)
      Used.push_back(
          {Queued.Use == Role::DeviceReads ? Role::Reads : Role::Updates,
           T->isPointerType() ? Queued.Value : Out.anywhere(Queued.Value), NoId,
           Queued.IsDeep});
}

void BodyLowering::addUse(Operands &Used, const Api &Row,
                          const ArgumentUse &Use, const CallSite &Call,
                          const Argument &Passed) {
  switch (Use.Shape) {
  case ArgumentUse::ByType:
    return addByType(Used, Row, Call, Passed);
  case ArgumentUse::Callback:
    return callBack(Call, Passed);
  case ArgumentUse::Ignored:
  case ArgumentUse::Node:
  case ArgumentUse::Descriptor:
  case ArgumentUse::Kept:
    return;
  case ArgumentUse::Context:
    return addContext(Used, Passed);
  case ArgumentUse::NewContext:
  case ArgumentUse::NewDescriptor:
    return addNewContext(Used, Passed);
  case ArgumentUse::LaunchConfiguration:
    return addLaunchConfiguration(Used, Passed);
  case ArgumentUse::KernelArgument:
    return addKernelArgument(Used, Call, Passed);
  case ArgumentUse::KernelArguments: {
    const ValueId Each =
        Out.loadPointer(Out.anywhere(Passed.Value, PointerSize));
    Used.append({{Role::Reads, Passed.Value}, {Role::Reads, Each}});
    return Used.push_back({Role::DeviceWrites,
                           Out.value(ValueKind::LoadNumber, Out.anywhere(Each),
                                     NoId, PointerSize),
                           NoId, /*IsDeep=*/true});
  }
  case ArgumentUse::Plain:
    break;
  }

  if (Use.IsHeld)
    return Used.push_back(
        {Use.Use,
         Out.value(ValueKind::LoadNumber, Out.anywhere(Passed.Value), NoId,
                   PointerSize),
         NoId, /*IsDeep=*/false,
         isOpaque(Passed.Type) ? KernelUse::Internal : KernelUse::Plain});
  // Some systems let the device read pageable memory.
  if (Use.Use == Role::Scalar && isLentTo("scalars"))
    Used.push_back({Role::DeviceReads, Passed.Value});
  ValueId Size = NoId;
  if (Use.Size && *Use.Size < Call.Arguments.size())
    Size = Call.Arguments[*Use.Size].Value;
  else if (!Passed.Type->isReferenceType() &&
           (Use.Use == Role::Created ||
            (Use.Use == Role::Target &&
             (Row.Kind == OperationKind::Runtime || isFile(Passed.Type)))))
    Size = Out.size(PointerSize);
  else if (isAddress(Passed.Type) &&
           (Use.IsSingle || Use.Use == Role::Scalar ||
            (Passed.Type->isReferenceType() && !Use.IsAnywhere)))
    Size = Out.size(sizeOf(AST, Passed.Type->getPointeeType()));
  ValueId Start = Use.IsAnywhere ? Out.anywhere(Passed.Value) : Passed.Value;
  if (Use.Offset && *Use.Offset < Call.Arguments.size())
    Start = Out.value(ValueKind::Index, Start,
                      Call.Arguments[*Use.Offset].Value, 1);
  Used.push_back({Use.Use, Start, Size, Use.IsDeep});
}

void BodyLowering::callBack(const CallSite &Call, const Argument &Called) {
  ValueId Element = Out.constant(0);
  for (const Argument &Passed : Call.Arguments)
    if (Passed.Type->isObjectPointerType())
      Element = Out.either(Element, Out.anywhere(Passed.Value));
  const Expr *Name = Called.Written->IgnoreParenImpCasts();
  CallSite Back{.Result = AST.IntTy, .Name = Name};
  if (const auto *Named = dyn_cast<DeclRefExpr>(Name))
    Back.Callee = dyn_cast<FunctionDecl>(Named->getDecl());
  Back.Arguments.assign(Back.Callee ? Back.Callee->getNumParams() : 1,
                        {Element, AST.VoidPtrTy});
  Out.repeat([&] { call(Back); });
}

void BodyLowering::linkNodes(ArrayRef<Argument> Nodes) {
  for (const Argument &To : Nodes)
    for (const Argument &From : Nodes) {
      const int64_t Bytes = sizeOf(AST, To.Type->getPointeeType());
      Out.store(To.Value, Bytes,
                Out.either(From.Value, Out.value(ValueKind::Load, From.Value,
                                                 NoId, Bytes)));
    }
}

/// The address that a call returns, or that its result holds.
ValueId BodyLowering::apiResult(const Api &Row, const CallSite &Call) {
  if (Row.Result.From == ApiResult::Static) {
    // Each file is an object, which may be given a buffer.
    if (isFile(Call.Result))
      return Out.address(Out.addVariable(Function::Unspellable));
    const ValueId Own = Out.value(ValueKind::Literal);
    return isLentTo(Row.Borrows)
               ? Out.either(Own, Out.value(ValueKind::Foreign))
               : Own;
  }
  if (Row.Result.From == ApiResult::ByType ||
      Row.Result.Argument >= Call.Arguments.size() ||
      !isAddress(Call.Arguments[Row.Result.Argument].Type)) {
    // An algorithm returns one of its iterators.
    ValueId Found = Row.Kind == OperationKind::Library
                        ? Out.number()
                        : Out.value(ValueKind::Foreign);
    for (const Argument &Passed : Call.Arguments) {
      auto Add = [&](ValueId V, QualType T) {
        Found = isAddress(T) ? Out.either(Found, Out.anywhere(V)) : Found;
      };
      Add(Passed.Value, Passed.Type);
      if (!Passed.Type->isPointerType() &&
          isAggregate(Passed.Type.getNonReferenceType()))
        forEachScalar(Passed.Value, Passed.Type.getNonReferenceType(), Add);
    }
    return Found;
  }

  const Argument &Origin = Call.Arguments[Row.Result.Argument];
  switch (Row.Result.From) {
  case ApiResult::Held:
    return storageOf(Origin.Value, Origin.Type->getPointeeType());
  case ApiResult::IntoHeld: {
    const ValueId Storage =
        storageOf(Origin.Value, Origin.Type->getPointeeType());
    return Call.Callee->getOverloadedOperator() == OO_Subscript &&
                   !Row.IsFromUser && Call.Result->isReferenceType()
               ? Out.value(ValueKind::Index, Storage,
                           Call.Arguments.back().Value,
                           sizeOf(AST, Call.Result.getNonReferenceType()))
               : Out.anywhere(Storage);
  }
  default:
    return Origin.Type->isReferenceType() || isFile(Origin.Type)
               ? Origin.Value
               : Out.anywhere(Origin.Value);
  }
}

/// Whether stream 0 means the per-thread stream to the call.
static bool isPerThread(const UnitLowering &Owner, const Api &Row,
                        const FunctionDecl &Callee) {
  if (Row.IsPrebuilt)
    return false;
  // A C++ library in headers asks the public macro, which comes too late for
  // the runtime if a file defines it.
  const bool IsCompiledHere =
      Row.Kind == OperationKind::Library && Callee.isDefined();
  if (IsCompiledHere && Callee.getEnclosingNamespaceContext()->isNamespace())
    return Owner.PP.isMacro("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  const std::string Name = Callee.getNameAsString();
  return StringRef(Name).ends_with("_ptds") ||
         StringRef(Name).ends_with("_ptsz") ||
         (Owner.hasPerThreadStream() &&
          (IsCompiledHere || Row.Kind != OperationKind::Library));
}

static OperationKind kindOf(const UnitLowering &Owner, const Api &Row,
                            const CallSite &Call) {
  // Any file that such a unit reads may be a meter.
  if (Row.Kind == OperationKind::Output && Owner.namesMeter() &&
      !any(Row.Flags, OperationFlag::Prints))
    return OperationKind::Clock;
  // A range of characters may come straight from a file.
  auto ReadsFile = [](const Argument &Passed) {
    return isRecordNamed(Passed.Type, "istreambuf_iterator") ||
           isRecordNamed(Passed.Type, "istream_iterator");
  };
  return Row.Kind == OperationKind::Compute && any_of(Call.Arguments, ReadsFile)
             ? OperationKind::Output
             : Row.Kind;
}

static int64_t hashStandardStreams(const UnitLowering &Owner,
                                   const Stmt *Call) {
  std::string Names;
  forEach<DeclRefExpr>(Call, [&](const DeclRefExpr &Used) {
    if (Owner.isLibrary(*Used.getDecl()) &&
        (isFile(Used.getType()) || isRecordNamed(Used.getType(), "ios_base")))
      Names += Used.getDecl()->getNameAsString();
  });
  return Names.empty() ? 0 : xxh3_64bits(Names);
}

static int64_t immediateOf(const UnitLowering &Owner, const Api &Row,
                           const CallSite &Call) {
  // These two exits run hooks of their own first.
  if (Row.Kind == OperationKind::Signal ||
      (Row.Kind == OperationKind::Exit &&
       is_contained({"quick_exit", "terminate"}, plainName(*Call.Callee))))
    return xxh3_64bits(apiName(*Call.Callee));
  if (Row.Kind == OperationKind::Throw)
    return xxh3_64bits(apiName(*Call.Callee) +
                       Call.Callee->getType().getCanonicalType().getAsString());
  if (any(Row.Flags, OperationFlag::Prints))
    return hashStandardStreams(Owner, Call.Written);
  return to_underlying(memoryOf(Row, *Call.Callee));
}

/// The driver has the same codes as the runtime.
static bool isRuntimeStatus(const EnumDecl &Status) {
  return any_of(Status.enumerators(), [](const EnumConstantDecl *Code) {
    return Code->getName() == "cudaSuccess" ||
           Code->getName() == "CUDA_SUCCESS";
  });
}

static OperationFlag flagsOf(const UnitLowering &Owner, const Api &Row,
                             const CallSite &Call) {
  OperationFlag Flags = Row.Flags | Call.Flags;
  if (Call.Result->isEnumeralType() &&
      (isCudaCall(Row.Kind) || Row.Kind == OperationKind::Allocate))
    Flags |= isRuntimeStatus(*enumOf(Call.Result))
                 ? OperationFlag::ReturnsStatus
                 : OperationFlag::ReturnsStatus | OperationFlag::HasOwnCodes;
  if (Call.Written && asksNotToWait(*Call.Written))
    Flags &= ~OperationFlag::MayBlock;
  if (isPerThread(Owner, Row, *Call.Callee))
    Flags |= OperationFlag::PerThread;
  return Flags;
}

ValueId BodyLowering::callApi(const Api &Row, const CallSite &Call) {
  Operands Used;
  SmallVector<Argument> Nodes;
  const Argument *NewContext = nullptr;
  ValueId Descriptor = NoId;
  SmallVector<ValueId> Kept;
  if (Row.HasUnknownStream)
    Used.push_back({Role::Stream, Out.number()});
  for (auto [Index, Passed] : enumerate(Call.Arguments)) {
    static const ArgumentUses Default{{ArgumentUse::ByType}};
    const ArgumentUses *Uses = &Default;
    if (const auto It = Row.Named.find(Passed.Name); It != Row.Named.end())
      Uses = &It->second;
    else if (Index < Row.Positional.size())
      Uses = &Row.Positional[Index];
    else if (!Row.Remaining.empty() && isAddress(Passed.Type) &&
             !isFile(Passed.Type))
      Uses = &Row.Remaining;
    for (const ArgumentUse &Use : *Uses) {
      addUse(Used, Row, Use, Call, Passed);
      if (Use.Shape == ArgumentUse::Node && isAddress(Passed.Type))
        Nodes.push_back(Passed);
      if (Use.Shape == ArgumentUse::NewContext)
        NewContext = &Passed;
      if (Use.Shape == ArgumentUse::Descriptor)
        Descriptor = Passed.Value;
      if (Use.Shape == ArgumentUse::NewDescriptor)
        Descriptor = Out.loadPointer(Passed.Value);
      if (Use.Shape == ArgumentUse::Kept)
        Kept.push_back(Passed.Value);
    }
  }
  addLibraryState(Used, Row, Call);
  if (Row.OnlySizes)
    for (Operand &O : Used)
      O.InKernel = KernelUse::Internal;

  const bool TakesPolicy =
      Row.Kind == OperationKind::Library && Call.Written &&
      !isa<CXXMethodDecl>(Call.Callee) && dispatchesToDevice(*Call.Written) &&
      none_of(Used, [](const Operand &O) { return O.Use == Role::Stream; });
  OperationFlag Flags = flagsOf(Owner, Row, Call);
  if (TakesPolicy || (Call.Written && omitsStream(*Call.Written)))
    Flags |= OperationFlag::OmitsStream;
  const int64_t ResultSize = sizeOf(AST, Call.Result);
  const bool Allocates = Row.Result.From == ApiResult::Created ||
                         Row.Result.From == ApiResult::Filled;
  const bool GivesAddress =
      Row.Result.From != ApiResult::ByType && !isString(Call.Result);
  ValueId Result = Out.number();
  if (isAggregate(Call.Result)) {
    Result = Out.reserve();
    if (!GivesAddress)
      Used.push_back({Role::Writes, Result, Out.size(ResultSize)});
  } else if (Allocates || any(Flags, OperationFlag::ReturnsStatus)) {
    Used.push_back({Allocates ? Role::Created : Role::Result, Out.temporary(),
                    Out.size(ResultSize)});
    Result = peek(Used.back().Value, Call.Result);
    if (Allocates && plainName(*Call.Callee).ends_with("alloca"))
      StackBlocks.push_back(Result);
  } else if (isAddress(Call.Result)) {
    Result = apiResult(Row, Call);
  } else if (Row.Result.From == ApiResult::Rounded &&
             Row.Result.Argument < Call.Arguments.size()) {
    Result = scaled(Call.Arguments[Row.Result.Argument].Value);
  }

  const auto *Reallocated =
      find_if(Used, [](const Operand &O) { return O.Use == Role::Source; });
  const ValueId Old =
      Allocates && Reallocated != Used.end() ? Reallocated->Value : NoId;
  const OperationId Id = Out.emit(kindOf(Owner, Row, Call), std::move(Used),
                                  Flags, immediateOf(Owner, Row, Call));
  addErrnoUse(Id, Row, Call);
  if (isCudaCall(Row.Kind) || Row.Kind == OperationKind::Allocate)
    addApiText(Call.Written ? Call.Written : Call.Name, Id, TakesPolicy);

  if (Old != NoId)
    Out.copy(Result, Old, 0);
  if (Row.Result.From == ApiResult::Filled)
    Out.emit(OperationKind::Compute, {{Role::Writes, Result}});
  if (NewContext)
    bindNewContext(*NewContext);
  keep(Descriptor, Kept);
  if (isAggregate(Call.Result) &&
      (GivesAddress || Row.Kind == OperationKind::Library) &&
      holdsPointers(Call.Result))
    Out.store(Result, ResultSize, apiResult(Row, Call));
  linkNodes(Nodes);
  handOver(Call, Result);
  return Result;
}

} // namespace gsohc
