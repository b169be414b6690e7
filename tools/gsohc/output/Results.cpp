//===- Results.cpp - What a check reports, in its formats -----------------===//

#include "tools/gsohc/output/Results.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using clang::tooling::Replacement;

namespace gsohc {

static StringRef levelOf(const Diagnostic &Found, StringRef ForRemark) {
  if (Found.DiagLevel == Diagnostic::Remark)
    return ForRemark;
  return Found.DiagLevel == Diagnostic::Error ? "error" : "warning";
}

/// The files of a fix, in a stable order.
static std::map<StringRef, clang::tooling::Replacements>
editsOf(const Diagnostic &Found) {
  std::map<StringRef, clang::tooling::Replacements> Edits;
  for (const auto &File : Found.Message.Fix)
    Edits[File.first()] = File.second;
  return Edits;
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
  for (const auto &[Found, Spent] : Listed) {
    json::Array Notes, Fix;
    for (const DiagnosticMessage &Note : Found.Notes)
      Notes.push_back(toJson(Note, Files));
    for (const auto &[Path, Edits] : editsOf(Found))
      for (const Replacement &Edit : Edits)
        Fix.push_back(
            json::Object{{"file", jsonText(Path)},
                         {"offset", Edit.getOffset()},
                         {"length", Edit.getLength()},
                         {"text", jsonText(Edit.getReplacementText())}});
    json::Object Object = toJson(Found.Message, Files);
    Object["check"] = Found.DiagnosticName;
    Object["level"] = levelOf(Found, "remark");
    Object["notes"] = std::move(Notes);
    Object["fix"] = std::move(Fix);
    if (Spent)
      Object["cost"] = toJSON(*Spent);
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

namespace {

/// Clang's own writer has neither fixes nor related locations with messages.
class SarifWriter {
public:
  json::Object run(const CheckResults &All);

private:
  json::Object artifact(StringRef Path) const;
  json::Object location(const DiagnosticMessage &Message);
  json::Object replacement(StringRef Path, const Replacement &Edit);
  json::Object result(const CheckResult &Listed);
  json::Object invocation(ArrayRef<UnitFailure> Failures) const;

  static constexpr StringLiteral RootName = "SRCROOT";
  const std::string Root = realPath(".");
  SourceFiles Files;
};

} // namespace

static std::string encodePath(StringRef Path) {
  std::string Uri;
  for (const char C : Path)
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// A single brace would start a placeholder.
static json::Object sarifMessage(StringRef Text) {
  std::string Escaped;
  for (const char C : jsonText(Text))
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  return json::Object{{"text", Escaped}};
}

json::Object SarifWriter::artifact(StringRef Path) const {
  if (!isWithin(Path, Root))
    return json::Object{{"uri", "file://" + encodePath(Path)}};
  return json::Object{{"uri", encodePath(relativePath(Path, Root))},
                      {"uriBaseId", RootName}};
}

json::Object SarifWriter::location(const DiagnosticMessage &Message) {
  if (Message.FilePath.empty())
    return {};
  const TextPosition At = Files.position(Message.FilePath, Message.FileOffset);
  return json::Object{
      {"physicalLocation",
       json::Object{{"artifactLocation", artifact(Message.FilePath)},
                    {"region", json::Object{{"startLine", At.Line},
                                            {"startColumn", At.CodePoint}}}}}};
}

json::Object SarifWriter::replacement(StringRef Path, const Replacement &Edit) {
  const TextPosition Start = Files.position(Path, Edit.getOffset());
  const TextPosition End =
      Files.position(Path, Edit.getOffset() + Edit.getLength());
  return json::Object{
      {"deletedRegion", json::Object{{"startLine", Start.Line},
                                     {"startColumn", Start.CodePoint},
                                     {"endLine", End.Line},
                                     {"endColumn", End.CodePoint},
                                     {"byteOffset", Edit.getOffset()},
                                     {"byteLength", Edit.getLength()}}},
      {"insertedContent",
       json::Object{{"text", jsonText(Edit.getReplacementText())}}}};
}

json::Object SarifWriter::result(const CheckResult &Listed) {
  const Diagnostic &Found = Listed.Found;
  json::Object Object{{"ruleId", Found.DiagnosticName},
                      {"level", levelOf(Found, "note")},
                      {"message", sarifMessage(Found.Message.Message)}};
  if (!Found.Message.FilePath.empty())
    Object["locations"] = json::Array{location(Found.Message)};

  json::Array Related, Changes;
  for (const DiagnosticMessage &Note : Found.Notes) {
    json::Object Place = location(Note);
    Place["id"] = Related.size();
    Place["message"] = sarifMessage(Note.Message);
    Related.push_back(std::move(Place));
  }
  Object["relatedLocations"] = std::move(Related);
  for (const auto &[Path, Edits] : editsOf(Found)) {
    json::Array Replacements;
    for (const Replacement &Edit : Edits)
      Replacements.push_back(replacement(Path, Edit));
    Changes.push_back(json::Object{{"artifactLocation", artifact(Path)},
                                   {"replacements", std::move(Replacements)}});
  }
  if (!Changes.empty())
    Object["fixes"] =
        json::Array{json::Object{{"artifactChanges", std::move(Changes)}}};
  if (Listed.Spent)
    Object["properties"] = json::Object{{"cost", toJSON(*Listed.Spent)}};
  return Object;
}

json::Object SarifWriter::invocation(ArrayRef<UnitFailure> Failures) const {
  json::Array Notifications;
  for (const auto &[File, Cause] : Failures) {
    json::Object Place{{"physicalLocation",
                        json::Object{{"artifactLocation", artifact(File)}}}};
    Notifications.push_back(
        json::Object{{"level", "error"},
                     {"message", sarifMessage("cannot analyse it: " + Cause)},
                     {"locations", json::Array{std::move(Place)}}});
  }
  return json::Object{{"executionSuccessful", Failures.empty()},
                      {"toolExecutionNotifications", std::move(Notifications)}};
}

json::Object SarifWriter::run(const CheckResults &All) {
  json::Array Listed, Rules;
  std::set<StringRef> Names;
  for (const CheckResult &Next :
       concat<const CheckResult>(All.Findings, All.Remarks)) {
    Listed.push_back(result(Next));
    if (Names.insert(Next.Found.DiagnosticName).second)
      Rules.push_back(json::Object{{"id", Next.Found.DiagnosticName}});
  }
  json::Object Driver{{"name", "gsohc"},
                      {"version", GSOHC_VERSION},
                      {"rules", std::move(Rules)}};
  const std::string RootUri =
      "file://" + encodePath(StringRef(Root).rtrim('/')) + "/";
  return json::Object{
      {"tool", json::Object{{"driver", std::move(Driver)}}},
      {"originalUriBaseIds",
       json::Object{{RootName, json::Object{{"uri", RootUri}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"invocations", json::Array{invocation(All.Failures)}},
      {"results", std::move(Listed)}};
}

void printSarif(const CheckResults &All, raw_ostream &Out) {
  Out << formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/"
                      "os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{SarifWriter().run(All)}}}));
}

} // namespace gsohc
