//===- CalleeCopies.cpp - Copies in a function that a loop calls ----------===//

#include "analysis/fix/LoopInstance.h"
#include "analysis/fix/Relocation.h"
#include "analysis/fix/WaitRemovalTrial.h"
#include "analysis/link/Traversal.h"
#include "checks/duplicate-transfer/CopyPlanner.h"

using namespace llvm;

namespace gsohc {

/// A function whose only call is a statement of the loop.
struct CopyPlanner::CalledOnce {
  const SourceFunction &Code;
  StatementId Call;
  const CallText &Text;
  /// For each of its contexts, that of the loop.
  SmallVector<CallContext, 1> Callers;
  /// Its statements that have left it.
  SmallVector<Span, 2> Moved;

  /// The caller's variable that a parameter gets, or NoId.
  VariableId argumentFor(VariableId Parameter) const {
    const size_t Index = Parameter - Function::FirstParameter;
    return Index < Text.Variables.size() ? Text.Variables[Index] : NoId;
  }
};

/// Whether no path leads to the end of the statement but through the node.
static bool isSureToRun(CallContext Context, StatementId Whole, NodeId Part) {
  const InlinedCFG &Graph = Context.Root->Graph;
  return Context.end(Whole) != NoId &&
         walkGraph(
             Graph, Context.end(Whole), &Node::Predecessors, [&](NodeId Id) {
               if (Id == Part)
                 return WalkResult::Skip;
               const StatementId In = Context.statementOf(Id);
               return In == Whole ||
                              (In == NoId && Id != Context.instance().First)
                          ? WalkResult::Advance
                          : WalkResult::Interrupt;
             });
}

/// Whether the call passes on its own function's `this`.
static bool passesThis(const Function &Caller, const Operation &Call) {
  const Operand *Object = Call.find(Role::Argument);
  if (!Object || Caller.ThisType.empty())
    return false;
  const Value &Passed = Caller.Values[Object->Value];
  return Passed.Kind == ValueKind::Load &&
         Caller.Values[Passed.Left].Kind == ValueKind::Variable &&
         Caller.Values[Passed.Left].Immediate == Function::FirstParameter;
}

/// Whether the next loop among the callers repeats the copy for nothing too.
bool CopyPlanner::isWastedInCaller(CallContext Context, NodeId At) const {
  const InlinedCFG &Graph = Context.Root->Graph;
  const NodeId Call = Context.instance().Call;
  if (Call == NoId || loopsAround(Graph, Call).empty())
    return false;
  const LoopInstance Outer = loopsAround(Graph, Call).front();
  const SourceFunction &Caller = *Fixes.bodyOf(*Graph.instance(Outer.In).Def);
  return Graph[Call].In == Outer.In && !Caller.isFrozen() &&
         CopyPlanner(Fixes, Caller, Outer.Id, Where)
             .isWasted({Context.Root, Outer.In}, At);
}

std::optional<Objection>
CopyPlanner::whyBoundInCallee(const CalledOnce &Callee, size_t Index,
                              const BlockingSpan &Calls) const {
  const CallContext Inner = Callee.Code.Contexts[Index],
                    Outer = Callee.Callers[Index];
  const SpanEffects &Made = Calls.EffectsByContext[Index];
  const RootAnalysis &Root = *Inner.Root;
  const NodeId Call = Inner.instance().Call;
  // Any other handler leads somewhere in the callee.
  if (Made.Jumps || Made.Check.Target != NoId || Made.Check.Variant ||
      Root.Graph[Call].Op->has(OperationFlag::NeverThrows) ||
      Inner.instance().Def->UnitIndex != Outer.instance().Def->UnitIndex)
    return Fixes.explain(Root, {Call, Cause::OtherCheckThere});

  // Each run would lift it by one more level.
  for (const NodeId Copy : Made.Blocking)
    if (isWastedInCaller(Outer, Copy))
      return Fixes.explain(Root, {Outer.instance().Call, Cause::SeveralLevels});

  Footprint Inputs;
  for (const Access &Read : Made.inputs(Root, Made.plumbing())) {
    const Object &Held = Root.Memory[Read.object()];
    if (Held.In != Inner.In) {
      Inputs.add(Read);
    } else if (!keepsValue(Root, Callee.Code.nodes(Inner, 0), Read.object())) {
      return Fixes.explain(Root, {Call, Cause::ArgumentChanges});
    } else if (const VariableId Passed = Callee.argumentFor(Held.Variable);
               Passed != NoId) {
      Inputs.add(Root.Memory, Range{{Root.Memory.variable(Outer.In, Passed)}},
                 /*Writes=*/false);
    }
  }
  const LoopNest Nest(Body, Callee.Call, Loop);
  if (const NodeId Write = Nest.findWrite(Outer, Inputs); Write != NoId)
    return Fixes.explain(Root, {Write, Cause::ArgumentsChange});

  for (const NodeId Id : Body.nodes(Outer, Loop)) {
    const StatementId In = Outer.statementOf(Id),
                      InCallee = Inner.statementOf(Id);
    const bool IsAhead = In == Callee.Call
                             ? InCallee == NoId || InCallee < Calls.Where.First
                             : Nest.runs(Side::Ahead, Outer, Id);
    if (!IsAhead || Root.Statuses.isFatal(Id) ||
        any_of(Gone, [&](Span S) { return Body.contains(S, In); }))
      continue;
    if (mayDivert(Outer, Id) || mayDivert(Inner, Id))
      return Fixes.explain(Root, {Id, Cause::LeavesLoop});
    if (Root.Statuses.mustPrecede(Made.Check, Id))
      return Fixes.explain(Root, {Id, Cause::AheadOfCheck});
    for (const NodeId Copy : Made.Blocking)
      if (const Cause Why = whyNotCrossed(Outer, *Transfer::of(Root, Copy), Id);
          Why != Cause::None)
        return Fixes.explain(Root, {Id, Why});
  }
  return std::nullopt;
}

/// Whether all builds read the parameter outside of \p Leaving.
static bool staysUsed(const SourceFunction &Callee, VariableId Parameter,
                      ArrayRef<Span> Leaving) {
  const Function &Code = Callee.Def.Code;
  return any_of(Code.Operations, [&](const Operation &Op) {
    return Op.Statement != NoId && !Callee[Op.Statement].IsConditional &&
           !Op.has(OperationFlag::Inactive) &&
           none_of(Leaving,
                   [&](Span S) { return Callee.contains(S, Op.Statement); }) &&
           any_of(Op.Operands, [&](const Operand &O) {
             return O.Use == Role::Reads &&
                    Code.Values[O.Value].Kind == ValueKind::Variable &&
                    Code.Values[O.Value].Immediate == Parameter;
           });
  });
}

/// Gives each parameter in \p S the name of its argument.
static Cause renameParameters(const SourceFunction &Callee, Span S,
                              ArrayRef<Span> Moved,
                              function_ref<StringRef(VariableId)> NameOutside,
                              std::vector<Edit> &Renames) {
  std::map<uint32_t, Edit> ByOffset;
  SmallVector<Span, 2> Leaving(Moved);
  Leaving.push_back(S);
  for (const StatementId Id : Callee.statements(S))
    for (const LocalUse &Use : Callee[Id].Portable->Locals) {
      const StringRef Old = Callee.Def.Code.Variables[Use.Variable],
                      New = NameOutside(Use.Variable);
      if (!Use.IsByValue)
        return Cause::NeedsLocal;
      if (New.empty() || New == Function::Unspellable)
        return Cause::UnnamedArgument;
      // A macro's own variable must not capture an argument.
      if (New != Old && Callee.mentions(S, New))
        return Cause::OtherMeaningThere;
      if (!staysUsed(Callee, Use.Variable, Leaving))
        return Cause::LastUse;
      ByOffset[Use.Offset] = Callee.Source.replace(
          {Use.Offset, static_cast<uint32_t>(Use.Offset + Old.size())}, New);
    }
  append_range(Renames, make_second_range(ByOffset));
  return {};
}

std::optional<Objection>
CopyPlanner::tryLeavingCallee(const CalledOnce &Callee,
                              const BlockingSpan &Calls) {
  const SourceFunction &From = Callee.Code;
  const Function &Caller = Body.Def.Code;
  const LoopNest Nest(Body, Callee.Call, Loop);
  const std::optional<std::string> Guard = Nest.findGuard(Side::Ahead);
  const bool LeavesTry = any_of(Nest.enclosing(), [&](StatementId Up) {
    return Body[Up].Kind == StatementKind::Try;
  });
  const bool IsUnderDirective = Body[Callee.Call].Region != Body[Loop].Region ||
                                From[Calls.Where.First].IsConditional;
  Cause Why = firstOf(
      {whyNeeded(Fixes, From, Calls),
       whyNamesDiffer(From, Calls.Where, Body,
                      passesThis(Caller, Caller.Operations[Callee.Text.Call])),
       Caller.AcceptsCalls ? Cause::None : Cause::TakesNoCalls,
       LeavesTry ? Cause::LeavesTry : Cause::None,
       IsUnderDirective ? Cause::DirectiveBetween : Cause::None,
       Leaving.hasRoom() ? Cause::None : Cause::NoRoom,
       Guard ? Cause::None : Cause::LoopMayNotRun});
  std::vector<Edit> Renames;
  if (Why == Cause::None)
    Why = renameParameters(
        From, Calls.Where, Callee.Moved,
        [&](VariableId Parameter) {
          const VariableId Passed = Callee.argumentFor(Parameter);
          return Passed == NoId ? StringRef() : Caller.Variables[Passed];
        },
        Renames);
  if (Why != Cause::None)
    return Objection{Body.Source.at(Body[Loop].Begin), Why};
  for (const size_t Index : seq(From.Contexts.size()))
    if (std::optional<Objection> Bound = whyBoundInCallee(Callee, Index, Calls))
      return Bound;

  WaitRemovalTrial Trial(Fixes, From, Calls);
  if (std::optional<Objection> Blocked =
          Trial.bypass([](size_t) { return Substitute(); }))
    return Blocked;
  Trial.commit();
  Leaving.addFromCallee(Callee.Call, From, Calls.Where, *Guard, Renames);
  take(Callee.Call, From, Calls);
  return std::nullopt;
}

bool CopyPlanner::considerCallee(StatementId Call) {
  if (Body[Call].Calls.empty() || Body.Def.Code.IsTemplate)
    return false;
  // The outermost call of a statement is its last.
  const CallText &Text = Body[Call].Calls.back();
  const ArrayRef<Definition *> Called =
      Fixes.program().callees(Body.Def, Body.Def.Code.Operations[Text.Call]);
  const SourceFunction *From =
      Called.size() == 1 ? Fixes.bodyOf(*Called.front()) : nullptr;
  if (!From || From->isFrozen() || From->Def.Code.IsTemplate ||
      From->Calls.size() != 1 ||
      From->Contexts.size() != Body.Contexts.size() ||
      !all_of(From->Definitions,
              std::mem_fn(&Definition::hasOnlyDirectCallers)) ||
      Fixes.isWrapper(*From))
    return false;
  CalledOnce Callee{*From, Call, Text};
  for (const CallContext Context : From->Contexts) {
    const Instance &Running = Context.instance();
    if (Running.IsShared || Running.Call == NoId)
      return false;
    Callee.Callers.push_back(
        {Context.Root, Context.Root->Graph[Running.Call].In});
    if (Callee.Callers.back().statementOf(Running.Call) != Call)
      return false;
  }

  const size_t Before = Taken.size();
  for (StatementId Id = 1; Id < From->size(); Id = (*From)[Id].AfterLast) {
    if (!From->isDeviceCall(Id) || Fixes.isEdited(*From, Id))
      continue;
    const std::optional<BlockingSpan> Calls =
        findBlockingSpanFrom(*From, Id, &Operation::copies);
    if (!Calls || !Calls->blocks() ||
        !all_of(zip(Callee.Callers, Calls->EffectsByContext),
                [&](const auto &Pair) {
                  return all_of(std::get<1>(Pair).Blocking, [&](NodeId At) {
                    return isWasted(std::get<0>(Pair), At) &&
                           isSureToRun(std::get<0>(Pair), Call, At);
                  });
                }))
      continue;
    if (const std::optional<Objection> Blocked =
            tryLeavingCallee(Callee, *Calls))
      Fixes.refuse(*From, Calls->Where, "moved out of its caller's loop",
                   *Blocked);
    else
      Callee.Moved.push_back(Calls->Where);
  }
  return Taken.size() != Before;
}

} // namespace gsohc
