//===- InactiveEffects.cpp - What a list of words may do ------------------===//

#include "analysis/lower/builds/InactiveEffects.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/builds/ImplicitCalls.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

class Reader {
public:
  Reader(const UnitLowering &Owner, ArrayRef<StringRef> Written,
         VariableLookup Lookup, bool IsMacroUse)
      : Owner(Owner), Text(Owner.PP.expand(Written)),
        NumWritten(IsMacroUse ? 0 : Written.size()), Lookup(Lookup) {}

  InactiveEffects read();

private:
  StringRef at(size_t Index) const {
    return Index < Text.size() ? Text[Index] : "";
  }
  DeclContextLookupResult declarations(StringRef Name) const {
    return Owner.AST.getTranslationUnitDecl()->lookup(
        &Owner.AST.Idents.get(Name));
  }
  bool namesType(StringRef Word, bool OfNumbers) const;
  bool isNumber(StringRef Name, bool IsElement) const;
  bool namesUserFunction(StringRef Name) const {
    return Owner.NamedInInactiveText.contains(Name) ||
           Owner.PP.isDefinedInInactiveText(Name);
  }
  bool mayMeanLibrary(size_t Index) const;
  bool isCalledIndirectly(size_t Index) const;
  bool isBracedTemporary(size_t Index) const;
  bool isOverloadedOperand(size_t Index) const;
  bool takesUnnamedAddress(size_t Index) const;
  bool isStream(size_t Index) const;
  void readKeyword(size_t Index);
  void readIdentifier(size_t Index);
  void readMethodCall(size_t Index);
  void readCall(size_t Index);
  void readAssignment(size_t Index);
  void endStatement();
  void expose(StringRef Name, Exposure How);
  void exposeAll(Exposure How) { Least = std::max(Least, How); }
  void addUnknown(Exposure How) {
    Found.Kinds.insert(OperationKind::Unknown);
    exposeAll(How);
  }

  const UnitLowering &Owner;
  const Words Text;
  /// The rest of the text consists of the definitions of macros.
  const size_t NumWritten;
  VariableLookup Lookup;
  InactiveEffects Found;
  /// What the text declares, and whether each is a number.
  StringMap<bool> Declared;
  /// What the current statement names, and the exposure of all of that.
  SmallVector<const VarDecl *> Current;
  Exposure Least = Exposure::Read;
  /// Whether it may assign to any of the numbers among that.
  bool SetsNumbers = false;
  /// The ends of the text's own loops and `switch` statements.
  size_t LoopEnd = 0, SwitchEnd = 0;
};

} // namespace

bool Reader::namesType(StringRef Word, bool OfNumbers) const {
  if (is_contained({"int", "unsigned", "long", "short", "char", "bool", "float",
                    "double"},
                   Word))
    return true;
  if (!Owner.PP.isIdentifier(Word))
    return !OfNumbers && Word == "void";
  return any_of(declarations(Word), [&](const NamedDecl *D) {
    const auto *Alias = dyn_cast<TypedefNameDecl>(D);
    return OfNumbers
               ? Alias && (Alias->getUnderlyingType()->isArithmeticType() ||
                           Alias->getUnderlyingType()->isEnumeralType() ||
                           Word == "dim3")
               : isa<TypeDecl>(D);
  });
}

bool Reader::isNumber(StringRef Name, bool IsElement) const {
  if (Declared.lookup(Name))
    return true;
  const auto Named = Lookup(Name);
  return !Named.empty() && all_of(Named, [&](const VarDecl *D) {
    const clang::Type *T = D->getType().getNonReferenceType().getTypePtr();
    return (IsElement ? T->getPointeeOrArrayElementType() : T)
        ->isArithmeticType();
  });
}

void Reader::expose(StringRef Name, Exposure How) {
  const auto Named = Lookup(Name);
  for (const VarDecl *D : Named)
    Found.Variables[D] = std::max(Found.Variables.lookup(D), How);
  append_range(Current, Named);
  if (Named.empty() && !Declared.contains(Name))
    Found.Others = std::max(Found.Others.value_or(How), How);
}

/// The end of the statement whose head starts at \p Index.
static size_t endOfStatement(ArrayRef<StringRef> Text, size_t Index) {
  for (; Index < Text.size() && Text[Index] != ";"; ++Index)
    if (Text[Index] == "{")
      return findCloser(Text, Index);
    else if (Text[Index] == "(")
      Index = findCloser(Text, Index);
  return Index;
}

/// As in `&(name)`, or `&` and a macro's parameter.
bool Reader::takesUnnamedAddress(size_t Index) const {
  const bool FollowsCast = at(Index - 1) == ")" && at(Index - 2) == "*";
  return Text[Index] == "&" && is_contained({"$", "0", "("}, at(Index + 1)) &&
         (FollowsCast || is_contained({"(", ",", "="}, at(Index - 1)));
}

void Reader::readKeyword(size_t Index) {
  const StringRef Word = Text[Index];
  if (is_contained({"for", "while", "do"}, Word))
    LoopEnd = std::max(LoopEnd, endOfStatement(Text, Index));
  else if (Word == "switch")
    SwitchEnd = std::max(SwitchEnd, endOfStatement(Text, Index));
  else if (Word == "this")
    expose(Word, Exposure::Read);
  else if (Word == "return" || (Word == "continue" && Index >= LoopEnd) ||
           (Word == "break" && Index >= std::max(LoopEnd, SwitchEnd)))
    Found.Jumps.insert(Word);
  else if (Word == "goto")
    Found.Jumps.insert(at(Index + 1));
  else if ((Word == "case" || Word == "default") && Index >= SwitchEnd)
    Found.HasCase = true;
  else if (is_contained({"<<<", "new", "delete", "throw", "volatile"}, Word))
    addUnknown(Exposure::Leaked);
  else if (is_contained({"#", "asm", "__asm__", "operator"}, Word) ||
           (Word == ">" && at(Index + 1) == "{") ||
           (Word == "##" && at(Index + 2) == "("))
    addUnknown(Exposure::Aliased);
  else if (takesUnnamedAddress(Index))
    exposeAll(Exposure::Aliased);
  else if (Word == ">>")
    exposeAll(Exposure::Written);
}

void Reader::readMethodCall(size_t Index) {
  const auto Objects = Lookup(at(Index - 2));
  const bool IsQuery =
      at(Index - 1) == "." && !Objects.empty() &&
      is_contained(
          {"size", "empty", "length", "c_str", "data", "front", "back"},
          Text[Index]) &&
      all_of(Objects, [](const VarDecl *D) {
        const CXXRecordDecl *Record =
            D->getType().getNonReferenceType()->getAsCXXRecordDecl();
        return Record && Record->isInStdNamespace();
      });
  if (!IsQuery)
    addUnknown(at(Index + 2) == ")" ? Exposure::Leaked : Exposure::Aliased);
}

/// Whether nothing of the user's can hide a library's function of this name.
bool Reader::mayMeanLibrary(size_t Index) const {
  if (at(Index - 1) == "::")
    return at(Index - 2) == "std" || !Owner.PP.isIdentifier(at(Index - 2));
  return Lookup(Text[Index]).empty() && !namesUserFunction(Text[Index]) &&
         Owner.Choices.fieldsNamed(Text[Index]).empty();
}

/// The index of the first word behind the subscripts of a name.
static size_t skipSubscripts(ArrayRef<StringRef> Text, size_t Name) {
  size_t Index = Name + 1;
  for (int Depth = 0; Index < Text.size() && (Depth > 0 || Text[Index] == "[");
       ++Index)
    Depth += (Text[Index] == "[") - (Text[Index] == "]");
  return Index;
}

/// As in `name<1>()`, `name[i]()` and `(*name)()`.
bool Reader::isCalledIndirectly(size_t Index) const {
  const StringRef Name = Text[Index];
  if (at(Index + 1) == "<")
    return Lookup(Name).empty() && !Declared.contains(Name) &&
           namesUserFunction(Name);
  size_t Next = skipSubscripts(Text, Index);
  while (at(Next) == ")")
    ++Next;
  return Next > Index + 1 && at(Next) == "(" &&
         !isNumber(Name, /*IsElement=*/false) &&
         (!Lookup(Name).empty() || namesUserFunction(Name) ||
          !Owner.Choices.fieldsNamed(Name).empty());
}

bool Reader::isBracedTemporary(size_t Index) const {
  const DeclContextLookupResult Named = declarations(Text[Index]);
  return at(Index + 1) == "{" &&
         (Named.empty() || any_of(Named, [&](const NamedDecl *D) {
            return !Owner.isLibrary(*D);
          }));
}

/// Whether the name is that of an object, whose mere use may be a call.
bool Reader::isOverloadedOperand(size_t Index) const {
  const StringRef Name = Text[Index], Before = at(Index - 1);
  auto MayCall = [&](const ValueDecl *Named) {
    QualType T = Named->getType().getNonReferenceType();
    size_t Next = Index + 1;
    if (T->isPointerType() || T->isArrayType()) {
      Next = skipSubscripts(Text, Index);
      if (Next == Index + 1 && Before != "*")
        return false;
      while (T->isPointerType() || T->isArrayType())
        T = QualType(T->getPointeeOrArrayElementType(), 0);
    }
    // The member is judged by its own name.
    return at(Next) != "." && hasImplicitCalls(Owner, T);
  };
  const bool IsMember = Before == "." || Before == "->";
  const auto Variables = Lookup(Name);
  return IsMember || Variables.empty()
             ? any_of(Owner.Choices.fieldsNamed(Name), MayCall)
             : any_of(Variables, MayCall);
}

bool Reader::isStream(size_t Index) const {
  auto IsObject = [](const ValueDecl *D) {
    return !D->getType().getNonReferenceType()->isIntegralOrEnumerationType();
  };
  return is_contained({"cout", "cerr", "clog"}, Text[Index]) ||
         (is_contained({"<<", ">>"}, at(Index + 1)) &&
          (any_of(Lookup(Text[Index]), IsObject) ||
           any_of(Owner.Choices.fieldsNamed(Text[Index]), IsObject)));
}

void Reader::readCall(size_t Index) {
  const DeclContextLookupResult Candidates = declarations(Text[Index]);
  bool IsLibrary = mayMeanLibrary(Index), IsMathematical = false,
       TakesValues = !Candidates.empty() && at(Index - 1) != "::";
  for (const NamedDecl *D : Candidates) {
    const FunctionDecl *Callee = D->getAsFunction();
    auto Takes = [&](bool (clang::Type::*Test)() const) {
      return count_if(Callee->parameters(), [&](const ParmVarDecl *P) {
        return (*P->getType().*Test)();
      });
    };
    IsLibrary &= Owner.isLibrary(*D);
    TakesValues &= Callee && Takes(&clang::Type::isReferenceType) == 0;
    IsMathematical |=
        Callee && Callee->getReturnType()->isFloatingType() &&
        !Callee->param_empty() &&
        Takes(&clang::Type::isFloatingType) == Callee->getNumParams();
  }

  const Api *Row =
      IsLibrary ? Owner.Apis.find(Text[Index], /*IsLibrary=*/false) : nullptr;
  if (IsLibrary && IsMathematical)
    return;
  // An abort must no more overtake a check than output may.
  if (Row && Row->Kind == OperationKind::Exit && Row->Positional.empty()) {
    Found.Kinds.insert(OperationKind::Output);
    Found.MayAbort = true;
    return;
  }
  if (Row && (isSync(Row->Kind) || (Row->Kind == OperationKind::Allocate &&
                                    Row->Result.From != ApiResult::ByType)))
    return exposeAll(Exposure::Written);
  if (Row &&
      (Row->Kind == OperationKind::Copy || Row->Kind == OperationKind::Fill) &&
      Row->Flags == OperationFlag::None) {
    Found.UsesDefaultStream = true;
    return exposeAll(Exposure::Written);
  }
  if (!Row || !Row->State.empty() ||
      !is_contained(
          {OperationKind::Compute, OperationKind::Output, OperationKind::Clock},
          Row->Kind))
    return addUnknown(Row || TakesValues ? Exposure::Leaked
                                         : Exposure::Aliased);
  if (Row->Kind != OperationKind::Compute)
    Found.Kinds.insert(Row->Kind);
  if (!Row->Positional.empty())
    exposeAll(Exposure::Leaked);
  else if (Row->Result.From != ApiResult::Static &&
           (Row->Remaining.empty() || Row->Remaining[0].Use != Role::Reads))
    exposeAll(Exposure::Written);
}

/// Whether this build defines \p Name as a macro without parameters, which may
/// then stand for a function.
static bool isAlias(const Preprocessing &PP, StringRef Name) {
  const Preprocessor &Lexer = PP.preprocessor();
  const MacroInfo *Macro = Lexer.getMacroInfo(Lexer.getIdentifierInfo(Name));
  return Macro && Macro->isObjectLike() && !Macro->tokens_empty();
}

void Reader::readIdentifier(size_t Index) {
  const StringRef Name = Text[Index], Before = at(Index - 1),
                  After = at(Index + 1);
  if (namesType(Before, /*OfNumbers=*/true) ||
      (Before == "*" && namesType(at(Index - 2), /*OfNumbers=*/false))) {
    Declared[Name] = Before != "*";
    // This build may declare it too, in another group.
    if (!Lookup(Name).empty() && After != ":" && at(Index - 2) != "(")
      expose(Name, Before == "*" ? Exposure::Aliased : Exposure::Written);
    return;
  }
  // The definitions of a macro are part of the text, but a call through one
  // has its arguments here.
  const bool IsExpanded = Owner.PP.isMacro(Name) && Lookup(Name).empty() &&
                          !(After == "(" && isAlias(Owner.PP, Name));
  if (namesType(Name, /*OfNumbers=*/true) || Before == "goto" || IsExpanded ||
      After == "::")
    return;

  const bool IsMember = Before == "." || Before == "->";
  // That may run a constructor.
  const bool DeclaresObject =
      (Owner.PP.isIdentifier(After) && !Owner.PP.isMacro(After)) ||
      (Before == ">" && is_contained({";", "{", "="}, After) &&
       Lookup(Name).empty());
  if (isStream(Index))
    Found.Kinds.insert(OperationKind::Output);
  if (After == "(")
    IsMember ? readMethodCall(Index) : readCall(Index);
  else if (DeclaresObject || isCalledIndirectly(Index) ||
           isBracedTemporary(Index) || isOverloadedOperand(Index))
    addUnknown(Exposure::Aliased);
  Found.FollowsOthers |= !IsMember && Lookup(Name).empty() &&
                         !Declared.contains(Name) &&
                         (After == "[" || After == "->" || Before == "*");
  if (!IsMember)
    expose(Name, Before == "&" ? Exposure::Aliased : Exposure::Read);
}

void Reader::readAssignment(size_t Index) {
  const bool IsPrefix =
      !at(Index).ends_with("=") && Owner.PP.isIdentifier(at(Index + 1));
  size_t Target = IsPrefix ? Index + 1 : Index - 1;
  const bool IsElement = at(Target) == "]";
  for (int Depth = 0; Target < Text.size() && (Depth > 0 || at(Target) == "]");
       --Target)
    Depth += (at(Target) == "]") - (at(Target) == "[");

  const StringRef Name = at(Target), Before = at(Target - 1);
  // A macro's parameter, or what parentheses hold, may be any variable.
  SetsNumbers |= !IsElement && !Owner.PP.isIdentifier(Name);
  if (Before == "&" || Before == "&&" || Before == "auto")
    exposeAll(Exposure::Aliased);
  else if (is_contained({"*", ".", "->"}, Before) || !isNumber(Name, IsElement))
    exposeAll(Exposure::Leaked);
  if (!Declared.contains(Name) && Before != "." && Before != "->")
    expose(Name, IsElement || isNumber(Name, false) ? Exposure::Written
                                                    : Exposure::Aliased);
}

void Reader::endStatement() {
  // A number is passed by value, so it keeps its value unless it is aliased.
  const bool KeepsNumbers = !std::exchange(SetsNumbers, false) &&
                            Least != Exposure::Aliased &&
                            !is_contained(Text, ">>");
  for (const VarDecl *Named : std::exchange(Current, {}))
    if (!Named->getType()->isArithmeticType() || !KeepsNumbers)
      Found.Variables[Named] = std::max(Found.Variables[Named], Least);
  if (Found.Others)
    Found.Others = std::max(*Found.Others, Least);
  Least = Exposure::Read;
}

InactiveEffects Reader::read() {
  for (auto [Index, Word] : enumerate(Text)) {
    if (Word == "{")
      ++Found.Opens;
    else if (Word == "}")
      Found.Opens ? --Found.Opens : ++Found.Closes;
    if (Word == ";" && Index <= NumWritten)
      endStatement();
    if (Owner.PP.isIdentifier(Word))
      readIdentifier(Index);
    else if (Word == "++" || Word == "--" ||
             (Word.ends_with("=") &&
              !is_contained({"==", "!=", "<=", ">="}, Word)))
      readAssignment(Index);
    else
      readKeyword(Index);
  }
  if (NumWritten == Text.size())
    endStatement();
  // A macro may be used in any statement.
  append_range(Current, make_first_range(Found.Variables));
  endStatement();
  return std::move(Found);
}

bool InactiveEffects::isValue() const {
  return Kinds.empty() && Jumps.empty() && !UsesDefaultStream &&
         !FollowsOthers && Others.value_or(Exposure::Read) == Exposure::Read &&
         all_of(Variables, [](const auto &Entry) {
           return Entry.second == Exposure::Read &&
                  Entry.first->getType()->isArithmeticType();
         });
}

InactiveEffects findInactiveEffects(const UnitLowering &Owner,
                                    ArrayRef<StringRef> Text,
                                    VariableLookup Lookup, bool IsMacroUse) {
  return Reader(Owner, Text, Lookup, IsMacroUse).read();
}

} // namespace gsohc
