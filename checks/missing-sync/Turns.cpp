//===- Turns.cpp - Loops that go through several streams ------------------===//

#include "checks/missing-sync/Turns.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "analysis/flow/Loop.h"

using namespace llvm;

namespace gsohc {

static bool mayOrderIterations(const RootAnalysis &Root, NodeId Id) {
  const Node &N = Root.Graph[Id];
  if (N.Kind == OperationKind::Unknown)
    return !Root.InFlight.names().isGetter(Id);
  return is_contained({OperationKind::Signal, OperationKind::WaitEvent,
                       OperationKind::ElapsedTime, OperationKind::SetDevice},
                      N.Kind) ||
         N.Op->blocks() || N.Op->has(OperationFlag::MayBlock) ||
         (usesStream(N) && !Root.InFlight.handles().stream(Id).isChosen());
}

/// The nodes of the loop that runs \p Call in each iteration, provided that
/// nothing orders the iterations.
static SmallVector<NodeId, 0> findUnorderedLoop(const Conditions &Tests,
                                                NodeId Call) {
  const RootAnalysis &Root = Tests.Root;
  const std::optional<Loop> Around = Loop::around(Root.Graph, Call);
  if (!Around || any_of(Tests.of(Call), [&](const Condition *Test) {
        return !Test->EntersLoop && Around->contains(Root.Graph, Test->Branch);
      }))
    return {};
  SmallVector<NodeId, 0> Nodes;
  bool IsOrdered = false;
  Root.InFlight.explore(Call, &Node::Successors, [&](NodeId Id) {
    if (IsOrdered || !Around->contains(Root.Graph, Id) ||
        Root.Statuses.isHandler(Id))
      return false;
    Nodes.push_back(Id);
    IsOrdered = mayOrderIterations(Root, Id);
    return true;
  });
  return !IsOrdered && is_contained(Nodes, Call) ? Nodes
                                                 : SmallVector<NodeId, 0>();
}

SmallVector<NodeId, 0> findTurns(const Conditions &Tests, NodeId Call,
                                 TermId Shared) {
  const RootAnalysis &Root = Tests.Root;
  const LikelyHandle &Stream = Root.InFlight.handles().stream(Call);
  const LikelyNames &Names = Root.InFlight.names();
  if (!Stream.isChosen() || Shared == NoId ||
      (Stream.Objects.size() == 1 && Root.Values.isSingle(Stream.Objects[0])) ||
      Names.changers(Stream.Name).empty())
    return {};
  SmallVector<NodeId, 0> Nodes = findUnorderedLoop(Tests, Call);
  auto Varies = [&](TermId Name) {
    return any_of(Nodes,
                  [&](NodeId Id) { return Names.isChangedBy(Name, Id); });
  };
  if (!Varies(Stream.Name) || Varies(Shared))
    Nodes.clear();
  return Nodes;
}

const Operand *findSharedBuffer(const Conditions &Tests, NodeId Call) {
  const RootAnalysis &Root = Tests.Root;
  const Operation &Op = *Root.Graph[Call].Op;
  const bool IsLibrary =
      Op.Kind == OperationKind::Library && Op.find(Role::Context);
  if (!Op.copies() && Op.Kind != OperationKind::Fill && !IsLibrary)
    return nullptr;
  for (const Operand &O : Op.Operands) {
    // Without a size, a copy picks its part by other arguments.
    if (!accesses(O) ||
        (IsLibrary ? O.Use != Role::DeviceWrites : O.Size == NoId))
      continue;
    const LikelyNames &Names = Root.InFlight.names();
    const TermId Buffer = Names.of(Call, O.Value);
    if (any_of(findTurns(Tests, Call, Buffer), [&](NodeId Id) {
          return usesStream(Root.Graph[Id]) &&
                 any_of(Root.Graph[Id].Op->Operands, [&](const Operand &Other) {
                   return accesses(Other) && writes(Root, Id, Other) &&
                          Names.of(Id, Other.Value) == Buffer;
                 });
        }))
      return &O;
  }
  return nullptr;
}

/// Whether an index that comes round again picks what the name stands for.
static bool rotates(const RootAnalysis &Root, TermId Name) {
  return Root.InFlight.names().anyOnPath(Name, [&](TermId Part) {
    const Value &Element = Root.Values.shape(Part);
    if (Element.Kind != ValueKind::Index)
      return false;
    const Value &Index = Root.Values.shape(Element.Right);
    return Index.Kind == ValueKind::Computed &&
           is_contained({Operator::Remainder, Operator::BitAnd},
                        Operator(Index.Immediate));
  });
}

std::optional<Race> findEarlyReuse(const Conditions &Tests, NodeId Work) {
  const RootAnalysis &Root = Tests.Root;
  const LikelyNames &Names = Root.InFlight.names();
  for (const DefiniteAccess &Queued : findDefiniteAccesses(Root, Work)) {
    if (!rotates(Root, Queued.Start) ||
        !any(kindOf(Root.Memory, Queued.Ranges), HostVisible))
      continue;
    for (const NodeId Id : findUnorderedLoop(Tests, Work)) {
      const Node &N = Root.Graph[Id];
      if (!isKnownHostCode(N.Kind) || N.Rank > Root.Graph[Work].Rank)
        continue;
      // A test may keep a write to the first round. A read is for the others.
      const bool IsUnconditional = all_of(Tests.of(Id), [&](const auto *Test) {
        return Test->EntersLoop || is_contained(Tests.of(Work), Test);
      });
      for (const Operand &Used : N.Op->Operands)
        if (accesses(Used) &&
            (writes(Root, Id, Used) ? IsUnconditional : Queued.Writes) &&
            Root.Values.base(Names.of(Id, Used.Value)) == Queued.Start)
          return Race{
              Id,    writes(Root, Id, Used) ? RaceKind::Write : RaceKind::Read,
              NoId,  NoId,
              &Used, Queued.Named};
    }
  }
  return std::nullopt;
}

} // namespace gsohc
