//===- Words.cpp - Text that is not parsed --------------------------------===//

#include "analysis/preprocessor/Words.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

StringRef wordOf(const Token &T) {
  if (T.is(tok::raw_identifier))
    return T.getRawIdentifier();
  if (const char *Punctuator = tok::getPunctuatorSpelling(T.getKind()))
    return Punctuator;
  if (T.is(tok::numeric_constant) && T.getLiteralData())
    return {T.getLiteralData(), T.getLength()};
  return !T.isLiteral() && T.getIdentifierInfo()
             ? T.getIdentifierInfo()->getName()
             : "\"\"";
}

std::vector<RawToken> lex(StringRef Text, uint32_t Begin, uint32_t End,
                          const LangOptions &Language) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin() + Begin,
            Text.end());
  std::vector<RawToken> Tokens;
  bool IsInDirective = false;
  StringRef Word;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    const uint32_t After = Raw.getCurrentBufferOffset();
    if (After - T.getLength() >= End)
      break;
    // A file that only other builds include is not respelled.
    Word = Word == "<<" && T.is(tok::less) ? "<<<" : wordOf(T);
    if (IsInDirective && !T.isAtStartOfLine()) {
      Tokens.back().Directive.push_back(Word);
      Tokens.back().End = After;
      continue;
    }
    IsInDirective = T.isAtStartOfLine() && T.is(tok::hash);
    Tokens.push_back({After - T.getLength(), After, Word});
  }
  return Tokens;
}

static Words withoutParameters(ArrayRef<StringRef> Body,
                               ArrayRef<StringRef> Parameters) {
  Words Result;
  for (const StringRef Word : Body)
    if (!is_contained(Parameters, Word))
      Result.push_back(Word);
    else if (!Result.empty() && Result.back() == "#")
      Result.back() = "\"\"";
    else
      Result.push_back(Word == Parameters.front() ? "$" : "0");
  return Result;
}

Words bodyOf(const MacroInfo &Macro) {
  Words Body, Parameters;
  for (const Token &T : Macro.tokens())
    Body.push_back(wordOf(T));
  for (const IdentifierInfo *Parameter : Macro.params())
    Parameters.push_back(Parameter->getName());
  return withoutParameters(Body, Parameters);
}

Words bodyOf(ArrayRef<StringRef> Define) {
  ArrayRef<StringRef> Body = Define.drop_front(2);
  Words Parameters;
  // A parameter list follows the name without a space.
  if (*Define[1].end() == '(') {
    const size_t Closer = std::min(findCloser(Body, 0), Body.size() - 1);
    for (const StringRef Word : Body.slice(1, Closer))
      if (Word != "," && Word != ")")
        Parameters.push_back(Word == "..." ? "__VA_ARGS__" : Word);
    Body = Body.drop_front(Closer + 1);
  }
  return withoutParameters(Body, Parameters);
}

size_t findCloser(ArrayRef<StringRef> Text, size_t Open) {
  const StringRef Closer = Text[Open] == "(" ? ")" : "}";
  int Depth = 0;
  for (size_t Index = Open; Index < Text.size(); ++Index) {
    Depth += (Text[Index] == Text[Open]) - (Text[Index] == Closer);
    if (Depth == 0)
      return Index;
  }
  return Text.size();
}

bool isOtherVendors(StringRef Name) {
  for (const StringRef Vendor : {"hip", "roc", "musa"})
    if (StringRef Rest = Name; Rest.consume_front_insensitive(Vendor))
      return !Rest.empty() &&
             (!isLowercase(Rest[0]) ||
              any_of(ArrayRef<StringRef>{"blas", "sparse", "fft", "rand",
                                         "solver", "cub", "tx"},
                     [&](StringRef Library) {
                       return Rest.starts_with(Library);
                     }));
  return false;
}

bool isSameText(ArrayRef<StringRef> Own, ArrayRef<StringRef> Other) {
  return llvm::equal(Own, Other, [](StringRef Mine, StringRef Theirs) {
    return Mine == Theirs ||
           (isOtherVendors(Theirs) && (Mine.starts_with_insensitive("cu") ||
                                       Mine.starts_with_insensitive("nv")));
  });
}

} // namespace gsohc
