//===- LoopCopies.cpp - Copies that a loop need not repeat ----------------===//

#include "checks/duplicate-transfer/LoopCopies.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {
namespace {

/// Takes the copies out of one loop, to one side: ahead of it those that never
/// change, and behind it those whose destination the loop does not use.
class CopyPlanner {
public:
  CopyPlanner(Workspace &W, const Body &B, StatementId Loop, Side Where)
      : W(W), B(B), Loop(Loop), Where(Where), Leaving(B, Loop, Where) {}

  void plan();

private:
  bool isWasted(Activation A, NodeId At) const;
  StringRef whyNotCrossed(Activation A, const Transfer &Copy, NodeId Id) const;
  std::optional<Note> whyBound(const Stall &Calls, const LoopNest &Nest) const;
  std::optional<Note> tryLeaving(const Stall &Calls);
  void consider(StatementId Id);
  Finding describe(StatementId Id) const;

  Workspace &W;
  const Body &B;
  const StatementId Loop;
  const Side Where;
  Departures Leaving;
  SmallVector<Span, 2> Gone;
};

} // namespace

bool CopyPlanner::isWasted(Activation A, NodeId At) const {
  const std::optional<Transfer> Copy = Transfer::of(*A.Ctx, At);
  if (!Copy || W.Copies.contains({A.Ctx, At}))
    return false;
  // A loop that does nothing else with the bytes is there to time the copy.
  bool HasPurpose = false;
  return B.allNodes(A, Loop,
                    [&](NodeId Id) {
                      if (Id == At)
                        return true;
                      if (A.Ctx->Err.isFatal(Id))
                        return Where == Side::Ahead || !Copy->touchesTarget(Id);
                      if (Copy->isInterruptedBy(Id))
                        return false;
                      HasPurpose |= Where == Side::Ahead
                                        ? Copy->servesKernel(Id)
                                        : Copy->writesSource(Id);
                      return Where == Side::Ahead ? !Copy->writesSource(Id) &&
                                                        !Copy->writesTarget(Id)
                                                  : !Copy->touchesTarget(Id);
                    }) &&
         HasPurpose && Copy->isUndisturbed();
}

/// Why the first or the last run of the copy must not change places with a
/// node.
StringRef CopyPlanner::whyNotCrossed(Activation A, const Transfer &Copy,
                                     NodeId Id) const {
  const Context &Ctx = *A.Ctx;
  const Node &N = Ctx.G[Id];
  if (Copy.touchesTarget(Id) || Copy.writesSource(Id))
    return "this uses the same memory";
  if (W.DeletedNodes.contains({&Ctx, Id}))
    return {};
  // Work on its own stream has nothing to wait for that the copy has not.
  const HandleKey Stream = Ctx.H.stream(Copy.At).Key;
  const bool IsHarmless = Where == Side::Ahead && usesStream(N) &&
                          N.Kind != OperationKind::RecordEvent &&
                          !Ctx.E[Id].IsDownload &&
                          Ctx.H.stream(Id).Key == Stream && Stream != NoId;
  if (!IsHarmless &&
      (usesStream(N) || N.Op->blocks() || N.Op->has(OperationFlag::MayBlock) ||
       N.Kind == OperationKind::WaitEvent || N.Kind == OperationKind::Register))
    return "this call is ordered against it";
  return {};
}

std::optional<Note> CopyPlanner::whyBound(const Stall &Calls,
                                          const LoopNest &Nest) const {
  for (auto [A, Made] : zip(B.Activations, Calls.Makeups)) {
    if (Made.Nodes.empty())
      continue;
    if (std::optional<Note> Bound =
            Nest.whyValuesAreBound(W, A, Made.plumbing()))
      return Bound;
    for (const NodeId Id : B.nodes(A, Loop)) {
      const StatementId In = A.statementOf(Id);
      if (A.Ctx->Err.isFatal(Id) || B.contains(Calls.Where, In) ||
          any_of(Gone, [&](Span S) { return B.contains(S, In); }))
        continue;
      const Node &N = A.Ctx->G[Id];
      const bool StaysInLoop =
          N.Kind == OperationKind::Jump && N.Op->Immediate != NoId;
      if (mayDivert(A, Id) && (Nest.runs(Side::Ahead, A, Id) ||
                               (Where == Side::Behind && !StaysInLoop)))
        return W.explain(*A.Ctx, {Id, "control may leave from here"});
      if (Nest.runs(Where, A, Id))
        for (const NodeId Copy : Made.Blocking)
          if (const StringRef Why =
                  whyNotCrossed(A, *Transfer::of(*A.Ctx, Copy), Id);
              !Why.empty())
            return W.explain(*A.Ctx, {Id, Why});
    }
  }
  return std::nullopt;
}

std::optional<Note> CopyPlanner::tryLeaving(const Stall &Calls) {
  const LoopNest Nest(B, Calls.Where, Loop);
  const std::optional<std::string> Guard = Nest.findGuard(Where);
  for (const StringRef Why :
       {whyNeeded(W, B, Calls), Nest.whyTextIsBound(),
        StringRef(Leaving.hasRoom()
                      ? ""
                      : "there is no place for it next to this loop"),
        StringRef(Guard ? ""
                        : "there is no telling whether this loop runs it")})
    if (!Why.empty())
      return Note{B.Source.at(B[Loop].Begin), Why.str()};
  if (std::optional<Note> Bound = whyBound(Calls, Nest))
    return Bound;

  Removal Trial(W, B, Calls);
  if (std::optional<Note> Blocked = Trial.bypass([&](size_t Index) {
        const Makeup &Made = Calls.Makeups[Index];
        return Where == Side::Ahead
                   ? Substitute()
                   : Substitute{.At = B.Activations[Index].end(Loop),
                                .Check = Made.Check,
                                .Deferred = Made.Blocking};
      }))
    return Blocked;
  Trial.commit();
  Leaving.add(Calls.Where, *Guard);
  Gone.push_back(Calls.Where);
  for (auto [A, Made] : zip(B.Activations, Calls.Makeups))
    for (const NodeId Id : Made.Blocking) {
      W.Claimed.insert({A.Ctx, Id});
      W.Copies[{A.Ctx, Id}] = Workspace::Fate::Needed;
    }
  return std::nullopt;
}

Finding CopyPlanner::describe(StatementId Id) const {
  return {B.Source.at(B[Id].Begin),
          Where == Side::Ahead
              ? "every iteration copies the same bytes; one copy before the "
                "loop is enough"
              : "every iteration overwrites the last one's copy unread; one "
                "copy after the loop is enough",
          {{B.Source.at(B[Loop].Begin), "this loop repeats the copy"}}};
}

void CopyPlanner::consider(StatementId Id) {
  const std::optional<Stall> Calls = findStallFrom(B, Id, &Operation::copies);
  std::optional<Note> Blocked;
  if (Calls && Calls->blocks() &&
      all_of(zip(B.Activations, Calls->Makeups), [&](const auto &Pair) {
        return all_of(std::get<1>(Pair).Blocking, [&](NodeId At) {
          return isWasted(std::get<0>(Pair), At);
        });
      })) {
    Blocked = tryLeaving(*Calls);
    if (!Blocked)
      return;
    W.refuse(B, Calls->Where, "moved out of its loop", *Blocked);
  }
  if (B.loopAround(Id) != Loop)
    return;

  Finding Planned = describe(Id);
  for (const Activation A : B.Activations) {
    NodeId Wasted = NoId;
    if (B.allNodes(A, Id,
                   [&](NodeId At) {
                     return !isWasted(A, Wasted = At) ||
                            !runsInEachIteration(B, A, Loop, At);
                   }) ||
        repeatsToMeasure(B, A, Loop))
      return;
    if (!Blocked)
      Blocked = W.explain(
          *A.Ctx,
          {Wasted, "this copy is part of a larger statement or function"});
  }
  Planned.Notes.push_back(
      {Blocked->Where, "there is no fix: " + Blocked->Message});
  W.warn(B, std::move(Planned));
}

void CopyPlanner::plan() {
  // Those that are nearest to their side go first, and clear the way.
  auto Inside = to_vector(seq(Loop + 1, B[Loop].AfterLast));
  if (Where == Side::Behind)
    std::reverse(Inside.begin(), Inside.end());
  for (const StatementId Id : Inside)
    if (B.UsesDevice[Id] && B[Id].Kind == StatementKind::Simple &&
        !W.isEdited(B, Id))
      consider(Id);
  if (Gone.empty())
    return;
  sort(Gone, [](Span L, Span R) { return L.First < R.First; });
  Finding Planned = describe(Gone.front().First);
  for (const Span S : drop_begin(Gone))
    Planned.Notes.push_back(
        {B.Source.at(B[S.First].Begin), "the same holds for this copy"});
  Leaving.addEdits(Planned.Edits);
  W.warn(B, std::move(Planned));
}

void planLoopCopies(Workspace &W, const Body &B) {
  for (const StatementId Id : B.UsesDevice.set_bits())
    if (B[Id].Kind == StatementKind::Loop && !B.Activations.empty())
      for (const Side Where : {Side::Ahead, Side::Behind})
        CopyPlanner(W, B, Id, Where).plan();
}

} // namespace gsohc
