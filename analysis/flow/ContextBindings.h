//===- ContextBindings.h - The stream of a library's handle -----*- C++ -*-===//
///
/// \file
/// A call of cuBLAS and its like goes to the stream that its handle was last
/// given. This finds the calls that may have been the last.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_CONTEXTBINDINGS_H
#define GSOHC_ANALYSIS_FLOW_CONTEXTBINDINGS_H

#include "analysis/flow/ValueNumbering.h"
#include "llvm/ADT/DenseSet.h"

namespace gsohc {

struct Bindings {
  /// The creations of the handle, and the calls that set its stream.
  llvm::SmallVector<NodeId, 1> Binders;
  /// Whether it may have got its stream before the root began, or in unseen
  /// code.
  bool MayBeInherited = false, MayBeUnseen = false;

  /// The one binder, or NoId.
  NodeId only() const {
    return Binders.size() == 1 && !MayBeInherited && !MayBeUnseen
               ? Binders.front()
               : NoId;
  }
};

class ContextBindings {
public:
  ContextBindings(const InlinedCFG &Graph, const PointsTo &Memory,
                  const ValueNumbering &Values);

  /// For a node with a Context operand. Handles that are spelled alike are
  /// taken to be one, which is good enough for a warning.
  const Bindings &at(NodeId Id) const;
  /// The binder that a fix may rely on, or NoId.
  NodeId proved(NodeId Id) const;
  bool isCreation(NodeId Binder) const {
    return Graph[Binder].Kind == OperationKind::Compute;
  }

private:
  struct Identity {
    /// Empty unless all that it may be are created in sight.
    llvm::SmallVector<Place, 1> Objects;
    TermId Term = NoId;
    bool IsSingle = false, IsEscaped = true;
  };
  enum class Relation { Same, MayBeSame, Other };

  const Identity &identify(NodeId Id) const;
  Relation relate(const Identity &L, const Identity &R) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const ValueNumbering &Values;
  /// The terms that a handle is created into.
  llvm::DenseSet<TermId> Created;
  /// Whether any handle that is a mere number is given a stream.
  bool BindsNumbers = false;
  mutable std::map<NodeId, Identity> Identities;
  mutable std::map<NodeId, Bindings> Found;
};

} // namespace gsohc

#endif
