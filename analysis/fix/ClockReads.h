//===- ClockReads.h - Which clock readings belong together ------*- C++ -*-===//
///
/// \file
/// A reading may be taken at another time only if all that it is ever compared
/// with is the other end of one measurement.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_CLOCKREADS_H
#define GSOHC_ANALYSIS_FIX_CLOCKREADS_H

#include "analysis/fix/BlockingSpan.h"

namespace gsohc {

/// A statement that reads the wall clock once, and otherwise just computes.
struct ClockRead {
  StatementId Id;
  /// For each call context: what it reads, and what it leaves for later code.
  llvm::SmallVector<Footprint, 1> Inputs, Results;

  static std::optional<ClockRead> of(const SourceFunction &Body,
                                     StatementId Id);
};

/// Whether \p Stop is used for nothing but the time since \p Start.
bool onlyStops(const SourceFunction &Body, const ClockRead &Stop,
               const ClockRead &Start);
/// Whether \p Start is used for nothing but the time until \p Stop.
bool onlyStarts(const SourceFunction &Body, const ClockRead &Start,
                const ClockRead &Stop);

} // namespace gsohc

#endif
