//===- GraphFix.cpp - Graphs for the launches of a loop -------------------===//

#include "checks/launch-loop/GraphFix.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "checks/launch-loop/Deferral.h"
#include "checks/launch-loop/LaunchBatches.h"
#include "checks/launch-loop/Restreaming.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Consecutive statements that become one lambda.
struct Group {
  Span Statements;
  Copies Copied;
};

class GraphPlanner {
public:
  GraphPlanner(const FixPlanner &Fixes, const SourceFunction &Body,
               StatementId Loop)
      : Fixes(Fixes), Body(Body), Loop(Loop), Builder(Fixes, Body),
        Streams(Fixes, Body, Builder.freshName("launch_stream")) {}

  std::optional<Objection> plan(CallContext Context, const StepLoop &Steps,
                                std::vector<Edit> &Edits);

private:
  bool anyNode(StatementId Id,
               function_ref<bool(const RootAnalysis &, NodeId)> Test) const;
  std::optional<Objection> whyNotDeferred(StatementId Id) const;
  bool isGrouped(StatementId Id) const;
  bool holdsGroup(StatementId Id) const;
  void findGroups();
  std::optional<Objection> findFlushes(StatementId Id, bool &IsFlushed);
  std::optional<Objection> whyNoGain(CallContext Context,
                                     const StepLoop &Steps) const;
  std::optional<Obstacle> whyNotBatched(CallContext Context);
  NodeId findLateFailure(CallContext Context) const;
  Edit wrap(const Group &Each, StringRef Object) const;
  SmallVector<Edit, 2> flush(StatementId Id, StringRef Object) const;

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId Loop;
  FixBuilder Builder;
  Restreaming Streams;
  std::vector<Group> Groups;
  /// The statements that a flush goes ahead of.
  SmallVector<StatementId> Flushes;
};

} // namespace

/// Whether the node runs in an instance that several calls lead to.
static bool isShared(CallContext Context, NodeId Id) {
  const InlinedCFG &Graph = Context.Root->Graph;
  for (; Id != NoId && Graph[Id].In != Context.In;
       Id = Graph.instanceOf(Id).Call)
    if (Graph.instanceOf(Id).IsShared)
      return true;
  return false;
}

/// Whether a node passes the test that runs for the statement itself, in some
/// context. Those of the statements within it do not count.
bool GraphPlanner::anyNode(
    StatementId Id,
    function_ref<bool(const RootAnalysis &, NodeId)> Test) const {
  return any_of(Body.Contexts, [&](CallContext Context) {
    return !Body.allNodes(Context, Id, [&](NodeId At) {
      const StatementId In = Context.statementOf(At);
      return (In != Id && Body.contains(Id, In) && !isShared(Context, At)) ||
             !Test(*Context.Root, At);
    });
  });
}

std::optional<Objection> GraphPlanner::whyNotDeferred(StatementId Id) const {
  if (Body[Id].Kind != StatementKind::Simple)
    return Objection{Body.Source.at(Body[Id].Begin), Cause::LoopDoesMore};
  for (const CallContext Context : Body.Contexts)
    if (const std::optional<Obstacle> Found =
            whyNotDeferrable(Body, Context, Id))
      return Fixes.explain(*Context.Root, *Found);
  return std::nullopt;
}

bool GraphPlanner::isGrouped(StatementId Id) const {
  return any_of(Groups, [&](const Group &Each) {
    return Body.contains(Each.Statements, Id);
  });
}

bool GraphPlanner::holdsGroup(StatementId Id) const {
  return any_of(Groups, [&](const Group &Each) {
    return Body.contains(Id, Each.Statements.First);
  });
}

/// A group starts with work, and goes on over more work and over checks.
void GraphPlanner::findGroups() {
  for (const StatementId Id : seq(Loop + 1, Body[Loop].AfterLast)) {
    const bool Continues =
        !Groups.empty() && Body.next(Groups.back().Statements.Last) == Id;
    auto Belongs = [&](const RootAnalysis &Root, NodeId At) {
      return isBatchedWork(Root.Graph[At]) ||
             (Continues && Root.Graph[At].Kind == OperationKind::LastError);
    };
    if (!anyNode(Id, Belongs) || whyNotDeferred(Id))
      continue;
    if (Continues)
      Groups.back().Statements.Last = Id;
    else
      Groups.push_back({Id});
  }
}

/// \p IsFlushed tells whether the queue is sure to be empty.
std::optional<Objection> GraphPlanner::findFlushes(StatementId Id,
                                                   bool &IsFlushed) {
  const Location Here = Body.Source.at(Body[Id].Begin);
  if (isGrouped(Id)) {
    IsFlushed = false;
    return std::nullopt;
  }
  if (Body[Id].Kind == StatementKind::Label)
    return Objection{Here, Cause::TiedToPlace};
  const bool HoldsGroup = holdsGroup(Id);
  if (IsFlushed && !HoldsGroup)
    return std::nullopt;
  // Nothing is known about a statement that nothing runs for now.
  const bool IsDormant =
      Body[Id].Kind != StatementKind::Block &&
      Body.Source.slice(Body.range(Id)) != ";" &&
      !anyNode(Id, [](const RootAnalysis &, NodeId) { return true; });
  if (IsDormant || anyNode(Id, needsLaunches)) {
    if (HoldsGroup || Body[Id].IsFixed)
      return Objection{Here,
                       HoldsGroup ? Cause::LoopDoesMore : Cause::TiedToPlace};
    Flushes.push_back(Id);
    IsFlushed = true;
    return std::nullopt;
  }
  const bool IsBlock = Body[Id].Kind == StatementKind::Block;
  for (StatementId Inner = Id + 1; Inner < Body[Id].AfterLast;
       Inner = Body[Inner].AfterLast) {
    bool InBranch = false;
    if (auto Refused = findFlushes(Inner, IsBlock ? IsFlushed : InBranch))
      return Refused;
  }
  IsFlushed &= IsBlock;
  return std::nullopt;
}

std::optional<Objection> GraphPlanner::whyNoGain(CallContext Context,
                                                 const StepLoop &Steps) const {
  for (const StepLaunch &Launch : Steps.Launches)
    if (const StatementId In = Context.statementOf(Launch.At);
        In == NoId || !isGrouped(In))
      return In == NoId ? Fixes.explain(*Context.Root,
                                        {Launch.At, Cause::NotWrittenOut})
                        : whyNotDeferred(In);
  // The graph of one iteration pays only if it is never recorded again.
  const bool IsReplayed =
      all_of(Groups, [](const Group &G) { return G.Copied.Names.empty(); }) &&
      Steps.Launches.size() > Groups.size();
  for (const StatementId Id : Flushes)
    if (const SmallVector<NodeId> Nodes = Body.nodes(Context, Id);
        !IsReplayed && !Nodes.empty() &&
        runsInEachIteration(Body, Context, Loop, Nodes.front()))
      return Objection{Body.Source.at(Body[Id].Begin), Cause::StillStalls};
  return std::nullopt;
}

/// A call that may fail after the first calls have succeeded, if the loop could
/// tell that it fails late; else NoId.
NodeId GraphPlanner::findLateFailure(CallContext Context) const {
  const RootAnalysis &Root = *Context.Root;
  NodeId MayFail = NoId;
  SmallVector<FailureAction, 2> Checks;
  for (const Group &Each : Groups) {
    const SmallVector<NodeId> Nodes = Body.nodes(Context, Each.Statements);
    if (Nodes.empty())
      continue;
    const bool IsAmongFirst =
        Groups.size() == 1 ||
        (Groups.size() <= BatchSize &&
         Body[Each.Statements.First].Parent == Loop + 1 &&
         runsInEachIteration(Body, Context, Loop, Nodes.front()));
    MayFail = std::min(MayFail, IsAmongFirst ? Each.Copied.MayFail : Nodes[0]);
    for (const NodeId Id : Nodes)
      if (const FailureAction Check = Root.Statuses.handling(Id))
        Checks.push_back(Check);
  }
  auto Notices = [&](NodeId Id) {
    const StatementId In = Context.statementOf(Id);
    if (isGrouped(In) || any_of(Flushes, [&](StatementId Flushed) {
          return Body.contains(Flushed, In);
        }))
      return false;
    return Root.Graph[Id].Kind == OperationKind::LastError ||
           (!needsLaunches(Root, Id) &&
            any_of(Checks, [&](FailureAction Check) {
              return Root.Statuses.isGuardedBy(Check, Id);
            }));
  };
  return Body.allNodes(Context, Loop, std::not_fn(Notices)) ? NoId : MayFail;
}

std::optional<Obstacle> GraphPlanner::whyNotBatched(CallContext Context) {
  const RootAnalysis &Root = *Context.Root;
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    const Node &N = Root.Graph[Id];
    if (Root.Statuses.isFatal(Id))
      continue;
    if (mayChangeDevice(N))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::DeviceChange});
    // A graph keeps the settings and the allocations that it was made with.
    if (N.Kind == OperationKind::Runtime || N.Kind == OperationKind::Free)
      return Obstacle{Id, Cause::LoopDoesMore};
  }
  for (Group &Each : Groups) {
    Each.Copied.MayFail = NoId;
    if (auto Found =
            findCopies(Body, Context, Loop, Each.Statements, Each.Copied))
      return Found;
    for (const NodeId Id : Body.nodes(Context, Each.Statements))
      if (isBatchedWork(Root.Graph[Id]))
        if (std::optional<Obstacle> Found = Streams.add(Context, Id))
          return Found;
  }
  if (const NodeId Late = findLateFailure(Context); Late != NoId)
    return Obstacle{Late, Cause::LaunchMayFail};
  return std::nullopt;
}

Edit GraphPlanner::wrap(const Group &Each, StringRef Object) const {
  const TextRange Text = Body.range(Each.Statements);
  const Snippet Inside = Body.Source.copy(Text, Streams.editsWithin(Text));
  auto IsReplaced = [&](StringRef Name) {
    return Name == Streams.parameter() ||
           (Name == Streams.stream() &&
            !SourceText("", Inside.Text).mentions({0, NoId}, Name));
  };
  std::string Opener = (Object + ".add(" + Streams.stream() + ", [&").str();
  for (const StringRef Name : Each.Copied.Names)
    if (!IsReplaced(Name))
      Opener += (", " + Name).str();
  Opener += ("](cudaStream_t " + Streams.parameter() +
             (Each.Copied.AreLent ? ") mutable {" : ") {"))
                .str();
  Snippet Call = Body.Source.enclose(Opener, Inside, Body.range(Loop));
  Call.Text += ");";
  return Body.Source.rewrite(Text, Call);
}

SmallVector<Edit, 2> GraphPlanner::flush(StatementId Id,
                                         StringRef Object) const {
  SmallVector<Edit, 2> Edits;
  if (!Body.isInBlock(Id))
    Edits = Body.Source.braceAndAppend(Body.range(Body[Id].Parent),
                                       Body.range(Id), {});
  Edits.push_back(
      Body.Source.insertBefore(Body.range(Id), {(Object + ".flush();").str()}));
  return Edits;
}

std::optional<Objection> GraphPlanner::plan(CallContext Context,
                                            const StepLoop &Steps,
                                            std::vector<Edit> &Edits) {
  const Location Here = Body.Source.at(Body[Loop].Begin);
  if (!Body[Loop].Loop->FileScope)
    return Objection{Here, Cause::NoFileScope};
  findGroups();
  bool IsFlushed = false;
  if (std::optional<Objection> Refused = findFlushes(Loop, IsFlushed))
    return Refused;
  for (const CallContext Each : Body.Contexts)
    if (const std::optional<Obstacle> Found = whyNotBatched(Each))
      return Fixes.explain(*Each.Root, *Found);
  if (std::optional<Objection> Refused = whyNoGain(Context, Steps))
    return Refused;

  const std::string Object = Builder.freshName("launches");
  SmallVector<Edit> Inside;
  for (const Group &Each : Groups)
    Inside.push_back(wrap(Each, Object));
  for (const StatementId Id : Flushes)
    append_range(Inside, flush(Id, Object));
  sort(Inside, [](const Edit &L, const Edit &R) { return L.Where < R.Where; });
  append_range(Builder.Edits, Streams.editsOfHelpers());
  if (const Cause Why = firstOf(
          {Builder.define(Loop, BatchClassName, BatchClassText),
           Builder.enclose(Loop, {(BatchClassName + " " + Object + ";").str()},
                           Inside, /*NeedsIteration=*/false)});
      Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

std::optional<Objection> planGraph(const FixPlanner &Fixes,
                                   const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   const StepLoop &Steps,
                                   std::vector<Edit> &Edits) {
  return GraphPlanner(Fixes, Body, Loop).plan(Context, Steps, Edits);
}

} // namespace gsohc
