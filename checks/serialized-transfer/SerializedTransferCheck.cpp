//===- SerializedTransferCheck.cpp - cuda-serialized-transfer -------------===//

#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/Transfer.h"
#include "checks/Planner.h"
#include "checks/serialized-transfer/PipelineFix.h"

using namespace llvm;

namespace gsohc {
namespace {

struct Pipeline {
  NodeId Upload, Kernel, Download;
};

} // namespace

/// The memory behind an operand, as if it were written.
static Footprint endOf(const RootAnalysis &Root, NodeId Copy, Role Use) {
  Footprint End;
  End.add(Root.Memory,
          Root.Memory.ranges(Copy, *Root.Graph[Copy].Op->find(Use)),
          /*Writes=*/true);
  return End;
}

static TermId addressOf(const RootAnalysis &Root, NodeId Copy, Role Use) {
  return Root.Values.address(Copy, Root.Graph[Copy].Op->find(Use)->Value);
}

static std::optional<Pipeline> findPipeline(const SourceFunction &Body,
                                            CallContext Context,
                                            StatementId Loop) {
  const RootAnalysis &Root = *Context.Root;
  SmallVector<NodeId> Nodes = Body.nodes(Context, Loop);
  sort(Nodes, [&](NodeId L, NodeId R) {
    return Root.Graph[L].Rank < Root.Graph[R].Rank;
  });
  auto Varies = [&](TermId Term) {
    return any_of(Nodes,
                  [&](NodeId Id) { return Root.Values.isChangedBy(Term, Id); });
  };
  // A chunk is at another place in the host's memory each time.
  auto CopiesChunk = [&](NodeId Id, Role OnDevice, Role OnHost) {
    if (!Root.Graph[Id].Op->copies() || !Root.Graph[Id].Op->find(OnHost) ||
        isTiny(Root, Id) || any(kindOf(Root, Id, OnDevice), HostVisible))
      return false;
    const TermId Address = addressOf(Root, Id, OnHost);
    return any(kindOf(Root, Id, OnHost), HostVisible) && Address != NoId &&
           Varies(Address) && runsInEachIteration(Body, Context, Loop, Id);
  };

  auto *Upload = find_if(Nodes, [&](NodeId Id) {
    return CopiesChunk(Id, Role::Target, Role::Source);
  });
  auto *Kernel = std::find_if(Upload, Nodes.end(), [&](NodeId Id) {
    return runsDeviceCode(Root.Graph[Id]) &&
           Root.Effects[Id].Ordered.conflictsWith(
               endOf(Root, *Upload, Role::Target));
  });
  auto *Download = std::find_if(Kernel, Nodes.end(), [&](NodeId Id) {
    return CopiesChunk(Id, Role::Source, Role::Target);
  });
  if (Download == Nodes.end())
    return std::nullopt;

  const HandleKey Stream = Root.Handles.stream(*Upload).Key;
  if (Stream == NoId || Varies(Stream) || any_of(Nodes, [&](NodeId Id) {
        return Root.Semantics.startsUnseenWork(Id) ||
               Root.Semantics.isTimer(Id) ||
               Root.Graph[Id].Kind == OperationKind::SetDevice ||
               (usesStream(Root.Graph[Id]) &&
                Root.Handles.stream(Id).Key != Stream);
      }))
    return std::nullopt;

  // No iteration may need the results of an earlier one.
  const Footprint Input = endOf(Root, *Upload, Role::Source),
                  Output = endOf(Root, *Download, Role::Target);
  auto HostUses = [&](const Footprint &Bytes) {
    return any_of(Nodes, [&](NodeId Id) {
      return !usesStream(Root.Graph[Id]) &&
             Root.Effects[Id].Host.conflictsWith(Bytes);
    });
  };
  const bool IsInPlace = addressOf(Root, *Upload, Role::Source) ==
                         addressOf(Root, *Download, Role::Target);
  const bool AreApart =
      !Input.conflictsWith(Output) || IsInPlace ||
      Root.Values.base(addressOf(Root, *Upload, Role::Source)) !=
          Root.Values.base(addressOf(Root, *Download, Role::Target));
  if (!AreApart || (HostUses(Input) && HostUses(Output)))
    return std::nullopt;
  return Pipeline{*Upload, *Kernel, *Download};
}

static void report(FixPlanner &Fixes, const SourceFunction &Body,
                   const RootAnalysis &Root, StatementId Loop,
                   const Pipeline &Found) {
  Finding Planned{
      Body.Source.at(Body[Loop].Begin),
      "this loop uploads, computes and downloads its chunks one after the "
      "other; with pinned memory and a stream for each of two or three chunks, "
      "the copies would overlap the kernels, which hides them if the kernels "
      "take at least as long",
      {Fixes.note(Root, Found.Upload, "a chunk is uploaded here"),
       Fixes.note(Root, Found.Kernel, "it is computed on here"),
       Fixes.note(Root, Found.Download, "its result is downloaded here")}};
  if (!Fixes.isOn("Fix"))
    return Fixes.warn(Body, std::move(Planned));
  std::optional<Objection> Refused =
      planPipeline(Fixes, Body, Loop, Planned.Edits);
  offer(Fixes, Body, std::move(Planned), std::move(Refused));
}

/// Reports the loops that could overlap their copies with their kernels.
static void planPipelines(FixPlanner &Fixes, const SourceFunction &Body) {
  for (const StatementId Loop : Body.UsesDevice.set_bits())
    for (const CallContext Context : Body.Contexts) {
      if (Body[Loop].Kind != StatementKind::Loop || !isHot(Body, Context, Loop))
        continue;
      if (const std::optional<Pipeline> Found =
              findPipeline(Body, Context, Loop))
        report(Fixes, Body, *Context.Root, Loop, *Found);
    }
}

CheckPlan describeSerializedTransfer() {
  return {.Planners = {{Phase::RewriteLoops, planPipelines}},
          .Switches = {"Fix"}};
}

} // namespace gsohc
