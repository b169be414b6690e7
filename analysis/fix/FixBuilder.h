//===- FixBuilder.h - The text of a fix that needs a resource ---*- C++ -*-===//
///
/// \file
/// A fix that makes a graph, pins memory or keeps a buffer gives it to an
/// object, and puts that in a block with the loop. Every way out of the loop
/// then releases it, and no jump passes its declaration.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_FIXBUILDER_H
#define GSOHC_ANALYSIS_FIX_FIXBUILDER_H

#include "analysis/fix/FixPlanner.h"
#include "llvm/ADT/StringSet.h"

namespace gsohc {

class FixBuilder {
public:
  FixBuilder(const FixPlanner &Fixes, const SourceFunction &Body)
      : Fixes(Fixes), Body(Body) {}

  /// A name that neither the body nor a fix of it uses.
  std::string freshName(const llvm::Twine &Stem);

  /// Gives the file of \p Loop a class, unless an earlier run has.
  Cause define(StatementId Loop, llvm::StringRef Name,
               llvm::StringRef Definition);

  /// Puts the loop, with the edits \p Inside, in a block that begins with
  /// \p Ahead. If that \p NeedsIteration, the block is left out with the loop.
  Cause enclose(StatementId Loop, Snippet Ahead, llvm::ArrayRef<Edit> Inside,
                bool NeedsIteration);

  std::vector<Edit> Edits;

private:
  const FixPlanner &Fixes;
  const SourceFunction &Body;
  llvm::StringSet<> Introduced;
};

/// Reports a finding with its edits, or else with a note on why it has none.
/// Returns whether it has them.
bool offer(FixPlanner &Fixes, const SourceFunction &Body, Finding Planned,
           std::optional<Objection> Refused);

} // namespace gsohc

#endif
