//===- StatusChecks.h - What becomes of a call's status ---------*- C++ -*-===//
///
/// \file
/// Follows each status from its call to the test of it, through macros,
/// variables and functions, and says what the program does on failure.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_STATUSCHECKS_H
#define GSOHC_ANALYSIS_FLOW_STATUSCHECKS_H

#include "analysis/flow/Outcomes.h"

namespace gsohc {

struct FailureAction {
  enum Response : uint8_t {
    Ignored,
    /// Prints, and goes on.
    Logged,
    Exits,
    Throws,
    /// Returns or jumps.
    Leaves,
    /// Used in a way that is not understood, and that nothing can replace.
    Unclear
  };
  Response Kind = Ignored;
  /// Where control goes on a throw or a jump.
  NodeId Target = NoId;

  /// The identity of its Outcome.
  uint64_t Ending = 0;
  /// Tells apart the ways in which other builds check instead; zero if all
  /// builds agree.
  uint64_t Variant = 0;
  /// Whether it leaves with neither a message nor an exception.
  bool IsSilent = false;

  bool operator==(const FailureAction &) const = default;
  explicit operator bool() const { return Kind != Ignored || Variant != 0; }
  /// Whether the code behind the check runs only on success.
  bool stops() const {
    return Kind == Exits || Kind == Throws || Kind == Leaves;
  }
  /// Whether that may be so, in some build.
  bool mayStop() const { return stops() || Kind == Unclear || Variant != 0; }

  /// Whether a failure that \p Owed used to report may be reported this way.
  bool satisfies(FailureAction Owed) const {
    if (!Owed)
      return true;
    if (Kind == Unclear || Variant != Owed.Variant ||
        (IsSilent && !Owed.IsSilent))
      return false;
    return (Kind == Owed.Kind && Target == Owed.Target &&
            Ending == Owed.Ending) ||
           (Owed.Kind == Logged && stops());
  }
  /// What is owed if either of the two may be.
  FailureAction joined(FailureAction Other) const {
    if (satisfies(Other))
      return *this;
    return Other.satisfies(*this) ? Other : FailureAction{Unclear};
  }
};

class StatusChecks {
public:
  StatusChecks(const InlinedCFG &Graph, const PointsTo &Memory,
               const EffectAnalysis &Effects);

  FailureAction handling(NodeId Call) const { return Handlings.lookup(Call); }
  /// The branch that tests the status of \p Call, or NoId.
  NodeId test(NodeId Call) const { return lookupId(Tests, Call); }
  /// The call whose failure path starts at the node, or NoId.
  NodeId failedCall(NodeId Id) const { return lookupId(Failures, Id); }
  /// Where the failure path of \p Call starts, if it does more than log and the
  /// program lives on; else NoId.
  NodeId survivedFailure(NodeId Call) const;
  /// Whether another build's check of \p Call returns, jumps or throws.
  bool mayRecoverElsewhere(NodeId Call) const {
    return RecoveringTests.contains(Call);
  }
  /// The nodes behind which the program may then go on. NoId stands for code
  /// that this build never runs.
  llvm::SmallVector<NodeId, 2> otherRecoveries(NodeId Call) const;
  /// Whether the node runs only after a call has failed, in a handler that
  /// gives the device no work. Any other handler is code like the rest.
  bool isHandler(NodeId Id) const { return Handlers[Id]; }
  /// Whether, moreover, the program is bound to end.
  bool isFatal(NodeId Id) const { return Fatal[Id]; }

  /// Whether it would show if the node ran ahead of a check that fails: it
  /// gives output, or changes state that outlives the handler.
  bool isGuardedBy(FailureAction Check, NodeId At) const;
  /// Whether it would show if the check failed ahead of the node instead. Any
  /// call may fail, so a line of text does not count. A failure that nothing
  /// has handled must not be cleared, and a fault must meet the same handler.
  bool mustPrecede(FailureAction Check, NodeId At) const {
    if (Graph[At].Kind == OperationKind::LastError &&
        Graph[At].Op->has(OperationFlag::ClearsLastError))
      return !Check.stops() && !handling(At).stops();
    if (Check.mayStop() && handling(At).mayStop() && handling(At) != Check)
      return true;
    return !Graph[At].Op->has(OperationFlag::Prints) && isGuardedBy(Check, At);
  }

private:
  /// What the checks that only other builds have may notice.
  struct OtherHandlers {
    Footprint Read;
    /// Whether the program may live on after a failure.
    bool MayRecover = false;
    /// The `try` blocks that it may go on from, by a node in each.
    llvm::SmallVector<NodeId, 1> Tries;
  };

  FailureAction follow(NodeId Call);
  uint64_t addOtherCheck(NodeId Test, OtherHandlers &To) const;
  bool isNoticedBy(const OtherHandlers &Others, NodeId At,
                   const Access &Written) const;
  bool exceedsHandler(NodeId At) const;
  FailureAction classify(NodeId Failure, const StatusHolders &Status);
  FailureAction conclude(FailureAction Found, llvm::ArrayRef<NodeId> Handler,
                         const StatusHolders &Status);
  const Footprint &usedByUnwinding() const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const Outcomes Endings;
  const std::vector<NodeId> Dominators;
  llvm::DenseMap<NodeId, FailureAction> Handlings;
  llvm::DenseMap<NodeId, NodeId> Tests, Failures, RecoveringTests;
  llvm::BitVector Handlers, Fatal;
  /// What holds for all the handlers with one target and one ending.
  std::map<std::pair<NodeId, uint64_t>, Outcome> Merged;
  std::map<uint64_t, OtherHandlers> Variants;
  mutable std::optional<Footprint> UsedByUnwinding;
};

} // namespace gsohc

#endif
