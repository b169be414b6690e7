//===- Conditionals.cpp - The `#if` groups of a file ----------------------===//

#include "analysis/preprocessor/Conditionals.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The value of a condition on the host side, if no flag can change it.
static std::optional<bool> evaluate(ArrayRef<StringRef> Text) {
  for (const StringRef Junctor : {"||", "&&"})
    for (size_t Index = 0; Index < Text.size(); ++Index) {
      if (Text[Index] == "(")
        Index = findCloser(Text, Index);
      if (Index == Text.size() || Text[Index] != Junctor)
        continue;
      const bool Decisive = Junctor == "||";
      const std::optional<bool> Left = evaluate(Text.take_front(Index)),
                                Right = evaluate(Text.drop_front(Index + 1));
      if (Left == Decisive || Right == Decisive)
        return Decisive;
      return Left && Right ? Left : std::nullopt;
    }
  if (Text.empty())
    return std::nullopt;
  if (Text[0] == "(" && findCloser(Text, 0) + 1 == Text.size())
    return evaluate(Text.drop_front().drop_back());
  if (Text[0] == "!") {
    const std::optional<bool> Operand = evaluate(Text.drop_front());
    return Operand ? std::optional(!*Operand) : std::nullopt;
  }
  if (Text[0] == "defined" && Text.size() <= 4) {
    if (is_contained(Text, "__cplusplus"))
      return true;
    return is_contained(Text, "__CUDA_ARCH__") ? std::optional(false)
                                               : std::nullopt;
  }
  if (Text[0] == "__CUDA_ARCH__") {
    if (Text.size() == 1)
      return false;
    if (Text.size() == 3 && isDigit(Text[2][0]) && Text[2] != "0")
      return is_contained({"<", "<=", "!="}, Text[1]);
  }
  if (Text.size() == 1 &&
      (isDigit(Text[0][0]) || Text[0] == "true" || Text[0] == "false"))
    return Text[0] != "0" && Text[0] != "false";
  return std::nullopt;
}

/// The condition of a directive, as an `#if` would have it.
static Words conditionOf(ArrayRef<StringRef> Directive) {
  Words Condition;
  if (Directive[0] == "else")
    return {"1"};
  if (Directive[0].ends_with("ndef"))
    Condition.push_back("!");
  if (Directive[0].ends_with("def"))
    Condition.push_back("defined");
  append_range(Condition, Directive.drop_front());
  return Condition;
}

static Words wordsIn(ArrayRef<RawToken> Tokens, const Group &G) {
  Words Text;
  const RawToken *First = partition_point(
      Tokens, [&](const RawToken &T) { return T.Offset <= G.Begin; });
  for (const RawToken *T = First; T != Tokens.end() && T->Offset < G.End; ++T) {
    Text.push_back(T->Word);
    append_range(Text, T->Directive);
  }
  return Text;
}

/// What an `#if` asks. `#ifdef X`, `#ifndef X` and `#if defined(X)` ask the
/// same.
static std::string questionOf(ArrayRef<Group *> Chain) {
  Words Asked;
  for (const Group *G : Chain)
    if (G->Condition != Words{"1"}) {
      Asked.push_back(";");
      append_range(Asked, G->Condition);
    }
  Words Bare = Asked;
  erase_if(Bare,
           [](StringRef Word) { return is_contained({"!", "(", ")"}, Word); });
  return join(Bare.size() <= 3 ? Bare : Asked, " ");
}

/// Describes the groups of one `#if`. \p Changes tells how often the file has
/// defined or undefined the macros that it tests.
static void describeChain(ArrayRef<Group *> Chain, StringRef Name,
                          ArrayRef<RawToken> Tokens, StringRef Changes) {
  bool IsTaken = false, IsReached = true, IsAboutDevice = false;
  for (Group *G : Chain) {
    const std::optional<bool> Holds = evaluate(G->Condition);
    IsAboutDevice |= is_contained(G->Condition, "__CUDA_ARCH__");
    if (IsTaken || Holds == false)
      G->Present = IsAboutDevice ? Presence::OnDevice : Presence::Never;
    else if (IsReached && Holds)
      G->Present = Presence::Always;
    IsTaken |= Holds == true;
    IsReached &= Holds == false;
  }
  const std::string Key = (Name + Changes + questionOf(Chain)).str();
  const bool IsMirrored =
      Chain.size() == 2 && IsTaken &&
      (isSameText(wordsIn(Tokens, *Chain[0]), wordsIn(Tokens, *Chain[1])) ||
       isSameText(wordsIn(Tokens, *Chain[1]), wordsIn(Tokens, *Chain[0])));
  for (Group *G : Chain) {
    G->Setting = xxh3_64bits(Key) | 1;
    G->IsMirrored = IsMirrored;
  }
}

std::vector<Group> findGroups(StringRef Name, ArrayRef<RawToken> Tokens) {
  struct OpenChain {
    SmallVector<size_t, 2> Members;
    std::string Changes;
  };
  std::vector<Group> Groups;
  SmallVector<OpenChain> Open;
  StringMap<unsigned> Changes;
  for (const RawToken &T : Tokens) {
    const StringRef Directive = T.directiveName();
    if ((Directive == "define" || Directive == "undef") &&
        T.Directive.size() > 1)
      ++Changes[T.Directive[1]];
    if (Directive.starts_with("if"))
      Open.emplace_back();
    else if (Open.empty() ||
             !(Directive.starts_with("el") || Directive == "endif"))
      continue;
    else
      Groups[Open.back().Members.back()].End = T.Offset;

    OpenChain &Chain = Open.back();
    if (Directive == "endif") {
      describeChain(
          map_to_vector(Chain.Members, [&](size_t I) { return &Groups[I]; }),
          Name, Tokens, Chain.Changes);
      Open.pop_back();
      continue;
    }
    Chain.Members.push_back(Groups.size());
    Groups.push_back(
        {.Begin = T.Offset, .Condition = conditionOf(T.Directive)});
    Groups.back().Chain = Groups[Chain.Members.front()].Begin;
    for (const StringRef Word : Groups.back().Condition)
      if (const unsigned Count = Changes.lookup(Word))
        Chain.Changes += (" " + Word + Twine(Count)).str();
  }
  return Groups;
}

} // namespace gsohc
