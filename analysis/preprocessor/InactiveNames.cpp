//===- InactiveNames.cpp - What other builds declare ----------------------===//

#include "analysis/preprocessor/InactiveNames.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool isName(StringRef Word) {
  return !Word.empty() && isAsciiIdentifierStart(Word[0]) &&
         !is_contained({"if", "for", "while", "switch", "catch", "constexpr"},
                       Word);
}

/// Drops a pair of brackets from the end of \p Head, if there is one.
static bool dropBrackets(ArrayRef<StringRef> &Head, StringRef Open,
                         StringRef Close) {
  if (Head.empty() || Head.back() != Close)
    return false;
  int Depth = 0;
  do {
    Depth += (Head.back() == Close) - (Head.back() == Open);
    Head = Head.drop_back();
  } while (Depth > 0 && !Head.empty());
  return true;
}

/// Drops a constructor's initializers, if \p Head ends in them.
static ArrayRef<StringRef> withoutInitializers(ArrayRef<StringRef> Head) {
  ArrayRef<StringRef> Rest = Head;
  while (dropBrackets(Rest, "(", ")") || dropBrackets(Rest, "{", "}")) {
    dropBrackets(Rest, "<", ">");
    if (Rest.size() < 3)
      break;
    const StringRef Separator = Rest.end()[-2];
    Rest = Rest.drop_back(2);
    if (Separator == ":" && is_contained({")", "noexcept"}, Rest.back()))
      return Rest;
    if (Separator != ",")
      break;
  }
  return Head;
}

/// Whether the word can follow a function's parameters, as a macro may.
static bool isTrailer(StringRef Word) {
  return is_contained(
      {"const", "noexcept", "override", "final", "&", "throw", "__attribute__"},
      Word);
}

/// Drops what follows the parameters, if \p Head ends in a function's heading.
static ArrayRef<StringRef> withoutTrailers(ArrayRef<StringRef> Head) {
  const ArrayRef<StringRef> Result = Head.take_back(
      find_if(reverse(Head),
              [](StringRef Word) {
                return is_contained({"->", ")", ";", "{", "}"}, Word);
              }) -
      Head.rbegin() + 1);
  if (Result.size() < Head.size() && Result.front() == "->")
    Head = Head.drop_back(Result.size());
  for (ArrayRef<StringRef> Rest = Head;; Head = Rest) {
    const bool HasArguments = dropBrackets(Rest, "(", ")");
    if (Rest.size() < 2)
      return Head;
    const StringRef Word = Rest.back();
    Rest = Rest.drop_back();
    const bool IsMacro = !HasArguments && isName(Word) &&
                         Word == Word.upper() &&
                         (Rest.back() == ")" || isTrailer(Rest.back()));
    if (!isTrailer(Word) && !IsMacro)
      return Head;
  }
}

/// If \p Head ends in the heading of a function: all of it up to the name. The
/// name of any operator is the word `operator`.
static ArrayRef<StringRef> upToFunctionName(ArrayRef<StringRef> Head) {
  Head = withoutTrailers(Head);
  if (!dropBrackets(Head, "(", ")"))
    return {};
  for (const size_t Symbols : {1, 2})
    if (Head.size() > Symbols && Head.end()[-1 - Symbols] == "operator")
      return Head.drop_back(Symbols);
  dropBrackets(Head, "<", ">");
  return !Head.empty() && isName(Head.back()) ? Head : ArrayRef<StringRef>();
}

/// \p Rest starts with `typedef`, `using` or `namespace`.
void InactiveNames::addAlias(ArrayRef<StringRef> Rest) {
  if (Rest.size() > 1 && Rest[1] == "namespace") {
    HasUsingDirective = true;
    return;
  }
  for (size_t Index = 1; Index < Rest.size(); ++Index) {
    if (Rest[Index] == "{" && Rest[0] == "namespace")
      return;
    if (Rest[Index] == "{")
      Index = findCloser(Rest, Index);
    if (Index == Rest.size() || (Rest[Index] != ";" && Rest[Index] != "="))
      continue;
    const StringRef Name = Rest[Index - 1];
    const ArrayRef<StringRef> Type =
        Rest[Index] == ";"
            ? Rest.take_front(Index - 1)
            : Rest.take_until([](StringRef Word) { return Word == ";"; });
    Aliases.insert(Name);
    if (!Type.empty() &&
        (Type.back().starts_with("&") || References.contains(Type.back())))
      References.insert(Name);
    return;
  }
}

/// \p Statement may be of any kind. It ends ahead of a semicolon or a brace.
void InactiveNames::addDeclaration(ArrayRef<StringRef> Statement) {
  auto EndsInDeclarator = [](ArrayRef<StringRef> Head) {
    return Head.size() > 1 && isName(Head.back()) &&
           !is_contained(
               {"return", "else", "do", "throw", "new", "if", "for", "while"},
               Head.front()) &&
           (isName(Head.end()[-2]) ||
            is_contained({"*", "&", ">", ")"}, Head.end()[-2]));
  };
  const ArrayRef<StringRef> Head = upToFunctionName(Statement);
  if (EndsInDeclarator(Head) && !is_contained(Head, "=") &&
      !is_contained(Head, "<<"))
    Declared.insert(Head.back());
  if (Head.empty() && is_contained(Statement, "extern"))
    for (const StringRef Word : make_filter_range(Statement, isName))
      Declared.insert(Word);
  ArrayRef<StringRef> Variable =
      Statement.take_until([](StringRef Word) { return Word == "="; });
  if (Variable.size() == Statement.size())
    return;
  while (dropBrackets(Variable, "[", "]"))
    ;
  if (EndsInDeclarator(Variable) && !is_contained(Variable, "static") &&
      !is_contained(Variable, "("))
    Declared.insert(Variable.back());
}

void InactiveNames::addCalls(ArrayRef<StringRef> Text) {
  for (size_t Index = 1; Index + 1 < Text.size(); ++Index)
    if (const StringRef Before = Text[Index - 1];
        isName(Text[Index]) && Before != "." && Before != "->" &&
        (Text[Index + 1] == "(" || Before == "::"))
      Called.insert(Text[Index]);
}

void InactiveNames::add(ArrayRef<RawToken> Tokens,
                        const InactiveFunction &Origin) {
  Words Text;
  for (const RawToken &T : Tokens)
    if (T.Directive.empty())
      Text.push_back(T.Word);
    else if (T.directiveName() == "define" && T.Directive.size() > 1)
      Macros[T.Directive[1]].push_back(bodyOf(T.Directive));
    else if (T.directiveName() == "undef" && T.Directive.size() > 1)
      Undefined.insert(T.Directive[1]);

  addCalls(Text);

  // The classes that are open, each with the index of its closing brace.
  SmallVector<std::pair<StringRef, size_t>> Around;
  StringRef Class;
  size_t FunctionEnd = 0, Start = 0;
  for (auto [Index, Word] : enumerate(Text)) {
    while (!Around.empty() && Around.back().second < Index)
      Around.pop_back();
    if (Word == "=" && Index > 0)
      Assigned.insert(Text[Index - 1]);
    if (is_contained({"typedef", "using", "namespace"}, Word))
      addAlias(ArrayRef(Text).drop_front(Index));
    if ((Word == "class" || Word == "struct") && Index + 1 < Text.size())
      Class = Text[Index + 1];
    else if (Word == ";")
      Class = {};
    if ((Word == ";" || (Word == "{" && Index > 0 && Text[Index - 1] == "=")) &&
        Index >= FunctionEnd)
      addDeclaration(ArrayRef(Text).slice(Start, Index - Start));
    if (is_contained({";", "{", "}"}, Word))
      Start = Index + 1;
    if (Word != "{" || Index < FunctionEnd)
      continue;
    const size_t Closer = findCloser(Text, Index);
    const ArrayRef<StringRef> Heading =
        withoutInitializers(ArrayRef(Text).take_front(Index));
    ArrayRef<StringRef> Head = upToFunctionName(Heading);
    if (Head.empty()) {
      if (!Class.empty()) {
        Declared.insert(Class);
        Around.emplace_back(std::exchange(Class, {}), Closer);
      }
      continue;
    }
    InactiveFunction Added = Origin;
    Added.Body.assign(Text.begin() + Heading.size(), Text.begin() + Index);
    Added.Body.append(Text.begin() + Index + 1, Text.begin() + Closer);
    const StringRef Name = Head.back();
    Head = Head.drop_back(Head.size() > 1 && Head.end()[-2] == "~" ? 2 : 1);
    if (!Head.empty() && Head.back() == "::") {
      Head = Head.drop_back();
      dropBrackets(Head, "<", ">");
      Added.Class = Head.empty() ? "" : Head.back();
    } else if (!Around.empty()) {
      Added.Class = Around.back().first;
    }
    Functions[Name == "operator" && !Added.Class.empty() ? Added.Class : Name]
        .push_back(std::move(Added));
    if (!Around.empty())
      Classes.insert(Around.back().first);
    FunctionEnd = Closer;
    Class = {};
  }
}

void InactiveNames::addReplaced(const InactiveNames &Stubs) {
  for (const StringRef Name : Stubs.Macros.keys())
    Macros.try_emplace(Name, 1, UnseenBody);
  for (const auto &[Name, Definitions] : Stubs.Functions)
    if (const auto [It, IsNew] = Functions.try_emplace(Name, Definitions);
        IsNew)
      for (InactiveFunction &Replacement : It->second)
        Replacement.Body = UnseenBody;
  for (const auto Set : {&InactiveNames::Classes, &InactiveNames::Assigned,
                         &InactiveNames::Aliases})
    for (const StringRef Name : (Stubs.*Set).keys())
      (this->*Set).insert(Name);
}

} // namespace gsohc
