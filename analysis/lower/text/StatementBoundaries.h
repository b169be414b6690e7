//===- StatementBoundaries.h - Finds the ends of statements -----*- C++ -*-===//
///
/// \file
/// A control-flow graph does not say where a statement ends, and has nothing
/// for text that was not compiled. Both are added to it here.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_STATEMENTBOUNDARIES_H
#define GSOHC_ANALYSIS_LOWER_TEXT_STATEMENTBOUNDARIES_H

#include "analysis/lower/FunctionBuilder.h"

namespace gsohc {

/// What text that is not in this build would do.
struct Insertion {
  uint32_t Offset = 0;
  llvm::SmallVector<Operation, 2> Operations;
  /// The copies that were made: an index into Operations, and the copy.
  llvm::SmallVector<std::pair<size_t, OperationId>, 0> Placed;

  llvm::SmallVector<OperationId, 1> placesOf(size_t Index) const;
};

/// Gives each statement its EndMark, and adds \p Insertions, which are sorted,
/// where their text is. \p Sites has the site of each statement.
void addMarks(FunctionBuilder &Builder, llvm::ArrayRef<Site> Sites,
              llvm::ArrayRef<Insertion *> Insertions);

} // namespace gsohc

#endif
