//===- BufferName.h - What the program calls a buffer -----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_STREAMS_BUFFERNAME_H
#define GSOHC_ANALYSIS_STREAMS_BUFFERNAME_H

#include "analysis/flow/Context.h"

namespace gsohc {

/// A phrase such as `'out'` or `a buffer of 'grid'` for what an operand points
/// to, in the names of instance \p In. Empty if it has no name there.
std::string nameBuffer(const Context &Ctx, NodeId At, const Operand &Used,
                       InstanceId In);

} // namespace gsohc

#endif
