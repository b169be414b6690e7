//===- Partition.h - Units that can be analyzed apart -----------*- C++ -*-===//
///
/// \file
/// Where unseen code is allowed for, any subset of the units can be analyzed
/// without the others, and no fix is wrong for it. This finds subsets that lose
/// nothing either. So a mistake here costs a finding, and never breaks a
/// program.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_PARTITION_H
#define GSOHC_ANALYSIS_LINK_PARTITION_H

#include "analysis/link/Definition.h"

namespace gsohc {

/// Units to analyze together, in their order.
using Part = std::vector<UnitId>;

/// The part that holds all of \p Count units.
Part wholeOf(size_t Count);

/// A unit that leads to the device is in one part. Any other is in each part
/// that uses it, and so perhaps in none.
std::vector<Part> partitionUnits(llvm::ArrayRef<Unit> Units);

} // namespace gsohc

#endif
