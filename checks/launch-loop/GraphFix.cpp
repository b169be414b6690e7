//===- GraphFix.cpp - A graph for the launches of an iteration ------------===//

#include "checks/launch-loop/GraphFix.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/FixBuilder.h"

using namespace llvm;

namespace gsohc {

static constexpr StringRef ClassName = "ReplayedLaunches";
static constexpr StringRef ClassText =
    R"(// Repeats the same launches, from a CUDA graph if they can be captured.
class ReplayedLaunches {
public:
  ~ReplayedLaunches() {
    if (graph_)
      cudaGraphExecDestroy(graph_);
  }

  template <typename Launches> void run(cudaStream_t stream, Launches launches) {
    const bool healthy = cudaPeekAtLastError() == cudaSuccess;
    if (healthy && calls_ < 3 && ++calls_ == 3)
      capture(stream, launches);
    if (!healthy || !graph_ || cudaGraphLaunch(graph_, stream) != cudaSuccess)
      launches(stream);
  }

private:
  template <typename Launches> void capture(cudaStream_t stream, Launches launches) {
    cudaStreamCaptureStatus capturing;
    cudaStream_t own = nullptr;
    cudaGraph_t recorded = nullptr;
    if (cudaStreamIsCapturing(stream, &capturing) == cudaSuccess &&
        capturing == cudaStreamCaptureStatusNone &&
        cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) == cudaSuccess &&
        cudaStreamBeginCapture(own, cudaStreamCaptureModeThreadLocal) == cudaSuccess) {
      launches(own);
      if (cudaStreamEndCapture(own, &recorded) != cudaSuccess ||
          cudaPeekAtLastError() != cudaSuccess ||
          cudaGraphInstantiateWithFlags(&graph_, recorded, 0) != cudaSuccess)
        graph_ = nullptr;
    }
    if (recorded)
      cudaGraphDestroy(recorded);
    if (own)
      cudaStreamDestroy(own);
    cudaGetLastError();
  }

  cudaGraphExec_t graph_ = nullptr;
  int calls_ = 0;
};
)";

/// The place of the stream in `<<<...>>>`.
static constexpr size_t StreamArgument = 3;

/// Why a replay would not do all that the statements do.
static std::optional<Obstacle> whyNotRecorded(const SourceFunction &Body,
                                              CallContext Context, Span S,
                                              StringRef Stream) {
  const RootAnalysis &Root = *Context.Root;
  for (const NodeId Id : Body.nodes(Context, S)) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isFatal(Id) && !callsRuntime(N))
      continue;
    if (hasForm(Root.Graph, Id, CallForm::Launch)) {
      const ApiText *Text = Context.textOf(Id);
      if (!Text ||
          (Text->WithStream.empty() &&
           (Text->Stream.empty() || Text->Arguments.size() <= StreamArgument)))
        return Obstacle{Id, Cause::NotWrittenOut};
      if (Text->Stream != Stream)
        return Obstacle{Id, Cause::SeveralStreams};
    } else if (N.Kind == OperationKind::LastError) {
      if (Root.Statuses.handling(Id).Kind != FailureAction::Exits)
        return Obstacle{Id, Cause::CheckDependsOnLoop};
    } else if (!isPlainCode(N.Kind) || N.Kind == OperationKind::Allocate ||
               (N.Kind == OperationKind::Jump && N.In == Context.In) ||
               !Root.Semantics.isTrusted(Id)) {
      return Obstacle{Id, Cause::LoopDoesMore};
    }
  }
  return std::nullopt;
}

/// Why the statements may launch something else in a later iteration.
static std::optional<Obstacle> whyNotInvariant(const SourceFunction &Body,
                                               CallContext Context,
                                               StatementId Loop, Span S) {
  const RootAnalysis &Root = *Context.Root;
  const SmallVector<NodeId> All = Body.nodes(Context, Loop);
  SmallVector<NodeId> Own = Body.nodes(Context, S);
  erase_if(Own, [&](NodeId Id) { return Root.Statuses.isFatal(Id); });
  SmallVector<NodeId> OnHost = Own;
  erase_if(OnHost, [&](NodeId Id) { return usesStream(Root.Graph[Id]); });
  if (!Root.Effects.lastingWrites(OnHost).empty())
    return Obstacle{Own.front(), Cause::SetsVariable};

  const Footprint Inputs = inputsOf(Root, OnHost);
  // Without a wait, the host cannot read what a kernel writes but by a race.
  const bool Waits = any_of(All, [&](NodeId Id) {
    return Root.Graph[Id].Op->blocks() ||
           Root.Graph[Id].Op->has(OperationFlag::MayBlock) ||
           Root.Semantics.startsUnseenWork(Id);
  });
  for (const NodeId Id : All) {
    if (Root.Statuses.isFatal(Id))
      continue;
    if (mayChangeDevice(Root.Graph[Id]))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::DeviceChange});
    // A graph keeps the settings that its kernels had.
    if (Root.Graph[Id].Kind == OperationKind::Runtime ||
        Root.Graph[Id].Kind == OperationKind::Signal)
      return Obstacle{Id, Cause::LoopDoesMore};
    if (Root.Effects[Id].Host.conflictsWith(Inputs) ||
        (Waits && Root.Effects[Id].Ordered.conflictsWith(Inputs, HostVisible)))
      return Obstacle{Id, Cause::ArgumentsChange};
  }
  return std::nullopt;
}

/// The statements of the loop's body from its first launch to its last.
static Span findLaunches(const SourceFunction &Body, CallContext Context,
                         StatementId Loop, const StepLoop &Steps) {
  const StatementId Parent =
      Loop + (Body[Loop + 1].Kind == StatementKind::Block);
  Span Found(NoId, 0);
  for (const StepLaunch &Launch : Steps.Launches) {
    StatementId Id = Context.statementOf(Launch.At);
    while (Id != NoId && Body[Id].Parent != Parent)
      Id = Body[Id].Parent;
    Found = {std::min(Found.First, Id), std::max(Found.Last, Id)};
  }
  return Found;
}

std::optional<Objection> planGraph(const FixPlanner &Fixes,
                                   const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   const StepLoop &Steps,
                                   std::vector<Edit> &Edits) {
  const SourceText &Source = Body.Source;
  const Location Here = Source.at(Body[Loop].Begin);
  const Span S = findLaunches(Body, Context, Loop, Steps);
  const ApiText *First = Context.textOf(Steps.Launches[0].At);
  if (!First || S.Last == NoId)
    return Fixes.explain(*Context.Root,
                         {Steps.Launches[0].At, Cause::NotWrittenOut});
  if (Body.declaresForLater(S) ||
      any_of(seq(S.First, Body[S.Last].AfterLast), [&](StatementId Id) {
        return Body[Id].Kind == StatementKind::Label ||
               any_of(Body[Id].Declares, [&](StringRef Name) {
                 return SourceText("", First->Stream).mentions({0, NoId}, Name);
               });
      }))
    return Objection{Here, Cause::DeclaresName};
  for (const CallContext Each : Body.Contexts) {
    std::optional<Obstacle> Found =
        whyNotRecorded(Body, Each, S, First->Stream);
    if (!Found && !Body.nodes(Each, S).empty())
      Found = whyNotInvariant(Body, Each, Loop, S);
    if (Found)
      return Fixes.explain(*Each.Root, *Found);
  }

  FixBuilder Builder(Fixes, Body);
  const std::string Object = Builder.freshName("launches"),
                    Stream = Builder.freshName("launch_stream");
  // A branch that this context leaves out may hold launches too.
  std::map<uint32_t, Edit> Restreamed;
  for (const Definition *Def : Body.Definitions)
    for (const StatementId Id : seq(S.First, Body[S.Last].AfterLast))
      for (const ApiText &Text : Def->Code.Statements[Id].ApiCalls) {
        if (Def->Code.Operations[Text.Call].Kind != OperationKind::Launch)
          continue;
        if (!Text.WithStream.empty())
          Restreamed[Text.Whole.Begin] =
              Source.replace(Text.Slot, fillIn(Text.WithStream, Stream));
        else if (Text.Arguments.size() > StreamArgument)
          Restreamed[Text.Whole.Begin] =
              Source.replace(Text.Arguments[StreamArgument].Whole, Stream);
      }
  Snippet Call = Source.enclose(
      Object + ".run(" + (First->Stream.empty() ? "0" : First->Stream) +
          ", [&](cudaStream_t " + Stream + ") {",
      Source.copy(Body.range(S), to_vector(make_second_range(Restreamed))),
      Body.range(Loop));
  Call.Text += ");";
  if (const Cause Why = firstOf(
          {Builder.define(Loop, ClassName, ClassText),
           Builder.enclose(Loop, {(ClassName + " " + Object + ";").str()},
                           Source.rewrite(Body.range(S), Call),
                           /*NeedsIteration=*/false)});
      Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

} // namespace gsohc
