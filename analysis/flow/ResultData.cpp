//===- ResultData.cpp - The numbers that a program is run for -------------===//

#include "analysis/flow/ResultData.h"

using namespace llvm;

namespace gsohc {

ResultData::ResultData(const InlinedCFG &Graph, const PointsTo &Memory,
                       const EffectAnalysis &Effects)
    : Graph(Graph), Memory(Memory), Holders(Memory.size()) {
  for (const NodeId Id : Graph.order())
    if (usesStream(Graph[Id]))
      for (const Access &Queued : Effects[Id].Ordered)
        if (Queued.Writes && any(Queued.Kind, HostVisible))
          addHolder(Queued.object());
  do {
    Changed = false;
    for (const NodeId Id : Graph.order())
      propagate(Id);
  } while (Changed);
}

void ResultData::addHolder(ObjectId Id) {
  if (Id == PointsTo::Unknown || Id == PointsTo::Static || Holders[Id])
    return;
  Holders.set(Id);
  Changed = true;
}

static bool isSubscripted(const gsohc::Function &Code, ValueId Address) {
  const Value &V = Code.Values[Address];
  return V.Kind == ValueKind::Index ||
         (V.Kind == ValueKind::Offset && isSubscripted(Code, V.Left));
}

/// \p Size is zero unless a scalar is read.
SmallVector<Place, 1> ResultData::resultsAt(InstanceId In, ValueId Address,
                                            int64_t Size) const {
  auto IsElement = [&](const Object &Held) {
    return (Held.Creator != NoId ||
            isSubscripted(Graph.instance(In).code(), Address)) &&
           all_of(make_second_range(Held.Cells),
                  [](const Contents &Cell) { return Cell.Places.empty(); });
  };
  // Characters are text.
  const bool IsNumber =
      Size > 1 && (Size <= PointerSize || Graph.instance(In).Def->IsSummary);
  SmallVector<Place, 1> Found = Memory.evaluate(In, Address).Places;
  erase_if(Found, [&](const Place &P) {
    return !Holders[P.Object] && !(IsNumber && P.Object != PointsTo::Static &&
                                   IsElement(Memory[P.Object]));
  });
  return Found;
}

SmallVector<Place, 1> ResultData::readBy(NodeId At) const {
  const Node &N = Graph[At];
  SmallVector<Place, 1> Found;
  if (!isKnownHostCode(N.Kind))
    return Found;
  for (const Operand &O : N.Op->Operands)
    if (is_contained({Role::Reads, Role::Source, Role::Result}, O.Use))
      append_range(
          Found,
          resultsAt(N.In, O.Value,
                    O.Use == Role::Reads && O.Size != NoId
                        ? Memory.evaluate(N.In, O.Size).asConstant().value_or(0)
                        : 0));
  return Found;
}

/// The facts do not say where a floating-point number comes from. It is a
/// result if its statement reads one.
bool ResultData::carries(InstanceId In, ValueId Id, bool IsAmongResults) const {
  const Value &V = Graph.instance(In).code().Values[Id];
  switch (V.Kind) {
  case ValueKind::Number:
    return IsAmongResults;
  case ValueKind::LoadNumber:
    return !resultsAt(In, V.Left, V.Immediate).empty();
  case ValueKind::IsZero:
  case ValueKind::Configured:
    return carries(In, V.Left, IsAmongResults);
  case ValueKind::Either:
  case ValueKind::Sum:
  case ValueKind::Product:
  case ValueKind::Computed:
    return carries(In, V.Left, IsAmongResults) ||
           (V.Right != V.Left && carries(In, V.Right, IsAmongResults));
  default:
    return false;
  }
}

void ResultData::propagate(NodeId At) {
  const Node &N = Graph[At];
  if (N.Op->Operands.empty())
    return;
  const std::pair Written(N.In, N.Op->Statement);
  const bool ReadsResult = !readBy(At).empty();
  Changed |= ReadsResult && Readers.insert(Written).second;
  const bool IsAmongResults = Readers.contains(Written);
  auto AddHolders = [&](const Contents &Address) {
    for (const Place &P : Address.Places)
      addHolder(P.Object);
  };
  VariableId Parameter = gsohc::Function::FirstParameter;
  for (const Operand &O : N.Op->Operands) {
    if ((O.Use == Role::Stored && carries(N.In, O.Value, IsAmongResults)) ||
        (O.Use == Role::Source && ReadsResult))
      AddHolders(Memory.evaluate(At, Role::Target));
    // A library turns numbers into text. In a temporary, that is more likely an
    // argument of the check than something that the statement has computed.
    if ((O.Use == Role::Writes || O.Use == Role::Updates) && IsAmongResults &&
        N.Kind == OperationKind::Compute)
      for (const Place &P : Memory.evaluate(N.In, O.Value).Places)
        if (const Object &Held = Memory[P.Object];
            Held.In == NoId || Graph.instanceOf(At).Def->IsSummary ||
            !Graph.instance(Held.In).code().Variables[Held.Variable].empty())
          addHolder(P.Object);
    if (O.Use != Role::Argument)
      continue;
    for (const InstanceId Callee : N.Callees)
      if (Parameter <= Graph.instance(Callee).code().NumParameters &&
          carries(N.In, O.Value, IsAmongResults))
        addHolder(Memory.variable(Callee, Parameter));
    ++Parameter;
  }
}

} // namespace gsohc
