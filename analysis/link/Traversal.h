//===- Traversal.h - Walking an InlinedCFG ----------------------*- C++ -*-===//
///
/// \file
/// The graph's traits for LLVM's algorithms, and a walk for the searches that
/// those do not fit: from several nodes, and pruned on the way.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_TRAVERSAL_H
#define GSOHC_ANALYSIS_LINK_TRAVERSAL_H

#include "analysis/link/InlinedCFG.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/GraphTraits.h"

namespace gsohc {

/// `&Node::Successors` or `&Node::Predecessors`.
using Direction = llvm::SmallVector<NodeId, 2> Node::*;

enum class WalkResult {
  Advance,  ///< Go on beyond this node.
  Skip,     ///< Go on, but not through this node.
  Interrupt ///< End the walk.
};

/// Visits \p Seeds and the nodes beyond them once each, depth first and last
/// edge first. Returns false if \p Visit interrupts the walk.
template <typename Visitor>
bool walkGraph(const InlinedCFG &Graph, llvm::ArrayRef<NodeId> Seeds,
               Direction Edges, Visitor Visit) {
  llvm::SmallDenseSet<NodeId, 32> Visited;
  llvm::SmallVector<NodeId> Worklist(Seeds);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (!Visited.insert(Id).second)
      continue;
    const WalkResult Result = Visit(Id);
    if (Result == WalkResult::Interrupt)
      return false;
    if (Result == WalkResult::Advance)
      llvm::append_range(Worklist, Graph[Id].*Edges);
  }
  return true;
}

/// A Node has only the numbers of its neighbors, so LLVM's algorithms have to
/// carry the graph along.
using NodeInGraph = std::pair<const InlinedCFG *, NodeId>;

/// The visited nodes of one of LLVM's traversals.
class NodeSet {
public:
  explicit NodeSet(const InlinedCFG &Graph) : Members(Graph.size()) {}

  std::pair<NodeInGraph, bool> insert(NodeInGraph Added) {
    const bool IsNew = !Members.test(Added.second);
    Members.set(Added.second);
    return {Added, IsNew};
  }

private:
  llvm::BitVector Members;
};

// NOLINTBEGIN(readability-identifier-naming): GraphTraits' names.
template <Direction Edges> struct InlinedCFGTraits {
  using NodeRef = NodeInGraph;
  struct InGraph {
    const InlinedCFG *Graph;
    NodeRef operator()(NodeId Id) const { return {Graph, Id}; }
  };
  using ChildIteratorType = llvm::mapped_iterator<const NodeId *, InGraph>;

  static ChildIteratorType child_begin(NodeRef N) {
    return {((*N.first)[N.second].*Edges).begin(), InGraph{N.first}};
  }
  static ChildIteratorType child_end(NodeRef N) {
    return {((*N.first)[N.second].*Edges).end(), InGraph{N.first}};
  }
};
// NOLINTEND(readability-identifier-naming)

} // namespace gsohc

template <>
struct llvm::GraphTraits<const gsohc::InlinedCFG *>
    : gsohc::InlinedCFGTraits<&gsohc::Node::Successors> {
  static NodeRef getEntryNode(const gsohc::InlinedCFG *Graph) {
    return {Graph, Graph->entry()};
  }
};

/// Starts at the root's return.
template <>
struct llvm::GraphTraits<llvm::Inverse<const gsohc::InlinedCFG *>>
    : gsohc::InlinedCFGTraits<&gsohc::Node::Predecessors> {
  static NodeRef getEntryNode(Inverse<const gsohc::InlinedCFG *> Inverted) {
    return {Inverted.Graph, Inverted.Graph->root().last()};
  }
};

#endif
