//===- RootSelection.cpp - The contexts that have a say in a fix ----------===//

#include "analysis/fix/FixPlanner.h"
#include "analysis/link/CallGraph.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

static Location placeOf(const Definition &Def) {
  return {Def.file().Path, Def.Code.Where.Offset};
}

void FixPlanner::noteLimit(const Definition &Entry, StringRef Consequence) {
  Reports[Entry.UnitIndex].Limits.push_back(
      {placeOf(Entry),
       ("'" + Entry.Name.Name + "' is too large " + Consequence).str()});
}

void FixPlanner::checkSize(const Definition &Entry, const RootAnalysis *Root) {
  SourceFunction *Body = bodyOf(Entry);
  if (!Body)
    return;
  auto Note = [&](StringRef Consequence) {
    Oversized.insert(placeOf(Entry));
    noteLimit(Entry, Consequence);
  };
  if (Root) {
    if (Root->Graph.isPastLimit())
      Note(
          "to analyze in full; the waits in its most deeply nested calls stay");
    return;
  }
  Body->Frozen = Cause::PastLimit;
  if (Entry.isMain() || any_of(Entry.Code.Operations,
                               [](const Operation &Op) { return Op.blocks(); }))
    Note("to analyze; only the functions that it calls are");
}

std::vector<RootAnalysis *>
FixPlanner::addRoots(ArrayRef<const Definition *> Entries, TaskRunner Run,
                     const std::set<Location> &PastLimit) {
  // The analyses of a root change nothing but themselves.
  std::vector<std::unique_ptr<RootAnalysis>> Made(Entries.size());
  Run("following the device's work", Entries.size(), [&](size_t Index) {
    const Definition &Entry = *Entries[Index];
    if (PastLimit.contains(placeOf(Entry)) || Inlining.isTooLarge(Entry))
      return;
    const TimeTraceScope Scope("Root", Entry.Name.Name);
    const InliningPolicy Policy = Inlining.policyFor(Entry);
    // A warning gains more from the callees, each with its full detail.
    const bool NeedsDetail = Linked.ignoresDoubts();
    if (NeedsDetail && Inlining.mayBePastLimit(Entry) &&
        InlinedCFG(Linked, Entry, Policy).isPastLimit())
      return;
    auto Root = std::make_unique<RootAnalysis>(Linked, Entry, Policy);
    if (Root->Pending.isComplete() &&
        !(NeedsDetail && Root->Graph.isPastLimit()))
      Made[Index] = std::move(Root);
  });
  std::vector<RootAnalysis *> Added;
  for (auto [Entry, Root] : zip_equal(Entries, Made)) {
    checkSize(*Entry, Root.get());
    Added.push_back(Root.get());
    if (Root)
      Roots.push_back(std::move(Root));
  }
  return Added;
}

void FixPlanner::addContexts(
    RootAnalysis &Root, function_ref<bool(const SourceFunction &)> Counts) {
  for (auto [In, I] : enumerate(Root.Graph.instances())) {
    SourceFunction *Body = bodyOf(*I.Def);
    if (!Body || Root.Graph[I.First].Rank == NoId || !Counts(*Body))
      continue;
    // What holds for unseen callers holds for those that only some units see.
    if (Linked.view() != View::Headers || In == 0 || I.IsShared)
      Body->Contexts.push_back({&Root, static_cast<InstanceId>(In)});
  }
}

void FixPlanner::addLiveRoots(TaskRunner Run,
                              const std::set<Location> &PastLimit) {
  SetVector<const Definition *> Entries;
  for (const Definition &Def : Linked.definitions())
    if (Def.IsRoot)
      Entries.insert(&Def);
  df_iterator_default_set<const Definition *> RunUnseen;
  // Each round may show further entries.
  for (size_t Done = 0; Done < Entries.size();) {
    std::vector<const Definition *> Round;
    copy_if(drop_begin(Entries, std::exchange(Done, Entries.size())),
            std::back_inserter(Round),
            [](const Definition *Entry) { return Entry->UsesDevice; });
    for (auto [Entry, Root] :
         zip_equal(Round, addRoots(Round, Run, PastLimit))) {
      if (Root)
        addContexts(*Root, [](const SourceFunction &) { return true; });
      else
        Entries.set_union(Entry->Uses);
      // Only the graph of `main` shows all that becomes of an address.
      // Unwinding takes no address that the normal paths do not.
      if (Root && Entry->isMain())
        Entries.set_union(Root->Memory.exposed());
      else if (Linked.view() != View::Headers &&
               (!Entry->isDestructor() || Entry->Users.empty()))
        for (const Definition *D : depth_first_ext(Entry, RunUnseen))
          Entries.set_union(D->Referenced);
    }
  }
}

/// Code that never runs gets its findings, but has no say in that which does.
void FixPlanner::addDormantRoots(TaskRunner Run,
                                 const std::set<Location> &PastLimit) {
  if (Linked.view() == View::Headers)
    return;
  SmallPtrSet<const SourceFunction *, 32> Live;
  for (const SourceFunction &Body : functions())
    if (!Body.Contexts.empty() || Body.Frozen == Cause::PastLimit)
      Live.insert(&Body);
  std::vector<const Definition *> Entries;
  for (const Definition &Def : Linked.definitions())
    if (const SourceFunction *Body = bodyOf(Def);
        Def.UsesDevice && Body && !Live.contains(Body) &&
        (Def.Users.empty() ? Def.IsDead : Def.IsCalledIndirectly))
      Entries.push_back(&Def);
  for (RootAnalysis *Root : addRoots(Entries, Run, PastLimit))
    if (Root)
      addContexts(*Root, [&](const SourceFunction &Reached) {
        return !Live.contains(&Reached);
      });
}

} // namespace gsohc
