//===- ThisBuild.cpp - Facts without the other builds ---------------------===//

#include "analysis/facts/ThisBuild.h"

namespace gsohc {

/// The operation keeps its place, which others refer to.
static void makeIdle(Operation &Op) {
  Op.Kind = OperationKind::Compute;
  Op.Flags = OperationFlag::None;
  Op.Operands.clear();
  Op.Targets.clear();
}

static void dropOtherBuilds(Function &Code) {
  for (Operation &Op : Code.Operations) {
    if (Op.selectsBuild())
      Op.Targets.truncate(1);
    else if (Op.has(OperationFlag::Inactive) &&
             Op.Kind != OperationKind::Branch)
      makeIdle(Op);
    Op.Flags &= ~OperationFlag::Configured;
  }
  for (Value &V : Code.Values)
    while (V.Kind == ValueKind::Configured)
      V = Code.Values[V.Left];
  for (Statement &S : Code.Statements)
    S.Settings.clear();
}

void dropOtherBuilds(Unit &Facts) {
  Facts.Inactive = {};
  for (SourceFile &File : Facts.Files)
    File.IsConditional = false;
  for (Symbol &S : Facts.Symbols) {
    S.HasInactiveCallers = false;
    if (S.Host)
      dropOtherBuilds(*S.Host);
  }
}

void dropAnnotations(Unit &Facts) {
  for (Symbol &S : Facts.Symbols)
    if (S.Host)
      for (Operation &Op : S.Host->Operations)
        if (Op.has(OperationFlag::Annotates))
          Op.Kind = OperationKind::Compute;
}

} // namespace gsohc
