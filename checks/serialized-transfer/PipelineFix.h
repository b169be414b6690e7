//===- PipelineFix.h - Streams that take turns over chunks ------*- C++ -*-===//
///
/// \file
/// The host waits for the default stream ahead of the loop, and for the new
/// streams behind it. So the code around the loop finds all work and waits as
/// they were, and only the iterations have to be independent.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_SERIALIZED_TRANSFER_PIPELINEFIX_H
#define GSOHC_CHECKS_SERIALIZED_TRANSFER_PIPELINEFIX_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

std::optional<Objection> planPipeline(const FixPlanner &Fixes,
                                      const SourceFunction &Body,
                                      StatementId Loop,
                                      std::vector<Edit> &Edits);

} // namespace gsohc

#endif
