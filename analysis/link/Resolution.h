//===- Resolution.h - Calls through pointers --------------------*- C++ -*-===//
///
/// \file
/// What a pointer or a virtual call may run depends on the points-to sets,
/// which depend on what is run. Both start out empty, and grow until they
/// agree.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_RESOLUTION_H
#define GSOHC_ANALYSIS_LINK_RESOLUTION_H

#include "analysis/link/PointsTo.h"

namespace gsohc {

/// A graph in which each call has all the callees that it may have.
struct Resolution {
  Resolution(const Program &Linked, const Definition &Root,
             const InliningPolicy &Policy = {},
             SymbolicInputs *Symbolic = nullptr);
  Resolution(const Resolution &) = delete;

  InlinedCFG Graph;
  PointsTo Memory;
};

} // namespace gsohc

#endif
