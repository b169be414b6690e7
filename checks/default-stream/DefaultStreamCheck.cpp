//===- DefaultStreamCheck.cpp - cuda-default-stream -----------------------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/Transfer.h"
#include "checks/Planner.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace gsohc {

/// The names of the streams that the work at a node could be meant for.
static SmallSetVector<StringRef, 2>
findCandidates(const CommonCaller &Here, NodeId Id, bool &AreInScope) {
  const RootAnalysis &Root = *Here.Context.Root;
  SmallSetVector<StringRef, 2> Candidates, InScope;
  for (const std::string &Given : Here.Context.code().Streams) {
    Candidates.insert(Given);
    if (none_of(Here.Context.code().Statements, [&](const Statement &S) {
          return is_contained(S.Declares, Given);
        }))
      InScope.insert(Given);
  }
  for (const NodeId Other : Root.InFlight.work())
    if (const ApiText *Text = Here.Context.textOf(Other);
        Text && !Root.Graph[Other].Op->has(OperationFlag::OmitsStream) &&
        !Root.Handles.stream(Other).isDefault()) {
      Candidates.insert(Text->Stream);
      InScope.insert(spellHandle(Here.Body, Here.Context, Other, Role::Stream,
                                 Id, Here.First));
    }
  AreInScope = all_of(Candidates, [&](StringRef Name) {
    return !Name.empty() && InScope.contains(Name);
  });
  return Candidates;
}

/// Whether the function has a stream that may be another than the default.
static bool isGivenStream(CallContext Context) {
  const PointsTo &Memory = Context.Root->Memory;
  const Function &Code = Context.code();
  return any_of(Code.Streams, [&](const std::string &Name) {
    const VariableId Id = find(Code.Variables, Name) - Code.Variables.begin();
    if (Id > Code.NumParameters || Context.instance().Call == NoId)
      return true;
    const auto &Cells = Memory[Memory.variable(Context.In, Id)].Cells;
    return Cells.size() != 1 || Cells.front().second.asConstant() != 0;
  });
}

/// Whether the call moves a few bytes, and no stream is known to escape the
/// order that its own imposes.
static bool isOrderedTrifle(const RootAnalysis &Root, NodeId Id) {
  return isTiny(Root, Id) && Root.Handles.stream(Id).Key == Handle::Legacy &&
         !Root.Graph.isOpen() &&
         none_of(Root.InFlight.work(), [&](NodeId Work) {
           return Root.Handles.stream(Work).IsNonBlocking;
         });
}

/// Reports work that omits its stream, among work that has one.
static void planForgottenStreams(FixPlanner &Fixes, RootAnalysis &Root) {
  // Each call without a stream, and work on one whose memory it goes on with.
  MapVector<NodeId, NodeId> Forgetful;
  for (const NodeId Id : Root.InFlight.work())
    if (Root.Graph[Id].Op->has(OperationFlag::OmitsStream))
      Forgetful[Id] = NoId;
  DenseSet<NodeId> BehindKernel;
  for (const NodeId Work : Root.InFlight.work()) {
    if (Forgetful.empty() || Root.Handles.stream(Work).isDefault() ||
        Root.Graph[Work].Op->blocks() ||
        !Root.Graph[Work].Op->has(OperationFlag::Async))
      continue;
    Root.InFlight.follow(Work, [&](NodeId Id, const InFlightState &) {
      auto *It = Forgetful.find(Id);
      if (It == Forgetful.end())
        return true;
      if (runsDeviceCode(Root.Graph[Work]))
        BehindKernel.insert(Id);
      if (Root.Effects[Id].Ordered.conflictsWith(Root.Effects[Work].Ordered))
        It->second = Work;
      return true;
    });
  }

  // The includers of a header have planned their fixes without this one.
  const bool AddsStreams =
      Fixes.isOn("Fix") && Fixes.program().view() != View::Headers;
  for (const auto &[Id, Earlier] : Forgetful) {
    const std::optional<CommonCaller> Here =
        CommonCaller::of(Fixes, Root, Id, Id);
    if (!Here || Here->Context.In != Root.Graph[Id].In ||
        (Earlier == NoId && !isGivenStream(Here->Context)) ||
        (!BehindKernel.contains(Id) && isOrderedTrifle(Root, Id)))
      continue;
    bool AreInScope = false;
    const SmallSetVector<StringRef, 2> Candidates =
        findCandidates(*Here, Id, AreInScope);
    // The legacy stream is the usual way to join a whole array of streams.
    if (!AreInScope && Earlier != NoId &&
        !Root.Handles.stream(Earlier).IsNonBlocking &&
        Root.Graph.weight(Earlier) > Root.Graph.weight(Id))
      continue;
    const bool IsPlain = Candidates.size() == 1 && AreInScope;
    Finding Planned{
        Here->locate(Id),
        "this goes to the default stream, in code that works on " +
            (IsPlain ? "'" + Candidates.front().str() + "'" : "other streams") +
            "; it serializes blocking streams, and races with non-blocking "
            "ones"};
    if (Earlier != NoId)
      Planned.Notes.push_back(Fixes.note(
          Root, Earlier, "this may use the same memory, on a stream"));
    if (const ApiText *Text = Here->Context.textOf(Id);
        AddsStreams && IsPlain && Text && !Text->WithStream.empty() &&
        all_of(Here->Body.Definitions, [&](const Definition *D) {
          return D->Code.Streams == Here->Context.code().Streams;
        }))
      Planned.Edits.push_back(Here->Body.Source.replace(
          Text->Slot, fillIn(Text->WithStream, Candidates.front())));
    if (!Planned.Edits.empty() && !Here->Body.isFrozen())
      Fixes.Restreamed.insert(&Here->Body);
    Fixes.warn(Here->Body, std::move(Planned));
  }
}

CheckPlan describeDefaultStream() {
  return {.Planners = {{Phase::ChangeStreams, planForgottenStreams}},
          .Switches = {"Fix"}};
}

} // namespace gsohc
