//===- Addresses.cpp - The functions that code refers to ------------------===//

#include "analysis/facts/Addresses.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace gsohc {

SmallVector<SymbolId> addressesTakenBy(const Function &Code) {
  SmallVector<ValueId> Worklist;
  for (const Operation &Op : Code.Operations)
    for (const Operand &O : Op.Operands)
      if (O.Use != Role::Callee ||
          Code.Values[O.Value].Kind != ValueKind::Function)
        Worklist.push_back(O.Value);
  SmallVector<SymbolId> Taken;
  BitVector Visited(Code.Values.size());
  while (!Worklist.empty()) {
    const ValueId Id = Worklist.pop_back_val();
    if (Id >= Visited.size() || Visited.test(Id))
      continue;
    Visited.set(Id);
    const Value &V = Code.Values[Id];
    if (V.Kind == ValueKind::Function)
      Taken.push_back(V.Immediate);
    Worklist.append({V.Left, V.Right});
  }
  return Taken;
}

VariableId baseOf(const Function &Code, ValueId Id) {
  while (Code.Values[Id].Left != NoId)
    Id = Code.Values[Id].Left;
  const Value &V = Code.Values[Id];
  return V.Kind == ValueKind::Variable ? V.Immediate : NoId;
}

} // namespace gsohc
