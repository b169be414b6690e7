//===- StagingFix.cpp - A copy on the host for a device vector ------------===//

#include "checks/fragmented-transfer/StagingFix.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopInstance.h"
#include "analysis/fix/LoopNest.h"

using namespace llvm;

namespace gsohc {

/// Whether a callee's node may give a vector other elements, as `swap` does.
static bool mayReseat(CallContext Context, NodeId Id) {
  const RootAnalysis &Root = *Context.Root;
  auto LeadsToDevice = [&](const auto &Cell) {
    return any_of(Cell.second.Places, [&](const Place &P) {
      return any(Root.Memory[P.Object].Kind, MemoryKind::Device);
    });
  };
  return Root.Graph[Id].In != Context.In &&
         any_of(Root.Effects[Id].Host, [&](const Access &A) {
           const Object &Held = Root.Memory[A.object()];
           return A.Writes && (Held.In == NoId || Held.In <= Context.In) &&
                  (A.object() == PointsTo::Unknown ||
                   any_of(Held.Cells, LeadsToDevice));
         });
}

/// Why the node could tell the copies from the vectors, or cut the loop short.
static std::optional<Obstacle> whyInTheWay(CallContext Context, NodeId Id) {
  const RootAnalysis &Root = *Context.Root;
  const Node &N = Root.Graph[Id];
  if (std::optional<Obstacle> Barred = Root.Semantics.barrier(Id))
    return Barred;
  if (mayDivert(Context, Id))
    return Obstacle{Id, Cause::LeavesLoop};
  if (callsRuntime(N) || N.Op->allocatesForDevice() ||
      N.Op->has(OperationFlag::Inactive) || Root.Semantics.isParallel(Id))
    return Obstacle{Id, Cause::LoopDoesMore};
  if (mayReseat(Context, Id))
    return Obstacle{Id, Cause::ObjectChanges};
  return std::nullopt;
}

static std::optional<Obstacle> whyNotStaged(const FixPlanner &Fixes,
                                            const SourceFunction &Body,
                                            CallContext Context,
                                            StatementId Loop) {
  const RootAnalysis &Root = *Context.Root;
  SmallVector<NodeId> Host;
  Footprint Tested;
  uint32_t FirstAccess = NoId;
  bool MayRecover = Root.Graph.isOpen();
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    if (Fixes.ReservedNodes.contains({&Root, Id}))
      return Obstacle{Id, Cause::CrossedByOtherFix};
    if (N.In == Context.In && hasForm(Root.Graph, Id, CallForm::Element)) {
      FirstAccess = std::min(FirstAccess, N.Rank);
      MayRecover |= N.Catcher != NoId;
      continue;
    }
    if (std::optional<Obstacle> Found = whyInTheWay(Context, Id))
      return Found;
    Host.push_back(Id);
    for (const Access &A : Root.Effects[Id].Host)
      if (!A.Writes && Context.statementOf(Id) == Loop)
        Tested.add(A);
  }

  const SmallVector<ObjectId> Lasting = Root.Effects.lastingWrites(Host);
  for (const NodeId Id : Host) {
    if (Context.statementOf(Id) == Loop)
      continue;
    if (Root.Effects[Id].conflictsWith(Tested))
      return Obstacle{Id, Cause::UnclearCounter};
    // A fault is now thrown ahead of the first iteration.
    if (MayRecover && Root.Graph[Id].Rank < FirstAccess &&
        any_of(
            Root.Effects[Id].Host,
            [&](const Access &A) {
              const InstanceId Owner = Root.Memory[A.object()].In;
              return A.Writes && is_contained(Lasting, A.object()) &&
                     (Owner == NoId || Owner <= Context.In);
            }))
      return Obstacle{Id, Cause::AheadOfCheck};
  }
  return std::nullopt;
}

std::optional<Objection> planStaging(const FixPlanner &Fixes,
                                     const SourceFunction &Body,
                                     StatementId Loop,
                                     std::vector<Edit> &Edits) {
  const Location Here = Body.Source.at(Body[Loop].Begin);
  const std::optional<ElementsText> &Text = Body[Loop].Loop->Elements;
  if (!Text || any_of(Body.Definitions, [&](const Definition *Each) {
        const auto &Own = Each->Code.Statements[Loop].Loop->Elements;
        return !Own || Own->Ahead != Text->Ahead || Own->Behind != Text->Behind;
      }))
    return Objection{Here, Cause::UnclearElements};
  for (const CallContext Context : Body.Contexts)
    if (const std::optional<Obstacle> Found =
            whyNotStaged(Fixes, Body, Context, Loop))
      return Fixes.explain(*Context.Root, *Found);

  SmallVector<Edit> Inside;
  for (const Replacement &Change : Text->Changes)
    Inside.push_back(Body.Source.replace(Change.Old, Change.New));
  FixBuilder Builder(Fixes, Body);
  if (const Cause Why = Builder.enclose(Loop, {Text->Ahead}, Inside,
                                        Text->NeedsIteration, {Text->Behind});
      Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

} // namespace gsohc
