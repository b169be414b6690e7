//===- WaitRemovalTrial.cpp - The proof that calls can go -----------------===//

#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

void Removal::distrust(bool IsDistrusted) {
  for (auto [A, Made] : zip(B.Activations, Waits.Makeups))
    for (const NodeId Id : concat<const NodeId>(Made.Blocking, Made.LastErrors))
      A.Ctx->R.distrust(Id, IsDistrusted);
}

std::optional<Note> Removal::bypass(function_ref<Substitute(size_t)> Instead) {
  Bypasses.assign(B.Activations.size(), {});
  for (auto [Index, A, Made] : enumerate(B.Activations, Waits.Makeups)) {
    for (const NodeId Id : Made.Blocking)
      A.Ctx->P.bypass(Id, Made.LastErrors, Made.LastErrorCheck, Instead(Index),
                      Bypasses[Index]);
    if (Bypasses[Index].Blocked)
      return W.explain(*A.Ctx, *Bypasses[Index].Blocked);
  }
  return std::nullopt;
}

void Removal::commit() {
  IsCommitted = true;
  for (auto [A, Followed] : zip(B.Activations, Bypasses))
    A.Ctx->P.commit(Followed);
}

StringRef whyNeeded(const Workspace &W, const Body &B, const Stall &Waits) {
  for (auto [A, Made] : zip(B.Activations, Waits.Makeups)) {
    if (Made.Check.Kind == Handling::Unclear)
      return "its status is used in a way that is not understood";
    if (Made.Check && Made.OnlyWaits && W.program().options().KeepCheckedSyncs)
      return "it is checked, and KeepCheckedSyncs is on";
    if (Made.LastErrorCheck && !Made.LastErrorCheck.stops())
      return "it also clears the last error";
    if (!writesAreDead(*A.Ctx, Made.plumbing(), A.end(Waits.Where.Last)))
      return "it sets a variable that is read later";
  }
  if (B.declaresForLater(Waits.Where))
    return "it declares a name that is used later";
  return {};
}

void forEachStall(const Workspace &W, const Body &B, Subject About,
                  function_ref<bool(const Stall &)> Try) {
  if (W.isWrapper(B))
    return;
  for (StatementId Id = 1; Id < B.size();) {
    std::optional<Stall> Calls;
    if (B.UsesDevice[Id] && B[Id].Kind != StatementKind::Block &&
        !W.isEdited(B, Id))
      Calls = findStallFrom(B, Id, About);
    if (Calls && Calls->blocks() && Try(*Calls))
      Id = B[Calls->Where.Last].AfterLast;
    else
      ++Id;
  }
}

} // namespace gsohc
