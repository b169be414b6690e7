//===- CallGraph.h - What leads to what, for LLVM's algorithms --*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_CALLGRAPH_H
#define GSOHC_ANALYSIS_LINK_CALLGRAPH_H

#include "analysis/link/Definition.h"
#include "analysis/link/Program.h"
#include "llvm/ADT/GraphTraits.h"

// NOLINTBEGIN(readability-identifier-naming): GraphTraits' names.
namespace gsohc {
template <typename Pointer> struct CallGraphTraits {
  using NodeRef = Pointer;
  using ChildIteratorType = Definition *const *;

  static NodeRef getEntryNode(NodeRef N) { return N; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Uses.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Uses.end(); }
};
} // namespace gsohc

template <>
struct llvm::GraphTraits<gsohc::Definition *>
    : gsohc::CallGraphTraits<gsohc::Definition *> {};
template <>
struct llvm::GraphTraits<const gsohc::Definition *>
    : gsohc::CallGraphTraits<const gsohc::Definition *> {};

template <> struct llvm::GraphTraits<llvm::Inverse<gsohc::Definition *>> {
  using NodeRef = gsohc::Definition *;
  using ChildIteratorType = const NodeRef *;

  static NodeRef getEntryNode(Inverse<NodeRef> N) { return N.Graph; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Users.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Users.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace gsohc {

/// Whether an operation of \p Owner reads a clock, or runs code out of sight.
inline bool mayReadClock(const Program &Linked, const Definition &Owner,
                         const Operation &Op) {
  return Op.Kind == OperationKind::Clock || Op.Kind == OperationKind::Unknown ||
         (Op.Kind == OperationKind::Call && Linked.callees(Owner, Op).empty());
}

} // namespace gsohc

#endif
