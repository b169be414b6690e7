//===- TimerRewriter.cpp - Overlap that keeps measurements true -----------===//

#include "checks/early-sync/TimerRewriter.h"
#include "analysis/fix/CommonCaller.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

Advance Advance::of(const SourceFunction &Body, Span S) {
  const TextRange Taken = Body.Source.withComments(Body.range(S));
  return {Body.Source.copy(Taken), Body.Source.cut(Taken)};
}

/// Whether a variable may be declared at a statement: no jump would pass it.
static bool acceptsDeclarations(const SourceFunction &Body, StatementId Id) {
  return none_of(seq(Id, Body[Body[Id].Parent].AfterLast),
                 [&](StatementId Later) {
                   return Body[Later].Kind == StatementKind::Label;
                 });
}

/// Whether new work on the stream of \p Wait could be held up by work that the
/// wait lets run on, as a blocking stream's is by the legacy stream's.
static bool queuesBehindMore(const RootAnalysis &Root, NodeId Wait) {
  const Handle &Stream = Root.Handles.stream(Wait);
  return any_of(Root.Pending.arrivals(Wait), [&](const auto &Arrival) {
    const auto &[Work, O] = Arrival;
    return !O.isIn(Stream) &&
           (Work == UnseenWork ? !Stream.IsNonBlocking
                               : Root.Handles.mayOrder(Work, Wait));
  });
}

/// Whether control may get through the statements without \p Wait.
static bool maySkip(const RootAnalysis &Root, const SpanEffects &Made,
                    NodeId Wait) {
  const auto [First, Last] = std::minmax_element(
      Made.Nodes.begin(), Made.Nodes.end(), [&](NodeId L, NodeId R) {
        return Root.Graph[L].Rank < Root.Graph[R].Rank;
      });
  bool IsSkipped = false;
  if (*First != Wait)
    Root.InFlight.explore(*First, &Node::Successors, [&](NodeId Id) {
      IsSkipped |= Id == *Last && Id != Wait;
      return Id != Wait && !IsSkipped;
    });
  return IsSkipped;
}

/// The stream on which a host function runs just when the wait would return.
static StringRef spellStream(const FixPlanner &Fixes,
                             const SourceFunction &Body, CallContext Context,
                             const SpanEffects &Made) {
  if (Made.Blocking.size() != 1)
    return {};
  const NodeId Wait = Made.Blocking.front();
  RootAnalysis &Root = *Context.Root;
  const SourceFunction *Written =
      Fixes.bodyOf(*Root.Graph.instanceOf(Wait).Def);
  const ApiText *Text = CallContext{&Root, Root.Graph[Wait].In}.textOf(Wait);
  // A program that uses the driver's API may not link the runtime.
  if (!Text || !Written->Source.slice(Text->Whole).starts_with("cuda") ||
      maySkip(Root, Made, Wait))
    return {};
  if (Root.Graph[Wait].Kind == OperationKind::StreamSync)
    return Written == &Body && !queuesBehindMore(Root, Wait)
               ? StringRef(Text->Stream)
               : StringRef();

  const Handle Legacy{Handle::Legacy, /*IsOnCurrentDevice=*/true,
                      /*IsBlocking=*/true};
  const bool FollowsAll =
      all_of(make_second_range(Root.Pending.released(Wait)),
             [&](const OrderingState &O) { return O.precedes(Legacy); });
  return Root.Graph[Wait].Kind == OperationKind::DeviceSync && FollowsAll
             ? "cudaStreamLegacy"
             : "";
}

/// Whether a loop times its launches one by one. Each lap would grow by the
/// start of a host function, which takes longer than most kernels.
static bool timesSingleLaunches(const RootAnalysis &Root, NodeId Wait) {
  const double Laps = Root.Graph.weight(Wait);
  return Laps > 1 && none_of(make_first_range(Root.Pending.released(Wait)),
                             [&](WorkId Work) {
                               return Work < FinishedWork &&
                                      Root.Graph.weight(Work) > Laps;
                             });
}

/// Whether the statement does the same on a thread of the runtime's.
static bool suitsOtherThread(const SourceFunction &Body, StatementId Id) {
  return all_of(Body.Contexts, [&](CallContext Context) {
    return none_of(Context.Root->Effects.footprint(Body.nodes(Context, Id)),
                   [&](const Access &Used) {
                     return Context.Root->Memory[Used.object()].IsPerThread ||
                            any(Used.Kind, MemoryKind::Managed);
                   });
  });
}

std::optional<Advance> TimerRewriter::deferStop(StatementId Stop) {
  const std::optional<ClockRead> Deferred = ClockRead::of(Body, Stop);
  const std::optional<Deferrable> &Text = Body[Stop].Deferred;
  if (!Deferred || !Text || !Waits.onlyWaits() || !hasRuntimeApi(Body) ||
      Body.isC() || !Body.mayGain("cudaLaunchHostFunc") ||
      Body[Waits.Where.First].Kind != StatementKind::Simple ||
      !acceptsDeclarations(Body, Waits.Where.First) ||
      !suitsOtherThread(Body, Stop) ||
      !all_of(Body.Definitions, [&](const Definition *D) {
        const std::optional<Deferrable> &Own =
            D->Code.Statements[Stop].Deferred;
        return D->Code.AcceptsCalls && Own && Own->Type == Text->Type;
      }))
    return std::nullopt;
  StringRef Stream;
  for (auto [Context, Made] : zip(Body.Contexts, Waits.EffectsByContext)) {
    Stream = spellStream(Fixes, Body, Context, Made);
    if (Stream.empty() ||
        timesSingleLaunches(*Context.Root, Made.Blocking.front()))
      return std::nullopt;
  }
  if (none_of(seq<StatementId>(1, Stop), [&](StatementId Id) {
        const std::optional<ClockRead> Start = ClockRead::of(Body, Id);
        return Start && onlyStops(Body, *Deferred, *Start);
      }))
    return std::nullopt;

  const std::string Name = Names.freshName("stop_timer");
  const TextRange Taken = Body.Source.withComments(Body.range(Stop));
  Advance Result{{"// The stream stops the timer, while the host works on."},
                 Body.Source.cut(Taken)};
  SmallVector<Edit, 1> Undeclared;
  if (!Text->Type.empty()) {
    Result.Ahead.append(
        {(Text->Type + " " + Body.Source.slice(Text->Name) + "{};").str()});
    Undeclared.push_back(
        Body.Source.replace({Body[Stop].Begin, Text->Name.Begin}, ""));
  }
  const TextRange Model = Body.range(Body[Stop].Parent);
  Result.Ahead.append(Body.Source.enclose(
      "auto " + Name + " = [&] {", Body.Source.copy(Taken, Undeclared), Model));
  Result.Ahead.Text += ";";
  Result.Ahead.append(Body.Source.enclose(
      ("cudaLaunchHostFunc(" + Stream + ", [](void *closure) {").str(),
      {"(*static_cast<decltype(" + Name + ") *>(closure))();"}, Model));
  Result.Ahead.Text += ", &" + Name + ");";
  return Result;
}

/// The variable of an assignment may still be in use ahead of the wait, so the
/// reading is kept in another one until then.
Advance TimerRewriter::advance(const ClockRead &Taken, StringRef Stem) {
  const std::optional<Deferrable> &Text = Body[Taken.Id].Deferred;
  auto DeclaresForValue = [&](StatementId Id) {
    return any_of(Body[Id].Declares, [&](StringRef Name) {
      return Name.empty() || Body.Source.mentions(Text->Value, Name) ||
             is_contained(Body[Taken.Id].InactiveNames, Name);
    });
  };
  if (!Text || !Text->Type.empty() || Text->Name.End == 0 ||
      any_of(Body.statements({Waits.Where.First, Taken.Id}),
             DeclaresForValue) ||
      !all_of(Taken.Inputs, [](const Footprint &F) { return F.empty(); }) ||
      !all_of(Taken.Results,
              [](const Footprint &F) { return range_size(F) == 1; }))
    return Advance::of(Body, Taken.Id);
  const std::string Name = Names.freshName(Stem);
  return {{("const auto " + Name + " = " + Body.Source.slice(Text->Value) + ";")
               .str()},
          Body.Source.replace(Text->Value, Name),
          /*LeavesEffects=*/true};
}

std::optional<TimedWork> TimerRewriter::findTimedWork(StatementId Start) {
  const std::optional<ClockRead> First = ClockRead::of(Body, Start);
  if (!First || !acceptsDeclarations(Body, Waits.Where.First))
    return std::nullopt;
  for (StatementId Id = Body.next(Start); Id != NoId; Id = Body.next(Id)) {
    if (const std::optional<ClockRead> Last = ClockRead::of(Body, Id)) {
      if (!onlyStarts(Body, *First, *Last) || !onlyStops(Body, *Last, *First))
        return std::nullopt;
      return TimedWork{{Start, Id},
                       advance(*First, "host_start"),
                       advance(*Last, "host_stop")};
    }
  }
  return std::nullopt;
}

} // namespace gsohc
