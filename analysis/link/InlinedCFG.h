//===- InlinedCFG.h - The control flow under one root -----------*- C++ -*-===//
///
/// \file
/// The control-flow graph of a root with its callees inlined, which makes every
/// later analysis context-sensitive. Recursive calls, many calls with the same
/// pointers, and all calls once the graph is large, share an instance: that
/// adds paths and never loses one.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_INLINEDCFG_H
#define GSOHC_ANALYSIS_LINK_INLINEDCFG_H

#include "analysis/link/InliningPolicy.h"
#include "llvm/ADT/BitVector.h"
#include <map>

namespace gsohc {

using NodeId = uint32_t;
using InstanceId = uint32_t;

/// What a node of library code costs, next to one of the user's. Most are calls
/// that the compiler folds away.
constexpr double LibraryCost = 0.125;

/// A copy of a function, for one chain of calls.
struct Instance {
  const Definition *Def;
  /// The node of its first operation; the others follow in order.
  NodeId First;
  /// The node that calls it, or NoId if it is the root or an initializer.
  NodeId Call;
  /// The flags of the calls that lead here, as far as they concern a callee.
  OperationFlag Inherited = OperationFlag::None;
  bool IsShared = false;
  bool IsRecursive = false;
  /// For each parameter, a hash of where its pointer comes from.
  llvm::SmallVector<uint64_t, 0> Origins;

  const Function &code() const { return Def->Code; }
  NodeId last() const { return First + code().Operations.size() - 1; }
};

struct Node {
  const Operation *Op;
  InstanceId In;
  /// The operation's kind, but Unknown for a call that leads out of sight. For
  /// a warning, one that only serves a CUDA call is Compute.
  OperationKind Kind;
  /// The position in reverse post-order; NoId if it is unreachable.
  uint32_t Rank = NoId;
  /// The node that catches what it throws; NoId if that ends the program.
  NodeId Catcher = NoId;
  double Weight = 1;
  llvm::SmallVector<NodeId, 2> Successors;
  llvm::SmallVector<NodeId, 2> Predecessors;
  llvm::SmallVector<InstanceId, 1> Callees;
};

class InlinedCFG {
public:
  /// A call through a pointer runs nothing until it is given callees.
  InlinedCFG(const Program &Linked, const Definition &Root,
             const InliningPolicy &Policy = {});

  /// These two return whether anything changes. It shows after connect().
  bool addCallee(NodeId Call, const Definition &Callee);
  bool loseSightOf(NodeId Call);
  void connect();
  /// Drops the branches' edges to nodes that are not \p Executable.
  void prune(const llvm::BitVector &Executable);
  /// Whether calls share an instance because the graph is too large.
  bool isPastLimit() const { return IsPastLimit; }

  const Node &operator[](NodeId Id) const { return Nodes[Id]; }
  size_t size() const { return Nodes.size(); }
  llvm::ArrayRef<Instance> instances() const { return Instances; }
  const Instance &instance(InstanceId Id) const { return Instances[Id]; }
  const Instance &instanceOf(NodeId Id) const {
    return Instances[Nodes[Id].In];
  }
  const Instance &root() const { return Instances.front(); }
  /// Whether unseen code runs before and after the root.
  bool isOpen() const { return !root().Def->isMain(); }
  NodeId entry() const { return Entry; }
  /// The reachable nodes, in reverse post-order.
  llvm::ArrayRef<NodeId> order() const { return Order; }

  /// What other builds may leave out counts as Conditional too.
  bool has(NodeId Id, OperationFlag Flag) const {
    if (any(Flag, OperationFlag::Conditional))
      Flag |= OperationFlag::Configured;
    return any(Nodes[Id].Op->Flags | instanceOf(Id).Inherited, Flag);
  }
  /// If the build decides where the node branches to: the setting that does.
  /// This build takes the first successor.
  std::optional<int64_t> settingAt(NodeId Id) const;
  /// How often the node is estimated to run.
  double weight(NodeId Id) const { return Nodes[Id].Weight; }
  /// Estimates that, by the loop bounds whose values \p Evaluate knows.
  void weigh(
      llvm::function_ref<std::optional<int64_t>(InstanceId, ValueId)> Evaluate);
  bool isInCycle(NodeId Id) const;
  bool callsThroughPointer(NodeId Id) const;
  /// What \p Call passes for a parameter, or null.
  const Operand *argument(NodeId Call, VariableId Parameter) const;
  /// Whether the node runs under a destructor.
  bool isInDestructor(NodeId Id) const;

  /// The nodes that are reachable from \p Seeds along \p Edges, without going
  /// beyond \p End.
  llvm::BitVector reach(llvm::ArrayRef<NodeId> Seeds,
                        llvm::SmallVector<NodeId, 2> Node::*Edges,
                        NodeId End = NoId) const;
  /// The node itself, or for library code the call in the user's that leads to
  /// it.
  NodeId inUserCode(NodeId Id) const;
  /// The node of instance \p In that \p Id runs under, or NoId.
  NodeId ancestorIn(NodeId Id, InstanceId In) const;

private:
  InstanceId addInstance(const Definition &Def, NodeId Call);
  InstanceId instanceFor(const Definition &Callee, NodeId Call);
  uint64_t originOf(InstanceId In, ValueId Id) const;
  void addEdges(NodeId Id);
  void addCallEdges(NodeId Id);
  void addThrowEdges(NodeId Id);
  void rankNodes();

  const Program &Linked;
  const InliningPolicy Policy;
  NodeId Entry = 0;
  bool IsPastLimit = false;
  std::vector<Node> Nodes;
  std::vector<Instance> Instances;
  std::vector<NodeId> Order;
  llvm::DenseMap<const Definition *, InstanceId> LatestInstance;
  /// By a hash of the definition and the origins.
  std::map<uint64_t, llvm::SmallVector<InstanceId, 1>> EqualContexts;
  std::vector<llvm::SmallVector<NodeId, 1>> Callers;
  /// Found when it is first asked for.
  mutable llvm::BitVector InCycle;
};

} // namespace gsohc

#endif
