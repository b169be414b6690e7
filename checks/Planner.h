//===- Planner.h - What a check on the facts consists of --------*- C++ -*-===//
///
/// \file
/// A check that reads the facts is a list of planners. Those of all checks run
/// in one order, whichever checks are on.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_PLANNER_H
#define GSOHC_CHECKS_PLANNER_H

#include "analysis/fix/FixPlanner.h"
#include "checks/Threshold.h"
#include <variant>

namespace gsohc {

/// Each planner proves its fix on the program with all earlier fixes applied.
/// That program waits least, so the proof holds for any subset of them.
enum class Phase {
  /// Nothing else is planned where work gets another stream.
  ChangeStreams,
  DeleteWaits,
  DeleteCopies,
  HoistCopies,
  HoistAllocations,
  SinkWaits,
  NarrowWaits,
  /// A move leaves its calls where they are in the graph, so no other proof
  /// follows it.
  MoveWaits,
  /// Warnings about what the fixes leave.
  Advise,
  /// Fixes that leave all work and waits as they are to the code around them.
  RewriteLoops,
  /// Fixes that add waits, or make a copy asynchronous.
  PinMemory,
  AddWaits
};

struct Planner {
  using OfFunction = void (*)(FixPlanner &, const SourceFunction &);
  using OfRoot = void (*)(FixPlanner &, RootAnalysis &);
  using OfProgram = void (*)(FixPlanner &);

  Phase When;
  std::variant<OfFunction, OfRoot, OfProgram> Plan;
};

struct CheckPlan {
  std::vector<Planner> Planners;
  /// The Boolean options that the planners ask FixPlanner::isOn() about. All
  /// are off by default.
  std::vector<llvm::StringRef> Switches;
  std::optional<Threshold> Least;
};

/// The planners of all checks, in the order in which they run.
class Schedule {
public:
  Schedule();

  unsigned size() const { return Steps.size(); }
  Phase phase(unsigned Position) const { return Steps[Position].second.When; }
  void run(unsigned Position, FixPlanner &Fixes) const;
  /// The switches of all checks, each as CHECK.OPTION.
  std::vector<std::string> Switches;
  /// By the name of their check.
  llvm::StringMap<Threshold> Thresholds;

private:
  void add(llvm::StringRef Check, const CheckPlan &Plan);

  std::vector<std::pair<llvm::StringRef, Planner>> Steps;
};

#define CHECK(Id, Name, Input, Subject) DECLARE_##Input(Id)
#define DECLARE_FACTS(Id) CheckPlan describe##Id();
#define DECLARE_AST(Id)
#include "checks/Checks.def"
#undef DECLARE_FACTS
#undef DECLARE_AST

} // namespace gsohc

#endif
