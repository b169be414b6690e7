//===- Operator.h - The operators of computed values ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_OPERATOR_H
#define GSOHC_ANALYSIS_FACTS_OPERATOR_H

#include <cstdint>

namespace gsohc {

/// The Immediate of a Computed value.
enum class Operator : int64_t {
  /// Any function of Left.
  Opaque,
  /// A function of Left that takes zero to zero, such as a conversion.
  Scale,
  Subtract,
  Divide,
  ShiftRight,
  Less,
  LessOrEqual,
  Equal,
  Unequal,
  /// The rest are only told apart, by numbers from here up.
  Other
};

} // namespace gsohc

#endif
