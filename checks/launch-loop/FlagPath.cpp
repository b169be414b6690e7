//===- FlagPath.cpp - What the host does between two steps ----------------===//

#include "checks/launch-loop/FlagPath.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

/// The facts do not show a conversion that cuts a wider integer down to this.
static constexpr int64_t MaxFlagSize = 4;

namespace {

class PathReader {
public:
  PathReader(const SourceFunction &Body, CallContext Context, StatementId Loop,
             Span Step, NodeId Download)
      : Body(Body), Context(Context), Root(*Context.Root), Loop(Loop),
        Step(Step), Download(Download) {}

  std::optional<Obstacle> run(FlagPath &Found);

private:
  /// The nodes that run behind the step, for one outcome of the download.
  struct Path {
    SmallVector<NodeId> Nodes;
    bool Repeats = false;
  };

  TermId end(NodeId Copy, Role Use) const {
    return Root.Values.of(Copy, Root.Graph[Copy].Op->find(Use)->Value);
  }
  bool writesFlag(NodeId Id) const {
    return Root.Effects[Id].conflictsWith(Flag);
  }
  std::optional<bool> evaluate(TermId Tested, bool IsSet) const;
  std::optional<Obstacle> follow(bool IsSet, Path &Taken) const;
  bool isReset(NodeId Id, ArrayRef<NodeId> Nodes, bool IsFlagConstant) const;
  std::optional<Obstacle> whyNotSkipped(ArrayRef<NodeId> Nodes,
                                        NodeId &Reset) const;

  const SourceFunction &Body;
  const CallContext Context;
  const RootAnalysis &Root;
  const StatementId Loop;
  const Span Step;
  const NodeId Download;
  int64_t Size = 0;
  /// The variable that the download sets, as if it were read.
  Footprint Flag;
};

} // namespace

std::optional<bool> PathReader::evaluate(TermId Tested, bool IsSet) const {
  if (Tested == NoId)
    return std::nullopt;
  const Value V = Root.Values.shape(Tested);
  if (V.Kind == ValueKind::Load && V.Immediate == Size &&
      V.Left == end(Download, Role::Target))
    return IsSet;
  const std::optional<bool> Inner =
      V.Kind == ValueKind::IsZero ? evaluate(V.Left, IsSet) : std::nullopt;
  return Inner ? std::optional(!*Inner) : std::nullopt;
}

std::optional<Obstacle> PathReader::follow(bool IsSet, Path &Taken) const {
  bool IsDownloaded = false;
  for (NodeId Id = Context.end(Step.Last);;) {
    const Node &N = Root.Graph[Id];
    SmallVector<NodeId, 2> Next = N.Successors;
    erase_if(Next, [&](NodeId To) {
      return Root.Statuses.failedCall(To) != NoId || To == N.Catcher;
    });
    if (const Operand *Tested = N.Op->find(Role::Tested);
        Next.size() == 2 && N.Kind == OperationKind::Branch && Tested &&
        IsDownloaded)
      if (const auto Holds = evaluate(Root.Values.of(Id, Tested->Value), IsSet))
        Next = {Root.Graph.instanceOf(Id).First + N.Op->Targets[!*Holds]};
    if (Next.size() != 1 || is_contained(Taken.Nodes, Next[0]))
      return Obstacle{Id, Cause::HostDecides};
    Id = Next[0];
    // A node between two statements belongs to neither.
    const StatementId In = Context.statementOf(Id);
    Taken.Repeats = Body.contains(Step, In);
    if (Taken.Repeats || Id == Context.end(Loop) ||
        Id == Context.instance().last() ||
        (In != NoId && !Body.contains(Loop, In)))
      return std::nullopt;
    Taken.Nodes.push_back(Id);
    IsDownloaded = Id == Download || (IsDownloaded && !writesFlag(Id));
  }
}

/// Whether the node, one of \p Nodes, gives the flag the same value each time.
bool PathReader::isReset(NodeId Id, ArrayRef<NodeId> Nodes,
                         bool IsFlagConstant) const {
  const std::optional<Transfer> Upload = Transfer::of(Root, Id);
  if (!Upload || !Root.Graph[Id].Op->blocks() ||
      constantSize(Root, Id) != Size ||
      end(Id, Role::Target) != end(Download, Role::Source) ||
      kindOf(Root, Id, Role::Source) != MemoryKind::Pageable)
    return false;
  if (end(Id, Role::Source) == end(Download, Role::Target))
    return IsFlagConstant;
  auto Changes = [&](NodeId Other) {
    return !Root.Statuses.isFatal(Other) &&
           (Upload->writesSource(Other) ||
            Upload->hasOtherArgumentsAfter(Other));
  };
  return none_of(Nodes, Changes) && none_of(Body.nodes(Context, Step), Changes);
}

std::optional<Obstacle> PathReader::whyNotSkipped(ArrayRef<NodeId> Nodes,
                                                  NodeId &Reset) const {
  bool IsDownloaded = false, IsFlagConstant = false;
  SmallVector<NodeId> Rest;
  for (const NodeId Id : Nodes) {
    const Node &N = Root.Graph[Id];
    const Operand *Stored = N.Op->find(Role::Stored);
    if (N.Op->has(OperationFlag::Inactive) || Root.Semantics.isParallel(Id) ||
        Root.Graph.has(Id, OperationFlag::Conditional))
      return Obstacle{Id, Cause::ConditionalCall};
    if (Id == Download) {
      IsDownloaded = true;
    } else if (N.Op->copies()) {
      if (!IsDownloaded || Reset != NoId || !isReset(Id, Nodes, IsFlagConstant))
        return Obstacle{Id, Cause::LoopDoesMore};
      Reset = Id;
    } else if (isSync(N.Kind) || N.Kind == OperationKind::LastError) {
      // The first steps have waited for all other work.
      continue;
    } else if (!isPlainCode(N.Kind) || N.Kind == OperationKind::Allocate ||
               (writesFlag(Id) && Reset != NoId)) {
      return Obstacle{Id, Cause::LoopDoesMore};
    } else if (!writesFlag(Id)) {
      Rest.push_back(Id);
    } else {
      // The last download overwrites whatever the variable has held.
      const Operand *Target = N.Op->find(Role::Target);
      IsFlagConstant =
          Stored && Root.Memory.evaluate(N.In, Stored->Value).asConstant() &&
          end(Id, Role::Target) == end(Download, Role::Target) &&
          Root.Memory.evaluate(N.In, Target->Size).asConstant() == Size;
      if (!IsFlagConstant && !N.Op->find(Role::Released))
        return Obstacle{Id, Cause::SetsVariable};
      Rest.push_back(Id);
    }
  }
  if (!IsDownloaded)
    return Obstacle{Download, Cause::ConditionalCall};
  for (const ObjectId Written : Root.Effects.lastingWrites(Rest))
    for (const NodeId Id : Rest)
      if (Flag.of(Written).empty() &&
          any_of(Root.Effects[Id].Host.of(Written),
                 [](const Access &A) { return A.Writes; }))
        return Obstacle{Id, Cause::LoopDoesMore};
  return std::nullopt;
}

std::optional<Obstacle> PathReader::run(FlagPath &Found) {
  const std::optional<Transfer> Copy = Transfer::of(Root, Download);
  Size = constantSize(Root, Download).value_or(0);
  if (!Copy || !Root.Effects[Download].IsDownload || Size <= 0 ||
      Size > MaxFlagSize || !Root.Semantics.isTrusted(Download) ||
      end(Download, Role::Source) == NoId ||
      end(Download, Role::Target) == NoId ||
      Root.Values.shape(end(Download, Role::Target)).Kind !=
          ValueKind::Variable ||
      Context.end(Step.Last) == NoId)
    return Obstacle{Download, Cause::UnclearCopy};
  const ObjectId Variable =
      Root.Values.shape(end(Download, Role::Target)).Immediate;
  Flag.add(Root.Memory, Range{{Variable, 0, 1}}, /*Writes=*/false);
  for (const NodeId Id : Body.nodes(Context, Loop))
    if (!Root.Statuses.isFatal(Id) && Copy->hasOtherArgumentsAfter(Id))
      return Obstacle{Id, Cause::ArgumentsChange};
  for (const NodeId Id : Body.nodes(Context, Step))
    if (!Root.Effects[Id].Ordered.of(Variable).empty())
      return Obstacle{Id, Cause::SameMemory};

  Path IfZero, IfSet;
  if (std::optional<Obstacle> Unclear = follow(/*IsSet=*/false, IfZero))
    return Unclear;
  if (std::optional<Obstacle> Unclear = follow(/*IsSet=*/true, IfSet))
    return Unclear;
  if (IfZero.Repeats == IfSet.Repeats)
    return Obstacle{Download, Cause::HostDecides};
  Found.RepeatsIfSet = IfSet.Repeats;
  return whyNotSkipped(IfSet.Repeats ? IfSet.Nodes : IfZero.Nodes, Found.Reset);
}

std::optional<Obstacle> readFlagPath(const SourceFunction &Body,
                                     CallContext Context, StatementId Loop,
                                     Span Step, NodeId Download,
                                     FlagPath &Found) {
  return PathReader(Body, Context, Loop, Step, Download).run(Found);
}

} // namespace gsohc
