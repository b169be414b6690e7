//===- LoopNest.h - Statements that leave their loop ------------*- C++ -*-===//
///
/// \file
/// What every fix asks that takes statements out of a nest of loops: whether
/// they mean the same outside, and under which condition the loops would run
/// them.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_LOOPNEST_H
#define GSOHC_ANALYSIS_FIX_LOOPNEST_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

enum class Side { Ahead, Behind };

class LoopNest {
public:
  LoopNest(const SourceFunction &Body, Span S, StatementId Loop);

  /// The statements around the span, from the innermost to the loop.
  llvm::ArrayRef<StatementId> enclosing() const { return Enclosing; }
  /// Whether a node of the loop runs on that side of the span, within one
  /// iteration. The heads of the loops run on both.
  bool runs(Side Where, CallContext Context, NodeId Id) const;

  /// The declarations in \p Along leave the loop too.
  Cause whyTextIsBound(llvm::ArrayRef<StatementId> Along = {}) const;
  /// Why \p Nodes, of the span, may not do the same outside the loop.
  std::optional<Objection>
  whyValuesAreBound(const FixPlanner &Fixes, CallContext Context,
                    const SpanEffects &Made,
                    llvm::ArrayRef<NodeId> Nodes) const;
  /// A node of the loop that may write some of \p Read, or NoId.
  NodeId findWrite(CallContext Context, const Footprint &Read) const;

  /// The condition, to be tested on one side of the loop, under which the
  /// loops are entered down to the span. It is empty if they always are.
  std::optional<std::string> findGuard(Side Where) const;

private:
  bool isInvariant(CallContext Context, StatementId Inner) const;

  const SourceFunction &Body;
  const Span S;
  const StatementId Loop;
  llvm::SmallVector<StatementId> Enclosing;
};

/// Whether control may go from the node to somewhere else than what follows,
/// with the program living on or ending normally.
bool mayDivert(CallContext Context, NodeId Id);

/// Whether no iteration of the loop gets to its end without the node, and more
/// than one is to be expected.
bool runsInEachIteration(const SourceFunction &Body, CallContext Context,
                         StatementId Loop, NodeId Id);

/// The same, but for conditions that the loop does not change.
bool runsInAllIterationsOrNone(const SourceFunction &Body, CallContext Context,
                               StatementId Loop, NodeId Id);

/// Whether a loop runs device code, and does so often.
bool isHot(const SourceFunction &Body, CallContext Context, StatementId Loop);

/// Collects the text that is put on one side of a loop. It makes one edit, so
/// all of it belongs to one finding.
class LoopExtraction {
public:
  LoopExtraction(const SourceFunction &Body, StatementId Loop, Side Where)
      : Body(Body), Loop(Loop), Where(Where) {}

  /// Whether the text allows for statements next to the loop.
  bool hasRoom() const;
  /// The names that \p S declares stay in scope only if \p IsDeclaration.
  void add(Span S, llvm::StringRef Guard, bool IsDeclaration = false);
  /// The same for statements of the function that \p Call calls, with the
  /// \p Renames that they need outside it.
  void addFromCallee(StatementId Call, const SourceFunction &Callee, Span S,
                     llvm::StringRef Guard, llvm::ArrayRef<Edit> Renames);
  void addEdits(std::vector<Edit> &Edits) const;

private:
  struct Member {
    Span Statements;
    std::string Guard;
    bool IsDeclaration;
    const SourceFunction *From;
    std::vector<Edit> Renames;
  };

  const SourceFunction &Body;
  const StatementId Loop;
  const Side Where;
  std::multimap<StatementId, Member> Members;
};

} // namespace gsohc

#endif
