//===- TracerControl.cpp - Branches, loops and spins in a trace -----------===//

#include "analysis/ast/Syntax.h"
#include "analysis/device/Tracer.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

DeviceValue Tracer::VisitStmt(const Stmt *S) {
  DeviceValue Combined;
  if (partsOf(*S).Body) {
    loop(*S);
    return Combined;
  }
  // A wrapper passes on its operand, and a list leads to its first address.
  for (const Stmt *Child : S->children()) {
    DeviceValue Next = evaluate(Child);
    if (!Combined.Root)
      std::swap(Combined, Next);
    Combined.dependOn(Next);
  }
  if (isa<InitListExpr>(S))
    return {Combined.From, Combined.Sources};
  return Combined;
}

static bool endsInJump(const Stmt *S) {
  if (const auto *Block = dyn_cast_if_present<CompoundStmt>(S))
    return endsInJump(Block->body_back());
  return isa_and_present<ReturnStmt, BreakStmt, ContinueStmt>(S);
}

void Tracer::addInactiveText(SourceRange Within) {
  for (const InactiveText &Inactive : Code.inactiveText(Within))
    if (Code.mayOrderThreads(Inactive))
      emit(Event::Opaque, Within.getBegin());
}

DeviceValue Tracer::VisitCompoundStmt(const CompoundStmt *S) {
  const Region &Block = enter(Region::Statement, nullptr);
  SourceLocation Last = S->getLBracLoc();
  for (const Stmt *Child : S->body()) {
    addInactiveText(
        {std::exchange(Last, Child->getEndLoc()), Child->getBeginLoc()});
    const Region &Own = enter(Region::Statement, Child);
    const DeviceValue Test = evaluate(Child);
    leave(Own);
    // The rest of the block is the other branch.
    if (const auto *If = dyn_cast<IfStmt>(Child);
        If && endsInJump(If->getThen()))
      enter(Region::Branch, nullptr, If->getCond(), Test.From).IsElse = true;
  }
  addInactiveText({Last, S->getRBracLoc()});
  leave(Block);
  return {};
}

DeviceValue Tracer::VisitDeclStmt(const DeclStmt *S) {
  for (const Decl *D : S->decls())
    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      DeviceValue Initial = evaluateInitial(Variable->getInit());
      Variables[Variable] = std::move(Initial);
    }
  return {};
}

DeviceValue Tracer::branch(const Stmt *Taken, const Expr *Condition,
                           Origin Control, bool IsElse) {
  Region &Entered = enter(Region::Branch, Taken, Condition, Control);
  Entered.IsElse = IsElse;
  DeviceValue Value = evaluate(Taken);
  leave(Entered);
  return Value;
}

DeviceValue Tracer::VisitIfStmt(const IfStmt *S) {
  evaluate(S->getInit());
  evaluate(S->getConditionVariableDeclStmt());
  if (const std::optional<int64_t> Fixed = constantOf(S->getCond(), Code.AST)) {
    evaluate(*Fixed ? S->getThen() : S->getElse());
    return {};
  }
  DeviceValue Test = evaluate(S->getCond());
  branch(S->getThen(), S->getCond(), Test.From);
  branch(S->getElse(), S->getCond(), Test.From, /*IsElse=*/true);
  return Test;
}

DeviceValue Tracer::VisitSwitchStmt(const SwitchStmt *S) {
  evaluate(S->getInit());
  evaluate(S->getConditionVariableDeclStmt());
  const Origin Control = evaluate(S->getCond()).From | Known.Jumps.lookup(S);
  const Region &Entered = enter(Region::Branch, S, S->getCond(), Control);
  evaluate(S->getBody());
  leave(Entered);
  return {};
}

DeviceValue Tracer::jump(const Stmt &S) {
  Origin Control = Origin::None;
  for (const Region *Left : regionsAround(Current)) {
    if (Left->Shape == Region::Function ||
        (Left->Shape == Region::Loop && isa<BreakStmt, ContinueStmt>(S)) ||
        (Left->Shape == Region::Branch &&
         isa_and_present<SwitchStmt>(Left->Code) && isa<BreakStmt>(S))) {
      Known.add(Known.Jumps[Left->Code], Control);
      break;
    }
    if (Left->Shape == Region::Loop)
      Known.add(Known.Jumps[Left->Code], Control);
    Control |= Left->Control;
  }
  return {};
}

DeviceValue Tracer::VisitReturnStmt(const ReturnStmt *S) {
  DeviceValue Value = evaluate(S->getRetValue());
  Value.dependOn(Returned);
  Returned = std::move(Value);
  return jump(*S);
}

void Tracer::loop(const Stmt &S) {
  const LoopParts Parts = partsOf(S);
  // The idiom that makes a macro one statement.
  if (isa<DoStmt>(S) && constantOf(Parts.Condition, Code.AST) == 0 &&
      !containsAny<BreakStmt, ContinueStmt>(Parts.Body)) {
    evaluate(Parts.Body);
    return;
  }
  evaluate(Parts.Init);
  const auto *Range = dyn_cast<CXXForRangeStmt>(&S);
  if (Range)
    evaluate(Range->getRangeStmt());

  Region &Entered = enter(Region::Loop, &S);
  const size_t FirstSet = Assignments.size();
  auto Iterate = [&] {
    const bool TestsFirst = !isa<DoStmt>(S);
    DeviceValue Exit = evaluate(TestsFirst ? Parts.Condition : nullptr);
    if (Range)
      Exit = Variables[Range->getLoopVariable()] = {Origin::Memory};
    Entered.Control |= Exit.From | Known.Jumps.lookup(&S);
    if (any(Exit.From, Origin::Memory))
      Entered.Skipped = Result.Events.size();
    evaluate(Parts.Body);
    evaluate(Parts.Step);
    Exit.dependOn(evaluate(TestsFirst ? nullptr : Parts.Condition));
    Entered.Control |= Exit.From;
    Known.add(Known.Jumps[&S], Exit.From & Origin::Varying);
    return Exit;
  };
  const DeviceValue Exit = Iterate();
  if (any_of(drop_begin(Result.Events, Entered.Begin),
             [](const Event &E) { return E.Spin; }))
    Iterate();
  else
    markPolls(Entered, Exit, FirstSet);
  leave(Entered);
}

void Tracer::markPolls(const Region &Loop, const DeviceValue &Exit,
                       size_t FirstSet) {
  const auto Inside = drop_begin(Result.Events, Loop.Begin);
  if (!any(Loop.Control, Origin::Memory) || any_of(Inside, [](const Event &E) {
        return E.writes() || E.Kind == Event::GridBarrier;
      }))
    return;
  const auto Set = drop_begin(Assignments, FirstSet);
  const bool IsCounted = any_of(Set, [&](const auto &Assignment) {
    return Assignment.second && is_contained(Exit.Sources, Assignment.first);
  });
  for (Event &Poll : Inside)
    if (Poll.Kind == Event::Read && (Poll.IsStrong || !IsCounted) &&
        none_of(Set, [&](const auto &Assignment) {
          return is_contained(Poll.Address.Sources, Assignment.first);
        }))
      Poll.Spin = &Loop;
}

} // namespace gsohc
