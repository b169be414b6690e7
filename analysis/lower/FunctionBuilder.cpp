//===- FunctionBuilder.cpp - Assembles a function's facts -----------------===//

#include "analysis/lower/FunctionBuilder.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace gsohc {

FunctionBuilder::FunctionBuilder() {
  addVariable();
  emit(OperationKind::Compute);
}

ValueId FunctionBuilder::value(ValueKind Kind, ValueId Left, ValueId Right,
                               int64_t Immediate) {
  const auto [It, IsNew] = Known.try_emplace(
      {to_underlying(Kind), Left, Right, Immediate}, Code.Values.size());
  if (IsNew)
    Code.Values.push_back({Kind, Left, Right, Immediate});
  return It->second;
}

std::optional<int64_t> FunctionBuilder::asConstant(ValueId Id) const {
  const Value &V = Code.Values[Id];
  return V.Kind == ValueKind::Constant ? std::optional(V.Immediate)
                                       : std::nullopt;
}

VariableId FunctionBuilder::addVariable(StringRef Name) {
  Code.Variables.emplace_back(Name);
  return Code.Variables.size() - 1;
}

ValueId FunctionBuilder::reserve() {
  const ValueId Address = temporary();
  Undecided.insert(Address);
  return Address;
}

bool FunctionBuilder::settle(ValueId Reserved, ValueId Home) {
  if (!Undecided.erase(Reserved))
    return false;
  Code.Values[Reserved] = {ValueKind::Offset, Home};
  return true;
}

bool FunctionBuilder::isTemporary(ValueId Address) const {
  const Value *V = &Code.Values[Address];
  while (V->Kind == ValueKind::Offset && V->Immediate == 0)
    V = &Code.Values[V->Left];
  return V->Kind == ValueKind::Variable && Code.Variables[V->Immediate].empty();
}

void FunctionBuilder::moveTo(const Site &Next) {
  if (Next.Statement != Here.Statement || Next.Weight != Here.Weight ||
      Next.Flags != Here.Flags)
    flush();
  Here = Next;
}

void FunctionBuilder::access(Role Use, ValueId Address, ValueId Size) {
  if (!Accesses.empty() && Accesses.back().Use != Use)
    flush();
  Accesses.push_back({Use, Address, Size});
}

void FunctionBuilder::flush() {
  if (!Accesses.empty())
    emit(OperationKind::Compute, std::exchange(Accesses, {}));
}

void FunctionBuilder::link(OperationId Next) {
  if (Open != NoId)
    Code.Operations[Open].Targets = {Next};
  Open = Next;
}

OperationId FunctionBuilder::emit(OperationKind Kind, Operands Used,
                                  OperationFlag Flags, int64_t Immediate) {
  flush();
  const OperationId Id = add({Kind,
                              Flags | Here.Flags,
                              std::move(Used),
                              {},
                              Immediate,
                              Here.Statement,
                              Here.Handler,
                              Here.Offset,
                              Here.Weight});
  link(Id);
  if (Kind == OperationKind::Branch || Kind == OperationKind::Return ||
      Kind == OperationKind::Throw || Kind == OperationKind::Exit)
    Open = NoId;
  return Id;
}

void FunctionBuilder::store(ValueId Address, int64_t Bytes, ValueId Stored) {
  emit(OperationKind::Compute,
       {{Role::Target, Address, size(Bytes)}, {Role::Stored, Stored}});
}

void FunctionBuilder::copy(ValueId To, ValueId From, int64_t Bytes) {
  emit(OperationKind::Compute,
       {{Role::Target, To, size(Bytes)}, {Role::Source, From, size(Bytes)}});
}

OperationId FunctionBuilder::label() {
  const OperationId Id = add({});
  Labels.insert(Id);
  return Id;
}

void FunctionBuilder::place(OperationId Label) {
  flush();
  link(Label);
}

void FunctionBuilder::jump(OperationId Label) {
  place(Label);
  Open = NoId;
}

void FunctionBuilder::branch(ValueId Tested, ArrayRef<OperationId> Targets) {
  if (Targets.size() == 1)
    return jump(Targets.front());
  const OperationId Id = emit(OperationKind::Branch, {{Role::Tested, Tested}});
  Code.Operations[Id].Targets.assign(Targets.begin(), Targets.end());
}

void FunctionBuilder::repeat(function_ref<void()> Body) {
  const OperationId Head = label(), Start = label(), End = label();
  place(Head);
  branch(number(), {Start, End});
  place(Start);
  Body();
  jump(Head);
  place(End);
}

void FunctionBuilder::resolveLabels() {
  auto Resolve = [&](OperationId &Id) {
    // Every cycle has an operation in it.
    while (Id != NoId && Labels.contains(Id) &&
           !Code.Operations[Id].Targets.empty())
      Id = Code.Operations[Id].Targets.front();
  };
  for (Operation &Op : Code.Operations) {
    Resolve(Op.Handler);
    for_each(Op.Targets, Resolve);
  }
}

OperationId FunctionBuilder::add(Operation Op) {
  Code.Operations.push_back(std::move(Op));
  return Code.Operations.size() - 1;
}

OperationId FunctionBuilder::insertAfter(OperationId Id, Operation Op) {
  Op.Targets.push_back(Code.Operations[Id].Targets.back());
  const OperationId Added = add(std::move(Op));
  Code.Operations[Id].Targets.back() = Added;
  return Added;
}

OperationId FunctionBuilder::insertBefore(OperationId Id, Operation Op) {
  const OperationId Moved =
      add(std::exchange(Code.Operations[Id], std::move(Op)));
  Code.Operations[Id].Targets.push_back(Moved);
  return Moved;
}

std::vector<OperationId> FunctionBuilder::reachable() const {
  std::vector<OperationId> Order;
  BitVector Visited(Code.Operations.size());
  SmallVector<OperationId> Worklist{Entry};
  while (!Worklist.empty()) {
    const OperationId Id = Worklist.pop_back_val();
    if (Id == NoId || Visited[Id])
      continue;
    Visited.set(Id);
    Order.push_back(Id);
    Worklist.push_back(Code.Operations[Id].Handler);
    append_range(Worklist, reverse(Code.Operations[Id].Targets));
  }
  return Order;
}

std::vector<OperationId> FunctionBuilder::finish(OperationId Return) {
  std::vector<OperationId> Order = reachable();
  erase(Order, Return);
  Order.push_back(Return);

  std::vector<OperationId> Numbers(Code.Operations.size(), NoId);
  std::vector<Operation> Laid;
  for (auto [Index, Id] : enumerate(Order)) {
    Numbers[Id] = Laid.size();
    Operation &Op = Laid.emplace_back(std::move(Code.Operations[Id]));
    if (Op.Kind == OperationKind::Branch || Op.Targets.empty())
      continue;
    const OperationId Next = Op.Targets.pop_back_val();
    if (Next != Order[Index + 1])
      Laid.push_back({.Kind = OperationKind::Branch,
                      .Targets = {Next},
                      .Offset = Op.Offset,
                      .Weight = Op.Weight});
  }

  auto Renumber = [&](OperationId &Id) {
    Id = Id == NoId ? NoId : Numbers[Id];
  };
  for (Operation &Op : Laid) {
    Renumber(Op.Handler);
    for_each(Op.Targets, Renumber);
  }
  auto RenumberCalls = [&](auto &Texts) {
    for (auto &Text : Texts)
      Renumber(Text.Call);
    erase_if(Texts, [](const auto &Text) { return Text.Call == NoId; });
  };
  for (Statement &S : Code.Statements) {
    Renumber(S.EndMark);
    RenumberCalls(S.Calls);
    RenumberCalls(S.ApiCalls);
    RenumberCalls(S.Details);
  }
  Code.Operations = std::move(Laid);
  return Numbers;
}

} // namespace gsohc
