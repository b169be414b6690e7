//===- RaceWitness.h - A run of the program that shows a race ---*- C++ -*-===//
///
/// \file
/// Collects what the input has to be for one piece of work to run, for waits to
/// be passed by, and for a use to be reached. It takes on a condition only if
/// that cannot contradict the others, so a path that it accepts can be taken.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_MISSING_SYNC_RACEWITNESS_H
#define GSOHC_CHECKS_MISSING_SYNC_RACEWITNESS_H

#include "analysis/flow/Conditions.h"

namespace gsohc {

class RaceWitness {
public:
  RaceWitness(const Conditions &Tests, NodeId Work);

  /// Tries to choose the input so that \p Wait does not run.
  bool avoids(NodeId Wait);
  /// The same, so that the download \p Copy has no bytes, and does not wait.
  bool empties(NodeId Copy);
  /// Whether \p Use can follow the work, with or without those choices.
  bool reaches(NodeId Use, bool WithChoices) const;

private:
  bool mayFindNoElements(const Condition &Test) const;

  const Conditions &Tests;
  const NodeId Work;
  /// The conditions of the work, and of the downloads that are empty.
  llvm::SmallVector<const Condition *> Given;
  /// What the amount of work depends on. Without work, no wait is needed.
  Origins Amount;
  llvm::SmallVector<Condition, 1> Chosen;
};

} // namespace gsohc

#endif
