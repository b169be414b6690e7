//===- BenchmarkLoops.h - Loops that are there to be timed ------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_BENCHMARKLOOPS_H
#define GSOHC_ANALYSIS_FIX_BENCHMARKLOOPS_H

#include "analysis/fix/SourceFunction.h"

namespace gsohc {

/// Whether a loop calls a function for the same result again and again, ahead
/// of a clock read. That function's copies and allocations are then what is
/// being measured.
bool repeatsToMeasure(const SourceFunction &Body, CallContext Context,
                      StatementId Loop);

/// Whether a timed loop is there to show what its allocations cost. It makes
/// one library call with its workspace and no more, or the program also times
/// its kernels with stream-ordered allocations.
bool timesItsAllocations(const SourceFunction &Body, CallContext Context,
                         StatementId Loop);

} // namespace gsohc

#endif
