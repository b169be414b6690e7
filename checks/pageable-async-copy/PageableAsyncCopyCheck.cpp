//===- PageableAsyncCopyCheck.cpp - cuda-pageable-async-copy --------------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/Transfer.h"
#include "analysis/flow/Conditions.h"
#include "checks/Planner.h"

using namespace llvm;

namespace gsohc {

/// The operand of an asynchronous copy that is sure to be pageable, if the
/// other may be on the device.
static const Operand *findPageableEnd(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  if (!Op.copies() || !Op.has(OperationFlag::Async))
    return nullptr;
  for (const auto &[OnHost, Other] : {std::pair(Role::Target, Role::Source),
                                      std::pair(Role::Source, Role::Target)})
    if (kindOf(Root, Id, OnHost) == MemoryKind::Pageable &&
        any(kindOf(Root, Id, Other), ~HostVisible))
      return Op.find(OnHost);
  return nullptr;
}

/// Whether anything could run during the copy: the host's work, or a kernel on
/// another stream, which a caller that passes a stream is likely to have.
static bool losesOverlap(const RootAnalysis &Root, NodeId Copy, bool IsUpload) {
  const Handle &Stream = Root.Handles.stream(Copy);
  // Such uploads set things up. The host only waits for their staging, which
  // costs no more than pinning would.
  const bool StallsHost = !IsUpload || !Stream.isDefault();
  bool Overlaps = !Stream.isDefault() && Root.Handles.isVariable(Stream.Key) &&
                  Root.Graph.isOpen();
  bool MeetsKernel = false, TakesTurns = false;
  double Work = 0;
  Root.InFlight.follow(Copy, [&](NodeId Id, const InFlightState &F) {
    if (runsDeviceCode(Root.Graph[Id])) {
      MeetsKernel = true;
      Overlaps |= !Root.InFlight.mayPrecede(F, Id);
    }
    // A loop goes on to the next of its streams.
    TakesTurns |= Root.Graph[Id].Kind == OperationKind::Compute &&
                  Root.Graph.weight(Copy) > 1 && Stream.Key != NoId &&
                  Root.Values.isChangedBy(Stream.Key, Id);
    if (Root.Effects[Id].Host.conflictsWith(Root.Effects[Copy].Lasting) &&
        !usesStream(Root.Graph[Id]))
      return false;
    if (StallsHost && !isCudaCall(Root.Graph[Id].Kind))
      Work += costOf(Root.Graph, Id, Copy);
    return !Overlaps && !Root.Semantics.isTimer(Id);
  });
  return Overlaps || (TakesTurns && MeetsKernel) || Work >= WorkThreshold * 4;
}

/// Whether all that is queued on the buffer is done before the host uses it.
static bool isSafeToPin(RootAnalysis &Root, ObjectId Buffer) {
  Footprint Whole;
  Whole.add(Root.Memory, Range{{Buffer, 0, 1}}, /*Writes=*/true);
  return !Root.Memory[Buffer].IsEscaped &&
         all_of(Root.InFlight.work(), [&](NodeId Work) {
           const Footprint &InUse = Root.Effects[Work].Lasting;
           return InUse.of(Buffer).empty() ||
                  Root.Pending.findHazard(
                      Work, [&](NodeId At, const OrderingState &O) {
                        const Effect &Here = Root.Effects[At];
                        if (!Here.conflictsWith(Whole) ||
                            !Here.conflictsWith(InUse))
                          return false;
                        return !usesStream(Root.Graph[At]) ||
                               !O.precedes(Root.Handles.stream(At));
                      }) == NoId;
         });
}

/// A use of the buffer by the host that relies on the copy to block, and so
/// would race with it once the buffer is pinned; else NoId.
static NodeId findRelyingUse(RootAnalysis &Root, const Conditions &Tests,
                             NodeId Copy, const Operand &End) {
  Footprint InUse;
  InUse.add(Root.Memory, Root.Memory.ranges(Copy, End),
            End.Use == Role::Target);
  const NodeId Found =
      Root.Pending.findHazard(Copy, [&](NodeId At, const OrderingState &) {
        return !usesStream(Root.Graph[At]) && !Root.Statuses.isHandler(At) &&
               !Root.Graph[At].Op->has(OperationFlag::Inactive) &&
               Root.Effects[At].Host.conflictsWith(InUse);
      });
  if (Found == NoId || Found == Copy)
    return NoId;
  // The proof may have failed only for want of knowing which stream is awaited.
  const SmallVector<const Condition *> Given = Tests.of(Copy);
  auto IsOptional = [&](NodeId Wait) {
    return any_of(Tests.of(Wait), [&](const Condition *Test) {
      return !Test->EntersLoop && !is_contained(Given, Test);
    });
  };
  bool IsUnawaited = false;
  auto Visit = [&](NodeId Id, const InFlightState &) {
    IsUnawaited |= Id == Found || Root.Graph[Id].Kind == OperationKind::Unknown;
    return !IsUnawaited;
  };
  Root.InFlight.follow(Copy, Visit, Credit::Promises, IsOptional);
  return IsUnawaited ? Found : NoId;
}

/// The variable that a statement stores the new buffer in, and does no more.
static StringRef findPointer(const SourceFunction &Body, CallContext Context,
                             StatementId Id, ObjectId Buffer) {
  const RootAnalysis &Root = *Context.Root;
  const Footprint Set =
      liveWrites(Root, Body.nodes(Context, Id), Context.end(Id));
  StringRef Name;
  for (const Access &Written : Set) {
    const Object &Variable = Root.Memory[Written.object()];
    if (Written.object() == Buffer)
      continue;
    if (!Name.empty() || Variable.In != Context.In ||
        Written.Bytes != Range{{Written.object()}, PointerSize} ||
        Variable.Cells.size() != 1 ||
        !is_contained(Variable.Cells.front().second.Places, Place{Buffer}))
      return {};
    Name = Context.code().Variables[Variable.Variable];
  }
  return Name == Function::Unspellable ? StringRef() : Name;
}

/// Registers a buffer that one block of one function allocates and frees.
static std::vector<Edit> pin(const SourceFunction &Body, CallContext Start,
                             ObjectId Allocated) {
  const OperationId Creation =
      Start.Root->Memory[Allocated].Creator - Start.instance().First;
  const ApiText *Text = Start.textOf(Start.instance().First + Creation);
  const StatementId Id = Start.statementOf(Start.instance().First + Creation);
  if (!Text || Text->Size.empty() || Body.Definitions.size() != 1 ||
      !Body.Def.Code.AcceptsCalls || Body[Id].Kind != StatementKind::Simple ||
      !Body.isInBlock(Id))
    return {};

  StringRef Name;
  StatementId Release = NoId;
  for (const CallContext Context : Body.Contexts) {
    RootAnalysis &Root = *Context.Root;
    const ObjectId Buffer =
        Root.Memory.created(Context.instance().First + Creation);
    const auto Releases =
        to_vector(make_filter_range(Root.Graph.order(), [&](NodeId At) {
          return any_of(Root.Memory.evaluate(At, Role::Released).Places,
                        [&](const Place &P) { return P.Object == Buffer; });
        }));
    // A capture does not allow the added calls.
    if (Releases.size() != 1 || Root.Graph[Releases[0]].In != Context.In ||
        Root.Effects.captures().isInside(Releases[0]) ||
        Root.Effects.captures().isInside(Root.Memory[Buffer].Creator) ||
        !isSafeToPin(Root, Buffer))
      return {};
    Release = Context.statementOf(Releases[0]);
    Name = findPointer(Body, Context, Id, Buffer);
    // The variable must still hold the buffer where that is freed.
    const Contents Freed = Root.Memory.evaluate(Releases[0], Role::Released);
    if (Name.empty() || Freed.Places.size() != 1 || Release == NoId ||
        Release <= Id || Body[Release].Kind != StatementKind::Simple ||
        Body[Release].Parent != Body[Id].Parent ||
        Body[Release].Region != Body[Id].Region ||
        !Body.mentions(Release, Name))
      return {};
  }
  if (!hasRuntimeApi(Body))
    return {};
  return {
      Body.Source.insertAfter(
          Body.range(Id),
          {("cudaHostRegister(" + Name + ", " + fillIn(Text->Size, Name) +
            ", cudaHostRegisterDefault);")
               .str()}),
      Body.Source.insertBefore(Body.range(Release),
                               {("cudaHostUnregister(" + Name + ");").str()})};
}

/// Reports the asynchronous copies that block on pageable memory.
static void planPinning(FixPlanner &Fixes, RootAnalysis &Root) {
  std::optional<Conditions> Tests;
  for (const NodeId Id : Root.InFlight.work()) {
    const Operand *End = findPageableEnd(Root, Id);
    const std::optional<CommonCaller> Here =
        End ? CommonCaller::of(Fixes, Root, Id, Id) : std::nullopt;
    if (!Here || isTiny(Root, Id) ||
        !losesOverlap(Root, Id, End->Use == Role::Source))
      continue;
    if (!Tests)
      Tests.emplace(Root);
    const NodeId Use = findRelyingUse(Root, *Tests, Id, *End);
    Finding Planned{Here->locate(Id),
                    End->Use == Role::Target
                        ? "this asynchronous copy blocks the host, because it "
                          "goes to pageable memory; "
                        : "this asynchronous copy is staged by the host, "
                          "because it comes from pageable memory; "};
    Planned.Message += Use == NoId ? "pin that memory to overlap it"
                                   : "pinning it is safe only if a wait comes "
                                     "ahead of the host's next use";
    if (Use != NoId)
      Planned.Notes.push_back(
          Fixes.note(Root, Use, "this would race with the copy"));
    const SmallVector<Range, 2> Ranges = Root.Memory.ranges(Id, *End);
    const ObjectId Buffer = Ranges.front().Start.Object;
    if (const NodeId Creator = Root.Memory[Buffer].Creator; Creator != NoId) {
      Planned.Notes.push_back(
          Fixes.note(Root, Creator, "the memory is allocated here"));
      const SourceFunction *Home =
          Fixes.bodyOf(*Root.Graph.instanceOf(Creator).Def);
      if (Fixes.isOn("Fix") && Home && !Home->isFrozen() && Ranges.size() == 1)
        Planned.Edits = pin(*Home, {&Root, Root.Graph[Creator].In}, Buffer);
    }
    Fixes.warn(Here->Body, std::move(Planned));
  }
}

CheckPlan describePageableAsyncCopy() {
  return {.Planners = {{Phase::PinMemory, planPinning}}, .Switches = {"Fix"}};
}

} // namespace gsohc
