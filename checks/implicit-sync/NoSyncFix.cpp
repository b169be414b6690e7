//===- NoSyncFix.cpp - One wait for a run of Thrust calls -----------------===//

#include "checks/implicit-sync/NoSyncFix.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "checks/implicit-sync/ThrustHazards.h"

using namespace llvm;

namespace gsohc {

namespace {

class NoSyncPlanner {
public:
  NoSyncPlanner(const FixPlanner &Fixes, const SourceFunction &Body,
                StatementId First)
      : Fixes(Fixes), Body(Body), First(First) {}

  std::optional<Objection> plan(std::vector<Edit> &Edits);

private:
  std::optional<StringRef> streamOf(CallContext Context, NodeId Id) const;
  std::optional<Obstacle> whyNotQueued(CallContext Context, NodeId Call,
                                       NodeId Id) const;
  std::optional<Objection> examine(StatementId Id);
  Snippet spellWait() const;

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId First;
  /// As it is written; empty for the default stream.
  StringRef Stream;
  /// The changes to the calls, by their statements.
  std::multimap<StatementId, const Replacement *> Policies;
  /// The last statement that queues anything.
  StatementId LastWork = 0;
};

} // namespace

std::optional<StringRef> NoSyncPlanner::streamOf(CallContext Context,
                                                 NodeId Id) const {
  const RootAnalysis &Root = *Context.Root;
  const HandleKey Own = Context.instance().Def->Owner.HasPerThreadStream
                            ? Handle::PerThread
                            : Handle::Legacy;
  if (is_contained({Own, Handle::EitherDefault}, Root.Handles.stream(Id).Key))
    return "";
  const ApiText *Text = Context.textOf(Id);
  if (!Text)
    return std::nullopt;
  StringRef Name = Text->Stream;
  if (Text->WithoutWait && !Text->Arguments.empty()) {
    Name = Body.Source.slice(
        {Text->WithoutWait->Old.End, Text->Arguments[0].Whole.End});
    if (!Name.consume_front(".on(") || !Name.consume_back(")"))
      return std::nullopt;
  }
  if (Name.empty() || count(Context.code().Variables, Name) != 1)
    return std::nullopt;
  return Name;
}

std::optional<Obstacle>
NoSyncPlanner::whyNotQueued(CallContext Context, NodeId Call, NodeId Id) const {
  const RootAnalysis &Root = *Context.Root;
  const Node &N = Root.Graph[Id];
  if (Root.Statuses.isFatal(Id))
    return std::nullopt;
  if (usesStream(N) && streamOf(Context, Id) != Stream)
    return Obstacle{Id, Cause::SeveralStreams};
  // The variable may be a reference, so any handle that is set could be it.
  if (const Operand *Stored = N.Op->find(Role::Stored);
      !Stream.empty() && Root.Graph.instanceOf(Id).code().isUserCode() &&
      (N.Kind == OperationKind::CreateStream ||
       (Stored && !Root.Memory.evaluate(N.In, Stored->Value).Places.empty()) ||
       (N.Kind == OperationKind::Compute && N.Op->find(Role::Source) &&
        !Root.Effects.lastingWrites(Id).empty())))
    return Obstacle{Id, Cause::StreamMayChange};
  if (!isAlgorithm(Root.Graph, Id))
    return mayDivert(Context, Id) ? Obstacle{Id, Cause::LeavesLoop}
                                  : findNeedOfWait(Root, Call, Id);
  const ApiText *Text = Context.textOf(Id);
  if (!hasForm(Root.Graph, Id, CallForm::ElementWise))
    return Obstacle{Id, Cause::NeedsScratch};
  if (!Text || !Text->WithoutWait || !N.Op->has(OperationFlag::MayBlock) ||
      !Root.Semantics.isTrusted(Id))
    return Obstacle{Id, Cause::NotWrittenOut};
  return findNeedOfWait(Root, Call, Id);
}

/// Takes a statement into the run, unless something in it needs a wait.
std::optional<Objection> NoSyncPlanner::examine(StatementId Id) {
  if (any_of(seq(Id, Body[Id].AfterLast), [&](StatementId Inner) {
        return Body[Inner].Kind == StatementKind::Label ||
               Body[Inner].HasDirectives ||
               Body[Inner].Region != Body[First].Region ||
               is_contained(Body[Inner].Declares, Stream);
      }))
    return Objection{Body.Source.at(Body[Id].Begin), Cause::TiedToPlace};
  for (const CallContext Context : Body.Contexts) {
    const InlinedCFG &Graph = Context.Root->Graph;
    const SmallVector<NodeId> Own = Body.nodes(Context, First);
    const NodeId *Call =
        find_if(Own, [&](NodeId At) { return isAlgorithm(Graph, At); });
    if (Call == Own.end())
      return Objection{Body.Source.at(Body[First].Begin), Cause::NotWrittenOut};
    for (const NodeId At : Body.nodes(Context, Id))
      if (const auto Found = whyNotQueued(Context, *Call, At))
        return Fixes.explain(*Context.Root, *Found);
  }
  const CallContext Context = Body.Contexts.front();
  for (const NodeId At : Body.nodes(Context, Id)) {
    if (usesStream(Context.Root->Graph[At]))
      LastWork = std::max(LastWork, Context.statementOf(At));
    if (isAlgorithm(Context.Root->Graph, At) &&
        !Context.Root->Statuses.isFatal(At))
      Policies.emplace(Context.statementOf(At),
                       &*Context.textOf(At)->WithoutWait);
  }
  return std::nullopt;
}

Snippet NoSyncPlanner::spellWait() const {
  const std::string Status = FixBuilder(Fixes, Body).freshName("sync_status");
  return Body.Source.enclose(
      ("if (const cudaError_t " + Status + " = cudaStreamSynchronize(" +
       (Stream.empty() ? "0" : Stream) + ")) {")
          .str(),
      {"throw thrust::system_error(" + Status + ", thrust::cuda_category());"},
      Body.range(0));
}

/// Whether a compiler would take a `throw` in the function without a word. To
/// Clang, every lambda may run on the device, so there the text has to tell.
static bool mayThrow(const SourceFunction &Body) {
  const StringRef Ahead = Body.Source.slice({0, Body[0].Begin});
  const StringRef Head = Ahead.substr(Ahead.find_last_of(";}") + 1);
  const bool IsHostLambda = Body.Def.Name.Name == "operator()" &&
                            !Head.contains("operator") &&
                            !Head.contains_insensitive("device");
  return (Body.Def.Code.AcceptsCalls || IsHostLambda) &&
         !Body.Def.isDestructor() && !Head.contains("noexcept") &&
         !Head.contains("throw");
}

std::optional<Objection> NoSyncPlanner::plan(std::vector<Edit> &Edits) {
  const Location Here = Body.Source.at(Body[First].Begin);
  if (!mayThrow(Body))
    return Objection{Here, Cause::TakesNoCalls};
  const CallContext Context = Body.Contexts.front();
  for (const NodeId At : Body.nodes(Context, First))
    if (isAlgorithm(Context.Root->Graph, At))
      Stream = streamOf(Context, At).value_or("");

  // The one wait must come just where the last of the calls' waits did.
  const StatementId Loop = Body.loopAround(First);
  std::optional<Objection> Blocked = Objection{Here, Cause::StillStalls};
  std::optional<std::string> Guard;
  if (Loop != NoId && Body.filler(Loop).empty())
    Blocked = examine(Loop);
  if (!Blocked) {
    if (Policies.rbegin()->first == LastWork)
      Guard = LoopNest(Body, LastWork, Loop).findGuard(Side::Behind);
    Blocked = {Body.Source.at(Body[Loop].Begin), Cause::LoopMayNotRun};
  }
  StatementId Last = Loop;
  if (!Guard) {
    Policies.clear();
    for (StatementId Id = First;
         Id != NoId && Body[Id].Kind == StatementKind::Simple;
         Id = Body.adjacent(Id))
      if (std::optional<Objection> Stop = examine(Id)) {
        Blocked = Stop;
        break;
      }
    if (Policies.size() < 2 || !Body.isInBlock(First))
      return Blocked;
    Last = Policies.rbegin()->first;
  }

  for (const Replacement *Policy : make_second_range(Policies))
    Edits.push_back(Body.Source.replace(Policy->Old, Policy->New));
  Edits.push_back(Body.Source.insertAfter(
      Body.range(Last), Guard.value_or("").empty()
                            ? spellWait()
                            : Body.Source.enclose("if (" + *Guard + ") {",
                                                  spellWait(), Body.range(0))));
  return std::nullopt;
}

std::optional<Objection> planNoSync(const FixPlanner &Fixes,
                                    const SourceFunction &Body,
                                    StatementId First,
                                    std::vector<Edit> &Edits) {
  return NoSyncPlanner(Fixes, Body, First).plan(Edits);
}

} // namespace gsohc
