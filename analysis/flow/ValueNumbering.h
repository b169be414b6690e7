//===- ValueNumbering.h - When two values are the same ----------*- C++ -*-===//
///
/// \file
/// Numbers expressions so that equal terms are sure to have the same value, as
/// long as no node changes what they read. Different terms may be equal too.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_VALUENUMBERING_H
#define GSOHC_ANALYSIS_FLOW_VALUENUMBERING_H

#include "analysis/flow/EffectAnalysis.h"
#include <map>

namespace gsohc {

using TermId = uint32_t;

class ValueNumbering {
public:
  /// The terms below this one are left to the default streams.
  static constexpr TermId Reserved = 3;

  ValueNumbering(const InlinedCFG &Graph, const PointsTo &Memory,
                 const EffectAnalysis &Effects);

  /// The term of a value when the node runs; NoId if it has none.
  TermId of(NodeId At, ValueId Id) const {
    return Id == NoId ? NoId : expression(At, Id, 0);
  }
  /// The same for a pointer that the node follows, and that is thus not null.
  TermId address(NodeId At, ValueId Id) const;
  /// The pointer that a term is an offset from.
  TermId base(TermId Term) const;
  TermId intern(const Value &Shape, const Footprint &Read = {}) const;

  /// How the term is made of other terms.
  const Value &shape(TermId Term) const { return Shapes[Term]; }
  /// The memory that the term reads.
  const Footprint &inputs(TermId Term) const { return Inputs[Term]; }
  bool isChangedBy(TermId Term, NodeId At) const;
  /// Whether every path to \p To comes from \p From, and leaves the term alone.
  bool isStableBetween(TermId Term, NodeId From, NodeId To) const;
  /// Whether the object stands for one allocation, not for one per iteration.
  bool isSingle(ObjectId Id) const;

  /// The node that writes an object: none if no node does, and NoId if several
  /// do.
  std::optional<NodeId> writerOf(ObjectId Id) const;
  /// What \p Writer stores in a variable, if that is one of its operands.
  const Operand *storedBy(NodeId Writer, ObjectId Variable) const;

  /// Adds what a value reads as it is written. Fails if it rests on more.
  bool addLoads(InstanceId In, ValueId Id, Footprint &Read) const;

private:
  TermId expression(NodeId At, ValueId Id, unsigned Depth) const;
  TermId number(NodeId At, ValueId Id, unsigned Depth) const;
  TermId load(NodeId At, const Value &Load, unsigned Depth) const;
  TermId forwarded(NodeId At, const Range &Cell, unsigned Depth) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;

  mutable std::map<std::tuple<ValueKind, TermId, TermId, int64_t>, TermId>
      Known;
  mutable llvm::DenseMap<std::pair<NodeId, ValueId>, TermId> Numbered;
  mutable std::vector<Footprint> Inputs;
  mutable std::vector<Value> Shapes;
  /// The only node that stores to an object; NoId if there are several.
  mutable llvm::DenseMap<ObjectId, NodeId> Writers;
};

} // namespace gsohc

#endif
