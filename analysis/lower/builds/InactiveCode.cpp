//===- InactiveCode.cpp - Text that this build leaves out -----------------===//
///
/// \file
/// Such text cannot be parsed, so it is read as a list of words. It may touch
/// whatever it names, and anything at all unless each call in it is harmless.
///
//===----------------------------------------------------------------------===//

#include "analysis/lower/BodyLowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

void BodyLowering::addExposure(Operands &Used, ValueId Address, QualType T,
                               Exposure How) {
  // It may be a status.
  if (T->isIntegralOrEnumerationType())
    Used.push_back({Role::Tested, peek(Address, T)});
  if (How == Exposure::Aliased)
    Used.push_back({Role::Captured, Address});
  if (isAddress(T)) {
    Used.push_back({Role::Reads, Address});
    Address = Out.loadPointer(Address);
  }
  Used.push_back({How == Exposure::Read ? Role::Reads : Role::Updates,
                  Out.anywhere(Address), NoId, /*IsDeep=*/true});
  if (How == Exposure::Leaked)
    Used.push_back({Role::Captured, Address});
}

/// Any operand of the statement may be another one in another build, or just
/// what it stores.
void BodyLowering::blur(StatementId Id, bool OnlyStored) {
  for (Operation &Op : Out.Code.Operations)
    for (Operand &O : Op.Operands)
      if (Op.Statement == Id && O.Use != Role::Callee &&
          O.Use != Role::Result && O.Use != Role::Created &&
          (!OnlyStored || O.Use == Role::Stored))
        O.Value = Out.value(ValueKind::Configured, O.Value,
                            Out.value(ValueKind::Foreign));
}

SmallVector<const VarDecl *, 1>
BodyLowering::variablesNamed(StringRef Name) const {
  SmallVector<const VarDecl *, 1> Named(Owner.globalsNamed(Name));
  for (const auto *D :
       make_filter_range(Defined->decls(), IsaPred<VarDecl, BindingDecl>))
    if (const auto *Binding = dyn_cast<BindingDecl>(D);
        cast<NamedDecl>(D)->getIdentifier() &&
        cast<NamedDecl>(D)->getName() == Name)
      Named.push_back(
          cast<VarDecl>(Binding ? Binding->getDecomposedDecl() : D));
  for (const ParmVarDecl *Parameter : Defined->parameters())
    if (Parameter->getName() == Name && !is_contained(Named, Parameter))
      Named.push_back(Parameter);
  return Named;
}

SmallVector<Operation, 2> BodyLowering::operationsFor(InactiveEffects &Found,
                                                      bool IsInLambda) {
  Operands Used;
  for (const auto &[Named, How] : Found.Variables) {
    const bool IsIndirect =
        isa<ParmVarDecl>(Named) && isAggregate(Named->getType());
    addExposure(Used, variable(*Named),
                IsIndirect ? AST.VoidPtrTy : Named->getType(),
                IsInLambda ? Exposure::Aliased : How);
  }
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Defined);
  if (Found.Others && Method && Method->isImplicitObjectMemberFunction()) {
    addExposure(Used, Out.address(Function::FirstParameter), AST.VoidPtrTy,
                std::min(*Found.Others, Exposure::Leaked));
    if (Method->getParent()->isLambda())
      Found.Kinds.insert(OperationKind::Unknown);
  } else if (Found.FollowsOthers) {
    Used.push_back({Role::Updates, Out.value(ValueKind::Foreign)});
  }

  // What only reads numbers may go wherever its statement goes.
  const OperationFlag Flags =
      OperationFlag::Inactive |
      (Found.isValue() ? OperationFlag::None : OperationFlag::Configured);
  SmallVector<Operation, 2> Lowered;
  if (Found.UsesDefaultStream) {
    Operation &Queued = Lowered.emplace_back(
        OperationKind::Library,
        Flags | (Owner.hasPerThreadStream() ? OperationFlag::PerThread
                                            : OperationFlag::None));
    for (const Operand &O : Used)
      if (O.Use == Role::Updates)
        Queued.Operands.push_back({Role::DeviceWrites, O.Value});
  }
  if (!Used.empty())
    Lowered.emplace_back(OperationKind::Compute, Flags, std::move(Used));
  for (const OperationKind Kind : Found.Kinds)
    Lowered.emplace_back(Kind, Flags);
  if (Found.MayAbort)
    Lowered.emplace_back(OperationKind::Compute, Flags | OperationFlag::Abrupt);
  return Lowered;
}

void BodyLowering::lowerInactiveText(const InactiveText &Inactive,
                                     Detours &Ways) {
  InactiveEffects Found = findInactiveEffects(
      Owner, Inactive.Text,
      [&](StringRef Name) { return variablesNamed(Name); },
      Inactive.IsMacroUse);
  Found.MayAbort |= Inactive.IsAssertion;
  Text->addInactiveBraces(Inactive.Offset, Found.Closes, Found.Opens);
  // A lambda's body runs later, and may capture more than it does now.
  const SourceLocation Where =
      Owner.SM.getComposedLoc(Text->File, Inactive.Offset);
  const bool IsInLambda = any_of(Lambdas, [&](SourceRange R) {
    const CharSourceRange Expanded = Owner.SM.getExpansionRange(R);
    return Owner.SM.isPointWithin(Where, Expanded.getBegin(),
                                  Expanded.getEnd());
  });
  if (IsInLambda)
    Found.Jumps.clear();

  // What the build's own `switch` may jump to is taken to run ahead of any
  // case.
  StatementId In = Text->at(Inactive.Offset);
  uint32_t Offset = Inactive.Offset;
  for (StatementId Up = In; Found.HasCase && Up != NoId;
       Up = Text->Statements[Up].Parent)
    if (Text->Statements[Up].Kind == StatementKind::Switch) {
      std::tie(In, Offset) = std::pair(Up, Text->Statements[Up].Begin);
      break;
    }

  auto IsAddress = [](const VarDecl *D) {
    return !D->getType()->isArithmeticType();
  };
  const Statement &S = Text->Statements[In];
  if (Inactive.IsOperand && S.Kind == StatementKind::Simple && !IsInLambda &&
      (any_of(make_first_range(Found.Variables), IsAddress) ||
       S.HasDirectives)) {
    blur(In);
    for (auto &[Named, How] : Found.Variables)
      if (IsAddress(Named))
        How = std::max(How, Exposure::Leaked);
  }
  if (Inactive.Replaces && !Inactive.Macro.empty() &&
      S.Kind == StatementKind::Simple)
    blur(In, /*OnlyStored=*/true);
  // Its place among the statement's own operations is not known.
  if (S.Kind != StatementKind::Block && (Inactive.Replaces || !Found.isValue()))
    Text->makeConfigured(In, /*WithChildren=*/Inactive.Replaces);
  // A label that only other builds have may be anywhere further on.
  if (any_of(Found.Jumps, [&](StringRef Jump) {
        return Owner.PP.isIdentifier(Jump) && Text->findLabel(Jump) == NoId;
      }))
    for (const StatementId Id : seq<StatementId>(Text->Statements.size()))
      if (Text->Statements[Id].Begin > Offset)
        Text->makeConfigured(Id);
  Ways.insertInactive(Offset, Inactive.Setting,
                      operationsFor(Found, IsInLambda),
                      Found.Jumps.getArrayRef());
}

/// Whether a constant expression rests on a setting, not just on a template's
/// arguments.
static bool restsOnSetting(const UnitLowering &Owner, const Stmt *S) {
  const auto *Named = dyn_cast<DeclRefExpr>(S);
  const auto *Setting = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  return !isa<SubstNonTypeTemplateParmExpr>(S) &&
         (S->getBeginLoc().isMacroID() ||
          (Setting && !Owner.isLibrary(*Setting)) ||
          any_of(S->children(), [&](const Stmt *Child) {
            return Child && restsOnSetting(Owner, Child);
          }));
}

std::vector<InactiveText> BodyLowering::findInactiveText() const {
  const Statement &Body = Text->Statements.front();
  std::vector<InactiveText> All =
      Owner.PP.inactiveText(Text->File, Body.Begin, Body.End);
  erase_if(All,
           [](const InactiveText &Inactive) { return Inactive.IsForDevice; });
  append_range(All, Text->Clauses);
  for (const auto &[Id, Condition] : Text->Discarded) {
    const Statement &S = Text->Statements[Id];
    if (!restsOnSetting(Owner, Condition) && !Owner.Choices.varies(*Condition))
      continue;
    All.push_back({S.Begin});
    for (const RawToken &T : Owner.PP.lex(Text->File, S.Begin, S.End))
      All.back().Text.push_back(T.Word);
  }
  // Only text at the same place can tie, and its order does not matter.
  sort(All, [](const InactiveText &L, const InactiveText &R) {
    return std::tie(L.Offset, L.Text) < std::tie(R.Offset, R.Text);
  });
  return All;
}

void BodyLowering::lowerInactiveText(Detours &Ways) {
  for (const auto &[Skipped, Setting] : Text->Optional)
    Ways.bypass(Skipped, Setting);
  for (const InactiveText &Inactive : findInactiveText())
    if (!lowerInactiveCheck(Inactive, Ways))
      lowerInactiveText(Inactive, Ways);
  for (const TextRange Enclosed : Text->takeInactiveBlocks())
    Ways.bypass(Enclosed, 0, /*MayRepeat=*/true);

  for (const uint32_t Offset : Text->Signals) {
    Operands Shared;
    for (const VariableId Id :
         seq<VariableId>(Function::FirstParameter, Out.Code.Variables.size()))
      Shared.push_back({Role::Captured, Out.address(Id)});
    Ways.insert(Offset, {{OperationKind::Signal, OperationFlag::None, Shared}});
  }
}

} // namespace gsohc
