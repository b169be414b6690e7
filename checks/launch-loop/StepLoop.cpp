//===- StepLoop.cpp - A loop that only launches kernels -------------------===//

#include "checks/launch-loop/StepLoop.h"
#include "analysis/fix/CommonPath.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

/// From here on, a graph of one step is worth having.
static constexpr int SeveralLaunches = 3;

namespace {

class LoopReader {
public:
  explicit LoopReader(LoopValues &Loop)
      : Loop(Loop), Root(*Loop.Context.Root), Graph(Root.Graph) {}

  std::optional<StepLoop> run();

  /// Why there is no result, if the loop launches anything.
  Obstacle Refused;

private:
  bool isBookkeeping(NodeId Id) const;
  bool fits(NodeId Id) const;
  std::nullopt_t refuse(NodeId At, Cause Why) {
    Refused = {At, Why};
    return std::nullopt;
  }
  NodeId findFlag(ArrayRef<NodeId> Misfits) const;
  bool alternates(const Formula &Pointer);
  void count(NodeId Launch);
  bool addLaunch(NodeId Id);
  void addCopy(NodeId Id);

  LoopValues &Loop;
  const RootAnalysis &Root;
  const InlinedCFG &Graph;
  /// The statements that ask for the last error.
  std::set<StatementInstance> Checks;
  /// For each `if` and `switch`, the one branch whose launches are counted.
  std::map<StatementInstance, StatementInstance> Counted;
  std::map<LoopInstance, TripCount> Trips;
  StepLoop Result;
};

} // namespace

/// Whether the node sets no more than variables, fields and pointers.
bool LoopReader::isBookkeeping(NodeId Id) const {
  const Operation &Op = *Graph[Id].Op;
  return all_of(Op.Operands, [&](const Operand &O) {
    if (!is_contained({Role::Target, Role::Writes, Role::Updates}, O.Use))
      return true;
    const Formula Address = Loop.Values.of(Id, O.Value);
    if (O.Use != Role::Target)
      return all_of(Root.Memory.ranges(Id, O), [&](const Range &R) {
        return Root.Memory[R.Start.Object].In != NoId;
      });
    const Operand *Stored = Op.find(Role::Stored);
    return Address.Index.asConstant() ||
           (Stored && Loop.Values.of(Id, Stored->Value).Base != NoId);
  });
}

bool LoopReader::fits(NodeId Id) const {
  const OperationKind Kind = Graph[Id].Kind;
  if (Root.Statuses.isHandler(Id) || Kind == OperationKind::LastError)
    return true;
  if (isCudaCall(Kind))
    return hasForm(Graph, Id, CallForm::Launch) ||
           Kind == OperationKind::Fill ||
           (Kind == OperationKind::Copy &&
            !Root.Effects[Id].Ordered.touches(HostVisible));
  return (isPlainCode(Kind) && Kind != OperationKind::Allocate &&
          isBookkeeping(Id)) ||
         any_of(statementsAround(Graph, Id),
                [&](StatementInstance S) { return Checks.contains(S); });
}

/// The download that ends the loop, if the nodes only serve that.
NodeId LoopReader::findFlag(ArrayRef<NodeId> Misfits) const {
  // Next to several launches, the host may also add up partial results.
  const bool MayBeLarge = count_if(Loop.nodes(), [&](NodeId Id) {
                            return Graph[Id].Kind == OperationKind::Launch;
                          }) >= SeveralLaunches;
  NodeId Found = NoId;
  for (const NodeId Id : Misfits) {
    const Operation &Op = *Graph[Id].Op;
    if (isSync(Op.Kind))
      continue;
    const std::optional<HostEnd> End = HostEnd::of(Root, Id);
    if (!End || !Op.copies() ||
        !(isTiny(Root, Id) || (MayBeLarge && !End->IsUpload)) ||
        loopsAround(Graph, Id)[0] != Loop.Loop)
      return NoId;
    if (!End->IsUpload && Found == NoId &&
        ResultUses::of(Loop, Id, *Op.find(Role::Target)).EndsLoop)
      Found = Id;
  }
  return Found;
}

bool LoopReader::alternates(const Formula &Pointer) {
  if (Pointer.Base == NoId)
    return false;
  const Atom &Base = Loop.Values[Pointer.Base];
  if (Base.Kind == Atom::Opaque || Base.Nodes.size() > 1)
    if (Loop.carriersOf(Base).empty())
      return Loop.varies(Formula{Pointer.Base});
  return any_of(Loop.carriersOf(Base), [&](NodeId Id) {
    const Operand *Stored = Graph[Id].Op->find(Role::Stored);
    return !Stored || Loop.Values.of(Id, Stored->Value).Base != Pointer.Base;
  });
}

void LoopReader::count(NodeId Launch) {
  const SmallVector<StatementInstance> Around = statementsAround(Graph, Launch);
  double Count = 1;
  for (size_t I = 1; I < Around.size() && Around[I - 1] != Loop.Loop; ++I) {
    const StatementKind Kind = Around[I].text(Graph).Kind;
    if (Kind == StatementKind::Loop) {
      if (!Trips.contains(Around[I]))
        Trips[Around[I]] = Loop.tripsOf(Around[I]);
      Count *= Trips[Around[I]].Trips;
      Result.IsCountExact &= Trips[Around[I]].IsExact;
    } else if (Kind == StatementKind::If || Kind == StatementKind::Switch) {
      // The cases of a switch stand in a block.
      const StatementInstance Branch =
          Around[I - 1 - (Kind == StatementKind::Switch && I > 1)];
      Result.IsCountExact = false;
      if (Counted.try_emplace(Around[I], Branch).first->second != Branch)
        return;
    }
  }
  Result.Count += Count;
}

bool LoopReader::addLaunch(NodeId Id) {
  if (const Operand *Stream = Graph[Id].Op->find(Role::Stream);
      Stream && Loop.varies(Id, Stream->Value))
    return false;
  StepLaunch Launch{Id, detailsOf(Graph, Id)};
  for (const KernelOperand &Operand : Launch.Details->Operands) {
    StepLaunch::Argument &Passed = Launch.Arguments.emplace_back(&Operand);
    if (Operand.Value == NoId)
      continue;
    Passed.Value = Loop.Values.of(Id, Operand.Value);
    const bool IsBuffer = Passed.Value.Base != NoId;
    Passed.Varies = Loop.varies(Id, Operand.Inputs) ||
                    (IsBuffer && Loop.varies(Passed.Value));
    // A record that changes may hold buffers that take turns.
    Passed.Alternates =
        Passed.Varies && IsBuffer &&
        (alternates(Passed.Value) ||
         (!Loop.varies(Passed.Value) && (Operand.Reads || Operand.Writes)));
    Result.WorkVaries |= Passed.Varies;
  }
  Result.ShapeVaries |= Loop.varies(Id, Launch.Details->Value);
  Result.WorkVaries |= Loop.isConditional(Id);
  Result.Launches.push_back(std::move(Launch));
  count(Id);
  return true;
}

void LoopReader::addCopy(NodeId Id) {
  static const KernelOperand Reading{.Reads = true}, Writing{.Writes = true};
  StepLaunch &Copy = Result.Copies.emplace_back(StepLaunch{Id});
  for (const Operand &End : Graph[Id].Op->Operands)
    if (End.Use == Role::Source || End.Use == Role::Target)
      Copy.Arguments.push_back({End.Use == Role::Source ? &Reading : &Writing,
                                Loop.Values.of(Id, End.Value),
                                Loop.varies(Id, End.Value)});
}

std::optional<StepLoop> LoopReader::run() {
  auto IsLaunch = [&](NodeId Id) {
    return Graph[Id].Kind == OperationKind::Launch;
  };
  for (const NodeId Id : Loop.nodes())
    if (Graph[Id].Kind == OperationKind::LastError)
      Checks.insert(statementOf(Graph, Id));
  auto Fits = [&](NodeId Id) { return fits(Id); };
  if (none_of(Loop.nodes(), IsLaunch))
    return std::nullopt;

  SmallVector<NodeId> Steps(Loop.nodes());
  if (!all_of(Steps, Fits)) {
    Steps = findCommonPath(Loop);
    const auto Misfits = to_vector(make_filter_range(Steps, std::not_fn(Fits)));
    if (Misfits.empty()) {
      Result.Pause = *find_if_not(Loop.nodes(), Fits);
    } else {
      Result.Flag = findFlag(Misfits);
      if (Result.Flag == NoId)
        return refuse(Misfits.front(), Cause::LoopDoesMore);
    }
  }
  for (const NodeId Id : Steps) {
    if (IsLaunch(Id) && !addLaunch(Id))
      return refuse(Id, Cause::HostSteers);
    if (Graph[Id].Op->copies() && fits(Id))
      addCopy(Id);
  }
  if (Result.Launches.empty() ||
      (Result.Flag != NoId && (Result.ShapeVaries || Trips.size() > 1)))
    return refuse(Loop.nodes().front(), Cause::HostSteers);

  Result.HasFewPasses = Trips.size() == 1 && Trips[Loop.Loop].IsLogarithmic;

  bool Breaks = false;
  for (const NodeId Id : Loop.nodes()) {
    const Node &N = Graph[Id];
    if (N.Kind != OperationKind::Jump || N.In != Loop.Loop.In ||
        Root.Statuses.isHandler(Id))
      continue;
    const bool Continues = N.Op->Immediate == Loop.Loop.Id + 1;
    Breaks |= N.Op->Immediate == Loop.Loop.Id || N.Op->Immediate == NoId;
    const bool IsConditional = Loop.isConditional(Id);
    Result.WorkVaries |= Continues && IsConditional &&
                         N.Rank < Graph[Result.Launches.back().At].Rank;
    Result.IsCountExact &= !IsConditional;
  }
  // If nothing in the loop can end it, something else does: the device, say.
  if (!Breaks && !Loop.varies(Loop.Loop))
    return refuse(Loop.nodes().front(), Cause::EndlessLoop);
  return std::move(Result);
}

std::optional<StepLoop> readStepLoop(LoopValues &Loop, Obstacle *Refused) {
  LoopReader Reader(Loop);
  std::optional<StepLoop> Steps = Reader.run();
  if (Refused)
    *Refused = Reader.Refused;
  return Steps;
}

bool carriesData(LoopValues &Loop, const StepLoop &Steps) {
  using Use = StepLaunch::Argument;
  std::vector<Use> Uses;
  auto Work = to_vector_of<StepLaunch, 0>(
      concat<const StepLaunch>(Steps.Launches, Steps.Copies));
  sort(Work, [&](const StepLaunch &L, const StepLaunch &R) {
    return Loop.Graph[L.At].Rank < Loop.Graph[R.At].Rank;
  });
  for (const StepLaunch &Launch : Work) {
    append_range(Uses, Launch.Arguments);
    // A kernel's reads do not see its writes for certain.
    std::partition(Uses.end() - Launch.Arguments.size(), Uses.end(),
                   [](const Use &U) { return U.Operand->Reads; });
  }
  auto IsSameBuffer = [&](const Use &A, const Use &B) {
    return A.Operand->Global == B.Operand->Global &&
           Loop.Values.bufferOf(A.Value) == Loop.Values.bufferOf(B.Value);
  };
  for (const Use &Reader : Uses) {
    if (!Reader.Operand->Reads)
      continue;
    for (const Use &Writer : Uses) {
      if (!Writer.Operand->Writes)
        continue;
      if (Reader.Alternates && Writer.Alternates)
        return true;
      if (!IsSameBuffer(Reader, Writer))
        continue;
      const bool IsSame = Reader.Value == Writer.Value;
      if (IsSame && &Writer < &Reader && !Writer.Operand->Reads)
        break;
      if (Reader.Varies ? !IsSame : IsSame || Writer.Varies)
        return true;
    }
  }
  return false;
}

} // namespace gsohc
