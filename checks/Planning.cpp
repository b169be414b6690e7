//===- Planning.cpp - From facts to reports -------------------------------===//

#include "checks/Planning.h"
#include "checks/Planner.h"

using namespace llvm;

namespace gsohc {

static std::vector<std::pair<StringRef, CheckPlan>> describeChecks() {
  return {
#define CHECK(Id, Name, Input, Subject) DESCRIBE_##Input(Id, Name)
#define DESCRIBE_FACTS(Id, Name) {"cuda-" Name, describe##Id()},
#define DESCRIBE_AST(Id, Name)
#include "checks/Checks.def"
  };
}

std::vector<std::string> listSwitches() {
  std::vector<std::string> Switches;
  for (const auto &[Check, Plan] : describeChecks())
    for (const StringRef Option : Plan.Switches)
      Switches.push_back((Check + "." + Option).str());
  return Switches;
}

static void run(FixPlanner &Fixes, Planner::OfFunction Plan) {
  for (const SourceFunction *Body : Fixes.bodies())
    if (Body->Frozen.empty())
      Plan(Fixes, *Body);
}

static void run(FixPlanner &Fixes, Planner::OfRoot Plan) {
  for (RootAnalysis &Root : Fixes.roots())
    if (Root.Pending.isComplete())
      Plan(Fixes, Root);
}

static void plan(FixPlanner &Fixes) {
  std::multimap<Phase, std::pair<StringRef, Planner>> Schedule;
  for (const auto &[Check, Plan] : describeChecks())
    for (const Planner &Next : Plan.Planners)
      Schedule.emplace(Next.When, std::pair(Check, Next));
  for (const auto &[Check, Next] : make_second_range(Schedule)) {
    Fixes.beginCheck(Check);
    std::visit([&](auto Plan) { run(Fixes, Plan); }, Next.Plan);
    Fixes.freezeRestreamed();
  }
}

static void analyzeView(ArrayRef<Unit> Units, View Seen,
                        SourceReader ReadSource, std::vector<Report> &Reports) {
  const Program Linked(Units, Seen);
  if (none_of(Linked.definitions(),
              [](const Definition &D) { return D.UsesDevice; }))
    return;
  FixPlanner Fixes(Linked, ReadSource, Reports);
  plan(Fixes);
  Fixes.reportRefusals();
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
  if (Seen == Extent::WholeProgram) {
    analyzeView(Units, View::WholeProgram, ReadOnce, Reports);
  } else {
    analyzeView(Units, View::MainFiles, ReadOnce, Reports);
    analyzeView(Units, View::Headers, ReadOnce, Reports);
  }
  return Reports;
}

} // namespace gsohc
