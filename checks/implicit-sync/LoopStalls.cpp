//===- LoopStalls.cpp - Calls that stall a loop of kernels ----------------===//

#include "checks/implicit-sync/LoopStalls.h"
#include "analysis/fix/BenchmarkLoops.h"
#include "analysis/fix/CommonPath.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"
#include "checks/implicit-sync/PoolFix.h"

using namespace llvm;

namespace gsohc {

static constexpr double DwarfingLaunches = 100;
/// What is assumed of a loop over the parts of a model.
static constexpr double TypicalParts = 16;

namespace {

struct Stall {
  NodeId At;
  /// The allocation that it frees, or else the same node.
  NodeId Start;
  StringRef Message;
};

/// The innermost function that has both ends of a stall and runs kernels. One
/// without kernels only manages memory for its callers, and one in a header may
/// not be shown.
struct Owner {
  const SourceFunction &Body;
  CallContext Context;
  /// As much of it as the loop repeats.
  StatementId Repeated;
};

class StallFinder {
public:
  StallFinder(FixPlanner &Fixes, const SourceFunction &Body,
              CallContext Context, StatementId Loop)
      : Fixes(Fixes), Body(Body), Context(Context), Loop(Loop),
        Root(*Context.Root), Graph(Root.Graph) {}

  void run();

private:
  LoopValues &values() {
    return Values ? *Values : Values.emplace(Fixes, Context, Loop);
  }
  bool isCommon(NodeId Id);
  bool goesThroughParts(LoopInstance Inner, NodeId Work);
  double countRuns(NodeId Work, NodeId Stall);
  NodeId findOwnAllocation(NodeId Free);
  std::optional<Stall> stallAt(NodeId Id);
  Owner ownerOf(NodeId First, NodeId Last) const;
  bool uploadsOtherData();
  bool isDwarfed(const Owner &Blamed, NodeId Stall);
  void report(const Owner &Blamed, const Stall &Found);

  FixPlanner &Fixes;
  const SourceFunction &Body;
  const CallContext Context;
  const StatementId Loop;
  const RootAnalysis &Root;
  const InlinedCFG &Graph;
  /// Most loops need neither.
  std::optional<LoopValues> Values;
  std::optional<DenseSet<NodeId>> Common;
};

} // namespace

/// Whether any iteration may run the node, and not just the first or each k-th.
bool StallFinder::isCommon(NodeId Id) {
  if (runsInAllIterationsOrNone(Body, Context, Loop, Id))
    return true;
  if (!Root.InFlight.isLive(Id) || Root.Statuses.isHandler(Id) ||
      Graph.has(Id, OperationFlag::Conditional))
    return false;
  if (!Common) {
    const SmallVector<NodeId> Path = findCommonPath(values());
    Common.emplace(Path.begin(), Path.end());
  }
  return Common->contains(Id);
}

/// The loop's allocation that a node frees; else NoId.
NodeId StallFinder::findOwnAllocation(NodeId Free) {
  const Contents Freed = Root.Memory.evaluate(Free, Role::Released);
  for (const Place &P : Freed.Places) {
    const NodeId Made = Root.Memory[P.Object].Creator;
    if (Made == NoId || !Graph[Made].Op->allocatesForDevice() ||
        !isInside(Graph, Made, {Context.In, Loop}))
      continue;
    // A buffer that outlives its iteration may only be replaced when it grows.
    if (Graph[Made].Rank < Graph[Free].Rank && Freed.Places.size() == 1
            ? isCommon(Made)
            : runsInAllIterationsOrNone(Body, Context, Loop, Made))
      return Made;
  }
  return NoId;
}

/// A method such as `resize` allocates too, but writes the elements that it
/// finds.
static bool makesContainer(const Function &Code, const Operation &Op) {
  return Op.Kind == OperationKind::Library &&
         static_cast<MemoryKind>(Op.Immediate) == MemoryKind::Device &&
         none_of(Op.Operands, [&](const Operand &O) {
           return O.Use == Role::Updates &&
                  Code.Values[O.Value].Kind == ValueKind::LoadNumber;
         });
}

std::optional<Stall> StallFinder::stallAt(NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  if (Op.has(OperationFlag::Reconfigures) &&
      runsInEachIteration(Body, Context, Loop, Id))
    return Stall{Id, Id,
                 "this sets the cache configuration in every iteration; it "
                 "does not block the host, but a change may make the next "
                 "kernel wait for the last"};
  // A container allocates in its constructor, and frees in its destructor.
  if (makesContainer(Graph.instanceOf(Id).code(), Op) &&
      (hasForm(Graph, Id, CallForm::Container)
           ? isCommon(Id)
           : runsInEachIteration(Body, Context, Loop, Id)))
    return Stall{Id, Id,
                 "this allocates device memory in every iteration, and freeing "
                 "it waits for the device; reuse one buffer"};
  if (hasForm(Graph, Id, CallForm::Query) && isCommon(Id) &&
      any_of(values().nodes(), [&](NodeId Other) {
        return Graph[Other].Kind == OperationKind::Launch;
      }))
    return Stall{Id, Id,
                 "this Thrust call allocates and frees scratch memory in every "
                 "iteration; give its policy a caching allocator, or use CUB "
                 "with one buffer"};
  const NodeId Made = Op.freesAndWaits() && !Root.Statuses.isHandler(Id)
                          ? findOwnAllocation(Id)
                          : NoId;
  if (Made == NoId)
    return std::nullopt;
  return Stall{
      Id, Made,
      Op.Kind == OperationKind::Free
          ? "a device buffer is allocated and freed in every iteration, which "
            "is slow and waits for the device; reuse one buffer, or use "
            "'cudaMallocAsync' and 'cudaFreeAsync'"
          : "a buffer is pinned and freed in every iteration, which is slow "
            "and waits for the device; reuse one buffer"};
}

Owner StallFinder::ownerOf(NodeId First, NodeId Last) const {
  for (NodeId Up = First; Graph[Up].In != Context.In;
       Up = Graph.instanceOf(Up).Call) {
    const CallContext Inner{Context.Root, Graph[Up].In};
    const SourceFunction *Callee = Fixes.bodyOf(*Inner.instance().Def);
    if (Callee && Callee->isReadable() && !Callee->Def.isInHeader() &&
        Graph.ancestorIn(Last, Inner.In) != NoId &&
        !Callee->allNodes(Inner, 0, [&](NodeId Id) {
          return !runsDeviceCode(Graph[Id]) || Id == First;
        }))
      return {*Callee, Inner, 0};
  }
  return {Body, Context, Loop};
}

/// Whether the loop gets to the work by a virtual call, on another object each
/// time.
bool StallFinder::goesThroughParts(LoopInstance Inner, NodeId Work) {
  const NodeId Call = Graph.ancestorIn(Work, Inner.In);
  const Operation &Op = *Graph[Call].Op;
  return virtualMethodOf(Op) != NoId &&
         Fixes.bodyOf(*Graph.instance(Inner.In).Def)->isReadable() &&
         LoopValues(Fixes, {Context.Root, Inner.In}, Inner.Id)
             .varies(Call, Op.find(Role::Argument)->Value);
}

/// How often the work runs for each time that the stall does. Unlike a weight,
/// this knows that the passes of a reduction are few, and so are the layers of
/// a network.
double StallFinder::countRuns(NodeId Work, NodeId Stall) {
  double Runs = 1;
  for (const LoopInstance Around : loopsAround(Graph, Work))
    if (!isInside(Graph, Stall, Around))
      Runs *= goesThroughParts(Around, Work) ? TypicalParts
                                             : values().tripsOf(Around).Trips;
  return Runs;
}

/// Whether the loop works through its input, rather than repeating one run.
bool StallFinder::uploadsOtherData() {
  return any_of(values().nodes(), [&](NodeId Id) {
    const std::optional<HostEnd> End = HostEnd::of(Root, Id);
    if (!End || !End->IsUpload)
      return false;
    const Formula Source = values().Values.of(Id, End->Address);
    return values().varies(Source) &&
           none_of(Root.Memory.evaluate(Graph[Id].In, End->Address).Places,
                   [&](const Place &P) {
                     return values().contains(Root.Memory[P.Object].Creator);
                   });
  });
}

/// Whether the owner has so much else to do that one stall does not matter: it
/// prints, has a loop of kernels, or drains the device to time a run.
bool StallFinder::isDwarfed(const Owner &Blamed, NodeId Stall) {
  const bool IsIdle =
      none_of(Root.Pending.arrivals(Stall), [&](const auto &Arrival) {
        return Arrival.first < FinishedWork &&
               runsDeviceCode(Graph[Arrival.first]) &&
               Body.contains(Loop, Context.statementOf(Arrival.first)) &&
               !Arrival.second.has(Fact::Stalled);
      });
  return !Blamed.Body.allNodes(Blamed.Context, Blamed.Repeated, [&](NodeId Id) {
    if (Graph[Id].Kind == OperationKind::Output)
      return !runsInEachIteration(Body, Context, Loop, Id);
    if (Root.Semantics.isTimer(Id))
      return !IsIdle || uploadsOtherData();
    return !runsDeviceCode(Graph[Id]) ||
           Graph.weight(Id) < DwarfingLaunches * Graph.weight(Stall) ||
           countRuns(Id, Stall) < DwarfingLaunches;
  });
}

void StallFinder::report(const Owner &Blamed, const Stall &Found) {
  // A destructor's call has no text, but the object's declaration has.
  const StatementId Written = Blamed.Context.statementOf(Found.At);
  const NodeId Shown =
      Written != NoId && Blamed.Body[Written].Kind == StatementKind::Simple
          ? Found.At
          : Found.Start;
  Finding Planned{
      Blamed.Body.Source.at(
          Graph[Graph.ancestorIn(Shown, Blamed.Context.In)].Op->Offset),
      Found.Message.str(),
      {{Body.Source.at(Body[Loop].Begin), "this loop stalls"}}};
  if (Graph[Found.At].In != Blamed.Context.In)
    Planned.Notes.push_back(
        Fixes.note(Root, Found.At, "the call is made here"));
  if (Graph[Found.At].Kind == OperationKind::Free && Fixes.isOn("Fix"))
    offerPooling(Fixes, Body, Context, Loop, Found.Start, Blamed.Body,
                 std::move(Planned));
  else
    Fixes.warn(Blamed.Body, std::move(Planned));
}

void StallFinder::run() {
  // One warning is enough for a function, and none if it has a fix.
  SmallPtrSet<const SourceFunction *, 4> Settled;
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    if (Context.statementOf(Id) == NoId)
      continue;
    if (Fixes.ReservedNodes.contains({&Root, Id})) {
      if (Graph[Id].Op->allocatesForDevice() ||
          hasForm(Graph, Id, CallForm::Container))
        Settled.insert(&ownerOf(Id, Id).Body);
    } else if (const std::optional<Stall> Found = stallAt(Id)) {
      const Owner Blamed = ownerOf(Found->Start, Id);
      if (!Settled.contains(&Blamed.Body) && !isDwarfed(Blamed, Id)) {
        Settled.insert(&Blamed.Body);
        report(Blamed, *Found);
      }
    }
  }
}

void planLoopStalls(FixPlanner &Fixes, const SourceFunction &Body) {
  for (const StatementId Loop : Body.UsesDevice.set_bits())
    for (const CallContext Context : Body.Contexts)
      if (Body[Loop].Kind == StatementKind::Loop &&
          isHot(Body, Context, Loop) &&
          !repeatsToMeasure(Body, Context, Loop) &&
          !timesItsAllocations(Body, Context, Loop))
        StallFinder(Fixes, Body, Context, Loop).run();
}

} // namespace gsohc
