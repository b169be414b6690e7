//===- HostSteps.cpp - What the host does with its buffers ----------------===//

#include "checks/missed-parallelization/HostSteps.h"
#include "analysis/fix/Transfer.h"
#include "checks/missed-parallelization/ParallelLoop.h"

using namespace llvm;

namespace gsohc {

/// Nested loops double the list. From this length on, they no longer do.
static constexpr size_t RepetitionLimit = 20000;

namespace {

struct Item {
  HostStep Step;
  /// Outermost last.
  SmallVector<LoopInstance, 2> Loops;

  LoopInstance loopAt(size_t Depth) const {
    return Depth < Loops.size() ? Loops.rbegin()[Depth] : LoopInstance();
  }
};

class StepLister {
public:
  StepLister(FixPlanner &Fixes, RootAnalysis &Root)
      : Fixes(Fixes), Root(Root), Values(Fixes.formulas(Root)) {}

  std::vector<HostStep> run();

private:
  bool addParallelLoop(LoopValues &Loop);
  void listLoop(ArrayRef<Item> Items, size_t Depth);
  void list(ArrayRef<Item> Items, size_t Depth, bool MayBeParallel);

  FixPlanner &Fixes;
  RootAnalysis &Root;
  Formulas &Values;
  std::vector<HostStep> Steps;
};

} // namespace

bool StepLister::addParallelLoop(LoopValues &Loop) {
  const std::optional<ParallelLoop> Found = readParallelLoop(Loop);
  if (!Found || Found->Writes.empty())
    return false;
  auto Add = [&](HostStep::Form Kind, AtomId Buffer) {
    Steps.push_back(
        {Kind, Buffer, Loop.nodes()[0], NoId, Loop.Loop, Found->Iterations});
  };
  for (const AtomId Buffer : Found->Reads)
    Add(HostStep::Read, Buffer);
  for (const AtomId Buffer : Found->Writes)
    Add(is_contained(Found->Reads, Buffer) ? HostStep::Update
                                           : HostStep::Overwrite,
        Buffer);
  return true;
}

void StepLister::listLoop(ArrayRef<Item> Items, size_t Depth) {
  const LoopInstance Own = Items[0].loopAt(Depth);
  const bool Transfers =
      any_of(Items, [](const Item &I) { return I.Step.isTransfer(); });
  if (!Fixes.bodyOf(*Root.Graph.instance(Own.In).Def)->isReadable())
    return list(Items, Depth + 1, /*MayBeParallel=*/false);
  LoopValues Loop(Fixes, {&Root, Own.In}, Own.Id);
  if (!Transfers && addParallelLoop(Loop))
    return;

  const size_t First = Steps.size();
  list(Items, Depth + 1, Transfers || any_of(Loop.nodes(), [&](NodeId Id) {
                           return Root.Graph[Id].Op->copies();
                         }));
  if (!Transfers || Steps.size() > RepetitionLimit)
    return;
  const std::vector<HostStep> Round(Steps.begin() + First, Steps.end());
  // Each round may transfer another part of the buffer.
  for (const HostStep &Each : Round)
    if (Each.isTransfer() && Loop.varies(Each.At, Each.Address))
      Steps.push_back({HostStep::Other, Each.Buffer, Each.At});
  append_range(Steps, Round);
}

void StepLister::list(ArrayRef<Item> Items, size_t Depth, bool MayBeParallel) {
  while (!Items.empty()) {
    const LoopInstance Loop = Items[0].loopAt(Depth);
    const ArrayRef<Item> Run = Items.take_while(
        [&](const Item &I) { return I.loopAt(Depth) == Loop; });
    Items = Items.drop_front(Run.size());
    if (Loop && MayBeParallel)
      listLoop(Run, Depth);
    else
      for (const Item &I : Run)
        Steps.push_back(I.Step);
  }
}

std::vector<HostStep> StepLister::run() {
  const InlinedCFG &Graph = Root.Graph;
  DenseMap<NodeId, HostEnd> Transfers;
  DenseSet<ObjectId> Moved;
  bool HasWay[2] = {};
  for (const NodeId Id : Graph.order())
    if (const std::optional<HostEnd> End = HostEnd::of(Root, Id)) {
      Transfers[Id] = *End;
      HasWay[End->IsUpload] = true;
      for (const Place &P :
           Root.Memory.evaluate(Graph[Id].In, End->Address).Places)
        Moved.insert(P.Object);
    }
  if (!HasWay[0] || !HasWay[1])
    return {};

  std::vector<Item> Items;
  auto Add = [&](HostStep::Form Kind, NodeId Id, ValueId Address) {
    if (const AtomId Buffer = Values.bufferOf(Values.of(Id, Address));
        Buffer != NoId)
      Items.push_back({{Kind, Buffer, Id, Address}, loopsAround(Graph, Id)});
  };
  for (const NodeId Id : Graph.order()) {
    if (Root.Statuses.isHandler(Id) ||
        Graph[Id].Op->has(OperationFlag::Inactive))
      continue;
    if (const auto It = Transfers.find(Id); It != Transfers.end()) {
      Add(It->second.IsUpload ? HostStep::Upload : HostStep::Download, Id,
          It->second.Address);
      continue;
    }
    if (Graph[Id].Kind == OperationKind::Call)
      continue;
    for (const Operand &O : Graph[Id].Op->Operands)
      if (!is_contained({Role::Stored, Role::Tested, Role::Released}, O.Use) &&
          any_of(Root.Memory.evaluate(Graph[Id].In, O.Value).Places,
                 [&](const Place &P) { return Moved.contains(P.Object); }))
        Add(HostStep::Other, Id, O.Value);
  }
  list(Items, 0, /*MayBeParallel=*/true);
  return std::move(Steps);
}

std::vector<HostStep> listHostSteps(FixPlanner &Fixes, RootAnalysis &Root) {
  return StepLister(Fixes, Root).run();
}

} // namespace gsohc
