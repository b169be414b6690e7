//===- MoveState.cpp - Blocking calls on their way forward ----------------===//

#include "checks/early-sync/MoveState.h"
#include <set>

using namespace llvm;

namespace gsohc {

std::optional<Obstacle>
findStretch(const Context &Ctx, NodeId From, NodeId To,
            function_ref<std::optional<Obstacle>(NodeId)> Check,
            SmallVectorImpl<NodeId> &Stretch) {
  const Graph &G = Ctx.G;
  const StringLiteral Diverges = "control flow parts or joins here";
  if (To == NoId)
    return Obstacle{G[From].Successors.empty() ? From : G[From].Successors[0],
                    Diverges};
  if (To == From)
    return std::nullopt;
  SmallDenseSet<NodeId, 32> Reached;
  std::set<uint32_t> Worklist;
  auto ReachSuccessors = [&](NodeId Id) {
    for (const NodeId Next : G[Id].Successors)
      if (Reached.insert(Next).second)
        Worklist.insert(G[Next].Rank);
  };
  ReachSuccessors(From);
  while (!Worklist.empty()) {
    const NodeId Id = G.order()[Worklist.extract(Worklist.begin()).value()];
    if (Id == From)
      return Obstacle{Stretch.empty() ? From : Stretch.back(), Diverges};
    if (std::optional<Obstacle> Found = Check(Id))
      return Found;
    Stretch.push_back(Id);
    if (Id != To)
      ReachSuccessors(Id);
  }
  if (!Reached.contains(To))
    return Obstacle{To, Diverges};
  for (const NodeId Id : Stretch)
    for (const NodeId Before : G[Id].Predecessors)
      if (Before != From && (Before == To || !Reached.contains(Before)))
        return Obstacle{Id, Diverges};
  return std::nullopt;
}

/// Whether work of any length is likely to be left when the call returns. A
/// library that throws its errors, as Thrust does, has waited to learn of them.
static bool keepsDeviceBusy(const Node &Work) {
  return Work.Kind != OperationKind::RecordEvent &&
         Work.Kind != OperationKind::Fill && !Work.Op->blocks() &&
         !(Work.Op->has(OperationFlag::MayBlock) &&
           Work.Op->has(OperationFlag::MayThrow));
}

void Journey::load(const Makeup &Made, NodeId End) {
  const Context &Ctx = *At.Ctx;
  Position = End;
  if (Base == NoId)
    Base = End;
  append_range(Carried, concat<const NodeId>(Made.Blocking, Made.LastErrors));
  Touched.add(Ctx.E.footprint(Made.Nodes));
  Check = Check.joined(Made.Check);
  Jumps |= Made.Jumps;
  for (const NodeId Id : Made.Blocking) {
    const OperationKind Kind = Ctx.G[Id].Kind;
    Frees |= Kind == OperationKind::Free;
    OnlyFrees &= Kind == OperationKind::Free;
    LeavesWork |= Ctx.E[Id].IsWork;
    Waits |= Kind != OperationKind::Free && !Ctx.E[Id].IsWork;
    for (const auto &[Pending, O] : Ctx.P.arrivals(Id))
      HoldsUpWork |= Pending < FinishedWork && !O.has(Fact::Stalled) &&
                     Ctx.R.stalls(O, Id) && keepsDeviceBusy(Ctx.G[Pending]);
    append_range(Released, Ctx.P.released(Id));
  }
  Guards.push_back(Made.Check);
  owe(Made.LastErrorCheck);
}

void Journey::owe(Handling Later) {
  if (Later && !is_contained(Guards, Later))
    Guards.push_back(Later);
  for (const NodeId Id : Carried)
    if (Later && At.Ctx->G[Id].Kind != OperationKind::LastError)
      append_range(Released, At.Ctx->P.released(Id, Later));
}

bool Journey::isPortableTo(const Body &To) const {
  const Context &Ctx = *At.Ctx;
  return !Jumps && Check.Target == NoId && Check.Kind != Handling::Unclear &&
         !Check.Variant && all_of(Carried, [&](NodeId Id) {
           return all_of(To.Definitions, [&](const Definition *Def) {
             return Def->Owner.HasPerThreadStream ==
                    Ctx.G.instanceOf(Id).Def->Owner.HasPerThreadStream;
           });
         });
}

void Journey::rebind(ObjectId Original, ObjectId Substitute) {
  Footprint Rebound;
  for (const Access &A : Touched)
    if (A.object() != Original)
      Rebound.add(A);
  Rebound.add(At.Ctx->M, Range{{Substitute}}, /*Writes=*/false);
  Touched = std::move(Rebound);
}

std::optional<Obstacle> Journey::deviceHazard(NodeId Id) const {
  const Context &Ctx = *At.Ctx;
  const Node &N = Ctx.G[Id];
  if (Ctx.Err.isFatal(Id))
    return std::nullopt;
  if (Waits && !Check.satisfies(Ctx.Err.handling(Id)))
    return Obstacle{Id, "this call reports the faults that the wait uncovers"};
  switch (N.Kind) {
  case OperationKind::Allocate:
    if (Frees &&
        static_cast<MemoryKind>(N.Op->Immediate) != MemoryKind::Pageable)
      return Obstacle{Id, "this allocation may need the freed memory"};
    [[fallthrough]];
  case OperationKind::Free:
    if (!usesStream(N))
      return std::nullopt;
    break;
  case OperationKind::Copy:
    // A program may count on a download to finish an earlier upload.
    if (N.Op->blocks() && (!LeavesWork || !Ctx.E[Id].Ordered.conflictsWith(
                                              Ctx.E[Id].Ordered, HostVisible)))
      return std::nullopt;
    break;
  case OperationKind::Runtime:
    if (Frees && N.Op->find(Role::Created))
      return Obstacle{Id, "this allocation may need the freed memory"};
    return std::nullopt;
  case OperationKind::CreateStream:
  case OperationKind::CreateEvent:
  case OperationKind::ElapsedTime:
    return std::nullopt;
  default:
    if (N.Kind < OperationKind::Runtime)
      return std::nullopt;
  }
  return Obstacle{Id, "the device is used again here"};
}

std::optional<Obstacle> Journey::hazard(NodeId Id) const {
  const Context &Ctx = *At.Ctx;
  if (W->DeletedNodes.contains({&Ctx, Id}))
    return std::nullopt;
  if (std::optional<Obstacle> Found = Ctx.R.barrier(Id))
    return Found;
  if (Ctx.G[Id].Kind == OperationKind::Exit && !Ctx.R.isAbnormalExit(Id) &&
      !Ctx.Err.isFatal(Id))
    return Obstacle{Id, "the program may end here"};
  if (W->Claimed.contains({&Ctx, Id}))
    return Obstacle{Id, "another fix moves code across this"};
  if (Ctx.E[Id].conflictsWith(Touched))
    return Obstacle{Id, "this depends on the call"};
  // The calls may also fail for reasons of their own.
  if (any_of(Guards, [&](Handling H) { return Ctx.Err.isGuardedBy(H, Id); }))
    return Obstacle{Id,
                    "this would take effect ahead of the check that guards it"};
  for (const auto &[Pending, O] : Released) {
    if (std::optional<Obstacle> Found = Ctx.R.hazard(Pending, O, Id))
      return Found;
    if (std::optional<Obstacle> Found = Ctx.R.timingHazard(O, Base, Id))
      return Found;
  }
  return deviceHazard(Id);
}

std::optional<Obstacle> Journey::advance(NodeId To, const Makeup *Except) {
  const Context &Ctx = *At.Ctx;
  if (Position == NoId)
    return std::nullopt;
  auto IsExcepted = [&](NodeId Id) {
    return Except && is_contained(Except->Nodes, Id);
  };
  SmallVector<NodeId> Stretch;
  if (std::optional<Obstacle> Found = findStretch(
          Ctx, Position, To,
          [&](NodeId Id) { return IsExcepted(Id) ? std::nullopt : hazard(Id); },
          Stretch))
    return Found;
  Position = To;
  append_range(Crossed, Stretch);
  for (const NodeId Id : Stretch) {
    if (IsExcepted(Id) || Ctx.Err.isHandler(Id))
      continue;
    IsStalled |=
        Ctx.G[Id].Op->blocks() && !W->DeletedNodes.contains({&Ctx, Id});
    if (IsStalled)
      break;
    const double Cost = costOf(Ctx.G, Id, Base);
    Work += Cost;
    if (Cost > HeaviestCost)
      std::tie(Heaviest, HeaviestCost) = std::pair(Id, Cost);
  }
  return std::nullopt;
}

void Journey::claim(Workspace &Plans) const {
  for (const NodeId Id : concat<const NodeId>(Carried, Crossed))
    Plans.Claimed.insert({At.Ctx, Id});
}

} // namespace gsohc
