//===- Explain.cpp - Why the calls of a file stay -------------------------===//

#include "tools/gsohc/commands/Explain.h"
#include "analysis/flow/Obstacle.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/output/RefusalCounts.h"
#include "tools/gsohc/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>

using namespace llvm;

namespace gsohc {

static DiagnosticMessage messageAt(const Location &Where, StringRef Text) {
  DiagnosticMessage Message(Text);
  Message.FilePath = Where.Path;
  Message.FileOffset = Where.Offset;
  return Message;
}

static Diagnostic remark(const Location &Where, const Twine &Text,
                         ArrayRef<Note> Notes) {
  Diagnostic Result("", Diagnostic::Remark, "");
  Result.Message = messageAt(Where, Text.str());
  for (const Note &Next : Notes)
    Result.Notes.push_back(messageAt(Next.Where, Next.Message));
  return Result;
}

static Diagnostic remark(const Finding &Found) {
  return remark(Found.Where, "'gsohc check' reports: " + Found.Message,
                Found.Notes);
}

static Diagnostic remark(const Refusal &Refused) {
  std::vector<Note> Notes;
  for (const Reason &Why : Refused.Reasons) {
    Notes.push_back({Why.Where, Why.Message + " [" + Why.Code + "]"});
    if (Why.Origin)
      Notes.push_back(*Why.Origin);
  }
  return remark(Refused.Where, Refused.IsLoop ? "this loop stays" : CallStays,
                Notes);
}

/// Names the lines on either side of \p Line.
static std::string offerNearest(const std::set<unsigned> &Lines,
                                unsigned Line) {
  SmallVector<std::string, 2> Nearest;
  const auto After = Lines.upper_bound(Line);
  if (After != Lines.begin())
    Nearest.push_back(utostr(*std::prev(After)));
  if (After != Lines.end())
    Nearest.push_back(utostr(*After));
  return Nearest.empty() ? "" : "; try line " + join(Nearest, " or ");
}

Expected<std::vector<Diagnostic>> explainLine(ArrayRef<Report> Reports,
                                              StringRef File, unsigned Line) {
  const std::string Path = realPath(File);
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return createFileError(Path, Contents.getError());
  auto LineOf = [&](size_t Offset) {
    return (*Contents)->getBuffer().take_front(Offset).count('\n') + 1;
  };
  std::set<unsigned> Lines;
  auto Covers = [&](const Location &Where, uint32_t Length) {
    return Where.Path == Path &&
           *Lines.insert(LineOf(Where.Offset)).first <= Line &&
           Line <= LineOf(Where.Offset + std::max(Length, 1U) - 1);
  };

  // Failing a call on the line, a fix that carries it along or a limit that
  // hid it is the answer.
  std::vector<Diagnostic> Remarks, Indirect;
  for (const Report &Conclusions : Reports) {
    for (const Refusal &Refused : Conclusions.Refusals)
      if (Covers(Refused.Where, Refused.Length))
        Remarks.push_back(remark(Refused));
    for (const Finding &Found : Conclusions.Findings)
      if (Covers(Found.Where, 0))
        Remarks.push_back(remark(Found));
      else if (any_of(Found.Edits,
                      [&](const Edit &E) { return Covers(E.Where, E.Length); }))
        Indirect.push_back(remark(Found));
    for (const Note &Limit : Conclusions.Limits)
      if (Limit.Where.Path == Path && LineOf(Limit.Where.Offset) <= Line)
        Indirect.push_back(remark(Limit.Where, Limit.Message, {}));
  }
  if (Remarks.empty())
    Remarks = std::move(Indirect);
  if (Remarks.empty())
    return createStringError("no blocking call was analysed at " + File + ":" +
                             Twine(Line) + offerNearest(Lines, Line));
  mergeDiagnostics(Remarks);
  return Remarks;
}

/// Such as an upload to an idle device, an allocation outside all loops, or a
/// launch.
static bool costsLittle(const Refusal &Refused) {
  return Refused.IsLoop || any_of(Refused.Reasons, [](const Reason &Why) {
           return is_contained({codeOf(Cause::DeviceIdle),
                                codeOf(Cause::NotInHotLoop),
                                codeOf(Cause::NotWaiting)},
                               Why.Code);
         });
}

std::vector<Diagnostic> explainFile(ArrayRef<Report> Reports, StringRef File) {
  const std::string Path = realPath(File);
  std::vector<Diagnostic> Remarks, Cheap;
  for (const Report &Conclusions : Reports) {
    for (const Refusal &Refused : Conclusions.Refusals)
      if (Refused.Where.Path == Path)
        (costsLittle(Refused) ? Cheap : Remarks).push_back(remark(Refused));
    for (const Note &Limit : Conclusions.Limits)
      if (Limit.Where.Path == Path)
        Remarks.push_back(remark(Limit.Where, Limit.Message, {}));
  }
  mergeDiagnostics(Remarks);
  mergeDiagnostics(Cheap);
  append_range(Remarks, Cheap);
  return Remarks;
}

void printRefusalCounts(ArrayRef<Report> Reports, raw_ostream &Out) {
  std::vector<const Refusal *> Blocking;
  for (const Report &Conclusions : Reports)
    for (const Refusal &Refused : Conclusions.Refusals)
      if (Refused.Blocks)
        Blocking.push_back(&Refused);
  const RefusalCounts Counts(Blocking);
  SourceFiles Files;
  Out << formatv("{0,6}  {1,-24}  {2}\n", "Calls", "Reason", "First call");
  for (const auto &[Code, Calls, First, Message] : Counts.Rows)
    Out << formatv("{0,6}  {1,-24}  {2}:{3}\n", Calls, Code, First.Path,
                   Files.position(First.Path, First.Offset).Line);
  Out << formatv("{0,6}  blocking calls have no fix\n", Counts.Calls);
}

} // namespace gsohc
