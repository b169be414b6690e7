//===- RootSelection.cpp - The contexts that have a say in a fix ----------===//

#include "analysis/fix/FixPlanner.h"
#include "analysis/link/CallGraph.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

void FixPlanner::noteLimit(const Definition &Entry, const Twine &Consequence) {
  Reports[Entry.UnitIndex].Limits.push_back(
      {{Entry.file().Path, Entry.Code.Where.Offset},
       ("'" + Entry.Name.Name + "' is too large " + Consequence).str()});
}

RootAnalysis *FixPlanner::addRoot(const Definition &Entry,
                                  const std::set<Location> &PastLimit) {
  SourceFunction *Body = bodyOf(Entry);
  if (!PastLimit.contains({Entry.file().Path, Entry.Code.Where.Offset}) &&
      !Inlining.isTooLarge(Entry)) {
    const TimeTraceScope Scope("Root", Entry.Name.Name);
    RootAnalysis &Root =
        Roots.emplace_back(Linked, Entry, Inlining.policyFor(Entry));
    if (Root.Pending.isComplete()) {
      if (Body && Root.Graph.isPastLimit())
        noteLimit(Entry, "to analyze in full; the waits in its most deeply "
                         "nested calls stay");
      return &Root;
    }
    Roots.pop_back();
  }
  if (!Body)
    return nullptr;
  Body->Frozen = Cause::PastLimit;
  if (Entry.isMain() || any_of(Entry.Code.Operations,
                               [](const Operation &Op) { return Op.blocks(); }))
    noteLimit(Entry, "to analyze; only the functions that it calls are");
  return nullptr;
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

void FixPlanner::addLiveRoots(const std::set<Location> &PastLimit) {
  SetVector<const Definition *> Entries;
  for (const Definition &Def : Linked.definitions())
    if (Def.IsRoot)
      Entries.insert(&Def);
  df_iterator_default_set<const Definition *> RunUnseen;
  // The list grows on the way.
  for (size_t Done = 0; Done < Entries.size();) {
    const Definition &Entry = *Entries[Done++];
    if (!Entry.UsesDevice)
      continue;
    RootAnalysis *Root = addRoot(Entry, PastLimit);
    if (Root)
      addContexts(*Root, [](const SourceFunction &) { return true; });
    else
      Entries.set_union(Entry.Uses);
    // Only the graph of `main` shows all that becomes of an address. Unwinding
    // takes no address that the normal paths do not.
    if (Root && Entry.isMain())
      Entries.set_union(Root->Memory.exposed());
    else if (Linked.view() != View::Headers &&
             (!Entry.isDestructor() || Entry.Users.empty()))
      for (const Definition *D : depth_first_ext(&Entry, RunUnseen))
        Entries.set_union(D->Referenced);
  }
}

/// Code that never runs gets its findings, but has no say in that which does.
void FixPlanner::addDormantRoots(const std::set<Location> &PastLimit) {
  if (Linked.view() == View::Headers)
    return;
  SmallPtrSet<const SourceFunction *, 32> Live;
  for (const SourceFunction &Body : functions())
    if (!Body.Contexts.empty() || Body.Frozen == Cause::PastLimit)
      Live.insert(&Body);
  for (const Definition &Def : Linked.definitions()) {
    const SourceFunction *Body = bodyOf(Def);
    if (Def.UsesDevice && Body && !Live.contains(Body) &&
        (Def.Users.empty() ? Def.IsDead : Def.IsCalledIndirectly))
      if (RootAnalysis *Root = addRoot(Def, PastLimit))
        addContexts(*Root, [&](const SourceFunction &Reached) {
          return !Live.contains(&Reached);
        });
  }
}

} // namespace gsohc
