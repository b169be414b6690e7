//===- CollectFixes.cpp - The fixes that are worth a trial ----------------===//

#include "analysis/index/Paths.h"
#include "tools/gsohc/commands/CheckedProject.h"
#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/trial/Candidates.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

/// The options that turn on a fix for speed.
static std::vector<std::string> listOptIns(const Vocabulary &Known) {
  std::vector<std::string> Names;
  for (const std::string &Name : make_first_range(Known.Options))
    if (const auto [Check, Option] = StringRef(Name).split('.');
        isAboutCalls(Check) && (Option == "Fix" || Option == "OverlapTimers"))
      Names.push_back(Name);
  return Names;
}

static bool isSame(const Edit &A, const Edit &B) {
  return std::tie(A.Where, A.Length, A.Text) ==
         std::tie(B.Where, B.Length, B.Text);
}

static void addPlan(CheckedProject &Done, Candidates &All) {
  std::vector<CheckResult> &Findings = Done.All.Findings;
  if (!Done.All.IsRanked)
    sortByLoopDepth(Findings);
  SourceFiles Files;
  Group Plan;
  std::vector<Edit> Taken;
  for (const CheckResult &Next : Findings) {
    const Diagnostic &Found = Next.Found;
    const DiagnosticMessage &At = Found.Message;
    if (At.Fix.empty() || !isAboutCalls(Found.DiagnosticName))
      continue;
    const Candidate Fix{formatv("{0}:{1} [{2}]",
                                relativePath(At.FilePath, realPath(".")),
                                Files.position(At.FilePath, At.FileOffset).Line,
                                Found.DiagnosticName),
                        editsOf(Found)};
    if (std::find_first_of(Taken.begin(), Taken.end(), Fix.Edits.begin(),
                           Fix.Edits.end(), overlap) != Taken.end()) {
      warn(Fix.Title + " overlaps another fix, and is left for the next run");
      continue;
    }
    append_range(Taken, Fix.Edits);
    const auto Known = find_if(All.Fixes, [&](const Candidate &Other) {
      return std::equal(Fix.Edits.begin(), Fix.Edits.end(), Other.Edits.begin(),
                        Other.Edits.end(), isSame);
    });
    Plan.push_back(Known - All.Fixes.begin());
    if (Known == All.Fixes.end())
      All.Fixes.push_back(Fix);
  }
  sort(Plan);
  auto Includes = [](const Group &Whole, const Group &Part) {
    return std::includes(Whole.begin(), Whole.end(), Part.begin(), Part.end());
  };
  erase_if(All.Plans,
           [&](const Group &Other) { return Includes(Plan, Other); });
  if (!Plan.empty() && none_of(All.Plans, [&](const Group &Other) {
        return Includes(Other, Plan);
      }))
    All.Plans.push_back(Plan);
}

static void addInputs(const IndexedProject &Work, Candidates &All) {
  std::set<std::string> Paths = Work.ownFiles(), Edited;
  for (const Candidate &Fix : All.Fixes)
    for (const Edit &Change : Fix.Edits)
      Edited.insert(*Paths.insert(Change.Where.Path).first);
  for (const std::string &Path : Paths)
    if (const auto Hash = Work.Latest.Inputs.find(Path);
        Hash != Work.Latest.Inputs.end())
      All.Inputs.insert(*Hash);
  for (const IndexEntry &Entry : Work.Entries)
    if (Entry.Facts &&
        any_of(drop_begin(Entry.Facts->Files), [&](const SourceFile &File) {
          return Edited.contains(File.Path);
        }))
      All.Includers.insert(Entry.Facts->Files[Unit::MainFile].Path);
}

Expected<Candidates> collectFixes(const Request &Asked) {
  Candidates All;
  // An opt-in fix may take the place of default ones, so both plans are made.
  Request Variant = Asked;
  for (const bool HasOptIns : {false, true}) {
    Expected<CheckedProject> Done = CheckedProject::run(Variant);
    if (!Done)
      return Done.takeError();
    if (!HasOptIns && Done->Work.reportFailures(errs()))
      return createStringError("nothing was tried; mend the files that do not "
                               "parse, or leave them out with --exclude");
    addPlan(*Done, All);
    addInputs(Done->Work, All);
    append_range(Variant.Switches, listOptIns(Done->Work.Settings.names()));
  }
  return All;
}

} // namespace gsohc
