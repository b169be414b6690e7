//===- Addresses.h - The functions that code refers to ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_ADDRESSES_H
#define GSOHC_ANALYSIS_FACTS_ADDRESSES_H

#include "analysis/facts/Facts.h"

namespace gsohc {

/// The functions and tables whose addresses the code uses, other than to call
/// or launch them directly.
llvm::SmallVector<SymbolId> addressesTakenBy(const Function &Code);

} // namespace gsohc

#endif
