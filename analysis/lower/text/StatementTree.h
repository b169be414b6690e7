//===- StatementTree.h - The statements as they are written -----*- C++ -*-===//
///
/// \file
/// Maps a body to the statements that a fix can take hold of. Whatever a macro
/// expands to counts as one statement.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_STATEMENTTREE_H
#define GSOHC_ANALYSIS_LOWER_TEXT_STATEMENTTREE_H

#include "analysis/lower/UnitLowering.h"
#include "clang/AST/Stmt.h"

namespace gsohc {

class StatementTree {
public:
  /// Leaves Statements empty unless the body is the user's, and written out.
  StatementTree(const UnitLowering &Owner, const clang::FunctionDecl &Defined);

  /// The statement that \p S is, or is a part of at the top level; else NoId.
  StatementId find(const clang::Stmt *S) const { return lookupId(Ids, S); }
  /// The innermost statement around an offset.
  StatementId at(uint32_t Offset) const;
  /// The statement that is this label, or NoId.
  StatementId findLabel(llvm::StringRef Name) const;
  /// Notes that other builds may leave a statement out, or run it differently.
  void makeConfigured(StatementId Id, bool WithChildren = true);
  /// Notes the braces of inactive text, which is given in order.
  void addInactiveBraces(uint32_t Offset, unsigned Closes, unsigned Opens);
  /// The stretches of blocks that those braces enclose.
  std::vector<TextRange> takeInactiveBlocks();
  llvm::ArrayRef<RawToken> tokensBefore(uint32_t Offset) const;

  clang::FileID File;
  std::vector<Statement> Statements;
  /// For each statement, its nodes, and the flags of its operations.
  std::vector<llvm::SmallVector<const clang::Stmt *, 1>> Nodes;
  std::vector<OperationFlag> Flags;
  /// The stretches of blocks that other builds leave out, with their settings.
  std::vector<std::pair<TextRange, int64_t>> Optional;
  /// The pragmas that stand for synchronization with other threads.
  llvm::SmallVector<uint32_t, 0> Signals;
  /// The operands of the clauses of such pragmas.
  std::vector<InactiveText> Clauses;
  /// The branches that `if constexpr` leaves out of this instantiation, and
  /// their conditions. They are outlined from the template, so that all
  /// instantiations have the same statements.
  llvm::SmallVector<std::pair<StatementId, const clang::Expr *>, 0> Discarded;

private:
  struct Extent {
    uint32_t Begin, End;
  };
  /// The state after a directive.
  struct Zone {
    uint32_t Offset = 0, Region = 0;
  };

  void findWrittenIfs(const clang::Stmt *S);
  llvm::SmallVector<const clang::Stmt *, 2>
  branchesOf(const clang::IfStmt &If) const;
  /// The kind of a statement that has others in it, and those.
  std::pair<StatementKind, llvm::SmallVector<const clang::Stmt *, 2>>
  structureOf(const clang::Stmt *S) const;
  std::optional<Extent> extentOf(const clang::Stmt *S) const;
  StatementId add(StatementKind Kind, StatementId Parent, Extent Text,
                  llvm::ArrayRef<const clang::Stmt *> Parts);
  void addStatement(const clang::Stmt *S, StatementId Parent, Extent Text);
  bool addBlock(const clang::CompoundStmt &Block, StatementId Parent,
                Extent Text);
  void addDeclarations(Statement &To, const clang::Stmt *S) const;
  std::optional<LoopBound> boundOf(const clang::Stmt *Loop) const;
  void findZones();
  const Zone &zoneAt(uint32_t Offset) const;
  void applyPrecedingText(StatementId Id);
  void applyGroup(const Group &Active);
  void applyDirectives();
  void addInactiveBlock(TextRange Enclosed);
  void addInactiveNames();

  const UnitLowering &Owner;
  std::vector<RawToken> Tokens;
  std::vector<Zone> Zones;
  llvm::SmallVector<uint32_t, 0> OpenBraces;
  std::vector<TextRange> InactiveBlocks;
  llvm::DenseMap<const clang::Stmt *, StatementId> Ids;
  /// Each `if constexpr` of the template that this is an instantiation of.
  llvm::DenseMap<clang::SourceLocation, const clang::IfStmt *> WrittenIfs;
  bool IsInDiscardedBranch = false;
};

/// \p S without the attributes and OpenMP directives that apply to it.
const clang::Stmt *withoutPragmas(const clang::Stmt *S);
/// Null unless \p S is a loop.
const clang::Stmt *loopBody(const clang::Stmt *S);
/// How often a loop's body runs, if the text tells.
std::optional<uint64_t> tripCount(const clang::ASTContext &AST,
                                  const clang::Stmt *Loop);

} // namespace gsohc

#endif
