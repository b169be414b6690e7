//===- GatherFix.cpp - One download for the numbers of many steps ---------===//

#include "checks/fragmented-transfer/GatherFix.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"
#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {

static constexpr StringRef ClassName = "GatheredDownloads";
static constexpr StringRef ClassText =
    R"(// Collects small downloads on the device, and brings them to the host together.
// If there is no memory for that, it makes them one by one.
class GatheredDownloads {
public:
  GatheredDownloads() {
    if (cudaPeekAtLastError() == cudaSuccess &&
        cudaMalloc(&buffer_, BufferSize) != cudaSuccess) {
      buffer_ = nullptr;
      cudaGetLastError();
    }
  }
  GatheredDownloads(const GatheredDownloads &) = delete;
  ~GatheredDownloads() {
    if (buffer_)
      cudaFree(buffer_);
  }

  cudaError_t add(void *to, const void *from, size_t bytes) {
    if (count_ == MaxPieces || used_ + bytes > BufferSize)
      if (const cudaError_t failure = finish())
        return failure;
    if (!buffer_ || bytes > BufferSize)
      return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
    if (const cudaError_t failure =
            cudaMemcpyAsync(buffer_ + used_, from, bytes, cudaMemcpyDeviceToDevice, 0))
      return failure;
    pieces_[count_++] = {to, used_, bytes};
    used_ += bytes;
    return cudaSuccess;
  }

  // The host has the values only after this.
  cudaError_t finish() {
    char values[BufferSize];
    const cudaError_t result =
        used_ ? cudaMemcpy(values, buffer_, used_, cudaMemcpyDeviceToHost) : cudaSuccess;
    for (size_t at = 0; result == cudaSuccess && at < count_; ++at)
      memcpy(pieces_[at].to, values + pieces_[at].offset, pieces_[at].bytes);
    count_ = used_ = 0;
    return result;
  }

private:
  enum { BufferSize = 4096, MaxPieces = 256 };
  struct Piece {
    void *to;
    size_t offset, bytes;
  };

  char *buffer_ = nullptr;
  Piece pieces_[MaxPieces];
  size_t count_ = 0, used_ = 0;
};
)";

/// Why the loop needs the downloaded bytes, or may end without fetching them.
static std::optional<Obstacle> whyNeededInLoop(const FixPlanner &Fixes,
                                               const SourceFunction &Body,
                                               CallContext Context,
                                               StatementId Loop, NodeId Copy) {
  RootAnalysis &Root = *Context.Root;
  const Operation &Op = *Root.Graph[Copy].Op;
  if (!Root.Effects[Copy].IsDownload || !Root.Effects[Copy].IsNonEmpty ||
      !Root.Semantics.isTrusted(Copy))
    return Obstacle{Copy, Cause::UnclearCopy};
  if (Context.end(Loop) == NoId)
    return Obstacle{Copy, Cause::CheckDependsOnLoop};
  Footprint Target;
  Target.add(Root.Memory, Root.Memory.ranges(Copy, *Op.find(Role::Target)),
             /*Writes=*/true);
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    if (Fixes.ReservedNodes.contains({&Root, Id}))
      return Obstacle{Id, Cause::CrossedByOtherFix};
    if (Id != Copy && Root.Effects[Id].conflictsWith(Target))
      return Obstacle{Id, Cause::SameMemory};
    if (Id == Copy || Root.Statuses.isFatal(Id))
      continue;
    if (std::optional<Obstacle> Barred = Root.Semantics.barrier(Id))
      return Barred;
    if (mayDivert(Context, Id) && (N.Kind != OperationKind::Jump ||
                                   !Body.contains(Loop, N.Op->Immediate)))
      return Obstacle{Id, Cause::LeavesLoop};
    if (N.Op->blocks() && !Root.Effects[Id].IsWork)
      return Obstacle{Id, Cause::StillStalls};
    // Nothing may allocate, or overtake the copy that now stays on the device.
    const bool IsWork = N.Kind == OperationKind::Launch ||
                        N.Kind == OperationKind::Fill || N.Op->copies();
    if (IsWork && Root.Handles.stream(Id).Key != Root.Handles.stream(Copy).Key)
      return Obstacle{Id, Cause::SeveralStreams};
    if (!IsWork && N.Kind != OperationKind::LastError &&
        (callsRuntime(N) || N.Op->allocatesForDevice()))
      return Obstacle{Id, Cause::LoopDoesMore};
  }
  // The last download also waits for the work behind the last copy.
  if (const NodeId Clock =
          Root.Pending.findDisturbedClock(Copy, Context.end(Loop));
      Clock != NoId)
    return Obstacle{Clock, Cause::DisturbsClock};
  if (const NodeId Other = Root.Pending.findOtherCheck(
          Root.Statuses.handling(Copy), Context.end(Loop));
      Other != NoId)
    return Obstacle{Other, Cause::OtherHandler};
  return std::nullopt;
}

static Cause write(FixBuilder &Builder, const SourceFunction &Body,
                   StatementId Loop, Span S, const ApiText &Call) {
  const SourceText &Source = Body.Source;
  const std::string Object = Builder.freshName("gathered");
  const StringRef Arguments = Source.slice(
      {Call.Arguments[0].Whole.Begin, Call.Arguments[2].Whole.End});
  if (Source.hasComment(Call.Whole))
    return Cause::LosesComment;
  return firstOf(
      {Builder.define(Loop, ClassName, ClassText),
       Builder.enclose(
           Loop, {(ClassName + " " + Object + ";").str()},
           Source.replace(Call.Whole, Object + ".add(" + Arguments + ")"),
           /*NeedsIteration=*/false,
           Source.copy(Body.range(S),
                       Source.replace(Call.Whole, Object + ".finish()")))});
}

static std::optional<Objection>
plan(FixPlanner &Fixes, const SourceFunction &Body, StatementId Loop,
     const BlockingSpan &Calls, std::vector<Edit> &Edits) {
  const Location Here = Body.Source.at(Body[Loop].Begin);
  const ApiText *Text = nullptr;
  for (auto [Context, Made] : zip(Body.Contexts, Calls.EffectsByContext)) {
    Text =
        Made.Blocking.size() == 1 ? Context.textOf(Made.Blocking[0]) : nullptr;
    if (!Text || Text->Arguments.size() != 4 ||
        spelledName(Body.Source, *Text) != "cudaMemcpy" ||
        !Body.Source.slice(Text->Arguments[3].Whole).starts_with("cudaMemcpy"))
      return Objection{Here, Cause::NotWrittenOut};
    if (!Made.LastErrors.empty() || Made.Check.Kind == FailureAction::Logged ||
        !writesAreDead(*Context.Root, Made.plumbing(), Context.end(Loop)))
      return Objection{Here, Cause::CheckDependsOnLoop};
    if (const std::optional<Obstacle> Found =
            whyNeededInLoop(Fixes, Body, Context, Loop, Made.Blocking[0]))
      return Fixes.explain(*Context.Root, *Found);
  }
  FixBuilder Builder(Fixes, Body);
  if (const Cause Why =
          firstOf({whyNeeded(Fixes, Body, Calls),
                   isCheckFree(Body, Loop, Calls.Where, Text->Whole)
                       ? Cause::None
                       : Cause::CheckDependsOnLoop,
                   write(Builder, Body, Loop, Calls.Where, *Text)});
      Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

void offerGathering(FixPlanner &Fixes, const SourceFunction &Body,
                    StatementId Loop, StatementId Copy, Finding Planned) {
  Mismatch Failure;
  const std::optional<BlockingSpan> Calls =
      findBlockingSpanFrom(Body, Copy, &Operation::copies, &Failure);
  std::optional<Objection> Refused =
      Calls ? plan(Fixes, Body, Loop, *Calls, Planned.Edits)
            : Objection{Planned.Where, Failure.Why};
  std::optional<WaitRemovalTrial> Trial;
  if (!Refused)
    Refused = Trial.emplace(Fixes, Body, *Calls).bypass([&](size_t Index) {
      const SpanEffects &Made = Calls->EffectsByContext[Index];
      return Substitute{.At = Body.Contexts[Index].end(Loop),
                        .Check = Made.Check,
                        .Deferred = Made.Blocking};
    });
  if (offer(Fixes, Body, std::move(Planned), std::move(Refused)) && Trial)
    Trial->commit();
}

} // namespace gsohc
