//===- CaptureRegion.cpp - The calls that run during a capture ------------===//

#include "checks/illegal-capture/CaptureRegion.h"

using namespace llvm;

namespace gsohc {

CaptureRegion::CaptureRegion(const Conditions &Tests, NodeId Begin)
    : Tests(Tests), Root(Tests.Root), Begin(Begin),
      AheadOfBegin(Root.Graph.reach(Begin, &Node::Predecessors)) {
  const InlinedCFG &Graph = Root.Graph;
  // Where paths meet, an end on one of them counts for all, since a conditional
  // end matches a conditional beginning.
  std::map<uint32_t, bool> HasEnded;
  unsigned Open = 0;
  auto Leave = [&](NodeId Id, bool IsOver) {
    for (const NodeId Next : Root.InFlight.successors(Id)) {
      if (Graph[Next].Rank <= Graph[Id].Rank || Next == Graph[Id].Catcher)
        continue;
      const auto [It, IsNew] = HasEnded.try_emplace(Graph[Next].Rank, IsOver);
      if (IsNew)
        Open += !IsOver;
      else if (IsOver && !std::exchange(It->second, true))
        --Open;
    }
  };
  Leave(Begin, false);
  while (Open != 0) {
    const auto [Rank, IsOver] = *HasEnded.begin();
    HasEnded.erase(Rank);
    Open -= !IsOver;
    const NodeId Id = Graph.order()[Rank];
    const bool IsEnd =
        !IsOver && Graph[Id].Op->has(OperationFlag::EndsCapture) &&
        Root.InFlight.handles().mayShare(Begin, Id, Role::Stream);
    if (IsEnd)
      Ends.push_back(Id);
    else if (!IsOver && !Graph[Id].Op->has(OperationFlag::Inactive))
      Nodes.push_back(Id);
    Leave(Id, IsOver || IsEnd);
  }
  // Unseen code may end it.
  if (Ends.empty())
    Nodes.erase(find_if(Nodes,
                        [&](NodeId Id) {
                          return Graph[Id].Kind == OperationKind::Unknown &&
                                 !Root.InFlight.names().isGetter(Id);
                        }),
                Nodes.end());
  Members.insert(Nodes.begin(), Nodes.end());
}

SmallVector<const Condition *>
CaptureRegion::ownConditions(NodeId Id, NodeId Other) const {
  SmallVector<const Condition *> Own = Tests.of(Id);
  const SmallVector<const Condition *> Shared = Tests.of(Other);
  erase_if(Own, [&](const Condition *Test) {
    return Test->EntersLoop || is_contained(Shared, Test);
  });
  return Own;
}

bool CaptureRegion::anyAhead(NodeId Id, function_ref<bool(NodeId)> Test) const {
  return any_of(Root.Graph.order().take_front(Root.Graph[Id].Rank),
                [&](NodeId Earlier) {
                  return (AheadOfBegin[Earlier] || contains(Earlier)) &&
                         Root.InFlight.isLive(Earlier) && Test(Earlier);
                });
}

/// For a node that runs under a condition of its own.
bool CaptureRegion::mayKnowOfCapture(NodeId Id) const {
  return !ownConditions(Begin, Id).empty() || anyAhead(Id, [&](NodeId Earlier) {
    const Operation &Op = *Root.Graph[Earlier].Op;
    return Op.has(OperationFlag::KnowsCapture) && Op.find(Role::Stream);
  });
}

/// Whether a condition asks a library's container, as the test of a cache does.
static bool asksLibrary(const InlinedCFG &Graph, NodeId Branch) {
  for (NodeId Id = Branch;
       Id > Graph.instanceOf(Branch).First &&
       Graph[Id].Op->Statement == Graph[Branch].Op->Statement;
       --Id)
    if (Graph[Id].Op->Kind == OperationKind::Call)
      return Graph[Id].Callees.size() == 1 &&
             !Graph.instance(Graph[Id].Callees[0]).code().isUserCode();
  return false;
}

/// A run ahead of the capture may have met the demand.
bool CaptureRegion::isWarmedUp(NodeId Id) const {
  return anyAhead(Begin, [&](NodeId Other) {
    return Root.Graph[Other].Op == Root.Graph[Id].Op;
  });
}

bool CaptureRegion::mayAvoid(NodeId Id) const {
  const SmallVector<const Condition *> Own = ownConditions(Id, Begin);
  // A flag may mean anything, but an amount is not about the capture.
  auto IsUnrelated = [&](const Condition *Test) {
    if (Test->IsFree || Test->Tested == NoId)
      return Test->IsFree;
    if (asksLibrary(Root.Graph, Test->Branch))
      return !isWarmedUp(Test->Branch);
    const Value &V =
        Root.Graph.instanceOf(Test->Branch).code().Values[Test->Tested];
    // A null pointer may call for a set-up that an earlier run has done.
    if (V.Kind == ValueKind::Load)
      return Test->Holds;
    return V.Kind == ValueKind::Computed &&
           (Operator(V.Immediate) == Operator::Less ||
            Operator(V.Immediate) == Operator::LessOrEqual);
  };
  return !Own.empty() && (!all_of(Own, IsUnrelated) || mayKnowOfCapture(Id));
}

bool CaptureRegion::testsRaisedFlag(const Condition &Test) const {
  const InlinedCFG &Graph = Root.Graph;
  const Value &V = Graph.instanceOf(Test.Branch).code().Values[Test.Tested];
  const TermId Flag = V.Kind == ValueKind::LoadNumber && V.Immediate == 1
                          ? Root.Values.of(Test.Branch, V.Left)
                          : NoId;
  return Flag != NoId && anyAhead(Test.Branch, [&](NodeId Id) {
           const Operand *Target = Graph[Id].Op->find(Role::Target);
           return Target &&
                  Root.Memory.evaluate(Id, Role::Stored).asConstant() == 1 &&
                  Root.Values.of(Id, Target->Value) == Flag;
         });
}

bool CaptureRegion::mayAvoidAllocation(NodeId Id) const {
  const InlinedCFG &Graph = Root.Graph;
  const SmallVector<const Condition *> Own = ownConditions(Id, Begin);
  if (Own.empty() && !Graph.has(Id, OperationFlag::Conditional))
    return false;
  // A function that can also use a pool will do that.
  const Instance &Running = Graph.instanceOf(Id);
  auto UsesPool = [&](NodeId Other) {
    return Graph[Other].Kind == Graph[Id].Kind && usesStream(Graph[Other]);
  };
  return mayKnowOfCapture(Id) || (Own.empty() && isWarmedUp(Id)) ||
         any_of(seq(Running.First, Running.last()), UsesPool) ||
         any_of(Own, [&](const Condition *Test) {
           return isWarmedUp(Test->Branch) ||
                  (Test->Tested != NoId && testsRaisedFlag(*Test));
         });
}

} // namespace gsohc
