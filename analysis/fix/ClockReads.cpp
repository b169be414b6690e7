//===- ClockReads.cpp - Which clock readings belong together --------------===//

#include "analysis/fix/ClockReads.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

static bool readsWallTime(const RootAnalysis &Root, NodeId Id) {
  // Linux numbers the clocks of processes and threads 2, 3, and below zero.
  const Contents Which = Root.Memory.evaluate(Id, Role::Tested);
  return Root.Graph[Id].Op->has(OperationFlag::ReadsWallTime) &&
         (!Root.Graph[Id].Op->find(Role::Tested) ||
          is_contained({0, 1, 4, 7}, Which.asConstant().value_or(-1)));
}

std::optional<ClockRead> ClockRead::of(const SourceFunction &Body,
                                       StatementId Id) {
  if (Body[Id].Kind != StatementKind::Simple || !Body.isInBlock(Id))
    return std::nullopt;
  ClockRead Found{Id};
  for (const CallContext Context : Body.Contexts) {
    const RootAnalysis &Root = *Context.Root;
    unsigned NumClocks = 0;
    bool Complains = false;
    const bool IsPlain = Body.allNodes(Context, Id, [&](NodeId At) {
      const Node &N = Root.Graph[At];
      if (Root.Graph.has(At, OperationFlag::Conditional |
                                 OperationFlag::Parallel |
                                 OperationFlag::MayThrow))
        return false;
      switch (N.Kind) {
      case OperationKind::Clock:
        return ++NumClocks == 1 && readsWallTime(Root, At);
      case OperationKind::Output:
        Complains = true;
        return CommonCaller{Body, Context, Id, Id}.isConditional(At, Id);
      case OperationKind::Jump:
        return N.In != Context.In;
      default:
        return isPlainCode(N.Kind) && N.Kind != OperationKind::Allocate;
      }
    });
    if (!IsPlain || NumClocks == 0 || Context.end(Id) == NoId)
      return std::nullopt;
    const SmallVector<NodeId> Nodes = Body.nodes(Context, Id);
    Found.Results.push_back(liveWrites(Root, Nodes, Context.end(Id)));
    Footprint &Inputs = Found.Inputs.emplace_back();
    for (const Access &Read : inputsOf(Root, Nodes, Found.Results.back()))
      if (Read.object() != PointsTo::Static)
        Inputs.add(Read);
    // With no input, a message can only be about the clock itself.
    if (Complains && !Inputs.empty())
      return std::nullopt;
  }
  return Found;
}

namespace {

/// Where a time goes, in one call context.
struct Uses {
  /// The statements that access it; NoId for one in a caller.
  SmallSetVector<StatementId, 4> Users;
  /// The other clocks that are read while it lives.
  SmallVector<NodeId, 2> Clocks;
};

} // namespace

/// Passing an address on, or ending a lifetime, is no access.
static bool accesses(const RootAnalysis &Root, NodeId Id, const Operand &O,
                     const Footprint &Results) {
  if (is_contained({Role::Argument, Role::Stored, Role::Released}, O.Use))
    return false;
  Footprint Accessed;
  Accessed.add(Root.Memory, Root.Memory.ranges(Id, O), /*Writes=*/false);
  return Accessed.conflictsWith(Results);
}

static Uses findUses(const SourceFunction &Body, size_t Index,
                     const Footprint &Results, NodeId From) {
  const CallContext Context = Body.Contexts[Index];
  const RootAnalysis &Root = *Context.Root;
  auto IsReplacedBy = [&](StatementId Id) {
    const std::optional<ClockRead> Next =
        Id == NoId ? std::nullopt : ClockRead::of(Body, Id);
    return Next && !Next->Inputs[Index].conflictsWith(Results) &&
           all_of(Results, [&](const Access &Old) {
             return is_contained(Next->Results[Index], Old);
           });
  };

  Uses Found;
  auto Visit = [&](NodeId Id) {
    const Node &N = Root.Graph[Id];
    if (N.Kind == OperationKind::Clock && IsReplacedBy(Context.statementOf(Id)))
      return WalkResult::Skip;
    if (N.Kind == OperationKind::Clock)
      Found.Clocks.push_back(Id);
    if (Root.Effects[Id].conflictsWith(Results)) {
      if (any_of(N.Op->Operands, [&](const Operand &O) {
            return accesses(Root, Id, O, Results);
          }))
        Found.Users.insert(Context.statementOf(Id));
      else if (Results.of(Results.begin()->object()).end() == Results.end())
        return WalkResult::Skip; // The one variable that holds it ends here.
    }
    return WalkResult::Advance;
  };
  walkGraph(Root.Graph, Root.Graph[From].Successors, &Node::Successors, Visit);
  return Found;
}

/// How often a statement reads some of \p Results; none if it may change them.
static std::optional<unsigned> countReads(const SourceFunction &Body,
                                          CallContext Context, StatementId Id,
                                          const Footprint &Results) {
  unsigned Count = 0;
  const bool OnlyReads = Body.allNodes(Context, Id, [&](NodeId At) {
    const Operation &Op = *Context.Root->Graph[At].Op;
    return all_of(Op.Operands, [&](const Operand &O) {
      const bool IsAccess = accesses(*Context.Root, At, O, Results);
      Count += IsAccess;
      return !IsAccess || O.Use == Role::Reads || O.Use == Role::Source;
    });
  });
  return OnlyReads ? std::optional(Count) : std::nullopt;
}

/// Whether \p Own is only read together with \p Partner, one for one, and with
/// no reading that was taken since.
static bool meetsOnly(const SourceFunction &Body, const ClockRead &Own,
                      const ClockRead &Partner) {
  return all_of(enumerate(Body.Contexts), [&](const auto &Entry) {
    const size_t Index = Entry.index();
    const CallContext Context = Entry.value();
    const Footprint &Results = Own.Results[Index];
    auto Touched = [&](StatementId Id) {
      return Context.Root->Effects.footprint(Body.nodes(Context, Id));
    };
    if (any_of(Results, [](const Access &R) { return R.IsEscaped; }))
      return false;

    const Uses Found = findUses(Body, Index, Results, Context.end(Own.Id));
    if (!all_of(Found.Users, [&](StatementId User) {
          if (User == NoId || User < Partner.Id ||
              Body[User].Kind != StatementKind::Simple)
            return false;
          const std::optional<unsigned> Count =
              countReads(Body, Context, User, Results);
          return Count && (User == Partner.Id
                               ? Count == 1
                               : Count == countReads(Body, Context, User,
                                                     Partner.Results[Index]));
        }))
      return false;
    // One call may read the clock in many places.
    DenseMap<StatementId, Footprint> Taken;
    return all_of(Found.Clocks, [&](NodeId Clock) {
      const StatementId Taker = Context.statementOf(Clock);
      if (Taker == Partner.Id && Own.Id < Partner.Id)
        return true;
      const auto Later = findUses(Body, Index, Results, Clock).Users;
      if (Taker == NoId || Context.end(Taker) == NoId)
        return Later.empty();
      if (Found.Users.contains(Taker))
        return false;
      if (!Later.empty() && !Taken.contains(Taker))
        Taken[Taker] = liveWrites(*Context.Root, Body.nodes(Context, Taker),
                                  Context.end(Taker));
      return none_of(Later, [&](StatementId User) {
        return Touched(User).conflictsWith(Taken[Taker]);
      });
    });
  });
}

bool onlyStops(const SourceFunction &Body, const ClockRead &Stop,
               const ClockRead &Start) {
  // A statement that subtracts the start itself leaves a duration.
  const bool IsDuration = all_of(seq(Body.Contexts.size()), [&](size_t Index) {
    return Stop.Inputs[Index].conflictsWith(Start.Results[Index]) &&
           !Stop.Results[Index].conflictsWith(Start.Results[Index]) &&
           range_size(Stop.Results[Index]) == 1;
  });
  return IsDuration || meetsOnly(Body, Stop, Start);
}

bool onlyStarts(const SourceFunction &Body, const ClockRead &Start,
                const ClockRead &Stop) {
  return meetsOnly(Body, Start, Stop);
}

} // namespace gsohc
