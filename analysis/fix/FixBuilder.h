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
  /// \p Ahead and ends with \p Behind. If those \p NeedsIteration, the block
  /// is left out with the loop.
  Cause enclose(StatementId Loop, Snippet Ahead, llvm::ArrayRef<Edit> Inside,
                bool NeedsIteration, const Snippet &Behind = {});

  std::vector<Edit> Edits;

private:
  const FixPlanner &Fixes;
  const SourceFunction &Body;
  llvm::StringSet<> Introduced;
};

/// What a call has ahead of its arguments.
llvm::StringRef spelledName(const SourceText &Source, const ApiText &Call);

/// Turns a call of the runtime into its asynchronous form. Without a \p Stream,
/// it stays on the default one.
Edit makeAsync(const SourceText &Source, const ApiText &Call,
               llvm::StringRef Stream = "");

/// Whether \p Part, of \p S, may use a name that the loop declares ahead of it.
bool usesLoopName(const SourceFunction &Body, StatementId Loop, Span S,
                  TextRange Part);

/// Whether the text of \p S around \p Call means the same behind the loop.
bool isCheckFree(const SourceFunction &Body, StatementId Loop, Span S,
                 TextRange Call);

/// Reports a finding with its edits, or else with a note on why it has none.
/// Returns whether it has them.
bool offer(FixPlanner &Fixes, const SourceFunction &Body, Finding Planned,
           std::optional<Objection> Refused);

} // namespace gsohc

#endif
