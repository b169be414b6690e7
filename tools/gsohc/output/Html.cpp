//===- Html.cpp - Findings as one web page --------------------------------===//

#include "analysis/index/Paths.h"
#include "tools/gsohc/output/CheckPages.h"
#include "tools/gsohc/output/Diff.h"
#include "tools/gsohc/output/RefusalCounts.h"
#include "tools/gsohc/output/Results.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral Head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'">
<title>gsohc findings</title>
<style>
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
article { border: 1px solid #8886; border-radius: 6px; margin: 1.5rem 0;
          padding: 0 1rem; }
h3 { font-size: 1.05rem; }
h3 small, .aside, pre i { color: #888; font-weight: normal; }
pre { font-size: 13px; background: #8881; overflow-x: auto; tab-size: 4; }
pre > * { display: block; min-width: max-content; padding: 0 .5rem;
          text-decoration: none; color: inherit; }
pre i { font-style: normal; user-select: none; }
mark { background: #fc04; }
ins { background: #2a43; }
del { background: #e333; }
table { border-collapse: collapse; width: 100%; }
th, td { border-bottom: 1px solid #8884; padding: .2rem .6rem;
         text-align: left; vertical-align: top; }
@media (min-width: 48rem) { th, td:not(:last-child) { white-space: nowrap; } }
</style>
</head>
<body>
)";

/// All text that is not the page's own goes through this.
static std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(jsonText(Text), Out);
  return Result;
}

namespace {

class HtmlWriter {
public:
  explicit HtmlWriter(raw_ostream &Out) : Out(Out) {}
  void write(const CheckResults &All);

private:
  std::string nameOf(StringRef Path) const {
    return isWithin(Path, Root) ? relativePath(Path, Root) : Path.str();
  }
  std::string place(StringRef Path, size_t Offset);
  void writeCode(const DiagnosticMessage &At, unsigned Context);
  void writeDiff(const Diagnostic &Found);
  void writeResult(const Diagnostic &Found, size_t Number);
  void writeOverview(ArrayRef<CheckResult> Findings);
  void writeRefusals(const RefusalCounts &Counts);

  raw_ostream &Out;
  const std::string Root = realPath(".");
  SourceFiles Files;
};

} // namespace

std::string HtmlWriter::place(StringRef Path, size_t Offset) {
  if (Path.empty())
    return "";
  return escaped(nameOf(Path)) + ":" +
         utostr(Files.position(Path, Offset).Line);
}

void HtmlWriter::writeCode(const DiagnosticMessage &At, unsigned Context) {
  if (At.FilePath.empty())
    return;
  const StringRef Path = At.FilePath;
  const unsigned First = Files.position(Path, At.FileOffset).Line;
  const unsigned Last =
      Files.position(Path, Files.endOfCode(Path, At.FileOffset)).Line;
  unsigned Line = std::max(First, Context + 1) - Context;
  const StringRef Text = Files.text(Path);
  StringRef Rest =
      Text.substr(Text.rfind('\n', Files.startOfCode({Path.str(), Line})) + 1);
  Out << "<pre>";
  for (StringRef Code; Line <= Last + Context && !Rest.empty(); ++Line) {
    std::tie(Code, Rest) = Rest.split('\n');
    Out << formatv("<{0}><i>{1,5}  </i>{2}</{0}>",
                   First <= Line && Line <= Last ? "mark" : "span", Line,
                   escaped(Code.rtrim('\r')));
  }
  Out << "</pre>\n";
}

void HtmlWriter::writeDiff(const Diagnostic &Found) {
  std::map<std::string, std::vector<Edit>> ByFile;
  for (const Edit &Change : editsOf(Found))
    ByFile[Change.Where.Path].push_back(Change);
  for (const auto &[Path, Edits] : ByFile) {
    std::string Patch;
    raw_string_ostream Stream(Patch);
    printDiff("", Files.text(Path), Edits, Stream);
    Out << "<p>The fix in <code>" << escaped(nameOf(Path))
        << "</code>:</p><pre>";
    for (const StringRef Line :
         split(StringRef(Patch).drop_until([](char C) { return C == '@'; }),
               '\n'))
      if (!Line.empty())
        Out << formatv("<{0}>{1}</{0}>",
                       Line[0] == '+'   ? "ins"
                       : Line[0] == '-' ? "del"
                                        : "span",
                       escaped(Line.rtrim('\r')));
    Out << "</pre>\n";
  }
}

void HtmlWriter::writeResult(const Diagnostic &Found, size_t Number) {
  const DiagnosticMessage &At = Found.Message;
  Out << formatv("<article id=\"r{0}\">\n<h3>{1} <small title=\"{2}\">{3}"
                 "</small></h3>\n<p>{4}</p>\n",
                 Number, place(At.FilePath, At.FileOffset),
                 escaped(pageOf(Found.DiagnosticName).Summary),
                 escaped(Found.DiagnosticName), escaped(At.Message));
  writeCode(At, /*Context=*/2);
  for (const DiagnosticMessage &Note : Found.Notes) {
    Out << formatv("<p><span class=\"aside\">{0}</span> {1}</p>\n",
                   place(Note.FilePath, Note.FileOffset),
                   escaped(Note.Message));
    writeCode(Note, /*Context=*/0);
  }
  writeDiff(Found);
  Out << "</article>\n";
}

void HtmlWriter::writeOverview(ArrayRef<CheckResult> Findings) {
  Out << "<table>\n<tr><th>Check<th>Fix<th>Cost<th>Gain<th>Place\n";
  for (const auto &[Number, Next] : enumerate(Findings)) {
    const DiagnosticMessage &At = Next.Found.Message;
    Out << formatv(
        "<tr><td>{0}<td>{1}<td>{2}<td>{3}<td><a href=\"#r{4}\">{5}</a>\n",
        escaped(Next.Found.DiagnosticName), At.Fix.empty() ? "no" : "yes",
        Next.Spent ? formatTime(*Next.time()) : "unknown",
        Next.Gain ? formatTime(*Next.Gain) : "unknown", Number,
        place(At.FilePath, At.FileOffset));
  }
  Out << "</table>\n";
}

void HtmlWriter::writeRefusals(const RefusalCounts &Counts) {
  Out << "<h2>" << counted(Counts.Calls, "blocking call")
      << " without a fix</h2>\n";
  if (Counts.Rows.empty())
    return;
  Out << "<p class=\"aside\">A call may have several reasons. <code>gsohc "
         "explain FILE:LINE</code> gives them all.</p>\n"
         "<table>\n<tr><th>Calls<th>Reason<th>For example\n";
  for (const auto &[Code, Calls, First, Message] : Counts.Rows)
    Out << formatv("<tr><td>{0}<td>{1}<td><code>{2}</code> {3}\n", Calls,
                   escaped(Code), place(First.Path, First.Offset),
                   escaped(Message));
  Out << "</table>\n";
}

void HtmlWriter::write(const CheckResults &All) {
  Out << Head << "<h1>gsohc: " << counted(All.Findings.size(), "finding")
      << "</h1>\n";
  for (const auto &[File, Cause] : All.Failures)
    Out << formatv("<p><strong>Cannot analyse <code>{0}</code>:</strong> "
                   "{1}</p>\n",
                   escaped(nameOf(File)), escaped(Cause));
  if (!All.Findings.empty()) {
    Out << "<p class=\"aside\">"
        << (All.IsRanked ? "Those that should save most come first, and then "
                           "the costliest."
                         : "Those in loops come first. Pass <code>--profile"
                           "</code> to rank them by measured time.")
        << "</p>\n";
    std::vector<CheckResult> Findings = All.Findings;
    if (!All.IsRanked)
      sortByLoopDepth(Findings);
    writeOverview(Findings);
    for (const auto &[Number, Next] : enumerate(Findings))
      writeResult(Next.Found, Number);
  }
  if (!All.Remarks.empty())
    Out << "<h2>Costly calls that stay</h2>\n";
  for (const auto &[Number, Next] : enumerate(All.Remarks))
    writeResult(Next.Found, All.Findings.size() + Number);
  writeRefusals(RefusalCounts(All.Refusals));
  Out << "</body>\n</html>\n";
}

void printHtml(const CheckResults &All, raw_ostream &Out) {
  HtmlWriter(Out).write(All);
}

} // namespace gsohc
