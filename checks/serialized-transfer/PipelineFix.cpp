//===- PipelineFix.cpp - Streams that take turns over chunks --------------===//

#include "checks/serialized-transfer/PipelineFix.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopInstance.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "checks/serialized-transfer/Chunks.h"

using namespace llvm;

namespace gsohc {

static constexpr StringRef ClassName = "ChunkStreams";
static constexpr StringRef ClassText =
    R"(// Streams that take turns, so that copies overlap the kernels of other chunks.
// The default stream stands in for one that cannot be made.
class ChunkStreams {
public:
  explicit ChunkStreams(size_t chunk_bytes) : is_empty_(chunk_bytes == 0) {
    if (is_empty_ || cudaPeekAtLastError() != cudaSuccess ||
        cudaStreamSynchronize(0) != cudaSuccess)
      return;
    for (cudaStream_t &stream : streams_)
      if (cudaStreamCreate(&stream) != cudaSuccess) {
        stream = 0;
        cudaGetLastError();
      }
  }
  ChunkStreams(const ChunkStreams &) = delete;
  ~ChunkStreams() {
    for (cudaStream_t stream : streams_)
      if (stream)
        cudaStreamDestroy(stream);
  }

  cudaStream_t next() { return streams_[turn_++ % 3]; }

  // The host has the results only after this.
  cudaError_t finish() {
    cudaError_t result = cudaSuccess;
    for (cudaStream_t stream : streams_)
      if (!is_empty_ && result == cudaSuccess)
        result = cudaStreamSynchronize(stream);
    return result;
  }

private:
  const bool is_empty_;
  cudaStream_t streams_[3] = {};
  size_t turn_ = 0;
};
)";

namespace {

class Pipeliner {
public:
  Pipeliner(const FixPlanner &Fixes, const SourceFunction &Body,
            StatementId Loop)
      : Fixes(Fixes), Body(Body), Loop(Loop), Builder(Fixes, Body),
        Stream(Builder.freshName("chunk_stream")) {}

  std::optional<Objection> plan(std::vector<Edit> &Edits);

private:
  Cause restream(CallContext Context, NodeId Id);
  std::optional<Obstacle> whyHostIsNeeded(CallContext Context,
                                          ArrayRef<NodeId> Work) const;
  std::optional<Obstacle> whySerial(CallContext Context);
  Cause write();

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId Loop;
  FixBuilder Builder;
  const std::string Stream;
  std::map<Location, Edit> Restreamed;
  /// The download that ends each iteration.
  StatementId Last = NoId;
  const ApiText *LastText = nullptr;
};

} // namespace

static bool isWork(const Node &N) {
  return N.Kind == OperationKind::Launch || N.Op->copies();
}

Cause Pipeliner::restream(CallContext Context, NodeId Id) {
  const RootAnalysis &Root = *Context.Root;
  const ApiText *Text = Context.textOf(Id);
  if (!Text)
    return Cause::NotWrittenOut;
  if (!Root.Semantics.isTrusted(Id))
    return Cause::ConditionalCall;
  Edit Change;
  if (hasForm(Root.Graph, Id, CallForm::Launch)) {
    if (Text->WithStream.empty())
      return Cause::SeveralStreams;
    Change = Body.Source.replace(Text->Slot, fillIn(Text->WithStream, Stream));
  } else {
    if (Text->Arguments.size() != 4 ||
        spelledName(Body.Source, *Text) != "cudaMemcpy")
      return Cause::NotWrittenOut;
    // From pageable memory, nothing overlaps.
    const MemoryKind To = kindOf(Root, Id, Role::Target),
                     From = kindOf(Root, Id, Role::Source);
    if (std::min(To, From) != MemoryKind::Pinned ||
        std::max(To, From) != MemoryKind::Device)
      return Cause::NotPinned;
    Change = makeAsync(Body.Source, *Text, Stream);
  }
  Restreamed[Change.Where] = Change;
  return Cause::None;
}

/// Why the host could tell that the work of earlier iterations is unfinished,
/// or that a fault is reported some iterations later.
std::optional<Obstacle>
Pipeliner::whyHostIsNeeded(CallContext Context, ArrayRef<NodeId> Work) const {
  const RootAnalysis &Root = *Context.Root;
  const FailureAction Check = Root.Statuses.handling(Work.back());
  if (Check && (Check.Kind != FailureAction::Exits || Check.Variant != 0))
    return Obstacle{Work.back(), Cause::CheckDependsOnLoop};
  Footprint Queued;
  for (const NodeId Id : Work)
    Queued.add(Root.Effects[Id].Ordered);
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    if (Fixes.ReservedNodes.contains({&Root, Id}))
      return Obstacle{Id, Cause::CrossedByOtherFix};
    if (!N.Op->copies() && Root.Effects[Id].Host.conflictsWith(Queued))
      return Obstacle{Id, Cause::SameMemory};
    if (Root.Statuses.isFatal(Id) && !callsRuntime(N))
      continue;
    if (std::optional<Obstacle> Barred = Root.Semantics.barrier(Id))
      return Barred;
    if (mayDivert(Context, Id))
      return Obstacle{Id, Cause::LeavesLoop};
    if (isWork(N) || N.Kind == OperationKind::LastError) {
      if (const FailureAction Own = Root.Statuses.handling(Id);
          Own && Own != Check)
        return Obstacle{Id, Cause::CheckedDifferently};
    } else if (!isPlainCode(N.Kind) || N.Kind == OperationKind::Allocate ||
               N.Op->has(OperationFlag::Inactive)) {
      return Obstacle{Id, Cause::LoopDoesMore};
    }
    if (Root.Statuses.isGuardedBy(Check, Id))
      return Obstacle{Id, Cause::GuardedEffect};
  }
  return std::nullopt;
}

std::optional<Obstacle> Pipeliner::whySerial(CallContext Context) {
  const RootAnalysis &Root = *Context.Root;
  SmallVector<NodeId> Work = Body.nodes(Context, Loop);
  if (Work.empty())
    return std::nullopt;
  const NodeId Head = Work.front();
  erase_if(Work, [&](NodeId Id) { return !isWork(Root.Graph[Id]); });
  sort(Work, [&](NodeId L, NodeId R) {
    return Root.Graph[L].Rank < Root.Graph[R].Rank;
  });
  for (const NodeId Id : Work)
    if (const Cause Why = restream(Context, Id); Why != Cause::None)
      return Obstacle{Id, Why};
  // The wait behind the loop stands for that of the last download.
  if (Work.empty() || !Root.Effects[Work.back()].IsDownload)
    return Obstacle{Work.empty() ? Head : Work.back(), Cause::LoopDoesMore};
  const NodeId Download = Work.back();
  const StatementId In = Context.statementOf(Download);
  if (Body[In].Parent != Loop + 1 || (Last != NoId && Last != In) ||
      !runsInEachIteration(Body, Context, Loop, Download))
    return Obstacle{Download, Cause::ConditionalCall};
  Last = In;
  LastText = Context.textOf(Download);

  const std::optional<Induction> Steps = Induction::of(Body, Context, Loop);
  if (!Steps)
    return Obstacle{Head, whyNotCounted(Context, Loop)};
  auto SizeOf = [&](NodeId Copy) {
    return Steps->expand(Copy, Root.Graph[Copy].Op->find(Role::Target)->Size);
  };
  // Empty downloads wait for nothing, so then no copy may need a wait.
  for (const NodeId Id : Work)
    if (Root.Graph[Id].Op->copies() && !Root.Effects[Download].IsNonEmpty &&
        SizeOf(Id) != SizeOf(Download))
      return Obstacle{Download, Cause::UnclearCopy};
  if (std::optional<Obstacle> Found = whyChunksOverlap(Root, *Steps, Work))
    return Found;
  return whyHostIsNeeded(Context, Work);
}

Cause Pipeliner::write() {
  const SourceText &Source = Body.Source;
  Mismatch Failure;
  const std::optional<BlockingSpan> Calls =
      findBlockingSpanFrom(Body, Last, &Operation::copies, &Failure);
  if (!Calls)
    return Failure.Why;
  // The check and the size are written once more, outside the loop.
  const Span S = Calls->Where;
  const TextRange Size = LastText->Arguments[2].Whole;
  if (const Cause Why = whyNeeded(Fixes, Body, *Calls); Why != Cause::None)
    return Why;
  for (auto [Context, Made] : zip(Body.Contexts, Calls->EffectsByContext))
    if (Made.Blocking.size() > 1 || !Made.LastErrors.empty() ||
        !writesAreDead(*Context.Root, Made.plumbing(), Context.end(Loop)))
      return Cause::CheckDependsOnLoop;
  if (!isCheckFree(Body, Loop, S, LastText->Whole))
    return Cause::CheckDependsOnLoop;
  if (usesLoopName(Body, Loop, S, Size))
    return Cause::UsesLoopName;

  const std::string Object = Builder.freshName("streams");
  SmallVector<Edit> Inside{Source.insertBefore(
      Body.range(Loop + 2),
      {"const cudaStream_t " + Stream + " = " + Object + ".next();"})};
  for (const Edit &Change : make_second_range(Restreamed)) {
    // An insertion takes hold of the character behind it.
    Edit &Previous = Inside.back();
    if (Change.Where == Previous.Where) {
      Previous.Text.resize(Previous.Text.size() - Previous.Length);
      Previous = {Change.Where, Change.Length, Previous.Text + Change.Text};
    } else {
      Inside.push_back(Change);
    }
  }
  return firstOf(
      {Builder.define(Loop, ClassName, ClassText),
       Builder.enclose(
           Loop,
           {(ClassName + " " + Object + "(" + Source.slice(Size) + ");").str()},
           Inside, /*NeedsIteration=*/true,
           Source.copy(Body.range(S), Source.replace(LastText->Whole,
                                                     Object + ".finish()")))});
}

std::optional<Objection> Pipeliner::plan(std::vector<Edit> &Edits) {
  const Location Here = Body.Source.at(Body[Loop].Begin);
  for (const CallContext Context : Body.Contexts)
    if (const std::optional<Obstacle> Found = whySerial(Context))
      return Fixes.explain(*Context.Root, *Found);
  // Work that a constant switches off for now would stay on its stream.
  for (const StatementId Id : seq(Loop + 1, Body[Loop].AfterLast))
    if (Body[Id].Kind == StatementKind::Simple &&
        any_of(Body.Contexts, [&](CallContext Context) {
          return !(Body[Id].ApiCalls.empty() && Body[Id].Calls.empty()) &&
                 Context.end(Loop + 1) != NoId &&
                 Body.nodes(Context, Id).empty();
        }))
      return Objection{Body.Source.at(Body[Id].Begin), Cause::ConditionalCall};
  if (const Cause Why = write(); Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

std::optional<Objection> planPipeline(const FixPlanner &Fixes,
                                      const SourceFunction &Body,
                                      StatementId Loop,
                                      std::vector<Edit> &Edits) {
  return Pipeliner(Fixes, Body, Loop).plan(Edits);
}

} // namespace gsohc
