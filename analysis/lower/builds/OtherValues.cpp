//===- OtherValues.cpp - The constants and callees of other builds --------===//

#include "analysis/lower/BodyLowering.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr OperationFlag Elsewhere =
    OperationFlag::Configured | OperationFlag::Inactive;

ValueId BodyLowering::configuredConstant(const Expr &E, int64_t Number) {
  const Expr &Leaf = *E.IgnoreImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(&Leaf);
  const auto *Constant = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  // A size that is named is still the product of its factors.
  if (const Expr *Init = Constant ? Constant->getAnyInitializer() : nullptr;
      Init && isPlainExpression(Init) && Init->isPRValue() &&
      !Owner.PP.isSetInInactiveText(Constant->getName()) &&
      !Owner.Choices.otherInitializer(*Constant) &&
      !isa<VarTemplateSpecializationDecl>(Constant) &&
      !Owner.PP.isConfigured(E.getBeginLoc()) &&
      !Constant->getDeclContext()->isRecord())
    return valueOfShared(Init);

  // Every use of one setting has to get the same name.
  std::string Setting;
  const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Leaf);
  if (Size && !Size->getTypeOfArgument()->isArrayType()) {
    Setting = Size->getTypeOfArgument().getAsString();
    if (const TypeSourceInfo *Written =
            Size->isArgumentType() ? Size->getArgumentTypeInfo() : nullptr;
        Written && Owner.PP.isConfigured(Written->getTypeLoc().getBeginLoc()))
      Setting += Owner.SM.getSpellingLoc(Written->getTypeLoc().getBeginLoc())
                     .printToString(Owner.SM);
  } else {
    const SourceLocation Origin =
        Name && !Owner.PP.isConfigured(E.getBeginLoc()) &&
                !Owner.isLibrary(*Name->getDecl())
            ? Name->getDecl()->getLocation()
            : Leaf.getExprLoc();
    Setting = Owner.SM.getSpellingLoc(Origin).printToString(Owner.SM);
  }
  const ConfiguredMacro *Macro =
      isa<IntegerLiteral>(Leaf) ? Owner.PP.findConfigured(Leaf.getBeginLoc())
                                : nullptr;
  return Out.value(ValueKind::Configured, Out.constant(Number),
                   Size || (Macro && Macro->IsPositive) ? Out.constant(1)
                                                        : Out.number(),
                   xxh3_64bits(Setting) | 1);
}

ValueId BodyLowering::orOtherVariable(const DeclRefExpr &Name,
                                      ValueId Address) {
  if (!Defined || !Name.getDecl()->getIdentifier())
    return Address;
  // A number is blurred where it is loaded.
  if (!Name.getType()->isArithmeticType() &&
      Owner.PP.isConfigured(Name.getLocation()) &&
      Owner.PP.findConfigured(Name.getLocation())->IsOneName)
    Address = Out.value(ValueKind::Configured, Address,
                        Out.value(ValueKind::Foreign));
  const StringRef Own = Name.getDecl()->getName();
  for (const Words &Meaning : Owner.PP.otherDefinitions(Own, Own))
    for (const StringRef Word : Meaning)
      for (const VarDecl *Other : variablesNamed(Word))
        Address = Out.value(ValueKind::Configured, Address, addressOf(*Other));
  return Address;
}

ValueId BodyLowering::asSuccess(const Expr &Status, ValueId Constant) {
  const Value V = Out.Code.Values[Constant];
  return V.Kind == ValueKind::Configured && Out.asConstant(V.Left) == 0 &&
                 isStatus(Owner, Status.IgnoreParenImpCasts()->getType())
             ? V.Left
             : Constant;
}

bool BodyLowering::lowerOtherCallee(const CallSite &Call) {
  if (!Call.Written || !Call.Callee ||
      any(Call.Flags, OperationFlag::Configured) ||
      Owner.PP.isLibrary(Call.Written->getExprLoc()))
    return false;
  // The user's own functions show their other definitions from within.
  const bool IsOwn = Call.Callee->isDefined() && !Owner.isLibrary(*Call.Callee);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call.Written);
  const Expr *Object = Member ? Member->getImplicitObjectArgument()
                       : isa<CXXOperatorCallExpr>(Call.Written)
                           ? Call.Written->getArg(0)
                           : nullptr;
  const QualType Class =
      Object ? Object->IgnoreParenImpCasts()->getType() : QualType();
  const bool IsRenamed =
      Owner.PP.isConfigured(Call.Name->getExprLoc()) ||
      (Object && Owner.Choices.isRetyped(Object->getReferencedDeclOfCallee()));
  if (!IsRenamed &&
      (IsOwn ||
       (Object ? !Owner.Choices.isSwapped(Class) || !holdsPointers(Class)
               : Owner.Choices.otherBodies(*Call.Callee).empty())))
    return false;
  Operands Passed;
  for (const Argument &Each : Call.Arguments)
    Passed.push_back({Role::Captured, Each.Value});
  // What only replaces a number's function computes a number too.
  const Api *Row = Owner.api(*Call.Callee);
  const bool Computes = Row && Row->Kind == OperationKind::Compute && !Object &&
                        Call.Result->isArithmeticType() &&
                        all_of(Call.Arguments, [](const Argument &Each) {
                          return Each.Type->isArithmeticType();
                        });
  if (!Computes)
    Out.emit(OperationKind::Unknown, std::move(Passed), Elsewhere);
  return !Computes;
}

/// Another definition is a way around this body, which itself stays as it is.
void BodyLowering::lowerOtherDefinition() {
  if (Owner.isLibrary(*Defined))
    return;
  SmallVector<Words, 1> Bodies = Owner.Choices.otherBodies(*Defined);
  // Without a statement tree, there is no place for what the body hides.
  if (const SourceRange Body = Defined->getBody()->getSourceRange();
      Text->Statements.empty() && Body.isValid()) {
    const CharSourceRange Expanded = Owner.SM.getExpansionRange(Body);
    const auto [File, Begin] = Owner.SM.getDecomposedLoc(Expanded.getBegin());
    if (!Owner.PP
             .inactiveText(File, Begin,
                           Owner.SM.getFileOffset(Expanded.getEnd()) + 1)
             .empty())
      Bodies.push_back(UnseenBody);
  }
  if (Bodies.empty())
    return;
  Words All;
  for (const Words &Body : Bodies) {
    append_range(All, Body);
    All.push_back(";");
  }
  InactiveEffects Found = findInactiveEffects(Owner, All, [&](StringRef Name) {
    return SmallVector<const VarDecl *, 1>(Owner.globalsNamed(Name));
  });

  const OperationId Own = Out.label(), Other = Out.label();
  Out.Code.Operations[Out.emit(OperationKind::Branch, {}, Elsewhere)]
      .Targets = {Own, Other};
  Out.place(Other);
  // Its parameters may go by any name.
  if (Found.Others || !Found.Kinds.empty()) {
    const Exposure How =
        Found.Kinds.contains(OperationKind::Unknown)
            ? Exposure::Leaked
            : std::min(Found.Others.value_or(Exposure::Read), Exposure::Leaked);
    for (const ParmVarDecl *Parameter : Defined->parameters())
      if (!Parameter->getType()->isArithmeticType())
        Found.Variables[Parameter] = How;
    Found.Others = How;
    Found.FollowsOthers = false;
  }
  for (Operation &Op : operationsFor(Found, /*IsInLambda=*/false))
    Out.emit(Op.Kind, std::move(Op.Operands), Op.Flags);
  if (const QualType Result = Defined->getReturnType(); !Result->isVoidType())
    Out.emit(
        OperationKind::Compute,
        {{Role::Target, Out.loadPointer(Out.address(Function::ResultVariable)),
          Out.size(sizeOf(AST, Result))},
         {Role::Stored, holdsPointers(Result) ? Out.value(ValueKind::Foreign)
                                              : Out.number()}},
        Elsewhere);
  Out.jump(BlockLabels[Graph->getExit().getBlockID()]);
  Out.place(Own);
}

} // namespace gsohc
