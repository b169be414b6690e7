//===- BranchWaits.cpp - A wait that only a branch needs ------------------===//

#include "checks/redundant-sync/BranchWaits.h"

using namespace llvm;

namespace gsohc {

/// More copies of a wait are no longer a diff that a reviewer would accept.
static constexpr size_t BranchLimit = 2;

/// The outermost branch of an `if` that holds \p Id, and follows the waits in
/// their block; else NoId.
StatementId BranchWaits::branchAround(StatementId Id) const {
  const StatementId Block = Body[Waits.First].Parent;
  if (!Body.isInBlock(Waits.First) || !Body.contains(Block, Id) ||
      Id < Body[Waits.Last].AfterLast)
    return NoId;
  StatementId Branch = NoId;
  for (; Id != Block; Id = Body[Id].Parent)
    if (const StatementKind Around = Body[Body[Id].Parent].Kind;
        Around == StatementKind::If)
      Branch = Id;
    else if (Around != StatementKind::Block)
      Branch = NoId;
  return Branch;
}

bool BranchWaits::meansTheSameIn(StatementId Branch) const {
  const StatementId First =
      Body[Branch].Kind == StatementKind::Block ? Branch + 1 : Branch;
  if (First >= Body[Branch].AfterLast || Body[First].IsFixed ||
      Body[First].Region != Body[Waits.First].Region ||
      Fixes.isEdited(Body, First))
    return false;
  // Inactive text may lead the branch, and need the wait too.
  if (First != Branch &&
      !Body.Source.isBlank({Body[Branch].Begin + 1, Body[First].Begin}))
    return false;
  // Up to there, the wait must not gain work to wait for, or names.
  for (const StatementId Id : seq(Body[Waits.Last].AfterLast, Branch))
    if (Body[Id].Kind == StatementKind::Label || Body.usesNamesOf(Waits, Id))
      return false;
  return all_of(Body.Contexts, [&](CallContext Context) {
    return Body.allNodes(Context, Loop, [&](NodeId Id) {
      const StatementId In = Context.statementOf(Id);
      return In < Body[Waits.Last].AfterLast || In >= Branch ||
             !usesStream(Context.Root->Graph[Id]) ||
             any_of(
                 Branches,
                 [&](StatementId Other) { return Body.contains(Other, In); });
    });
  });
}

bool BranchWaits::addObstacle(ArrayRef<RemovalResult> Attempts) {
  const RemovalResult *Failed =
      find_if(Attempts, [](const RemovalResult &Attempt) {
        return Attempt.Blocked.has_value();
      });
  const StatementId Branch =
      branchAround(Body.Contexts[Failed - Attempts.begin()].statementOf(
          Failed->Blocked->At));
  if (Branch == NoId || is_contained(Branches, Branch) ||
      Branches.size() == BranchLimit || !meansTheSameIn(Branch))
    return false;
  // With a wait in both branches, each iteration would still have one.
  if (any_of(Branches, [&](StatementId Other) {
        return Body[Other].Parent == Body[Branch].Parent;
      }))
    return false;
  Branches.push_back(Branch);
  for (auto [Context, Nodes] : zip(Body.Contexts, Entries))
    if (const SmallVector<NodeId> Inside = Body.nodes(Context, Branch);
        !Inside.empty())
      Nodes.push_back(*min_element(Inside, [&](NodeId L, NodeId R) {
        return Context.Root->Graph[L].Rank < Context.Root->Graph[R].Rank;
      }));
  return true;
}

void BranchWaits::describe(const Snippet &Wait, Finding &Planned) const {
  for (const StatementId Branch : Branches) {
    Planned.Notes.push_back({Body.Source.at(Body[Branch].Begin),
                             "only this branch needs the wait sooner"});
    if (Body[Branch].Kind == StatementKind::Block)
      Planned.Edits.push_back(
          Body.Source.insertBefore(Body.range(Branch + 1), Wait));
    else
      append_range(Planned.Edits, Body.Source.braceAndPrepend(
                                      Body.range(Body[Branch].Parent),
                                      Body.range(Branch), Wait, Body.range(0)));
  }
}

} // namespace gsohc
