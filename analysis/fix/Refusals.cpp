//===- Refusals.cpp - The calls that stay, and why ------------------------===//

#include "analysis/fix/Refusals.h"

using namespace llvm;

namespace gsohc {

/// The planners' subject that the operation is, or null.
static Subject subjectOf(const Operation &Op) {
  for (const Subject About :
       {&Operation::blocks, &Operation::copies, &Operation::allocatesForDevice})
    if ((Op.*About)())
      return About;
  return nullptr;
}

/// Why no planner has tried a fix for the statement.
static Objection whyUntried(const FixPlanner &Fixes, const SourceFunction &Body,
                            StatementId Id, Subject About) {
  const Location Here = Body.Source.at(Body[Id].Begin);
  if (Body.isFrozen())
    return {Here, Body.Frozen, "'" + Body.Def.Name.Name + "'"};
  if (Body.Contexts.empty())
    return {Here, Cause::NeverRuns};
  if (Fixes.isWrapper(Body))
    return {Here, Cause::Wrapper};
  Mismatch Failure;
  if (const std::optional<BlockingSpan> Calls =
          findBlockingSpanFrom(Body, Id, About, &Failure)) {
    if (Calls->blocks())
      return {Here, Cause::EditedByOtherFix};
    return {Here, Cause::NeverRuns};
  }
  return Failure.Root ? Fixes.explain(*Failure.Root, {Failure.At, Failure.Why})
                      : Objection{Here, Failure.Why};
}

void collectRefusals(const FixPlanner &Fixes, RefusedCalls &Refused) {
  for (const SourceFunction &Body : Fixes.functions()) {
    if (Fixes.program().view() == View::MainFiles && Body.Def.isInHeader())
      continue;
    for (const Operation &Op : Body.Def.Code.Operations) {
      const StatementId Id = Op.Statement;
      if (Id == NoId)
        continue;
      const ArrayRef<Attempt> Tried = Fixes.attempts(Body, Id);
      const Subject About = subjectOf(Op);
      if ((!About && Tried.empty()) || Fixes.isEdited(Body, Id))
        continue;
      RefusedCall &Stays = Refused[Body.Source.at(Body[Id].Begin)];
      Stays.Blocks |= Op.blocks();
      if (!Stays.Attempts.empty())
        continue;
      Stays.Reporter = Body.Def.UnitIndex;
      Stays.IsLoop = Body[Id].Kind == StatementKind::Loop && !About;
      Stays.Length = Stays.IsLoop ? 0 : Body[Id].End - Body[Id].Begin;
      Stays.Attempts = Tried;
      if (Tried.empty())
        Stays.Attempts = {
            {NoId, "changed", whyUntried(Fixes, Body, Id, About)}};
      // It may be the call of a wrapper.
      else if (const auto Calls = findBlockingSpanFrom(Body, Id))
        Stays.Blocks |= Calls->blocks();
    }
  }
}

void reportRefusals(const RefusedCalls &Refused, std::vector<Report> &Reports) {
  for (const auto &[Where, Call] : Refused) {
    Refusal Stays{Where, Call.Length, {}, Call.Blocks, Call.IsLoop};
    for (const auto &[Planner, Fix, Found] : Call.Attempts)
      Stays.Reasons.push_back(
          {Found.Where, ("cannot be " + Fix + ": " + Found.message()).str(),
           codeOf(Found.Why).str(), Found.Origin, Found.concernsUnseenUsers()});
    Reports[Call.Reporter].Refusals.push_back(std::move(Stays));
  }
}

} // namespace gsohc
