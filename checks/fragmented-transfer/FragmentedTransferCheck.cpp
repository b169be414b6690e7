//===- FragmentedTransferCheck.cpp - cuda-fragmented-transfer -------------===//

#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"
#include "checks/Planner.h"
#include "checks/fragmented-transfer/GatherFix.h"
#include "checks/fragmented-transfer/MergeFix.h"
#include "checks/fragmented-transfer/StagingFix.h"

using namespace llvm;

namespace gsohc {

/// A piece of this size takes far longer than its call.
static constexpr int64_t LargePiece = 1 << 18;
/// Fewer calls are not worth a rewrite.
static constexpr double MinPieces = 8, MinElements = 32;

static Note noteLoop(const LoopValues &Loop) {
  return {Loop.Body.Source.at(Loop.Body[Loop.Loop.Id].Begin),
          "this loop repeats it"};
}

static bool isCopy(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  return Op.copies() && Op.find(Role::Target) && Op.find(Role::Source) &&
         Op.find(Role::Target)->Size != NoId && Root.Semantics.isTrusted(Id);
}

/// Whether the loop is there to copy, and has nothing to overlap that with.
static bool onlyCopies(const LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  return all_of(Loop.nodes(), [&](NodeId Id) {
    const OperationKind Kind = Root.Graph[Id].Kind;
    return Root.Statuses.isHandler(Id) ||
           ((Kind == OperationKind::Copy || Kind == OperationKind::LastError ||
             isSync(Kind) ||
             (isPlainCode(Kind) && Kind != OperationKind::Allocate)) &&
            !Root.Graph.has(Id, OperationFlag::Parallel) &&
            Root.Graph.weight(Id) < 2 * Root.Graph.weight(Loop.nodes()[0]));
  });
}

/// Whether the loop is all that a timer measures. It then shows what its calls
/// cost.
static bool isTimedAlone(const LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  return all_of(
      ArrayRef{&Node::Predecessors, &Node::Successors}, [&](auto Edges) {
        bool Found = false;
        Root.InFlight.explore(Loop.nodes()[0], Edges, [&](NodeId Id) {
          Found |= Root.Semantics.isTimer(Id);
          return !Found && (Loop.contains(Id) ||
                            !(usesStream(Root.Graph[Id]) ||
                              Root.Graph[Id].Op->allocatesForDevice()));
        });
        return Found;
      });
}

enum class Pieces { Unrelated, Adjacent, Strided, Rows };

static Pieces classify(LoopValues &Loop, NodeId Id) {
  const Operation &Op = *Loop.Graph[Id].Op;
  const Operand &Target = *Op.find(Role::Target),
                *Stream = Op.find(Role::Stream);
  const Formula Size = Loop.Values.of(Id, Target.Size);
  if (Loop.varies(Size) || Size.asConstant() >= LargePiece ||
      (Stream && Loop.varies(Id, Stream->Value)))
    return Pieces::Unrelated;
  unsigned Adjacent = 0, Strided = 0, Scattered = 0;
  for (const Operand *End : {&Target, Op.find(Role::Source)}) {
    const Formula Address = Loop.Values.of(Id, End->Value);
    const std::optional<Polynomial> Stride = Loop.strideOf(Address);
    Adjacent += Stride == Size.Index;
    Strided += Stride && Stride->asConstant().value_or(1) > 0;
    // Pieces on the host can be gathered there.
    const std::optional<HostEnd> OnHost = HostEnd::of(*Loop.Context.Root, Id);
    Scattered += !Stride && OnHost && OnHost->Address == End->Value &&
                 Loop.varies(Formula{Address.Base});
  }
  if (Strided == 2)
    return Adjacent == 2 ? Pieces::Adjacent : Pieces::Strided;
  return Adjacent == 1 && Scattered == 1 ? Pieces::Rows : Pieces::Unrelated;
}

static void reportPieces(FixPlanner &Fixes, LoopValues &Loop) {
  if (!onlyCopies(Loop) || Loop.tripsOf(Loop.Loop).Trips < MinPieces ||
      isTimedAlone(Loop))
    return;
  for (const NodeId Id : Loop.nodes()) {
    const Pieces Found =
        isCopy(*Loop.Context.Root, Id) && isOncePerIteration(Loop, Id)
            ? classify(Loop, Id)
            : Pieces::Unrelated;
    if (Found == Pieces::Unrelated)
      continue;
    Finding Planned{locateIn(Loop, Id),
                    "each iteration pays for a copy of its own, but ",
                    {noteLoop(Loop)}};
    if (Found != Pieces::Adjacent) {
      Planned.Message +=
          Found == Pieces::Strided
              ? "the pieces are evenly spaced; use one 'cudaMemcpy2D'"
              : "the pieces are adjacent on the device; give them "
                "one buffer on the host, and copy that";
      return Fixes.warn(Loop.Body, std::move(Planned));
    }
    Planned.Message +=
        "the pieces are adjacent on both sides; copy them at once";
    std::optional<Objection> Refused =
        planMerge(Fixes, Loop.Body, Loop.Loop.Id, Loop.Context.statementOf(Id),
                  Planned.Edits);
    offer(Fixes, Loop.Body, std::move(Planned), std::move(Refused));
    return;
  }
}

/// Reports the one download of a loop of kernels, if the loop just collects it.
static void reportScalars(FixPlanner &Fixes, LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  if (!isHot(Loop.Body, Loop.Context, Loop.Loop.Id) ||
      repeatsToMeasure(Loop.Body, Loop.Context, Loop.Loop.Id))
    return;
  auto IsCollected = [&](NodeId Id) {
    const std::optional<HostEnd> End = HostEnd::of(Root, Id);
    if (!isCopy(Root, Id) || !End || End->IsUpload || !isTiny(Root, Id) ||
        !isOncePerIteration(Loop, Id))
      return false;
    const ResultUses Uses =
        ResultUses::of(Loop, Id, *Root.Graph[Id].Op->find(Role::Target));
    return !Uses.IsNeededAtOnce && Uses.GoesBack == NoId &&
           (Uses.IsRead || Loop.strideOf(Loop.Values.of(Id, End->Address))
                                   .value_or(Polynomial())
                                   .size() != 0) &&
           (Root.Graph[Id].Op->blocks() || Uses.IsRead);
  };
  const NodeId *Copy = find_if(Loop.nodes(), IsCollected);
  // A wait may be there for the download alone.
  if (Copy == Loop.nodes().end() || stallsAnyway(Loop, [&](NodeId Id) {
        return isSync(Root.Graph[Id].Kind) || IsCollected(Id);
      }))
    return;
  Finding Planned{
      locateIn(Loop, *Copy),
      "the host waits for this small download in every iteration, but only "
      "collects it; gather the values on the device, and download them after "
      "the loop",
      {noteLoop(Loop)}};
  if (Fixes.isOn("Fix") && Loop.tripsOf(Loop.Loop).Trips >= MinElements)
    offerGathering(Fixes, Loop.Body, Loop.Loop.Id,
                   Loop.Context.statementOf(*Copy), std::move(Planned));
  else
    Fixes.warn(Loop.Body, std::move(Planned));
}

static bool isElement(const RootAnalysis &Root, NodeId Id) {
  return hasForm(Root.Graph, Id, CallForm::Element);
}

static void reportElements(FixPlanner &Fixes, LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  // Work of the device may need each element at once, or make it.
  if (Loop.tripsOf(Loop.Loop).Trips < MinElements ||
      any_of(
          Loop.nodes(),
          [&](NodeId Id) {
            return runsDeviceCode(Root.Graph[Id]) && !isElement(Root, Id);
          }))
    return;
  const NodeId *Access = find_if(Loop.nodes(), [&](NodeId Id) {
    return isElement(Root, Id) && isOncePerIteration(Loop, Id) &&
           Loop.varies(statementOf(Root.Graph, Id));
  });
  if (Access == Loop.nodes().end())
    return;
  Finding Planned{locateIn(Loop, *Access),
                  "each access to an element on the device is a blocking copy "
                  "of its own; work on a 'thrust::host_vector', and copy all "
                  "elements at once",
                  {noteLoop(Loop)}};
  if (!Fixes.isOn("Fix"))
    return Fixes.warn(Loop.Body, std::move(Planned));
  std::optional<Objection> Refused =
      planStaging(Fixes, Loop.Body, Loop.Loop.Id, Planned.Edits);
  offer(Fixes, Loop.Body, std::move(Planned), std::move(Refused));
}

static void planFragments(FixPlanner &Fixes) {
  forEachLoopWith(Fixes, isCopy, [&](LoopValues &Loop) {
    reportPieces(Fixes, Loop);
    reportScalars(Fixes, Loop);
  });
  forEachLoopWith(Fixes, isElement,
                  [&](LoopValues &Loop) { reportElements(Fixes, Loop); });
}

CheckPlan describeFragmentedTransfer() {
  return {.Planners = {{Phase::RewriteLoops, planFragments}},
          .Switches = {"Fix"}};
}

} // namespace gsohc
