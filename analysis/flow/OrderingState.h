//===- OrderingState.h - What follows a piece of work -----------*- C++ -*-===//
///
/// \file
/// The state of the pending-work analysis, for one piece of device work at one
/// point. It under-approximates: a fact is present only if it holds on every
/// path, and under every schedule that CUDA allows.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_ORDERINGSTATE_H
#define GSOHC_ANALYSIS_FLOW_ORDERINGSTATE_H

#include "analysis/flow/HandleAnalysis.h"
#include "analysis/flow/StatusChecks.h"

namespace gsohc {

enum class Fact : uint16_t {
  None = 0,
  OnCurrentDevice = 1 << 0,
  /// It precedes the end of the legacy stream, or of a blocking stream.
  InBlockingStream = 1 << 1,
  /// It precedes the end of the legacy stream.
  InLegacyStream = 1 << 2,
  /// If the current device had it, it is complete.
  DeviceDrained = 1 << 3,
  /// It is complete, unless a download of run-time size was empty.
  Downloaded = 1 << 4,
  /// A call has passed that waits for it in practice. This counts for profit.
  Stalled = 1 << 5,
  /// A check has passed that would have reported its fault.
  Reported = 1 << 6,
  /// The host has had no way to see its results.
  Sealed = 1 << 7,
  /// No measurement has begun whose start the device has yet to stamp.
  Untimed = 1 << 8,
  /// It frees memory of a pool, which only a sync hands back to the device.
  FreesPool = 1 << 9,
  /// It is taken to precede whatever is queued, on any stream.
  AheadOfAll = 1 << 10,
  /// The code in sight has queued it, or has queued work behind it.
  AheadOfOwnWork = 1 << 11,
  /// A kernel has been launched behind it since the wait that is taken away.
  Followed = 1 << 12,
  Complete = 1 << 13,
  LLVM_MARK_AS_BITMASK_ENUM(Complete)
};

/// How far a call is sure to wait for the work.
enum class Wait { None, UnlessEmpty, Certain };

class OrderingState {
public:
  explicit OrderingState(Fact Facts = Fact::None)
      : Facts(Facts | Fact::Untimed) {}

  bool has(Fact Wanted) const { return any(Facts, Wanted); }
  void add(Fact Added) { Facts |= Added; }
  void remove(Fact Removed) { Facts &= ~Removed; }
  bool owesCheck() const { return OwedFault || OwedLaunchError; }

  /// Keeps what \p Other knows too. Returns whether anything was lost.
  bool meet(const OrderingState &Other);

  /// Whether work that is now queued on \p Stream starts after this work.
  bool precedes(const Handle &Stream) const;
  /// Notes that the work precedes the end of \p Stream.
  void enter(const Handle &Stream);
  void enterEvent(const Handle &Event);
  bool precedesEvent(const Handle &Event) const {
    return llvm::is_contained(Events, Event.Key);
  }
  /// Whether a sync of \p Stream is sure to wait for it.
  bool isIn(const Handle &Stream) const;

  /// Drops the facts about streams and events that satisfy a predicate.
  void forgetHandles(llvm::function_ref<bool(HandleKey)> IsStale);
  void forgetEvents(llvm::function_ref<bool(HandleKey)> IsStale) {
    llvm::erase_if(Events, IsStale);
  }

  /// The launch that the work is, or NoId.
  NodeId Launch = NoId;
  /// To explain a refusal: the last node, on some path, at which less became
  /// known about the work, or else NoId.
  NodeId Blurred = NoId;
  /// The default stream of its own device that it is in, as long as no other
  /// device can depend on it; else NoId.
  HandleKey Home = NoId;
  /// A stream that has been synchronized, and given no work since.
  HandleKey DrainedStream = NoId;
  /// How the unfixed program has by now reported a fault of the work, and an
  /// error in the thread's last-error slot. Unlike the facts, these hold on
  /// some path.
  FailureAction OwedFault, OwedLaunchError;

private:
  Fact Facts;
  llvm::SmallVector<HandleKey, 2> Streams, Events;
};

} // namespace gsohc

#endif
