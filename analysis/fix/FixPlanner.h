//===- FixPlanner.h - What the planners share -------------------*- C++ -*-===//
///
/// \file
/// Holds the analyses of all roots, the bodies that they run, and the fixes
/// that are planned so far, on which the later plans must not rely.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_FIXPLANNER_H
#define GSOHC_ANALYSIS_FIX_FIXPLANNER_H

#include "analysis/fix/BlockingSpan.h"
#include "analysis/fix/Formulas.h"
#include "analysis/fix/Objection.h"
#include "analysis/link/InliningPlan.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <functional>
#include <map>
#include <set>

namespace gsohc {

class FixPlanner {
public:
  /// The roots at \p PastLimit are known to be too large.
  FixPlanner(const Program &Linked, SourceReader ReadSource,
             std::vector<Report> &Reports, TaskRunner Run,
             const std::set<Location> &PastLimit = {});

  /// Credits what is planned from now on to a planner of the check \p Name.
  void beginPlanner(llvm::StringRef Name, unsigned Position) {
    Check = Name;
    Planner = Position;
  }
  /// Whether all units turn on a switch of that check.
  bool isOn(llvm::StringRef Option) const {
    return llvm::is_contained(Linked.options().Switches,
                              (Check + "." + Option).str());
  }

  const Program &program() const { return Linked; }
  /// The bodies that fixes may start in, callees before their callers.
  llvm::ArrayRef<SourceFunction *> bodies() const {
    return Ordered.getArrayRef();
  }
  auto roots() { return llvm::make_pointee_range(Roots); }
  Formulas &formulas(const RootAnalysis &Root) {
    return FormulasOf.try_emplace(&Root, Root).first->second;
  }
  /// Null for library code.
  SourceFunction *bodyOf(const Definition &Def) const {
    return BodyOf.lookup(&Def);
  }
  /// Whether the body is but another name for the calls that it makes.
  bool isWrapper(const SourceFunction &Body) const;
  /// Whether, moreover, all those calls are waits.
  bool wrapsWaits(const SourceFunction &Body) const;
  /// Whether a fix deletes the node, and a call with the check \p Moved may
  /// cross it. That fix may be dropped, so the node must not end a fault
  /// otherwise than the call would.
  bool isOutOfTheWay(const RootAnalysis &Root, NodeId Id,
                     FailureAction Moved) const;

  /// The place in the user's text under which a node runs.
  Location locate(const RootAnalysis &Root, NodeId Id) const;
  Note note(const RootAnalysis &Root, NodeId Id,
            const llvm::Twine &Text) const {
    return {locate(Root, Id), Text.str()};
  }
  Objection explain(const RootAnalysis &Root, const Obstacle &Found) const;

  /// Whether a planned fix already changes the statements.
  bool isEdited(const SourceFunction &Body, Span S) const;
  /// Whether a planned fix deletes the statement.
  bool isErased(const SourceFunction &Body, StatementId Id) const {
    return Erased.contains({&Body, Id});
  }
  void markErased(const SourceFunction &Body, Span S);
  /// Whether the text that a planned fix puts into the body holds the name.
  bool isIntroduced(const SourceFunction &Body, llvm::StringRef Name) const;
  /// Reports a finding, unless its edits collide with those of another.
  bool accept(const SourceFunction &Body, Finding Planned);
  bool hasWarned(const SourceFunction &Body, const Location &Where) const;
  /// Reports a finding once, and without its edits if they cannot be made.
  void warn(const SourceFunction &Body, Finding Planned);
  /// Keeps the plans that follow away from the roots whose streams change.
  void freezeRestreamed();
  void refuse(const SourceFunction &Body, Span S, llvm::StringRef Fix,
              Objection Found);
  /// The fixes that were refused for a statement.
  llvm::ArrayRef<Attempt> attempts(const SourceFunction &Body,
                                   StatementId Id) const;
  /// Tells the user what \p Entry is too large for.
  void noteLimit(const Definition &Entry, llvm::StringRef Consequence);
  /// The roots that are too large to analyze in full.
  const std::set<Location> &oversizedRoots() const { return Oversized; }
  /// All of the user's functions.
  auto functions() const { return llvm::make_second_range(Bodies); }

  /// If set, the statements that planners are to pass over.
  std::function<bool(const Location &)> IsPostponed;

  /// The statements that a fix deletes, by the first of each span.
  std::map<std::pair<const SourceFunction *, StatementId>,
           std::pair<Span, std::vector<Edit>>>
      Deleted;
  llvm::DenseSet<std::pair<const RootAnalysis *, NodeId>> DeletedNodes;
  /// The nodes that a planned move takes along or crosses.
  llvm::DenseSet<std::pair<const RootAnalysis *, NodeId>> ReservedNodes;
  /// The bodies in which a fix gives work another stream.
  llvm::SmallPtrSet<const SourceFunction *, 2> Restreamed;
  /// What the fixes for duplicate transfers do with a copy. One that is not
  /// listed is needed.
  enum class Fate { Needed, Repeats, Overwritten };
  llvm::DenseMap<std::pair<const RootAnalysis *, NodeId>, Fate> Copies;

private:
  void addBody(const Definition &Def, SourceReader ReadSource);
  // RootSelection.cpp
  void addLiveRoots(TaskRunner Run, const std::set<Location> &PastLimit);
  void addDormantRoots(TaskRunner Run, const std::set<Location> &PastLimit);
  /// Gives the analysis of each entry, or null if that is past a limit.
  std::vector<RootAnalysis *>
  addRoots(llvm::ArrayRef<const Definition *> Entries, TaskRunner Run,
           const std::set<Location> &PastLimit);
  void checkSize(const Definition &Entry, const RootAnalysis *Root);
  void addContexts(RootAnalysis &Root,
                   llvm::function_ref<bool(const SourceFunction &)> Counts);

  void addUsers(llvm::function_ref<bool(const Operation &)> IsUse);
  bool collides(llvm::StringRef Path, TextRange R) const;

  const Program &Linked;
  std::vector<Report> &Reports;
  llvm::StringRef Check;
  unsigned Planner = NoId;
  const InliningPlan Inlining;
  std::vector<std::unique_ptr<RootAnalysis>> Roots;
  std::set<Location> Oversized;
  std::map<const RootAnalysis *, Formulas> FormulasOf;
  std::map<std::pair<llvm::StringRef, uint32_t>, SourceFunction> Bodies;
  llvm::DenseMap<const Definition *, SourceFunction *> BodyOf;
  llvm::SetVector<SourceFunction *> Ordered;
  /// The unit, the check and the place of each finding in Reports.
  std::set<std::tuple<UnitId, std::string, Location>> Reported;
  /// For each file, the ends of the edited ranges by their beginnings.
  llvm::StringMap<std::map<uint32_t, uint32_t>> Edited;
  llvm::DenseSet<std::pair<const SourceFunction *, StatementId>> Erased;
  std::map<std::pair<const SourceFunction *, StatementId>, std::vector<Attempt>>
      Refused;
};

} // namespace gsohc

#endif
