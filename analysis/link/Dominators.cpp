//===- Dominators.cpp - The nodes that all paths pass ---------------------===//
///
/// \file
/// LLVM's dominator tree wants vertices that know their graph. Making them of
/// basic blocks also keeps the tree small.
///
//===----------------------------------------------------------------------===//

#include "analysis/link/Dominators.h"
#include "llvm/Support/GenericDomTreeConstruction.h"
#include <deque>

using namespace llvm;

namespace gsohc {
namespace {

struct Block;

struct BlockGraph {
  std::deque<Block> Blocks;

  Block &front() { return Blocks.front(); }
};

struct Block {
  BlockGraph *Parent;
  NodeId First, Last;
  SmallVector<Block *, 2> Successors, Predecessors;

  BlockGraph *getParent() const { return Parent; }
  void printAsOperand(raw_ostream &OS, bool) const { OS << First; }
};

// NOLINTBEGIN(readability-identifier-naming): GraphTraits' names.
template <SmallVector<Block *, 2> Block::*Edges> struct BlockTraits {
  using NodeRef = Block *;
  using ChildIteratorType = Block **;

  static ChildIteratorType child_begin(NodeRef B) {
    return (B->*Edges).begin();
  }
  static ChildIteratorType child_end(NodeRef B) { return (B->*Edges).end(); }
};

} // namespace
} // namespace gsohc

template <>
struct llvm::GraphTraits<gsohc::Block *>
    : gsohc::BlockTraits<&gsohc::Block::Successors> {};
template <>
struct llvm::GraphTraits<Inverse<gsohc::Block *>>
    : gsohc::BlockTraits<&gsohc::Block::Predecessors> {};

template <>
struct llvm::GraphTraits<gsohc::BlockGraph *> : GraphTraits<gsohc::Block *> {
  using nodes_iterator = pointer_iterator<std::deque<gsohc::Block>::iterator>;

  static NodeRef getEntryNode(gsohc::BlockGraph *G) { return &G->front(); }
  static nodes_iterator nodes_begin(gsohc::BlockGraph *G) {
    return nodes_iterator(G->Blocks.begin());
  }
  static nodes_iterator nodes_end(gsohc::BlockGraph *G) {
    return nodes_iterator(G->Blocks.end());
  }
};
// NOLINTEND(readability-identifier-naming)

namespace gsohc {

std::vector<NodeId> findImmediateDominators(
    const InlinedCFG &Graph,
    function_ref<SmallVector<NodeId, 2>(NodeId)> SuccessorsOf) {
  BitVector IsEntered(Graph.size()), IsJoin(Graph.size());
  IsJoin.set(Graph.entry());
  for (const NodeId Id : Graph.order())
    for (const NodeId Next : SuccessorsOf(Id))
      (IsEntered[Next] ? IsJoin : IsEntered).set(Next);

  BlockGraph Reached;
  DenseMap<NodeId, Block *> Blocks;
  auto BlockAt = [&](NodeId First) {
    Block *&Known = Blocks[First];
    if (!Known)
      Known = &Reached.Blocks.emplace_back(Block{&Reached, First, First});
    return Known;
  };
  std::vector<NodeId> Dominators(Graph.size(), NoId);
  BlockAt(Graph.entry());
  // The list grows on the way.
  for (size_t Done = 0; Done < Reached.Blocks.size();) {
    Block &Own = Reached.Blocks[Done++];
    SmallVector<NodeId, 2> Next = SuccessorsOf(Own.Last);
    for (; Next.size() == 1 && !IsJoin[Next[0]]; Next = SuccessorsOf(Own.Last))
      Dominators[Next[0]] = std::exchange(Own.Last, Next[0]);
    for (const NodeId First : Next) {
      Own.Successors.push_back(BlockAt(First));
      Own.Successors.back()->Predecessors.push_back(&Own);
    }
  }

  DomTreeBase<Block> Tree;
  Tree.recalculate(Reached);
  for (const Block &Own : drop_begin(Reached.Blocks))
    Dominators[Own.First] = Tree.getNode(&Own)->getIDom()->getBlock()->Last;
  return Dominators;
}

} // namespace gsohc
