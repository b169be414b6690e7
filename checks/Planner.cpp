//===- Planner.cpp - Running the planners ---------------------------------===//

#include "checks/Planner.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

Schedule::Schedule() {
#define CHECK(Id, Name, Input, Subject) ADD_##Input(Id, Name)
#define ADD_FACTS(Id, Name) add("cuda-" Name, describe##Id());
#define ADD_AST(Id, Name)
#include "checks/Checks.def"
}

void Schedule::add(StringRef Check, const CheckPlan &Plan) {
  for (const Planner &Added : Plan.Planners)
    Steps.emplace(partition_point(Steps,
                                  [&](const auto &Step) {
                                    return Step.second.When <= Added.When;
                                  }),
                  Check, Added);
  for (const StringRef Option : Plan.Switches)
    Switches.push_back((Check + "." + Option).str());
  if (Plan.Least)
    Thresholds[Check] = *Plan.Least;
}

std::optional<Threshold> thresholdOf(StringRef Check) {
  const Schedule All;
  const auto It = All.Thresholds.find(Check);
  return It == All.Thresholds.end() ? std::nullopt : std::optional(It->second);
}

static void runOn(FixPlanner &Fixes, Planner::OfProgram Plan) { Plan(Fixes); }

static void runOn(FixPlanner &Fixes, Planner::OfFunction Plan) {
  for (const SourceFunction *Body : Fixes.bodies())
    if (!Body->isFrozen())
      Plan(Fixes, *Body);
}

static void runOn(FixPlanner &Fixes, Planner::OfRoot Plan) {
  for (RootAnalysis &Root : Fixes.roots())
    if (Root.Pending.isComplete())
      Plan(Fixes, Root);
}

void Schedule::run(unsigned Position, FixPlanner &Fixes) const {
  const auto &[Check, Next] = Steps[Position];
  const TimeTraceScope Scope("Plan", Check);
  Fixes.beginPlanner(Check, Position);
  std::visit([&](auto Plan) { runOn(Fixes, Plan); }, Next.Plan);
  Fixes.freezeRestreamed();
}

} // namespace gsohc
