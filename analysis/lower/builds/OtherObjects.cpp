//===- OtherObjects.cpp - How other builds create and destroy objects -----===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/Heads.h"
#include "analysis/lower/builds/ImplicitCalls.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr OperationFlag Elsewhere =
    OperationFlag::Configured | OperationFlag::Inactive;

/// Drops the methods that run only where they are called by name.
static Words withoutPlainMethods(const Preprocessing &PP,
                                 ArrayRef<StringRef> Members, StringRef Class) {
  Words Kept;
  while (!Members.empty()) {
    size_t End = 0;
    while (End < Members.size() && Members[End] != ";" && Members[End] != "{")
      ++End;
    const ArrayRef<StringRef> Head = Members.take_front(End).take_until(
        [](StringRef Word) { return Word == "(" || Word == "="; });
    const bool IsPlain =
        Head.size() > 1 && Head.size() < End && Members[Head.size()] == "(" &&
        PP.isIdentifier(Head.back()) && Head.back() != Class &&
        !PP.isMacro(Head.back()) && !is_contained(Head, "operator");
    if (End < Members.size() && Members[End] == "{")
      End = findCloser(Members, End);
    const ArrayRef<StringRef> Member = Members.take_front(End + 1);
    if (!IsPlain)
      append_range(Kept, Member);
    Members = Members.drop_front(Member.size());
  }
  return Kept;
}

static bool hasInactiveMembers(const UnitLowering &Owner,
                               const CXXRecordDecl &Record) {
  const StringRef Name = Record.getIdentifier() ? Record.getName() : "";
  if (Owner.Choices.isSwapped(Record) || Owner.Choices.hasOtherBases(Record) ||
      Owner.PP.isDefinedInInactiveText(Name))
    return true;
  // Without an initializer of its own, a field gives no place to add another.
  if (any_of(Record.fields(), [&](const FieldDecl *Field) {
        const std::optional<Words> Other =
            Field->hasInClassInitializer()
                ? std::nullopt
                : Owner.Choices.otherInitializer(*Field);
        return Other &&
               (is_contained(*Other, "=") || is_contained(*Other, "{"));
      }))
    return true;
  const Words Members =
      withoutPlainMethods(Owner.PP, Owner.Choices.otherMembers(Record), Name);
  return !findInactiveEffects(Owner, Members, [](StringRef) {
            return SmallVector<const VarDecl *, 1>();
          }).Kinds.empty();
}

bool UnitLowering::hasOtherLifetime(QualType T) const {
  const CXXRecordDecl *Record =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  // The entry ends a recursion.
  if (const auto [It, IsNew] = OtherLifetimes.try_emplace(Record); !IsNew)
    return It->second;
  auto Differs = [&](QualType Part) { return hasOtherLifetime(Part); };
  const bool Found =
      isLibrary(*Record)
          ? any_of(typeArguments(*Record), Differs)
          : hasInactiveMembers(*this, *Record) ||
                any_of(Record->bases(),
                       [&](const CXXBaseSpecifier &Base) {
                         return Differs(Base.getType());
                       }) ||
                any_of(Record->fields(), [&](const FieldDecl *Field) {
                  return Differs(Field->getType());
                });
  return OtherLifetimes[Record] = Found;
}

void BodyLowering::lowerOtherClass(ValueId Address, QualType T) {
  if (Owner.hasOtherLifetime(T))
    Out.emit(OperationKind::Unknown, {{Role::Captured, Address}}, Elsewhere);
}

/// The object that \p E assigns to, destroys, or may add elements to or take
/// them from; else null.
static const Expr *changedObject(const UnitLowering &Owner, const Expr &E) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E))
    return Operator->getOperator() == OO_Equal ? Operator->getArg(0) : nullptr;
  const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
  const CXXMethodDecl *Method = Call ? Call->getMethodDecl() : nullptr;
  return Method && (isa<CXXDestructorDecl>(Method) ||
                    (Owner.isLibrary(*Method) && !Method->isConst() &&
                     (!Method->param_empty() ||
                      Method->getReturnType()->isVoidType())))
             ? Call->getImplicitObjectArgument()
             : nullptr;
}

void BodyLowering::lowerOtherLifetime(const Expr &E, ValueId Result) {
  if (!isa<CallExpr, CXXConstructExpr, InitListExpr, CXXParenListInitExpr>(E) ||
      (Defined && Owner.isLibrary(*Defined)))
    return;
  // A variable, a member or a `new` without arguments speaks for itself.
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E);
      Construction && Construction->getNumArgs() == 0 &&
      Construction->getParenOrBraceRange().isInvalid())
    return;
  if (const Expr *Object = changedObject(Owner, E)) {
    const QualType T = Object->getType();
    const QualType Class = T->isPointerType() ? T->getPointeeType() : T;
    if (Owner.hasOtherLifetime(Class))
      lowerOtherClass(valueOf(Object), Class);
  } else if (E.isPRValue() && Owner.hasOtherLifetime(E.getType())) {
    lowerOtherClass(Result, E.getType());
    DestroyedElsewhere.push_back({Result, E.getType()});
  }
}

ValueId BodyLowering::lowerOtherInitializer(const Words &Other, QualType T) {
  InactiveEffects Found =
      findInactiveEffects(Owner, Other, [&](StringRef Name) {
        return SmallVector<const VarDecl *, 1>(Owner.globalsNamed(Name));
      });
  // The result may point to anything that the text names.
  if (holdsPointers(T))
    for (auto &[Named, How] : Found.Variables)
      if (!Named->getType()->isArithmeticType())
        How = std::max(How, Exposure::Leaked);
  // What else it names is a constant or a function, not a member.
  Found.Others.reset();
  for (Operation &Op : operationsFor(Found, /*IsInLambda=*/false))
    Out.emit(Op.Kind, std::move(Op.Operands), Op.Flags);
  return holdsPointers(T) ? Out.value(ValueKind::Foreign) : Out.number();
}

void BodyLowering::initializeElsewhere(ValueId Address, QualType T,
                                       const std::optional<Words> &Other) {
  if (Other)
    Out.emit(OperationKind::Compute,
             {{Role::Target, Address, Out.size(sizeOf(AST, T))},
              {Role::Stored, lowerOtherInitializer(*Other, T)}},
             Elsewhere);
}

/// A reference reaches its source like any foreign pointer.
void BodyLowering::bindElsewhere(const Expr &Init) {
  if (const Expr *Source = copiedObject(Init))
    Out.emit(OperationKind::Compute, {{Role::Captured, valueOf(Source)}},
             OperationFlag::Inactive);
}

ValueId BodyLowering::orReferent(ValueId Address) {
  return Out.value(ValueKind::Configured, Address,
                   Out.value(ValueKind::Foreign));
}

ValueId BodyLowering::defaultArgument(const CXXDefaultArgExpr &E) {
  const ValueId Own = valueOfShared(E.getExpr());
  const QualType T = E.getParam()->getType();
  const std::optional<Words> Other =
      Owner.Choices.otherInitializer(*E.getParam());
  if (isAggregate(T))
    initializeElsewhere(Own, T, Other);
  else if (Other)
    return Out.value(ValueKind::Configured, Own,
                     lowerOtherInitializer(*Other, T));
  return Own;
}

} // namespace gsohc
