//===- Races.cpp - What cannot wait for a piece of work -------------------===//

#include "checks/missing-sync/Races.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "analysis/flow/Loop.h"
#include "checks/missing-sync/Extents.h"
#include "checks/missing-sync/HandOvers.h"
#include "checks/missing-sync/RaceWitness.h"

using namespace llvm;

namespace gsohc {
namespace {

class RaceFinder {
public:
  RaceFinder(const Conditions &Tests, const RaceOptions &Options, NodeId Work)
      : Root(Tests.Root), Graph(Root.Graph), Tests(Tests), Options(Options),
        Work(Work), Accesses(findDefiniteAccesses(Root, Work)) {}

  ArrayRef<DefiniteAccess> queued() const { return Accesses; }
  std::optional<RaceKind> classify(NodeId At, const InFlightState &F) const;
  /// The operand of \p At that conflicts with the work, and the work's own.
  std::pair<const Operand *, const Operand *>
  findConflict(NodeId At, const InFlightState &F,
               MemoryKind Among = MemoryKind::Any) const;
  /// An operand by which the host may use the very bytes of a buffer that the
  /// work uses, or null.
  const Operand *findLikelyUse(NodeId At) const;

private:
  bool isSameName(const DefiniteAccess &Queued, NodeId At, const Operand &Used,
                  const InFlightState &F) const;
  bool isSameMemory(const DefiniteAccess &Queued, NodeId At,
                    const Operand &Used, const InFlightState &F) const;
  bool sendsOtherPart(NodeId At, const Operand &Used) const;
  bool dependsOnPlacement(NodeId At) const;
  bool hasResults() const;
  bool readsTimeOfWork(NodeId At, const InFlightState &F) const;
  bool stopsTimer(NodeId Clock) const;
  bool touchesManagedMemory(NodeId At) const;
  bool copiesEarly(NodeId At, const InFlightState &F) const;

  const RootAnalysis &Root;
  const InlinedCFG &Graph;
  const Conditions &Tests;
  const RaceOptions &Options;
  const NodeId Work;
  const SmallVector<DefiniteAccess> Accesses;
};

} // namespace

/// Whether \p Address is \p Start, or lies at an offset or an index from it.
static bool isWithin(const ValueNumbering &Values, TermId Address,
                     TermId Start) {
  const Value &V = Values.shape(Address);
  return Address == Start ||
         ((V.Kind == ValueKind::Offset || V.Kind == ValueKind::Index) &&
          isWithin(Values, V.Left, Start));
}

bool RaceFinder::isSameName(const DefiniteAccess &Queued, NodeId At,
                            const Operand &Used, const InFlightState &F) const {
  if (Queued.Start == NoId)
    return false;
  const LikelyNames &Names = Root.InFlight.names();
  const TermId Address = Names.of(At, Used.Value);
  auto Matches = [&](TermId Start, TermId Other) {
    if (is_contained(F.Stale, Start))
      return false;
    if (Used.Use == Role::Released)
      return Root.Values.base(Start) == Other;
    // Streams often share a buffer, each with its own part.
    return takesTurn(Graph[At]) ? Start == Other
                                : isWithin(Root.Values, Other, Start);
  };
  if (Matches(Queued.Start, Address))
    return true;
  // Behind a loop, all the elements that it has gone through are in use.
  const std::optional<Loop> Around = Loop::around(Graph, Work);
  if (!Around || Around->contains(Graph, At))
    return false;
  const TermId All = Names.acrossLoop(Work, Queued.Start),
               Others = Names.acrossLoop(At, Address);
  // A kernel on the whole may be told to leave out the parts, as with halos.
  const bool MaySkipParts = takesTurn(Graph[At]) && Used.Size == NoId &&
                            Used.Use != Role::Released && Others == Address;
  return All != Queued.Start && !MaySkipParts && Matches(All, Others);
}

bool RaceFinder::isSameMemory(const DefiniteAccess &Queued, NodeId At,
                              const Operand &Used,
                              const InFlightState &F) const {
  const bool NeedsSameStart = takesTurn(Graph[At]);
  const SmallVector<Range, 2> Touched = knownRanges(Root.Memory, At, Used);
  const bool IsSameName = isSameName(Queued, At, Used, F);
  // Two pointers that may each be one of several take turns, as a rule.
  if (!IsSameName && Queued.Ranges.size() > 1 && Touched.size() > 1)
    return false;
  for (const Range &First : Queued.Ranges)
    for (const Range &Second : Touched) {
      const Object &Shared = Root.Memory[First.Start.Object];
      if (First.Start.Object != Second.Start.Object || !First.overlaps(Second))
        continue;
      // The host cannot touch device memory, but can hand it over.
      if (isKnownHostCode(Graph[At].Kind) &&
          Graph[Work].Kind != OperationKind::RecordEvent &&
          !any(Shared.Kind, HostVisible))
        continue;
      const bool IsInside =
          First.Start == Second.Start ||
          (!NeedsSameStart && (!Queued.IsSized || First.Size != Unbounded ||
                               !Second.Start.isExact()));
      if (IsSameName ||
          (Root.Values.isSingle(First.Start.Object) &&
           (Used.Use == Role::Released || (First.Start.isExact() && IsInside))))
        return true;
    }
  return false;
}

std::pair<const Operand *, const Operand *>
RaceFinder::findConflict(NodeId At, const InFlightState &F,
                         MemoryKind Among) const {
  const Operation &Op = *Graph[At].Op;
  for (const DefiniteAccess &Queued : Accesses)
    for (const Operand &Used : Op.Operands) {
      if (!accesses(Used) || !(Queued.Writes || writes(Root, At, Used)) ||
          (Queued.IsAtomic &&
           Root.Memory.kernelUse(At, Used) == KernelUse::Atomic) ||
          any(kindOf(Root.Memory, Queued.Ranges), ~Among) ||
          !isSameMemory(Queued, At, Used, F))
        continue;
      if (!Queued.Named || Used.Use == Role::Released ||
          !areApart(Root, Queued.At, *Queued.Named, At, Used))
        return {&Used, Queued.At == Work ? Queued.Named : nullptr};
    }
  return {};
}

const Operand *RaceFinder::findLikelyUse(NodeId At) const {
  if (!isKnownHostCode(Graph[At].Kind) ||
      !Root.Effects[At].Host.conflictsWith(Root.Effects[Work].Lasting,
                                           HostVisible))
    return nullptr;
  for (const Operand &Used : Graph[At].Op->Operands) {
    if (!accesses(Used) || Used.Use == Role::Released)
      continue;
    const SmallVector<Range, 2> Touched = knownRanges(Root.Memory, At, Used);
    for (const DefiniteAccess &Queued : Accesses)
      if ((Queued.Writes || writes(Root, At, Used)) && Queued.Named &&
          Touched.size() == 1 && Queued.Ranges.size() == 1 &&
          Touched[0].Start.Object == Queued.Ranges[0].Start.Object &&
          Touched[0].overlaps(Queued.Ranges[0]) &&
          !areApart(Root, Queued.At, *Queued.Named, At, Used))
        return &Used;
  }
  return nullptr;
}

/// Whether MPI gets the edge of a grid, behind a wait for the stream that has
/// computed it, while a kernel on another goes on with the inside.
bool RaceFinder::sendsOtherPart(NodeId At, const Operand &Used) const {
  const TermId Address = Root.InFlight.names().of(At, Used.Value);
  return Graph[Work].Kind == OperationKind::Launch &&
         none_of(Accesses,
                 [&](const DefiniteAccess &A) { return A.Start == Address; }) &&
         Graph[At].Rank > Graph[Work].Rank &&
         any_of(Graph.order().slice(Graph[Work].Rank,
                                    Graph[At].Rank - Graph[Work].Rank),
                [&](NodeId Id) { return isSync(Graph[Id].Kind); });
}

/// Whether the host uses a pointer that may lead to device memory, and a test
/// stands between it and the work. Something then tells the program where the
/// memory is, and the test may be of just that.
bool RaceFinder::dependsOnPlacement(NodeId At) const {
  if (!isKnownHostCode(Graph[At].Kind) ||
      none_of(Root.Effects[At].Host, [&](const Access &A) {
        return !any(A.Kind, HostVisible) &&
               !Root.Effects[Work].Lasting.of(A.object()).empty();
      }))
    return false;
  const SmallVector<const Condition *> Shared = Tests.of(At);
  return any_of(Tests.of(Work), [&](const Condition *Test) {
    return !Test->EntersLoop && !is_contained(Shared, Test);
  });
}

bool RaceFinder::hasResults() const {
  // A library's own context is no result.
  auto IsBuffer = [&](const Range &R) {
    const NodeId Creator = Root.Memory[R.Start.Object].Creator;
    return Creator == NoId || Graph[Creator].Kind == OperationKind::Allocate;
  };
  return any_of(Accesses, [&](const DefiniteAccess &Queued) {
    return Queued.Writes && any_of(Queued.Ranges, IsBuffer);
  });
}

bool RaceFinder::readsTimeOfWork(NodeId At, const InFlightState &F) const {
  const Operand *Recorded = Graph[Work].Op->find(Role::Event);
  return Graph[At].Kind == OperationKind::ElapsedTime && Recorded &&
         any_of(Graph[At].Op->Operands, [&](const Operand &O) {
           return O.Use == Role::Event &&
                  isSameMemory(DefiniteAccess::of(Root, Work, *Recorded), At, O,
                               F);
         });
}

/// Readings are not paired with each other, so a stop is told from a start by
/// what surrounds it: a reading before the launch, and no other work after it.
bool RaceFinder::stopsTimer(NodeId Clock) const {
  auto Ends = [&](NodeId Id) {
    return Graph[Id].Kind == OperationKind::Output ||
           Graph[Id].Kind == OperationKind::Unknown;
  };
  SmallVector<NodeId, 1> Starts;
  bool IsDoubtful = false;
  Root.InFlight.explore(Work, &Node::Predecessors, [&](NodeId Id) {
    if (Graph[Id].Op->has(OperationFlag::ReadsTime))
      Starts.push_back(Id);
    else
      IsDoubtful |=
          Ends(Id) || Root.Semantics.isTimer(Id) || Id == Graph.entry();
    return !IsDoubtful && !Root.Semantics.isTimer(Id);
  });
  IsDoubtful |= Starts.empty() || is_contained(Starts, Clock);
  // After a wait for other work, that work is what is timed.
  Root.InFlight.explore(Clock, &Node::Predecessors, [&](NodeId Id) {
    IsDoubtful |= isSync(Graph[Id].Kind);
    return !IsDoubtful && Id != Work && !is_contained(Starts, Id);
  });
  Root.InFlight.explore(Clock, &Node::Successors, [&](NodeId Id) {
    if (Ends(Id) || is_contained(Starts, Id))
      return false;
    IsDoubtful |= runsDeviceCode(Graph[Id]) ||
                  Graph[Id].Op->has(OperationFlag::ReadsTime);
    return !IsDoubtful;
  });
  return !IsDoubtful;
}

bool RaceFinder::touchesManagedMemory(NodeId At) const {
  // Unseen code may have attached the memory to a stream.
  return !Options.ConcurrentManagedAccess &&
         Graph[Work].Kind == OperationKind::Launch &&
         any_of(Root.Effects[At].Host, [&](const Access &A) {
           return A.Kind == MemoryKind::Managed &&
                  (Options.IsStrict ||
                   (!A.IsEscaped && !usesStream(Graph[At])));
         });
}

/// An upload may be staged at the call. A download has nothing to write before
/// its turn, so only the manuals allow that it does.
bool RaceFinder::copiesEarly(NodeId At, const InFlightState &F) const {
  if (!Graph[At].Op->copies() || !Graph[At].Op->has(OperationFlag::Async) ||
      !Root.Effects[At].Host.conflictsWith(Root.Effects[Work].Lasting,
                                           HostVisible))
    return false;
  const Operand *Used = findConflict(At, F, MemoryKind::Pageable).first;
  return Used && (Options.IsStrict || Used->Use == Role::Source);
}

std::optional<RaceKind> RaceFinder::classify(NodeId At,
                                             const InFlightState &F) const {
  const Node &N = Graph[At];
  if (Graph.has(At, OperationFlag::Parallel | OperationFlag::MovesOwnership) ||
      N.Op->Kind == OperationKind::Call || dependsOnPlacement(At))
    return std::nullopt;
  // What a capture records can race only with the rest of its graph.
  if (Root.InFlight.isRecorded(Work) != Root.InFlight.isRecorded(At))
    return std::nullopt;
  if (Root.InFlight.isRecorded(Work))
    return !Root.InFlight.mayPrecede(F, At) && findConflict(At, F).first
               ? std::optional(RaceKind::OtherStream)
               : std::nullopt;
  if (Graph[Work].Kind == OperationKind::RecordEvent)
    return readsTimeOfWork(At, F) ? std::optional(RaceKind::ElapsedTime)
                                  : std::nullopt;
  // A kernel without results is there to time its launch.
  if (N.Op->has(OperationFlag::ReadsTime) && runsDeviceCode(Graph[Work]) &&
      F.LeansOn == NoId && F.Avoided == NoId && hasResults() && stopsTimer(At))
    return RaceKind::Timer;

  // CUDA does not promise that `cudaFree` waits, but every driver does.
  const bool IsInOrder = takesTurn(N) ? Root.InFlight.mayPrecede(F, At)
                                      : N.Kind == OperationKind::Free &&
                                            !Options.IsStrict &&
                                            Root.InFlight.mayWait(F, At);
  if (N.Op->has(OperationFlag::ReplaysGraph)) {
    const Replay &Run = Root.Effects.captures().replay(At);
    const bool Conflicts =
        !IsInOrder && Run.End != NoId && any_of(Run.Work, [&](NodeId Recorded) {
          return Root.InFlight.isLive(Recorded) &&
                 findConflict(Recorded, F).first;
        });
    return Conflicts ? std::optional(RaceKind::OtherStream) : std::nullopt;
  }
  const Operand *Used =
      !IsInOrder && Root.Effects[At].conflictsWith(Root.Effects[Work].Lasting)
          ? findConflict(At, F).first
          : nullptr;
  if (!Used && touchesManagedMemory(At))
    return RaceKind::Managed;
  if (!Used)
    return copiesEarly(At, F) ? std::optional(RaceKind::EarlyCopy)
                              : std::nullopt;
  if (takesTurn(N))
    return RaceKind::OtherStream;
  // A library that gives up its context sees to the work in it.
  if (N.Kind == OperationKind::Signal)
    return Used->Use == Role::Released || sendsOtherPart(At, *Used)
               ? std::nullopt
               : std::optional(RaceKind::ToMPI);
  if (Used->Use == Role::Released)
    return RaceKind::Release;
  return writes(Used->Use) ? RaceKind::Write : RaceKind::Read;
}

/// A library that is given pageable memory to fill works on the host.
static bool runsOnHost(const RootAnalysis &Root, NodeId Work) {
  return Root.Graph[Work].Kind != OperationKind::Launch &&
         Root.Graph[Work].Kind != OperationKind::Signal &&
         any_of(Root.Graph[Work].Op->Operands, [&](const Operand &O) {
           return O.Use == Role::DeviceWrites && accesses(O) &&
                  writes(Root, Work, O) &&
                  kindOf(Root.Memory, knownRanges(Root.Memory, Work, O)) ==
                      MemoryKind::Pageable;
         });
}

SmallVector<Race, 1> findRaces(const RootAnalysis &Root,
                               const Conditions &Tests,
                               const RaceOptions &Options, NodeId Work,
                               ArrayRef<NodeId> Mended) {
  SmallVector<Race, 1> Found;
  if (Root.Graph.has(Work, OperationFlag::Parallel) || runsOnHost(Root, Work))
    return Found;
  const RaceFinder Finder(Tests, Options, Work);
  HandOverFinder HandOvers(Tests, Work, Finder.queued());
  RaceWitness Run(Tests, Work);
  // If the buffer dies unawaited, an earlier use of it was not safe either.
  std::optional<Race> Suspect;
  Root.InFlight.follow(
      Work,
      [&](NodeId At, const InFlightState &F) {
        // Callers may never pass the input that skips a wait. Where a driver
        // would hide the race even then, there is little to report.
        const bool IsRemote = Root.Graph.isOpen() && !Options.IsStrict &&
                              F.Avoided != NoId && F.LeansOn != NoId;
        if (IsRemote || is_contained(Mended, At) ||
            (Root.Graph[At].Op->has(OperationFlag::EndsCapture) &&
             Root.InFlight.isRecorded(Work)))
          return false;
        if (const std::optional<RaceKind> Kind = Finder.classify(At, F);
            Kind && Run.reaches(At, F.Avoided != NoId)) {
          const auto [Used, Queued] = Finder.findConflict(At, F);
          Found.push_back({At, *Kind, F.LeansOn, F.Avoided, Used, Queued});
          if (Kind == RaceKind::Release && Suspect &&
              knownRanges(Root.Memory, At, *Used).front().Start.Object ==
                  knownRanges(Root.Memory, Suspect->At, *Suspect->Used)
                      .front()
                      .Start.Object)
            Found.back() = *Suspect;
          return Kind == RaceKind::Timer;
        }
        if (const std::optional<Race> Handed = HandOvers.visit(At, F);
            Handed && !Root.InFlight.isRecorded(Work) &&
            Run.reaches(At, F.Avoided != NoId)) {
          Found.push_back(*Handed);
          return false;
        }
        if (const Operand *Used = Suspect ? nullptr : Finder.findLikelyUse(At);
            Used && Run.reaches(At, F.Avoided != NoId))
          Suspect = {At,
                     writes(Root, At, *Used) ? RaceKind::Write : RaceKind::Read,
                     F.LeansOn, F.Avoided, Used};
        // A new record takes the place of the old.
        return Root.Graph[At].Kind != OperationKind::RecordEvent ||
               Root.Graph[Work].Kind != OperationKind::RecordEvent ||
               !Root.InFlight.handles().mayShare(Work, At, Role::Event);
      },
      Options.IsStrict ? Credit::Promises : Credit::Libraries,
      [&](NodeId Wait) { return Options.IsStrict || Run.avoids(Wait); },
      [&](NodeId Download) { return Run.empties(Download); });
  return Found;
}

} // namespace gsohc
