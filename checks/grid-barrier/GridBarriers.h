//===- GridBarriers.h - Faulty barriers between blocks ----------*- C++ -*-===//

#ifndef GSOHC_CHECKS_GRID_BARRIER_GRIDBARRIERS_H
#define GSOHC_CHECKS_GRID_BARRIER_GRIDBARRIERS_H

#include "analysis/ast/UserCode.h"

namespace gsohc {

/// Barriers between blocks that can race or hang.
std::vector<Finding> findGridBarrierFaults(const UserCode &Code);

} // namespace gsohc

#endif
