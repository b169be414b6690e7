//===- InactiveChecks.cpp - The error checks of other builds --------------===//

#include "analysis/lower/BodyLowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// How deep a check may be nested in functions.
static constexpr unsigned DepthLimit = 4;

bool isStatus(const UnitLowering &Owner, QualType T) {
  const auto *Enum = T->getAs<EnumType>();
  return Enum && Owner.isLibrary(*Enum->getDecl());
}

namespace {

/// Each method returns whether the text is still that of a check.
class CheckReader {
public:
  explicit CheckReader(const UnitLowering &Owner) : Owner(Owner) {}

  bool read(ArrayRef<StringRef> Written, VariableLookup Lookup, unsigned Depth);

  InactiveCheck Found;

private:
  bool readVariable(const VarDecl &Named, StringRef After);
  bool readCall(StringRef Name, unsigned Depth);

  const UnitLowering &Owner;
  /// Whether a test has come, so that what follows may be a report.
  bool HasTest = false;
  StringSet<> Own;
};

} // namespace

bool CheckReader::readVariable(const VarDecl &Named, StringRef After) {
  const QualType T = Named.getType();
  if (is_contained({"=", "+=", "-=", "|=", "++", "--"}, After))
    return false;
  if (isStatus(Owner, T)) {
    Found.Statuses.push_back(&Named);
    return true;
  }
  // A report may give a line and a text.
  return HasTest && (T->isArithmeticType() || pointsTo(T, "_IO_FILE") ||
                     (T->isPointerType() && T->getPointeeType()->isCharType() &&
                      T->getPointeeType().isConstQualified()));
}

bool CheckReader::readCall(StringRef Name, unsigned Depth) {
  std::string Spelled = Name.str();
  if (isOtherVendors(Name))
    Spelled = ("cuda" + Name.drop_while(isLowercase)).str();
  if (const Api *Row = Owner.Apis.find(Spelled, /*IsLibrary=*/false)) {
    Found.Waits |= isSync(Row->Kind);
    Found.ReadsLastError |= Row->Kind == OperationKind::LastError;
    return isSync(Row->Kind) || Row->Kind == OperationKind::LastError ||
           Row->Result.From == ApiResult::Static ||
           (HasTest && (any(Row->Flags, OperationFlag::Prints) ||
                        Row->Kind == OperationKind::Exit ||
                        Row->Kind == OperationKind::ResetDevice));
  }
  SmallVector<Words, 1> Bodies;
  for (const InactiveFunction &Inactive :
       Owner.PP.inactiveNames().Functions.lookup(Name))
    Bodies.push_back(Inactive.Body);
  for (const NamedDecl *D : Owner.AST.getTranslationUnitDecl()->lookup(
           &Owner.AST.Idents.get(Name))) {
    if (isa<TypeDecl>(D))
      return true;
    const Stmt *Body =
        D->getAsFunction() ? D->getAsFunction()->getBody() : nullptr;
    if (!Body || Body->getBeginLoc().isMacroID() ||
        Body->getEndLoc().isMacroID())
      return false;
    const auto [File, Begin] = Owner.SM.getDecomposedLoc(Body->getBeginLoc());
    Words &Text = Bodies.emplace_back();
    for (const RawToken &T :
         Owner.PP.lex(File, Begin, Owner.SM.getFileOffset(Body->getEndLoc())))
      if (T.Directive.empty())
        Text.push_back(T.Word);
  }
  return !Bodies.empty() && Depth < DepthLimit &&
         all_of(
             Bodies,
             [&](const Words &Body) {
               return read(
                   Body,
                   [&](StringRef Global) {
                     return SmallVector<const VarDecl *, 1>(
                         Owner.globalsNamed(Global));
                   },
                   Depth + 1);
             });
}

bool CheckReader::read(ArrayRef<StringRef> Written, VariableLookup Lookup,
                       unsigned Depth) {
  const Words Text = Owner.PP.expand(Written);
  size_t TestEnd = Text.size();
  for (auto [Index, Word] : enumerate(Text)) {
    const StringRef Before = Index ? Text[Index - 1] : "",
                    After = Index + 1 < Text.size() ? Text[Index + 1] : "";
    if ((Word == "if" || Word == "assert") && After == "(")
      TestEnd = std::min(TestEnd, findCloser(Text, Index + 1));
    HasTest |= Index == TestEnd;
    Found.MayRecover |=
        Word == "throw" || (Depth == 0 && (Word == "return" || Word == "goto"));
    if (is_contained({"#", "<<<", "new", "delete", "for", "break", "continue",
                      "asm", "[", "->"},
                     Word) ||
        (Word == "while" && (Index + 2 >= Text.size() ||
                             !is_contained({"0", "false"}, Text[Index + 2]))) ||
        (!HasTest &&
         is_contained({"cout", "cerr", "clog", "throw", "goto"}, Word)) ||
        (!HasTest && Depth == 0 && Word == "return"))
      return false;
    // The standard library builds messages and exceptions.
    if (!Owner.PP.isIdentifier(Word) || Owner.PP.isMacro(Word) ||
        (HasTest && (Before == "::" || Before == "." || Before == "throw") &&
         Word != "now"))
      continue;
    // Nothing but a type comes right ahead of a name that the text declares.
    if (Owner.PP.isIdentifier(Before) && After == "=") {
      Own.insert(Word);
      continue;
    }
    if (After == "(" ? !readCall(Word, Depth)
                     : !Own.contains(Word) &&
                           !all_of(Lookup(Word), [&](const VarDecl *Named) {
                             return readVariable(*Named, After);
                           }))
      return false;
  }
  return true;
}

std::optional<InactiveCheck> findInactiveCheck(const UnitLowering &Owner,
                                               ArrayRef<StringRef> Text,
                                               VariableLookup Lookup) {
  CheckReader Reader(Owner);
  if (!Reader.read(Text, Lookup, /*Depth=*/0))
    return std::nullopt;
  return std::move(Reader.Found);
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
  const std::optional<InactiveCheck> Check = findInactiveCheck(
      Owner, All, [&](StringRef Name) { return variablesNamed(Name); });
  if (!Check || !(Wraps || Check->Waits || Check->ReadsLastError ||
                  !Check->Statuses.empty()))
    return false;

  auto TestOf = [&](ValueId Status) {
    return Operation{
        .Flags =
            OperationFlag::Inactive | OperationFlag::ChecksStatus |
            (Check->MayRecover ? OperationFlag::MayThrow : OperationFlag::None),
        .Operands = {{Role::Tested, peek(Status, AST.IntTy)}},
        .Immediate = static_cast<int64_t>(xxh3_64bits(join(All, " ")))};
  };
  if (Wraps) {
    for (const OperationId Id : seq<OperationId>(Out.Code.Operations.size()))
      if (const Operation Call = Out.Code.Operations[Id];
          Call.Statement == In && Call.has(OperationFlag::ReturnsStatus)) {
        Operation Test = TestOf(Call.find(Role::Result)->Value);
        std::tie(Test.Statement, Test.Offset, Test.Weight) =
            std::tie(Call.Statement, Call.Offset, Call.Weight);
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
