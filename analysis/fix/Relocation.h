//===- Relocation.h - Statements in another function ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_RELOCATION_H
#define GSOHC_ANALYSIS_FIX_RELOCATION_H

#include "analysis/fix/SourceFunction.h"

namespace gsohc {

/// Why what the statements name, local variables aside, may not be the same in
/// \p To. The two functions may be known to run on the same object.
Cause whyNamesDiffer(const SourceFunction &From, Span S,
                     const SourceFunction &To, bool SharesThis);

/// Whether \p Nodes leave a variable alone, except to bind and release it.
bool keepsValue(const RootAnalysis &Root, llvm::ArrayRef<NodeId> Nodes,
                ObjectId Variable);

} // namespace gsohc

#endif
