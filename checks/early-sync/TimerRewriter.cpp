//===- TimerRewriter.cpp - Overlap that keeps measurements true -----------===//

#include "checks/early-sync/TimerRewriter.h"
#include "analysis/fix/CommonCaller.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

Advance Advance::of(const Body &B, Span S) {
  const TextRange Taken = B.Source.withComments(B.range(S));
  return {B.Source.copy(Taken), B.Source.cut(Taken)};
}

std::string Retimer::freshName(StringRef Stem) {
  auto IsTaken = [&](StringRef Name) {
    return B.mentions(0, Name) || is_contained(B.Def.Code.Variables, Name) ||
           W.isIntroduced(B, Name) || Introduced.contains(Name);
  };
  std::string Name = Stem.str();
  for (unsigned Suffix = 2; IsTaken(Name); ++Suffix)
    Name = Stem.str() + utostr(Suffix);
  Introduced.insert(Name);
  return Name;
}

/// Whether a variable may be declared at a statement: no jump would pass it.
static bool acceptsDeclarations(const Body &B, StatementId Id) {
  return none_of(seq(Id, B[B[Id].Parent].AfterLast), [&](StatementId Later) {
    return B[Later].Kind == StatementKind::Label;
  });
}

/// Whether new work on the stream of \p Wait could be held up by work that the
/// wait lets run on, as a blocking stream's is by the legacy stream's.
static bool queuesBehindMore(const Context &Ctx, NodeId Wait) {
  const Handle &Stream = Ctx.H.stream(Wait);
  return any_of(Ctx.P.arrivals(Wait), [&](const auto &Arrival) {
    const auto &[Work, O] = Arrival;
    return !O.isIn(Stream) && (Work == UnseenWork ? !Stream.IsNonBlocking
                                                  : Ctx.H.mayOrder(Work, Wait));
  });
}

/// Whether control may get through the statements without \p Wait.
static bool maySkip(const Context &Ctx, const Makeup &Made, NodeId Wait) {
  const auto [First, Last] = std::minmax_element(
      Made.Nodes.begin(), Made.Nodes.end(),
      [&](NodeId L, NodeId R) { return Ctx.G[L].Rank < Ctx.G[R].Rank; });
  bool IsSkipped = false;
  if (*First != Wait)
    Ctx.F.explore(*First, &Node::Successors, [&](NodeId Id) {
      IsSkipped |= Id == *Last && Id != Wait;
      return Id != Wait && !IsSkipped;
    });
  return IsSkipped;
}

/// The stream on which a host function runs just when the wait would return.
static StringRef spellStream(const Workspace &W, const Body &B, Activation A,
                             const Makeup &Made) {
  if (Made.Blocking.size() != 1)
    return {};
  const NodeId Wait = Made.Blocking.front();
  Context &Ctx = *A.Ctx;
  const Body *Written = W.bodyOf(*Ctx.G.instanceOf(Wait).Def);
  const ApiText *Text = Activation{&Ctx, Ctx.G[Wait].In}.textOf(Wait);
  // A program that uses the driver's API may not link the runtime.
  if (!Text || !Written->Source.slice(Text->Whole).starts_with("cuda") ||
      maySkip(Ctx, Made, Wait))
    return {};
  if (Ctx.G[Wait].Kind == OperationKind::StreamSync)
    return Written == &B && !queuesBehindMore(Ctx, Wait)
               ? StringRef(Text->Stream)
               : StringRef();

  const Handle Legacy{Handle::Legacy, /*IsOnCurrentDevice=*/true,
                      /*IsBlocking=*/true};
  const bool FollowsAll =
      all_of(make_second_range(Ctx.P.released(Wait)),
             [&](const Order &O) { return O.precedes(Legacy); });
  return Ctx.G[Wait].Kind == OperationKind::DeviceSync && FollowsAll
             ? "cudaStreamLegacy"
             : "";
}

/// Whether a loop times its launches one by one. Each lap would grow by the
/// start of a host function, which takes longer than most kernels.
static bool timesSingleLaunches(const Context &Ctx, NodeId Wait) {
  const double Laps = Ctx.G.weight(Wait);
  return Laps > 1 &&
         none_of(make_first_range(Ctx.P.released(Wait)), [&](WorkId Work) {
           return Work < FinishedWork && Ctx.G.weight(Work) > Laps;
         });
}

/// Whether the statement does the same on a thread of the runtime's.
static bool suitsOtherThread(const Body &B, StatementId Id) {
  return all_of(B.Activations, [&](Activation A) {
    return none_of(A.Ctx->E.footprint(B.nodes(A, Id)), [&](const Access &Used) {
      return A.Ctx->M[Used.object()].IsPerThread ||
             any(Used.Kind, MemoryKind::Managed);
    });
  });
}

std::optional<Advance> Retimer::deferStop(StatementId Stop) {
  const std::optional<Reading> Deferred = Reading::of(B, Stop);
  const std::optional<Deferrable> &Text = B[Stop].Deferred;
  if (!Deferred || !Text || !Waits.onlyWaits() || !hasRuntimeApi(B) ||
      B[Waits.Where.First].Kind != StatementKind::Simple ||
      !acceptsDeclarations(B, Waits.Where.First) ||
      !suitsOtherThread(B, Stop) ||
      !all_of(B.Definitions, [&](const Definition *D) {
        const std::optional<Deferrable> &Own =
            D->Code.Statements[Stop].Deferred;
        return D->Code.AcceptsCalls && Own && Own->Type == Text->Type;
      }))
    return std::nullopt;
  StringRef Stream;
  for (auto [A, Made] : zip(B.Activations, Waits.Makeups)) {
    Stream = spellStream(W, B, A, Made);
    if (Stream.empty() || timesSingleLaunches(*A.Ctx, Made.Blocking.front()))
      return std::nullopt;
  }
  if (none_of(seq<StatementId>(1, Stop), [&](StatementId Id) {
        const std::optional<Reading> Start = Reading::of(B, Id);
        return Start && onlyStops(B, *Deferred, *Start);
      }))
    return std::nullopt;

  const std::string Name = freshName("stop_timer");
  const TextRange Taken = B.Source.withComments(B.range(Stop));
  Advance Result{{"// The stream stops the timer, while the host works on."},
                 B.Source.cut(Taken)};
  SmallVector<Edit, 1> Undeclared;
  if (!Text->Type.empty()) {
    Result.Ahead.append(
        {(Text->Type + " " + B.Source.slice(Text->Name) + "{};").str()});
    Undeclared.push_back(
        B.Source.replace({B[Stop].Begin, Text->Name.Begin}, ""));
  }
  const TextRange Model = B.range(B[Stop].Parent);
  Result.Ahead.append(B.Source.enclose(
      "auto " + Name + " = [&] {", B.Source.copy(Taken, Undeclared), Model));
  Result.Ahead.Text += ";";
  Result.Ahead.append(B.Source.enclose(
      ("cudaLaunchHostFunc(" + Stream + ", [](void *closure) {").str(),
      {"(*static_cast<decltype(" + Name + ") *>(closure))();"}, Model));
  Result.Ahead.Text += ", &" + Name + ");";
  return Result;
}

/// The variable of an assignment may still be in use ahead of the wait, so the
/// reading is kept in another one until then.
Advance Retimer::advance(const Reading &Taken, StringRef Stem) {
  const std::optional<Deferrable> &Text = B[Taken.Id].Deferred;
  auto DeclaresForValue = [&](StatementId Id) {
    return any_of(B[Id].Declares, [&](StringRef Name) {
      return Name.empty() || B.Source.mentions(Text->Value, Name) ||
             is_contained(B[Taken.Id].HiddenNames, Name);
    });
  };
  if (!Text || !Text->Type.empty() || Text->Name.End == 0 ||
      any_of(B.statements({Waits.Where.First, Taken.Id}), DeclaresForValue) ||
      !all_of(Taken.Inputs, [](const Footprint &F) { return F.empty(); }) ||
      !all_of(Taken.Results,
              [](const Footprint &F) { return range_size(F) == 1; }))
    return Advance::of(B, Taken.Id);
  const std::string Name = freshName(Stem);
  return {{("const auto " + Name + " = " + B.Source.slice(Text->Value) + ";")
               .str()},
          B.Source.replace(Text->Value, Name),
          /*LeavesEffects=*/true};
}

std::optional<TimedWork> Retimer::findTimedWork(StatementId Start) {
  const std::optional<Reading> First = Reading::of(B, Start);
  if (!First || !acceptsDeclarations(B, Waits.Where.First))
    return std::nullopt;
  for (StatementId Id = B.next(Start); Id != NoId; Id = B.next(Id)) {
    if (const std::optional<Reading> Last = Reading::of(B, Id)) {
      if (!onlyStarts(B, *First, *Last) || !onlyStops(B, *Last, *First))
        return std::nullopt;
      return TimedWork{{Start, Id},
                       advance(*First, "host_start"),
                       advance(*Last, "host_stop")};
    }
  }
  return std::nullopt;
}

} // namespace gsohc
