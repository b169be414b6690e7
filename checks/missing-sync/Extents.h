//===- Extents.h - Which part of a buffer an access covers ------*- C++ -*-===//
///
/// \file
/// Bounds addresses by polynomials in the program's values, with each loop
/// counter replaced by its range. It takes no value to be negative, and so is
/// good for withholding a warning, but not for a fix.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_EXTENTS_H
#define GSOHC_CHECKS_MISSING_SYNC_EXTENTS_H

#include "analysis/flow/RootAnalysis.h"

namespace gsohc {

/// Whether \p Used, at node \p At, keeps to another part of a buffer than
/// \p Queued does at node \p Work.
bool areApart(const RootAnalysis &Root, NodeId Work, const Operand &Queued,
              NodeId At, const Operand &Used);

} // namespace gsohc

#endif
