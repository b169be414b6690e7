//===- Violations.h - What a capture does not allow -------------*- C++ -*-===//
///
/// \file
/// Goes through the calls between the beginning of a capture and its end, and
/// keeps track of the streams and events that the capture has drawn in.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_ILLEGAL_CAPTURE_VIOLATIONS_H
#define GSOHC_CHECKS_ILLEGAL_CAPTURE_VIOLATIONS_H

#include "analysis/flow/Conditions.h"

namespace gsohc {

enum class Offense {
  // These fail in every mode.
  CapturesLegacyStream,
  BeginsTwice,
  WaitsForDevice,
  WaitsForCapture,
  UsesCapturedEvent,
  WaitsInLibrary,
  UsesLegacyStream,
  DependsOnOutside,
  FreesOutsideMemory,
  CannotBeRecorded,
  IsNotJoined,
  // These fail unless the mode is relaxed.
  WaitsForOtherWork,
  Allocates,
  Frees,
  // These succeed, and make a wrong graph.
  IsLeftOut,
  FreesRecordedMemory
};

struct Violation {
  Offense Kind;
  NodeId At;
  /// The node that it is at odds with, or NoId.
  NodeId Other = NoId;
};

/// For the capture that \p Begin starts.
std::vector<Violation> findViolations(const Conditions &Tests, NodeId Begin);

} // namespace gsohc

#endif
