//===- Erasure.h - Deleting statements without a new warning ----*- C++ -*-===//
///
/// \file
/// The last use of a variable or of a static function must not go unnoticed:
/// many projects build with `-Wall -Werror`.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_ERASURE_H
#define GSOHC_ANALYSIS_FIX_ERASURE_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// The edits that delete \p S. The first is the one that removes its text.
std::vector<Edit> eraseStatements(const FixPlanner &Fixes,
                                  const SourceFunction &Body, Span S);

/// What moved text leaves behind, where nothing else may use it.
struct LeftBehind {
  bool Variables = false;
  /// The static names of its translation unit.
  bool Statics = false;
};

/// The edit that takes \p S, with its comments, out of its place.
Edit cutStatements(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                   LeftBehind Left);

/// Whether \p S is the last to use something that no edit can keep in use: a
/// label, a method that is private to its file, or an overloaded static
/// function of a header.
bool holdsLastUse(const FixPlanner &Fixes, const SourceFunction &Body, Span S);

/// Whether some variable has no use left once \p New stands in for \p S.
bool leavesUnused(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                  llvm::StringRef New);

/// Whether \p Gone, a part of \p S, is the last to read some variable.
bool leavesUnused(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                  TextRange Gone);

} // namespace gsohc

#endif
