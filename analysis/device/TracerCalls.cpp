//===- TracerCalls.cpp - Calls, atomics and assembly in a trace -----------===//

#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/device/Tracer.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

DeviceValue Tracer::call(const Expr &E) {
  const FunctionDecl *Callee = calleeOf(E);
  const auto [Object, Arguments] = operandsOf(E);
  SmallVector<const Expr *> Operands(Arguments);
  if (Object)
    Operands.insert(Operands.begin(), Object);
  SmallVector<DeviceValue> Values;
  for (const Expr *Operand : Operands)
    Values.push_back(evaluateInitial(Operand));

  if (Callee && Callee->isTrivial()) {
    if (Arguments.empty())
      return {};
    DeviceValue Copied = load(Values.back(), *Operands.back());
    if (Object)
      store(Values.front(), Copied, *Object);
    return Copied;
  }
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Callee);
  if (Callee && !isa<CUDAKernelCallExpr>(E) &&
      !(Method && Method->isVirtual())) {
    if (const FunctionDecl *Defined = Code.definition(Callee))
      return inlineCall(*Defined, Object ? &Values.front() : nullptr,
                        ArrayRef(Values).take_back(Arguments.size()));
    if (Code.isLibrary(*Callee) || Code.api(Callee))
      return libraryCall(E, Operands, Values);
  }
  Result.HasUnseenCode = true;
  DeviceValue Value = libraryCall(E, Operands, Values);
  emit(Event::Opaque, E.getBeginLoc());
  Value.From |= Origin::Varying;
  return Value;
}

DeviceValue Tracer::inlineCall(const FunctionDecl &Callee,
                               const DeviceValue *Object,
                               ArrayRef<DeviceValue> Arguments) {
  if (any_of(regionsAround(Current),
             [&](const Region *R) { return R->Owner == &Callee; })) {
    Result.HasUnseenCode = true;
    emit(Event::Opaque, Callee.getLocation());
    return {Origin::Varying};
  }
  for (const auto &[Parameter, Value] : zip(Callee.parameters(), Arguments))
    Variables[Parameter] = Value;
  const SaveAndRestore Self(
      This, Object && !isLambdaCallOperator(&Callee) ? *Object : This);
  const SaveAndRestore Outer(Returned, DeviceValue());

  const Stmt *Body = Callee.getBody();
  Region &Entered =
      enter(Region::Function, Body, nullptr, Known.Jumps.lookup(Body));
  Entered.Owner = &Callee;
  if (!Code.inactiveText(Body->getSourceRange()).empty() ||
      Code.PP.isDefinedInInactiveText(plainName(Callee)))
    Result.HasUnseenCode = true;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Callee)) {
    This = {};
    for (const DeviceValue &Argument : Arguments)
      Returned.From |= Argument.From;
    for (const CXXCtorInitializer *Member : Constructor->inits())
      Returned.From |= evaluate(Member->getInit()).From;
    if (!Body->children().empty())
      Returned.From |= Origin::Divergence;
    const CXXDestructorDecl *Destructor =
        Constructor->getParent()->getDestructor();
    Result.HasUnseenCode |= Destructor && !Destructor->isTrivial();
  }
  evaluate(Body);
  leave(Entered);
  Returned.From |= Known.Jumps.lookup(Body);
  return Returned;
}

DeviceValue Tracer::libraryCall(const Expr &E, ArrayRef<const Expr *> Operands,
                                ArrayRef<DeviceValue> Values) {
  const FunctionDecl *Callee = calleeOf(E);
  if (const Api *Row = Code.api(Callee); Row && Row->InGrid != GridRole::None) {
    // A group's `sync` may be static.
    if (const auto *Call = dyn_cast<CallExpr>(&E); Call && Operands.empty())
      if (const auto *Method = dyn_cast<MemberExpr>(bare(Call->getCallee())))
        return perform(classifyCall(Row->InGrid, Method->getBase(), Code.AST),
                       E, {}, {});
    DeviceValue Address = Values.empty() ? DeviceValue() : Values.front();
    // An atomic reference is a local object that holds the address.
    if (operandsOf(E).Object && !Address.IsGlobal)
      Address = load(Address, *Operands.front());
    return perform(classifyCall(Row->InGrid, Operands, Code.AST), E, Address,
                   Values.size() > 1 ? Values[1] : DeviceValue());
  }
  if (isa<CXXConstructExpr>(E) && isRecordNamed(E.getType(), "atomic_ref"))
    return Values.front();

  // Only a function of numbers alone is sure to give all threads one result.
  DeviceValue Value;
  if (Operands.empty() || any_of(Operands, [](const Expr *Operand) {
        return !Operand->getType()->isArithmeticType();
      }))
    Value.From = Origin::Thread;
  else if (Callee && Callee->getIdentifier() &&
           Callee->getName().starts_with("__"))
    Value.From = Origin::Divergence;
  for (const auto &[Operand, Passed] : zip_equal(Operands, Values)) {
    const QualType T = Operand->getType();
    Result.HasUnseenCode |= anyPart(T, [&](QualType Part) {
      const CXXRecordDecl *Record = Part->getAsCXXRecordDecl();
      return Record && !Code.PP.isLibrary(Record->getLocation()) &&
             any_of(Record->decls(), [](const Decl *Member) {
               return Member->getAsFunction() && !Member->isImplicit();
             });
    });
    if (!Operand->isGLValue() && !T->isPointerType()) {
      Value.dependOn(Passed);
      continue;
    }
    Result.MayReadStaleData |= Passed.IsGlobal;
    Value.dependOn(load(Passed, *Operand));
    if (!(Operand->isGLValue() ? T : T->getPointeeType()).isConstQualified())
      store(Passed, {Origin::Divergence}, *Operand);
  }
  return Value;
}

DeviceValue Tracer::perform(const Primitive &Done, const Expr &E,
                            const DeviceValue &Address,
                            const DeviceValue &Operand) {
  Result.MayReadStaleData |= Done.IsCached;
  if (Done.Releases)
    emit(Event::Fence, E.getBeginLoc());
  DeviceValue Value{Origin::Ticket};
  if (Done.Kind == Event::Read) {
    Value = load(Address, E, /*IsStrong=*/!Done.IsCached);
  } else if (Done.Kind && *Done.Kind > Event::Modify) {
    emit(*Done.Kind, E.getBeginLoc());
    Value = {Address.From, Address.Sources};
  } else if (Done.Kind && Address.IsGlobal) {
    Event &Change = emit(*Done.Kind, E.getBeginLoc(), Address);
    Change.IsStrong = true;
    Change.Operand = Operand.From;
  }
  if (Done.Acquires)
    emit(Event::Fence, E.getBeginLoc());
  return Value;
}

DeviceValue Tracer::VisitAtomicExpr(const AtomicExpr *E) {
  return perform(classifyAtomic(*E, Code.AST), *E, evaluate(E->getPtr()), {});
}

DeviceValue Tracer::VisitGCCAsmStmt(const GCCAsmStmt *S) {
  Result.HasUnseenCode = true;
  const Expr *Pointer = nullptr;
  DeviceValue Address, Value{Origin::Varying};
  for (const Expr *Input : S->inputs()) {
    const DeviceValue Passed = evaluate(Input);
    if (bare(Input)->getType()->isPointerType())
      std::tie(Pointer, Address) = std::pair(Input, Passed);
  }
  for (const Primitive &Done : classifyAssembly(assemblyOf(*S)))
    if (Done.Kind && *Done.Kind > Event::Modify)
      emit(*Done.Kind, S->getBeginLoc());
    else if (Pointer)
      Value = perform(Done, *Pointer, Address, {});
  for (const Expr *Output : S->outputs())
    store(evaluate(Output), Value, *Output);
  return {};
}

} // namespace gsohc
