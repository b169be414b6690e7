//===- Diff.cpp - Edits as a unified diff ---------------------------------===//

#include "tools/gsohc/output/Diff.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {
namespace {

/// Replaces the lines from Begin up to End.
struct Change {
  size_t Begin = 0;
  size_t End = 0;
  std::vector<std::string> Added;
};

} // namespace

static constexpr size_t ContextLines = 3;

/// Each line keeps its newline.
static std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(Text.take_front(Text.split('\n').first.size() + 1));
  return Lines;
}

static size_t startOfLine(StringRef Text, size_t Offset) {
  return Text.take_front(Offset).rfind('\n') + 1;
}

static size_t endOfLine(StringRef Text, size_t Offset) {
  return std::min(Text.find('\n', Offset), Text.size() - 1) + 1;
}

/// The change from \p Old, which starts at \p Line, to \p New, less the lines
/// that both begin or end with.
static Change trimChange(size_t Line, ArrayRef<StringRef> Old,
                         ArrayRef<StringRef> New) {
  for (; !Old.empty() && !New.empty() && Old.front() == New.front(); ++Line)
    Old = Old.drop_front(), New = New.drop_front();
  while (!Old.empty() && !New.empty() && Old.back() == New.back())
    Old = Old.drop_back(), New = New.drop_back();
  return {Line, Line + Old.size(), {New.begin(), New.end()}};
}

static std::vector<Change> findChanges(StringRef Text, ArrayRef<Edit> Edits) {
  std::vector<Change> Changes;
  for (const Edit *Each = Edits.begin(); Each != Edits.end();) {
    // Take all the edits that share lines.
    const size_t Begin = startOfLine(Text, Each->Where.Offset);
    size_t Copied = Begin;
    std::string New;
    do {
      New += Text.slice(Copied, Each->Where.Offset);
      New += Each->Text;
      Copied = Each->Where.Offset + Each->Length;
      ++Each;
    } while (Each != Edits.end() &&
             startOfLine(Text, Each->Where.Offset) <= Copied);
    const size_t End = endOfLine(Text, Copied);
    New += Text.slice(Copied, End);

    Change Next =
        trimChange(Text.take_front(Begin).count('\n'),
                   splitLines(Text.slice(Begin, End)), splitLines(New));
    if (Next.Begin != Next.End || !Next.Added.empty())
      Changes.push_back(std::move(Next));
  }
  return Changes;
}

static void printLine(char Mark, StringRef Line, raw_ostream &Out) {
  Out << Mark << Line;
  if (!Line.ends_with('\n'))
    Out << "\n\\ No newline at end of file\n";
}

/// \p Growth is the number of lines that the hunks so far have added.
static void printHunk(ArrayRef<Change> Changes, ArrayRef<StringRef> Lines,
                      ptrdiff_t &Growth, raw_ostream &Out) {
  const size_t Begin =
      std::max(Changes.front().Begin, ContextLines) - ContextLines;
  const size_t End = std::min(Changes.back().End + ContextLines, Lines.size());
  // An empty range is named after the line before it.
  auto PrintRange = [&](size_t First, size_t Count) {
    Out << First + (Count != 0) << ',' << Count;
  };
  const size_t NewBegin = Begin + Growth;
  for (const Change &Next : Changes)
    Growth += Next.Added.size() - (Next.End - Next.Begin);
  Out << "@@ -";
  PrintRange(Begin, End - Begin);
  Out << " +";
  PrintRange(NewBegin, End + Growth - NewBegin);
  Out << " @@\n";

  size_t Line = Begin;
  auto PrintUpTo = [&](size_t Limit, char Mark) {
    for (; Line < Limit; ++Line)
      printLine(Mark, Lines[Line], Out);
  };
  for (const Change &Next : Changes) {
    PrintUpTo(Next.Begin, ' ');
    PrintUpTo(Next.End, '-');
    for (const std::string &Added : Next.Added)
      printLine('+', Added, Out);
  }
  PrintUpTo(End, ' ');
}

/// Quotes as Git does.
static void printName(const std::string &Name, raw_ostream &Out) {
  if (all_of(Name, [](char C) { return isPrint(C) && C != '"' && C != '\\'; }))
    Out << Name << (StringRef(Name).contains(' ') ? "\t\n" : "\n");
  else
    (Out << '"').write_escaped(Name) << "\"\n";
}

void printDiff(StringRef Name, StringRef Text, ArrayRef<Edit> Edits,
               raw_ostream &Out) {
  const std::vector<Change> Changes = findChanges(Text, Edits);
  if (Changes.empty())
    return;
  printName("a/" + Name.str(), Out << "--- ");
  printName("b/" + Name.str(), Out << "+++ ");

  const std::vector<StringRef> Lines = splitLines(Text);
  ptrdiff_t Growth = 0;
  for (ArrayRef<Change> Rest = Changes; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           Rest[Count].Begin <= Rest[Count - 1].End + 2 * ContextLines)
      ++Count;
    printHunk(Rest.take_front(Count), Lines, Growth, Out);
    Rest = Rest.drop_front(Count);
  }
}

void printPatch(const std::map<std::string, EditedFile> &Files,
                raw_ostream &Out) {
  const std::string Current = realPath(".");
  StringRef Base = Current;
  for (const std::string &Path : make_first_range(Files))
    Base = commonAncestor(Base, Path);
  if (Base != Current)
    inform("the patch applies in '" + Base + "'");
  for (const auto &[Path, Changed] : Files)
    printDiff(relativePath(Path, Base), Changed.Before, Changed.Edits, Out);
}

std::string EditedFile::after() const {
  std::string Text = Before;
  for (const Edit &Next : reverse(Edits))
    Text.replace(Next.Where.Offset, Next.Length, Next.Text);
  return Text;
}

} // namespace gsohc
