//===- Lending.cpp - Variables that the device keeps using ----------------===//

#include "analysis/link/Lending.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

bool borrowsHostMemory(const Operation &Op) {
  return Op.Kind == OperationKind::Register ||
         Op.Kind == OperationKind::HostFunction ||
         (Op.copies() && !Op.blocks());
}

bool lendsVariables(const Program &Linked) {
  // The parameters that lead to an end of an asynchronous copy.
  SetVector<std::pair<const Definition *, VariableId>> Ends;
  auto Lends = [&](const Definition &D, const Operand &Address) {
    const Value &V = D.Code.Values[Address.Value];
    if (V.Kind == ValueKind::Load &&
        D.Code.Values[V.Left].Kind == ValueKind::Variable)
      Ends.insert({&D, D.Code.Values[V.Left].Immediate});
    return V.Kind == ValueKind::Offset ||
           (V.Kind == ValueKind::Global &&
            D.Owner.Globals[V.Immediate].Memory == MemoryKind::Pageable);
  };
  for (const Definition &D : Linked.definitions())
    for (const Operation &Op :
         make_filter_range(D.Code.Operations, borrowsHostMemory))
      if (!Op.copies() || any_of(Op.Operands, [&](const Operand &O) {
            return (O.Use == Role::Source || O.Use == Role::Target) &&
                   Lends(D, O);
          }))
        return true;
  // The list grows on the way.
  for (size_t Done = 0; Done < Ends.size();) {
    const auto [Callee, Parameter] = Ends[Done++];
    for (const Definition *Caller : Callee->Users)
      for (const Operation &Call : Caller->Code.Operations)
        if (const Operand *Passed =
                Call.argument(Parameter - Function::FirstParameter);
            Passed && is_contained(Linked.callees(*Caller, Call), Callee) &&
            Lends(*Caller, *Passed))
          return true;
  }
  return false;
}

} // namespace gsohc
