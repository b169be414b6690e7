//===- BranchDownloads.cpp - Downloads that only a branch reads -----------===//

#include "checks/early-sync/BranchDownloads.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

namespace {

class BranchPlanner {
public:
  BranchPlanner(FixPlanner &Fixes, const SourceFunction &Body,
                const BlockingSpan &Calls)
      : Fixes(Fixes), Body(Body), Calls(Calls), S(Calls.Where),
        Loop(Body.loopAround(S.First)) {}

  bool plan();

private:
  bool findCopies();
  bool findReaders();
  Cause whyTextStays() const;
  std::optional<Obstacle> findInLoop(size_t Index) const;
  NodeId findUseBehindLoop(size_t Index) const;
  NodeId entryOf(CallContext Context) const;
  Finding describe() const;

  FixPlanner &Fixes;
  const SourceFunction &Body;
  const BlockingSpan &Calls;
  const Span S;
  const StatementId Loop;
  /// One for each call context.
  SmallVector<Transfer, 1> Copies;
  /// The statements that only some iterations run. The copy goes ahead of them.
  Span Readers;
};

} // namespace

bool BranchPlanner::findCopies() {
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext)) {
    const std::optional<Transfer> Copy =
        Made.Blocking.size() == 1
            ? Transfer::of(*Context.Root, Made.Blocking[0])
            : std::nullopt;
    if (!Copy || !Context.Root->Effects[Copy->At].IsDownload ||
        !Context.Root->Semantics.isTrusted(Copy->At) ||
        Fixes.ReservedNodes.contains({Context.Root, Copy->At}) ||
        Fixes.Copies.contains({Context.Root, Copy->At}) ||
        !isHot(Body, Context, Loop))
      return false;
    Copies.push_back(*Copy);
  }
  return true;
}

/// Finds the innermost branch around all uses that follow the copy in its
/// block, or else the rest of the block behind a `continue`.
bool BranchPlanner::findReaders() {
  const StatementId Own = Body[S.First].Parent;
  StatementId First = NoId, Last = 0, Skip = NoId;
  for (auto [Context, Copy] : zip(Body.Contexts, Copies))
    for (const NodeId Id : Body.nodes(Context, Own))
      if (const StatementId In = Context.statementOf(Id);
          In >= Body[S.Last].AfterLast && Copy.usesTarget(Id)) {
        First = std::min(First, In);
        Last = std::max(Last, In);
      }
  if (First == NoId)
    return false;

  StatementId Branch = NoId, Top = First;
  for (; Body[Top].Parent != Own; Top = Body[Top].Parent)
    if (const StatementKind Around = Body[Body[Top].Parent].Kind;
        Around != StatementKind::If && Around != StatementKind::Block)
      Branch = NoId;
    else if (Around == StatementKind::If && Branch == NoId &&
             Body.contains(Top, Last))
      Branch = Top;
  if (Branch != NoId && Body[Branch].Kind != StatementKind::Block) {
    Readers = Branch;
    return true;
  }
  for (const Operation &Op : Body.Def.Code.Operations)
    if (Op.Kind == OperationKind::Jump && Op.Immediate == Loop + 1 &&
        Op.Statement >= Body[S.Last].AfterLast && Op.Statement < Top)
      Skip = Op.Statement;
  while (Skip != NoId && Body[Skip].Parent != Own)
    Skip = Body[Skip].Parent;
  if (Branch == NoId && Skip == NoId)
    return false;
  Readers = Branch != NoId ? Branch + 1 : Body.next(Skip);
  if (Readers.First >= Body[Branch != NoId ? Branch : Own].AfterLast)
    return false;
  while (Body.next(Readers.Last) != NoId)
    Readers.Last = Body.next(Readers.Last);
  return true;
}

Cause BranchPlanner::whyTextStays() const {
  const StatementId First = Readers.First, Ahead = First - 1;
  if (!Body.filler(S).empty())
    return Cause::NotInBlock;
  if (Fixes.isEdited(Body, First))
    return Cause::EditedByOtherFix;
  // Inactive text may lead the branch, and need the bytes too.
  if (Body[First].IsFixed || Body[First].Region != Body[S.First].Region ||
      (Body[First].Parent == Ahead && Body.isInBlock(First) &&
       !Body.Source.isBlank({Body[Ahead].Begin + 1, Body[First].Begin})))
    return Cause::TiedToPlace;
  for (const StatementId Id :
       seq(Body[S.Last].AfterLast, Body[Readers.Last].AfterLast))
    if (Body[Id].Kind == StatementKind::Label)
      return Cause::TiedToPlace;
    else if (Id < First && Body.usesNamesOf(S, Id))
      return Cause::SharesName;
  // What it declares could clash with a name of the branch.
  if (any_of(Body.statements(S),
             [&](StatementId Id) { return !Body[Id].Declares.empty(); }))
    return Cause::DeclaresName;
  return whyNeeded(Fixes, Body, Calls);
}

std::optional<Obstacle> BranchPlanner::findInLoop(size_t Index) const {
  const CallContext Context = Body.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  const SpanEffects &Made = Calls.EffectsByContext[Index];
  const Transfer &Copy = Copies[Index];
  const Footprint Inputs = Made.inputs(Root, Made.Nodes);
  if (!Copy.isUndisturbed())
    return Obstacle{Copy.At, Cause::MemoryInUse};
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const StatementId In = Context.statementOf(Id);
    if (Id == Copy.At || (Body.contains(S, In) && !Copy.usesTarget(Id)))
      continue;
    // Ahead of the copy, the bytes may be set, as by their declaration.
    const bool OnlySets =
        In < S.First && In > Loop &&
        Root.Graph[Id].Kind == OperationKind::Compute &&
        all_of(Root.Graph[Id].Op->Operands, [](const Operand &O) {
          return O.Use == Role::Target || O.Use == Role::Stored;
        });
    if (Copy.usesTarget(Id) && !Body.contains(Readers, In) && !OnlySets)
      return Obstacle{Id, Cause::UsedOutsideBranch};
    if (Root.Statuses.isFatal(Id))
      continue;
    if (Copy.isInterruptedBy(Id))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::ArgumentsChange});
    if (In < Body[S.Last].AfterLast || In >= Readers.First)
      continue;
    if (callsRuntime(Root.Graph[Id]) &&
        !Fixes.isOutOfTheWay(Root, Id, Made.Check))
      return Obstacle{Id, Cause::DeviceUsedAgain};
    if (Root.Effects[Id].conflictsWith(Inputs))
      return Obstacle{Id, Cause::ArgumentsChange};
    // The copy may also fail for reasons of its own.
    if (!Fixes.program().ignoresDoubts() &&
        Root.Statuses.isGuardedBy(Made.Check, Id))
      return Obstacle{Id, Cause::GuardedEffect};
  }
  return std::nullopt;
}

/// A node that may see what the last iteration has downloaded, or NoId.
NodeId BranchPlanner::findUseBehindLoop(size_t Index) const {
  const CallContext Context = Body.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  const Transfer &Copy = Copies[Index];
  // Past a change of its arguments, a copy may no longer cover these bytes.
  SmallVector<NodeId> Changes;
  NodeId Found = NoId;
  // The graph does not show the destructors that unwinding runs.
  const bool IsUsedByUnwinding =
      Copy.outlivesRoot() || any_of(Root.Graph.order(), [&](NodeId Id) {
        return Root.Graph.isInDestructor(Id) && Copy.usesTarget(Id);
      });
  auto Unwinds = [&](const Node &N) {
    return N.Kind == OperationKind::Throw || N.Kind == OperationKind::Unknown ||
           N.Op->has(OperationFlag::MayThrow);
  };
  auto Visit = [&](NodeId Id, bool HasChanged) {
    const bool IsInLoop = Body.contains(Loop, Context.statementOf(Id));
    if (Id == Copy.At && !HasChanged)
      return WalkResult::Skip;
    if (!HasChanged && !IsInLoop && Root.Semantics.isTrusted(Id) &&
        !Fixes.Copies.contains({&Root, Id}) && Root.Graph[Id].Op->blocks() &&
        Copy.isOverwrittenBy(Id) && Root.Statuses.survivedFailure(Id) == NoId &&
        Copy.findUseAfterFailure(Id) == NoId)
      return WalkResult::Skip;
    if ((Copy.usesTarget(Id) && (HasChanged || !IsInLoop)) ||
        (IsUsedByUnwinding && Unwinds(Root.Graph[Id])) ||
        (Id == Root.Graph.root().last() && Copy.outlivesRoot())) {
      Found = Id;
      return WalkResult::Interrupt;
    }
    if (HasChanged || !Copy.hasOtherArgumentsAfter(Id))
      return WalkResult::Advance;
    append_range(Changes, Root.Graph[Id].Successors);
    return WalkResult::Skip;
  };
  if (walkGraph(Root.Graph, Root.Graph[Copy.At].Successors, &Node::Successors,
                [&](NodeId Id) { return Visit(Id, false); }))
    walkGraph(Root.Graph, Changes, &Node::Successors,
              [&](NodeId Id) { return Visit(Id, true); });
  return Found;
}

NodeId BranchPlanner::entryOf(CallContext Context) const {
  const InlinedCFG &Graph = Context.Root->Graph;
  const SmallVector<NodeId> Inside = Body.nodes(Context, Readers);
  return Inside.empty() ? NoId : *min_element(Inside, [&](NodeId L, NodeId R) {
    return Graph[L].Rank < Graph[R].Rank;
  });
}

Finding BranchPlanner::describe() const {
  const SourceText &Source = Body.Source;
  const StatementId First = Readers.First;
  const TextRange Taken = Source.withComments(Body.range(S));
  Finding Planned{
      Source.at(Body[S.First].Begin),
      "this download stalls every iteration of the loop, but only a "
      "branch reads it; download there instead",
      {{Source.at(Body[First].Begin), "only this needs the bytes"}},
      {Source.cut(Taken)}};
  if (Body.isInBlock(First))
    Planned.Edits.push_back(
        Source.insertBefore(Body.range(First), Source.copy(Taken)));
  else
    append_range(Planned.Edits,
                 Source.braceAndPrepend(Body.range(Body[First].Parent),
                                        Body.range(First), Source.copy(Taken),
                                        Body.range(0)));
  // A wait ahead of the copy would cancel the gain.
  for (auto It = Fixes.Deleted.lower_bound({&Body, Loop});
       It != Fixes.Deleted.end() && It->first.first == &Body &&
       It->first.second < S.First;
       ++It)
    append_range(Planned.Companions, It->second.second);
  return Planned;
}

bool BranchPlanner::plan() {
  if (Loop == NoId || !Body.isInBlock(S.First) || !findCopies() ||
      !findReaders())
    return false;
  auto Refuse = [&](Objection Reason) {
    Fixes.refuse(Body, S, "moved into a branch", std::move(Reason));
    return false;
  };
  const Location Here = Body.Source.at(Body[S.First].Begin);
  if (const Cause Why = whyTextStays(); Why != Cause::None)
    return Refuse({Here, Why});
  SmallVector<NodeId, 1> Entries;
  for (auto [Index, Context] : enumerate(Body.Contexts)) {
    if (const std::optional<Obstacle> Found = findInLoop(Index))
      return Refuse(Fixes.explain(*Context.Root, *Found));
    if (const NodeId Use = findUseBehindLoop(Index); Use != NoId)
      return Refuse(
          Fixes.explain(*Context.Root, {Use, Cause::UsedOutsideBranch}));
    if (const NodeId Use = Copies[Index].findUseAfterFailure(Copies[Index].At);
        Use != NoId)
      return Refuse(
          Fixes.explain(*Context.Root, {Use, Cause::NeededAfterFailure}));
    Entries.push_back(entryOf(Context));
  }

  WaitRemovalTrial Trial(Fixes, Body, Calls);
  if (std::optional<Objection> Blocked = Trial.bypass([&](size_t Index) {
        return Substitute{.Check = Calls.EffectsByContext[Index].Check,
                          .AlsoAhead = Entries[Index]};
      }))
    return Refuse(*Blocked);
  if (none_of(Trial.Results, std::mem_fn(&RemovalResult::FreesLoop)))
    return Refuse({Here, Cause::StillStalls});
  if (!Fixes.accept(Body, describe()))
    return false;
  Trial.commit();
  for (const CallContext Context : Body.Contexts)
    for (const NodeId Id : Body.nodes(Context, Body[S.First].Parent))
      if (Context.statementOf(Id) >= S.First)
        Fixes.ReservedNodes.insert({Context.Root, Id});
  return true;
}

void planBranchDownloads(FixPlanner &Fixes, const SourceFunction &Body) {
  forEachBlockingSpan(Fixes, Body, &Operation::blocks,
                      [&](const BlockingSpan &Calls) {
                        return BranchPlanner(Fixes, Body, Calls).plan();
                      });
}

} // namespace gsohc
