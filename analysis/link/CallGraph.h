//===- CallGraph.h - The direct calls, for LLVM's algorithms ----*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_CALLGRAPH_H
#define GSOHC_ANALYSIS_LINK_CALLGRAPH_H

#include "analysis/link/Program.h"
#include "llvm/ADT/GraphTraits.h"

// NOLINTBEGIN(readability-identifier-naming): GraphTraits' names.
template <> struct llvm::GraphTraits<gsohc::Definition *> {
  using NodeRef = gsohc::Definition *;
  using ChildIteratorType = const NodeRef *;

  static NodeRef getEntryNode(NodeRef N) { return N; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
};

template <> struct llvm::GraphTraits<llvm::Inverse<gsohc::Definition *>> {
  using NodeRef = gsohc::Definition *;
  using ChildIteratorType = const NodeRef *;

  static NodeRef getEntryNode(Inverse<NodeRef> N) { return N.Graph; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Callers.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callers.end(); }
};
// NOLINTEND(readability-identifier-naming)

#endif
