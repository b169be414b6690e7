//===- TracerValues.cpp - Values and memory in a trace --------------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/device/Tracer.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

DeviceValue Tracer::pointeeOf(DeviceValue Address) {
  Address.Path += '*';
  Address.IsGlobal = true;
  return Address;
}

static Origin originOfBuiltIn(const ValueDecl &Variable) {
  return StringSwitch<Origin>(Variable.getIdentifier() ? Variable.getName()
                                                       : "")
      .Case("blockIdx", Origin::Block)
      .Case("gridDim", Origin::GridSize)
      .Case("blockDim", Origin::None)
      .Default(Origin::Thread);
}

DeviceValue Tracer::VisitPseudoObjectExpr(const PseudoObjectExpr *E) {
  DeviceValue Value;
  forEach<OpaqueValueExpr>(E->getSemanticExpr(0), [&](const auto &Base) {
    const ValueDecl *Name = namedBy(Base.getSourceExpr());
    Value.From |= Name ? originOfBuiltIn(*Name) : Origin::Thread;
  });
  return Value;
}

DeviceValue Tracer::VisitDeclRefExpr(const DeclRefExpr *E) {
  const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
  if (!Variable)
    return {isa<BindingDecl>(E->getDecl()) ? Origin::Memory : Origin::None};
  if (Variable->hasAttr<CUDASharedAttr>() &&
      !is_contained(Result.SharedVariables, Variable))
    Result.SharedVariables.push_back(Variable);
  const QualType T = Variable->getType();
  if (T->isReferenceType())
    return Variables.lookup(Variable);
  // threadIdx and its like, where they are used whole.
  if (T->isRecordType() && Code.PP.isLibrary(Variable->getLocation()))
    return {originOfBuiltIn(*Variable)};
  return {.Root = Variable->getCanonicalDecl(),
          .IsGlobal = Variable->hasGlobalStorage() &&
                      !Variable->hasAttr<CUDASharedAttr>() &&
                      !Variable->hasAttr<CUDAConstantAttr>() &&
                      !T.isConstant(Code.AST)};
}

DeviceValue Tracer::VisitMemberExpr(const MemberExpr *E) {
  DeviceValue Address = evaluate(E->getBase());
  if (const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl())) {
    Address.Path += "." + Field->getNameAsString();
    if (Field->getType()->isReferenceType())
      return load(Address, *E);
  }
  return Address;
}

size_t Tracer::spellingOf(const Expr &Index) const {
  if (const auto *Name = dyn_cast<DeclRefExpr>(bare(&Index)))
    if (const auto It = Variables.find(dyn_cast<VarDecl>(Name->getDecl()));
        It != Variables.end() && It->second.Spelling != 0)
      return It->second.Spelling;
  FoldingSetNodeID Text;
  bare(&Index)->Profile(Text, Code.AST, /*Canonical=*/true);
  return Text.ComputeHash();
}

DeviceValue Tracer::evaluateInitial(const Expr *E) {
  DeviceValue Value = evaluate(E);
  if (E && E->isPRValue() && E->getType()->isIntegerType() &&
      any(Value.From, Origin::Block))
    Value.Spelling = spellingOf(*E);
  return Value;
}

DeviceValue Tracer::offset(DeviceValue Base, const Expr &Index) {
  Base.dependOn(evaluate(&Index));
  const std::optional<int64_t> Fixed = constantOf(&Index, Code.AST);
  if (!Fixed) {
    Base.Spelling = hash_combine(Base.Spelling, spellingOf(Index));
    Base.IsIndexed = true;
  } else if (*Fixed != 0) {
    Base.Path += "[" + std::to_string(*Fixed) + "]";
  }
  return Base;
}

DeviceValue Tracer::load(const DeviceValue &Address, const Expr &E,
                         bool IsStrong) {
  if (Address.IsGlobal) {
    emit(Event::Read, E.getBeginLoc(), Address).IsStrong =
        IsStrong || E.getType().isVolatileQualified();
    DeviceValue Value = pointeeOf(Address);
    Value.From |= Origin::Memory;
    return Value;
  }
  if (!Address.Root)
    return pointeeOf(Address);

  DeviceValue Value = Variables.lookup(Address.Root);
  if (!Value.Root || !Address.Path.empty() || Address.IsIndexed) {
    if (!Value.Root)
      Value.Root = Address.Root;
    Value.Path += Address.Path;
    Value.IsIndexed |= Address.IsIndexed;
    Value = pointeeOf(std::move(Value));
  }
  Value.dependOn(Address);
  Value.dependOn({Known.Assigned.lookup(Address.Root), {Address.Root}});
  if (Address.Root->hasAttr<CUDASharedAttr>())
    Value.From |= Origin::Memory;
  return Value;
}

void Tracer::store(const DeviceValue &Address, const DeviceValue &Stored,
                   const Expr &E, bool IsStrong) {
  if (Address.IsGlobal) {
    Event &Write = emit(Event::Write, E.getBeginLoc(), Address);
    Write.IsStrong = IsStrong || E.getType().isVolatileQualified();
    Write.Operand = Stored.From;
    return;
  }
  if (!Address.Root)
    return;
  Origin From = Stored.From | Address.From;
  if (any_of(regionsAround(Current), std::mem_fn(&Region::mayDiverge)))
    From |= Origin::Divergence;
  Known.add(Known.Assigned[Address.Root], From);
  Assignments.emplace_back(Address.Root,
                           is_contained(Stored.Sources, Address.Root));
  if (E.getType()->isPointerType() && Address.Path.empty() &&
      !Address.IsIndexed)
    Variables[Address.Root] = Stored;
}

DeviceValue Tracer::update(const Expr &Target, const Expr *Operand) {
  const DeviceValue Amount = evaluate(Operand);
  const DeviceValue Address = evaluate(&Target);
  DeviceValue Value = load(Address, Target);
  Value.dependOn(Amount);
  Value.From |= Origin::Counter;
  Value.IsIndexed = true;
  store(Address, Value, Target);
  return Value;
}

DeviceValue Tracer::VisitCastExpr(const CastExpr *E) {
  DeviceValue Value = evaluate(E->getSubExpr());
  if (E->getCastKind() != CK_LValueToRValue)
    return Value;
  // `__restrict__` lets the compiler read through the read-only cache.
  const ValueDecl *Name = namedBy(E->getSubExpr());
  Result.MayReadStaleData |= E->getSubExpr()->getType().isRestrictQualified() &&
                             !is_contained(Result.Root->parameters(), Name);
  return load(Value, *E->getSubExpr());
}

DeviceValue Tracer::VisitUnaryOperator(const UnaryOperator *E) {
  if (!E->isIncrementDecrementOp())
    return evaluate(E->getSubExpr());
  DeviceValue Value = update(*E->getSubExpr(), nullptr);
  return E->isPostfix() ? Value : DeviceValue{Value.From, Value.Sources};
}

DeviceValue Tracer::VisitBinaryOperator(const BinaryOperator *E) {
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isCompoundAssignmentOp()) {
    const DeviceValue Value = update(*Left, Right);
    return {Value.From, Value.Sources};
  }
  if (E->isAssignmentOp()) {
    const DeviceValue Value = evaluate(Right);
    store(evaluate(Left), Value, *Left);
    return {Value.From, Value.Sources};
  }
  if (E->isAdditiveOp() && E->getType()->isPointerType())
    return Left->getType()->isPointerType() ? offset(evaluate(Left), *Right)
                                            : offset(evaluate(Right), *Left);
  const DeviceValue First = evaluate(Left);
  DeviceValue Second =
      E->isLogicalOp() ? branch(Right, Left, First.From) : evaluate(Right);
  if (E->isCommaOp())
    return Second;
  Second.dependOn(First);
  return {Second.From, Second.Sources};
}

DeviceValue Tracer::VisitConditionalOperator(const ConditionalOperator *E) {
  const DeviceValue Test = evaluate(E->getCond());
  DeviceValue First = branch(E->getTrueExpr(), E->getCond(), Test.From);
  const DeviceValue Second =
      branch(E->getFalseExpr(), E->getCond(), Test.From, /*IsElse=*/true);
  if (E->isGLValue() && !Second.IsGlobal)
    First.dependOn(load(Second, *E));
  First.dependOn(Second);
  First.dependOn(Test);
  First.IsIndexed = true;
  return First;
}

} // namespace gsohc
