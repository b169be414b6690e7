//===- SourceFiles.cpp - From byte offsets to lines -----------------------===//

#include "tools/gsohc/support/SourceFiles.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

const MemoryBuffer &SourceFiles::open(StringRef Path) {
  unsigned &Id = Ids[Path];
  if (Id == 0) {
    auto Contents = MemoryBuffer::getFile(Path);
    Id = Buffers.AddNewSourceBuffer(
        Contents ? std::move(*Contents) : MemoryBuffer::getMemBufferCopy(""),
        SMLoc());
  }
  return *Buffers.getMemoryBuffer(Id);
}

TextPosition SourceFiles::position(StringRef Path, size_t Offset) {
  const StringRef Before = open(Path).getBuffer().take_front(Offset);
  StringRef InLine = Before.substr(Before.rfind('\n') + 1);
  TextPosition Result{
      Buffers.FindLineNumber(SMLoc::getFromPointer(Before.end()), Ids[Path]),
      static_cast<unsigned>(InLine.size() + 1)};
  if (Result.Line == 1)
    InLine.consume_front("\uFEFF");
  Result.CodePoint +=
      count_if(InLine, [](char C) { return (C & 0xC0) != 0x80; });
  return Result;
}

size_t SourceFiles::startOfCode(const SourceLine &Line) {
  const StringRef Text = open(Line.first).getBuffer();
  const SMLoc Start =
      Buffers.FindLocForLineAndColumn(Ids[Line.first], Line.second, 1);
  if (!Start.isValid())
    return Text.size();
  return Text.substr(Start.getPointer() - Text.begin()).ltrim(" \t").begin() -
         Text.begin();
}

/// The offset of the semicolon or brace that ends the statement at \p Offset.
static size_t endOfStatement(StringRef Text, size_t Offset) {
  using namespace clang;
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Tokens(SourceLocation(), Language, Text.begin(),
               Text.substr(Offset).begin(), Text.end());
  int Depth = 0;
  for (Token Next; Tokens.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    Depth += Next.isOneOf(tok::l_paren, tok::l_brace);
    Depth -= Next.isOneOf(tok::r_paren, tok::r_brace);
    if (Depth < 0 || (Depth == 0 && Next.isOneOf(tok::semi, tok::r_brace)))
      return Tokens.getBufferLocation() - Text.begin() - 1;
  }
  return Offset;
}

size_t SourceFiles::endOfCode(StringRef Path, size_t Offset) {
  const StringRef Text = text(Path);
  if (Offset >= Text.size())
    return Offset;
  const size_t End = endOfStatement(Text, Offset);
  if (End > Offset && Text[End] != '}' &&
      !StringRef("#/").contains(Text[Offset]))
    return End + (Text[End] == ';');
  return std::min(Text.find_first_of("\r\n", Offset), Text.size());
}

std::set<SourceLine> SourceFiles::linesOf(const Diagnostic &Found) {
  std::set<SourceLine> Lines;
  const DiagnosticMessage &At = Found.Message;
  const size_t End =
      endOfStatement(open(At.FilePath).getBuffer(), At.FileOffset);
  for (const unsigned Line :
       seq_inclusive(position(At.FilePath, At.FileOffset).Line,
                     position(At.FilePath, End).Line))
    Lines.emplace(At.FilePath, Line);

  for (const auto &[Path, Edits] : At.Fix) {
    const StringRef Text = open(Path).getBuffer();
    for (const clang::tooling::Replacement &Edit : Edits) {
      const StringRef Replaced =
          Text.substr(Edit.getOffset(), Edit.getLength());
      for (const StringRef Part : split(Replaced, '\n')) {
        const size_t Offset = Part.begin() - Text.begin();
        const StringRef Whole =
            Text.slice(Text.rfind('\n', Offset) + 1, Text.find('\n', Offset));
        if (!Part.trim().empty() && Part.trim() == Whole.trim())
          Lines.emplace(Path, position(Path, Offset).Line);
      }
    }
  }
  return Lines;
}

} // namespace gsohc
