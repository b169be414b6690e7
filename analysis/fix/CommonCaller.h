//===- CommonCaller.h - Where in the text two nodes meet --------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_COMMONCALLER_H
#define GSOHC_ANALYSIS_FIX_COMMONCALLER_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// The innermost of the user's functions under which two nodes run.
struct CommonCaller {
  const SourceFunction &Body;
  CallContext Context;
  /// The statements under which they do.
  StatementId First, Second;

  static std::optional<CommonCaller>
  of(const FixPlanner &Fixes, RootAnalysis &Root, NodeId First, NodeId Second);

  /// The place in this function under which a node runs.
  Location locate(NodeId Id) const;
  /// Whether a node runs under a condition that does not cover \p Other.
  bool isConditional(NodeId Id, StatementId Other) const;
};

/// The text by which \p Namer names its stream or event, if that text is sure
/// to name the same one at the node \p At, in the statement \p In; else empty.
llvm::StringRef spellHandle(const SourceFunction &Body, CallContext Context,
                            NodeId Namer, Role Use, NodeId At, StatementId In);

/// Whether the runtime's functions are declared ahead of the body.
bool hasRuntimeApi(const SourceFunction &Body);

/// \p Pattern, with \p Name for its `$`, if it has one.
std::string fillIn(llvm::StringRef Pattern, llvm::StringRef Name);

/// A wait for \p Stream, in the API that the text of \p Replaced is in. Empty
/// if that is not plain to see.
std::string spellStreamWait(const SourceFunction &Body, const ApiText &Replaced,
                            llvm::StringRef Stream);

} // namespace gsohc

#endif
