//===- Planning.cpp - From facts to reports -------------------------------===//

#include "checks/Planning.h"
#include "checks/Doubts.h"
#include "checks/Planner.h"

using namespace llvm;

namespace gsohc {

std::vector<std::string> listSwitches() { return Schedule().Switches; }

static void plan(const Program &Linked, SourceReader ReadSource,
                 std::vector<Report> &Reports, RefusedCalls &Refused) {
  if (none_of(Linked.definitions(),
              [](const Definition &D) { return D.UsesDevice; }))
    return;
  FixPlanner Fixes(Linked, ReadSource, Reports);
  const Schedule Planners;
  for (const unsigned Position : seq(Planners.size()))
    Planners.run(Position, Fixes);
  collectRefusals(Fixes, Refused);
}

std::vector<Report> analyze(ArrayRef<Unit> Units, Extent Seen,
                            SourceReader ReadSource) {
  StringMap<StringRef> Texts;
  auto ReadOnce = [&](const SourceFile &File) {
    const auto [It, IsNew] = Texts.try_emplace(File.Path);
    if (IsNew)
      It->second = ReadSource(File);
    return It->second;
  };
  std::vector<Report> Reports(Units.size());
  RefusedCalls Refused;
  if (Seen != Extent::Partial) {
    plan({Units, Seen == Extent::Library ? View::Library : View::WholeProgram},
         ReadOnce, Reports, Refused);
  } else {
    plan({Units, View::MainFiles}, ReadOnce, Reports, Refused);
    plan({Units, View::Headers}, ReadOnce, Reports, Refused);
  }
  addDoubtedFindings(
      Units, Seen == Extent::WholeProgram ? View::WholeProgram : View::InSight,
      ReadOnce, Refused, Reports);
  reportRefusals(Refused, Reports);
  return Reports;
}

} // namespace gsohc
