//===- OtherLayouts.cpp - Addresses in types that a build sizes -----------===//
///
/// \file
/// The facts have this build's offsets and strides. Typed accesses that are
/// apart here are apart in every build. What does not carry over is that two
/// differently typed addresses are equal, and how far a count of bytes reaches.
///
//===----------------------------------------------------------------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool BodyLowering::hasOtherStride(const Expr &Pointer) const {
  return !(Defined && Owner.isLibrary(*Defined)) &&
         Heads(Owner.PP, Owner.Choices).hasOtherStride(Pointer);
}

static int64_t settingOf(QualType Pointer) {
  const QualType Element = Pointer->getPointeeType();
  return xxh3_64bits((Element.isNull() ? Pointer : Element)
                         .getUnqualifiedType()
                         .getAsString());
}

ValueId BodyLowering::steppedFrom(const Expr &Base, ValueId Address) {
  const Value &V = Out.Code.Values[Address];
  if (V.Kind != ValueKind::Index || Out.asConstant(V.Right) == 0 ||
      !hasOtherStride(Base))
    return Address;
  return Out.value(ValueKind::Configured, Address, Address,
                   settingOf(Base.getType()));
}

ValueId BodyLowering::reinterpreted(const CastExpr &Cast, ValueId Address) {
  const Expr &Operand = *Cast.getSubExpr();
  if (!Cast.getType()->isPointerType() || !Operand.getType()->isPointerType())
    return Address;
  const QualType From = Operand.getType()->getPointeeType(),
                 To = Cast.getType()->getPointeeType();
  if (From->isPointerType() && To->isPointerType())
    return Address;
  // Fresh memory has had no other type.
  if (From->isVoidType() && isa<CallExpr>(Operand.IgnoreParens()))
    return Address;
  const bool Varied = hasOtherStride(Operand), Varies = hasOtherStride(Cast);
  if (Varied == Varies && (!Varies || AST.hasSameUnqualifiedType(From, To)))
    return Address;
  return Out.value(ValueKind::Configured, Address, Out.anywhere(Address),
                   settingOf(Cast.getType()));
}

void BodyLowering::blurByteCounts(CallSite &Call) {
  if (!Call.Callee || !Owner.api(*Call.Callee))
    return;
  bool TakesBytes = false;
  for (Argument &Passed : Call.Arguments) {
    const Value Bytes = Out.Code.Values[Passed.Value];
    if (!Passed.Written || !Passed.Type->isVoidPointerType() ||
        Bytes.Kind != ValueKind::Configured || Bytes.Immediate == 0)
      continue;
    const Expr &Typed = *Passed.Written->IgnoreParenCasts();
    if (!hasOtherStride(Typed))
      continue;
    // Any member of a record may be the first in some build.
    Passed.Value =
        Typed.getType()->getPointeeOrArrayElementType()->isRecordType()
            ? Out.value(ValueKind::Configured, Bytes.Left, Bytes.Left,
                        settingOf(Typed.getType()))
            : Bytes.Left;
    TakesBytes = true;
  }
  for (Argument &Passed : Call.Arguments)
    if (TakesBytes && Passed.Written &&
        AST.hasSameUnqualifiedType(Passed.Type, AST.getSizeType()) &&
        !Owner.Choices.varies(*Passed.Written))
      Passed.Value =
          Out.value(ValueKind::Configured, Passed.Value, Passed.Value);
}

} // namespace gsohc
