//===- PinFix.cpp - Pinned memory for the length of a loop ----------------===//

#include "checks/unpinned-transfer/PinFix.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

static constexpr StringRef ClassName = "ScopedHostPin";
static constexpr StringRef ClassText =
    R"(// Pins host memory while it lives. If that fails, the memory stays pageable.
class ScopedHostPin {
public:
  ScopedHostPin(const void *memory, size_t bytes) {
    if (cudaPeekAtLastError() != cudaSuccess)
      return;
    if (cudaHostRegister(const_cast<void *>(memory), bytes,
                         cudaHostRegisterDefault) == cudaSuccess)
      pinned_ = const_cast<void *>(memory);
    else
      cudaGetLastError();
  }
  ScopedHostPin(const ScopedHostPin &) = delete;
  ~ScopedHostPin() {
    if (pinned_)
      cudaHostUnregister(pinned_);
  }

private:
  void *pinned_ = nullptr;
};
)";

/// Why the bytes of a copy must not be pinned for the whole loop. A copy of a
/// part that is not all pinned would fail, and one that is asynchronous would
/// no longer be over as soon.
static std::optional<Obstacle> whyPageable(const SourceFunction &Body,
                                           CallContext Context,
                                           StatementId Loop,
                                           const SpanEffects &Made, Role Use) {
  const RootAnalysis &Root = *Context.Root;
  const NodeId Copy = Made.Blocking.front();
  const Footprint Inputs = inputsOf(Root, Made.plumbing());
  const Operand &End = *Root.Graph[Copy].Op->find(Use);
  const TermId Address = Root.Values.of(Copy, End.Value),
               Size = Root.Values.of(Copy, End.Size);
  Footprint Whole;
  for (const Range &R : Root.Memory.ranges(Copy, End))
    Whole.add(Root.Memory, Range{{R.Start.Object, 0, 1}}, /*Writes=*/true);
  if (Address == NoId || Size == NoId ||
      kindOf(Root, Copy, Use) != MemoryKind::Pageable)
    return Obstacle{Copy, Cause::UnclearCopy};
  auto IsSame = [&](NodeId Id, Role Other) {
    const Operand *O = Root.Graph[Id].Op->find(Other);
    return O && Root.Values.of(Id, O->Value) == Address &&
           Root.Values.of(Id, O->Size) == Size;
  };
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isFatal(Id))
      continue;
    if (!N.Op->find(Role::Released) && Root.Effects[Id].conflictsWith(Inputs))
      return Obstacle{Id, Cause::ArgumentsChange};
    if (mayChangeDevice(N))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::DeviceChange});
    if (!Root.Effects[Id].conflictsWith(Whole))
      continue;
    if (N.Op->find(Role::Released) || N.Kind == OperationKind::Signal ||
        (callsRuntime(N) &&
         !(N.Op->copies() && N.Op->blocks() &&
           (IsSame(Id, Role::Target) || IsSame(Id, Role::Source)))))
      return Obstacle{Id, Cause::SameMemory};
  }
  return std::nullopt;
}

std::optional<Objection> planPins(const FixPlanner &Fixes,
                                  const LoopValues &Loop,
                                  ArrayRef<NodeId> Copies,
                                  std::vector<Edit> &Edits) {
  const SourceFunction &Body = Loop.Body;
  const StatementId Id = Loop.Loop.Id;
  const Location Here = Body.Source.at(Body[Id].Begin);
  FixBuilder Builder(Fixes, Body);
  Snippet Pins;
  for (const NodeId Copy : Copies) {
    const StatementId In = Loop.Context.statementOf(Copy);
    const ApiText *Text = Loop.Context.textOf(Copy);
    if (!Text || Text->Arguments.size() != 4 || Body.Definitions.size() != 1 ||
        spelledName(Body.Source, *Text) != "cudaMemcpy")
      return Fixes.explain(*Loop.Context.Root, {Copy, Cause::NotWrittenOut});
    // The arguments are now evaluated ahead of the loop too.
    Mismatch Failure;
    const std::optional<BlockingSpan> Calls =
        findBlockingSpanFrom(Body, In, &Operation::copies, &Failure);
    if (const Cause Why =
            Calls ? LoopNest(Body, In, Id).whyTextIsBound() : Failure.Why;
        Why != Cause::None)
      return Objection{Here, Why};
    const bool IsUpload = HostEnd::of(*Loop.Context.Root, Copy)->IsUpload;
    for (auto [Context, Made] : zip(Body.Contexts, Calls->EffectsByContext)) {
      const RootAnalysis &Root = *Context.Root;
      const NodeId Own = Context.instance().First + Text->Call;
      if (Made.Blocking.size() != 1 || Made.Blocking[0] != Own ||
          !runsInEachIteration(Body, Context, Id, Own))
        return Objection{Here, Cause::LoopMayNotRun};
      if (!Root.Effects.lastingWrites(Made.plumbing()).empty())
        return Objection{Here, Cause::SetsVariable};
      if (const auto Found = whyPageable(
              Body, Context, Id, Made, IsUpload ? Role::Source : Role::Target))
        return Fixes.explain(Root, *Found);
    }
    Pins.append({("const " + ClassName + " " + Builder.freshName("pinned") +
                  "(" + Body.Source.slice(Text->Arguments[IsUpload].Whole) +
                  ", " + Body.Source.slice(Text->Arguments[2].Whole) + ");")
                     .str()});
  }
  if (const Cause Why =
          firstOf({Builder.define(Id, ClassName, ClassText),
                   Builder.enclose(Id, Pins, {}, /*NeedsIteration=*/true)});
      Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

} // namespace gsohc
