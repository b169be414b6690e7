//===- HandOvers.cpp - Buffers that leave while they are in use -----------===//

#include "checks/missing-sync/HandOvers.h"

using namespace llvm;

namespace gsohc {

bool HandOverFinder::isAmong(const Contents &Pointer,
                             const DefiniteAccess &Queued) const {
  return Queued.Ranges.size() == 1 &&
         any_of(Pointer.Places, [&](const Place &P) {
           return P.Object == Queued.Ranges[0].Start.Object &&
                  Queued.Ranges[0].overlaps({P, 1});
         });
}

bool HandOverFinder::isDownloadTo(const DefiniteAccess &Queued,
                                  MemoryKind Kinds) const {
  return Root.Graph[Work].Op->copies() && Queued.Writes &&
         !any(kindOf(Root.Memory, Queued.Ranges), ~Kinds);
}

/// Whether no other thread can name the stream, or get in line behind it.
bool HandOverFinder::hasPrivateStream() const {
  const LikelyHandle &Stream = Root.InFlight.handles().stream(Work);
  return Stream.From == LikelyHandle::Created &&
         (Stream.IsNonBlocking || Root.Graph[Work].Op->copies()) &&
         none_of(Stream.Objects,
                 [&](ObjectId Id) { return Root.Memory[Id].IsEscaped; });
}

/// Whether the node stores the buffer, or what holds it, in shared memory.
bool HandOverFinder::publishes(NodeId At, const DefiniteAccess &Queued) const {
  const Operand *Stored = Root.Graph[At].Op->find(Role::Stored);
  const LikelyNames &Names = Root.InFlight.names();
  return Stored && !Root.Memory.evaluate(At, Role::Stored).Places.empty() &&
         any_of(Root.Effects[At].Host,
                [](const Access &A) { return A.Writes && A.IsEscaped; }) &&
         Names.anyOnPath(Queued.Start, [&](TermId Part) {
           return Part == Names.of(At, Stored->Value);
         });
}

/// Whether a destructor leaves a pinned buffer in memory that outlives it. The
/// host fills it next, so it does not help to stay on one stream.
bool HandOverFinder::returnsToPool(NodeId At,
                                   const DefiniteAccess &Queued) const {
  const Operand *Stored = Root.Graph[At].Op->find(Role::Stored);
  return Stored && kindOf(Root.Memory, Queued.Ranges) == MemoryKind::Pinned &&
         Root.Graph.isInDestructor(At) &&
         Root.InFlight.names().of(At, Stored->Value) ==
             Root.Values.base(Queued.Start) &&
         any_of(
             Root.Memory.evaluate(At, Role::Target).Places,
             [&](const Place &P) { return Root.Memory[P.Object].In == NoId; });
}

/// Whether the root returns the buffer, or an object that holds it, to callers
/// that have not chosen the stream.
bool HandOverFinder::isResult(const DefiniteAccess &Queued) const {
  const LikelyNames &Names = Root.InFlight.names();
  if (Names.isReachedByParameter(Root.InFlight.handles().stream(Work).Name))
    return false;
  const Contents Result = Root.Memory.load(
      Contents::addressOf(Root.Memory.variable(0, Function::ResultVariable)),
      PointerSize, /*AsPointer=*/true);
  return any_of(Root.Graph.order(), [&](NodeId Id) {
    if (none_of(Root.Memory.evaluate(Id, Role::Target).Places,
                [&](const Place &P) {
                  return P.Object == Result.Places.front().Object;
                }))
      return false;
    const Operand *Source = Root.Graph[Id].Op->find(Role::Source);
    return isAmong(
        Source ? Root.Memory.load(Root.Memory.evaluate(Id, Role::Source),
                                  Root.Memory.ranges(Id, *Source).front().Size,
                                  /*AsPointer=*/true)
               : Root.Memory.evaluate(Id, Role::Stored),
        Queued);
  });
}

/// Whether each call of the root fills one and the same buffer, on whatever
/// stream it is passed. That is a variable in device memory, or a buffer that
/// is allocated on first use and kept in a global.
bool HandOverFinder::isCachedScratch(const DefiniteAccess &Queued) const {
  const InlinedCFG &Graph = Root.Graph;
  const LikelyNames &Names = Root.InFlight.names();
  // An event may order this call behind the one before.
  auto MayOrder = [&](NodeId Id) {
    return Graph[Id].Kind == OperationKind::WaitEvent || isSync(Graph[Id].Kind);
  };
  if (!Queued.Writes || Queued.IsAtomic || Queued.Ranges.size() != 1 ||
      !Queued.Ranges[0].Start.isExact() ||
      !Names.isParameter(Root.InFlight.handles().stream(Work).Name) ||
      any_of(Graph.order().take_front(Graph[Work].Rank), MayOrder))
    return false;
  const ObjectId Buffer = Queued.Ranges[0].Start.Object;
  // A function that launches nothing sets the variable up for good.
  if (Buffer == PointsTo::DeviceGlobals)
    return any_of(Graph.order().drop_front(Graph[Work].Rank), [&](NodeId Id) {
      return any(Root.Memory.traits(Id), DeviceTrait::UsesGlobals);
    });
  const Object *Cache = Names.variableOf(Root.Values.base(Queued.Start));
  const NodeId Creator = Root.Memory[Buffer].Creator;
  // So does one that fills a table under the test that allocates it.
  return Cache && Cache->Global != NoId && Creator != NoId &&
         none_of(Tests.of(Work), [&](const Condition *Test) {
           return is_contained(Tests.of(Creator), Test);
         });
}

std::optional<Race> HandOverFinder::visit(NodeId At, const InFlightState &F) {
  const Node &N = Root.Graph[At];
  auto Found = [&](RaceKind Kind, const DefiniteAccess &Queued) {
    return Race{At,        Kind,    F.LeansOn,
                F.Avoided, nullptr, Queued.At == Work ? Queued.Named : nullptr};
  };
  // An event or a host function may tell the other side when it is time.
  if (!F.Events.empty() || any_of(F.Streams, [&](NodeId Id) {
        return Root.Graph[Id].Kind == OperationKind::HostFunction;
      }))
    return std::nullopt;
  if (Published && N.Kind == OperationKind::Signal && !takesTurn(N) &&
      N.Op->has(OperationFlag::Async))
    return Found(RaceKind::ToThread, *Published);

  const bool CallsUnseen = N.Kind == OperationKind::Unknown &&
                           N.Op->Kind == OperationKind::Call &&
                           !N.Op->has(OperationFlag::NamesStream);
  const bool Returns = At == Root.Graph.root().last() && Root.Graph.isOpen();
  for (const DefiniteAccess &Queued : Accesses) {
    auto IsPassed = [&](const Operand &O) {
      return O.Use == Role::Argument &&
             isAmong(Root.Memory.evaluate(N.In, O.Value), Queued);
    };
    if (CallsUnseen &&
        isDownloadTo(Queued, MemoryKind::Pageable | MemoryKind::Pinned) &&
        any_of(N.Op->Operands, IsPassed))
      return Found(RaceKind::ToCallee, Queued);
    if (Returns && isDownloadTo(Queued, MemoryKind::Pageable) &&
        isResult(Queued))
      return Found(RaceKind::ToCaller, Queued);
    if (Returns && isCachedScratch(Queued))
      return Found(RaceKind::ToNextCall, Queued);
    if (returnsToPool(At, Queued))
      return Found(RaceKind::ToPool, Queued);
    if (publishes(At, Queued) && hasPrivateStream())
      Published = &Queued;
  }
  return std::nullopt;
}

} // namespace gsohc
