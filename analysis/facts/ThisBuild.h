//===- ThisBuild.h - Facts without the other builds -------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_THISBUILD_H
#define GSOHC_ANALYSIS_FACTS_THISBUILD_H

#include "analysis/facts/Facts.h"

namespace gsohc {

/// Leaves the facts that hold in the build which was compiled.
void dropOtherBuilds(Unit &Facts);

/// Drops the marks for a profiler, such as NVTX ranges.
void dropAnnotations(Unit &Facts);

} // namespace gsohc

#endif
