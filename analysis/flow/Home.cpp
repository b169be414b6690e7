//===- Home.cpp - Where a handle is kept between calls --------------------===//

#include "analysis/flow/Home.h"

using namespace llvm;

namespace gsohc {

std::optional<Home> Home::at(const Function &Code, ValueId Address) {
  const ArrayRef<Value> Values = Code.Values;
  if (Values[Address].Kind == ValueKind::Global)
    return Home{"", Values[Address].Immediate};
  if (Values[Address].Kind == ValueKind::Variable)
    return std::nullopt;
  int64_t Offset = 0;
  for (; Values[Address].Kind == ValueKind::Offset;
       Address = Values[Address].Left)
    Offset += Values[Address].Immediate;
  const Value *Pointer = Values[Address].Kind == ValueKind::Load
                             ? &Values[Values[Address].Left]
                             : nullptr;
  const bool IsOwn = Pointer && Pointer->Kind == ValueKind::Variable &&
                     Code.Variables[Pointer->Immediate] == "this";
  return Home{IsOwn ? StringRef(Code.Scope) : AnyClass, Offset};
}

std::pair<const Function *, const Operation *>
findStreamCreator(const Unit &Owner, const Home &Kept) {
  std::pair<const Function *, const Operation *> Found;
  for (const Symbol &S : Owner.Symbols) {
    if (!S.Host || !S.Host->isUserCode() ||
        (!Kept.Class.empty() && S.Host->Scope != Kept.Class))
      continue;
    for (const Operation &Op : S.Host->Operations) {
      const bool Creates = Op.Kind == OperationKind::CreateStream;
      const Operand *To = Op.find(Creates ? Role::Created : Role::Target),
                    *Stored = Op.find(Role::Stored);
      if (!To || Home::at(*S.Host, To->Value) != Kept)
        continue;
      if (Creates)
        Found = {&*S.Host, &Op};
      else if (Stored &&
               S.Host->Values[Stored->Value].Kind != ValueKind::Constant)
        return {};
    }
  }
  return Found;
}

} // namespace gsohc
