//===- ClockReads.cpp - Which clock readings belong together --------------===//

#include "analysis/fix/ClockReads.h"
#include "analysis/fix/CommonCaller.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

static bool readsWallTime(const Context &Ctx, NodeId Id) {
  // Linux numbers the clocks of processes and threads 2, 3, and below zero.
  const Contents Which = Ctx.M.evaluate(Id, Role::Tested);
  return Ctx.G[Id].Op->has(OperationFlag::ReadsWallTime) &&
         (!Ctx.G[Id].Op->find(Role::Tested) ||
          is_contained({0, 1, 4, 7}, Which.asConstant().value_or(-1)));
}

std::optional<Reading> Reading::of(const Body &B, StatementId Id) {
  if (B[Id].Kind != StatementKind::Simple || !B.isInBlock(Id))
    return std::nullopt;
  Reading Found{Id};
  for (const Activation A : B.Activations) {
    const Context &Ctx = *A.Ctx;
    unsigned NumClocks = 0;
    bool Complains = false;
    const bool IsPlain = B.allNodes(A, Id, [&](NodeId At) {
      const Node &N = Ctx.G[At];
      if (Ctx.G.has(At, OperationFlag::Conditional | OperationFlag::Parallel |
                            OperationFlag::MayThrow))
        return false;
      switch (N.Kind) {
      case OperationKind::Clock:
        return ++NumClocks == 1 && readsWallTime(Ctx, At);
      case OperationKind::Output:
        Complains = true;
        return Scene{B, A, Id, Id}.isConditional(At, Id);
      case OperationKind::Jump:
        return N.In != A.In;
      default:
        return N.Kind <= OperationKind::Return &&
               N.Kind != OperationKind::Allocate;
      }
    });
    if (!IsPlain || NumClocks == 0 || A.end(Id) == NoId)
      return std::nullopt;
    const SmallVector<NodeId> Nodes = B.nodes(A, Id);
    Found.Results.push_back(liveWrites(Ctx, Nodes, A.end(Id)));
    Footprint &Inputs = Found.Inputs.emplace_back();
    for (const Access &Read : inputsOf(Ctx, Nodes, Found.Results.back()))
      if (Read.object() != Memory::Static)
        Inputs.add(Read);
    // With no input, a message can only be about the clock itself.
    if (Complains && !Inputs.empty())
      return std::nullopt;
  }
  return Found;
}

namespace {

/// Where a reading goes, in one activation.
struct Uses {
  /// The statements that access it; NoId for one in a caller.
  SmallSetVector<StatementId, 4> Users;
  /// The other clocks that are read while it lives.
  SmallVector<NodeId, 2> Clocks;
};

} // namespace

/// Passing an address on, or ending a lifetime, is no access.
static bool accesses(const Context &Ctx, NodeId Id, const Operand &O,
                     const Footprint &Results) {
  if (is_contained({Role::Argument, Role::Stored, Role::Released}, O.Use))
    return false;
  Footprint Accessed;
  Accessed.add(Ctx.M, Ctx.M.ranges(Id, O), /*Writes=*/false);
  return Accessed.conflictsWith(Results);
}

static Uses findUses(const Body &B, size_t Index, const Footprint &Results,
                     NodeId From) {
  const Activation A = B.Activations[Index];
  const Context &Ctx = *A.Ctx;
  auto IsReplacedBy = [&](StatementId Id) {
    const std::optional<Reading> Next =
        Id == NoId ? std::nullopt : Reading::of(B, Id);
    return Next && !Next->Inputs[Index].conflictsWith(Results) &&
           all_of(Results, [&](const Access &Old) {
             return is_contained(Next->Results[Index], Old);
           });
  };

  Uses Found;
  SmallDenseSet<NodeId, 32> Visited;
  SmallVector<NodeId, 2> Worklist(Ctx.G[From].Successors);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    const Node &N = Ctx.G[Id];
    if (!Visited.insert(Id).second)
      continue;
    if (N.Kind == OperationKind::Clock && IsReplacedBy(A.statementOf(Id)))
      continue;
    if (N.Kind == OperationKind::Clock)
      Found.Clocks.push_back(Id);
    if (Ctx.E[Id].conflictsWith(Results)) {
      if (any_of(N.Op->Operands, [&](const Operand &O) {
            return accesses(Ctx, Id, O, Results);
          }))
        Found.Users.insert(A.statementOf(Id));
      else if (Results.of(Results.begin()->object()).end() == Results.end())
        continue; // The one variable that holds it ends here.
    }
    append_range(Worklist, N.Successors);
  }
  return Found;
}

/// How often a statement reads some of \p Results; none if it may change them.
static std::optional<unsigned> countReads(const Body &B, Activation A,
                                          StatementId Id,
                                          const Footprint &Results) {
  unsigned Count = 0;
  const bool OnlyReads = B.allNodes(A, Id, [&](NodeId At) {
    const Operation &Op = *A.Ctx->G[At].Op;
    return all_of(Op.Operands, [&](const Operand &O) {
      const bool IsAccess = accesses(*A.Ctx, At, O, Results);
      Count += IsAccess;
      return !IsAccess || O.Use == Role::Reads || O.Use == Role::Source;
    });
  });
  return OnlyReads ? std::optional(Count) : std::nullopt;
}

/// Whether \p Own is only read together with \p Partner, one for one, and with
/// no reading that was taken since.
static bool meetsOnly(const Body &B, const Reading &Own,
                      const Reading &Partner) {
  return all_of(enumerate(B.Activations), [&](const auto &Entry) {
    const size_t Index = Entry.index();
    const Activation A = Entry.value();
    const Footprint &Results = Own.Results[Index];
    auto Touched = [&](StatementId Id) {
      return A.Ctx->E.footprint(B.nodes(A, Id));
    };
    if (any_of(Results, [](const Access &R) { return R.IsEscaped; }))
      return false;

    const Uses Found = findUses(B, Index, Results, A.end(Own.Id));
    if (!all_of(Found.Users, [&](StatementId User) {
          if (User == NoId || User < Partner.Id ||
              B[User].Kind != StatementKind::Simple)
            return false;
          const std::optional<unsigned> Count = countReads(B, A, User, Results);
          return Count && (User == Partner.Id
                               ? Count == 1
                               : Count == countReads(B, A, User,
                                                     Partner.Results[Index]));
        }))
      return false;
    return all_of(Found.Clocks, [&](NodeId Clock) {
      const StatementId Taker = A.statementOf(Clock);
      if (Taker == Partner.Id && Own.Id < Partner.Id)
        return true;
      const auto Later = findUses(B, Index, Results, Clock).Users;
      if (Taker == NoId || A.end(Taker) == NoId)
        return Later.empty();
      const Footprint Taken =
          liveWrites(*A.Ctx, B.nodes(A, Taker), A.end(Taker));
      return !Found.Users.contains(Taker) &&
             none_of(Later, [&](StatementId User) {
               return Touched(User).conflictsWith(Taken);
             });
    });
  });
}

bool onlyStops(const Body &B, const Reading &Stop, const Reading &Start) {
  // A statement that subtracts the start itself leaves a duration.
  const bool IsDuration = all_of(seq(B.Activations.size()), [&](size_t Index) {
    return Stop.Inputs[Index].conflictsWith(Start.Results[Index]) &&
           !Stop.Results[Index].conflictsWith(Start.Results[Index]) &&
           range_size(Stop.Results[Index]) == 1;
  });
  return IsDuration || meetsOnly(B, Stop, Start);
}

bool onlyStarts(const Body &B, const Reading &Start, const Reading &Stop) {
  return meetsOnly(B, Start, Stop);
}

} // namespace gsohc
