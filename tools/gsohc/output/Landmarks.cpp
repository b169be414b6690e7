//===- Landmarks.cpp - Where a finding is, without line numbers -----------===//

#include "tools/gsohc/output/Landmarks.h"
#include "analysis/index/Hashing.h"
#include "tools/gsohc/output/Results.h"
#include "tools/gsohc/support/Subprocess.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

namespace {

/// Cuts tokens into statements at each semicolon and brace that is not in
/// parentheses.
class OutlineBuilder {
public:
  void add(const Token &Next, StringRef Text, size_t End);

  Landmarks::Outline Result;

private:
  void openBlock();

  /// The function and the loop depth of each open block.
  std::vector<Landmarks::Statement> Blocks{1};
  std::string Code;
  /// The latest qualified name, and the first that a parenthesis followed.
  std::string Name, Callee;
  bool IsLoop = false;
  unsigned Parentheses = 0;
};

} // namespace

void OutlineBuilder::openBlock() {
  Landmarks::Statement Block = Blocks.back();
  Block.LoopDepth += IsLoop;
  if (Block.Function.empty())
    Block.Function = *Result.Functions.insert(Callee).first;
  Blocks.push_back(std::move(Block));
}

void OutlineBuilder::add(const Token &Next, StringRef Text, size_t End) {
  if (!Code.empty() && isAsciiIdentifierContinue(Code.back()) &&
      isAsciiIdentifierContinue(Text.front()))
    Code += ' ';
  copy_if(Text, std::back_inserter(Code), [](char C) { return C != '\r'; });

  if (Next.is(tok::l_paren) && Parentheses++ == 0 && Callee.empty() &&
      !StringRef(Name).starts_with("__"))
    Callee = Name;
  if (Next.is(tok::r_paren) && Parentheses != 0)
    --Parentheses;
  if (!Next.is(tok::coloncolon) && !StringRef(Name).ends_with("::"))
    Name.clear();
  if (Next.isOneOf(tok::raw_identifier, tok::coloncolon))
    Name += Text;
  IsLoop |= Text == "for" || Text == "while" || Text == "do";
  if (Parentheses != 0 || !Next.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
    return;

  if (Code != "}")
    Result.Statements.push_back(
        {End, Code, Blocks.back().Function, Blocks.back().LoopDepth + IsLoop});
  if (Next.is(tok::l_brace))
    openBlock();
  if (Next.is(tok::r_brace) && Blocks.size() > 1)
    Blocks.pop_back();
  Code.clear();
  Callee.clear();
  IsLoop = false;
}

const Landmarks::Outline &Landmarks::outlineOf(const std::string &Path) {
  const auto [Slot, IsNew] = Outlines.try_emplace(Path);
  if (!IsNew)
    return Slot->second;
  const std::string Text = readIfPresent(Path);
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Tokens(SourceLocation(), Language, Text.data(), Text.data(),
               Text.data() + Text.size());
  OutlineBuilder Builder;
  bool IsInDirective = false;
  for (Token Next; Tokens.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isAtStartOfLine())
      IsInDirective = Next.is(tok::hash);
    const size_t End = Tokens.getBufferLocation() - Text.data();
    if (!IsInDirective)
      Builder.add(Next, StringRef(Text).slice(End - Next.getLength(), End),
                  End);
  }
  return Slot->second = std::move(Builder.Result);
}

ArrayRef<Landmarks::Statement> Landmarks::from(const DiagnosticMessage &At) {
  const ArrayRef<Statement> All = outlineOf(At.FilePath).Statements;
  return {partition_point(
              All, [&](const Statement &S) { return S.End <= At.FileOffset; }),
          All.end()};
}

Landmark Landmarks::of(const Diagnostic &Found) {
  const DiagnosticMessage &At = Found.Message;
  if (Found.DiagnosticName == JitCheck)
    return {.Check = Found.DiagnosticName, .Code = At.Message};
  Landmark Result{.File = At.FilePath, .Check = Found.DiagnosticName};
  const ArrayRef<Statement> Rest = from(At);
  if (Rest.empty())
    return Result;
  auto Digest = [](const Statement &S) { return digest(S.Code).substr(0, 8); };
  constexpr size_t LongestCode = 200;
  Result.Function = jsonText(Rest.front().Function);
  Result.Code = jsonText(Rest.front().Code.substr(0, LongestCode));
  if (Rest.size() < outlineOf(At.FilePath).Statements.size())
    Result.Before = Digest(*std::prev(Rest.begin()));
  if (Rest.size() > 1)
    Result.After = Digest(Rest[1]);
  return Result;
}

unsigned Landmarks::loopDepth(const Diagnostic &Found) {
  const ArrayRef<Statement> Rest = from(Found.Message);
  return Rest.empty() ? 0 : Rest.front().LoopDepth;
}

bool Landmarks::hasFunction(const std::string &Path,
                            const std::string &Function) {
  const Outline &File = outlineOf(Path);
  return Function.empty() ? !File.Statements.empty()
                          : File.Functions.contains(Function);
}

} // namespace gsohc
