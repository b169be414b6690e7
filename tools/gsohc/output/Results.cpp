//===- Results.cpp - What a check reports, in its formats -----------------===//

#include "tools/gsohc/output/Results.h"
#include "tools/gsohc/output/Landmarks.h"
#include "tools/gsohc/support/SourceFiles.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

bool isAboutCalls(StringRef Check) {
  enum Subject { Calls, Other };
  return StringSwitch<Subject>(Check)
#define CHECK(Id, Name, Input, About) .Case("cuda-" Name, About)
#include "checks/Checks.def"
             .Default(Other) == Calls;
}

void sortByLoopDepth(std::vector<CheckResult> &Findings) {
  Landmarks Places;
  std::multimap<unsigned, CheckResult, std::greater<>> Sorted;
  for (CheckResult &Next : std::exchange(Findings, {}))
    Sorted.emplace(Places.loopDepth(Next.Found), Next);
  append_range(Findings, make_second_range(Sorted));
}

StringRef CheckResult::level() const {
  if (Found.DiagLevel == Diagnostic::Remark)
    return "remark";
  return Found.DiagLevel == Diagnostic::Error ? "error" : "warning";
}

static json::Object toJson(const DiagnosticMessage &Message,
                           SourceFiles &Files) {
  json::Object Object{{"message", jsonText(Message.Message)}};
  if (!Message.FilePath.empty()) {
    const TextPosition At =
        Files.position(Message.FilePath, Message.FileOffset);
    Object["file"] = jsonText(Message.FilePath);
    Object["line"] = At.Line;
    Object["column"] = At.Byte;
    Object["offset"] = Message.FileOffset;
  }
  return Object;
}

static json::Array toJson(ArrayRef<CheckResult> Listed, SourceFiles &Files) {
  json::Array Objects;
  for (const CheckResult &Next : Listed) {
    const auto &[Found, Spent, Gain] = Next;
    json::Array Notes, Fix;
    for (const DiagnosticMessage &Note : Found.Notes)
      Notes.push_back(toJson(Note, Files));
    for (const Edit &Change : editsOf(Found))
      Fix.push_back(json::Object{{"file", jsonText(Change.Where.Path)},
                                 {"offset", Change.Where.Offset},
                                 {"length", Change.Length},
                                 {"text", jsonText(Change.Text)}});
    json::Object Object = toJson(Found.Message, Files);
    Object["check"] = Found.DiagnosticName;
    Object["level"] = Next.level();
    Object["notes"] = std::move(Notes);
    Object["fix"] = std::move(Fix);
    if (Spent)
      Object["cost"] = toJSON(*Spent);
    if (Gain)
      Object["gain_ns"] = *Gain;
    Objects.push_back(std::move(Object));
  }
  return Objects;
}

void printJson(const CheckResults &All, raw_ostream &Out) {
  SourceFiles Files;
  json::Array Failures;
  for (const auto &[File, Cause] : All.Failures)
    Failures.push_back(
        json::Object{{"file", jsonText(File)}, {"message", jsonText(Cause)}});
  Out << formatv("{0:2}\n", json::Value(json::Object{
                                {"format", "gsohc-check"},
                                {"version", 1},
                                {"findings", toJson(All.Findings, Files)},
                                {"remarks", toJson(All.Remarks, Files)},
                                {"failures", std::move(Failures)}}));
}

} // namespace gsohc
