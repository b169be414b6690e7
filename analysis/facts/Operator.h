//===- Operator.h - The operators of computed values ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_OPERATOR_H
#define GSOHC_ANALYSIS_FACTS_OPERATOR_H

#include <cstdint>

namespace gsohc {

/// The Immediate of a Computed value, for the operators that are looked into.
enum class Operator : int64_t {
  Subtract = 6,
  Less = 10,
  LessOrEqual = 12,
  Equal = 14,
  Unequal = 15
};

} // namespace gsohc

#endif
