//===- Races.cpp - What cannot wait for a piece of work -------------------===//

#include "checks/missing-sync/Races.h"
#include "analysis/facts/KernelUse.h"
#include "checks/missing-sync/DefiniteAccesses.h"
#include "checks/missing-sync/Extents.h"
#include "checks/missing-sync/RaceWitness.h"

using namespace llvm;

namespace gsohc {
namespace {

class RaceFinder {
public:
  RaceFinder(const Conditions &Tests, const RaceOptions &Options, NodeId Work)
      : Ctx(Tests.Ctx), G(Ctx.G), Tests(Tests), Options(Options), Work(Work),
        Claims(findClaims(Ctx, Work)) {}

  std::optional<RaceKind> classify(NodeId At, const Flight &F) const;
  /// The operand of \p At that conflicts with the work, and the work's own.
  std::pair<const Operand *, const Operand *>
  findConflict(NodeId At, const Flight &F,
               MemoryKind Among = MemoryKind::Any) const;

private:
  bool isSameMemory(const Claim &Queued, NodeId At, const Operand &Used,
                    const Flight &F) const;
  bool dependsOnPlacement(NodeId At) const;
  bool hasResults() const;
  bool readsTimeOfWork(NodeId At, const Flight &F) const;
  bool stopsTimer(NodeId Clock) const;
  bool touchesManagedMemory(NodeId At) const;
  bool copiesEarly(NodeId At, const Flight &F) const;

  const Context &Ctx;
  const Graph &G;
  const Conditions &Tests;
  const RaceOptions &Options;
  const NodeId Work;
  const SmallVector<Claim> Claims;
};

} // namespace

bool RaceFinder::isSameMemory(const Claim &Queued, NodeId At,
                              const Operand &Used, const Flight &F) const {
  // Streams often share a buffer, each with its own part.
  const bool NeedsSameStart = usesStream(G[At]);
  const TermId Start = Queued.Start, Address = Ctx.T.of(At, Used.Value);
  const SmallVector<Range, 2> Touched = knownRanges(Ctx.M, At, Used);
  const bool IsSameName =
      Start != NoId && !is_contained(F.Stale, Start) &&
      (Start == Address || (!NeedsSameStart && Start == Ctx.T.base(Address)));
  // Two pointers that may each be one of several take turns, as a rule.
  if (!IsSameName && Queued.Ranges.size() > 1 && Touched.size() > 1)
    return false;
  for (const Range &First : Queued.Ranges)
    for (const Range &Second : Touched) {
      const Object &Shared = Ctx.M[First.Start.Object];
      if (First.Start.Object != Second.Start.Object || !First.overlaps(Second))
        continue;
      // The host cannot touch device memory, but can hand it over.
      if (G[At].Kind < OperationKind::Signal &&
          G[Work].Kind != OperationKind::RecordEvent &&
          !any(Shared.Kind, HostVisible))
        continue;
      const bool IsInside =
          First.Start == Second.Start ||
          (!NeedsSameStart && (!Queued.IsSized || First.Size != Unbounded ||
                               !Second.Start.isExact()));
      if (IsSameName ||
          (Ctx.T.isSingle(First.Start.Object) &&
           (Used.Use == Role::Released || (First.Start.isExact() && IsInside))))
        return true;
    }
  return false;
}

std::pair<const Operand *, const Operand *>
RaceFinder::findConflict(NodeId At, const Flight &F, MemoryKind Among) const {
  const Operation &Op = *G[At].Op;
  for (const Claim &Queued : Claims)
    for (const Operand &Used : Op.Operands) {
      if (!accesses(Used.Use) || !(Queued.Writes || writes(Op, Used)) ||
          (Queued.IsAtomic && kernelUseOf(Op, Used) == KernelUse::Atomic) ||
          any(kindOf(Ctx.M, Queued.Ranges), ~Among) ||
          !isSameMemory(Queued, At, Used, F))
        continue;
      if (!Queued.Named || Used.Use == Role::Released ||
          !areApart(Ctx, Work, *Queued.Named, At, Used))
        return {&Used, Queued.Named};
    }
  return {};
}

/// Whether the host uses a pointer that may lead to device memory, and a test
/// stands between it and the work. Something then tells the program where the
/// memory is, and the test may be of just that.
bool RaceFinder::dependsOnPlacement(NodeId At) const {
  if (G[At].Kind >= OperationKind::Signal ||
      none_of(Ctx.E[At].Host, [&](const Access &A) {
        return !any(A.Kind, HostVisible) &&
               !Ctx.E[Work].Lasting.of(A.object()).empty();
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
    const NodeId Creator = Ctx.M[R.Start.Object].Creator;
    return Creator == NoId || G[Creator].Kind == OperationKind::Allocate;
  };
  return any_of(Claims, [&](const Claim &Queued) {
    return Queued.Writes && any_of(Queued.Ranges, IsBuffer);
  });
}

bool RaceFinder::readsTimeOfWork(NodeId At, const Flight &F) const {
  const Operand *Recorded = G[Work].Op->find(Role::Event);
  return G[At].Kind == OperationKind::ElapsedTime && Recorded &&
         any_of(G[At].Op->Operands, [&](const Operand &O) {
           return O.Use == Role::Event &&
                  isSameMemory(Claim::of(Ctx, Work, *Recorded), At, O, F);
         });
}

/// Readings are not paired with each other, so a stop is told from a start by
/// what surrounds it: a reading before the launch, and no other work after it.
bool RaceFinder::stopsTimer(NodeId Clock) const {
  auto Ends = [&](NodeId Id) {
    return G[Id].Kind == OperationKind::Output ||
           G[Id].Kind == OperationKind::Unknown;
  };
  SmallVector<NodeId, 1> Starts;
  bool IsDoubtful = false;
  Ctx.F.explore(Work, &Node::Predecessors, [&](NodeId Id) {
    if (G[Id].Op->has(OperationFlag::ReadsTime))
      Starts.push_back(Id);
    else
      IsDoubtful |= Ends(Id) || Ctx.R.isTimer(Id) || Id == G.entry();
    return !IsDoubtful && !Ctx.R.isTimer(Id);
  });
  IsDoubtful |= Starts.empty() || is_contained(Starts, Clock);
  // After a wait for other work, that work is what is timed.
  Ctx.F.explore(Clock, &Node::Predecessors, [&](NodeId Id) {
    IsDoubtful |= isSync(G[Id].Kind);
    return !IsDoubtful && Id != Work && !is_contained(Starts, Id);
  });
  Ctx.F.explore(Clock, &Node::Successors, [&](NodeId Id) {
    if (Ends(Id) || is_contained(Starts, Id))
      return false;
    IsDoubtful |=
        runsDeviceCode(G[Id]) || G[Id].Op->has(OperationFlag::ReadsTime);
    return !IsDoubtful;
  });
  return !IsDoubtful;
}

bool RaceFinder::touchesManagedMemory(NodeId At) const {
  // Unseen code may have attached the memory to a stream.
  return !Options.ConcurrentManagedAccess &&
         G[Work].Kind == OperationKind::Launch &&
         any_of(Ctx.E[At].Host, [&](const Access &A) {
           return A.Kind == MemoryKind::Managed &&
                  (Options.IsStrict || (!A.IsEscaped && !usesStream(G[At])));
         });
}

/// An upload may be staged at the call. A download has nothing to write before
/// its turn, so only the manuals allow that it does.
bool RaceFinder::copiesEarly(NodeId At, const Flight &F) const {
  if (!G[At].Op->copies() || !G[At].Op->has(OperationFlag::Async) ||
      !Ctx.E[At].Host.conflictsWith(Ctx.E[Work].Lasting, HostVisible))
    return false;
  const Operand *Used = findConflict(At, F, MemoryKind::Pageable).first;
  return Used && (Options.IsStrict || Used->Use == Role::Source);
}

std::optional<RaceKind> RaceFinder::classify(NodeId At, const Flight &F) const {
  const Node &N = G[At];
  if (G.has(At, OperationFlag::Parallel | OperationFlag::MovesOwnership) ||
      N.Op->Kind == OperationKind::Call || dependsOnPlacement(At))
    return std::nullopt;
  if (G[Work].Kind == OperationKind::RecordEvent)
    return readsTimeOfWork(At, F) ? std::optional(RaceKind::ElapsedTime)
                                  : std::nullopt;
  // A kernel without results is there to time its launch.
  if (N.Op->has(OperationFlag::ReadsTime) && runsDeviceCode(G[Work]) &&
      F.LeansOn == NoId && F.Avoided == NoId && hasResults() && stopsTimer(At))
    return RaceKind::Timer;

  const bool IsInOrder =
      usesStream(N) ? Ctx.F.mayPrecede(F, At)
                    : N.Kind == OperationKind::Free && Ctx.F.mayWait(F, At);
  const Operand *Used =
      !IsInOrder && Ctx.E[At].conflictsWith(Ctx.E[Work].Lasting)
          ? findConflict(At, F).first
          : nullptr;
  if (!Used && touchesManagedMemory(At))
    return RaceKind::Managed;
  if (!Used)
    return copiesEarly(At, F) ? std::optional(RaceKind::EarlyCopy)
                              : std::nullopt;
  if (usesStream(N))
    return RaceKind::OtherStream;
  // A library that gives up its context sees to the work in it.
  if (N.Kind == OperationKind::Signal)
    return Used->Use == Role::Released ? std::nullopt
                                       : std::optional(RaceKind::HandOver);
  if (Used->Use == Role::Released)
    return RaceKind::Release;
  return writes(Used->Use) ? RaceKind::Write : RaceKind::Read;
}

/// A library that is given pageable memory to fill works on the host.
static bool runsOnHost(const Context &Ctx, NodeId Work) {
  return Ctx.G[Work].Kind != OperationKind::Launch &&
         any_of(Ctx.G[Work].Op->Operands, [&](const Operand &O) {
           return O.Use == Role::DeviceWrites &&
                  kindOf(Ctx.M, knownRanges(Ctx.M, Work, O)) ==
                      MemoryKind::Pageable;
         });
}

SmallVector<Race, 1> findRaces(const Context &Ctx, const Conditions &Tests,
                               const RaceOptions &Options, NodeId Work,
                               ArrayRef<NodeId> Mended) {
  SmallVector<Race, 1> Found;
  if (Ctx.G.has(Work, OperationFlag::Parallel) || runsOnHost(Ctx, Work))
    return Found;
  const RaceFinder Finder(Tests, Options, Work);
  Scenario Run(Tests, Work);
  Ctx.F.follow(
      Work,
      [&](NodeId At, const Flight &F) {
        if (is_contained(Mended, At))
          return false;
        if (const std::optional<RaceKind> Kind = Finder.classify(At, F);
            Kind && Run.reaches(At, F.Avoided != NoId)) {
          const auto [Used, Queued] = Finder.findConflict(At, F);
          Found.push_back({At, *Kind, F.LeansOn, F.Avoided, Used, Queued});
          return Kind == RaceKind::Timer;
        }
        // A new record takes the place of the old.
        return Ctx.G[At].Kind != OperationKind::RecordEvent ||
               Ctx.G[Work].Kind != OperationKind::RecordEvent ||
               !Ctx.H.mayShare(Work, At, Role::Event);
      },
      Options.IsStrict ? Credit::Promises : Credit::Libraries,
      [&](NodeId Wait) { return Options.IsStrict || Run.avoids(Wait); });
  return Found;
}

NodeId findWaitInCapture(const Context &Ctx, NodeId Begin) {
  const TermId Stream =
      Ctx.T.of(Begin, Ctx.G[Begin].Op->find(Role::Stream)->Value);
  NodeId Found = NoId;
  Ctx.F.explore(Begin, &Node::Successors, [&](NodeId Id) {
    const Node &N = Ctx.G[Id];
    const Operand *Awaited = N.Kind == OperationKind::StreamSync
                                 ? N.Op->find(Role::Stream)
                                 : nullptr;
    if (Found == NoId && !Ctx.G.has(Id, OperationFlag::Conditional) &&
        (N.Kind == OperationKind::DeviceSync ||
         (Awaited && Stream != NoId && Ctx.T.of(Id, Awaited->Value) == Stream)))
      Found = Id;
    // The end of the capture is among the calls that are unknown.
    return Found == NoId && N.Kind != OperationKind::Unknown &&
           (Stream == NoId || !Ctx.T.isChangedBy(Stream, Id));
  });
  return Found;
}

} // namespace gsohc
