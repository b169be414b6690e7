//===- Footprint.cpp - Sets of memory accesses ----------------------------===//

#include "analysis/flow/Footprint.h"

using namespace llvm;

namespace gsohc {

ArrayRef<Access> Footprint::of(ObjectId Id) const {
  const Access *First = partition_point(
      Accesses, [&](const Access &A) { return A.object() < Id; });
  return ArrayRef(First, Accesses.end()).take_while([&](const Access &A) {
    return A.object() == Id;
  });
}

void Footprint::add(const Access &Added) {
  const ArrayRef<Access> Present = of(Added.object());
  if (is_contained(Present, Added))
    return;
  Accesses.insert(Accesses.begin() + (Present.end() - Accesses.begin()), Added);
  Kinds |= Added.Kind;
}

void Footprint::add(const Footprint &Added) {
  for (const Access &A : Added)
    add(A);
}

void Footprint::add(const PointsTo &Memory, ArrayRef<Range> Ranges,
                    bool Writes) {
  for (const Range &R : Ranges) {
    const Object &Accessed = Memory[R.Start.Object];
    add({R, Writes, Accessed.IsEscaped, Accessed.Kind});
  }
}

void Footprint::addForDevice(const PointsTo &Memory, ArrayRef<Range> Ranges,
                             bool Writes) {
  for (const Range &R : Ranges)
    if (R.Start.Object == PointsTo::Unknown)
      add({R, Writes, /*IsEscaped=*/true, Memory.kindsOnDevice()});
    else
      add(Memory, R, Writes);
}

bool Footprint::conflictsWith(const Footprint &Other, MemoryKind Among) const {
  if (Accesses.size() > Other.Accesses.size())
    return Other.conflictsWith(*this, Among);
  return any_of(Accesses, [&](const Access &A) {
    auto Clashes = [&](const Access &B) {
      return (A.Writes || B.Writes) && any(A.Kind & B.Kind, Among);
    };
    if (A.object() == PointsTo::Unknown)
      return any_of(Other,
                    [&](const Access &B) { return B.IsEscaped && Clashes(B); });
    return (A.IsEscaped && any_of(Other.of(PointsTo::Unknown), Clashes)) ||
           any_of(Other.of(A.object()), [&](const Access &B) {
             return Clashes(B) && A.Bytes.overlaps(B.Bytes);
           });
  });
}

} // namespace gsohc
