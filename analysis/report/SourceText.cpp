//===- SourceText.cpp - Edits that keep a file's style --------------------===//

#include "analysis/report/SourceText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gsohc {

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }
static bool isComment(StringRef Token) {
  return Token.starts_with("//") || Token.starts_with("/*");
}

/// The bounds of a NOLINT block or of formatting belong to their place.
static bool isBound(StringRef Comment) {
  return Comment.contains("NOLINTBEGIN") || Comment.contains("NOLINTEND") ||
         Comment.contains("clang-format");
}

/// The comment, literal, word or single character that \p Rest starts with.
static StringRef firstToken(StringRef Rest) {
  if (Rest.starts_with("/*"))
    return Rest.take_front(std::min(Rest.find("*/", 2), Rest.size()) + 2);
  if (Rest.starts_with("//")) {
    size_t End = Rest.find('\n');
    while (End != StringRef::npos &&
           Rest.take_front(End).rtrim('\r').ends_with("\\"))
      End = Rest.find('\n', End + 1);
    return Rest.take_front(End).rtrim('\r');
  }
  if (const StringRef Prefix = Rest.take_while(isWordCharacter);
      is_contained({"R", "LR", "uR", "UR", "u8R"}, Prefix) &&
      Rest.drop_front(Prefix.size()).starts_with("\"")) {
    const std::string Closer =
        (")" + Rest.slice(Prefix.size() + 1, Rest.find('(')) + "\"").str();
    return Rest.take_front(std::min(Rest.find(Closer), Rest.size()) +
                           Closer.size());
  }
  if (Rest[0] == '"' || Rest[0] == '\'') {
    size_t End = 1;
    // Inactive text may have a lone quote.
    while (End < Rest.size() && Rest[End] != Rest[0] && Rest[End] != '\n')
      End += Rest[End] != '\\' ? 1 : Rest.substr(End + 1, 2) == "\r\n" ? 3 : 2;
    return Rest.take_front(End + 1);
  }
  if (isDigit(Rest[0]))
    return Rest.take_while([](char C) { return isAlnum(C) || C == '\''; });
  return isWordCharacter(Rest[0]) ? Rest.take_while(isWordCharacter)
                                  : Rest.take_front();
}

static SmallVector<StringRef> tokensOf(StringRef Text) {
  SmallVector<StringRef> Tokens;
  for (Text = Text.ltrim(); !Text.empty();
       Text = Text.drop_front(Tokens.back().size()).ltrim())
    Tokens.push_back(firstToken(Text));
  return Tokens;
}

/// Whether \p Rest starts with a comment that tells the compiler of the fall to
/// the next case.
static bool marksFallThrough(StringRef Rest) {
  if (!firstToken(Rest).contains_insensitive("fall"))
    return false;
  while (isComment(Rest))
    Rest = Rest.drop_front(firstToken(Rest).size()).ltrim();
  return is_contained({"case", "default"}, Rest.take_while(isWordCharacter));
}

/// Whether code on the same line behind \p Statements would look guarded by
/// them, which compilers warn of.
static bool endsInBareBody(StringRef Statements) {
  const SmallVector<StringRef> Tokens = tokensOf(Statements);
  return !Statements.ends_with("}") && !is_contained(Tokens, "do") &&
         any_of(Tokens, [](StringRef Token) {
           return is_contained({"if", "for", "while"}, Token);
         });
}

void Snippet::append(const Snippet &Next) {
  Text += (Text.empty() ? "" : "\n") + Next.Text;
  IsVerbatim |= Next.IsVerbatim;
}

bool SourceText::isBlank(TextRange R) const {
  return all_of(tokensOf(slice(R)), isComment);
}

bool SourceText::hasComment(TextRange R) const {
  return any_of(tokensOf(slice(R)), isComment);
}

bool SourceText::mentions(TextRange R, StringRef Identifier) const {
  if (!slice(R).contains(Identifier))
    return false;
  // A member's name is looked up in its class.
  return any_of(tokensOf(slice(R)), [&](StringRef Token) {
    const StringRef Before = Text.take_front(Token.begin() - Text.begin());
    return Token == Identifier && !Before.ends_with(".") &&
           !(Before.ends_with("->") && !Before.ends_with("-->"));
  });
}

SmallVector<StringRef, 0> SourceText::labels(TextRange R) const {
  SmallVector<StringRef> Tokens = tokensOf(slice(R));
  erase_if(Tokens, isComment);
  SmallVector<StringRef, 0> Found;
  for (size_t I = 0; I + 1 < Tokens.size(); ++I) {
    const StringRef Word = Tokens[I];
    const bool IsAheadOfColon = Tokens[I + 1] == ":" &&
                                Tokens[I + 1].end() != Text.end() &&
                                *Tokens[I + 1].end() != ':';
    if (IsAheadOfColon && isWordCharacter(Word[0]) && Word != "default" &&
        (I == 0 || startsLine(Word.begin() - Text.begin()) ||
         is_contained({";", "{", "}", ")", ":", "else", "do"}, Tokens[I - 1])))
      Found.push_back(Word);
  }
  return Found;
}

uint32_t SourceText::lineBegin(uint32_t Offset) const {
  return Text.rfind('\n', Offset) + 1;
}

uint32_t SourceText::lineEnd(uint32_t Offset) const {
  return std::min(Text.find_first_of("\r\n", Offset), Text.size());
}

StringRef SourceText::indentation(uint32_t Offset) const {
  return Text.drop_front(lineBegin(Offset)).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

StringRef SourceText::newline() const {
  return Text.drop_front(lineEnd(0)).starts_with("\r\n") ? "\r\n" : "\n";
}

bool SourceText::startsLine(uint32_t Offset) const {
  return lineBegin(Offset) + indentation(Offset).size() == Offset;
}

std::optional<uint32_t> SourceText::commentsEnd(uint32_t Offset) const {
  for (;;) {
    const StringRef Rest = Text.drop_front(Offset).ltrim(" \t");
    if (Rest.starts_with("\n") || Rest.starts_with("\r\n"))
      return Offset;
    if (!isComment(Rest) || isBound(firstToken(Rest)) || marksFallThrough(Rest))
      return std::nullopt;
    Offset = firstToken(Rest).end() - Text.begin();
  }
}

std::optional<uint32_t> SourceText::trailingEnd(TextRange Statement) const {
  const std::optional<uint32_t> OnOwnLine = commentsEnd(Statement.End);
  if (!OnOwnLine || *OnOwnLine == Statement.End)
    return OnOwnLine;
  // A comment goes on in lines that are indented further than the code, and in
  // any that have no code below them.
  uint32_t Indented = *OnOwnLine;
  for (uint32_t End = Indented;;) {
    const uint32_t Line = Text.find('\n', End) + 1;
    const StringRef Code = Text.slice(Line, lineEnd(Line)).trim();
    if (Code.empty() || Code.starts_with("}"))
      return End;
    const std::optional<uint32_t> Next = commentsEnd(Line);
    if (!Next)
      return Indented;
    if (End == Indented &&
        indentation(Line).size() > indentation(Statement.Begin).size())
      Indented = *Next;
    End = *Next;
  }
}

uint32_t SourceText::leadingBegin(uint32_t Offset) const {
  if (!startsLine(Offset))
    return Offset;
  // Only from the start of the file can a comment be told from a literal.
  const SmallVector<StringRef> Before = tokensOf(Text.take_front(Offset));
  auto BeginOf = [&](StringRef Token) -> uint32_t {
    return Token.begin() - Text.begin();
  };
  SmallVector<uint32_t> Lines;
  uint32_t Below = Offset;
  for (const StringRef Token : reverse(Before)) {
    if (!isComment(Token) || isBound(Token) ||
        Text.slice(BeginOf(Token) + Token.size(), Below).count('\n') > 1)
      break;
    Below = BeginOf(Token);
    if (startsLine(Below))
      Lines.push_back(Below);
  }
  // The first lines may continue a comment that stands behind code.
  if (!startsLine(Below))
    while (!Lines.empty() &&
           indentation(Lines.back()).size() > indentation(Offset).size())
      Lines.pop_back();
  return Lines.empty() ? Offset : Lines.back();
}

TextRange SourceText::withComments(TextRange R) const {
  const std::optional<uint32_t> End = trailingEnd(R);
  return startsLine(R.Begin) && End ? TextRange{leadingBegin(R.Begin), *End}
                                    : R;
}

std::string SourceText::outdent(TextRange Trailing, uint32_t Offset) const {
  const StringRef Comments = slice(Trailing).ltrim();
  const uint32_t Begin = Comments.begin() - Text.begin();
  const size_t Column = Begin - lineBegin(Begin);
  Snippet Lines;
  for (const StringRef Line : split(Comments, '\n'))
    Lines.append(
        {Line.drop_front(
                 std::min(Column, Line.size() - Line.ltrim(" \t").size()))
             .rtrim('\r')
             .str()});
  return render(Lines, indentation(Offset));
}

Snippet SourceText::copy(TextRange R, ArrayRef<Edit> Changes) const {
  std::string Changed;
  uint32_t From = R.Begin;
  for (const Edit &Change : Changes) {
    Changed += (slice({From, Change.Where.Offset}) + Change.Text).str();
    From = Change.Where.Offset + Change.Length;
  }
  Changed += slice({From, R.End});

  Snippet Copied;
  Copied.IsVerbatim = any_of(tokensOf(Changed), [](StringRef Token) {
    return Token.contains('\n') && !isComment(Token);
  });
  ListSeparator Break("\n");
  for (StringRef Line : split(Changed, '\n')) {
    if (!Copied.IsVerbatim)
      Line.consume_front(indentation(R.Begin));
    Copied.Text += (StringRef(Break) + Line.rtrim('\r')).str();
  }
  return Copied;
}

std::string SourceText::render(const Snippet &Added, StringRef Indent) const {
  std::string Rendered;
  bool IsFirst = true;
  for (const StringRef Line : split(Added.Text, '\n')) {
    if (!std::exchange(IsFirst, false))
      Rendered +=
          (newline() + (Added.IsVerbatim || Line.empty() ? "" : Indent)).str();
    Rendered += Line;
  }
  return Rendered;
}

StringRef SourceText::indentationStep(TextRange Model) const {
  // An opening brace may stand on a continuation line.
  const StringRef Outer =
      std::min(indentation(Model.Begin), indentation(Model.End - 1));
  for (size_t Break = Text.find('\n', Model.Begin); Break < Model.End;
       Break = Text.find('\n', Break + 1))
    if (StringRef Deeper = indentation(Break + 1);
        Deeper.consume_front(Outer) && !Deeper.empty())
      return Deeper;
  return "  ";
}

Snippet SourceText::enclose(StringRef Opener, const Snippet &Inner,
                            TextRange Model) const {
  const StringRef Step = indentationStep(Model);
  Snippet Block{Opener.str(), Inner.IsVerbatim};
  for (const StringRef Line : split(Inner.Text, '\n'))
    Block.append(
        {((Inner.IsVerbatim || Line.empty() ? "" : Step) + Line).str()});
  Block.append({"}"});
  return Block;
}

Edit SourceText::replace(TextRange R, const Twine &With) const {
  return {at(R.Begin), R.End - R.Begin, With.str()};
}

Edit SourceText::rewrite(TextRange Statements, const Snippet &With) const {
  return replace(Statements, render(With, indentation(Statements.Begin)));
}

Edit SourceText::prepend(uint32_t Offset, const Twine &Added) const {
  return replace({Offset, Offset + 1}, Added + Text.substr(Offset, 1));
}

void SourceText::addLines(uint32_t Offset, StringRef Lines,
                          std::vector<Edit> &Edits) const {
  const std::string Added = render({Lines.str()}, "");
  const auto Same =
      find_if(Edits, [&](const Edit &E) { return E.Where == at(Offset); });
  if (Same == Edits.end())
    Edits.push_back(prepend(Offset, Added));
  else
    Same->Text.insert(0, Added);
}

Edit SourceText::cut(TextRange R) const {
  auto EndsLine = [&](uint32_t Offset) {
    return Text.slice(Offset, lineEnd(Offset)).trim().empty();
  };
  if (!EndsLine(R.End))
    return replace(
        {R.Begin, static_cast<uint32_t>(Text.find_first_not_of(" \t", R.End))},
        "");
  R.End = lineEnd(R.End);
  if (!startsLine(R.Begin))
    return replace(
        {static_cast<uint32_t>(Text.take_front(R.Begin).rtrim(" \t").size()),
         R.End},
        "");

  // Clang adds a following space to a removal, so this one takes the line
  // break ahead of it. Of the blank lines around it, one is enough, and none at
  // the end of a block.
  auto BreakBefore = [&](uint32_t Offset) -> uint32_t {
    return Text.take_front(lineBegin(Offset) - 1).rtrim('\r').size();
  };
  R.Begin = BreakBefore(R.Begin);
  const uint32_t Next = Text.find('\n', R.End) + 1;
  if (EndsLine(lineBegin(R.Begin)) &&
      (EndsLine(Next) || Text.substr(Next).ltrim().starts_with("}")))
    R.Begin = BreakBefore(R.Begin);
  return replace(R, "");
}

Edit SourceText::erase(TextRange Statements, StringRef Filler) const {
  std::string Kept;
  for (const StringRef Token : tokensOf(slice(Statements)))
    if (isComment(Token))
      Kept += (Token + newline() + indentation(Statements.Begin)).str();
  // The comment behind them takes their place, with all its lines.
  const std::optional<uint32_t> End = trailingEnd(Statements);
  if (Filler.empty() && startsLine(Statements.Begin) && End &&
      *End > lineEnd(Statements.End))
    return replace({Statements.Begin, *End},
                   Kept + outdent({Statements.End, *End}, Statements.Begin));
  if (Kept.empty() && Filler.empty())
    return cut(Statements);
  if (Filler.empty() && End == Statements.End)
    return replace(Statements, StringRef(Kept).rtrim());
  return replace(Statements, Kept + Filler);
}

Edit SourceText::appendLines(TextRange Statement,
                             const std::string &Lines) const {
  if (const std::optional<uint32_t> End = trailingEnd(Statement)) {
    const TextRange Tail{Statement.End - 1, lineEnd(*End)};
    return replace(Tail, slice(Tail) + Lines);
  }
  const uint32_t Next = Text.find_first_not_of(" \t", Statement.End);
  return replace({Statement.End - 1, Next}, Text.substr(Statement.End - 1, 1) +
                                                Lines + newline() +
                                                indentation(Statement.Begin));
}

Edit SourceText::insertAfter(TextRange Statement, const Snippet &Added) const {
  const StringRef Indent = indentation(Statement.Begin);
  const bool FitsInLine = !StringRef(Added.Text).contains('\n') &&
                          none_of(tokensOf(Added.Text), isComment) &&
                          !endsInBareBody(Added.Text) &&
                          !endsInBareBody(slice(Statement));
  if (FitsInLine && !isBlank({Statement.End, lineEnd(Statement.End)}))
    return replace({Statement.End - 1, Statement.End},
                   Text.substr(Statement.End - 1, 1) + " " + Added.Text);
  return appendLines(Statement,
                     (newline() + Indent + render(Added, Indent)).str());
}

Edit SourceText::insertBefore(TextRange Statement, const Snippet &Added) const {
  const StringRef Indent = indentation(Statement.Begin);
  return prepend(leadingBegin(Statement.Begin),
                 render(Added, Indent) + newline() + Indent);
}

SmallVector<Edit, 2> SourceText::braceAndAppend(TextRange Parent,
                                                TextRange Body,
                                                const Snippet &Added) const {
  const StringRef Indent = indentation(Body.Begin);
  const StringRef Last = *find_if_not(
      reverse(tokensOf(slice({Parent.Begin, Body.Begin}))), isComment);
  const uint32_t HeadEnd = Last.end() - Text.begin();
  const std::string Appended =
      Added.Text.empty() ? ""
                         : (newline() + Indent + render(Added, Indent)).str();
  return {
      replace({HeadEnd - 1, HeadEnd}, Last.take_back() + " {"),
      appendLines(
          Body, (Appended + newline() + indentation(HeadEnd - 1) + "}").str())};
}

SmallVector<Edit, 2> SourceText::braceAndPrepend(TextRange Parent,
                                                 TextRange Body,
                                                 const Snippet &Added,
                                                 TextRange Model) const {
  SmallVector<Edit, 2> Edits = braceAndAppend(Parent, Body, {});
  if (startsLine(Body.Begin)) {
    Edits.push_back(insertBefore(Body, Added));
    return Edits;
  }
  const std::string Indent =
      (indentation(Body.Begin) + indentationStep(Model)).str();
  const uint32_t Gap = Text.take_front(Body.Begin).rtrim(" \t").size();
  Edits.push_back(replace({Gap, Body.Begin + 1},
                          newline() + Indent + render(Added, Indent) +
                              newline() + Indent + Text.substr(Body.Begin, 1)));
  return Edits;
}

} // namespace gsohc
