//===- Buffers.cpp - The arrays that host code names ----------------------===//

#include "analysis/ast/Buffers.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr unsigned MaxCallDepth = 4;

std::string Buffer::name() const {
  return join(map_range(Path, std::mem_fn(&ValueDecl::getNameAsString)), ".");
}

static BufferUse withOffset(BufferUse Use, const Expr *Term) {
  if (!std::exchange(Use.IsOpen, true))
    Use.Subscripts.emplace_back();
  Use.Subscripts.back().push_back(Term);
  return Use;
}

static BufferUse dereferenced(BufferUse Use) {
  Use.IsOpen = false;
  return Use;
}

bool isAccessor(const UserCode &Code, const Expr &Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  if (!Callee || !Code.isLibrary(*Callee) || targetOf(Call))
    return false;
  const Api *Row = Code.api(Callee);
  if (Row && (Row->Kind != OperationKind::Compute || !Row->State.empty()))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const QualType Result = Callee->getReturnType();
  if (!Method)
    return !Row && Callee->getNumParams() == 1 && isAddress(Result);
  if (isa<CXXConstructorDecl>(Method) || Result->isVoidType() ||
      Callee->getOverloadedOperator() == OO_Call)
    return false;
  return Method->isConst() || Callee->getOverloadedOperator() == OO_Subscript ||
         Callee->getNumParams() == 0 || plainName(*Callee) == "at";
}

bool isArithmetic(const UserCode &Code, const Expr &Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  if (!Callee)
    return false;
  if (Callee->isTrivial())
    return true;
  if (!Code.isLibrary(*Callee) || operandsOf(Call).Object ||
      any_of(Callee->parameters(), [](const ParmVarDecl *Parameter) {
        const QualType T = Parameter->getType();
        return holdsPointers(T.getNonReferenceType()) ||
               (T->isReferenceType() &&
                !T->getPointeeType().isConstQualified());
      }))
    return false;
  if (const Api *Row = Code.api(Callee))
    return Row->Kind == OperationKind::Compute && Row->State.empty();
  return Callee->isConstexpr() || Callee->getBuiltinID() ||
         Callee->hasAttr<ConstAttr>() ||
         (Callee->isInlined() && !Callee->getReturnType()->isVoidType() &&
          Callee->getNumParams() != 0) ||
         isRecordNamed(Call.getType(), "dim3");
}

BufferUse BufferNames::resolveVariable(const VarDecl &Variable) const {
  if (const auto Bound = Parameters.find(&Variable); Bound != Parameters.end())
    return Bound->second;
  const QualType T = Variable.getType();
  const auto [Known, IsNew] = IsAlias.try_emplace(&Variable);
  if (IsNew)
    Known->second = Variable.isLocalVarDecl() && Variable.getInit() &&
                    isAddress(T) && !mentions(Variable.getInit(), &Variable) &&
                    (T->isReferenceType() || isSetOnce(Variable));
  if (Known->second)
    if (BufferUse Target = resolve(Variable.getInit()); Target.Whole)
      return Target;
  return {{{Variable.getCanonicalDecl()}}};
}

BufferUse BufferNames::resolveCall(const CallExpr &Call) const {
  const auto [Object, Arguments] = operandsOf(Call);
  // Iterators add as pointers do.
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
      Operator && Operator->getOperator() == OO_Plus && Call.getNumArgs() == 2)
    return withOffset(resolve(Call.getArg(0)), Call.getArg(1));
  if (!isAccessor(Code, Call) ||
      (Call.isPRValue() && Call.getType()->isArithmeticType()))
    return {};
  if (!Object)
    return Arguments.empty() ? BufferUse() : resolve(Arguments.front());
  if (Arguments.size() == 1)
    return dereferenced(withOffset(resolve(Object), Arguments.front()));
  return resolve(Object);
}

BufferUse BufferNames::resolve(const Expr *E) const {
  E = bare(E);
  if (isa<CXXThisExpr>(E))
    return This;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable ? resolveVariable(*Variable) : BufferUse();
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    BufferUse Use = dereferenced(resolve(Member->getBase()));
    // A number in an element is a part of that element.
    if (Use.Subscripts.empty() || holdsPointers(Member->getType()))
      Use.Whole.Path.push_back(Member->getMemberDecl());
    return Use;
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return dereferenced(
        withOffset(resolve(Element->getBase()), Element->getIdx()));
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    BufferUse Use = resolve(Unary->getSubExpr());
    Use.IsOpen = Unary->getOpcode() == UO_AddrOf && !Use.Subscripts.empty();
    return Use;
  }
  if (const auto *Sum = dyn_cast<BinaryOperator>(E);
      Sum && Sum->isAdditiveOp() && Sum->getType()->isPointerType()) {
    const bool IsLeft = Sum->getLHS()->getType()->isPointerType();
    const Expr *Term = IsLeft ? Sum->getRHS() : Sum->getLHS();
    return withOffset(resolve(IsLeft ? Sum->getLHS() : Sum->getRHS()),
                      Sum->getOpcode() == BO_Add ? Term : nullptr);
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call ? resolveCall(*Call) : BufferUse();
}

bool BufferNames::follow(const Expr &Call, const FunctionDecl &Callee,
                         function_ref<void()> Visit) {
  if (Stack.size() == MaxCallDepth || is_contained(Stack, &Callee))
    return false;
  const auto [Object, Arguments] = operandsOf(Call);
  for (const auto &[Parameter, Argument] : zip(Callee.parameters(), Arguments))
    if (holdsPointers(Parameter->getType()))
      if (BufferUse Passed = resolve(Argument); Passed.Whole)
        Parameters[Parameter] = std::move(Passed);
  const SaveAndRestore Self(
      This, Object && !isLambdaCallOperator(&Callee) ? resolve(Object) : This);
  Stack.push_back(&Callee);
  Visit();
  Stack.pop_back();
  for (const ParmVarDecl *Parameter : Callee.parameters())
    Parameters.erase(Parameter);
  return true;
}

} // namespace gsohc
