//===- OtherBuildName.h - The build that an obstacle is in ------*- C++ -*-===//
///
/// \file
/// The facts say that another build is in the way, but hold no directives. This
/// finds the words for it in the text.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_OTHERBUILDNAME_H
#define GSOHC_ANALYSIS_FIX_OTHERBUILDNAME_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// Empty if other builds are not seen to have a part in the obstacle.
std::string nameOtherBuild(const FixPlanner &Fixes, const RootAnalysis &Root,
                           const Obstacle &Found);

} // namespace gsohc

#endif
