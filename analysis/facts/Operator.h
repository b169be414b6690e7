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
  /// The rest are numbered from here up, in Clang's order.
  Other,
  Remainder = Other + 4,
  ShiftLeft = Other + 7,
  BitAnd = Other + 16
};

/// The absolute value, which the least number has too.
constexpr uint64_t magnitude(int64_t Value) {
  return Value < 0 ? -uint64_t(Value) : Value;
}

} // namespace gsohc

#endif
