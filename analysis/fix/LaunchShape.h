//===- LaunchShape.h - How many threads a launch has ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_LAUNCHSHAPE_H
#define GSOHC_ANALYSIS_FIX_LAUNCHSHAPE_H

#include "analysis/fix/Formulas.h"

namespace gsohc {

/// Each is the product of three dimensions.
struct LaunchShape {
  Polynomial Blocks = Polynomial::constant(1), Threads = Blocks;

  static LaunchShape of(Formulas &Values, NodeId Launch);
};

} // namespace gsohc

#endif
