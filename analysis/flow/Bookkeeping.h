//===- Bookkeeping.h - The host's own variables -----------------*- C++ -*-===//
///
/// \file
/// An unseen caller may put any object in memory that a kernel uses, so a fix
/// has to allow for that, unless it is told not to. A warning need not: a
/// program that reads `this->size` between two launches hardly waits for it.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_BOOKKEEPING_H
#define GSOHC_ANALYSIS_FLOW_BOOKKEEPING_H

#include "analysis/flow/ValueNumbering.h"

namespace gsohc {

/// Whether the node uses no memory but variables of the host and members of
/// unseen callers' objects, and \p Work is given none of them. \p Work may be
/// NoId. With \p IsForFix, the objects must be those that the root is given.
bool isBookkeeping(const InlinedCFG &Graph, const PointsTo &Memory,
                   const ValueNumbering &Values, NodeId At, NodeId Work,
                   bool IsForFix = false);

/// Whether the root may give the device a member of its callers' objects, or a
/// global. Callers promise that no kernel uses those, but a library may lend
/// one in one call, and wait for it in another.
bool lendsVariables(const InlinedCFG &Graph, const PointsTo &Memory,
                    const ValueNumbering &Values);

} // namespace gsohc

#endif
