//===- Handles.cpp - Contexts, descriptors and launch configurations ------===//
///
/// \file
/// A library's context is modeled as its stream, its workspace and the pointers
/// that it keeps, in that order. A descriptor has only the last.
///
//===----------------------------------------------------------------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/kernels/KernelWrites.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr int64_t WorkspaceOffset = PointerSize,
                         KeptOffset = 2 * PointerSize;

void BodyLowering::addContext(Operands &Used, const Argument &Passed) {
  Used.push_back({Role::Context, Passed.Value});
  // A number leads nowhere, so all that its plan was given has escaped.
  const bool IsNumber = !Passed.Type->isPointerType();
  Used.push_back(
      {Role::Stream, IsNumber ? Out.number() : Out.loadPointer(Passed.Value)});
  Used.push_back(
      {Role::DeviceWrites,
       IsNumber
           ? Out.value(ValueKind::Foreign)
           : Out.array(Out.offset(Passed.Value, WorkspaceOffset), PointerSize),
       NoId, /*IsDeep=*/false, KernelUse::Internal});
}

void BodyLowering::addNewContext(Operands &Used, const Argument &Passed) {
  const QualType Handle = Passed.Type->getPointeeType();
  const bool IsNumber = !Handle.isNull() && Handle->isIntegerType();
  if (IsNumber)
    Used.push_back({Role::Writes, Passed.Value, Out.size(sizeOf(AST, Handle))});
  Used.push_back({Role::Created, IsNumber ? Out.temporary() : Passed.Value,
                  Out.size(PointerSize)});
}

void BodyLowering::bindNewContext(const Argument &Passed) {
  if (!isAddress(Passed.Type))
    return;
  const QualType T = Passed.Type->getPointeeType();
  const ValueId Handle = peek(Passed.Value, T);
  Operands Used{{Role::Context, Handle}, {Role::Stored, Out.constant(0)}};
  if (T->isPointerType())
    Used.push_back({Role::Target, Handle, Out.size(PointerSize)});
  Out.emit(OperationKind::Compute, std::move(Used));
}

void BodyLowering::addDescribed(Operands &Used, const Argument &Passed) {
  const KernelUse Seen =
      std::exchange(Used.back().InKernel, KernelUse::Internal);
  Used.push_back({Role::DeviceWrites,
                  Out.loadPointer(Out.offset(Passed.Value, KeptOffset)), NoId,
                  /*IsDeep=*/false, Seen});
}

void BodyLowering::keep(ValueId Descriptor, ArrayRef<ValueId> Kept) {
  if (Descriptor == NoId || Kept.empty())
    return;
  ValueId All = Kept.front();
  for (const ValueId Pointer : Kept.drop_front())
    All = Out.either(All, Pointer);
  Out.store(Out.offset(Descriptor, KeptOffset), PointerSize, All);
}

/// The number of attributes is Tested, as one may take the launch out of its
/// stream's order. They may also name events for it to record.
void BodyLowering::addLaunchConfiguration(Operands &Used,
                                          const Argument &Passed) {
  const QualType T = Passed.Type->getPointeeType();
  const RecordDecl *Record = T.isNull() ? nullptr : T->getAsRecordDecl();
  if (!Record)
    return Used.push_back({Role::Stream, Out.number()});
  Used.push_back({Role::Reads, Passed.Value, Out.size(sizeOf(AST, T))});
  for (const FieldDecl *Field : Record->fields()) {
    const ValueId Held = peek(member(Passed.Value, *Field), Field->getType());
    if (isStream(Field->getType()))
      Used.push_back({Role::Stream, Held});
    else if (Field->getType()->isPointerType())
      Used.push_back({Role::Captured, Held});
    else if (Field->getName() == "numAttrs")
      Used.push_back({Role::Tested, Held});
  }
}

void BodyLowering::addKernelArgument(Operands &Used, const CallSite &Call,
                                     const Argument &Passed) {
  constexpr unsigned KernelPosition = 1;
  const QualType T = Passed.Type.getNonReferenceType();
  const size_t First = Used.size();
  if (T->isArrayType()) {
    addForDevice(Used, Passed.Value, AST.getArrayDecayedType(T));
  } else {
    Used.push_back({Role::Reads, Passed.Value, Out.size(sizeOf(AST, T))});
    addForDevice(Used, peek(Passed.Value, T), T);
  }

  const auto *Kernel = dyn_cast_if_present<FunctionDecl>(
      Call.Arguments[KernelPosition].Written->getReferencedDeclOfCallee());
  const unsigned Index = &Passed - &Call.Arguments[KernelPosition + 1];
  const PointerUse Use =
      Kernel && Index < Kernel->getNumParams() &&
              Kernel->getParamDecl(Index)->getType()->isPointerType()
          ? findUse(Owner, *Kernel, Index)
          : PointerUse::Writes;
  for (Operand &Queued : drop_begin(Used, First))
    if (Queued.Use == Role::DeviceWrites && Use != PointerUse::Writes)
      Queued.InKernel =
          Use == PointerUse::Reads ? KernelUse::ReadOnly : KernelUse::Atomic;
}

} // namespace gsohc
