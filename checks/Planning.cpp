//===- Planning.cpp - From facts to reports -------------------------------===//

#include "checks/Planning.h"
#include "checks/Doubts.h"
#include "checks/Planner.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace gsohc {

std::vector<std::string> listSwitches() { return Schedule().Switches; }

static void plan(const Program &Linked, SourceReader ReadSource, TaskRunner Run,
                 std::vector<Report> &Reports, Leftovers &Left) {
  if (none_of(Linked.definitions(),
              [](const Definition &D) { return D.UsesDevice; }))
    return;
  FixPlanner Fixes(Linked, ReadSource, Reports, Run);
  const Schedule Planners;
  for (const unsigned Position : seq(Planners.size()))
    Planners.run(Position, Fixes);
  collectRefusals(Fixes, Left.Refused);
  set_union(Left.OversizedRoots, Fixes.oversizedRoots());
}

std::vector<Report> analyze(MutableArrayRef<Unit> Units, Extent Seen,
                            SourceReader ReadSource, TaskRunner Run) {
  StringMap<StringRef> Texts;
  auto ReadOnce = [&](const SourceFile &File) {
    const auto [It, IsNew] = Texts.try_emplace(File.Path);
    if (IsNew)
      It->second = ReadSource(File);
    return It->second;
  };
  std::vector<Report> Reports(Units.size());
  Leftovers Left;
  if (Seen != Extent::Partial) {
    plan({Units, Seen == Extent::Library ? View::Library : View::WholeProgram},
         ReadOnce, Run, Reports, Left);
  } else {
    plan({Units, View::MainFiles}, ReadOnce, Run, Reports, Left);
    plan({Units, View::Headers}, ReadOnce, Run, Reports, Left);
  }
  addDoubtedFindings(
      Units, Seen == Extent::WholeProgram ? View::WholeProgram : View::InSight,
      ReadOnce, Run, Left, Reports);
  reportRefusals(Left.Refused, Reports);
  for (auto [Facts, Conclusions] : zip_equal(Units, Reports))
    for (const auto [File, Offset] : Facts.Unparsed)
      Conclusions.Limits.push_back(
          {{Facts.Files[File].Path, Offset},
           "this function is not analyzed, as Clang rejects code in it"});
  return Reports;
}

} // namespace gsohc
