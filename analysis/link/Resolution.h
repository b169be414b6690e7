//===- Resolution.h - Calls through pointers --------------------*- C++ -*-===//
///
/// \file
/// What a pointer may call depends on the points-to sets, which depend on what
/// is called. Both start out empty, and grow until they agree.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_RESOLUTION_H
#define GSOHC_ANALYSIS_LINK_RESOLUTION_H

#include "analysis/link/PointsTo.h"
#include <memory>

namespace gsohc {

struct Resolution {
  Resolution(const Program &Linked, const Definition &Root,
             const PointerCalls *Assumed);
  Resolution(const Resolution &) = delete;

  InlinedCFG Graph;
  PointsTo Memory;
};

/// A graph of \p Root in which each call has all the callees that it may have.
std::unique_ptr<const Resolution> resolve(const Program &Linked,
                                          const Definition &Root);

} // namespace gsohc

#endif
