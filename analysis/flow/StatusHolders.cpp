//===- StatusHolders.cpp - The variables that hold a status ---------------===//

#include "analysis/flow/StatusHolders.h"

using namespace llvm;

namespace gsohc {

Sense StatusHolders::sense(InstanceId In, ValueId Id) const {
  if (Id == NoId)
    return Sense::Unrelated;
  const Value &V = Graph.instance(In).code().Values[Id];
  if (V.Kind == ValueKind::LoadNumber) {
    const Contents Address = Memory.evaluate(In, V.Left);
    for (const Place &P : Address.Places)
      if (Held.contains(P.Object))
        return Address.Places.size() == 1 && P == Place{P.Object}
                   ? Held.at(P.Object)
                   : Sense::Other;
  }
  const Sense Left = sense(In, V.Left);
  if (V.Kind == ValueKind::IsZero && tellsFailure(Left))
    return Left == Sense::ZeroOnFailure ? Sense::TrueOnFailure
                                        : Sense::ZeroOnFailure;
  return Left == Sense::Unrelated &&
                 (V.Right == V.Left || sense(In, V.Right) == Sense::Unrelated)
             ? Sense::Unrelated
             : Sense::Other;
}

bool StatusHolders::assign(const Contents &Address, Sense Stored) {
  const bool IsWhole = Address.Places.size() == 1 &&
                       Address.Places[0] == Place{Address.Places[0].Object} &&
                       !Memory[Address.Places[0].Object].IsEscaped;
  if (!IsWhole)
    return Stored == Sense::Unrelated &&
           none_of(Address.Places,
                   [&](const Place &P) { return Held.contains(P.Object); });
  if (Stored == Sense::Unrelated)
    Held.erase(Address.Places[0].Object);
  else
    Held[Address.Places[0].Object] = Stored;
  return Stored != Sense::Other;
}

void StatusHolders::dropTemporaries(InstanceId In) {
  for (auto It = Held.begin(); It != Held.end(); ++It)
    if (const Object &O = Memory[It->first];
        O.In == In && Graph.instance(In).code().Variables[O.Variable].empty())
      Held.erase(It);
}

bool StatusHolders::step(NodeId At) {
  const Node &N = Graph[At];
  const Instance &I = Graph.instanceOf(At);
  VariableId Parameter = Function::FirstParameter;
  for (const Operand &O : N.Op->Operands) {
    const Sense Used = sense(N.In, O.Value);
    bool IsFollowed = Used == Sense::Unrelated;
    if (O.Use == Role::Stored)
      IsFollowed = assign(Memory.evaluate(At, Role::Target), Used);
    else if (O.Use == Role::Argument && N.Callees.size() == 1 &&
             Parameter <= Graph.instance(N.Callees[0]).code().NumParameters)
      IsFollowed = assign(
          Contents::addressOf(Memory.variable(N.Callees[0], Parameter++)),
          Used);
    // An unseen checker, which only a warning takes to compute.
    else if (O.Use == Role::Argument && N.Kind == OperationKind::Compute)
      IsFollowed = true;
    else if (O.Use == Role::Released)
      IsFollowed = assign(Memory.evaluate(N.In, O.Value), Sense::Unrelated);
    else if (O.Use == Role::Source || O.Use == Role::Writes ||
             O.Use == Role::Updates ||
             // A summary does not tell what becomes of the values it reads.
             (O.Use == Role::Reads && I.Def->IsSummary))
      IsFollowed = none_of(Memory.ranges(At, O), [&](const Range &R) {
        return Held.contains(R.Start.Object);
      });
    if (!IsFollowed)
      return false;
  }
  if (At == I.last() ||
      (N.Op->Statement != NoId &&
       I.code().Statements[N.Op->Statement].EndMark == At - I.First))
    dropTemporaries(N.In);
  return true;
}

} // namespace gsohc
