//===- WhileFix.cpp - A graph that repeats until a flag says so -----------===//

#include "checks/launch-loop/WhileFix.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/Transfer.h"
#include "checks/launch-loop/Deferral.h"
#include "checks/launch-loop/FlagLoop.h"
#include "checks/launch-loop/FlagPath.h"
#include "checks/launch-loop/Restreaming.h"

using namespace llvm;

namespace gsohc {

namespace {

class WhilePlanner {
public:
  WhilePlanner(const FixPlanner &Fixes, const SourceFunction &Body,
               StatementId Loop)
      : Fixes(Fixes), Body(Body), Loop(Loop), Builder(Fixes, Body),
        Streams(Fixes, Body, Builder.freshName("launch_stream")) {}

  std::optional<Objection> plan(CallContext Context, NodeId Flag,
                                std::vector<Edit> &Edits);

private:
  std::optional<Obstacle> findStep(CallContext Context);
  std::optional<Obstacle> whyNotRepeated(CallContext Context);
  std::optional<std::string> spell(CallContext Context, NodeId Copy,
                                   size_t Argument) const;
  std::optional<Obstacle> spellFlag(CallContext Context, NodeId Download);

  const FixPlanner &Fixes;
  const SourceFunction &Body;
  const StatementId Loop;
  FixBuilder Builder;
  Restreaming Streams;
  /// The statements that become the lambda.
  Span Step;
  /// The arguments of the object, and those of its `run` ahead of the lambda.
  std::pair<std::string, std::string> Arguments;
};

} // namespace

/// The step spans all statements whose work stays on the device.
std::optional<Obstacle> WhilePlanner::findStep(CallContext Context) {
  const RootAnalysis &Root = *Context.Root;
  auto Has = [&](StatementId Id, const auto &Test) {
    return any_of(Body.nodes(Context, Id), Test);
  };
  auto StaysOnDevice = [&](NodeId Id) {
    return isBatchedWork(Root.Graph[Id]) && !HostEnd::of(Root, Id);
  };
  for (StatementId Id = Loop + 2; Id != NoId; Id = Body.next(Id))
    if (Has(Id, StaysOnDevice))
      Step = {std::min(Step.First, Id), Id};
  if (Step.First == NoId)
    return Obstacle{Body.nodes(Context, Loop).front(), Cause::LoopDoesMore};
  return std::nullopt;
}

std::optional<Obstacle> WhilePlanner::whyNotRepeated(CallContext Context) {
  const RootAnalysis &Root = *Context.Root;
  for (const StatementId Id : Body.statements(Step)) {
    const SmallVector<NodeId> Nodes = Body.nodes(Context, Id);
    if (Nodes.empty() || Body[Id].Kind != StatementKind::Simple)
      return Obstacle{Nodes.empty() ? Body.nodes(Context, Loop).front()
                                    : Nodes.front(),
                      Cause::LoopDoesMore};
    if (std::optional<Obstacle> Found = whyNotDeferrable(Body, Context, Id))
      return Found;
  }
  const SmallVector<NodeId> Own = Body.nodes(Context, Step);
  Copies Changed;
  if (auto Found = findCopies(Body, Context, Loop, Step, Changed))
    return Found;
  if (!Changed.Names.empty())
    return Obstacle{Own.front(), Cause::ArgumentsChange};
  for (const NodeId Id : Body.nodes(Context, Loop))
    if (Fixes.ReservedNodes.contains({&Root, Id}))
      return Obstacle{Id, Cause::CrossedByOtherFix};
  for (const NodeId Id : Own) {
    if (!isBatchedWork(Root.Graph[Id]))
      continue;
    // Each download empties the buffer for the device's output.
    if (any(Root.Effects[Id].Traits, DeviceTrait::Prints))
      return Obstacle{Id, Cause::MoreDeviceOutput};
    if (std::optional<Obstacle> Found = Streams.add(Context, Id))
      return Found;
    if (Streams.stream() != "0")
      return Obstacle{Id, Cause::SeveralStreams};
  }
  return std::nullopt;
}

/// An argument of a copy, if it means the same where the step is.
std::optional<std::string> WhilePlanner::spell(CallContext Context, NodeId Copy,
                                               size_t Argument) const {
  const ApiText *Text = Context.textOf(Copy);
  if (!Text || Text->Arguments.size() != 4 ||
      spelledName(Body.Source, *Text) != "cudaMemcpy")
    return std::nullopt;
  const TextRange Written = Text->Arguments[Argument].Whole;
  const StatementId In = Context.statementOf(Copy);
  if (usesLoopName(Body, Loop, In, Written) ||
      any_of(seq(std::min(In, Step.First), Step.First), [&](StatementId Id) {
        return any_of(Body[Id].Declares, [&](StringRef Name) {
          return Name.empty() || Body.mentions(In, Name);
        });
      }))
    return std::nullopt;
  return Body.Source.slice(Written).str();
}

std::optional<Obstacle> WhilePlanner::spellFlag(CallContext Context,
                                                NodeId Download) {
  FlagPath Path;
  if (auto Found = readFlagPath(Body, Context, Loop, Step, Download, Path))
    return Found;
  const std::optional<std::string> Flag = spell(Context, Download, 1),
                                   Start = Path.Reset == NoId
                                               ? "nullptr"
                                               : spell(Context, Path.Reset, 1);
  if (!Flag || !Start)
    return Obstacle{Flag ? Path.Reset : Download, Cause::UsesLoopName};
  // The first step comes ahead of an upload at the end of the loop.
  if (Path.Reset != NoId && Context.statementOf(Path.Reset) > Step.First)
    return Obstacle{Path.Reset, Cause::LoopDoesMore};
  const std::string Size =
      spell(Context, Download, 2)
          .value_or(std::to_string(
              constantSize(*Context.Root, Download).value_or(0)));
  const std::pair<std::string, std::string> Own(
      Path.RepeatsIfSet ? "WhileSet" : "UntilSet",
      *Flag + ", " + Size + ", " + *Start);
  if (!Arguments.first.empty() && Arguments != Own)
    return Obstacle{Download, Cause::SeveralInstantiations};
  Arguments = Own;
  return std::nullopt;
}

std::optional<Objection> WhilePlanner::plan(CallContext Context, NodeId Flag,
                                            std::vector<Edit> &Edits) {
  const Location Here = Body.Source.at(Body[Loop].Begin);
  const ApiText *Download = Context.textOf(Flag);
  if (!Body[Loop].Loop->FileScope)
    return Objection{Here, Cause::NoFileScope};
  if (!Download || spelledName(Body.Source, *Download) != "cudaMemcpy" ||
      Body[Loop + 1].Kind != StatementKind::Block)
    return Fixes.explain(*Context.Root, {Flag, Cause::NotWrittenOut});
  if (const std::optional<Obstacle> Found = findStep(Context))
    return Fixes.explain(*Context.Root, *Found);
  for (const CallContext Each : Body.Contexts) {
    if (Body.nodes(Each, Loop).empty())
      continue;
    // Other instantiations number their operations differently.
    const auto &Calls =
        Each.code().Statements[Context.statementOf(Flag)].ApiCalls;
    const auto Same = find_if(Calls, [&](const ApiText &Text) {
      return Text.Whole.Begin == Download->Whole.Begin;
    });
    if (Same == Calls.end())
      return Objection{Here, Cause::SeveralInstantiations};
    std::optional<Obstacle> Found = whyNotRepeated(Each);
    if (!Found)
      Found = spellFlag(Each, Each.instance().First + Same->Call);
    if (Found)
      return Fixes.explain(*Each.Root, *Found);
  }

  const std::string Object = Builder.freshName("steps");
  const TextRange Text = Body.range(Step);
  Snippet Call = Body.Source.enclose(
      (Object + ".run(" + Arguments.second + ", [&](cudaStream_t " +
       Streams.parameter() + ") {")
          .str(),
      Body.Source.copy(Text, Streams.editsWithin(Text)), Body.range(Loop));
  Call.Text += ");";
  append_range(Builder.Edits, Streams.editsOfHelpers());
  if (const Cause Why = firstOf(
          {Builder.define(Loop, FlagClassName, FlagClassText),
           Builder.enclose(Loop,
                           {(FlagClassName + " " + Object + "(" +
                             FlagClassName + "::" + Arguments.first + ");")
                                .str()},
                           Body.Source.rewrite(Text, Call),
                           /*NeedsIteration=*/false)});
      Why != Cause::None)
    return Objection{Here, Why};
  Edits = std::move(Builder.Edits);
  return std::nullopt;
}

std::optional<Objection> planWhile(const FixPlanner &Fixes,
                                   const SourceFunction &Body,
                                   CallContext Context, StatementId Loop,
                                   const StepLoop &Steps,
                                   std::vector<Edit> &Edits) {
  return WhilePlanner(Fixes, Body, Loop).plan(Context, Steps.Flag, Edits);
}

} // namespace gsohc
