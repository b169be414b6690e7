//===- LikelyHandles.h - Which stream a call is meant to name ---*- C++ -*-===//
///
/// \file
/// The counterpart of HandleAnalysis for warnings. It takes the latest store to
/// a variable, the latest stream of a library's handle, and handles that are
/// stored apart to be different ones.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_LIKELYHANDLES_H
#define GSOHC_ANALYSIS_FLOW_LIKELYHANDLES_H

#include "analysis/flow/HandleAnalysis.h"
#include "analysis/flow/LikelyNames.h"

namespace gsohc {

struct LikelyHandle {
  enum Origin : uint8_t {
    Unclear,
    Legacy,
    PerThread,
    /// One of Objects.
    Created,
    /// By callers or unseen code. It may be of any kind.
    Given
  };

  Origin From = Unclear;
  llvm::SmallVector<ObjectId, 1> Objects;
  /// How the program names it, or NoId.
  TermId Name = NoId;
  bool IsBlocking = false, IsNonBlocking = false;
  /// Whether it is Given in a member or a global that the program fills with a
  /// stream of its own.
  bool IsOwn = false;

  bool operator==(const LikelyHandle &) const = default;
  bool isDefault() const { return From == Legacy || From == PerThread; }
  /// Whether it is a stream that somebody chose.
  bool isChosen() const { return From == Created || From == Given; }
};

class LikelyHandles {
public:
  LikelyHandles(const InlinedCFG &Graph, const PointsTo &Memory,
                const EffectAnalysis &Effects, const ValueNumbering &Values,
                const HandleAnalysis &Handles, const LikelyNames &Names)
      : Graph(Graph), Memory(Memory), Effects(Effects), Values(Values),
        Handles(Handles), Names(Names), Identified(2 * Graph.size()) {}

  const LikelyHandle &stream(NodeId At) const {
    return handle(At, Role::Stream);
  }
  const LikelyHandle &event(NodeId At) const { return handle(At, Role::Event); }

  /// \p IsLatest says that \p R follows the latest run of \p L, so that indices
  /// can be compared.
  bool mayShare(NodeId L, NodeId R, Role Use, bool IsLatest = false) const;
  /// Whether their streams may keep the work of two nodes in order.
  bool mayOrder(NodeId L, NodeId R, bool IsLatest = false) const;
  /// Whether they name one handle, in every iteration.
  bool areSame(NodeId L, NodeId R, Role Use) const;

private:
  const LikelyHandle &handle(NodeId At, Role Use) const;
  LikelyHandle identify(NodeId At, Role Use) const;
  LikelyHandle identifyAmongContexts(NodeId Call) const;
  LikelyHandle describe(NodeId At, ValueId Id, const Contents &Named) const;
  void findCreation(LikelyHandle &Stream, NodeId At, ValueId Id) const;
  /// Whether \p Side is meant to run beside \p Main, which callers choose.
  bool isSideStream(const LikelyHandle &Side, const LikelyHandle &Main,
                    NodeId Later) const;
  /// Follows a value back through the variables that it is copied to.
  Contents resolve(NodeId &At, ValueId &Id) const;
  NodeId latestStore(NodeId At, const Place &Cell) const;

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  const HandleAnalysis &Handles;
  const LikelyNames &Names;
  /// By node: its stream, and then its event.
  mutable std::vector<std::unique_ptr<LikelyHandle>> Identified;
  mutable llvm::DenseMap<std::tuple<ObjectId, int64_t, NodeId>, NodeId>
      LatestStores;
};

} // namespace gsohc

#endif
