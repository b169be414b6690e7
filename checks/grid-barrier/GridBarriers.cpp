//===- GridBarriers.cpp - The findings about barriers between blocks ------===//

#include "checks/grid-barrier/GridBarriers.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "checks/grid-barrier/BarrierFix.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// What one barrier in the text lacks, over all of its uses.
struct Repair {
  struct Part {
    bool IsFormal = true;
    bool IsFixable = true;
    SmallVector<BarrierText, 1> Insertions;
  };
  using Parts = std::map<std::pair<Gap::Side, Event::Form>, Part>;

  SourceLocation Wait;
  Parts Missing;
};

class Reporter {
public:
  explicit Reporter(const UserCode &Code);
  std::vector<Finding> run();

private:
  void examine(const Barriers &Found, const Barrier &B);
  void reportRepair(SourceLocation Arrival, Repair &Needed);
  void reportGaps(SourceLocation Where, SourceLocation Wait,
                  const Repair::Parts &Missing);
  void examineLaunch(const CallExpr &Call);
  Finding findingAt(SourceLocation Where, const Twine &Message) const;

  const UserCode &Code;
  std::vector<KernelEvents> Traces;
  MapVector<SourceLocation, Repair> Repairs;
  /// For each kernel, an event at which it waits for the whole grid.
  DenseMap<const FunctionDecl *, const Event *> Meetings;
  std::vector<Finding> Findings;
};

} // namespace

Reporter::Reporter(const UserCode &Code) : Code(Code) {
  for (const FunctionDecl *Function : Code.functions())
    if (Function->hasAttr<CUDAGlobalAttr>() ||
        (!runsOnHost(*Function) && !Function->isUsed()))
      Traces.push_back(traceDeviceCode(Code, *Function));
}

Finding Reporter::findingAt(SourceLocation Where, const Twine &Message) const {
  return {.Where = Code.locate(Where),
          .Message = Message.str(),
          .Notes = {{Code.locate(Where),
                     "prefer cooperative groups: 'this_grid().sync()' in a "
                     "kernel started by 'cudaLaunchCooperativeKernel'"}}};
}

void Reporter::examine(const Barriers &Found, const Barrier &B) {
  Repair &Needed = Repairs[Code.SM.getFileLoc(B.Arrival->Where)];
  Needed.Wait = B.Wait->Spin->Code->getBeginLoc();
  for (const Gap &Missing : Found.gapsOf(B)) {
    Repair::Part &Part = Needed.Missing[{Missing.Place, Missing.Needed}];
    Part.IsFormal &= Missing.IsFormal;
    const std::optional<BarrierText> Added =
        closeGap(Code, Found, Missing, Traces);
    Part.IsFixable &= Added.has_value();
    if (Added)
      Part.Insertions.push_back(*Added);
  }
}

void Reporter::reportGaps(SourceLocation Where, SourceLocation Wait,
                          const Repair::Parts &Missing) {
  static constexpr StringRef Places[] = {
      "before the arrival", "before the release", "after the spin"};
  SmallVector<std::string> Phrases;
  SmallVector<BarrierText> Insertions;
  bool IsFixable = true;
  for (const auto &[What, Part] : Missing) {
    if (!Part.IsFormal)
      Phrases.push_back(
          ((What.second == Event::Fence ? "a fence " : "a block barrier ") +
           Places[What.first])
              .str());
    IsFixable &= Part.IsFixable || Part.IsFormal;
    for (const BarrierText &Added : Part.Insertions)
      if (!is_contained(Insertions, Added))
        Insertions.push_back(Added);
  }
  if (Phrases.empty())
    return;
  const std::string Last = Phrases.pop_back_val();
  Finding Found =
      findingAt(Where, "this grid barrier lacks " + join(Phrases, ", ") +
                           (Phrases.empty() ? "" : " and ") + Last +
                           ", so a block can pass it and see stale data");
  if (Where != Wait)
    Found.Notes.insert(Found.Notes.begin(),
                       {Code.locate(Wait), "the blocks spin here"});
  if (IsFixable)
    Found.Edits = toEdits(Code, Insertions);
  addOnce(Findings, std::move(Found));
}

/// A block barrier that cannot be added need not hold back the fences.
void Reporter::reportRepair(SourceLocation Arrival, Repair &Needed) {
  Repair::Parts Fixable, Stuck;
  for (const auto &Entry : Needed.Missing)
    (Entry.second.IsFixable || Entry.first.second == Event::Fence ? Fixable
                                                                  : Stuck)
        .insert(Entry);
  if (Arrival == Code.SM.getFileLoc(Needed.Wait) ||
      all_of(make_second_range(Fixable), std::mem_fn(&Repair::Part::IsFormal)))
    return reportGaps(Arrival, Needed.Wait, Needed.Missing);
  reportGaps(Arrival, Needed.Wait, Fixable);
  reportGaps(Needed.Wait, Needed.Wait, Stuck);
}

void Reporter::examineLaunch(const CallExpr &Call) {
  const FunctionDecl *Kernel = nullptr;
  const Expr *Grid = nullptr;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    Kernel = Launch->getDirectCallee();
    Grid = Launch->getConfig()->getArg(0);
  } else if (const Api *Row = Code.api(Call.getDirectCallee());
             Row && Row->Kind == OperationKind::Launch &&
             Row->InGrid != GridRole::CooperativeLaunch &&
             Call.getNumArgs() > 1) {
    forEach<DeclRefExpr>(Call.getArg(0), [&](const DeclRefExpr &Name) {
      Kernel = Name.getDecl()->getAsFunction();
    });
    Grid = Call.getArg(1);
  }
  const Event *Meeting =
      Kernel ? Meetings.lookup(Kernel->getCanonicalDecl()) : nullptr;
  if (!Meeting)
    return;
  const bool IsCooperative = Meeting->Kind == Event::GridBarrier;
  if (!IsCooperative && knownVolumeOf(*Grid, Code.AST) == 1)
    return;
  const std::string Name = Kernel->getNameAsString();
  addOnce(
      Findings,
      {.Where = Code.locate(Call.getBeginLoc()),
       .Message = (IsCooperative
                       ? "'" + Name +
                             "' synchronizes its grid, which aborts after "
                             "this kind of launch"
                       : "this launch does not guarantee that all blocks of '" +
                             Name + "' are resident, so its barrier can hang") +
                  "; use 'cudaLaunchCooperativeKernel'",
       .Notes = {{Code.locate(Meeting->Where),
                  "the blocks wait for each other here"}}});
}

std::vector<Finding> Reporter::run() {
  std::vector<Finding> Others;
  for (const KernelEvents &Traced : Traces) {
    const FunctionDecl *Kernel = Traced.Root->getCanonicalDecl();
    const Barriers Found(Traced, Code.AST);
    for (const Barrier &B : Found.all()) {
      Meetings.try_emplace(Kernel, B.Wait);
      examine(Found, B);
      for (const Event *Poll : {B.Gather, B.Wait})
        if (Poll && !Poll->IsStrong)
          Others.push_back(findingAt(
              Poll->Where, "this grid barrier's poll is neither atomic nor "
                           "volatile, so it may never see the others arrive"));
      for (const Event *Reset : Found.racingResetsOf(B))
        Others.push_back(findingAt(
            Reset->Where,
            "this reset of a grid barrier's counter races with the blocks that "
            "use it; let the count grow, and raise the goal instead"));
    }
    // Under a condition, the kernel may know how it was launched.
    for (const Event &E : Traced.Events)
      if (E.Kind == Event::GridBarrier &&
          none_of(regionsAround(E.Within),
                  [](const Region *R) { return R->Shape == Region::Branch; }))
        Meetings.try_emplace(Kernel, &E);
  }
  for (auto &[Arrival, Needed] : Repairs)
    reportRepair(Arrival, Needed);
  for (Finding &Other : Others)
    addOnce(Findings, std::move(Other));
  if (!Meetings.empty())
    for (const FunctionDecl *Function : Code.functions())
      forEach<CallExpr>(Function->getBody(),
                        [&](const CallExpr &Call) { examineLaunch(Call); });
  return std::move(Findings);
}

std::vector<Finding> findGridBarrierFaults(const UserCode &Code) {
  return Reporter(Code).run();
}

} // namespace gsohc
