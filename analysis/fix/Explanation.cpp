//===- Explanation.cpp - Putting an obstacle into words -------------------===//

#include "analysis/fix/BufferName.h"
#include "analysis/fix/OtherBuildName.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

static std::string quote(const Twine &Text) { return ("'" + Text + "'").str(); }

static std::string nameCallee(const InlinedCFG &Graph, NodeId Call) {
  const Definition &Caller = *Graph.instanceOf(Call).Def;
  const Operand *Callee = Graph[Call].Op->find(Role::Callee);
  if (!Callee)
    return Graph[Call].Op->Kind == OperationKind::Call ? "an indirect call"
                                                       : "";
  const Value &Named = Caller.Code.Values[Callee->Value];
  return Named.Kind == ValueKind::Function
             ? quote(Caller.Owner.Symbols[Named.Immediate].Name)
             : "a call through a pointer";
}

/// The buffer that the node shares with the work, in the names of \p In.
static std::string nameSharedBuffer(const RootAnalysis &Root,
                                    const Obstacle &Found, InstanceId In) {
  for (const Operand &Used : Root.Graph[Found.At].Op->Operands) {
    Footprint Touched;
    Touched.add(Root.Memory, Root.Memory.ranges(Found.At, Used),
                /*Writes=*/true);
    if (Found.Why == Cause::ManagedMemory
            ? Touched.touches(MemoryKind::Managed)
            : Found.Origin != NoId &&
                  Touched.conflictsWith(Root.Effects[Found.Origin].Lasting))
      return nameBuffer(Root, Found.At, Used, In);
  }
  return {};
}

static StringRef describeOrigin(const RootAnalysis &Root, NodeId Origin) {
  const Node &N = Root.Graph[Origin];
  if (Origin == Root.Graph.entry())
    return "the callers of this function may have left work";
  if (Root.Semantics.startsUnseenWork(Origin))
    return "this may queue work or change the device, unseen";
  if (Root.Effects[Origin].IsDownload)
    return "this copy may be empty, and then waits for nothing";
  return usesStream(N) ? "the work is queued here"
                       : "the stream or the device may change here";
}

Objection FixPlanner::explain(const RootAnalysis &Root,
                              const Obstacle &Found) const {
  const InlinedCFG &Graph = Root.Graph;
  const Node &N = Graph[Found.At];
  const NodeId Written = Graph.inUserCode(Found.At);
  Objection Told{locate(Root, Found.At), Found.Why};
  if (Found.Origin != NoId)
    Told.Origin = note(Root, Found.Origin, describeOrigin(Root, Found.Origin));

  const bool IsAboutMemory = is_contained(
      {Cause::MemoryInUse, Cause::MemoryFreed, Cause::ManagedMemory},
      Found.Why);
  SmallVector<std::string, 2> Details;
  if (IsAboutMemory)
    Details.push_back(nameSharedBuffer(Root, Found, Graph[Written].In));
  if (N.Kind == OperationKind::Unknown)
    Details.push_back(nameCallee(Graph, Found.At));
  Details.push_back(nameOtherBuild(*this, Root, Found));
  if (N.Op->has(OperationFlag::Inactive)) {
    Told.Doubt = Objection::OtherBuild;
  } else if (N.Op->has(OperationFlag::Annotates)) {
    Told.Doubt = Objection::ProfilerRange;
    Details.emplace_back("the edge of a profiler range");
  } else if (Graph.isOpen() && ((IsAboutMemory && !Linked.ignoresDoubts()) ||
                                Found.Origin == Graph.entry() ||
                                Found.At == Graph.root().last())) {
    Told.Doubt = Objection::UnseenCaller;
    Details.push_back(quote(Graph.root().Def->Name.Name) +
                      " may have unseen callers");
  }
  erase(Details, "");
  Told.Detail = join(Details, "; ");
  return Told;
}

} // namespace gsohc
