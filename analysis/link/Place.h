//===- Place.h - Abstract addresses and values ------------------*- C++ -*-===//
///
/// \file
/// The domain of the points-to analysis. It over-approximates: a Place stands
/// for every address that a pointer may have within one object.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_PLACE_H
#define GSOHC_ANALYSIS_LINK_PLACE_H

#include "analysis/facts/Operation.h"
#include <optional>

namespace gsohc {

using ObjectId = uint32_t;

/// The size of an access whose end is not known.
constexpr int64_t Unbounded = int64_t(1) << 50;

/// The offsets `Offset + k * Stride` that lie in `[Low, High)`; just Offset if
/// Stride is zero. The bounds are those of the array member it points into.
struct Place {
  ObjectId Object = 0;
  int64_t Offset = 0;
  int64_t Stride = 0;
  int64_t Low = 0;
  int64_t High = Unbounded;

  bool operator==(const Place &) const = default;
  bool isExact() const { return Stride == 0; }

  Place shifted(int64_t Bytes) const;
  /// Moved by any multiple of \p Step.
  Place spread(int64_t Step) const;
  /// The least place that holds this one and \p Other, of the same object.
  Place joined(const Place &Other) const;
};

/// Some bytes that start at a place.
struct Range {
  Place Start;
  int64_t Size = Unbounded;

  bool operator==(const Range &) const = default;
  /// Whether the two may share a byte, given that the object is the same.
  bool overlaps(const Range &Other) const;
};

/// What a scalar may be. The empty value belongs to memory never written.
struct Contents {
  /// Sorted by object, and at most one for each.
  llvm::SmallVector<Place, 1> Places;
  std::optional<int64_t> Constant;
  /// Whether it may be a number other than Constant.
  bool IsData = false;
  /// For a cell: whether it has had too many targets to keep.
  bool IsSaturated = false;

  static Contents data() { return {.IsData = true}; }
  static Contents addressOf(ObjectId Object) { return {{{Object}}}; }

  bool empty() const { return Places.empty() && !Constant && !IsData; }
  /// The one number that it is, if any.
  std::optional<int64_t> asConstant() const {
    return Places.empty() && !IsData ? Constant : std::nullopt;
  }
  /// Both return whether anything was added.
  bool add(const Place &Added);
  bool add(const Contents &Added);
};

} // namespace gsohc

#endif
