//===- Baseline.cpp - The findings that a project has accepted ------------===//

#include "tools/gsohc/output/Baseline.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/profile/Profile.h"
#include "tools/gsohc/support/Document.h"
#include "tools/gsohc/support/Leftovers.h"
#include "tools/gsohc/support/OutputFile.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

static constexpr DocumentKind Kind = {"gsohc-baseline", 1,
                                      "gsohc check --write-baseline"};

namespace {
/// The parts of a landmark, besides its check.
enum Part { File = 1, Function = 2, Code = 4, Before = 8, After = 16 };
} // namespace

static constexpr std::pair<StringLiteral, std::string Landmark::*> Fields[] = {
    {"file", &Landmark::File},     {"function", &Landmark::Function},
    {"check", &Landmark::Check},   {"code", &Landmark::Code},
    {"before", &Landmark::Before}, {"after", &Landmark::After}};

/// What may differ between an entry and its finding, from the surest match on.
/// So of two like statements, the one with the old neighbours is excused.
static constexpr unsigned Differences[] = {0,
                                           Before,
                                           After,
                                           Function,
                                           File,
                                           Code,
                                           Before | After,
                                           Function | Before,
                                           Function | After,
                                           File | Before,
                                           File | After,
                                           File | Before | After,
                                           File | Function};

static Landmark without(unsigned Parts, Landmark Place) {
  for (const auto &[Which, Text] :
       {std::pair(File, &Place.File), std::pair(Function, &Place.Function),
        std::pair(Code, &Place.Code), std::pair(Before, &Place.Before),
        std::pair(After, &Place.After)})
    if (Parts & Which)
      Text->clear();
  return Place;
}

Baseline::Baseline(StringRef Path) : Path(realPath(Path)) {}

bool fromJSON(const json::Value &Value, Landmark &Entry, json::Path Where) {
  json::ObjectMapper Object(Value, Where);
  return Object && all_of(Fields, [&](const auto &Field) {
           return Object.map(Field.first, Entry.*Field.second);
         });
}

Expected<Baseline> Baseline::read(StringRef Path) {
  Expected<json::Value> Document = readDocument(Path, Kind);
  if (!Document)
    return createFileError(Path, Document.takeError());
  Baseline Result(Path);
  json::Path::Root Root("baseline");
  if (!json::ObjectMapper(*Document, Root).map("findings", Result.Entries))
    return createFileError(Path, Root.getError());
  for (Landmark &Entry : Result.Entries)
    if (!Entry.File.empty())
      Entry.File = realPath(Entry.File, sys::path::parent_path(Result.Path));
  return Result;
}

Expected<Baseline> Baseline::readToReplace(StringRef Path) {
  if (Error Failure = checkWritable(Path))
    return Failure;
  const std::string Text =
      sys::fs::is_regular_file(Path) ? readIfPresent(Path) : "";
  if (StringRef(Text).trim().empty())
    return Baseline(Path);
  if (!StringRef(Text).contains(("\"" + Kind.Format + "\"").str()))
    return createStringError("'" + Path +
                             "' is no baseline, and is left as it is");
  Expected<Baseline> Old = read(Path);
  // What a merge has damaged is mended by writing it again.
  if (Old || expectedToOptional(json::parse(StringRef(Text).ltrim("\uFEFF"))))
    return Old;
  consumeError(Old.takeError());
  return Baseline(Path);
}

void Baseline::excuse(std::vector<Diagnostic> &Findings, StringRef Top) {
  std::vector<std::pair<Landmark, Diagnostic>> Left;
  for (Diagnostic &Found : Findings) {
    Landmark Place = Places.of(Found);
    Left.emplace_back(std::move(Place), std::move(Found));
  }
  // An entry that is still at home does not excuse a copy of its code.
  auto MayHaveMoved = [&](const Landmark &Entry) {
    return !isWithin(Entry.File, Top) ||
           !Places.hasFunction(Entry.File, Entry.Function);
  };
  for (const unsigned Parts : Differences) {
    if (Left.empty())
      break;
    std::multimap<Landmark, Landmark> Offered;
    for (Landmark &Entry : std::exchange(Entries, {}))
      if (!(Parts & (File | Function)) || MayHaveMoved(Entry))
        Offered.emplace(without(Parts, Entry), Entry);
      else
        Entries.push_back(std::move(Entry));
    for (auto &Next : std::exchange(Left, {}))
      if (const auto Match = Offered.find(without(Parts, Next.first));
          Match != Offered.end())
        Offered.erase(Match);
      else
        Left.push_back(std::move(Next));
    append_range(Entries, make_second_range(Offered));
  }
  Findings.clear();
  append_range(Findings, make_second_range(Left));
}

Error Baseline::write(std::vector<Diagnostic> Findings, StringRef Top,
                      function_ref<bool(const Landmark &)> WasChecked) {
  std::vector<Landmark> All;
  All.reserve(Findings.size());
  for (const Diagnostic &Found : Findings)
    All.push_back(Places.of(Found));
  excuse(Findings, Top);
  copy_if(Entries, std::back_inserter(All), [&](const Landmark &Entry) {
    return (Entry.File.empty() || sys::fs::exists(Entry.File)) &&
           !WasChecked(Entry);
  });
  for (Landmark &Entry : All)
    if (!Entry.File.empty())
      Entry.File =
          jsonText(relativePath(Entry.File, sys::path::parent_path(Path)));
  sort(All);

  // An entry is a line, for the sake of diffs and merges.
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "{\n  \"format\": \"" << Kind.Format
      << "\",\n  \"version\": " << Kind.Version << ",\n  \"findings\": [";
  for (const Landmark &Entry : All) {
    Out << (&Entry == All.data() ? "\n    " : ",\n    ");
    json::OStream Line(Out);
    Line.object([&] {
      for (const auto &[Name, Member] : Fields)
        Line.attribute(Name, Entry.*Member);
    });
  }
  Out << "\n  ]\n}\n";
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return writeOutput(Path, [&](raw_ostream &Device) { Device << Text; });
  removeLeftovers({Path});
  return writeFile(Path, Text);
}

} // namespace gsohc
