//===- SourceFunction.h - A function and its contexts -----------*- C++ -*-===//
///
/// \file
/// A fix changes text, and the text may run in many instantiations, units and
/// calling contexts. This gathers them, so that a plan can ask every one.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_SOURCEFUNCTION_H
#define GSOHC_ANALYSIS_FIX_SOURCEFUNCTION_H

#include "analysis/flow/RootAnalysis.h"
#include "analysis/report/SourceText.h"

namespace gsohc {

/// One way in which a body runs.
struct CallContext {
  RootAnalysis *Root;
  InstanceId In;

  const Instance &instance() const { return Root->Graph.instance(In); }
  const Function &code() const { return instance().code(); }
  /// The node at the end of a statement, or NoId if control never gets there.
  NodeId end(StatementId Id) const;
  /// The innermost statement under which a node runs, or NoId.
  StatementId statementOf(NodeId Id) const;
  /// Null unless the node is a call that is written out in this very body.
  const ApiText *textOf(NodeId Id) const;
};

/// Consecutive statements of one block.
struct Span {
  StatementId First = NoId;
  StatementId Last = NoId;

  Span() = default;
  Span(StatementId Only) : First(Only), Last(Only) {}
  Span(StatementId First, StatementId Last) : First(First), Last(Last) {}
};

class SourceFunction {
public:
  SourceFunction(const Definition &Def, llvm::StringRef Text);

  const Statement &operator[](StatementId Id) const {
    return Def.Code.Statements[Id];
  }
  StatementId size() const { return Def.Code.Statements.size(); }
  TextRange range(Span S) const {
    return {(*this)[S.First].Begin, (*this)[S.Last].End};
  }
  bool isFrozen() const { return Frozen != Cause::None; }
  bool isC() const;
  /// Whether all builds know the runtime's names in \p Text, as far as the
  /// macros that port them to another vendor tell.
  bool mayGain(llvm::StringRef Text) const;
  bool mayGain(llvm::ArrayRef<Edit> Edits) const {
    return llvm::all_of(Edits, [&](const Edit &E) { return mayGain(E.Text); });
  }
  /// Whether its text is that of all its contexts, which is enough for advice.
  bool isReadable() const {
    return Frozen != Cause::DifferentStatements && Frozen != Cause::FileChanged;
  }
  bool contains(Span Outer, StatementId Id) const {
    return Id != NoId && Id >= Outer.First &&
           Id < (*this)[Outer.Last].AfterLast;
  }
  bool isInBlock(StatementId Id) const {
    return Id != 0 && (*this)[(*this)[Id].Parent].Kind == StatementKind::Block;
  }
  /// Whether the statement uses the device in one piece: it is simple, or an
  /// `if` that tests what its own call returns.
  bool isDeviceCall(StatementId Id) const;
  /// The innermost loop around a statement, or NoId.
  StatementId loopAround(StatementId Id) const;
  /// The next statement of the same block, or NoId.
  StatementId next(StatementId Id) const;
  /// The same, but only if no directive or other text lies between them.
  StatementId adjacent(StatementId Id) const;
  llvm::SmallVector<StatementId, 2> statements(Span S) const;

  llvm::ArrayRef<StatementId> labels() const { return Labels; }
  /// The statement whose declaration of the name is in scope at \p At, or NoId.
  StatementId findDeclaration(StatementId At, llvm::StringRef Name) const;
  /// Whether the text of \p User, macros included, may use the name.
  bool mentions(Span User, llvm::StringRef Name) const;
  /// Whether \p User mentions something that \p Declarer declares.
  bool usesNamesOf(Span User, Span Declarer) const;
  /// Whether a later statement mentions something that \p S declares.
  bool declaresForLater(Span S) const;
  /// What has to stand in for the statements when they go.
  llvm::StringRef filler(Span S) const;

  /// The operations of \p S in \p Code, which is one of the definitions.
  llvm::ArrayRef<OperationId> operations(const Function &Code, Span S) const;
  /// Visits the reachable nodes that run under \p S, callees included, for as
  /// long as the visitor returns true. Returns whether it always did.
  bool allNodes(CallContext Context, Span S,
                llvm::function_ref<bool(NodeId)> Visit) const;
  llvm::SmallVector<NodeId> nodes(CallContext Context, Span S) const;

  /// The first of the definitions that share the text.
  const Definition &Def;
  SourceText Source;
  llvm::SmallVector<const Definition *, 1> Definitions;
  llvm::SmallVector<CallContext, 1> Contexts;
  /// The calls of it in the program's text; null for one in library code.
  llvm::SmallVector<std::pair<SourceFunction *, StatementId>, 1> Calls;
  /// The statements under which the device is given work or waited for.
  llvm::BitVector UsesDevice;
  /// Why no fix may touch it.
  Cause Frozen = Cause::None;

private:
  llvm::SmallVector<StatementId, 0> Labels;
  /// Filled in when it is first asked.
  mutable llvm::StringMap<llvm::SmallVector<StatementId, 1>> Declarers;
  /// For each definition, its operations in the order of their statements.
  mutable llvm::DenseMap<const Function *, std::vector<OperationId>> Sorted;
};

} // namespace gsohc

#endif
