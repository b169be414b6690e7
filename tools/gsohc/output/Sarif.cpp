//===- Sarif.cpp - Findings as SARIF 2.1.0 --------------------------------===//

#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/output/CheckPages.h"
#include "tools/gsohc/output/Landmarks.h"
#include "tools/gsohc/output/Results.h"
#include "tools/gsohc/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Clang's own writer has neither fixes nor related locations with messages.
class SarifWriter {
public:
  explicit SarifWriter(StringRef Manual) : Manual(Manual) {}
  json::Object run(const CheckResults &All);

private:
  json::Object artifact(StringRef Path) const;
  json::Object location(const DiagnosticMessage &Message);
  json::Object region(StringRef Path, size_t Begin, size_t End);
  json::Object replacement(const Edit &Change);
  std::string digestOf(const Diagnostic &Found);
  json::Object rule(StringRef Check) const;
  json::Object result(const CheckResult &Listed);
  json::Object invocation(ArrayRef<UnitFailure> Failures) const;

  static constexpr StringLiteral RootName = "SRCROOT";
  const std::string Root = realPath(".");
  StringRef Manual;
  SourceFiles Files;
  Landmarks Places;
  /// The offsets of the findings that have the same landmark but for their
  /// neighbours.
  std::map<std::string, std::set<unsigned>> Alike;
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

/// A single brace would start a placeholder, and brackets may make a link.
static std::string escape(StringRef Text, bool IsInLink = false) {
  const bool EscapesBrackets = IsInLink || Text.contains("](");
  std::string Escaped;
  for (const char C : jsonText(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    if (EscapesBrackets && StringRef("[]\\").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

static json::Object sarifMessage(StringRef Text) {
  return json::Object{{"text", escape(Text)}};
}

/// Viewers show only the related locations that the message links.
static json::Object linkedMessage(const Diagnostic &Found) {
  std::string Text = escape(Found.Message.Message);
  for (const auto &[Id, Note] : enumerate(Found.Notes))
    Text +=
        formatv("\n[{0}]({1})", escape(Note.Message, /*IsInLink=*/true), Id);
  return json::Object{{"text", Text}};
}

json::Object SarifWriter::artifact(StringRef Path) const {
  if (!isWithin(Path, Root))
    return json::Object{{"uri", "file://" + encodePath(Path)}};
  return json::Object{{"uri", encodePath(relativePath(Path, Root))},
                      {"uriBaseId", RootName}};
}

json::Object SarifWriter::region(StringRef Path, size_t Begin, size_t End) {
  const TextPosition First = Files.position(Path, Begin);
  const TextPosition Last = Files.position(Path, End);
  return json::Object{{"startLine", First.Line},
                      {"startColumn", First.CodePoint},
                      {"endLine", Last.Line},
                      {"endColumn", Last.CodePoint}};
}

json::Object SarifWriter::location(const DiagnosticMessage &Message) {
  const StringRef Path = Message.FilePath;
  if (Path.empty())
    return {};
  const size_t Begin = Message.FileOffset;
  return json::Object{
      {"physicalLocation",
       json::Object{
           {"artifactLocation", artifact(Path)},
           {"region", region(Path, Begin, Files.endOfCode(Path, Begin))}}}};
}

json::Object SarifWriter::replacement(const Edit &Change) {
  const auto &[Path, Offset] = Change.Where;
  json::Object Deleted = region(Path, Offset, Offset + Change.Length);
  Deleted["byteOffset"] = Offset;
  Deleted["byteLength"] = Change.Length;
  return json::Object{
      {"deletedRegion", std::move(Deleted)},
      {"insertedContent", json::Object{{"text", jsonText(Change.Text)}}}};
}

std::string SarifWriter::digestOf(const Diagnostic &Found) {
  const Landmark Place = Places.of(Found);
  return digest({relativePath(Place.File, Root), Place.Function, Place.Check,
                 Place.Code});
}

json::Object SarifWriter::rule(StringRef Check) const {
  json::Object Rule{{"id", Check}};
  const CheckPage Page = pageOf(Check);
  if (Page.Text.empty()) {
    const auto [Group, Name] = Check.split('-');
    if (Group != "clang" && Group != "cuda")
      Rule["helpUri"] = formatv("https://clang.llvm.org/extra/clang-tidy/"
                                "checks/{0}/{1}.html",
                                Group, Name)
                            .str();
    return Rule;
  }
  Rule["shortDescription"] = sarifMessage(Page.Summary);
  Rule["fullDescription"] = sarifMessage(Page.Summary);
  Rule["help"] =
      json::Object{{"text", escape(Page.Summary)}, {"markdown", Page.Text}};
  const StringRef Published = StringRef(GSOHC_MANUAL_URL).rtrim('/');
  Rule["helpUri"] =
      (Published.empty() ? "file://" + encodePath(Manual) : Published.str()) +
      "/" + Page.File;
  return Rule;
}

json::Object SarifWriter::result(const CheckResult &Listed) {
  const Diagnostic &Found = Listed.Found;
  const std::string Digest = digestOf(Found);
  const std::set<unsigned> &Offsets = Alike[Digest];
  const size_t Ordinal = std::distance(
      Offsets.begin(), Offsets.upper_bound(Found.Message.FileOffset));
  json::Object Object{
      {"ruleId", Found.DiagnosticName},
      {"level", Listed.level() == "remark" ? "note" : Listed.level()},
      {"message", linkedMessage(Found)},
      {"partialFingerprints",
       json::Object{{"gsohcStatement/v1", Digest + ":" + utostr(Ordinal)}}}};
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
  std::map<std::string, json::Array> ByFile;
  for (const Edit &Change : editsOf(Found))
    ByFile[Change.Where.Path].push_back(replacement(Change));
  for (auto &[Path, Replacements] : ByFile)
    Changes.push_back(json::Object{{"artifactLocation", artifact(Path)},
                                   {"replacements", std::move(Replacements)}});
  if (!Changes.empty())
    Object["fixes"] =
        json::Array{json::Object{{"artifactChanges", std::move(Changes)}}};
  if (Listed.Spent) {
    json::Object Measured{{"cost", toJSON(*Listed.Spent)}};
    if (Listed.Gain)
      Measured["gain_ns"] = *Listed.Gain;
    Object["properties"] = std::move(Measured);
  }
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
  auto Results = concat<const CheckResult>(All.Findings, All.Remarks);
  for (const CheckResult &Next : Results)
    Alike[digestOf(Next.Found)].insert(Next.Found.Message.FileOffset);
  json::Array Listed, Rules;
  std::map<StringRef, size_t> Indices;
  for (const CheckResult &Next : Results) {
    const StringRef Check = Next.Found.DiagnosticName;
    const auto [Index, IsNew] = Indices.try_emplace(Check, Rules.size());
    if (IsNew)
      Rules.push_back(rule(Check));
    json::Object Result = result(Next);
    Result["ruleIndex"] = Index->second;
    Listed.push_back(std::move(Result));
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

void printSarif(const CheckResults &All, StringRef Manual, raw_ostream &Out) {
  Out << formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/"
                      "os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{SarifWriter(Manual).run(All)}}}));
}

} // namespace gsohc
