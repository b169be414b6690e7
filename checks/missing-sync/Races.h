//===- Races.h - What cannot wait for a piece of work -----------*- C++ -*-===//
///
/// \file
/// Finds the first thing on a work's flight that needs it to be finished.
/// Unlike a hazard, which may be one, a race is reported only if it is the same
/// memory.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_RACES_H
#define GSOHC_CHECKS_MISSING_SYNC_RACES_H

#include "analysis/flow/Conditions.h"

namespace gsohc {

struct RaceOptions {
  bool ConcurrentManagedAccess = false;
  /// Whether to report the races that only the manuals allow.
  bool IsStrict = false;
};

enum class RaceKind {
  Read,
  Write,
  Release,
  ToMPI,
  ToCallee,
  ToCaller,
  ToNextCall,
  ToThread,
  ToPool,
  OtherStream,
  ElapsedTime,
  Timer,
  Managed,
  EarlyCopy
};

struct Race {
  NodeId At;
  RaceKind Kind;
  /// A call that hides the race in practice, or NoId.
  NodeId HiddenBy;
  /// A wait that the path goes around, or NoId.
  NodeId Avoided;
  /// The operands by which the use and the work name the memory, or null.
  const Operand *Used = nullptr, *Queued = nullptr;
};

/// In the order in which they are reached. A wait is taken to stand ahead of
/// each node in \p Mended.
llvm::SmallVector<Race, 1> findRaces(const RootAnalysis &Root,
                                     const Conditions &Tests,
                                     const RaceOptions &Options, NodeId Work,
                                     llvm::ArrayRef<NodeId> Mended = {});

} // namespace gsohc

#endif
