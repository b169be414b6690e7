//===- InactiveChecks.cpp - The error checks of other builds --------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/builds/CheckReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool isStatus(const UnitLowering &Owner, QualType T) {
  const auto *Enum = T->getAs<EnumType>();
  return Enum && Owner.isLibrary(*Enum->getDecl());
}

/// The arguments of a macro's use, from the one at \p First on. \p Definitions
/// is the text that they follow.
static std::optional<Words> argumentsOf(const InactiveText &Use,
                                        ArrayRef<StringRef> Definitions,
                                        unsigned First) {
  ArrayRef<StringRef> Rest = Use.Text;
  if (Rest.take_front(Definitions.size()) != Definitions)
    return std::nullopt;
  Rest = Rest.drop_front(Definitions.size());
  Words Arguments;
  unsigned Begun = 0;
  for (const StringRef Word : Rest)
    if (Begun > First)
      Arguments.push_back(Word == ";" ? "," : Word);
    else
      Begun += Word == ";";
  return Arguments;
}

/// Puts \p Arguments wherever a macro's body may have a parameter, save for the
/// call that it wraps.
static Words substitute(ArrayRef<StringRef> Body, ArrayRef<StringRef> Arguments,
                        bool Wraps) {
  Words Text;
  for (const auto [Index, Word] : enumerate(Body))
    if (!Arguments.empty() &&
        (Word == "$"
             ? !Wraps
             : Word == "0" && (Index < 2 || Body[Index - 2] != "while")))
      append_range(Text, Arguments);
    else
      Text.push_back(Word);
  return Text;
}

/// A check of another build is no more than a different way to handle a status.
/// Fails if the text is anything else.
bool BodyLowering::lowerInactiveCheck(const InactiveText &Inactive,
                                      Detours &Ways) {
  const StatementId In = Text->at(Inactive.Offset);
  const MacroInfo *Macro = nullptr;
  for (const MacroUse &Use :
       Owner.PP.macroUses(Text->File, Inactive.Offset, Inactive.Offset + 1))
    if (Use.Name->getName() == Inactive.Macro)
      Macro = Use.Macro;
  if (!Macro && (Inactive.Setting == 0 ||
                 Text->Statements[In].Kind != StatementKind::Block))
    return false;
  const SmallVector<Words, 1> Texts =
      Macro ? Owner.PP.otherDefinitions(Inactive.Macro, bodyOf(*Macro))
            : SmallVector<Words, 1>{Inactive.Text};
  const bool Wraps =
      any_of(Texts,
             [](const Words &Body) { return is_contained(Body, "$"); }) &&
      any_of(Out.Code.Operations, [&](const Operation &Op) {
        return Op.Statement == In && Op.has(OperationFlag::ReturnsStatus);
      });
  Words All;
  for (const Words &Body : Texts) {
    if (Wraps && (count(Body, "$") != 1 || is_contained(Body, "assert")))
      return false;
    append_range(All, Body);
    All.push_back(";");
  }
  std::optional<Words> Arguments = Words();
  if (Macro && Macro->getNumParams() > Wraps)
    Arguments = argumentsOf(Inactive, All, /*First=*/Wraps);
  if (!Arguments)
    return false;
  const Words Whole = substitute(All, *Arguments, Wraps);
  const std::optional<CheckText> Check = readCheck(
      Owner, Whole, [&](StringRef Name) { return variablesNamed(Name); });
  if (!Check || !(Wraps || Check->Waits || Check->ReadsLastError ||
                  !Check->Statuses.empty()))
    return false;
  // To return early is no check, unless nothing is left to do.
  if (Check->ReturnsOnSuccess &&
      (Macro || In != 0 || Text->Statements.back().Begin > Inactive.Offset))
    return false;

  Operands Outcome;
  for (const VarDecl *Named : Check->Deciding)
    Outcome.push_back(
        {Role::Tested, Named->getType()->isIntegralOrEnumerationType()
                           ? peek(variable(*Named), Named->getType())
                           : variable(*Named)});
  // The place for the result stands for the one call that a jump stays in.
  if (Check->Returns || Check->GoesToLabel)
    Outcome.push_back({Role::Tested, Out.address(Function::ResultVariable)});
  for (const VarDecl *Named : Check->Read)
    Outcome.push_back({Role::Reads, variable(*Named)});
  // The code behind the label may read any of them.
  if (Check->GoesToLabel)
    for (const auto [Id, Name] : enumerate(Out.Code.Variables))
      if (!Name.empty())
        Outcome.push_back({Role::Reads, Out.address(Id)});

  const bool MayRecover = Check->Throws || Check->Returns || Check->GoesToLabel;
  auto TestOf = [&](ValueId Status) {
    Operation Test{
        .Flags = OperationFlag::Inactive | OperationFlag::ChecksStatus |
                 (MayRecover ? OperationFlag::MayThrow : OperationFlag::None),
        .Operands = {{Role::Tested, peek(Status, AST.IntTy)}},
        .Immediate =
            static_cast<int64_t>(xxh3_64bits(join(Check->Identity, " ")))};
    append_range(Test.Operands, Outcome);
    return Test;
  };
  if (Wraps) {
    for (const OperationId Id : seq<OperationId>(Out.Code.Operations.size()))
      if (const Operation Call = Out.Code.Operations[Id];
          Call.Statement == In && Call.has(OperationFlag::ReturnsStatus)) {
        Operation Test = TestOf(Call.find(Role::Result)->Value);
        std::tie(Test.Statement, Test.Handler, Test.Offset, Test.Weight) =
            std::tie(Call.Statement, Call.Handler, Call.Offset, Call.Weight);
        Out.insertAfter(Id, std::move(Test));
      }
    return true;
  }
  SmallVector<Operation, 2> Lowered;
  for (const VarDecl *Status : Check->Statuses)
    Lowered.push_back(TestOf(variable(*Status)));
  // After a wait of its own, it needs no other to see a fault.
  if (Check->Waits || Check->ReadsLastError) {
    const ValueId Status = Out.temporary(),
                  Size = Out.size(sizeOf(AST, AST.IntTy));
    const OperationFlag Flags =
        OperationFlag::Inactive | OperationFlag::Configured;
    Lowered.push_back(
        {Check->Waits ? OperationKind::Runtime : OperationKind::LastError,
         Flags | OperationFlag::ReturnsStatus,
         {{Role::Result, Status, Size}}});
    Lowered.push_back(TestOf(Status));
    Lowered.push_back(
        {OperationKind::Compute, Flags, {{Role::Released, Status}}});
  }
  if (Inactive.Replaces)
    Text->makeConfigured(In);
  Ways.insertInactive(Inactive.Offset,
                      Check->Statuses.empty() ? Inactive.Setting : 0,
                      std::move(Lowered), {});
  return true;
}

} // namespace gsohc
