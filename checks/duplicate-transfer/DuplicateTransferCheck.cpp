//===- DuplicateTransferCheck.cpp - cuda-duplicate-transfer ---------------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/Erasure.h"
#include "analysis/fix/Transfer.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/link/Traversal.h"
#include "checks/Planner.h"
#include "checks/duplicate-transfer/LoopCopies.h"
#include "checks/duplicate-transfer/RepeatedUploads.h"

using namespace llvm;

namespace gsohc {
namespace {

using Fate = FixPlanner::Fate;

/// Why a copy can go.
struct Excuse {
  const RootAnalysis *Root;
  NodeId Copy;
  Fate Why;
  /// On every path, one of these makes it needless. They have to stay.
  SmallVector<NodeId, 1> Others;
};

enum class Verdict { GoOn, Found, Fail };

} // namespace

/// The nodes at which all paths from \p Start end; none if one of them fails.
static SmallVector<NodeId, 1>
findOnAllPaths(const InlinedCFG &Graph, NodeId Start, Direction Edges,
               function_ref<Verdict(NodeId)> Judge) {
  SmallVector<NodeId, 1> Found;
  auto Visit = [&](NodeId Id) {
    if (Id == Start)
      return WalkResult::Skip;
    const Verdict Judged = Judge(Id);
    if (Judged == Verdict::GoOn)
      return WalkResult::Advance;
    if (Judged == Verdict::Fail)
      return WalkResult::Interrupt;
    Found.push_back(Id);
    return WalkResult::Skip;
  };
  if (!walkGraph(Graph, Graph[Start].*Edges, Edges, Visit))
    return {};
  return Found;
}

/// Why the search for an equal copy fails at the node.
static Cause whySearchEnds(const RootAnalysis &Root, NodeId Id) {
  if (!Root.Semantics.isTimer(Id))
    return Cause::BytesMayDiffer;
  return Root.Graph[Id].Kind == OperationKind::RecordEvent ? Cause::TimedEvent
                                                           : Cause::ClockRead;
}

/// If there is none, \p Needed says why.
static std::optional<Excuse> findExcuse(const FixPlanner &Fixes,
                                        const RootAnalysis &Root, NodeId At,
                                        Obstacle &Needed) {
  Needed = {At, Cause::UnclearCopy};
  const std::optional<Transfer> Copy = Transfer::of(Root, At);
  if (!Copy || Fixes.Copies.contains({&Root, At}))
    return std::nullopt;
  auto FateOf = [&](NodeId Id) { return Fixes.Copies.lookup({&Root, Id}); };

  auto Provides = [&](NodeId Id) {
    const std::optional<Transfer> Earlier = Transfer::of(Root, Id);
    // A copy that has failed has delivered nothing.
    if (const NodeId Failed = Root.Statuses.failedCall(Id);
        Failed != NoId && Root.Graph[Failed].Op->copies())
      return Verdict::Fail;
    if (Earlier && Copy->isImpliedBy(*Earlier) && Earlier->isUndisturbed() &&
        Root.Statuses.handling(Id).Kind != FailureAction::Unclear &&
        FateOf(Id) != Fate::Overwritten)
      return FateOf(Id) == Fate::Repeats ? Verdict::GoOn : Verdict::Found;
    return Id == Root.Graph.entry() || Copy->isInterruptedBy(Id) ||
                   Copy->writesSource(Id) || Copy->writesTarget(Id)
               ? Verdict::Fail
               : Verdict::GoOn;
  };
  auto Overwrites = [&](NodeId Id) {
    if (FateOf(Id) == Fate::Needed && Root.Semantics.isTrusted(Id) &&
        Copy->isOverwrittenBy(Id) &&
        (Root.Statuses.handling(Id).Kind == FailureAction::Ignored ||
         Root.Statuses.handling(Id).Kind == FailureAction::Exits))
      return Verdict::Found;
    const Node &N = Root.Graph[Id];
    const bool Leaves = (N.Successors.empty() || N.Catcher != NoId) &&
                        !Root.Statuses.isFatal(Id);
    return Leaves || Copy->isInterruptedBy(Id) || Copy->touchesTarget(Id)
               ? Verdict::Fail
               : Verdict::GoOn;
  };

  NodeId Last = At;
  Excuse Found{&Root, At, Fate::Repeats,
               findOnAllPaths(Root.Graph, At, &Node::Predecessors,
                              [&](NodeId Id) { return Provides(Last = Id); })};
  if (Found.Others.empty() && !Copy->isSoleWriter())
    Found = {&Root, At, Fate::Overwritten,
             findOnAllPaths(Root.Graph, At, &Node::Successors, Overwrites)};
  if (Found.Others.empty())
    Needed = Last == Root.Graph.entry()
                 ? Obstacle{At, Cause::BytesMayDiffer}
                 : Obstacle{Last, whySearchEnds(Root, Last)};
  if (Found.Others.empty() || !Copy->isUndisturbed())
    return std::nullopt;
  if (none_of(Root.InFlight.work(),
              [&](NodeId Id) { return Copy->servesKernel(Id); })) {
    Needed.Why = Cause::CopyIsPurpose;
    return std::nullopt;
  }
  return Found;
}

/// The edit that keeps a download's wait, and nothing else of it.
static std::optional<Edit> replaceByWait(const FixPlanner &Fixes,
                                         const SourceFunction &Body,
                                         const BlockingSpan &Calls) {
  std::optional<Edit> Found;
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext))
    for (const NodeId Id : Made.Blocking) {
      const Effect &Copy = Context.Root->Effects[Id];
      const ApiText *Text = Context.textOf(Id);
      const std::string Wait = Text ? spellStreamWait(Body, *Text, "0") : "";
      // A sync of the per-thread stream does not wait for the legacy one, as a
      // copy on it does.
      if (Wait.empty() || !Body.mayGain(Wait) ||
          leavesUnused(Fixes, Body, Calls.Where, Text->Whole) ||
          Context.Root->Handles.stream(Id).Key != Handle::Legacy ||
          Made.Blocking.size() != 1 || !Copy.IsDownload ||
          (!Copy.IsNonEmpty &&
           Context.Root->Pending.findDisturbedClock(Id, Id) != NoId))
        return std::nullopt;
      Found = Body.Source.erase(Text->Whole, Wait);
    }
  return Found;
}

/// Gives \p Planned its edit. Returns what prevents one.
static std::optional<Objection>
planFix(FixPlanner &Fixes, const SourceFunction &Body,
        const BlockingSpan &Calls, ArrayRef<Excuse> Excuses, Finding &Planned) {
  if (const Cause Why = whyNeeded(Fixes, Body, Calls); Why != Cause::None)
    return Objection{Planned.Where, Why};
  if (holdsLastUse(Fixes, Body, Calls.Where))
    return Objection{Planned.Where, Cause::LastUse};
  for (const Excuse &E : Excuses)
    for (const NodeId Other : E.Others) {
      if (!E.Root->Statuses.handling(Other).satisfies(
              E.Root->Statuses.handling(E.Copy)))
        return Fixes.explain(*E.Root, {Other, Cause::CheckedDifferently});
      if (E.Why != Fate::Overwritten)
        continue;
      if (const NodeId Use =
              Transfer::of(*E.Root, E.Copy)->findUseAfterFailure(Other);
          Use != NoId)
        return Fixes.explain(*E.Root, {Use, Cause::NeededAfterFailure});
    }

  WaitRemovalTrial Trial(Fixes, Body, Calls);
  std::optional<Objection> Blocked =
      Trial.bypass([](size_t) { return Substitute(); });
  if (!Blocked) {
    Planned.Edits = eraseStatements(Fixes, Body, Calls.Where);
    Fixes.markErased(Body, Calls.Where);
    Trial.commit();
  } else if (const std::optional<Edit> Wait =
                 replaceByWait(Fixes, Body, Calls)) {
    Planned.Edits.push_back(*Wait);
    Planned.Notes.push_back(
        {Blocked->Where, "its wait stays: " + Blocked->message()});
    return std::nullopt;
  }
  return Blocked;
}

static bool tryDeletion(FixPlanner &Fixes, const SourceFunction &Body,
                        const BlockingSpan &Calls) {
  SmallVector<Excuse, 1> Excuses;
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext))
    for (const NodeId Id : Made.Blocking) {
      Obstacle Needed;
      std::optional<Excuse> Found =
          findExcuse(Fixes, *Context.Root, Id, Needed);
      if (!Found || (!Excuses.empty() && Found->Why != Excuses.front().Why)) {
        Fixes.refuse(Body, Calls.Where, "deleted",
                     Fixes.explain(*Context.Root, Needed));
        return false;
      }
      Excuses.push_back(std::move(*Found));
    }
  // Two runs of the same text must not excuse each other.
  for (const Excuse &E : Excuses)
    if (any_of(Excuses, [&](const Excuse &Other) {
          return Other.Root == E.Root && is_contained(E.Others, Other.Copy);
        }))
      return false;

  const Excuse &First = Excuses.front();
  const bool Repeats = First.Why == Fate::Repeats;
  Finding Planned{
      Body.Source.at(Body[Calls.Where.First].Begin),
      Repeats ? "this copy is wasted: its destination already holds these bytes"
              : "this copy is wasted: its destination is overwritten before "
                "anything reads it"};
  Planned.Notes.push_back({Fixes.locate(*First.Root, First.Others.front()),
                           Repeats ? "this copy made the two sides equal"
                                   : "this call overwrites it"});
  if (const std::optional<Objection> Blocked =
          planFix(Fixes, Body, Calls, Excuses, Planned)) {
    Planned.Notes.push_back(Blocked->asNote());
    Fixes.refuse(Body, Calls.Where, "deleted", *Blocked);
  }
  Fixes.warn(Body, std::move(Planned));
  for (const Excuse &E : Excuses) {
    Fixes.Copies[{E.Root, E.Copy}] = E.Why;
    Fixes.ReservedNodes.insert({E.Root, E.Copy});
    for (const NodeId Other : E.Others)
      Fixes.Copies[{E.Root, Other}] = Fate::Needed;
  }
  return true;
}

/// Deletes the copies of bytes that are already there, or are overwritten
/// unread.
static void planRepeatedCopies(FixPlanner &Fixes, const SourceFunction &Body) {
  forEachBlockingSpan(Fixes, Body, &Operation::copies,
                      [&](const BlockingSpan &Calls) {
                        return tryDeletion(Fixes, Body, Calls);
                      });
}

CheckPlan describeDuplicateTransfer() {
  return {.Planners = {{Phase::DeleteCopies, planRepeatedCopies},
                       {Phase::HoistCopies, planLoopCopies},
                       {Phase::RewriteLoops, planRepeatedUploads}},
          .Switches = {"Fix"}};
}

} // namespace gsohc
