//===- Explain.cpp - What the reports say about one line ------------------===//

#include "tools/gsohc/commands/Explain.h"
#include "analysis/index/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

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

Expected<std::vector<Diagnostic>> explainLine(ArrayRef<Report> Reports,
                                              StringRef File, unsigned Line) {
  const std::string Path = realPath(File);
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return createFileError(Path, Contents.getError());
  auto LineOf = [&](size_t Offset) {
    return (*Contents)->getBuffer().take_front(Offset).count('\n') + 1;
  };
  auto Covers = [&](const Location &Where, uint32_t Length) {
    return Where.Path == Path && LineOf(Where.Offset) <= Line &&
           Line <= LineOf(Where.Offset + std::max(Length, 1U) - 1);
  };

  // Failing a call on the line, a fix that carries it along or a limit that
  // hid it is the answer.
  std::vector<Diagnostic> Remarks, Indirect;
  for (const Report &Conclusions : Reports) {
    for (const Refusal &Refused : Conclusions.Refusals)
      if (Covers(Refused.Where, Refused.Length))
        Remarks.push_back(remark(Refused.Where, CallStays, Refused.Reasons));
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
                             Twine(Line));
  mergeDiagnostics(Remarks);
  return Remarks;
}

} // namespace gsohc
