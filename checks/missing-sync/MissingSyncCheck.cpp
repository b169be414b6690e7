//===- MissingSyncCheck.cpp - cuda-missing-sync ---------------------------===//

#include "analysis/fix/BufferName.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/flow/DefiniteAccesses.h"
#include "checks/Planner.h"
#include "checks/missing-sync/DeadHandles.h"
#include "checks/missing-sync/EmptyWaits.h"
#include "checks/missing-sync/Races.h"
#include "checks/missing-sync/Turns.h"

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
  case RaceKind::ToMPI:
    return "$ is handed to MPI here while the device may still be using it";
  case RaceKind::ToCallee:
    return "$ is passed to a function here while the device may still be "
           "writing it";
  case RaceKind::ToCaller:
    return "$ is returned while the device may still be writing it";
  case RaceKind::ToNextCall:
    return "$ is kept for the next call, which may use it on another stream "
           "while this one still does; give each stream its own";
  case RaceKind::ToThread:
    return "$ is handed to another thread here while the device may still be "
           "using it";
  case RaceKind::ToPool:
    return "$ is put back for reuse here while the device may still be using "
           "it";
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
static std::string spellWait(const CommonCaller &Here, NodeId Work, NodeId At,
                             StatementId In) {
  auto Spell = [&](Role Use) {
    return spellHandle(Here.Body, Here.Context, Work, Use, At, In);
  };
  if (const StringRef Event = Spell(Role::Event); !Event.empty())
    return ("cudaEventSynchronize(" + Event + ");").str();
  if (const StringRef Stream = Spell(Role::Stream); !Stream.empty())
    return ("cudaStreamSynchronize(" + Stream + ");").str();
  const Node &N = Here.Context.Root->Graph[Work];
  const bool UsesDefaultStream =
      N.Op->has(OperationFlag::OmitsStream) ||
      (N.Kind != OperationKind::Library && !N.Op->find(Role::Stream));
  return UsesDefaultStream && N.In == Here.Context.In
             ? "cudaStreamSynchronize(0);"
             : "cudaDeviceSynchronize();";
}

static std::vector<Edit> insertWait(const CommonCaller &Here, NodeId Work,
                                    NodeId At) {
  const SourceFunction &Body = Here.Body;
  if (!Body.Def.Code.AcceptsCalls || !hasRuntimeApi(Body))
    return {};
  // At the end of a scope, the wait follows the last statement.
  StatementId In = Here.Second;
  if (Body[In].Kind == StatementKind::Block && Body[In].AfterLast > In + 1) {
    for (++In; Body.next(In) != NoId;)
      In = Body.next(In);
    if (Body[In].IsConditional || Here.Context.end(In) == NoId)
      return {};
    return {Body.Source.insertAfter(Body.range(In),
                                    {spellWait(Here, Work, At, In)})};
  }
  // Otherwise it goes ahead of the loops and conditions around the access.
  while (In != 0 && !Body.contains(Body[In].Parent, Here.First))
    In = Body[In].Parent;
  if (In == 0 || Body.contains(In, Here.First) || !Body.filler(In).empty() ||
      Body[In].IsFixed)
    return {};
  return {Body.Source.insertBefore(Body.range(In),
                                   {spellWait(Here, Work, At, In)})};
}

static std::string nameOf(const CommonCaller &Here, NodeId Work,
                          const Race &Found) {
  for (const auto &[At, Named] :
       {std::pair(Found.At, Found.Used), std::pair(Work, Found.Queued)})
    if (Named)
      if (std::string Name =
              nameBuffer(*Here.Context.Root, At, *Named, Here.Context.In);
          // The compiler names the variables of a range-based loop.
          !Name.empty() && !StringRef(Name).contains("'__"))
        return Name;
  return "a buffer";
}

/// Fails if the user's text has no place for the warning.
static bool reportRace(FixPlanner &Fixes, RootAnalysis &Root, NodeId Work,
                       Race Found) {
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Work, Found.At);
  if (!Here)
    return false;
  // No statement stands for the return, and no wait there is the right cure.
  if (Found.Kind == RaceKind::ToCaller || Found.Kind == RaceKind::ToNextCall) {
    Fixes.warn(Here->Body,
               {Here->locate(Work),
                fillIn(describe(Found.Kind), nameOf(*Here, Work, Found))});
    return true;
  }
  Finding Planned{Here->locate(Found.At),
                  fillIn(describe(Found.Kind), nameOf(*Here, Work, Found)),
                  {Fixes.note(Root, Work, "nothing has waited for this")}};
  if (const Statement &S = Here->Body[Here->Second];
      S.Kind == StatementKind::Block)
    Planned.Where = Here->Body.Source.at(S.End - 1);
  if (const Location Inner = Fixes.locate(Root, Found.At);
      Inner != Planned.Where)
    Planned.Notes.push_back({Inner, "the use is here"});
  if (Found.HiddenBy != NoId)
    Planned.Notes.push_back(Fixes.note(
        Root, Found.HiddenBy,
        "this call may wait for it, but CUDA does not promise that"));
  if (Found.Avoided != NoId)
    Planned.Notes.push_back(Fixes.note(
        Root, Found.Avoided, "this may wait for it, but does not always run"));
  // A capture allows no wait.
  if (Fixes.isOn("Fix") && !Root.Effects.captures().isInside(Found.At))
    Planned.Edits = insertWait(*Here, Work, Found.At);
  Fixes.warn(Here->Body, std::move(Planned));
  return true;
}

/// Reports the races that the waits for the earlier ones would leave.
static std::vector<std::pair<NodeId, Race>>
reportRaces(FixPlanner &Fixes, RootAnalysis &Root, const Conditions &Tests,
            ArrayRef<NodeId> Works) {
  const RaceOptions Options{Fixes.program().options().ConcurrentManagedAccess,
                            Fixes.isOn("StrictMode")};
  std::vector<std::pair<NodeId, Race>> Races, Reported;
  for (const NodeId Work : Works)
    for (const Race &Found : findRaces(Root, Tests, Options, Work))
      Races.emplace_back(Work, Found);
  // At one use, the last piece of work comes first: a wait for it covers its
  // stream.
  sort(Races, [&](const auto &L, const auto &R) {
    return std::pair(Root.Graph[L.second.At].Rank, Root.Graph[R.first].Rank) <
           std::pair(Root.Graph[R.second.At].Rank, Root.Graph[L.first].Rank);
  });

  for (const auto &[Work, Found] : Races) {
    SmallVector<NodeId> Mended;
    for (const auto &[Awaited, Earlier] : Reported)
      if (Root.InFlight.handles().mayOrder(Work, Awaited))
        Mended.push_back(Earlier.At);
    const bool Remains =
        Mended.empty() ||
        any_of(findRaces(Root, Tests, Options, Work, Mended),
               [&](const Race &Left) { return Left.At == Found.At; });
    // A wrong time is another mistake, and need not be mended by a wait.
    if (Remains && reportRace(Fixes, Root, Work, Found) &&
        Found.Kind != RaceKind::Timer && Found.Kind != RaceKind::ElapsedTime)
      Reported.emplace_back(Work, Found);
  }
  return Reported;
}

static void reportSharedBuffer(FixPlanner &Fixes, RootAnalysis &Root,
                               NodeId Call, const Operand &Shared) {
  if (const std::optional<CommonCaller> Here =
          CommonCaller::of(Fixes, Root, Call, Call))
    Fixes.warn(Here->Body,
               {Here->locate(Call),
                "each iteration uses " +
                    nameOf(*Here, Call, {.At = Call, .Used = &Shared}) +
                    " here on another stream, while earlier ones may still be "
                    "using it; give each stream its own"});
}

/// The work of captures that spread over several streams.
static SmallVector<NodeId> findForkedWork(const RootAnalysis &Root) {
  SmallVector<NodeId> Recorded;
  bool Forks = false;
  for (const NodeId Id : Root.Graph.order()) {
    if (!Root.Effects.captures().isInside(Id) || !Root.InFlight.isLive(Id))
      continue;
    Forks |= Root.Graph[Id].Kind == OperationKind::WaitEvent;
    if (Root.InFlight.isRecorded(Id) &&
        Root.Graph[Id].Kind != OperationKind::RecordEvent)
      Recorded.push_back(Id);
  }
  return Forks ? Recorded : SmallVector<NodeId>();
}

/// Whether work was given up on that something could race with. That takes
/// memory of the host's, a second stream or MPI.
static bool mayHaveMissedRace(const RootAnalysis &Root,
                              ArrayRef<NodeId> Works) {
  auto IsLost = [&](NodeId Work) { return Root.InFlight.hasLostTrackOf(Work); };
  auto UsesHost = [&](NodeId Work) {
    return any_of(findDefiniteAccesses(Root, Work), [&](const auto &Queued) {
      return !any(kindOf(Root.Memory, Queued.Ranges), ~HostVisible);
    });
  };
  auto RunsBeside = [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    return takesTurn(N) ? Root.InFlight.handles().stream(Id).isChosen()
                        : N.Kind == OperationKind::Signal &&
                              any_of(N.Op->Operands, [](const Operand &O) {
                                return accesses(O);
                              });
  };
  return any_of(Works, IsLost) &&
         (any_of(make_filter_range(Works, IsLost), UsesHost) ||
          any_of(Root.Graph.order(), RunsBeside));
}

static void planMissingWaits(FixPlanner &Fixes, RootAnalysis &Root) {
  const Conditions Tests(Root);
  SmallVector<NodeId> Works = findForkedWork(Root);
  append_range(Works, Root.InFlight.work());
  copy_if(Root.Graph.order(), std::back_inserter(Works), [&](NodeId Id) {
    return takesTurn(Root.Graph[Id]) && !usesStream(Root.Graph[Id]) &&
           Root.InFlight.isLive(Id) && !Root.InFlight.isRecorded(Id);
  });
  reportEmptyWaits(Fixes, Root, Tests, reportRaces(Fixes, Root, Tests, Works));
  for (const NodeId Work : Works) {
    if (const Operand *Shared = findSharedBuffer(Tests, Work))
      reportSharedBuffer(Fixes, Root, Work, *Shared);
    if (const std::optional<Race> Reuse = findEarlyReuse(Tests, Work))
      reportRace(Fixes, Root, Work, *Reuse);
  }
  if (mayHaveMissedRace(Root, Works))
    Fixes.noteLimit(*Root.Graph.root().Def,
                    "to follow all its work to a wait, so a race may go "
                    "unreported");
}

CheckPlan describeMissingSync() {
  return {.Planners = {{Phase::AddWaits, planMissingWaits},
                       {Phase::AddWaits, planDeadHandles}},
          .Switches = {"Fix", "StrictMode"}};
}

} // namespace gsohc
