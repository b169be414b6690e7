//===- InFlightAnalysis.h - Where work is sure to be unfinished -*- C++ -*-===//
///
/// \file
/// The dual of Pending, for warnings rather than proofs. It gives credit to all
/// that may wait or order, on any path and in practice, so that what remains
/// can be shown to happen.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_INFLIGHTANALYSIS_H
#define GSOHC_ANALYSIS_FLOW_INFLIGHTANALYSIS_H

#include "analysis/flow/LikelyHandles.h"
#include "analysis/flow/StatusChecks.h"

namespace gsohc {

/// What may follow a piece of work, at one point.
struct InFlightState {
  /// Calls on the streams, and records of the events, that may follow it.
  llvm::SmallVector<NodeId, 2> Streams, Events;
  /// The names of its operands that may have changed.
  llvm::SmallVector<TermId, 2> Stale;
  /// A call that has passed without credit, and waits in practice; else NoId.
  NodeId LeansOn = NoId;
  /// A wait that it has gone around; else NoId.
  NodeId Avoided = NoId;
  /// Where paths meet, the later of these prevails.
  enum Progress : uint8_t {
    /// It has met a wait that other paths may go around.
    Diverted,
    Airborne,
    Landed
  };
  Progress Stage = Airborne;

  /// Adds what \p Other allows. Returns whether that was anything.
  bool join(const InFlightState &Other);
};

/// What an operand points to, unless unseen code has changed the pointer.
llvm::SmallVector<Range, 2> knownRanges(const PointsTo &Memory, NodeId At,
                                        const Operand &O);

/// Whether the node's work takes its turn in a stream. A fix has to allow for
/// more than that in some calls, such as those of NCCL.
inline bool takesTurn(const Node &N) {
  return usesStream(N) ||
         (N.Kind == OperationKind::Signal && N.Op->has(OperationFlag::Async) &&
          N.Op->find(Role::Stream));
}

/// Which calls count as waits.
enum class Credit {
  /// All that block in practice.
  Practice,
  /// Those that CUDA promises to block, and libraries that block in practice.
  Libraries,
  /// Only those that CUDA promises to block.
  Promises
};

class InFlightAnalysis {
public:
  InFlightAnalysis(const InlinedCFG &Graph, const PointsTo &Memory,
                   const EffectAnalysis &Effects, const ValueNumbering &Values,
                   const HandleAnalysis &Handles, const StatusChecks &Statuses);

  /// Whether the node may run without a failure, given the known constants.
  bool isLive(NodeId Id) const { return Live[Id]; }
  /// The live nodes that leave work on the device.
  llvm::ArrayRef<NodeId> work() const { return Work; }
  /// Whether the node may leave its work to a graph instead.
  bool isRecorded(NodeId Id) const;
  const LikelyHandles &handles() const { return Likely; }
  const LikelyNames &names() const { return Names; }

  /// Whether work that \p At queues may start after that of the flight.
  bool mayPrecede(const InFlightState &F, NodeId At) const;
  bool mayWait(const InFlightState &F, NodeId At) const;

  /// Visits, once each, the nodes that run with nothing having waited for
  /// \p Start. The visitor returns whether to go on beyond the node. A wait on
  /// one path counts for all, unless it \p IsAvoidable. A download does not
  /// count if it \p MayBeEmpty.
  void follow(NodeId Start,
              llvm::function_ref<bool(NodeId, const InFlightState &)> Visit,
              Credit Given = Credit::Practice,
              llvm::function_ref<bool(NodeId)> IsAvoidable = nullptr,
              llvm::function_ref<bool(NodeId)> MayBeEmpty = nullptr) const;

  /// Whether follow() has run out of steps for the work.
  bool hasLostTrackOf(NodeId Start) const { return Lost.contains(Start); }

  /// Where control goes from a node, given the known constants and no failure.
  llvm::SmallVector<NodeId, 2> successors(NodeId Id) const;

  /// Visits the live nodes after or before \p Start, as far as the visitor
  /// returns true.
  void explore(NodeId Start, llvm::SmallVector<NodeId, 2> Node::*Edges,
               llvm::function_ref<bool(NodeId)> Visit) const;

private:
  bool mayDownload(NodeId Id) const;
  bool mayAwaitEvent(const InFlightState &F, NodeId At) const;
  bool hasCredit(NodeId At, Credit Given) const;
  bool areOnDifferentDevices(NodeId Earlier, NodeId At) const;
  std::optional<int64_t> deviceSetBy(NodeId Id) const;
  void findDevices();
  void step(InFlightState &F, NodeId At) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  const HandleAnalysis &Handles;
  const StatusChecks &Statuses;
  const LikelyNames Names;
  const LikelyHandles Likely;
  llvm::BitVector Live;
  std::vector<NodeId> Work;
  mutable llvm::DenseSet<NodeId> Lost;
  /// The number of the current device, at the nodes where it is known.
  llvm::DenseMap<NodeId, std::optional<int64_t>> Devices;
};

} // namespace gsohc

#endif
