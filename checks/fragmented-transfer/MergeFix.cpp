//===- MergeFix.cpp - One copy for a loop of adjacent pieces --------------===//

#include "checks/fragmented-transfer/MergeFix.h"
#include "analysis/fix/Erasure.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/Induction.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"
#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

namespace {

class Merger {
public:
  Merger(const FixPlanner &Fixes, const SourceFunction &Body, StatementId Loop)
      : Fixes(Fixes), Body(Body), Source(Body.Source), Loop(Loop),
        Counter(Body[Loop].Loop->Counter) {}

  std::optional<Objection> plan(StatementId Copy, std::vector<Edit> &Edits);

private:
  Cause whyTextStays(const BlockingSpan &Calls) const;
  bool declaresInLoop(TextRange Written) const;
  std::optional<Obstacle> whyLoopStays(CallContext Context, NodeId Copy) const;
  bool areAdjacent(CallContext Context, NodeId Copy);
  std::string factor(const ArgumentText &Written) const;
  Snippet withoutCounter() const;
  Snippet withCounter() const;

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const SourceText &Source;
  const StatementId Loop;
  const std::optional<CounterText> &Counter;
  /// The copy with its check, and the body up to their end.
  Span S, All;
  const ApiText *Text = nullptr;
  /// Whether both offsets are zero where the counter is.
  bool StartsAtZero = true;
};

} // namespace

/// The cast, up to and with the parenthesis of its operand.
static StringRef castToSize(const SourceFunction &Body) {
  return Body.isC() ? "(size_t)(" : "static_cast<size_t>(";
}

bool Merger::declaresInLoop(TextRange Written) const {
  return Source.mentions(Written, Counter->Name) ||
         any_of(seq(Loop, S.First), [&](StatementId Id) {
           return any_of(Body[Id].Declares, [&](StringRef Name) {
             return Source.mentions(Written, Name);
           });
         });
}

Cause Merger::whyTextStays(const BlockingSpan &Calls) const {
  const TextRange Kept = Source.withComments(Body.range(All)),
                  Own = Body.range(S);
  if (any_of(seq(Loop, Body[Loop].AfterLast), [&](StatementId Id) {
        return Body[Id].HasDirectives || Body[Id].IsFixed ||
               Body[Id].Kind == StatementKind::Label;
      }))
    return Cause::TiedToPlace;
  if (Source.hasComment(
          {Body[Loop].Begin, std::max(Body[Loop].Begin, Kept.Begin)}) ||
      Source.hasComment({std::min(Kept.End, Body[Loop].End), Body[Loop].End}) ||
      any_of(Text->Arguments, [&](const ArgumentText &Passed) {
        return Source.hasComment(Passed.Whole);
      }))
    return Cause::LosesComment;
  // The check must not tell the pieces apart, nor the rest of the call.
  if (declaresInLoop({Own.Begin, Text->Whole.Begin}) ||
      declaresInLoop({Text->Arguments[2].Whole.End, Own.End}) ||
      any_of(seq(S.First, Body[S.Last].AfterLast), [&](StatementId Id) {
        return is_contained(Body[Id].InactiveNames, Counter->Name);
      }))
    return Cause::CheckDependsOnLoop;
  // The bound is written once more, behind the declarations of the body.
  for (const StatementId Id : seq(Loop + 1, S.First))
    if (any_of(Body[Id].Declares, [&](StringRef Name) {
          return Name.empty() || Source.mentions(Counter->Bound.Whole, Name) ||
                 is_contained(Body[Loop].InactiveNames, Name);
        }))
      return Cause::OtherMeaningThere;
  return whyNeeded(Fixes, Body, Calls);
}

std::optional<Obstacle> Merger::whyLoopStays(CallContext Context,
                                             NodeId Copy) const {
  const RootAnalysis &Root = *Context.Root;
  const Operation &Op = *Root.Graph[Copy].Op;
  const std::optional<Transfer> Piece = Transfer::of(Root, Copy);
  Footprint To, From;
  To.add(Root.Memory, Root.Memory.ranges(Copy, *Op.find(Role::Target)), true);
  From.add(Root.Memory, Root.Memory.ranges(Copy, *Op.find(Role::Source)),
           false);
  if (To.conflictsWith(From))
    return Obstacle{Copy, Cause::SameMemory};
  // A copy fails if only a part of its memory is registered.
  for (const Access &End : concat<const Access>(To, From))
    if (End.object() == PointsTo::Unknown ||
        (End.IsEscaped && any(End.Kind, HostVisible)) ||
        (any(End.Kind, MemoryKind::Pageable) &&
         End.Kind != MemoryKind::Pageable))
      return Obstacle{Copy, Cause::PartlyPinned};
  if (!Piece || !Root.Semantics.isTrusted(Copy) ||
      Fixes.ReservedNodes.contains({&Root, Copy}))
    return Obstacle{Copy, Cause::UnclearCopy};

  SmallVector<NodeId> Rest;
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    const bool IsOwn = Body.contains(S, Context.statementOf(Id));
    if (N.Kind == OperationKind::Jump && N.In == Context.In &&
        (!IsOwn || N.Op->Immediate != NoId))
      return Obstacle{Id, Cause::LeavesLoop};
    if (Id == Copy || (IsOwn && Root.Statuses.isHandler(Id)))
      continue;
    if (!IsOwn &&
        (!isPlainCode(N.Kind) || N.Kind == OperationKind::Allocate ||
         N.Op->has(OperationFlag::Inactive) || !Root.Semantics.isTrusted(Id)))
      return Obstacle{Id, Cause::LoopDoesMore};
    if (Piece->touchesTarget(Id) || Piece->writesSource(Id))
      return Obstacle{Id, Cause::SameMemory};
    Rest.push_back(Id);
  }
  if (Context.end(Loop) == NoId ||
      !writesAreDead(Root, Rest, Context.end(Loop)))
    return Obstacle{Copy, Cause::SetsVariable};
  return std::nullopt;
}

/// Whether each step of the counter moves both ends on by the size, and nothing
/// else in the loop changes them, the size or the bound.
bool Merger::areAdjacent(CallContext Context, NodeId Copy) {
  const RootAnalysis &Root = *Context.Root;
  const ValueNumbering &Values = Root.Values;
  const Operation &Op = *Root.Graph[Copy].Op;
  const std::optional<Induction> Steps = Induction::of(Body, Context, Loop);
  Footprint Rest;
  if (const Operand *Stream = Op.find(Role::Stream);
      Stream && !Values.addLoads(Context.In, Stream->Value, Rest))
    return false;
  if (!Steps || LoopNest(Body, S, Loop).findWrite(Context, Rest) != NoId)
    return false;
  const TermId Index = Steps->counter();
  auto Expand = [&](ValueId Id) { return Steps->expand(Copy, Id); };
  const Operand &Target = *Op.find(Role::Target);
  const std::optional<Polynomial> Size = Expand(Target.Size);
  if (!Size || Size->mentions(Index))
    return false;
  return all_of(ArrayRef{Target.Value, Op.find(Role::Source)->Value},
                [&](ValueId Address) {
                  const std::optional<Polynomial> End = Expand(Address);
                  if (!End || End->factorOf(Index) != *Size)
                    return false;
                  const Value &Written = Context.code().Values[Address];
                  const std::optional<Polynomial> Offset =
                      Written.Kind == ValueKind::Index ? Expand(Written.Right)
                                                       : std::nullopt;
                  StartsAtZero &= Offset && Offset->without(Index).size() == 0;
                  return true;
                });
}

std::string Merger::factor(const ArgumentText &Written) const {
  const std::string Spelled = Source.slice(Written.Whole).str();
  return Written.IsFactor ? Spelled : "(" + Spelled + ")";
}

/// The copy alone, from the starts of its buffers. Empty if that is not right.
Snippet Merger::withoutCounter() const {
  // A handler or an alias may read a counter that outlives the loop.
  if (!is_contained(Body[Loop].Declares, Counter->Name))
    return {};
  const ArrayRef<ArgumentText> Passed = Text->Arguments;
  const std::optional<std::string> Guard =
      LoopNest(Body, S, Loop).findGuard(Side::Ahead);
  if (!StartsAtZero || !Guard || Source.slice(Counter->First.Whole) != "0" ||
      Counter->IsInclusive || All.First != S.First ||
      any_of(
          Passed.take_front(2),
          [&](const ArgumentText &End) {
            return End.Start.empty() ||
                   SourceText("", End.Start).mentions({0, NoId}, Counter->Name);
          }) ||
      declaresInLoop(Passed[2].Whole))
    return {};
  Snippet Merged = Source.copy(
      Source.withComments(Body.range(S)),
      {Source.replace(Passed[0].Whole, Passed[0].Start),
       Source.replace(Passed[1].Whole, Passed[1].Start),
       Source.replace(Passed[2].Whole, castToSize(Body) +
                                           Source.slice(Counter->Bound.Whole) +
                                           ") * " + factor(Passed[2]))});
  if (!Guard->empty() || !Body[S.First].Declares.empty())
    Merged = Source.enclose(Guard->empty() ? "{" : "if (" + *Guard + ") {",
                            Merged, Body.range(Loop));
  // An `if` could take over an `else`.
  if (!Body.isInBlock(Loop))
    Merged = Source.enclose("{", Merged, Body.range(Loop));
  return leavesUnused(Fixes, Body, Loop, Merged.Text) ? Snippet() : Merged;
}

/// The first iteration, with the size of all.
Snippet Merger::withCounter() const {
  const ArgumentText &Size = Text->Arguments[2];
  const std::string Bound = factor(Counter->Bound);
  const Snippet First = Source.copy(
      Source.withComments(Body.range(All)),
      Source.replace(Size.Whole, castToSize(Body) + Bound + " - " +
                                     Counter->Name +
                                     (Counter->IsInclusive ? " + 1" : "") +
                                     ") * " + factor(Size)));
  Snippet Block{(Source.slice(Counter->Start) + ";").str()};
  Block.append(Source.enclose(("if (" + Counter->Name +
                               (Counter->IsInclusive ? " <= " : " < ") +
                               Source.slice(Counter->Bound.Whole) + ") {")
                                  .str(),
                              First, Body.range(Loop)));
  return Source.enclose("{", Block, Body.range(Loop));
}

std::optional<Objection> Merger::plan(StatementId Copy,
                                      std::vector<Edit> &Edits) {
  auto Because = [&](Cause Why) {
    return Objection{Source.at(Body[Loop].Begin), Why};
  };
  Mismatch Failure;
  const std::optional<BlockingSpan> Calls =
      findBlockingSpanFrom(Body, Copy, &Operation::copies, &Failure);
  if (!Calls)
    return Because(Failure.Why);
  S = Calls->Where;
  const bool IsBlock = Body[Loop + 1].Kind == StatementKind::Block;
  All = {Loop + 1 + IsBlock, S.Last};
  if (Body[Copy].Parent != Loop + IsBlock || Body.next(S.Last) != NoId)
    return Because(Cause::LoopDoesMore);

  for (auto [Context, Made] : zip(Body.Contexts, Calls->EffectsByContext)) {
    Text =
        Made.Blocking.size() == 1 ? Context.textOf(Made.Blocking[0]) : nullptr;
    // The size of the other copies is not their third argument, or not all.
    if (!Text || Text->Arguments.size() < 4 ||
        !is_contained({"cudaMemcpy", "cudaMemcpyAsync"},
                      spelledName(Source, *Text)))
      return Because(Cause::NotWrittenOut);
    if (!Counter || !Context.code().Statements[Loop].Loop->Counter)
      return Because(whyNotCounted(Context, Loop));
    if (const auto Found = whyLoopStays(Context, Made.Blocking[0]))
      return Fixes.explain(*Context.Root, *Found);
    if (!areAdjacent(Context, Made.Blocking[0]))
      return Because(Cause::UnclearPieces);
  }
  if (const Cause Why = whyTextStays(*Calls); Why != Cause::None)
    return Because(Why);

  const Snippet Short = withoutCounter();
  // A comment behind an unbraced body moves with it.
  const TextRange Replaced{
      Body[Loop].Begin,
      std::max(Body[Loop].End, Source.withComments(Body.range(All)).End)};
  Edits.push_back(
      Source.rewrite(Replaced, Short.Text.empty() ? withCounter() : Short));
  return std::nullopt;
}

std::optional<Objection> planMerge(const FixPlanner &Fixes,
                                   const SourceFunction &Body, StatementId Loop,
                                   StatementId Copy, std::vector<Edit> &Edits) {
  return Merger(Fixes, Body, Loop).plan(Copy, Edits);
}

} // namespace gsohc
