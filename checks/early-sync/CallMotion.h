//===- CallMotion.h - The statements of one move ----------------*- C++ -*-===//
///
/// \file
/// The text side of a move: which statements go, and how they read in the
/// function that they have got to.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_EARLY_SYNC_CALLMOTION_H
#define GSOHC_CHECKS_EARLY_SYNC_CALLMOTION_H

#include "checks/early-sync/MoveState.h"

namespace gsohc {

/// How a local variable of the moved statements is spelled where they are now.
struct Binding {
  VariableId Original;
  /// The variable of the present function; NoId for a parameter that is added.
  VariableId Current;
  std::string Name;
  std::string AsParameter;
  bool IsBuiltIn;
};

struct CallMotion {
  /// Where the statements are written.
  const SourceFunction *Home;
  llvm::SmallVector<Span, 2> Members;
  /// Where they have got to: just behind a statement.
  const SourceFunction *In;
  StatementId After;
  /// One for each call context of In.
  llvm::SmallVector<MoveState, 1> MoveStates;
  llvm::SmallVector<Binding, 2> Bindings;
  /// The changes to parameter lists and calls that bring the bindings here.
  llvm::SmallVector<Edit, 0> Plumbing;

  double gain() const;
  /// Whether a statement of the present function declares a name that the calls
  /// use, or uses one that they declare.
  bool sharesNames(StatementId Other) const;
  /// The statements as they read in the present function.
  Snippet text() const;

  /// Takes the calls from the end of its function to just behind each call of
  /// it. Returns what prevents that.
  std::optional<Objection>
  leaveForCallers(const FixPlanner &Fixes,
                  std::vector<CallMotion> &AtCallers) const;
  /// Takes it into the function that \p Call, a call in statement \p Through,
  /// runs. It is then ahead of the first statement, which After does not say.
  std::optional<Objection> enterCallee(const FixPlanner &Fixes,
                                       StatementId Through, size_t Call);

private:
  Cause bindLocals();
  Cause whyNotPortable(const SourceFunction &To) const;
  Cause leaveThrough(const SourceFunction &Caller, StatementId Site,
                     const CallMotion &Callee);
  Cause bindParameters(const SourceFunction &Callee, const CallText &Call,
                       const FixPlanner &Fixes);
};

} // namespace gsohc

#endif
