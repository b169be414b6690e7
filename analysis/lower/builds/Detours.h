//===- Detours.h - The paths that other builds take -------------*- C++ -*-===//
///
/// \file
/// A build is one more input. Text that only some builds have lies behind a
/// branch on the build, so every later analysis covers all builds by covering
/// all paths.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_DETOURS_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_DETOURS_H

#include "analysis/lower/text/StatementBoundaries.h"
#include "analysis/lower/text/StatementTree.h"

namespace gsohc {

class Detours {
public:
  /// \p Return is where a `return` goes to.
  Detours(FunctionBuilder &Builder, StatementTree &Text, OperationId Return)
      : Builder(Builder), Text(Text), Return(Return) {}

  /// Operations that run at an offset in every build.
  void insert(uint32_t Offset, llvm::SmallVector<Operation, 2> Operations);
  /// The same for text that this build lacks, and that may end in \p Jumps.
  void insertInactive(uint32_t Offset, int64_t Setting,
                      llvm::SmallVector<Operation, 2> Operations,
                      llvm::ArrayRef<llvm::StringRef> Jumps);
  /// Lets other builds skip the statements of one block between two offsets.
  void bypass(TextRange Skipped, int64_t Setting, bool MayRepeat = false);

  /// Adds all that to the function, and the ends of its statements too.
  void build(llvm::ArrayRef<Site> Sites);

private:
  /// One operation of an insertion.
  struct Anchor {
    size_t Insertion, Index;
  };
  struct Edge {
    Anchor From;
    /// Either of the two.
    std::optional<Anchor> To;
    llvm::StringRef Jump;
    /// Whether it is this build that takes the edge.
    bool IsTaken = false;
  };

  Anchor add(uint32_t Offset, Operation Op);
  OperationId addJump(const Operation &From, llvm::StringRef Jump);
  OperationId addUnseenExit(const Operation &From);

  FunctionBuilder &Builder;
  StatementTree &Text;
  const OperationId Return;
  std::vector<Insertion> Insertions;
  std::vector<Edge> Edges;
};

} // namespace gsohc

#endif
