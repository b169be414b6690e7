//===- Elements.h - When two handles are stored apart -----------*- C++ -*-===//
///
/// \file
/// Points-to sets merge the handles of an array, and those that callers supply.
/// A program that keeps two handles in two places means them to differ. That is
/// good enough for a warning, but not for a fix.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_ELEMENTS_H
#define GSOHC_ANALYSIS_FLOW_ELEMENTS_H

#include "analysis/flow/ValueNumbering.h"

namespace gsohc {

/// Whether two terms or names load different elements or members of one object,
/// different globals, or different parameters of the root, or ask a getter
/// about such things. \p IsUnchanged says whether an index is the same at both
/// loads.
bool areStoredApart(const PointsTo &Memory, const ValueNumbering &Values,
                    TermId L, TermId R,
                    llvm::function_ref<bool(TermId)> IsUnchanged = nullptr);

/// Whether the place that a term loads is picked by an index that may vary.
bool isIndexed(const ValueNumbering &Values, TermId Term);

} // namespace gsohc

#endif
