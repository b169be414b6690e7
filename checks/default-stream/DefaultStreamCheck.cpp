//===- DefaultStreamCheck.cpp - cuda-default-stream -----------------------===//

#include "analysis/fix/CommonCaller.h"
#include "checks/Planner.h"
#include "analysis/fix/Transfer.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace gsohc {

/// The names of the streams that the work at a node could be meant for.
static SmallSetVector<StringRef, 2> findCandidates(const Scene &Here, NodeId Id,
                                                   bool &AreInScope) {
  const Context &Ctx = *Here.A.Ctx;
  SmallSetVector<StringRef, 2> Candidates, InScope;
  for (const std::string &Given : Here.A.code().Streams) {
    Candidates.insert(Given);
    if (none_of(Here.A.code().Statements, [&](const Statement &S) {
          return is_contained(S.Declares, Given);
        }))
      InScope.insert(Given);
  }
  for (const NodeId Other : Ctx.F.work())
    if (const ApiText *Text = Here.A.textOf(Other);
        Text && !Ctx.G[Other].Op->has(OperationFlag::OmitsStream) &&
        !Ctx.H.stream(Other).isDefault()) {
      Candidates.insert(Text->Stream);
      InScope.insert(
          spellHandle(Here.B, Here.A, Other, Role::Stream, Id, Here.First));
    }
  AreInScope = all_of(Candidates, [&](StringRef Name) {
    return !Name.empty() && InScope.contains(Name);
  });
  return Candidates;
}

/// Whether the function has a stream that may be another than the default.
static bool isGivenStream(Activation A) {
  const Memory &M = A.Ctx->M;
  const Function &Code = A.code();
  return any_of(Code.Streams, [&](const std::string &Name) {
    const VariableId Id = find(Code.Variables, Name) - Code.Variables.begin();
    if (Id > Code.NumParameters || A.instance().Call == NoId)
      return true;
    const auto &Cells = M[M.variable(A.In, Id)].Cells;
    return Cells.size() != 1 || Cells.front().second.asConstant() != 0;
  });
}

/// Whether the call moves a few bytes, and no stream is known to escape the
/// order that its own imposes.
static bool isOrderedTrifle(const Context &Ctx, NodeId Id) {
  return isTiny(Ctx, Id) && Ctx.H.stream(Id).Key == Handle::Legacy &&
         !Ctx.G.isOpen() && none_of(Ctx.F.work(), [&](NodeId Work) {
           return Ctx.H.stream(Work).IsNonBlocking;
         });
}

/// Reports work that omits its stream, among work that has one.
static void planForgottenStreams(Workspace &W, Context &Ctx) {
  // Each call without a stream, and work on one whose memory it goes on with.
  MapVector<NodeId, NodeId> Forgetful;
  for (const NodeId Id : Ctx.F.work())
    if (Ctx.G[Id].Op->has(OperationFlag::OmitsStream))
      Forgetful[Id] = NoId;
  DenseSet<NodeId> BehindKernel;
  for (const NodeId Work : Ctx.F.work()) {
    if (Forgetful.empty() || Ctx.H.stream(Work).isDefault() ||
        Ctx.G[Work].Op->blocks() || !Ctx.G[Work].Op->has(OperationFlag::Async))
      continue;
    Ctx.F.follow(Work, [&](NodeId Id, const Flight &) {
      auto *It = Forgetful.find(Id);
      if (It == Forgetful.end())
        return true;
      if (runsDeviceCode(Ctx.G[Work]))
        BehindKernel.insert(Id);
      if (Ctx.E[Id].Ordered.conflictsWith(Ctx.E[Work].Ordered))
        It->second = Work;
      return true;
    });
  }

  // The includers of a header have planned their fixes without this one.
  const bool AddsStreams =
      W.isOn("Fix") && W.program().view() != View::Headers;
  for (const auto &[Id, Earlier] : Forgetful) {
    const std::optional<Scene> Here = Scene::of(W, Ctx, Id, Id);
    if (!Here || Here->A.In != Ctx.G[Id].In ||
        (Earlier == NoId && !isGivenStream(Here->A)) ||
        (!BehindKernel.contains(Id) && isOrderedTrifle(Ctx, Id)))
      continue;
    bool AreInScope = false;
    const SmallSetVector<StringRef, 2> Candidates =
        findCandidates(*Here, Id, AreInScope);
    // The legacy stream is the usual way to join a whole array of streams.
    if (!AreInScope && Earlier != NoId &&
        !Ctx.H.stream(Earlier).IsNonBlocking &&
        Ctx.G.weight(Earlier) > Ctx.G.weight(Id))
      continue;
    const bool IsPlain = Candidates.size() == 1 && AreInScope;
    Finding Planned{
        Here->locate(Id),
        "this goes to the default stream, in code that works on " +
            (IsPlain ? "'" + Candidates.front().str() + "'" : "other streams") +
            "; it serializes blocking streams, and races with non-blocking "
            "ones"};
    if (Earlier != NoId)
      Planned.Notes.push_back(W.explain(
          Ctx, {Earlier, "this may use the same memory, on a stream"}));
    if (const ApiText *Text = Here->A.textOf(Id);
        AddsStreams && IsPlain && Text && !Text->WithStream.empty() &&
        all_of(Here->B.Definitions, [&](const Definition *D) {
          return D->Code.Streams == Here->A.code().Streams;
        }))
      Planned.Edits.push_back(Here->B.Source.replace(
          Text->Slot, fillIn(Text->WithStream, Candidates.front())));
    if (!Planned.Edits.empty() && Here->B.Frozen.empty())
      W.Restreamed.insert(&Here->B);
    W.warn(Here->B, std::move(Planned));
  }
}

CheckPlan describeDefaultStream() {
  return {.Planners = {{Phase::ChangeStreams, planForgottenStreams}}, .Switches = {"Fix"}};
}

} // namespace gsohc
