//===- Footprint.h - Sets of memory accesses --------------------*- C++ -*-===//
///
/// \file
/// The memory that some code may read and write.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_FOOTPRINT_H
#define GSOHC_ANALYSIS_FLOW_FOOTPRINT_H

#include "analysis/link/PointsTo.h"

namespace gsohc {

struct Access {
  Range Bytes;
  bool Writes = false;
  /// Copies of the object's properties.
  bool IsEscaped = false;
  MemoryKind Kind = MemoryKind::None;

  bool operator==(const Access &) const = default;
  ObjectId object() const { return Bytes.Start.Object; }
};

/// The kinds of memory that host code can touch.
constexpr MemoryKind HostVisible =
    MemoryKind::Pageable | MemoryKind::Pinned | MemoryKind::Managed;

class Footprint {
public:
  void add(const Access &Added);
  void add(const Footprint &Added);
  void add(const PointsTo &Memory, llvm::ArrayRef<Range> Ranges, bool Writes);
  /// The same for what device code accesses.
  void addForDevice(const PointsTo &Memory, llvm::ArrayRef<Range> Ranges,
                    bool Writes);

  auto begin() const { return Accesses.begin(); }
  auto end() const { return Accesses.end(); }
  bool empty() const { return Accesses.empty(); }
  /// Whether it includes memory that may be of one of these kinds.
  bool touches(MemoryKind Wanted) const { return any(Kinds, Wanted); }
  /// The accesses to one object.
  llvm::ArrayRef<Access> of(ObjectId Id) const;

  /// Whether the two may share a byte of kind \p Among that one of them writes.
  bool conflictsWith(const Footprint &Other,
                     MemoryKind Among = MemoryKind::Any) const;

private:
  /// Sorted by object.
  llvm::SmallVector<Access, 0> Accesses;
  MemoryKind Kinds = MemoryKind::None;
};

} // namespace gsohc

#endif
