//===- ScopedBuffers.cpp - Buffers that objects of a loop own -------------===//

#include "checks/implicit-sync/ScopedBuffers.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "checks/implicit-sync/BufferCalls.h"
#include "checks/implicit-sync/ThrustHazards.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

namespace {

/// An object that the body of the loop declares, in one call context.
struct Lifetime {
  ObjectId Variable = NoId;
  /// The call that allocates.
  NodeId Allocation = NoId;
  SmallVector<NodeId> Construction, Destruction;
};

struct Owner {
  StatementId Id;
  /// The text of a Thrust vector's construction; null for a class of the
  /// user's.
  const ApiText *Container = nullptr;
  SmallVector<Lifetime, 1> Lives;
  /// What the constructor and the destructor of such a class do.
  BufferCalls Calls;
};

class OwnerPlanner {
public:
  OwnerPlanner(FixPlanner &Fixes, const SourceFunction &Body, StatementId Loop)
      : Fixes(Fixes), Body(Body), Loop(Loop) {}

  void plan();

private:
  std::optional<Lifetime> findLifetime(CallContext Context,
                                       StatementId Id) const;
  std::optional<Owner> findOwner(StatementId Id) const;
  bool isHoisted(CallContext Context, size_t Index, NodeId Id) const;
  std::optional<Obstacle> whyNotPlain(Owner &Found, size_t Index) const;
  std::optional<Obstacle> whyBound(const Owner &Found, size_t Index) const;
  std::optional<Objection> whyBound(Owner &Found) const;
  Cause write(FixBuilder &Builder) const;
  std::optional<Objection> tryHoisting();

  FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId Loop;
  std::vector<Owner> Owners;
};

} // namespace

std::optional<Lifetime> OwnerPlanner::findLifetime(CallContext Context,
                                                   StatementId Id) const {
  const RootAnalysis &Root = *Context.Root;
  const InlinedCFG &Graph = Root.Graph;
  const std::vector<std::string> &Names = Context.code().Variables;
  const StringRef Name = Body[Id].Declares.front();
  if (Name.empty() || Context.instance().IsShared)
    return std::nullopt;
  Lifetime Found{.Construction = Body.nodes(Context, Id)};
  for (const NodeId At : Found.Construction) {
    if (Graph[At].Op->allocatesForDevice() ||
        hasForm(Graph, At, CallForm::Container))
      Found.Allocation = std::min(Found.Allocation, At);
    for (const Access &Set : Root.Effects[At].Host)
      if (const Object &Held = Root.Memory[Set.object()];
          Set.Writes && Held.In == Context.In && Names[Held.Variable] == Name)
        Found.Variable = Set.object();
  }
  if (Found.Allocation == NoId || Found.Variable == NoId ||
      Context.statementOf(Found.Allocation) != Id)
    return std::nullopt;

  // A destructor runs under the block or a jump, and is given the object first.
  for (const NodeId At : Body.nodes(Context, Loop)) {
    const NodeId Own = Graph.ancestorIn(At, Context.In);
    if (Own == NoId)
      continue;
    const Node &N = Graph[Own];
    const bool MayDestroy =
        N.Kind == OperationKind::Library
            ? !N.Op->has(OperationFlag::MayThrow)
            : !N.Callees.empty() &&
                  Graph.instance(N.Callees[0]).Def->isDestructor();
    const Role Use =
        N.Kind == OperationKind::Library ? Role::Updates : Role::Argument;
    if (MayDestroy &&
        any_of(Root.Memory.evaluate(Own, Use).Places,
               [&](const Place &P) { return P.Object == Found.Variable; }))
      Found.Destruction.push_back(At);
  }
  return Found.Destruction.empty() ? std::nullopt : std::optional(Found);
}

std::optional<Owner> OwnerPlanner::findOwner(StatementId Id) const {
  if (Body[Id].Kind != StatementKind::Simple || Body[Id].Declares.size() != 1)
    return std::nullopt;
  Owner Found{Id};
  for (const CallContext Context : Body.Contexts) {
    std::optional<Lifetime> Life = findLifetime(Context, Id);
    if (!Life)
      return std::nullopt;
    const bool IsContainer =
        hasForm(Context.Root->Graph, Life->Allocation, CallForm::Container);
    const ApiText *Text =
        IsContainer ? Context.textOf(Life->Allocation) : nullptr;
    if (IsContainer &&
        (!Fixes.isOn("Fix") || !Text || Text->Arguments.empty() ||
         !Body.Source.slice(Text->Whole).starts_with(Body[Id].Declares[0])))
      return std::nullopt;
    if (!Found.Lives.empty() && IsContainer != (Found.Container != nullptr))
      return std::nullopt;
    Found.Container = Text;
    Found.Lives.push_back(std::move(*Life));
  }
  return Found;
}

bool OwnerPlanner::isHoisted(CallContext Context, size_t Index,
                             NodeId Id) const {
  return any_of(Owners, [&](const Owner &Earlier) {
    return Context.statementOf(Id) == Earlier.Id ||
           is_contained(Earlier.Lives[Index].Destruction, Id);
  });
}

/// Whether the node is the destructor of a Thrust vector, which queues nothing.
static bool destroysContainer(const Node &N) {
  return N.Kind == OperationKind::Library &&
         N.Op->has(OperationFlag::MayBlock) &&
         !N.Op->has(OperationFlag::MayThrow | OperationFlag::ReturnsStatus);
}

/// Whether the node may skip a free for another reason than a null pointer or a
/// failed call. The buffer may then outlive its object.
static bool mayKeepBuffer(const RootAnalysis &Root, NodeId Id,
                          ArrayRef<NodeId> Allocations) {
  const Node &N = Root.Graph[Id];
  if (N.Kind != OperationKind::Branch || N.Successors.size() < 2 ||
      any_of(N.Successors,
             [&](NodeId Next) { return Root.Statuses.isHandler(Next); }))
    return false;
  const Operand *Tested = N.Op->find(Role::Tested);
  if (!Tested)
    return true;
  const auto &Values = Root.Graph.instanceOf(Id).code().Values;
  ValueId Pointer = Tested->Value;
  while (Values[Pointer].Kind == ValueKind::IsZero)
    Pointer = Values[Pointer].Left;
  const Contents Held = Root.Memory.evaluate(N.In, Pointer);
  return Values[Pointer].Kind != ValueKind::Load || Held.Places.empty() ||
         any_of(Held.Places, [&](const Place &P) {
           return !is_contained(Allocations, Root.Memory[P.Object].Creator);
         });
}

/// The constructor may only allocate, and the destructor only free.
std::optional<Obstacle> OwnerPlanner::whyNotPlain(Owner &Found,
                                                  size_t Index) const {
  const CallContext Context = Body.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  const Lifetime &Life = Found.Lives[Index];
  Mismatch Failure{Cause::MixedStatement, &Root, Life.Allocation};
  const std::optional<SpanEffects> Made = findSpanEffects(
      Body, Context, Found.Id, &Operation::allocatesForDevice, &Failure);
  if (!Made || Made->Jumps || !Made->LastErrors.empty() ||
      Made->Check.Kind == FailureAction::Unclear)
    return Obstacle{Failure.Root ? Failure.At : Life.Allocation, Failure.Why};

  SpanEffects Freed;
  for (const NodeId Id : Life.Destruction) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isHandler(Id))
      continue;
    if (!N.Op->freesAndWaits() &&
        (!isPlainCode(N.Kind) || N.Kind == OperationKind::Allocate))
      return Obstacle{Id, Cause::MixedStatement};
    if (mayKeepBuffer(Root, Id, Made->Blocking))
      return Obstacle{Id, Cause::NotFreedInBlock};
    Freed.Nodes.push_back(Id);
    if (!N.Op->freesAndWaits())
      continue;
    Freed.Blocking.push_back(Id);
    Freed.Check = Freed.Check.joined(Root.Statuses.handling(Id));
    const Contents Pointer = Root.Memory.evaluate(Id, Role::Released);
    if (Freed.Check.Kind == FailureAction::Unclear ||
        any_of(Pointer.Places, [&](const Place &P) {
          return !is_contained(Made->Blocking, Root.Memory[P.Object].Creator);
        }))
      return Obstacle{Id, Cause::MixedStatement};
  }
  // Both may set nothing but the object, such as a count of the live ones.
  for (const SpanEffects *Part : {&*Made, &std::as_const(Freed)})
    for (const ObjectId Set : Root.Effects.lastingWrites(Part->plumbing()))
      if (Set != Life.Variable)
        return Obstacle{Life.Allocation, Cause::SetsVariable};
  for (const NodeId Id : Made->Blocking) {
    if (none_of(Freed.Blocking, [&](NodeId Free) {
          return is_contained(Root.Memory.evaluate(Free, Role::Released).Places,
                              Place{Root.Memory.created(Id)});
        }))
      return Obstacle{Id, Cause::NotFreedInBlock};
  }
  Found.Calls.Allocation.EffectsByContext.push_back(*Made);
  Found.Calls.Release.EffectsByContext.push_back(std::move(Freed));
  return std::nullopt;
}

std::optional<Obstacle> OwnerPlanner::whyBound(const Owner &Found,
                                               size_t Index) const {
  const CallContext Context = Body.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  const Lifetime &Life = Found.Lives[Index];
  Footprint Inputs = inputsOf(Root, Life.Construction), Itself;
  if (!Found.Container)
    Inputs.add(inputsOf(Root, Life.Destruction));
  Itself.add(Root.Memory, Range{{Life.Variable}}, /*Writes=*/false);

  SmallVector<NodeId> Ahead;
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    if (std::optional<Obstacle> Barred = Root.Semantics.barrier(Id))
      return Barred;
    const bool EndsScope =
        N.Kind == OperationKind::Compute && N.Op->find(Role::Released);
    if (Root.Statuses.isFatal(Id) || isHoisted(Context, Index, Id) ||
        EndsScope || Context.statementOf(Id) == Found.Id ||
        is_contained(Life.Destruction, Id))
      continue;
    if (N.Kind == OperationKind::ResetDevice || Root.Semantics.isTimer(Id))
      return Obstacle{Id, Cause::TimedEvent};
    // A vector's row has its accessors write it, but only a few allocate.
    if (Root.Effects[Id].conflictsWith(Itself) &&
        (!Found.Container || N.Op->find(Role::Created) ||
         N.Op->find(Role::Target)))
      return Obstacle{Id, Cause::ObjectChanges};
    if (!Root.Effects[Id].conflictsWith(Itself) &&
        Root.Effects[Id].conflictsWith(Inputs))
      return Obstacle{Id, Cause::SizeChanges};
    // The objects that are declared later are destroyed sooner.
    const bool EndsBody = Context.statementOf(Id) == Loop + 1;
    if (Context.statementOf(Id) > Found.Id ||
        (EndsBody && all_of(Life.Destruction, [&](NodeId Own) {
           return Context.statementOf(Own) != Loop + 1 ||
                  N.Rank < Root.Graph[Own].Rank;
         })))
      continue;
    if (mayDivert(Context, Id))
      return Obstacle{Id, Cause::LeavesLoop};
    if (mayAllocate(N) || mayFree(Root, Id))
      return Obstacle{Id, Cause::MemoryNeeded};
    if (!Found.Container &&
        Root.Statuses.mustPrecede(
            Found.Calls.Allocation.EffectsByContext[Index].Check, Id))
      return Obstacle{Id, Cause::AheadOfCheck};
    Ahead.push_back(Id);
  }
  if (!Found.Container)
    return std::nullopt;

  // The free waited for the device. Filling the vector waits for its stream.
  const Handle &Stream = Root.Handles.stream(Life.Allocation);
  for (const auto &[Work, O] : Root.Pending.arrivals(Context.end(Loop)))
    if (!O.has(Fact::Complete) && !O.precedes(Stream) &&
        !(Work < FinishedWork && destroysContainer(Root.Graph[Work])))
      return Obstacle{Life.Allocation, Work == UnseenWork ? Cause::UnseenWork
                                                          : Cause::OtherStream};
  return findNeedOfWait(Root, Life.Allocation, Ahead);
}

std::optional<Objection> OwnerPlanner::whyBound(Owner &Found) const {
  const StatementId Id = Found.Id;
  const StringRef Name = Body[Id].Declares[0];
  const bool IsNamedAhead =
      Body.Source.mentions({Body[Loop].Begin, Body[Id].Begin}, Name) ||
      Body.Source.mentions({Body[Loop + 1].End, Body[Loop].End}, Name) ||
      any_of(seq(Loop, Id), [&](StatementId Earlier) {
        return is_contained(Body[Earlier].InactiveNames, Name);
      });
  if (const Cause Why = firstOf(
          {IsNamedAhead ? Cause::OtherMeaningOutside : Cause::None,
           Body[Id].IsFixed || !Body.filler(Id).empty() ? Cause::TiedToPlace
                                                        : Cause::None,
           LoopNest(Body, Id, Loop).whyTextIsBound()});
      Why != Cause::None)
    return Objection{Body.Source.at(Body[Loop].Begin), Why};
  for (auto [Index, Context] : enumerate(Body.Contexts)) {
    std::optional<Obstacle> Barred;
    if (Context.end(Loop) == NoId)
      Barred = {Found.Lives[Index].Allocation, Cause::CheckDependsOnLoop};
    if (!Barred && !Found.Container)
      Barred = whyNotPlain(Found, Index);
    if (!Barred)
      Barred = whyBound(Found, Index);
    if (Barred)
      return Fixes.explain(*Context.Root, *Barred);
  }
  return std::nullopt;
}

/// A vector stays empty ahead of the loop, and is filled as it was.
Cause OwnerPlanner::write(FixBuilder &Builder) const {
  const SourceText &Source = Body.Source;
  Snippet Ahead;
  std::vector<Edit> Inside;
  for (const Owner &Each : Owners) {
    const TextRange Whole = Body.range(Each.Id);
    if (!Each.Container) {
      Ahead.append(Source.copy(Source.withComments(Whole)));
      Inside.push_back(Source.cut(Source.withComments(Whole)));
      continue;
    }
    const std::string &Name = Body[Each.Id].Declares[0];
    const uint32_t NameEnd = Each.Container->Whole.Begin + Name.size();
    Ahead.append({(Source.slice({Whole.Begin, NameEnd}) + ";").str()});
    Inside.push_back(
        Source.rewrite({Whole.Begin, NameEnd},
                       {formatv("{0}.clear();\n{0}.resize", Name).str()}));
  }
  return Builder.enclose(
      Loop, Ahead, Inside,
      any_of(Owners, [](const Owner &Each) { return !Each.Container; }));
}

std::optional<Objection> OwnerPlanner::tryHoisting() {
  FixBuilder Builder(Fixes, Body);
  if (const Cause Why = write(Builder); Why != Cause::None)
    return Objection{Body.Source.at(Body[Loop].Begin), Why};

  BufferTrial Trial(Fixes, Body);
  for (const Owner &Each : Owners)
    if (!Each.Container)
      Trial.add(Each.Calls);
  if (std::optional<Objection> Blocked = Trial.bypass(Loop))
    return Blocked;

  const CallContext First = Body.Contexts.front();
  const InlinedCFG &Graph = First.Root->Graph;
  const NodeId Shown =
      Graph.ancestorIn(Owners[0].Lives[0].Allocation, First.In);
  if (!Fixes.accept(
          Body, {Body.Source.at(Graph[Shown].Op->Offset),
                 "this allocates device memory in every iteration, and freeing "
                 "it waits for the device; reuse one buffer",
                 {{Body.Source.at(Body[Loop].Begin), "this loop stalls"}},
                 std::move(Builder.Edits)}))
    return Objection{Body.Source.at(Body[Loop].Begin), Cause::EditedByOtherFix};
  Trial.commit();
  for (const Owner &Each : Owners)
    for (auto [Context, Life] : zip(Body.Contexts, Each.Lives))
      for (const NodeId Id :
           concat<const NodeId>(Life.Construction, Life.Destruction))
        Fixes.ReservedNodes.insert({Context.Root, Id});
  return std::nullopt;
}

void OwnerPlanner::plan() {
  auto Refuse = [&](const Owner &Found, const Objection &Reason) {
    Fixes.refuse(Body, Found.Id, "moved out of its loop", Reason);
  };
  for (StatementId Id = Loop + 2; Id < Body[Loop].AfterLast;
       Id = Body[Id].AfterLast)
    if (std::optional<Owner> Found = findOwner(Id)) {
      if (const std::optional<Objection> Bound = whyBound(*Found))
        Refuse(*Found, *Bound);
      else
        Owners.push_back(std::move(*Found));
    }
  if (Owners.empty())
    return;
  if (const std::optional<Objection> Blocked = tryHoisting())
    for (const Owner &Each : Owners)
      Refuse(Each, *Blocked);
}

void planScopedBuffers(FixPlanner &Fixes, const SourceFunction &Body) {
  for (const StatementId Loop : findHotLoops(Body))
    if (Body[Loop + 1].Kind == StatementKind::Block)
      OwnerPlanner(Fixes, Body, Loop).plan();
}

} // namespace gsohc
