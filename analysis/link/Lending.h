//===- Lending.h - Variables that the device keeps using --------*- C++ -*-===//
///
/// \file
/// A library's callers promise that no kernel uses their objects. The library
/// itself may still lend a member to the device in one call, and rely on a wait
/// for it in another.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_LENDING_H
#define GSOHC_ANALYSIS_LINK_LENDING_H

#include "analysis/link/Program.h"

namespace gsohc {

/// Whether the host's memory may be in use once the operation has returned.
bool borrowsHostMemory(const Operation &Op);

/// Whether the program may give such an operation a member or a global.
bool lendsVariables(const Program &Linked);

} // namespace gsohc

#endif
