//===- PageableAsyncCopyCheck.cpp - cuda-pageable-async-copy --------------===//

#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

/// The operand of an asynchronous copy that is sure to be pageable, if the
/// other may be on the device.
static const Operand *findPageableEnd(const Context &Ctx, NodeId Id) {
  const Operation &Op = *Ctx.G[Id].Op;
  if (!Op.copies() || !Op.has(OperationFlag::Async))
    return nullptr;
  for (const auto &[OnHost, Other] : {std::pair(Role::Target, Role::Source),
                                      std::pair(Role::Source, Role::Target)})
    if (kindOf(Ctx, Id, OnHost) == MemoryKind::Pageable &&
        any(kindOf(Ctx, Id, Other), ~HostVisible))
      return Op.find(OnHost);
  return nullptr;
}

/// Whether anything could run during the copy: the host's work, or a kernel on
/// another stream, which a caller that passes a stream is likely to have.
static bool losesOverlap(const Context &Ctx, NodeId Copy, bool IsUpload) {
  const Handle &Stream = Ctx.H.stream(Copy);
  // Such uploads set things up. The host only waits for their staging, which
  // costs no more than pinning would.
  const bool StallsHost = !IsUpload || !Stream.isDefault();
  bool Overlaps =
      !Stream.isDefault() && Ctx.H.isVariable(Stream.Key) && Ctx.G.isOpen();
  bool MeetsKernel = false, TakesTurns = false;
  double Work = 0;
  Ctx.F.follow(Copy, [&](NodeId Id, const Flight &F) {
    if (runsDeviceCode(Ctx.G[Id])) {
      MeetsKernel = true;
      Overlaps |= !Ctx.F.mayPrecede(F, Id);
    }
    // A loop goes on to the next of its streams.
    TakesTurns |= Ctx.G[Id].Kind == OperationKind::Compute &&
                  Ctx.G.weight(Copy) > 1 && Stream.Key != NoId &&
                  Ctx.T.isChangedBy(Stream.Key, Id);
    if (Ctx.E[Id].Host.conflictsWith(Ctx.E[Copy].Lasting) &&
        !usesStream(Ctx.G[Id]))
      return false;
    if (StallsHost && Ctx.G[Id].Kind < OperationKind::Runtime)
      Work += costOf(Ctx.G, Id, Copy);
    return !Overlaps && !Ctx.R.isTimer(Id);
  });
  return Overlaps || (TakesTurns && MeetsKernel) || Work >= WorkThreshold * 4;
}

/// Whether all that is queued on the buffer is done before the host uses it.
static bool isSafeToPin(Context &Ctx, ObjectId Buffer) {
  Footprint Whole;
  Whole.add(Ctx.M, Range{{Buffer, 0, 1}}, /*Writes=*/true);
  return !Ctx.M[Buffer].IsEscaped && all_of(Ctx.F.work(), [&](NodeId Work) {
    const Footprint &InUse = Ctx.E[Work].Lasting;
    return InUse.of(Buffer).empty() ||
           Ctx.P.findHazard(Work, [&](NodeId At, const Order &O) {
             const Effect &Here = Ctx.E[At];
             if (!Here.conflictsWith(Whole) || !Here.conflictsWith(InUse))
               return false;
             return !usesStream(Ctx.G[At]) || !O.precedes(Ctx.H.stream(At));
           }) == NoId;
  });
}

/// The variable that a statement stores the new buffer in, and does no more.
static StringRef findPointer(const Body &B, Activation A, StatementId Id,
                             ObjectId Buffer) {
  const Context &Ctx = *A.Ctx;
  const Footprint Set = liveWrites(Ctx, B.nodes(A, Id), A.end(Id));
  StringRef Name;
  for (const Access &Written : Set) {
    const Object &Variable = Ctx.M[Written.object()];
    if (Written.object() == Buffer)
      continue;
    if (!Name.empty() || Variable.In != A.In ||
        Written.Bytes != Range{{Written.object()}, PointerSize} ||
        Variable.Cells.size() != 1 ||
        !is_contained(Variable.Cells.front().second.Places, Place{Buffer}))
      return {};
    Name = A.code().Variables[Variable.Variable];
  }
  return Name == Function::Unspellable ? StringRef() : Name;
}

/// Registers a buffer that one block of one function allocates and frees.
static std::vector<Edit> pin(const Body &B, Activation Start,
                             ObjectId Allocated) {
  const OperationId Creation =
      Start.Ctx->M[Allocated].Creator - Start.instance().First;
  const ApiText *Text = Start.textOf(Start.instance().First + Creation);
  const StatementId Id = Start.statementOf(Start.instance().First + Creation);
  if (!Text || Text->Size.empty() || B.Definitions.size() != 1 ||
      !B.Def.Code.AcceptsCalls || B[Id].Kind != StatementKind::Simple ||
      !B.isInBlock(Id))
    return {};

  StringRef Name;
  StatementId Release = NoId;
  for (const Activation A : B.Activations) {
    Context &Ctx = *A.Ctx;
    const ObjectId Buffer = Ctx.M.created(A.instance().First + Creation);
    const auto Releases =
        to_vector(make_filter_range(Ctx.G.order(), [&](NodeId At) {
          return any_of(Ctx.M.evaluate(At, Role::Released).Places,
                        [&](const Place &P) { return P.Object == Buffer; });
        }));
    if (Releases.size() != 1 || Ctx.G[Releases[0]].In != A.In ||
        !isSafeToPin(Ctx, Buffer))
      return {};
    Release = A.statementOf(Releases[0]);
    Name = findPointer(B, A, Id, Buffer);
    // The variable must still hold the buffer where that is freed.
    const Contents Freed = Ctx.M.evaluate(Releases[0], Role::Released);
    if (Name.empty() || Freed.Places.size() != 1 || Release == NoId ||
        Release <= Id || B[Release].Kind != StatementKind::Simple ||
        B[Release].Parent != B[Id].Parent ||
        B[Release].Region != B[Id].Region || !B.mentions(Release, Name))
      return {};
  }
  if (!hasRuntimeApi(B))
    return {};
  return {B.Source.insertAfter(B.range(Id), {("cudaHostRegister(" + Name +
                                              ", " + fillIn(Text->Size, Name) +
                                              ", cudaHostRegisterDefault);")
                                                 .str()}),
          B.Source.insertBefore(B.range(Release),
                                {("cudaHostUnregister(" + Name + ");").str()})};
}

/// Reports the asynchronous copies that block on pageable memory.
static void planPinning(Workspace &W, Context &Ctx) {
  for (const NodeId Id : Ctx.F.work()) {
    const Operand *End = findPageableEnd(Ctx, Id);
    const std::optional<Scene> Here =
        End ? Scene::of(W, Ctx, Id, Id) : std::nullopt;
    if (!Here || isTiny(Ctx, Id) ||
        !losesOverlap(Ctx, Id, End->Use == Role::Source))
      continue;
    Finding Planned{
        Here->locate(Id),
        End->Use == Role::Target
            ? "this asynchronous copy blocks the host, because it goes to "
              "pageable memory; pin that memory to overlap it"
            : "this asynchronous copy is staged by the host, because it comes "
              "from pageable memory; pin that memory to overlap it"};
    const SmallVector<Range, 2> Ranges = Ctx.M.ranges(Id, *End);
    const ObjectId Buffer = Ranges.front().Start.Object;
    if (const NodeId Creator = Ctx.M[Buffer].Creator; Creator != NoId) {
      Planned.Notes.push_back(
          W.explain(Ctx, {Creator, "the memory is allocated here"}));
      const Body *Home = W.bodyOf(*Ctx.G.instanceOf(Creator).Def);
      if (W.isOn("Fix") && Home && Home->Frozen.empty() &&
          Ranges.size() == 1)
        Planned.Edits = pin(*Home, {&Ctx, Ctx.G[Creator].In}, Buffer);
    }
    W.warn(Here->B, std::move(Planned));
  }
}

CheckPlan describePageableAsyncCopy() {
  return {.Planners = {{Phase::PinMemory, planPinning}}, .Switches = {"Fix"}};
}

} // namespace gsohc
