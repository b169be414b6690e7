//===- LibraryHandles.h - Handles that miss their stream --------*- C++ -*-===//

#ifndef GSOHC_CHECKS_DEFAULT_STREAM_LIBRARYHANDLES_H
#define GSOHC_CHECKS_DEFAULT_STREAM_LIBRARYHANDLES_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

/// When the program gives a stream to the handle in a member or a global.
enum class Binding {
  /// It creates the handle there, and leaves it at that.
  Never,
  /// It puts a handle there that it has created elsewhere, or been given.
  Beforehand,
  AtCreation,
  Anywhere
};

class HandleAuditor {
public:
  HandleAuditor(const Program &Linked, RootAnalysis &Root)
      : Linked(Linked), Root(Root) {}

  /// Whether a library's call uses a handle that has been given no stream.
  bool isUnbound(NodeId Call);
  /// Reports a handle that keeps the stream of the call that has created it.
  void reportStaleBinding(FixPlanner &Fixes, NodeId Call);

private:
  std::optional<Binding> bindingOf(NodeId Call);
  NodeId findWorkOnNewerStream(NodeId Call);

  const Program &Linked;
  RootAnalysis &Root;
  /// By the class and the offset of a member, or by the index of a global.
  std::map<std::pair<llvm::StringRef, int64_t>, Binding> Known;
  std::optional<bool> LeavesAllUnbound;
};

} // namespace gsohc

#endif
