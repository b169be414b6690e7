//===- Addresses.h - The functions that code refers to ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_ADDRESSES_H
#define GSOHC_ANALYSIS_FACTS_ADDRESSES_H

#include "analysis/facts/Facts.h"

namespace gsohc {

/// The functions and tables whose addresses the code uses, other than to call
/// or launch them directly.
llvm::SmallVector<SymbolId> addressesTakenBy(const Function &Code);

/// The variable that a value is computed from, or NoId.
VariableId baseOf(const Function &Code, ValueId Id);

} // namespace gsohc

#endif
