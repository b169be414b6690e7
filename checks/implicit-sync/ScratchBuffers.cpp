//===- ScratchBuffers.cpp - Allocating once for a loop --------------------===//

#include "checks/implicit-sync/ScratchBuffers.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ClockReads.h"
#include "analysis/fix/WaitRemovalTrial.h"

using namespace llvm;

namespace gsohc {
namespace {

/// An allocation, and the later statement of its block that frees it.
struct Scratch {
  Stall Allocation, Release;
  /// The statement of the loop that declares the pointer, or NoId.
  StatementId Declaration = NoId;
  /// Those that declare what its size is computed from.
  SmallVector<StatementId, 1> Sizes;
  std::string Guard;

  Span lifetime() const { return {Allocation.Where.First, Release.Where.Last}; }
};

class ScratchPlanner {
public:
  ScratchPlanner(Workspace &W, const Body &B, StatementId Loop)
      : W(W), B(B), Loop(Loop) {}

  void plan();

private:
  std::optional<Scratch> findScratch(StatementId Id) const;
  bool isJumpedInto(Span S) const;
  StringRef whyDeclarationIsBound(StatementId Id,
                                  ArrayRef<StatementId> Along) const;
  bool isTimedApart(Activation A, NodeId Clock, const Scratch &Buffer) const;
  std::optional<Obstacle> whyBound(const Scratch &Buffer, size_t Index) const;
  std::optional<Note> whyBound(Scratch &Buffer) const;
  std::optional<Note> tryRemoval();

  Workspace &W;
  const Body &B;
  const StatementId Loop;
  std::vector<Scratch> Buffers;
};

} // namespace

static bool frees(const Context &Ctx, const Makeup &Release,
                  const Makeup &Allocation) {
  if (Release.Blocking.size() != 1 || Allocation.Blocking.size() != 1)
    return false;
  const Contents Freed = Ctx.M.evaluate(Release.Blocking[0], Role::Released);
  return Freed.Places.size() == 1 && !Freed.IsData &&
         Ctx.M[Freed.Places[0].Object].Creator == Allocation.Blocking[0];
}

std::optional<Scratch> ScratchPlanner::findScratch(StatementId Id) const {
  const std::optional<Stall> Allocation =
      findStallFrom(B, Id, &Operation::allocatesForDevice);
  if (!Allocation || !Allocation->blocks())
    return std::nullopt;
  for (StatementId Later = B.next(Allocation->Where.Last); Later != NoId;
       Later = B.next(Later)) {
    const std::optional<Stall> Release =
        findStallFrom(B, Later, &Operation::freesAndWaits);
    if (!Release || !all_of(seq(B.Activations.size()), [&](size_t I) {
          return frees(*B.Activations[I].Ctx, Release->Makeups[I],
                       Allocation->Makeups[I]);
        }))
      continue;
    Scratch Found{*Allocation, *Release};
    for (StatementId Earlier = B[Id].Parent + 1; Earlier <= Id;
         Earlier = B[Earlier].AfterLast)
      if (B[Earlier].Kind == StatementKind::Simple &&
          B.usesNamesOf(Release->Where, Earlier))
        Found.Declaration = Earlier;
    for (const StatementId Earlier : reverse(seq(B[Id].Parent + 1, Id)))
      if (B[Earlier].Parent == B[Id].Parent &&
          B[Earlier].Kind == StatementKind::Simple &&
          Earlier != Found.Declaration &&
          (B.usesNamesOf(Allocation->Where, Earlier) ||
           any_of(Found.Sizes, [&](StatementId User) {
             return B.usesNamesOf(User, Earlier);
           })))
        Found.Sizes.push_back(Earlier);
    return Found;
  }
  return std::nullopt;
}

/// Whether the function mentions a name outside \p S, whose text is \p Within.
static bool isNamedOutside(const Body &B, Span S, TextRange Within,
                           StringRef Name) {
  return B.Source.mentions({B[0].Begin, Within.Begin}, Name) ||
         B.Source.mentions({Within.End, B[0].End}, Name) ||
         any_of(seq(B.size()), [&](StatementId Other) {
           return !B.contains(S, Other) &&
                  is_contained(B[Other].HiddenNames, Name);
         });
}

/// Whether a `goto` or a `switch` outside \p S may lead to a label within. The
/// text decides, as a jump that never runs must still compile.
bool ScratchPlanner::isJumpedInto(Span S) const {
  // Inactive text may follow the last statement of a block.
  const TextRange Within{B[S.First].Begin,
                         B.isInBlock(S.Last) && B.next(S.Last) == NoId
                             ? B[B[S.Last].Parent].End
                             : B[S.Last].End};
  SmallVector<StringRef, 0> Labels = B.Source.labels(Within);
  for (const StatementId Id : seq(S.First, B[S.Last].AfterLast)) {
    // A label in a macro, or on an unbraced body, makes its statement fixed.
    const bool IsLabel = B[Id].Kind == StatementKind::Label;
    if (!IsLabel && (B[Id].Kind != StatementKind::Simple || !B[Id].IsFixed))
      continue;
    StatementId Switch = Id;
    while (Switch != NoId && B[Switch].Kind != StatementKind::Switch)
      Switch = B[Switch].Parent;
    if ((Switch != NoId && !B.contains(S, Switch)) ||
        (IsLabel && !B.Source.slice(B.range(Id)).ends_with(":")))
      return true;
    append_range(Labels, B[Id].HiddenNames);
  }
  return any_of(Labels, [&](StringRef Label) {
    // A computed jump need not name the label where it stands.
    return B.Source.slice(Within).contains(("&&" + Label).str()) ||
           isNamedOutside(B, S, Within, Label);
  });
}

StringRef
ScratchPlanner::whyDeclarationIsBound(StatementId Id,
                                      ArrayRef<StatementId> Along) const {
  const TextRange Scope{B[Id].Begin, B[B[Id].Parent].End};
  for (const StringRef Name : B[Id].Declares)
    if (Name.empty() || count(B.Def.Code.Variables, Name) != 1 ||
        isNamedOutside(B, B[Id].Parent, Scope, Name))
      return "a name that it needs has another meaning outside this loop";
  Span NewScope(Loop);
  while (B.next(NewScope.Last) != NoId)
    NewScope.Last = B.next(NewScope.Last);
  if (isJumpedInto(NewScope))
    return "a jump would cross a declaration that it needs";
  if (B[Id].IsFixed || B[Id].DeclaresGuard || !B.filler(Id).empty())
    return "a declaration that it needs has to stay";
  return LoopNest(B, Id, Loop).whyTextIsBound(Along);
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
static bool declares(Activation A, StatementId Id, ValueId Address) {
  const Function &Code = A.code();
  return Code.Values[Address].Kind == ValueKind::Variable &&
         is_contained(Code.Statements[Id].Declares,
                      Code.Variables[Code.Values[Address].Immediate]);
}

/// A library may take a workspace for the time of a call.
static bool mayAllocate(const Node &N) {
  return N.Kind == OperationKind::Library ||
         (N.Kind != OperationKind::CreateStream &&
          N.Kind != OperationKind::CreateEvent && N.Op->find(Role::Created) &&
          static_cast<MemoryKind>(N.Op->Immediate) != MemoryKind::Pageable);
}

static bool mayFree(const Node &N) {
  return N.Kind == OperationKind::Library || N.Kind == OperationKind::Free ||
         N.Op->has(OperationFlag::MayBlock);
}

/// Whether a clock is one end of a measurement that lies wholly between the
/// allocation and the free.
bool ScratchPlanner::isTimedApart(Activation A, NodeId Clock,
                                  const Scratch &Buffer) const {
  const Graph &G = A.Ctx->G;
  for (NodeId Up = Clock; Up != NoId && G.ancestorIn(Up, A.In) != NoId;
       Up = G.instanceOf(Up).Call) {
    const Body *Around = W.bodyOf(*G.instanceOf(Up).Def);
    const StatementId Id = G[Up].Op->Statement;
    const std::optional<Reading> Own =
        Around && Id < Around->size() ? Reading::of(*Around, Id) : std::nullopt;
    if (!Own)
      continue;
    for (StatementId Other = (*Around)[Id].Parent + 1; Other != NoId;
         Other = Around->next(Other)) {
      const std::optional<Reading> Partner =
          Other == Id ? std::nullopt : Reading::of(*Around, Other);
      if (!Partner || (Around == &B && !(B.contains(Buffer.lifetime(), Id) &&
                                         B.contains(Buffer.lifetime(), Other))))
        continue;
      const Reading &Start = Id < Other ? *Own : *Partner,
                    &Stop = Id < Other ? *Partner : *Own;
      if (onlyStarts(*Around, Start, Stop) && onlyStops(*Around, Stop, Start))
        return true;
    }
  }
  return false;
}

std::optional<Obstacle> ScratchPlanner::whyBound(const Scratch &Buffer,
                                                 size_t Index) const {
  const Activation A = B.Activations[Index];
  const Context &Ctx = *A.Ctx;
  const Makeup &Made = Buffer.Allocation.Makeups[Index];
  const NodeId Call = Made.Blocking.front();
  const LoopNest Nest(B, Buffer.lifetime(), Loop);
  if (Made.Check.Kind == Handling::Unclear || Made.Jumps ||
      Buffer.Release.Makeups[Index].Jumps || A.end(Loop) == NoId)
    return Obstacle{Call, "its check depends on the loop"};

  // The statement sets the pointer, and nothing else in the loop may.
  const Footprint Pointer =
      liveWrites(Ctx, Made.Nodes, A.end(Buffer.Allocation.Where.Last));
  Footprint Inputs = inputsOf(Ctx, Made.Nodes, Pointer);
  if (Inputs.conflictsWith(Pointer))
    return Obstacle{Call, "it depends on the previous allocation"};
  Inputs.add(inputsOf(Ctx, Buffer.Release.Makeups[Index].plumbing()));
  Footprint Declared = Pointer;
  for (const StatementId Size : Buffer.Sizes) {
    Declared.add(A.Ctx->E.footprint(B.nodes(A, Size)));
    for (const NodeId Id : B.nodes(A, Size))
      if (const Operation &Op = *Ctx.G[Id].Op;
          Op.Kind != OperationKind::Compute ||
          Ctx.G.has(Id, OperationFlag::Conditional | OperationFlag::Parallel) ||
          !all_of(Op.Operands, [&](const Operand &O) {
            return isHarmless(A.code(), O.Value) &&
                   (O.Use == Role::Reads || O.Use == Role::Stored ||
                    (O.Use == Role::Target && declares(A, Size, O.Value)));
          }))
        return Obstacle{Id, "its size takes more than plain arithmetic"};
  }
  for (Access Written : Declared) {
    Written.Writes = false;
    Inputs.add(Written);
  }

  for (const NodeId Id : B.nodes(A, Loop)) {
    const Node &N = Ctx.G[Id];
    const StatementId In = A.statementOf(Id);
    if (Ctx.Err.isFatal(Id) || B.contains(Buffer.Allocation.Where, In) ||
        is_contained(Buffer.Sizes, In))
      continue;
    const bool StaysInLoop =
        N.Kind == OperationKind::Jump && N.Op->Immediate != NoId;
    const bool IsWithin = B.contains(Buffer.lifetime(), In);
    const bool IsOwnTimer = N.Kind == OperationKind::Clock && IsWithin &&
                            isTimedApart(A, Id, Buffer);
    if ((Ctx.R.barrier(Id) && !IsOwnTimer) ||
        N.Kind == OperationKind::ResetDevice ||
        (mayDivert(A, Id) &&
         !(StaysInLoop && (Nest.runs(Side::Behind, A, Id) ||
                           B.contains(Buffer.lifetime(), N.Op->Immediate)))))
      return Ctx.R.barrier(Id).value_or(
          Obstacle{Id, "control may leave from here"});
    if (In == Buffer.Declaration) {
      // It may set pointers to null, but only those that leave with it.
      if (N.Kind != OperationKind::Compute || !inputsOf(Ctx, Id).empty() ||
          (N.Op->find(Role::Stored) &&
           Ctx.M.evaluate(Id, Role::Stored).asConstant() != 0) ||
          any_of(Ctx.E[Id].Host, [&](const Access &Set) {
            return none_of(Buffers, [&](const Scratch &Other) {
              return !Ctx.E.footprint(Other.Allocation.Makeups[Index].Nodes)
                          .of(Set.object())
                          .empty();
            });
          }))
        return Obstacle{Id, "this does more than declare the pointer"};
      continue;
    }
    const bool EndsScope =
        (Buffer.Declaration != NoId || !Buffer.Sizes.empty()) &&
        N.Kind == OperationKind::Compute && N.In == A.In &&
        N.Op->find(Role::Released) && !IsWithin;
    if (!EndsScope && (Ctx.E[Id].conflictsWith(Inputs) ||
                       (!IsWithin && Ctx.E[Id].conflictsWith(Pointer))))
      return Obstacle{Id, "its pointer or its size may change here"};
    if ((mayAllocate(N) && Nest.runs(Side::Behind, A, Id)) ||
        (mayFree(N) && Nest.runs(Side::Ahead, A, Id)))
      return Obstacle{Id, "this may need the memory while the buffer is free"};
  }
  return std::nullopt;
}

std::optional<Note> ScratchPlanner::whyBound(Scratch &Buffer) const {
  const std::optional<std::string> Guard =
      LoopNest(B, Buffer.lifetime(), Loop).findGuard(Side::Behind);
  const bool Declares = Buffer.Declaration == Buffer.Allocation.Where.First;
  const bool HasPlace = Guard && Departures(B, Loop, Side::Ahead).hasRoom() &&
                        (!Declares || Guard->empty()) &&
                        !W.isEdited(B, Buffer.Allocation.Where) &&
                        !W.isEdited(B, Buffer.Release.Where);
  SmallVector<StatementId, 1> Along = Buffer.Sizes;
  if (Buffer.Declaration != NoId)
    Along.push_back(Buffer.Declaration);
  for (const StringRef Why :
       {StringRef(HasPlace ? ""
                           : "there is no telling whether this loop runs it"),
        StringRef(Declares || !B.declaresForLater(Buffer.Allocation.Where)
                      ? ""
                      : "it declares a name that is used later"),
        StringRef(isJumpedInto(Loop) ? "a jump leads into this loop" : ""),
        whyNeeded(W, B, Buffer.Release),
        LoopNest(B, Buffer.Allocation.Where, Loop).whyTextIsBound(Along),
        LoopNest(B, Buffer.Release.Where, Loop).whyTextIsBound(Along)})
    if (!Why.empty())
      return Note{B.Source.at(B[Loop].Begin), Why.str()};
  for (const StatementId Id : Along)
    if (const StringRef Why =
            W.isEdited(B, Id) ? "another fix edits a declaration that it needs"
                              : whyDeclarationIsBound(Id, Along);
        !Why.empty())
      return Note{B.Source.at(B[Loop].Begin), Why.str()};
  Buffer.Guard = *Guard;
  for (auto [Index, A] : enumerate(B.Activations)) {
    if (!writesAreDead(*A.Ctx, Buffer.Release.Makeups[Index].plumbing(),
                       A.end(Loop)))
      return Note{B.Source.at(B[Loop].Begin), "its check depends on this loop"};
    if (const std::optional<Obstacle> Found = whyBound(Buffer, Index))
      return W.explain(*A.Ctx, *Found);
  }
  return std::nullopt;
}

/// The frees wait in practice, and the checks report faults.
std::optional<Note> ScratchPlanner::tryRemoval() {
  std::vector<SmallVector<NodeId>> Deferred(B.Activations.size());
  std::deque<Removal> Trials;
  for (const Scratch &Buffer : Buffers)
    for (const Stall *Calls : {&Buffer.Allocation, &Buffer.Release}) {
      Trials.emplace_back(W, B, *Calls);
      for (auto [Nodes, Made] : zip(Deferred, Calls->Makeups))
        append_range(Nodes, Made.Blocking);
    }
  for (auto [Number, Trial] : enumerate(Trials))
    if (std::optional<Note> Blocked = Trial.bypass([&](size_t Index) {
          return Substitute{
              .At = B.Activations[Index].end(Loop),
              .Check = Buffers[Number / 2].Release.Makeups[Index].Check,
              .Deferred = Deferred[Index]};
        }))
      return Blocked;
  for (Removal &Trial : Trials)
    Trial.commit();
  for (auto [A, Nodes] : zip(B.Activations, Deferred))
    for (const NodeId Id : Nodes)
      W.Claimed.insert({A.Ctx, Id});
  return std::nullopt;
}

void ScratchPlanner::plan() {
  for (const StatementId Id : seq(Loop + 1, B[Loop].AfterLast))
    if (B.UsesDevice[Id] && B[Id].Kind == StatementKind::Simple &&
        B.isInBlock(Id))
      if (std::optional<Scratch> Found = findScratch(Id))
        Buffers.push_back(std::move(*Found));
  auto Refuse = [&](const Scratch &Buffer, const Note &Reason) {
    W.refuse(B, Buffer.Release.Where, "moved out of its loop", Reason);
  };
  // One that stays may keep a declaration that others need.
  for (auto It = Buffers.begin(); It != Buffers.end();)
    if (const std::optional<Note> Bound = whyBound(*It)) {
      Refuse(*It, *Bound);
      Buffers.erase(It);
      It = Buffers.begin();
    } else {
      ++It;
    }
  if (Buffers.empty())
    return;
  if (const std::optional<Note> Blocked = tryRemoval()) {
    for (const Scratch &Buffer : Buffers)
      Refuse(Buffer, *Blocked);
    return;
  }

  Finding Planned{B.Source.at(B[Buffers.front().Release.Where.First].Begin),
                  "this free waits for the device in every iteration; allocate "
                  "the buffer once, outside the loop"};
  Departures Ahead(B, Loop, Side::Ahead), Behind(B, Loop, Side::Behind);
  for (const Scratch &Buffer : Buffers) {
    Ahead.add(Buffer.Allocation.Where, Buffer.Guard,
              Buffer.Declaration == Buffer.Allocation.Where.First);
    if (Buffer.Declaration != NoId)
      Ahead.add(Buffer.Declaration, "", /*IsDeclaration=*/true);
    for (const StatementId Size : Buffer.Sizes)
      Ahead.add(Size, "", /*IsDeclaration=*/true);
    Behind.add(Buffer.Release.Where, Buffer.Guard);
    Planned.Notes.push_back(
        {B.Source.at(B[Buffer.Allocation.Where.First].Begin),
         "this allocation is the same in every iteration"});
  }
  Ahead.addEdits(Planned.Edits);
  Behind.addEdits(Planned.Edits);
  W.warn(B, std::move(Planned));
}

void planScratchBuffers(Workspace &W, const Body &B) {
  for (const StatementId Id : B.UsesDevice.set_bits())
    if (B[Id].Kind == StatementKind::Loop && !B.Activations.empty() &&
        all_of(B.Activations, [&](Activation A) { return isHot(B, A, Id); }))
      ScratchPlanner(W, B, Id).plan();
}

} // namespace gsohc
