//===- BranchWaits.h - A wait that only a branch needs ----------*- C++ -*-===//
///
/// \file
/// A loop often needs its results only now and then, as for a line of progress.
/// Its wait then leaves the loop, and each such branch gets a copy.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_REDUNDANT_SYNC_BRANCHWAITS_H
#define GSOHC_CHECKS_REDUNDANT_SYNC_BRANCHWAITS_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

class BranchWaits {
public:
  BranchWaits(const FixPlanner &Fixes, const SourceFunction &Body, Span Waits,
              StatementId Loop)
      : Fixes(Fixes), Body(Body), Waits(Waits), Loop(Loop),
        Entries(Body.Contexts.size()) {}

  /// Takes in the branch that the first obstacle lies in. Fails if there is
  /// none in which the wait would mean the same.
  bool addObstacle(llvm::ArrayRef<RemovalResult> Attempts);
  /// The nodes at which the branches begin, in one call context.
  llvm::ArrayRef<NodeId> entries(size_t Index) const { return Entries[Index]; }
  /// Adds a note for each branch, and the edits that put \p Wait there.
  void describe(const Snippet &Wait, Finding &Planned) const;

private:
  StatementId branchAround(StatementId Id) const;
  bool meansTheSameIn(StatementId Branch) const;

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const Span Waits;
  const StatementId Loop;
  llvm::SmallVector<StatementId, 2> Branches;
  llvm::SmallVector<llvm::SmallVector<NodeId, 2>, 1> Entries;
};

} // namespace gsohc

#endif
