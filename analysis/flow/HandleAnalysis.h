//===- HandleAnalysis.h - Which stream or event a call names ----*- C++ -*-===//
///
/// \file
/// Gives streams and events an identity. Equal keys are sure to be the same
/// handle; different keys may be the same too.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_HANDLEANALYSIS_H
#define GSOHC_ANALYSIS_FLOW_HANDLEANALYSIS_H

#include "analysis/flow/ContextBindings.h"

namespace gsohc {

using HandleKey = TermId;

struct Handle {
  /// The keys of the default streams, which belong to the current device.
  static constexpr HandleKey Legacy = 0;
  static constexpr HandleKey PerThread = 1;
  /// Stream 0 of code that may be built either way.
  static constexpr HandleKey EitherDefault = 2;

  HandleKey Key = NoId;
  bool IsOnCurrentDevice = false;
  /// Whether it is sure to order its work with the current legacy stream.
  bool IsBlocking = false;
  /// Whether it is sure not to.
  bool IsNonBlocking = false;
  bool MayBeDefault = true;

  bool isDefault() const { return Key <= EitherDefault; }
};

class HandleAnalysis {
public:
  HandleAnalysis(const Program &Linked, const InlinedCFG &Graph,
                 const PointsTo &Memory, const EffectAnalysis &Effects,
                 const ValueNumbering &Values);

  const Handle &stream(NodeId At) const { return handle(At, Role::Stream); }
  const Handle &event(NodeId At) const { return handle(At, Role::Event); }

  const ContextBindings &contexts() const { return Contexts; }

  /// Whether the current device may be another, or a fresh one, after the node.
  /// A warning takes unseen code to leave it as it is.
  bool changesDevice(NodeId At) const {
    return mayChangeDevice(Graph[At]) &&
           !(Graph[At].Kind == OperationKind::Unknown &&
             Linked.ignoresDoubts());
  }
  /// Whether \p Key may name another handle after the node has run.
  bool isChangedBy(HandleKey Key, NodeId At) const;
  /// Whether that may be so for the key of any call.
  bool isAnyChangedBy(NodeId At) const;
  /// Whether the key is an expression, rather than one particular handle.
  bool isVariable(HandleKey Key) const {
    return Key == NoId || !Values.inputs(Key).empty();
  }
  bool mayEqual(HandleKey L, HandleKey R) const {
    return L == R || isVariable(L) || isVariable(R);
  }
  /// Whether two nodes may name the same stream or event, at any time.
  bool mayShare(NodeId L, NodeId R, Role Use) const;
  /// Whether their streams may keep the work of two nodes in order.
  bool mayOrder(NodeId L, NodeId R) const;

  /// Whether the stream that a node creates is a blocking one, if that is
  /// known.
  std::optional<bool> isCreatedBlocking(NodeId Creator) const;

  /// Whether the event that a node records may start a measurement.
  bool startsTimer(NodeId Record) const;
  /// Whether it may start or end one.
  bool isTimed(NodeId Record) const;

private:
  const Handle &handle(NodeId At, Role Use) const;
  Contents contents(NodeId At, Role Use) const;
  bool hasOtherStreamMode(NodeId At) const;
  Handle identify(NodeId At, Role Use) const;

  const Program &Linked;
  const InlinedCFG &Graph;
  const PointsTo &Memory;
  const EffectAnalysis &Effects;
  const ValueNumbering &Values;
  const ContextBindings Contexts;
  llvm::BitVector BeforeDeviceChange, AfterDeviceChange;
  Footprint TimerStarts, TimerEvents;
  /// The memory that the keys of all calls read.
  Footprint KeyInputs;

  /// By node: its stream, and then its event.
  mutable std::vector<std::unique_ptr<Handle>> Identified;
};

} // namespace gsohc

#endif
