//===- Candidates.cpp - The fixes to try ----------------------------------===//

#include "tools/gsohc/trial/Candidates.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/profile/Profile.h"
#include "tools/gsohc/support/Document.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

static constexpr DocumentKind Kind = {"gsohc-fixes", 1, "gsohc try --export"};

static std::string portable(StringRef Path) {
  return jsonText(relativePath(Path, realPath(".")));
}

json::Value toJSON(const Edit &Change) {
  return json::Object{{"file", portable(Change.Where.Path)},
                      {"offset", Change.Where.Offset},
                      {"length", Change.Length},
                      {"text", jsonText(Change.Text)}};
}

json::Value toJSON(const Candidate &Fix) {
  return json::Object{{"title", jsonText(Fix.Title)}, {"edits", Fix.Edits}};
}

void Candidates::write(raw_ostream &Out) const {
  json::Object Hashes;
  for (const auto &[Path, Hash] : Inputs)
    Hashes[portable(Path)] = utohexstr(Hash);
  Out << formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"format", Kind.Format},
          {"version", Kind.Version},
          {"fixes", Fixes},
          {"plans", Plans},
          {"inputs", std::move(Hashes)},
          {"includers", json::Array(map_range(Includers, portable))}}));
}

bool fromJSON(const json::Value &Value, Edit &Change, json::Path Where) {
  json::ObjectMapper Object(Value, Where);
  uint64_t Offset = 0, Length = 0;
  if (!Object || !Object.map("file", Change.Where.Path) ||
      !Object.map("offset", Offset) || !Object.map("length", Length) ||
      !Object.map("text", Change.Text))
    return false;
  Change.Where = {realPath(Change.Where.Path),
                  static_cast<uint32_t>(std::min<uint64_t>(Offset, INT_MAX))};
  Change.Length = std::min<uint64_t>(Length, INT_MAX);
  return true;
}

bool fromJSON(const json::Value &Value, Candidate &Fix, json::Path Where) {
  json::ObjectMapper Object(Value, Where);
  return Object && Object.map("title", Fix.Title) &&
         Object.map("edits", Fix.Edits);
}

Expected<Candidates> Candidates::read(StringRef Path) {
  Expected<json::Value> Document = readDocument(Path, Kind);
  if (!Document)
    return createFileError(Path, Document.takeError());
  Candidates Result;
  std::vector<std::vector<uint64_t>> Plans;
  std::map<std::string, std::string> Hashes;
  std::vector<std::string> Includers;
  json::Path::Root Root("fixes");
  json::ObjectMapper Object(*Document, Root);
  if (!Object.map("fixes", Result.Fixes) || !Object.map("plans", Plans) ||
      !Object.map("inputs", Hashes) || !Object.map("includers", Includers))
    return createFileError(Path, Root.getError());

  for (std::vector<uint64_t> &Plan : Plans) {
    sort(Plan);
    if (Plan.empty() || Plan.back() >= Result.Fixes.size())
      return createStringError("'" + Path + "': a plan names no fix");
    Result.Plans.emplace_back(Plan.begin(), Plan.end());
  }
  for (const auto &[File, Hash] : Hashes)
    if (StringRef(Hash).getAsInteger(16, Result.Inputs[realPath(File)]))
      return createStringError("'" + Path + "': the hash of '" + File +
                               "' is not a number");
  for (const std::string &File : Includers)
    Result.Includers.insert(realPath(File));
  return Result;
}

bool overlap(const Edit &A, const Edit &B) {
  return A.Where == B.Where || (A.Where.Path == B.Where.Path &&
                                A.Where.Offset < B.Where.Offset + B.Length &&
                                B.Where.Offset < A.Where.Offset + A.Length);
}

std::map<std::string, EditedFile>
Candidates::apply(const Group &Chosen,
                  std::map<std::string, EditedFile> Files) const {
  for (const unsigned Position : Chosen)
    for (const Edit &Change : Fixes[Position].Edits)
      Files[Change.Where.Path].Edits.push_back(Change);
  for (EditedFile &File : make_second_range(Files))
    sort(File.Edits,
         [](const Edit &A, const Edit &B) { return A.Where < B.Where; });
  return Files;
}

Expected<std::map<std::string, EditedFile>> Candidates::readFiles() const {
  // On another machine, a header from outside the project may be elsewhere.
  for (const auto &[Path, Hash] : Inputs)
    if (sys::fs::exists(Path) && hashFile(Path) != Hash)
      return changedFileError(Path);

  std::map<std::string, EditedFile> Files;
  for (const Candidate &Fix : Fixes)
    for (const Edit &Change : Fix.Edits) {
      const std::string &Path = Change.Where.Path;
      const auto [File, IsNew] = Files.try_emplace(Path);
      const auto Hash = Inputs.find(Path);
      if (IsNew && Hash != Inputs.end())
        if (Error Failure =
                readUnchanged(Path, Hash->second).moveInto(File->second.Before))
          return Failure;
      if (Hash == Inputs.end() ||
          Change.Where.Offset + Change.Length > File->second.Before.size())
        return createStringError("a fix does not fit '" + Path + "'");
    }
  for (const Group &Plan : Plans)
    for (const auto &[Path, File] : apply(Plan, {}))
      if (std::adjacent_find(File.Edits.begin(), File.Edits.end(), overlap) !=
          File.Edits.end())
        return createStringError("two fixes overlap in '" + Path + "'");
  return Files;
}

} // namespace gsohc
