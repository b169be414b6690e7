//===- Induction.h - Values in terms of a loop's counter --------*- C++ -*-===//
///
/// \file
/// The counterpart of Formulas for a fix: what it says is proved.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_INDUCTION_H
#define GSOHC_ANALYSIS_FIX_INDUCTION_H

#include "analysis/fix/Polynomial.h"
#include "analysis/fix/SourceFunction.h"

namespace gsohc {

/// The reason to give if a loop has no Induction.
inline Cause whyNotCounted(CallContext Context, StatementId Loop) {
  return Context.code().Statements[Loop].Loop->HasOtherStrides
             ? Cause::OtherStrides
             : Cause::UnclearCounter;
}

class Induction {
public:
  /// Fails unless the loop counts up by one, and nothing but its head changes
  /// the counter or the bound.
  static std::optional<Induction> of(const SourceFunction &Body,
                                     CallContext Context, StatementId Loop);

  TermId counter() const { return Counter; }
  /// A value, in the counter and in terms that the loop does not change.
  std::optional<Polynomial> expand(NodeId At, ValueId Id) const;

private:
  Induction(const ValueNumbering &Values, llvm::SmallVector<NodeId> Nodes,
            TermId Counter)
      : Values(Values), Nodes(std::move(Nodes)), Counter(Counter) {}

  const ValueNumbering &Values;
  llvm::SmallVector<NodeId> Nodes;
  TermId Counter;
};

} // namespace gsohc

#endif
