//===- Continuation.cpp - What callers do next ----------------------------===//

#include "analysis/link/Continuation.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Among several callees, the last of these prevails.
enum class Event { Nothing, Unseen, Work, Observer };

class Continuation {
public:
  explicit Continuation(const Program &Linked) : Linked(Linked) {}

  SmallVector<const Definition *, 1> calleesOf(const Definition &Caller,
                                               const Operation &Op) const;
  /// The first event behind a call. In a loop, the next iteration follows.
  Event behind(const Definition &Caller, OperationId Call);

private:
  Event at(const Definition &Def, const Operation &Op);
  Event firstIn(const Definition &Def);

  const Program &Linked;
  DenseMap<const Definition *, Event> First;
};

} // namespace

SmallVector<const Definition *, 1>
Continuation::calleesOf(const Definition &Caller, const Operation &Op) const {
  const ArrayRef<Definition *> All = Linked.callees(Caller, Op);
  const auto Method = Linked.hierarchy().methodOf(Caller, Op);
  if (Method == NoId)
    return {All.begin(), All.end()};
  const auto Overriders = Linked.hierarchy().allOverriders(Method);
  if (!Overriders)
    return {};
  return {Overriders->begin(), Overriders->end()};
}

Event Continuation::at(const Definition &Def, const Operation &Op) {
  switch (Op.Kind) {
  case OperationKind::Launch:
  case OperationKind::Library:
  case OperationKind::Copy:
  case OperationKind::Fill:
  case OperationKind::DeviceSync:
    return Event::Work;
  case OperationKind::Call: {
    const auto Callees = calleesOf(Def, Op);
    Event Found = Callees.empty() ? Event::Unseen : Event::Nothing;
    for (const Definition *Callee : Callees)
      Found = std::max(Found, firstIn(*Callee));
    return Found;
  }
  case OperationKind::Unknown:
    return Event::Unseen;
  case OperationKind::Clock:
  case OperationKind::RecordEvent:
  case OperationKind::Signal:
  case OperationKind::SetDevice:
  case OperationKind::ResetDevice:
    return Event::Observer;
  default:
    return Event::Nothing;
  }
}

Event Continuation::firstIn(const Definition &Def) {
  // The entry ends a recursion.
  if (const auto [It, IsNew] = First.try_emplace(&Def);
      !IsNew || !Def.Code.isUserCode())
    return It->second;
  // Unseen code within a callee mostly reports an error.
  for (const Operation &Op : Def.Code.Operations)
    if (const Event Found = at(Def, Op);
        Found == Event::Work || Found == Event::Observer)
      return First[&Def] = Found;
  return Event::Nothing;
}

Event Continuation::behind(const Definition &Caller, OperationId Call) {
  const ArrayRef<Operation> All = Caller.Code.Operations;
  const ArrayRef<Statement> Text = Caller.Code.Statements;
  StatementId Loop = All[Call].Statement;
  while (Loop != NoId && Text[Loop].Kind != StatementKind::Loop)
    Loop = Text[Loop].Parent;
  const size_t End = Loop == NoId ? All.size() : Call + 1 + All.size();
  for (const size_t Index : seq<size_t>(Call + 1, End)) {
    const Operation &Op = All[Index % All.size()];
    if (Loop == NoId ||
        (Op.Statement >= Loop && Op.Statement < Text[Loop].AfterLast))
      if (const Event Found = at(Caller, Op); Found != Event::Nothing)
        return Found;
  }
  return Event::Nothing;
}

bool callersQueueMoreWork(const Program &Linked, const Definition &Callee) {
  if (Callee.IsRoot || Linked.hasFreeStreams())
    return false;
  Continuation Next(Linked);
  SetVector<const Definition *> Returning;
  Returning.insert(&Callee);
  // The list grows on the way.
  for (size_t Done = 0; Done < Returning.size();) {
    const Definition *Called = Returning[Done++];
    bool IsCalled = false;
    for (const Definition *Caller : Called->Users)
      for (const auto [Id, Op] : enumerate(Caller->Code.Operations)) {
        if (Caller->IsDead ||
            !is_contained(Next.calleesOf(*Caller, Op), Called))
          continue;
        IsCalled = true;
        const Event Found = Next.behind(*Caller, Id);
        if (Found == Event::Unseen || Found == Event::Observer)
          return false;
        if (Found == Event::Nothing)
          Returning.insert(Caller);
      }
    if (!IsCalled || Called->IsRoot)
      return false;
  }
  return true;
}

} // namespace gsohc
