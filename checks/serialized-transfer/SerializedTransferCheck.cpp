//===- SerializedTransferCheck.cpp - cuda-serialized-transfer -------------===//

#include "analysis/fix/LoopNest.h"
#include "checks/Planner.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {
namespace {

struct Pipeline {
  NodeId Upload, Kernel, Download;
};

} // namespace

/// The memory behind an operand, as if it were written.
static Footprint endOf(const Context &Ctx, NodeId Copy, Role Use) {
  Footprint End;
  End.add(Ctx.M, Ctx.M.ranges(Copy, *Ctx.G[Copy].Op->find(Use)),
          /*Writes=*/true);
  return End;
}

static TermId addressOf(const Context &Ctx, NodeId Copy, Role Use) {
  return Ctx.T.address(Copy, Ctx.G[Copy].Op->find(Use)->Value);
}

static std::optional<Pipeline> findPipeline(const Body &B, Activation A,
                                            StatementId Loop) {
  const Context &Ctx = *A.Ctx;
  SmallVector<NodeId> Nodes = B.nodes(A, Loop);
  sort(Nodes,
       [&](NodeId L, NodeId R) { return Ctx.G[L].Rank < Ctx.G[R].Rank; });
  auto Varies = [&](TermId Term) {
    return any_of(Nodes,
                  [&](NodeId Id) { return Ctx.T.isChangedBy(Term, Id); });
  };
  // A chunk is at another place in the host's memory each time.
  auto CopiesChunk = [&](NodeId Id, Role OnDevice, Role OnHost) {
    if (!Ctx.G[Id].Op->copies() || !Ctx.G[Id].Op->find(OnHost) ||
        isTiny(Ctx, Id) || any(kindOf(Ctx, Id, OnDevice), HostVisible))
      return false;
    const TermId Address = addressOf(Ctx, Id, OnHost);
    return any(kindOf(Ctx, Id, OnHost), HostVisible) && Address != NoId &&
           Varies(Address) && runsInEachIteration(B, A, Loop, Id);
  };

  auto *Upload = find_if(Nodes, [&](NodeId Id) {
    return CopiesChunk(Id, Role::Target, Role::Source);
  });
  auto *Kernel = std::find_if(Upload, Nodes.end(), [&](NodeId Id) {
    return runsDeviceCode(Ctx.G[Id]) &&
           Ctx.E[Id].Ordered.conflictsWith(endOf(Ctx, *Upload, Role::Target));
  });
  auto *Download = std::find_if(Kernel, Nodes.end(), [&](NodeId Id) {
    return CopiesChunk(Id, Role::Source, Role::Target);
  });
  if (Download == Nodes.end())
    return std::nullopt;

  const HandleKey Stream = Ctx.H.stream(*Upload).Key;
  if (Stream == NoId || Varies(Stream) || any_of(Nodes, [&](NodeId Id) {
        return Ctx.R.startsUnseenWork(Id) || Ctx.R.isTimer(Id) ||
               Ctx.G[Id].Kind == OperationKind::SetDevice ||
               (usesStream(Ctx.G[Id]) && Ctx.H.stream(Id).Key != Stream);
      }))
    return std::nullopt;

  // No iteration may need the results of an earlier one.
  const Footprint Input = endOf(Ctx, *Upload, Role::Source),
                  Output = endOf(Ctx, *Download, Role::Target);
  auto HostUses = [&](const Footprint &Bytes) {
    return any_of(Nodes, [&](NodeId Id) {
      return !usesStream(Ctx.G[Id]) && Ctx.E[Id].Host.conflictsWith(Bytes);
    });
  };
  const bool IsInPlace = addressOf(Ctx, *Upload, Role::Source) ==
                         addressOf(Ctx, *Download, Role::Target);
  const bool AreApart = !Input.conflictsWith(Output) || IsInPlace ||
                        Ctx.T.base(addressOf(Ctx, *Upload, Role::Source)) !=
                            Ctx.T.base(addressOf(Ctx, *Download, Role::Target));
  if (!AreApart || (HostUses(Input) && HostUses(Output)))
    return std::nullopt;
  return Pipeline{*Upload, *Kernel, *Download};
}

/// Reports the loops that could overlap their copies with their kernels.
static void planPipelines(Workspace &W, const Body &B) {
  for (const StatementId Loop : B.UsesDevice.set_bits())
    for (const Activation A : B.Activations) {
      if (B[Loop].Kind != StatementKind::Loop || !isHot(B, A, Loop))
        continue;
      if (const std::optional<Pipeline> Found = findPipeline(B, A, Loop))
        W.warn(B,
               {B.Source.at(B[Loop].Begin),
                "this loop uploads, computes and downloads its chunks one "
                "after the other; with pinned memory and a stream for each of "
                "two or three chunks, the copies "
                "would overlap the kernels, which hides them if the kernels "
                "take at least as long",
                {W.explain(*A.Ctx, {Found->Upload, "a chunk is uploaded here"}),
                 W.explain(*A.Ctx, {Found->Kernel, "it is computed on here"}),
                 W.explain(*A.Ctx, {Found->Download,
                                    "its result is downloaded here"})}});
    }
}

CheckPlan describeSerializedTransfer() {
  return {.Planners = {{Phase::Advise, planPipelines}}};
}

} // namespace gsohc
