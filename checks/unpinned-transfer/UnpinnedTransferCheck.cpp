//===- UnpinnedTransferCheck.cpp - cuda-unpinned-transfer -----------------===//

#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/CommonPath.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LaunchShape.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"
#include "checks/Planner.h"
#include "checks/unpinned-transfer/PinFix.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gsohc {

static constexpr int64_t LargeSize = 1 << 20;
/// Pinning costs about as much as it saves on a few copies.
static constexpr double MinCopies = 8;
/// A benchmark times fewer kernels in one loop.
static constexpr int ApplicationKernels = 6;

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

namespace {

/// The sizes that the kernels of a loop work with, each by the place that holds
/// it.
struct GridSizes {
  explicit GridSizes(LoopValues &Loop);

  AtomId nameOf(AtomId Size) const { return Values.bufferOf({Size}); }
  void add(const Polynomial &Count, bool IsDivided, unsigned Depth);

  Formulas &Values;
  /// Those that are divided among threads, and those that count blocks.
  DenseSet<AtomId> Items, Blocks;
};

} // namespace

GridSizes::GridSizes(LoopValues &Loop) : Values(Loop.Values) {
  for (const NodeId Id : Loop.nodes())
    if (Loop.Graph[Id].Kind == OperationKind::Launch)
      add(LaunchShape::of(Values, Id).Blocks, /*IsDivided=*/false, 0);
}

void GridSizes::add(const Polynomial &Count, bool IsDivided, unsigned Depth) {
  constexpr int64_t MinThreads = 8;
  constexpr unsigned DepthLimit = 3;
  for (const AtomId Id : Count.symbols()) {
    const Atom &Part = Values[Id];
    if (!IsDivided)
      Blocks.insert(nameOf(Id));
    if (Part.is(Operator::Scale) || Part.is(Operator::ShiftRight) ||
        (Part.is(Operator::Divide) &&
         Part.Right.asConstant().value_or(MinThreads) >= MinThreads)) {
      add(Part.Left.Index, /*IsDivided=*/true, Depth);
      continue;
    }
    if (IsDivided)
      Items.insert(nameOf(Id));
    // A member holds one of the values that are stored in it.
    if (Part.Kind == Atom::Load && Depth < DepthLimit)
      for (const NodeId Writer : Part.Nodes)
        if (const Operand *Stored =
                Writer == NoId
                    ? nullptr
                    : Values.Root.Graph[Writer].Op->find(Role::Stored))
          add(Values.of(Writer, Stored->Value).Index, IsDivided, Depth + 1);
  }
}

/// A size that the input decides is large if it is a volume, or grows with the
/// threads of a kernel of the loop and not just with its blocks.
static bool isLarge(LoopValues &Loop, const GridSizes &Grids,
                    const Formula &Size) {
  constexpr size_t Dimensions = 3;
  if (const std::optional<int64_t> Known = Size.asConstant())
    return *Known >= LargeSize;
  return any_of(Size.Index.products(),
                [](const Polynomial::Product &Factors) {
                  return Factors.size() >= Dimensions;
                }) ||
         (!Loop.varies(Size) && any_of(Size.Index.symbols(), [&](AtomId Id) {
           return Grids.Items.contains(Grids.nameOf(Id)) &&
                  !Grids.Blocks.contains(Grids.nameOf(Id));
         }));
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
/// of its step too, but has many kernels in its callees, or reads the clock
/// there and does not print each time.
static bool reportsTimes(const LoopValues &Loop) {
  const RootAnalysis &Root = *Loop.Context.Root;
  auto IsTimer = [&](NodeId Id) { return Root.Semantics.isTimer(Id); };
  return count_if(Loop.nodes(),
                  [&](NodeId Id) {
                    return Loop.Graph[Id].Kind == OperationKind::Launch &&
                           Loop.Graph[Id].In != Loop.Loop.In;
                  }) < ApplicationKernels &&
         any_of(Loop.nodes(), IsTimer) &&
         any_of(
             Loop.nodes(),
             [&](NodeId Id) {
               return IsTimer(Id)
                          ? Loop.Graph[Id].In == Loop.Loop.In
                          : Loop.Graph[Id].Kind == OperationKind::Output &&
                                runsInEachIteration(Loop.Body, Loop.Context,
                                                    Loop.Loop.Id, Id);
             });
}

/// Those among \p Nodes that keep copying a large pageable buffer, one for each
/// buffer.
static SmallVector<NodeId, 2> findCopies(LoopValues &Loop,
                                         ArrayRef<NodeId> Nodes) {
  const RootAnalysis &Root = *Loop.Context.Root;
  const GridSizes Grids(Loop);
  SmallVector<NodeId, 2> Copies;
  SmallDenseSet<ObjectId, 2> Buffers;
  for (const NodeId Id : Nodes) {
    const Operand *End = findPageableEnd(Root, Id);
    if (!isLarge(Loop, Grids, Loop.Values.of(Id, End->Size)) ||
        !isInUse(Loop, Id, *End))
      continue;
    const ObjectId Buffer = Root.Memory.ranges(Id, *End)[0].Start.Object;
    if (!Loop.contains(Root.Memory[Buffer].Creator) &&
        Buffers.insert(Buffer).second)
      Copies.push_back(Id);
  }
  return Copies;
}

static Finding describe(const LoopValues &Loop, ArrayRef<NodeId> Copies,
                        StringRef HowOften,
                        function_ref<Location(NodeId)> Locate) {
  const RootAnalysis &Root = *Loop.Context.Root;
  auto NameOf = [&](NodeId Id) {
    return HostEnd::of(Root, Id)->name(Root, Id, Loop.Loop.In);
  };
  Finding Planned{Locate(Copies[0]),
                  (NameOf(Copies[0]) + " is large, pageable and copied " +
                   HowOften + ", so the driver stages it each time; pin it")
                      .str(),
                  {{Loop.Body.Source.at(Loop.Body[Loop.Loop.Id].Begin),
                    "this loop repeats the copy"}}};
  for (const NodeId Id : drop_begin(Copies))
    Planned.Notes.push_back({Locate(Id), "the same holds for " + NameOf(Id)});
  return Planned;
}

static void reportRegular(FixPlanner &Fixes, LoopValues &Loop,
                          ArrayRef<NodeId> Copies) {
  Finding Planned = describe(Loop, Copies, "in every iteration",
                             [&](NodeId Id) { return locateIn(Loop, Id); });
  if (!Fixes.isOn("Fix"))
    return Fixes.warn(Loop.Body, std::move(Planned));
  std::optional<Objection> Refused =
      planPins(Fixes, Loop, Copies, Planned.Edits);
  offer(Fixes, Loop.Body, std::move(Planned), std::move(Refused));
}

/// These may be anywhere in an application, so each function gets a warning.
static void reportOccasional(FixPlanner &Fixes, LoopValues &Loop,
                             ArrayRef<NodeId> Copies) {
  MapVector<const SourceFunction *, SmallVector<NodeId, 2>> ByOwner;
  for (const NodeId Id : Copies)
    ByOwner[findOwner(Fixes, Loop, Id).first].push_back(Id);
  for (const auto &[Owner, Own] : ByOwner)
    Fixes.warn(*Owner, describe(Loop, Own, "again and again", [&](NodeId Id) {
      return findOwner(Fixes, Loop, Id).second;
    }));
}

/// Whether each iteration copies another part, so that none travels twice.
static bool movesOn(LoopValues &Loop, NodeId Copy) {
  const Operand &End = *findPageableEnd(*Loop.Context.Root, Copy);
  return Loop.varies(Formula{.Index = Loop.Values.of(Copy, End.Value).Index});
}

static bool isWorthPinningFor(LoopValues &Loop) {
  return isHot(Loop.Body, Loop.Context, Loop.Loop.Id) &&
         Loop.tripsOf(Loop.Loop).Trips >= MinCopies &&
         !repeatsToMeasure(Loop.Body, Loop.Context, Loop.Loop.Id) &&
         !reportsTimes(Loop);
}

/// Reports the large pageable buffers that a loop of kernels keeps copying.
static void planUnpinned(FixPlanner &Fixes) {
  // A copy in each iteration of its own loop is judged by that loop alone.
  DenseSet<std::pair<const RootAnalysis *, NodeId>> Regular;
  forEachLoopWith(Fixes, findPageableEnd, [&](LoopValues &Loop) {
    auto Candidates = to_vector(make_filter_range(Loop.nodes(), [&](NodeId Id) {
      return findPageableEnd(*Loop.Context.Root, Id) &&
             isOncePerIteration(Loop, Id);
    }));
    if (Candidates.empty() || !isHot(Loop.Body, Loop.Context, Loop.Loop.Id))
      return;
    for (const NodeId Id : Candidates)
      Regular.insert({Loop.Context.Root, Id});
    erase_if(Candidates, [&](NodeId Id) {
      const Operand &End = *findPageableEnd(*Loop.Context.Root, Id);
      return Loop.varies(Id, End.Value) || Loop.varies(Id, End.Size);
    });
    if (isWorthPinningFor(Loop))
      if (const auto Copies = findCopies(Loop, Candidates); !Copies.empty())
        reportRegular(Fixes, Loop, Copies);
  });
  auto IsOccasional = [&](const RootAnalysis &Root, NodeId Id) {
    return findPageableEnd(Root, Id) && Root.InFlight.isLive(Id) &&
           !Regular.contains({&Root, Id});
  };
  forEachLoopWith(Fixes, IsOccasional, [&](LoopValues &Loop) {
    if (!isWorthPinningFor(Loop))
      return;
    SmallVector<NodeId> Candidates = findRepeatedPath(Loop);
    erase_if(Candidates, [&](NodeId Id) {
      return !IsOccasional(*Loop.Context.Root, Id) || movesOn(Loop, Id);
    });
    reportOccasional(Fixes, Loop, findCopies(Loop, Candidates));
  });
}

CheckPlan describeUnpinnedTransfer() {
  return {.Planners = {{Phase::PinMemory, planUnpinned}}, .Switches = {"Fix"}};
}

} // namespace gsohc
