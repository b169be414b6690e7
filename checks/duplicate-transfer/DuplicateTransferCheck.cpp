//===- DuplicateTransferCheck.cpp - cuda-duplicate-transfer ---------------===//

#include "analysis/fix/Erasure.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"
#include "checks/duplicate-transfer/LoopCopies.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {
namespace {

using Fate = Workspace::Fate;

/// Why a copy can go.
struct Excuse {
  const Context *Ctx;
  NodeId Copy;
  Fate Why;
  /// On every path, one of these makes it needless. They have to stay.
  SmallVector<NodeId, 1> Others;
};

enum class Verdict { GoOn, Found, Fail };

} // namespace

/// The nodes at which all paths from \p Start end; none if one of them fails.
static SmallVector<NodeId, 1>
findOnAllPaths(const Graph &G, NodeId Start,
               SmallVector<NodeId, 2> Node::*Edges,
               function_ref<Verdict(NodeId)> Judge) {
  SmallVector<NodeId, 1> Found;
  SmallDenseSet<NodeId, 32> Visited{Start};
  SmallVector<NodeId, 2> Worklist(G[Start].*Edges);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (!Visited.insert(Id).second)
      continue;
    switch (Judge(Id)) {
    case Verdict::Fail:
      return {};
    case Verdict::Found:
      Found.push_back(Id);
      break;
    case Verdict::GoOn:
      append_range(Worklist, G[Id].*Edges);
    }
  }
  return Found;
}

static std::optional<Excuse> findExcuse(const Workspace &W, const Context &Ctx,
                                        NodeId At) {
  const std::optional<Transfer> Copy = Transfer::of(Ctx, At);
  if (!Copy || W.Copies.contains({&Ctx, At}))
    return std::nullopt;
  auto FateOf = [&](NodeId Id) { return W.Copies.lookup({&Ctx, Id}); };

  auto Provides = [&](NodeId Id) {
    const std::optional<Transfer> Earlier = Transfer::of(Ctx, Id);
    // A copy that has failed has delivered nothing.
    if (const NodeId Failed = Ctx.Err.failedCall(Id);
        Failed != NoId && Ctx.G[Failed].Op->copies())
      return Verdict::Fail;
    if (Earlier && Copy->isImpliedBy(*Earlier) && Earlier->isUndisturbed() &&
        Ctx.Err.handling(Id).Kind != Handling::Unclear &&
        FateOf(Id) != Fate::Overwritten)
      return FateOf(Id) == Fate::Repeats ? Verdict::GoOn : Verdict::Found;
    return Id == Ctx.G.entry() || Copy->isInterruptedBy(Id) ||
                   Copy->writesSource(Id) || Copy->writesTarget(Id)
               ? Verdict::Fail
               : Verdict::GoOn;
  };
  auto Overwrites = [&](NodeId Id) {
    if (FateOf(Id) == Fate::Needed && Ctx.R.isTrusted(Id) &&
        Copy->isOverwrittenBy(Id) &&
        (Ctx.Err.handling(Id).Kind == Handling::Ignored ||
         Ctx.Err.handling(Id).Kind == Handling::Exits))
      return Verdict::Found;
    const Node &N = Ctx.G[Id];
    const bool Leaves =
        (N.Successors.empty() || N.Catcher != NoId) && !Ctx.Err.isFatal(Id);
    return Leaves || Copy->isInterruptedBy(Id) || Copy->touchesTarget(Id)
               ? Verdict::Fail
               : Verdict::GoOn;
  };

  Excuse Found{&Ctx, At, Fate::Repeats,
               findOnAllPaths(Ctx.G, At, &Node::Predecessors, Provides)};
  if (Found.Others.empty())
    Found = {&Ctx, At, Fate::Overwritten,
             findOnAllPaths(Ctx.G, At, &Node::Successors, Overwrites)};
  // Where no kernel has a use for the bytes, copying them is the purpose.
  if (Found.Others.empty() || !Copy->isUndisturbed() ||
      none_of(Ctx.F.work(), [&](NodeId Id) { return Copy->servesKernel(Id); }))
    return std::nullopt;
  return Found;
}

/// The edit that keeps a download's wait, and nothing else of it.
static std::optional<Edit> replaceByWait(const Workspace &W, const Body &B,
                                         const Stall &Calls) {
  std::optional<Edit> Found;
  for (auto [A, Made] : zip(B.Activations, Calls.Makeups))
    for (const NodeId Id : Made.Blocking) {
      const Effect &Copy = A.Ctx->E[Id];
      const ApiText *Text = A.textOf(Id);
      const std::string Wait = Text ? spellStreamWait(B, *Text, "0") : "";
      // A sync of the per-thread stream does not wait for the legacy one, as a
      // copy on it does.
      if (Wait.empty() || leavesUnused(W, B, Calls.Where, Text->Whole) ||
          A.Ctx->H.stream(Id).Key != Handle::Legacy ||
          Made.Blocking.size() != 1 || !Copy.IsDownload ||
          (!Copy.IsNonEmpty && A.Ctx->P.findDisturbedClock(Id, Id) != NoId))
        return std::nullopt;
      Found = B.Source.erase(Text->Whole, Wait);
    }
  return Found;
}

/// Gives \p Planned its edit. Returns what prevents one.
static std::optional<Note> planFix(Workspace &W, const Body &B,
                                   const Stall &Calls, ArrayRef<Excuse> Excuses,
                                   Finding &Planned) {
  if (const StringRef Why = whyNeeded(W, B, Calls); !Why.empty())
    return Note{Planned.Where, Why.str()};
  for (const Excuse &E : Excuses)
    for (const NodeId Other : E.Others)
      if (!E.Ctx->Err.handling(Other).satisfies(E.Ctx->Err.handling(E.Copy)))
        return W.explain(*E.Ctx, {Other, "this call is not checked alike"});

  Removal Trial(W, B, Calls);
  std::optional<Note> Blocked =
      Trial.bypass([](size_t) { return Substitute(); });
  if (!Blocked) {
    Planned.Edits = eraseStatements(W, B, Calls.Where);
    W.markErased(B, Calls.Where);
    Trial.commit();
  } else if (const std::optional<Edit> Wait = replaceByWait(W, B, Calls)) {
    Planned.Edits.push_back(*Wait);
    Planned.Notes.push_back(
        {Blocked->Where, "its wait stays: " + Blocked->Message});
    return std::nullopt;
  }
  return Blocked;
}

static bool tryDeletion(Workspace &W, const Body &B, const Stall &Calls) {
  SmallVector<Excuse, 1> Excuses;
  for (auto [A, Made] : zip(B.Activations, Calls.Makeups))
    for (const NodeId Id : Made.Blocking) {
      std::optional<Excuse> Found = findExcuse(W, *A.Ctx, Id);
      if (!Found || (!Excuses.empty() && Found->Why != Excuses.front().Why))
        return false;
      Excuses.push_back(std::move(*Found));
    }
  // Two runs of the same text must not excuse each other.
  for (const Excuse &E : Excuses)
    if (any_of(Excuses, [&](const Excuse &Other) {
          return Other.Ctx == E.Ctx && is_contained(E.Others, Other.Copy);
        }))
      return false;

  const Excuse &First = Excuses.front();
  const bool Repeats = First.Why == Fate::Repeats;
  Finding Planned{
      B.Source.at(B[Calls.Where.First].Begin),
      Repeats ? "this copy is wasted: its destination already holds these bytes"
              : "this copy is wasted: its destination is overwritten before "
                "anything reads it"};
  Planned.Notes.push_back({W.locate(*First.Ctx, First.Others.front()),
                           Repeats ? "this copy made the two sides equal"
                                   : "this call overwrites it"});
  if (const std::optional<Note> Blocked =
          planFix(W, B, Calls, Excuses, Planned)) {
    Planned.Notes.push_back(
        {Blocked->Where, "there is no fix: " + Blocked->Message});
    W.refuse(B, Calls.Where, "deleted", *Blocked);
  }
  W.warn(B, std::move(Planned));
  for (const Excuse &E : Excuses) {
    W.Copies[{E.Ctx, E.Copy}] = E.Why;
    W.Claimed.insert({E.Ctx, E.Copy});
    for (const NodeId Other : E.Others)
      W.Copies[{E.Ctx, Other}] = Fate::Needed;
  }
  return true;
}

/// Deletes the copies of bytes that are already there, or are overwritten
/// unread.
static void planRepeatedCopies(Workspace &W, const Body &B) {
  forEachStall(W, B, &Operation::copies,
               [&](const Stall &Calls) { return tryDeletion(W, B, Calls); });
}

CheckPlan describeDuplicateTransfer() {
  return {.Planners = {{Phase::DeleteCopies, planRepeatedCopies}, {Phase::HoistCopies, planLoopCopies}}};
}

} // namespace gsohc
