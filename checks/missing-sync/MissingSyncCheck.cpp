//===- MissingSyncCheck.cpp - cuda-missing-sync ---------------------------===//

#include "analysis/fix/CommonCaller.h"
#include "checks/missing-sync/BufferName.h"
#include "checks/Planner.h"
#include "checks/missing-sync/Races.h"

using namespace llvm;

namespace gsohc {

/// `$` stands for the memory.
static StringRef describe(RaceKind Kind) {
  switch (Kind) {
  case RaceKind::Read:
    return "the host reads $ here, which the device may still be writing";
  case RaceKind::Write:
    return "the host writes $ here, which the device may still be using";
  case RaceKind::Release:
    return "$ is freed, or goes out of scope, here while the device may still "
           "be using it";
  case RaceKind::HandOver:
    return "$ is handed to MPI here while the device may still be using it";
  case RaceKind::OtherStream:
    return "this uses $, which work on another stream may still be using";
  case RaceKind::ElapsedTime:
    return "this takes the time of an event that may not have happened yet";
  case RaceKind::Timer:
    return "this stops a timer while the kernel that it times may still be "
           "running";
  case RaceKind::Managed:
    return "the host uses managed memory here while a kernel may be running, "
           "which faults on Windows, WSL and Jetson";
  case RaceKind::EarlyCopy:
    return "this copy may touch $ ahead of its turn in the stream, "
           "while the device is still using it";
  }
  llvm_unreachable("unknown kind of race");
}

/// The narrowest wait for \p Work that can be written in statement \p In.
static std::string spellWait(const Scene &Here, NodeId Work, NodeId At,
                             StatementId In) {
  auto Spell = [&](Role Use) {
    return spellHandle(Here.B, Here.A, Work, Use, At, In);
  };
  if (const StringRef Event = Spell(Role::Event); !Event.empty())
    return ("cudaEventSynchronize(" + Event + ");").str();
  if (const StringRef Stream = Spell(Role::Stream); !Stream.empty())
    return ("cudaStreamSynchronize(" + Stream + ");").str();
  const Node &N = Here.A.Ctx->G[Work];
  const bool UsesDefaultStream =
      N.Op->has(OperationFlag::OmitsStream) ||
      (N.Kind != OperationKind::Library && !N.Op->find(Role::Stream));
  return UsesDefaultStream && N.In == Here.A.In ? "cudaStreamSynchronize(0);"
                                                : "cudaDeviceSynchronize();";
}

static std::vector<Edit> insertWait(const Scene &Here, NodeId Work, NodeId At) {
  const Body &B = Here.B;
  if (!B.Def.Code.AcceptsCalls || !hasRuntimeApi(B))
    return {};
  // At the end of a scope, the wait follows the last statement.
  StatementId In = Here.Second;
  if (B[In].Kind == StatementKind::Block && B[In].AfterLast > In + 1) {
    for (++In; B.next(In) != NoId;)
      In = B.next(In);
    if (B[In].IsConditional || Here.A.end(In) == NoId)
      return {};
    return {B.Source.insertAfter(B.range(In), {spellWait(Here, Work, At, In)})};
  }
  // Otherwise it goes ahead of the loops and conditions around the access.
  while (In != 0 && !B.contains(B[In].Parent, Here.First))
    In = B[In].Parent;
  if (In == 0 || B.contains(In, Here.First) || !B.filler(In).empty() ||
      B[In].IsFixed)
    return {};
  return {B.Source.insertBefore(B.range(In), {spellWait(Here, Work, At, In)})};
}

static std::string nameOf(const Scene &Here, NodeId Work, const Race &Found) {
  for (const auto &[At, Named] :
       {std::pair(Found.At, Found.Used), std::pair(Work, Found.Queued)})
    if (Named)
      if (std::string Name = nameBuffer(*Here.A.Ctx, At, *Named, Here.A.In);
          !Name.empty())
        return Name;
  return "a buffer";
}

/// Fails if the user's text has no place for the warning.
static bool reportRace(Workspace &W, Context &Ctx, NodeId Work, Race Found) {
  const std::optional<Scene> Here = Scene::of(W, Ctx, Work, Found.At);
  if (!Here)
    return false;
  Finding Planned{Here->locate(Found.At),
                  fillIn(describe(Found.Kind), nameOf(*Here, Work, Found)),
                  {W.explain(Ctx, {Work, "nothing has waited for this"})}};
  if (const Statement &S = Here->B[Here->Second];
      S.Kind == StatementKind::Block)
    Planned.Where = Here->B.Source.at(S.End - 1);
  if (const Location Inner = W.locate(Ctx, Found.At); Inner != Planned.Where)
    Planned.Notes.push_back({Inner, "the use is here"});
  if (Found.HiddenBy != NoId)
    Planned.Notes.push_back(W.explain(
        Ctx, {Found.HiddenBy,
              "this call may wait for it, but CUDA does not promise that"}));
  if (Found.Avoided != NoId)
    Planned.Notes.push_back(W.explain(
        Ctx, {Found.Avoided, "this may wait for it, but does not always run"}));
  if (W.isOn("Fix"))
    Planned.Edits = insertWait(*Here, Work, Found.At);
  W.warn(Here->B, std::move(Planned));
  return true;
}

/// Reports the races that the waits for the earlier ones would leave.
static void reportRaces(Workspace &W, Context &Ctx, ArrayRef<NodeId> Works) {
  const Conditions Tests(Ctx);
  const RaceOptions Options{W.program().options().ConcurrentManagedAccess, W.isOn("StrictMode")};
  std::vector<std::pair<NodeId, Race>> Races, Reported;
  for (const NodeId Work : Works)
    for (const Race &Found : findRaces(Ctx, Tests, Options, Work))
      Races.emplace_back(Work, Found);
  // At one use, the last piece of work comes first: a wait for it covers its
  // stream.
  sort(Races, [&](const auto &L, const auto &R) {
    return std::pair(Ctx.G[L.second.At].Rank, Ctx.G[R.first].Rank) <
           std::pair(Ctx.G[R.second.At].Rank, Ctx.G[L.first].Rank);
  });

  for (const auto &[Work, Found] : Races) {
    SmallVector<NodeId> Mended;
    for (const auto &[Awaited, Earlier] : Reported)
      if (Ctx.H.mayOrder(Work, Awaited))
        Mended.push_back(Earlier.At);
    const bool Remains =
        Mended.empty() ||
        any_of(findRaces(Ctx, Tests, Options, Work, Mended),
               [&](const Race &Left) { return Left.At == Found.At; });
    // A wrong time is another mistake, and need not be mended by a wait.
    if (Remains && reportRace(W, Ctx, Work, Found) &&
        Found.Kind != RaceKind::Timer && Found.Kind != RaceKind::ElapsedTime)
      Reported.emplace_back(Work, Found);
  }
}

/// Reports races with the device, and waits that break a stream capture.
static void planMissingWaits(Workspace &W, Context &Ctx) {
  // What a capture records does not run.
  DenseSet<NodeId> Recorded;
  for (const NodeId Begin : Ctx.G.order()) {
    if (!Ctx.G[Begin].Op->has(OperationFlag::BeginsCapture) ||
        !Ctx.F.isLive(Begin) || !Ctx.G[Begin].Op->find(Role::Stream))
      continue;
    Ctx.F.explore(Begin, &Node::Successors, [&](NodeId Id) {
      Recorded.insert(Id);
      return Ctx.G[Id].Kind != OperationKind::Unknown;
    });
    const NodeId Wait = findWaitInCapture(Ctx, Begin);
    if (const std::optional<Scene> Here =
            Wait == NoId ? std::nullopt : Scene::of(W, Ctx, Begin, Wait);
        Here && !(Here->isConditional(Wait, Here->First) &&
                  Here->isConditional(Begin, Here->Second)))
      W.warn(Here->B, {Here->locate(Wait),
                       "this waits while a stream is being captured, which "
                       "fails and invalidates the capture",
                       {W.explain(Ctx, {Begin, "the capture begins here"})}});
  }
  SmallVector<NodeId> Works;
  for (const NodeId Work : Ctx.F.work())
    if (!Recorded.contains(Work))
      Works.push_back(Work);
  reportRaces(W, Ctx, Works);
}

CheckPlan describeMissingSync() {
  return {.Planners = {{Phase::AddWaits, planMissingWaits}}, .Switches = {"Fix", "StrictMode"}};
}

} // namespace gsohc
