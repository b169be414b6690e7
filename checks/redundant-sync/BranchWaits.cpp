//===- BranchWaits.cpp - A wait that only a branch needs ------------------===//

#include "checks/redundant-sync/BranchWaits.h"

using namespace llvm;

namespace gsohc {

/// More copies of a wait are no longer a diff that a reviewer would accept.
static constexpr size_t BranchLimit = 2;

/// The outermost branch of an `if` that holds \p Id, and follows the waits in
/// their block; else NoId.
StatementId BranchWaits::branchAround(StatementId Id) const {
  const StatementId Block = B[Waits.First].Parent;
  if (!B.isInBlock(Waits.First) || !B.contains(Block, Id) ||
      Id < B[Waits.Last].AfterLast)
    return NoId;
  StatementId Branch = NoId;
  for (; Id != Block; Id = B[Id].Parent)
    if (const StatementKind Around = B[B[Id].Parent].Kind;
        Around == StatementKind::If)
      Branch = Id;
    else if (Around != StatementKind::Block)
      Branch = NoId;
  return Branch;
}

bool BranchWaits::meansTheSameIn(StatementId Branch) const {
  const StatementId First =
      B[Branch].Kind == StatementKind::Block ? Branch + 1 : Branch;
  if (First >= B[Branch].AfterLast || B[First].IsFixed ||
      B[First].Region != B[Waits.First].Region || W.isEdited(B, First))
    return false;
  // Up to there, the wait must not gain work to wait for, or names.
  for (const StatementId Id : seq(B[Waits.Last].AfterLast, Branch))
    if (B[Id].Kind == StatementKind::Label || B.usesNamesOf(Waits, Id))
      return false;
  return all_of(B.Activations, [&](Activation A) {
    return B.allNodes(A, Loop, [&](NodeId Id) {
      const StatementId In = A.statementOf(Id);
      return In < B[Waits.Last].AfterLast || In >= Branch ||
             !usesStream(A.Ctx->G[Id]) ||
             any_of(
                 Branches,
                 [&](StatementId Other) { return B.contains(Other, In); });
    });
  });
}

bool BranchWaits::addObstacle(ArrayRef<Bypass> Attempts) {
  const Bypass *Failed = find_if(Attempts, [](const Bypass &Attempt) {
    return Attempt.Blocked.has_value();
  });
  const StatementId Branch =
      branchAround(B.Activations[Failed - Attempts.begin()].statementOf(
          Failed->Blocked->At));
  if (Branch == NoId || is_contained(Branches, Branch) ||
      Branches.size() == BranchLimit || !meansTheSameIn(Branch))
    return false;
  // With a wait in both branches, each iteration would still have one.
  if (any_of(Branches, [&](StatementId Other) {
        return B[Other].Parent == B[Branch].Parent;
      }))
    return false;
  Branches.push_back(Branch);
  for (auto [A, Nodes] : zip(B.Activations, Entries))
    if (const SmallVector<NodeId> Inside = B.nodes(A, Branch); !Inside.empty())
      Nodes.push_back(*min_element(Inside, [&](NodeId L, NodeId R) {
        return A.Ctx->G[L].Rank < A.Ctx->G[R].Rank;
      }));
  return true;
}

void BranchWaits::describe(const Snippet &Wait, Finding &Planned) const {
  for (const StatementId Branch : Branches) {
    Planned.Notes.push_back({B.Source.at(B[Branch].Begin),
                             "only this branch needs the wait sooner"});
    const bool IsBraced = B[Branch].Kind == StatementKind::Block;
    Planned.Edits.push_back(
        B.Source.insertBefore(B.range(Branch + IsBraced), Wait));
    if (!IsBraced)
      append_range(Planned.Edits,
                   B.Source.braceAndAppend(B.range(B[Branch].Parent),
                                           B.range(Branch), {}));
  }
}

} // namespace gsohc
