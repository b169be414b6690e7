//===- GatherFix.h - One download for the numbers of many steps -*- C++ -*-===//

#ifndef GSOHC_CHECKS_FRAGMENTED_TRANSFER_GATHERFIX_H
#define GSOHC_CHECKS_FRAGMENTED_TRANSFER_GATHERFIX_H

#include "analysis/fix/FixBuilder.h"

namespace gsohc {

/// Reports \p Planned, with a fix if the download in statement \p Copy can wait
/// on the device until the loop has ended.
void offerGathering(FixPlanner &Fixes, const SourceFunction &Body,
                    StatementId Loop, StatementId Copy, Finding Planned);

} // namespace gsohc

#endif
