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

static void run(Workspace &W, Planner::OfFunction Plan) {
  for (const Body *B : W.bodies())
    if (B->Frozen.empty())
      Plan(W, *B);
}

static void run(Workspace &W, Planner::OfRoot Plan) {
  for (Context &Ctx : W.contexts())
    if (Ctx.P.isComplete())
      Plan(W, Ctx);
}

static void plan(Workspace &W) {
  std::multimap<Phase, std::pair<StringRef, Planner>> Schedule;
  for (const auto &[Check, Plan] : describeChecks())
    for (const Planner &Next : Plan.Planners)
      Schedule.emplace(Next.When, std::pair(Check, Next));
  for (const auto &[Check, Next] : make_second_range(Schedule)) {
    W.beginCheck(Check);
    std::visit([&](auto Plan) { run(W, Plan); }, Next.Plan);
    W.freezeRestreamed();
  }
}

static void analyzeView(ArrayRef<Unit> Units, View Seen,
                        SourceReader ReadSource, std::vector<Report> &Reports) {
  const Program Linked(Units, Seen);
  if (none_of(Linked.definitions(),
              [](const Definition &D) { return D.UsesDevice; }))
    return;
  Workspace W(Linked, ReadSource, Reports);
  plan(W);
  W.reportRefusals();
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
