//===- UnpinnedTransferCheck.cpp - cuda-unpinned-transfer -----------------===//

#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LaunchShape.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"
#include "checks/Planner.h"
#include "checks/unpinned-transfer/PinFix.h"

using namespace llvm;

namespace gsohc {

static constexpr int64_t LargeSize = 1 << 20;
/// Pinning costs about as much as it saves on a few copies.
static constexpr double MinCopies = 8;

/// The host's end of a blocking copy, if that is sure to be pageable.
static const Operand *findPageableEnd(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  const std::optional<HostEnd> End =
      Op.copies() && Op.blocks() && Root.Semantics.isTrusted(Id)
          ? HostEnd::of(Root, Id)
          : std::nullopt;
  if (!End)
    return nullptr;
  const Role Use = End->IsUpload ? Role::Source : Role::Target;
  return kindOf(Root, Id, Use) == MemoryKind::Pageable &&
                 Op.find(Use)->Size != NoId
             ? Op.find(Use)
             : nullptr;
}

/// Adds the sizes that are divided among the threads of \p Blocks.
static void addSizes(const Formulas &Values, const Polynomial &Blocks,
                     bool IsDivided, DenseSet<AtomId> &Sizes) {
  constexpr int64_t MinThreads = 8;
  for (const AtomId Id : Blocks.symbols()) {
    const Atom &Part = Values[Id];
    if (Part.is(Operator::Scale) || Part.is(Operator::ShiftRight) ||
        (Part.is(Operator::Divide) &&
         Part.Right.asConstant().value_or(MinThreads) >= MinThreads))
      addSizes(Values, Part.Left.Index, /*IsDivided=*/true, Sizes);
    else if (IsDivided)
      Sizes.insert(Id);
  }
}

/// A size that the input decides is large if it grows with the threads of a
/// kernel of the loop, and not just with its blocks.
static bool isLarge(LoopValues &Loop, const Formula &Size) {
  if (const std::optional<int64_t> Known = Size.asConstant())
    return *Known >= LargeSize;
  DenseSet<AtomId> Sizes, Blocks;
  for (const NodeId Id : Loop.nodes())
    if (Loop.Graph[Id].Kind == OperationKind::Launch) {
      const Polynomial Grid = LaunchShape::of(Loop.Values, Id).Blocks;
      addSizes(Loop.Values, Grid, /*IsDivided=*/false, Sizes);
      for (const AtomId Part : Grid.symbols())
        Blocks.insert(Part);
    }
  return !Loop.varies(Size) && any_of(Size.Index.symbols(), [&](AtomId Id) {
    return Sizes.contains(Id) && !Blocks.contains(Id);
  });
}

/// Whether the loop fills what it uploads, or uses what it downloads. If not,
/// the copy is a duplicate, or sets up a benchmark's next run.
static bool isInUse(const LoopValues &Loop, NodeId Copy, const Operand &End) {
  const RootAnalysis &Root = *Loop.Context.Root;
  Footprint Bytes;
  Bytes.add(Root.Memory, Root.Memory.ranges(Copy, End),
            End.Use == Role::Target);
  return any_of(Loop.nodes(), [&](NodeId Id) {
    return Id != Copy && !Root.Statuses.isHandler(Id) &&
           Root.Effects[Id].conflictsWith(Bytes);
  });
}

/// Whether the loop is a series of measurements. An application times the parts
/// of its step too, but in its callees, and does not print each time.
static bool reportsTimes(const LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  auto IsTimer = [&](NodeId Id) { return Root.Semantics.isTimer(Id); };
  return any_of(Loop.nodes(), IsTimer) && any_of(Loop.nodes(), [&](NodeId Id) {
           return IsTimer(Id) ? Loop.Graph[Id].In == Loop.Loop.In
                              : Loop.Graph[Id].Kind == OperationKind::Output &&
                                    runsInEachIteration(Loop.Body, Loop.Context,
                                                        Loop.Loop.Id, Id);
         });
}

static void planLoop(FixPlanner &Fixes, LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  const SourceFunction &Body = Loop.Body;
  if (!isHot(Body, Loop.Context, Loop.Loop.Id) ||
      Loop.tripsOf(Loop.Loop).Trips < MinCopies ||
      repeatsToMeasure(Body, Loop.Context, Loop.Loop.Id) || reportsTimes(Loop))
    return;
  SmallVector<NodeId, 2> Copies;
  SmallDenseSet<ObjectId, 2> Buffers;
  for (const NodeId Id : Loop.nodes()) {
    const Operand *End = findPageableEnd(Root, Id);
    if (!End || !isOncePerIteration(Loop, Id) || Loop.varies(Id, End->Value) ||
        !isLarge(Loop, Loop.Values.of(Id, End->Size)) ||
        !isInUse(Loop, Id, *End))
      continue;
    const ObjectId Buffer = Root.Memory.ranges(Id, *End)[0].Start.Object;
    if (!Loop.contains(Root.Memory[Buffer].Creator) &&
        Buffers.insert(Buffer).second)
      Copies.push_back(Id);
  }
  if (Copies.empty())
    return;

  auto NameOf = [&](NodeId Id) {
    return HostEnd::of(Root, Id)->name(Root, Id, Loop.Loop.In);
  };
  Finding Planned{locateIn(Loop, Copies[0]),
                  NameOf(Copies[0]) +
                      " is large, pageable and copied in every iteration, so "
                      "the driver stages it each time; pin it",
                  {{Body.Source.at(Body[Loop.Loop.Id].Begin),
                    "this loop repeats the copy"}}};
  for (const NodeId Id : drop_begin(Copies))
    Planned.Notes.push_back(
        {locateIn(Loop, Id), "the same holds for " + NameOf(Id)});
  if (!Fixes.isOn("Fix"))
    return Fixes.warn(Body, std::move(Planned));
  std::optional<Objection> Refused =
      planPins(Fixes, Loop, Copies, Planned.Edits);
  offer(Fixes, Body, std::move(Planned), std::move(Refused));
}

/// Reports the large pageable buffers that a loop of kernels keeps copying.
static void planUnpinned(FixPlanner &Fixes) {
  forEachLoopWith(Fixes, findPageableEnd,
                  [&](LoopValues &Loop) { planLoop(Fixes, Loop); });
}

CheckPlan describeUnpinnedTransfer() {
  return {.Planners = {{Phase::PinMemory, planUnpinned}}, .Switches = {"Fix"}};
}

} // namespace gsohc
