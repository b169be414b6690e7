//===- LoopNest.cpp - Statements that leave their loop --------------------===//

#include "analysis/fix/LoopNest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

/// The number of iterations from which a loop counts as one.
static constexpr double RepeatThreshold = 4;

LoopNest::LoopNest(const SourceFunction &Body, Span S, StatementId Loop)
    : Body(Body), S(S), Loop(Loop) {
  for (StatementId Up = Body[S.First].Parent; Body.contains(Loop, Up);
       Up = Body[Up].Parent)
    Enclosing.push_back(Up);
}

bool LoopNest::runs(Side Where, CallContext Context, NodeId Id) const {
  const StatementId In = Context.statementOf(Id);
  // A shared instance belongs to no one statement.
  return In == NoId || is_contained(Enclosing, In) ||
         (!Body.contains(S, In) && (In < S.First) == (Where == Side::Ahead));
}

Cause LoopNest::whyTextIsBound(ArrayRef<StatementId> Along) const {
  if (Body[S.First].Region != Body[Loop].Region || Body[Loop].ChangesMeaning)
    return Cause::DirectiveBetween;
  for (const StatementId Up : Enclosing) {
    if (Body[Up].Kind == StatementKind::Try)
      return Cause::LeavesTry;
    bool UsesNames = Body.usesNamesOf(S, Up);
    for (StatementId Child = Up + 1; Child < S.First;
         Child = Body[Child].AfterLast)
      UsesNames |= !is_contained(Along, Child) && Body.usesNamesOf(S, Child);
    if (UsesNames)
      return Cause::UsesLoopName;
  }
  return {};
}

NodeId LoopNest::findWrite(CallContext Context, const Footprint &Read) const {
  const RootAnalysis &Root = *Context.Root;
  NodeId Found = NoId;
  Body.allNodes(Context, Loop, [&](NodeId Id) {
    if (!Root.Statuses.isFatal(Id) &&
        Root.Graph[Id].Kind != OperationKind::RecordEvent &&
        (Root.Effects[Id].Host.conflictsWith(Read) ||
         Root.Effects[Id].Ordered.conflictsWith(Read, HostVisible)))
      Found = Id;
    return Found == NoId;
  });
  return Found;
}

std::optional<Objection>
LoopNest::whyValuesAreBound(const FixPlanner &Fixes, CallContext Context,
                            const SpanEffects &Made,
                            ArrayRef<NodeId> Nodes) const {
  const RootAnalysis &Root = *Context.Root;
  auto StaysOrReturns = [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    return N.In != Context.In || N.Kind != OperationKind::Jump ||
           N.Op->Immediate == NoId;
  };
  if (Context.end(Loop) == NoId ||
      !writesAreDead(Root, Nodes, Context.end(Loop)) ||
      !Body.allNodes(Context, S, StaysOrReturns))
    return Objection{Body.Source.at(Body[Loop].Begin),
                     Cause::CheckDependsOnLoop};
  if (const NodeId Write = findWrite(Context, Made.inputs(Root, Nodes));
      Write != NoId)
    return Fixes.explain(Root, {Write, Cause::ArgumentsChange});
  return std::nullopt;
}

/// Whether the bound of a loop around the span is the same outside all of them.
bool LoopNest::isInvariant(CallContext Context, StatementId Inner) const {
  const std::optional<LoopBound> &Bound =
      Context.code().Statements[Inner].Bound;
  Footprint Read;
  return Bound &&
         Context.Root->Values.addLoads(Context.In, Bound->Value, Read) &&
         findWrite(Context, Read) == NoId;
}

std::optional<std::string> LoopNest::findGuard(Side Where) const {
  SmallVector<std::string> Conditions;
  for (const StatementId Up : reverse(Enclosing)) {
    if (Body[Up].Kind == StatementKind::Block ||
        all_of(Body.Contexts, [&](CallContext Context) {
          return Context.code().Statements[Up].RunsOnce;
        }))
      continue;
    const std::optional<LoopBound> &Bound = Body[Up].Bound;
    if (!Bound || Body[Up].Region != Body[Loop].Region)
      return std::nullopt;
    const TextRange Written{Bound->Begin, Bound->End};
    for (const StatementId Id : seq(Loop, Up + 1))
      if (any_of(Body[Id].Declares, [&](StringRef Name) {
            return Name.empty() || is_contained(Body[Up].InactiveNames, Name) ||
                   Body.Source.mentions(Written, Name);
          }))
        return std::nullopt;
    // Nothing runs between the place ahead of a `while` and its first test.
    const bool IsFirstTest =
        Where == Side::Ahead && Up == Loop && Bound->Test.empty();
    if (!IsFirstTest && !all_of(Body.Contexts, [&](CallContext Context) {
          return isInvariant(Context, Up);
        }))
      return std::nullopt;
    Conditions.push_back((Body.Source.slice(Written) + Bound->Test).str());
  }
  return join(Conditions, " && ");
}

bool mayDivert(CallContext Context, NodeId Id) {
  const Node &N = Context.Root->Graph[Id];
  return !Context.Root->Statuses.isFatal(Id) &&
         (N.Catcher != NoId || N.Kind == OperationKind::Exit ||
          (N.Kind == OperationKind::Throw &&
           !N.Op->has(OperationFlag::OnExhaustion)) ||
          (N.Kind == OperationKind::Jump && N.In == Context.In));
}

static bool repeats(CallContext Context, StatementId Loop) {
  const NodeId Inside = Context.end(Loop + 1), Outside = Context.end(Loop);
  return Inside != NoId &&
         (Outside == NoId ||
          Context.Root->Graph.weight(Inside) >=
              RepeatThreshold * Context.Root->Graph.weight(Outside));
}

/// Whether control cannot pass through statement \p Whole without the node.
static bool isUnavoidable(const SourceFunction &Body, CallContext Context,
                          StatementId Whole, NodeId Id) {
  if (!Context.Root->InFlight.isLive(Id) || Context.end(Whole) == NoId ||
      Context.Root->Graph.has(Id, OperationFlag::Conditional))
    return false;
  // An object seldom changes its class, so the other overrides do not count.
  const InlinedCFG &Graph = Context.Root->Graph;
  SmallVector<NodeId> OtherCallees;
  for (NodeId Up = Id;
       Graph[Up].In > Context.In && Graph.instanceOf(Up).Call != NoId;
       Up = Graph.instanceOf(Up).Call)
    for (const InstanceId Callee : Graph[Graph.instanceOf(Up).Call].Callees)
      if (Callee != Graph[Up].In)
        OtherCallees.push_back(Graph.instance(Callee).last());
  bool IsAvoided = false;
  Context.Root->InFlight.explore(
      Context.end(Whole), &Node::Predecessors, [&](NodeId At) {
        const StatementId In = Context.statementOf(At);
        IsAvoided |= In != NoId && !Body.contains(Whole, In);
        return At != Id && !IsAvoided && !is_contained(OtherCallees, At);
      });
  return !IsAvoided;
}

bool runsInEachIteration(const SourceFunction &Body, CallContext Context,
                         StatementId Loop, NodeId Id) {
  return repeats(Context, Loop) && isUnavoidable(Body, Context, Loop + 1, Id);
}

/// The test of an `if`, provided that the loop does not change its outcome.
static NodeId findInvariantTest(const SourceFunction &Body, CallContext Context,
                                StatementId Loop, StatementId If) {
  const RootAnalysis &Root = *Context.Root;
  NodeId First = NoId;
  const bool IsInvariant = Body.allNodes(Context, If, [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (N.Kind != OperationKind::Branch || Context.statementOf(Id) != If)
      return true;
    First = std::min(First, Id);
    const Operand *Tested = N.Op->find(Role::Tested);
    const TermId Term = Tested ? Root.Values.of(Id, Tested->Value) : NoId;
    return Term != NoId && Body.allNodes(Context, Loop, [&](NodeId At) {
      return !Root.Values.isChangedBy(Term, At);
    });
  });
  return IsInvariant ? First : NoId;
}

bool runsInAllIterationsOrNone(const SourceFunction &Body, CallContext Context,
                               StatementId Loop, NodeId Id) {
  for (StatementId Arm = Context.statementOf(Id);
       Body.contains(Loop + 1, Arm) && Arm != Loop + 1; Arm = Body[Arm].Parent)
    if (const StatementId If = Body[Arm].Parent;
        Body[If].Kind == StatementKind::If) {
      if (!isUnavoidable(Body, Context, Arm, Id))
        return false;
      Id = findInvariantTest(Body, Context, Loop, If);
      if (Id == NoId)
        return false;
    }
  return runsInEachIteration(Body, Context, Loop, Id);
}

bool isHot(const SourceFunction &Body, CallContext Context, StatementId Loop) {
  return repeats(Context, Loop) &&
         !Body.allNodes(Context, Loop, [&](NodeId Id) {
           return !runsDeviceCode(Context.Root->Graph[Id]);
         });
}

bool LoopExtraction::hasRoom() const {
  // A pragma has to stay in front of its loop.
  return Body.filler(Loop).empty() &&
         (Where == Side::Behind || !Body[Loop].IsFixed);
}

void LoopExtraction::add(Span S, StringRef Guard, bool IsDeclaration) {
  if (!Members.contains(S.First))
    Members.emplace(S.First, Member{S, Guard.str(), IsDeclaration, &Body});
}

void LoopExtraction::addFromCallee(StatementId Call,
                                   const SourceFunction &Callee, Span S,
                                   StringRef Guard, ArrayRef<Edit> Renames) {
  Members.emplace(
      Call, Member{S, Guard.str(), /*IsDeclaration=*/false, &Callee, Renames});
}

void LoopExtraction::addEdits(std::vector<Edit> &Edits) const {
  const TextRange Whole = Body.range(Loop);
  Snippet All, Guarded;
  for (auto It = Members.begin(); It != Members.end();) {
    const auto &[S, Guard, IsDeclaration, From, Renames] = It++->second;
    const TextRange Taken = From->Source.withComments(From->range(S));
    Edits.push_back(From->filler(S).empty()
                        ? From->Source.cut(Taken)
                        : From->Source.replace(Taken, From->filler(S)));
    const Snippet Moved = From->Source.copy(Taken, Renames);
    const bool NeedsScope =
        !IsDeclaration && any_of(From->statements(S), [&](StatementId Id) {
          return !(*From)[Id].Declares.empty();
        });
    Guarded.append(NeedsScope ? Body.Source.enclose("{", Moved, Whole) : Moved);
    if (It != Members.end() && It->second.Guard == Guard)
      continue;
    All.append(Guard.empty() ? Guarded
                             : Body.Source.enclose("if (" + Guard + ") {",
                                                   Guarded, Whole));
    Guarded = {};
  }
  Edits.push_back(Where == Side::Ahead ? Body.Source.insertBefore(Whole, All)
                                       : Body.Source.insertAfter(Whole, All));
}

} // namespace gsohc
