//===- Transfer.h - Which bytes a copy moves --------------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_TRANSFER_H
#define GSOHC_ANALYSIS_FIX_TRANSFER_H

#include "analysis/flow/RootAnalysis.h"

namespace gsohc {

/// A copy to or from the device whose ends and size have terms.
class Transfer {
public:
  static std::optional<Transfer> of(const RootAnalysis &Root, NodeId At);

  /// Whether, once \p Earlier is done, the two ends of this copy are equal.
  bool isImpliedBy(const Transfer &Earlier) const;
  /// Whether the node replaces all that this copy writes, and reads none of it.
  bool isOverwrittenBy(NodeId Later) const;

  bool writesSource(NodeId Id) const {
    return Root->Effects[Id].conflictsWith(Source);
  }
  bool writesTarget(NodeId Id) const {
    return Root->Effects[Id].conflictsWith(Target);
  }
  bool touchesTarget(NodeId Id) const {
    return Root->Effects[Id].conflictsWith(Written);
  }
  /// Whether the node does more with those bytes than end their life.
  bool usesTarget(NodeId Id) const;
  /// Whether no other node writes the objects that it does.
  bool isSoleWriter() const;
  /// A node that uses those bytes once the program has learnt that \p Writer
  /// failed, and that thus sees what was there before; else NoId.
  NodeId findUseAfterFailure(NodeId Writer) const;
  /// Whether unseen callers may look at what it has written.
  bool outlivesRoot() const;
  bool hasOtherArgumentsAfter(NodeId Id) const;
  /// Whether nothing can be said about the copy beyond the node: its arguments
  /// may change, unseen code runs, or a measurement begins or ends.
  bool isInterruptedBy(NodeId Id) const;
  /// Whether device code that the node runs uses either end.
  bool servesKernel(NodeId Id) const;
  /// Whether no work can be using its ends while it runs, as when it polls.
  bool isUndisturbed() const;

  NodeId At;

private:
  Transfer(const RootAnalysis &Root, NodeId At) : At(At), Root(&Root) {}
  bool fitsIn(NodeId Other, const Operand &Destination) const;

  const RootAnalysis *Root;
  TermId To = NoId, From = NoId, Size = NoId;
  /// The first two are reads, so that only writes conflict with them.
  Footprint Source, Target, Written, BothWritten;
};

/// The host's side of a copy that seems to go to or from the device, by its
/// arguments or by the kinds of its memory.
struct HostEnd {
  ValueId Address = NoId;
  bool IsUpload = false;

  static std::optional<HostEnd> of(const RootAnalysis &Root, NodeId At);
  /// A phrase for the buffer in the names of instance \p In, such as `'out'`.
  std::string name(const RootAnalysis &Root, NodeId At, InstanceId In) const;
};

/// The number of bytes that a copy or a fill writes, if it is a constant.
std::optional<int64_t> constantSize(const RootAnalysis &Root, NodeId At);

/// Whether a copy is known to move no more than a few numbers.
bool isTiny(const RootAnalysis &Root, NodeId Copy);

/// The kinds of memory that an operand of a node may point to.
MemoryKind kindOf(const RootAnalysis &Root, NodeId At, Role Use);

} // namespace gsohc

#endif
