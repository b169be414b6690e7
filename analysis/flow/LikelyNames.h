//===- LikelyNames.h - What the program calls a value -----------*- C++ -*-===//
///
/// \file
/// The counterpart of ValueNumbering for warnings. Callers' memory is one
/// object, so a proof has to fear that any store changes any member. A name is
/// the path by which the program reaches a value, such as
/// `this->Buffers[I].Data`, and only a store by the same path changes it.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_LIKELYNAMES_H
#define GSOHC_ANALYSIS_FLOW_LIKELYNAMES_H

#include "analysis/flow/ValueNumbering.h"

namespace gsohc {

/// A name is a term. Its loads are of kind LoadNumber, which keeps them apart
/// from those of ValueNumbering. The result of an unseen call is of kind
/// Function, with the arguments on the left and the callee on the right. The
/// Immediate of that, and of a Number, tells the nodes that yield it apart.
class LikelyNames {
public:
  LikelyNames(const InlinedCFG &Graph, const PointsTo &Memory,
              const EffectAnalysis &Effects, const ValueNumbering &Values)
      : Graph(Graph), Memory(Memory), Effects(Effects), Values(Values) {}

  /// NoId only for no value.
  TermId of(NodeId At, ValueId Id) const {
    return name({At, /*IsChecked=*/true}, Id);
  }
  /// The name, if equal calls of unseen functions give equal results.
  TermId repeatable(TermId Name) const;
  /// The name without the indices that the loop around \p At steps through. It
  /// stands for all that the loop reaches.
  TermId acrossLoop(NodeId At, TermId Name) const;

  /// The nodes after which the name may stand for another value, sorted.
  llvm::ArrayRef<NodeId> changers(TermId Name) const;
  bool isChangedBy(TermId Name, NodeId At) const {
    return Name != NoId && llvm::binary_search(changers(Name), At);
  }
  /// Whether the name means the same at \p To as at the latest run of \p From.
  bool isStableBetween(TermId Name, NodeId From, NodeId To) const;

  /// Whether \p Test holds for the name, or for a pointer that leads to it.
  bool anyOnPath(TermId Name, llvm::function_ref<bool(TermId)> Test) const;
  /// The variable that the name is the value of, or null.
  const Object *variableOf(TermId Name) const;
  /// Whether it is a parameter of the root, other than `this`.
  bool isParameter(TermId Name) const;
  bool isReachedByParameter(TermId Name) const {
    return anyOnPath(Name, [&](TermId Part) { return isParameter(Part); });
  }
  /// Whether the node calls unseen code for a stream, or asks a constant object
  /// for a buffer.
  bool isGetter(NodeId Call) const;

private:
  struct Site {
    NodeId At;
    /// Whether to make sure that a variable's source still has its value. That
    /// takes the names of the stores, which therefore do without.
    bool IsChecked;
  };
  struct Store {
    NodeId At;
    int64_t Offset, Size;
  };

  TermId name(Site Here, ValueId Id) const;
  TermId compose(Site Here, ValueId Id) const;
  TermId load(Site Here, TermId Address, const Contents &Cells,
              int64_t Size) const;
  TermId heldAfter(Site Writer, const Range &Cell) const;
  TermId resultOf(Site Call) const;
  TermId shifted(TermId Address, int64_t Bytes) const;
  TermId yieldedBy(NodeId At, Value Shape) const;
  std::pair<TermId, int64_t> split(TermId Address) const;
  llvm::SmallVector<NodeId> writersOf(const Range &Cell) const;
  bool stepsPointer(NodeId Writer, const Range &Cell) const;
  /// The stores to callers' memory that go by the pointer \p Base.
  llvm::ArrayRef<Store> storesThrough(TermId Base) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;

  mutable unsigned Depth = 0;
  mutable llvm::DenseMap<std::pair<NodeId, ValueId>, TermId> Named[2];
  mutable llvm::DenseMap<TermId, std::vector<NodeId>> Changers;
  mutable llvm::DenseMap<ObjectId, llvm::SmallVector<NodeId, 1>> Writers;
  mutable std::optional<std::map<TermId, std::vector<Store>>> Stores;
  mutable std::optional<llvm::DenseSet<TermId>> Getters;
};

} // namespace gsohc

#endif
