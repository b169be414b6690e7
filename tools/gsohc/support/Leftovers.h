//===- Leftovers.h - Files that a killed run has left -----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_LEFTOVERS_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_LEFTOVERS_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>

namespace gsohc {

/// A file of this suffix lies beside one source while several are replaced.
constexpr llvm::StringLiteral FixingMark = ".gsohc-fixing";

/// Removes the abandoned staged files of \p Targets, unless they are the rest
/// of a fix that was under way. Those get a warning.
void removeLeftovers(const std::set<std::string> &Targets);

} // namespace gsohc

#endif
