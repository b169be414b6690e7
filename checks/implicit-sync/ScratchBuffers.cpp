//===- ScratchBuffers.cpp - Allocating once for a loop --------------------===//

#include "checks/implicit-sync/ScratchBuffers.h"
#include "analysis/fix/ClockReads.h"
#include "analysis/fix/Jumps.h"
#include "analysis/fix/LoopNest.h"
#include "checks/implicit-sync/BufferCalls.h"

using namespace llvm;

namespace gsohc {
namespace {

struct Scratch : BufferCalls {
  /// The statement of the loop that declares the pointer, or NoId.
  StatementId Declaration = NoId;
  /// Those that declare what its size is computed from.
  SmallVector<StatementId, 1> Sizes;
  std::string Guard;
};

class ScratchPlanner {
public:
  ScratchPlanner(FixPlanner &Fixes, const SourceFunction &Body,
                 StatementId Loop)
      : Fixes(Fixes), Body(Body), Loop(Loop) {}

  void plan();

private:
  std::optional<Scratch> findScratch(StatementId Id) const;
  Cause whyDeclarationIsBound(StatementId Id,
                              ArrayRef<StatementId> Along) const;
  bool isTimedApart(CallContext Context, NodeId Clock,
                    const Scratch &Buffer) const;
  std::optional<Obstacle> whyBound(const Scratch &Buffer, size_t Index) const;
  std::optional<Objection> whyBound(Scratch &Buffer) const;

  FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId Loop;
  std::vector<Scratch> Buffers;
};

} // namespace

std::optional<Scratch> ScratchPlanner::findScratch(StatementId Id) const {
  std::optional<BufferCalls> Calls = BufferCalls::find(Body, Id);
  if (!Calls)
    return std::nullopt;
  Scratch Found{std::move(*Calls)};
  for (StatementId Earlier = Body[Id].Parent + 1; Earlier <= Id;
       Earlier = Body[Earlier].AfterLast)
    if (Body[Earlier].Kind == StatementKind::Simple &&
        Body.usesNamesOf(Found.Release.Where, Earlier))
      Found.Declaration = Earlier;
  for (const StatementId Earlier : reverse(seq(Body[Id].Parent + 1, Id)))
    if (Body[Earlier].Parent == Body[Id].Parent &&
        Body[Earlier].Kind == StatementKind::Simple &&
        Earlier != Found.Declaration &&
        (Body.usesNamesOf(Found.Allocation.Where, Earlier) ||
         any_of(Found.Sizes, [&](StatementId User) {
           return Body.usesNamesOf(User, Earlier);
         })))
      Found.Sizes.push_back(Earlier);
  return Found;
}

Cause ScratchPlanner::whyDeclarationIsBound(StatementId Id,
                                            ArrayRef<StatementId> Along) const {
  const TextRange Scope{Body[Id].Begin, Body[Body[Id].Parent].End};
  for (const StringRef Name : Body[Id].Declares)
    if (Name.empty() || count(Body.Def.Code.Variables, Name) != 1 ||
        isNamedOutside(Body, Body[Id].Parent, Scope, Name))
      return Cause::OtherMeaningOutside;
  Span NewScope(Loop);
  while (Body.next(NewScope.Last) != NoId)
    NewScope.Last = Body.next(NewScope.Last);
  if (isJumpedInto(Body, NewScope))
    return Cause::JumpPastDeclaration;
  if (Body[Id].IsFixed || Body[Id].DeclaresGuard || !Body.filler(Id).empty())
    return Cause::DeclarationStays;
  return LoopNest(Body, Id, Loop).whyTextIsBound(Along);
}

/// Whether a value can be computed even if the loop does not run: it adds and
/// multiplies local variables.
static bool isHarmless(const Function &Code, ValueId Id) {
  const Value &V = Code.Values[Id];
  switch (V.Kind) {
  case ValueKind::Constant:
  case ValueKind::Variable:
    return true;
  case ValueKind::LoadNumber:
  case ValueKind::Offset:
    return isHarmless(Code, V.Left) &&
           Code.Values[V.Left].Kind != ValueKind::LoadNumber;
  case ValueKind::Sum:
  case ValueKind::Product:
    return isHarmless(Code, V.Left) && isHarmless(Code, V.Right);
  default:
    return false;
  }
}

/// Whether an address is that of a variable which the statement declares.
static bool declares(CallContext Context, StatementId Id, ValueId Address) {
  const Function &Code = Context.code();
  return Code.Values[Address].Kind == ValueKind::Variable &&
         is_contained(Code.Statements[Id].Declares,
                      Code.Variables[Code.Values[Address].Immediate]);
}

/// Whether a clock is one end of a measurement that lies wholly between the
/// allocation and the free.
bool ScratchPlanner::isTimedApart(CallContext Context, NodeId Clock,
                                  const Scratch &Buffer) const {
  const InlinedCFG &Graph = Context.Root->Graph;
  for (NodeId Up = Clock;
       Up != NoId && Graph.ancestorIn(Up, Context.In) != NoId;
       Up = Graph.instanceOf(Up).Call) {
    const SourceFunction *Around = Fixes.bodyOf(*Graph.instanceOf(Up).Def);
    const StatementId Id = Graph[Up].Op->Statement;
    const std::optional<ClockRead> Own = Around && Id < Around->size()
                                             ? ClockRead::of(*Around, Id)
                                             : std::nullopt;
    if (!Own)
      continue;
    for (StatementId Other = (*Around)[Id].Parent + 1; Other != NoId;
         Other = Around->next(Other)) {
      const std::optional<ClockRead> Partner =
          Other == Id ? std::nullopt : ClockRead::of(*Around, Other);
      if (!Partner ||
          (Around == &Body && !(Body.contains(Buffer.lifetime(), Id) &&
                                Body.contains(Buffer.lifetime(), Other))))
        continue;
      const ClockRead &Start = Id < Other ? *Own : *Partner,
                      &Stop = Id < Other ? *Partner : *Own;
      if (onlyStarts(*Around, Start, Stop) && onlyStops(*Around, Stop, Start))
        return true;
    }
  }
  return false;
}

std::optional<Obstacle> ScratchPlanner::whyBound(const Scratch &Buffer,
                                                 size_t Index) const {
  const CallContext Context = Body.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  const SpanEffects &Made = Buffer.Allocation.EffectsByContext[Index];
  const NodeId Call = Made.Blocking.front();
  const LoopNest Nest(Body, Buffer.lifetime(), Loop);
  if (Made.Check.Kind == FailureAction::Unclear || Made.Jumps ||
      Buffer.Release.EffectsByContext[Index].Jumps || Context.end(Loop) == NoId)
    return Obstacle{Call, Cause::CheckDependsOnLoop};

  // The statement sets the pointer, and nothing else in the loop may.
  const Footprint Pointer =
      liveWrites(Root, Made.Nodes, Context.end(Buffer.Allocation.Where.Last));
  Footprint Inputs = Made.inputs(Root, Made.Nodes, Pointer);
  if (Inputs.conflictsWith(Pointer))
    return Obstacle{Call, Cause::DependsOnAllocation};
  const SpanEffects &Release = Buffer.Release.EffectsByContext[Index];
  Inputs.add(Release.inputs(Root, Release.plumbing()));
  Footprint Declared = Pointer;
  for (const StatementId Size : Buffer.Sizes) {
    Declared.add(Context.Root->Effects.footprint(Body.nodes(Context, Size)));
    for (const NodeId Id : Body.nodes(Context, Size))
      if (const Operation &Op = *Root.Graph[Id].Op;
          Op.Kind != OperationKind::Compute ||
          Root.Graph.has(Id, OperationFlag::Conditional |
                                 OperationFlag::Parallel) ||
          !all_of(Op.Operands, [&](const Operand &O) {
            return isHarmless(Context.code(), O.Value) &&
                   (O.Use == Role::Reads || O.Use == Role::Stored ||
                    (O.Use == Role::Target &&
                     declares(Context, Size, O.Value)));
          }))
        return Obstacle{Id, Cause::ComputedSize};
  }
  for (Access Written : Declared) {
    Written.Writes = false;
    Inputs.add(Written);
  }

  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    const StatementId In = Context.statementOf(Id);
    if (Root.Statuses.isFatal(Id) ||
        Body.contains(Buffer.Allocation.Where, In) ||
        is_contained(Buffer.Sizes, In))
      continue;
    const bool StaysInLoop =
        N.Kind == OperationKind::Jump && N.Op->Immediate != NoId;
    const bool IsWithin = Body.contains(Buffer.lifetime(), In);
    const bool IsOwnTimer = N.Kind == OperationKind::Clock && IsWithin &&
                            isTimedApart(Context, Id, Buffer);
    if ((Root.Semantics.barrier(Id) && !IsOwnTimer) ||
        N.Kind == OperationKind::ResetDevice ||
        (mayDivert(Context, Id) &&
         !(StaysInLoop && (Nest.runs(Side::Behind, Context, Id) ||
                           Body.contains(Buffer.lifetime(), N.Op->Immediate)))))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::LeavesLoop});
    if (Root.Semantics.isTimer(Id) && !IsWithin)
      return Obstacle{Id, Cause::TimedEvent};
    if (In == Buffer.Declaration) {
      // It may set pointers to null, but only those that leave with it.
      if (N.Kind != OperationKind::Compute || !inputsOf(Root, Id).empty() ||
          (N.Op->find(Role::Stored) &&
           Root.Memory.evaluate(Id, Role::Stored).asConstant() != 0) ||
          any_of(Root.Effects[Id].Host, [&](const Access &Set) {
            return none_of(Buffers, [&](const Scratch &Other) {
              return !Root.Effects
                          .footprint(
                              Other.Allocation.EffectsByContext[Index].Nodes)
                          .of(Set.object())
                          .empty();
            });
          }))
        return Obstacle{Id, Cause::MixedDeclaration};
      continue;
    }
    const bool EndsScope =
        (Buffer.Declaration != NoId || !Buffer.Sizes.empty()) &&
        N.Kind == OperationKind::Compute && N.In == Context.In &&
        N.Op->find(Role::Released) && !IsWithin;
    if (!EndsScope && (Root.Effects[Id].conflictsWith(Inputs) ||
                       (!IsWithin && Root.Effects[Id].conflictsWith(Pointer))))
      return Obstacle{Id, Cause::SizeChanges};
    if (Nest.runs(Side::Ahead, Context, Id) &&
        Root.Statuses.mustPrecede(Made.Check, Id))
      return Obstacle{Id, Cause::AheadOfCheck};
    if ((mayAllocate(N) && Nest.runs(Side::Behind, Context, Id)) ||
        (mayFree(Root, Id) && Nest.runs(Side::Ahead, Context, Id)))
      return Obstacle{Id, Cause::MemoryNeeded};
  }
  return std::nullopt;
}

std::optional<Objection> ScratchPlanner::whyBound(Scratch &Buffer) const {
  const std::optional<std::string> Guard =
      LoopNest(Body, Buffer.lifetime(), Loop).findGuard(Side::Behind);
  const bool Declares = Buffer.Declaration == Buffer.Allocation.Where.First;
  const bool HasPlace = Guard &&
                        LoopExtraction(Body, Loop, Side::Ahead).hasRoom() &&
                        (!Declares || Guard->empty()) &&
                        !Fixes.isEdited(Body, Buffer.Allocation.Where) &&
                        !Fixes.isEdited(Body, Buffer.Release.Where);
  SmallVector<StatementId, 1> Along = Buffer.Sizes;
  if (Buffer.Declaration != NoId)
    Along.push_back(Buffer.Declaration);
  const bool DeclaresOthers =
      !Declares && Body.declaresForLater(Buffer.Allocation.Where);
  if (const Cause Why = firstOf(
          {HasPlace ? Cause::None : Cause::LoopMayNotRun,
           DeclaresOthers ? Cause::DeclaresName : Cause::None,
           isJumpedInto(Body, Loop) ? Cause::JumpIntoLoop : Cause::None,
           whyNeeded(Fixes, Body, Buffer.Release),
           LoopNest(Body, Buffer.Allocation.Where, Loop).whyTextIsBound(Along),
           LoopNest(Body, Buffer.Release.Where, Loop).whyTextIsBound(Along)});
      Why != Cause::None)
    return Objection{Body.Source.at(Body[Loop].Begin), Why};
  for (const StatementId Id : Along)
    if (const Cause Why = Fixes.isEdited(Body, Id)
                              ? Cause::EditedByOtherFix
                              : whyDeclarationIsBound(Id, Along);
        Why != Cause::None)
      return Objection{Body.Source.at(Body[Loop].Begin), Why};
  Buffer.Guard = *Guard;
  for (auto [Index, Context] : enumerate(Body.Contexts)) {
    if (!writesAreDead(*Context.Root,
                       Buffer.Release.EffectsByContext[Index].plumbing(),
                       Context.end(Loop)))
      return Objection{Body.Source.at(Body[Loop].Begin),
                       Cause::CheckDependsOnLoop};
    if (const std::optional<Obstacle> Found = whyBound(Buffer, Index))
      return Fixes.explain(*Context.Root, *Found);
  }
  return std::nullopt;
}

void ScratchPlanner::plan() {
  for (const StatementId Id : seq(Loop + 1, Body[Loop].AfterLast))
    if (std::optional<Scratch> Found = findScratch(Id))
      Buffers.push_back(std::move(*Found));
  auto Refuse = [&](const Scratch &Buffer, const Objection &Reason) {
    for (const BlockingSpan *Calls : {&Buffer.Allocation, &Buffer.Release})
      Fixes.refuse(Body, Calls->Where, "moved out of its loop", Reason);
  };
  // One that stays may keep a declaration that others need.
  for (auto It = Buffers.begin(); It != Buffers.end();)
    if (const std::optional<Objection> Bound = whyBound(*It)) {
      Refuse(*It, *Bound);
      Buffers.erase(It);
      It = Buffers.begin();
    } else {
      ++It;
    }
  if (Buffers.empty())
    return;
  BufferTrial Trial(Fixes, Body);
  for (const Scratch &Buffer : Buffers)
    Trial.add(Buffer);
  if (const std::optional<Objection> Blocked = Trial.bypass(Loop)) {
    for (const Scratch &Buffer : Buffers)
      Refuse(Buffer, *Blocked);
    return;
  }
  Trial.commit();

  Finding Planned{
      Body.Source.at(Body[Buffers.front().Release.Where.First].Begin),
      "this free waits for the device in every iteration; allocate "
      "the buffer once, outside the loop"};
  LoopExtraction Ahead(Body, Loop, Side::Ahead),
      Behind(Body, Loop, Side::Behind);
  for (const Scratch &Buffer : Buffers) {
    Ahead.add(Buffer.Allocation.Where, Buffer.Guard,
              Buffer.Declaration == Buffer.Allocation.Where.First);
    if (Buffer.Declaration != NoId)
      Ahead.add(Buffer.Declaration, "", /*IsDeclaration=*/true);
    for (const StatementId Size : Buffer.Sizes)
      Ahead.add(Size, "", /*IsDeclaration=*/true);
    Behind.add(Buffer.Release.Where, Buffer.Guard);
    Planned.Notes.push_back(
        {Body.Source.at(Body[Buffer.Allocation.Where.First].Begin),
         "this allocation is the same in every iteration"});
  }
  Ahead.addEdits(Planned.Edits);
  Behind.addEdits(Planned.Edits);
  Fixes.warn(Body, std::move(Planned));
}

void planScratchBuffers(FixPlanner &Fixes, const SourceFunction &Body) {
  const SmallVector<StatementId> Loops = findHotLoops(Body);
  for (const StatementId Loop : Loops)
    ScratchPlanner(Fixes, Body, Loop).plan();

  forEachBlockingSpan(
      Fixes, Body, &Operation::allocatesForDevice,
      [&](const BlockingSpan &Calls) {
        const StatementId Id = Calls.Where.First;
        const bool IsHot = any_of(
            Loops, [&](StatementId Loop) { return Body.contains(Loop, Id); });
        if (Fixes.attempts(Body, Id).empty())
          Fixes.refuse(Body, Id, "moved out of a loop",
                       {Body.Source.at(Body[Id].Begin),
                        IsHot ? Cause::NotFreedInBlock : Cause::NotInHotLoop});
        return false;
      });
}

} // namespace gsohc
