//===- Constants.h - What a variable holds at one node ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FLOW_CONSTANTS_H
#define GSOHC_ANALYSIS_FLOW_CONSTANTS_H

#include "analysis/flow/ValueNumbering.h"

namespace gsohc {

/// The number that a value is whenever \p At runs. Unlike the points-to sets,
/// this takes only the latest store to each variable or field into account.
std::optional<int64_t> constantAt(const InlinedCFG &Graph,
                                  const PointsTo &Memory,
                                  const EffectAnalysis &Effects,
                                  const ValueNumbering &Values, NodeId At,
                                  ValueId Id);

} // namespace gsohc

#endif
