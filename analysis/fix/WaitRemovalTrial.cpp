//===- WaitRemovalTrial.cpp - The proof that calls can go -----------------===//

#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

void WaitRemovalTrial::distrust(bool IsDistrusted) {
  for (auto [Context, Made] : zip(Body.Contexts, Waits.EffectsByContext))
    for (const NodeId Id : concat<const NodeId>(Made.Blocking, Made.LastErrors))
      Context.Root->Semantics.distrust(Id, IsDistrusted);
}

std::optional<Objection>
WaitRemovalTrial::bypass(function_ref<Substitute(size_t)> Instead) {
  Results.assign(Body.Contexts.size(), {});
  for (auto [Index, Context, Made] :
       enumerate(Body.Contexts, Waits.EffectsByContext)) {
    for (const NodeId Id : Made.Blocking)
      Context.Root->Pending.bypass(Id, Made.LastErrors, Made.LastErrorCheck,
                                   Instead(Index), Results[Index]);
    if (Results[Index].Blocked)
      return Fixes.explain(*Context.Root, *Results[Index].Blocked);
  }
  return std::nullopt;
}

void WaitRemovalTrial::commit() {
  IsCommitted = true;
  for (auto [Context, Followed] : zip(Body.Contexts, Results))
    Context.Root->Pending.commit(Followed);
}

Cause whyNeeded(const FixPlanner &Fixes, const SourceFunction &Body,
                const BlockingSpan &Waits) {
  for (auto [Context, Made] : zip(Body.Contexts, Waits.EffectsByContext)) {
    if (Made.Check.Kind == FailureAction::Unclear)
      return Cause::UnclearStatus;
    if (Made.Check && Made.OnlyWaits &&
        Fixes.program().options().KeepCheckedSyncs)
      return Cause::KeepCheckedSyncs;
    if (Made.LastErrorCheck && !Made.LastErrorCheck.stops())
      return Cause::ClearsLastError;
    if (!writesAreDead(*Context.Root, Made.plumbing(),
                       Context.end(Waits.Where.Last)))
      return Cause::SetsVariable;
  }
  if (Body.declaresForLater(Waits.Where))
    return Cause::DeclaresName;
  return {};
}

static void offerSpans(const FixPlanner &Fixes, const SourceFunction &Body,
                       Subject About,
                       function_ref<bool(const BlockingSpan &)> Try) {
  for (StatementId Id = 1; Id < Body.size();) {
    std::optional<BlockingSpan> Calls;
    if (Body.UsesDevice[Id] && Body[Id].Kind != StatementKind::Block &&
        !Fixes.isEdited(Body, Id) &&
        !(Fixes.IsPostponed &&
          Fixes.IsPostponed(Body.Source.at(Body[Id].Begin))))
      Calls = findBlockingSpanFrom(Body, Id, About);
    if (Calls && Calls->blocks() && Try(*Calls))
      Id = Body[Calls->Where.Last].AfterLast;
    else
      ++Id;
  }
}

void forEachBlockingSpan(const FixPlanner &Fixes, const SourceFunction &Body,
                         Subject About,
                         function_ref<bool(const BlockingSpan &)> Try) {
  if (!Fixes.isWrapper(Body))
    offerSpans(Fixes, Body, About, Try);
}

void forEachWait(const FixPlanner &Fixes, const SourceFunction &Body,
                 function_ref<bool(const BlockingSpan &)> Try) {
  if (!Fixes.wrapsWaits(Body))
    offerSpans(Fixes, Body, &Operation::blocks, [&](const BlockingSpan &Waits) {
      return Waits.onlyWaits() && Try(Waits);
    });
}

} // namespace gsohc
