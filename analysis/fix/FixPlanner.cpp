//===- FixPlanner.cpp - What the planners share ---------------------------===//

#include "analysis/fix/FixPlanner.h"
#include "analysis/flow/Bookkeeping.h"

using namespace llvm;

namespace gsohc {

FixPlanner::FixPlanner(const Program &Linked, SourceReader ReadSource,
                       std::vector<Report> &Reports, TaskRunner Run,
                       const std::set<Location> &PastLimit)
    : Linked(Linked), Reports(Reports),
      Inlining(Linked, InliningPlan::FullInliningLimit, Run) {
  for (const auto [Unit, Earlier] : enumerate(Reports))
    for (const Finding &Found : Earlier.Findings)
      Reported.emplace(Unit, Found.Check, Found.Where);
  for (const Definition &Def : Linked.definitions())
    if (Def.Code.isUserCode())
      addBody(Def, ReadSource);
  DenseSet<std::tuple<SourceFunction *, SourceFunction *, StatementId>> Listed;
  for (const Definition &Def : Linked.definitions())
    for (const Operation &Op : Def.Code.Operations)
      for (const Definition *Callee : Linked.callees(Def, Op))
        if (SourceFunction *Called = bodyOf(*Callee))
          if (Listed.insert({Called, bodyOf(Def), Op.Statement}).second)
            Called->Calls.emplace_back(bodyOf(Def), Op.Statement);
  addLiveRoots(Run, PastLimit);
  addDormantRoots(Run, PastLimit);

  if (Linked.view() == View::Library &&
      any_of(roots(), [](const RootAnalysis &Root) {
        return lendsVariables(Root.Graph, Root.Memory, Root.Values);
      }))
    for (RootAnalysis &Root : roots())
      Root.Semantics.distrustMembers();
  // In the order in which their first blocking calls run.
  addUsers([](const Operation &Op) { return Op.blocks(); });
  addUsers([](const Operation &Op) {
    return isCudaCall(Op.Kind) || Op.allocatesForDevice();
  });
}

void FixPlanner::addUsers(function_ref<bool(const Operation &)> IsUse) {
  for (const RootAnalysis &Root : roots())
    for (const NodeId Id : Root.Graph.order())
      for (NodeId Up = IsUse(*Root.Graph[Id].Op) ? Id : NoId; Up != NoId;
           Up = Root.Graph.instanceOf(Up).Call) {
        SourceFunction *Body = bodyOf(*Root.Graph.instanceOf(Up).Def);
        if (!Body || Body->isFrozen())
          continue;
        Ordered.insert(Body);
        for (StatementId S = Root.Graph[Up].Op->Statement;
             S != NoId && !Body->UsesDevice[S]; S = (*Body)[S].Parent)
          Body->UsesDevice.set(S);
      }
}

void FixPlanner::addBody(const Definition &Def, SourceReader ReadSource) {
  const std::pair Key(StringRef(Def.file().Path), Def.Code.Where.Offset);
  auto It = Bodies.find(Key);
  if (It == Bodies.end())
    It = Bodies.try_emplace(Key, Def, ReadSource(Def.file())).first;
  SourceFunction &Body = *(BodyOf[&Def] = &It->second);
  Body.Definitions.push_back(&Def);
  Body.UsesDevice.resize(Body.size());
  if (!llvm::equal(Body.Def.Code.Statements, Def.Code.Statements,
                   [](const Statement &L, const Statement &R) {
                     return L.Begin == R.Begin && L.End == R.End &&
                            L.IsFixed == R.IsFixed && L.Region == R.Region;
                   }))
    Body.Frozen = Cause::DifferentStatements;
  else if (Body.Source.slice(Body.range(0)).size() !=
           Body[0].End - Body[0].Begin)
    Body.Frozen = Cause::FileChanged;
  else if (Linked.view() == View::MainFiles && Def.isInHeader())
    Body.Frozen = Cause::UnseenIncluders;
  else if (Linked.view() == View::Headers && Def.Code.IsTemplate)
    Body.Frozen = Cause::UnseenInstantiations;
}

bool FixPlanner::isWrapper(const SourceFunction &Body) const {
  return !Body.Def.isMain() && all_of(Body.Contexts, [&](CallContext Context) {
    return findSpanEffects(Body, Context, 0).has_value();
  });
}

bool FixPlanner::isOutOfTheWay(const RootAnalysis &Root, NodeId Id,
                               FailureAction Moved) const {
  if (!DeletedNodes.contains({&Root, Id}))
    return false;
  const FailureAction Own = Root.Statuses.handling(Id);
  return Linked.ignoresDoubts() || !Own.mayStop() || !Moved.mayStop() ||
         Own.satisfies(Moved);
}

bool FixPlanner::wrapsWaits(const SourceFunction &Body) const {
  return !Body.Def.isMain() && all_of(Body.Contexts, [&](CallContext Context) {
    const std::optional<SpanEffects> Made = findSpanEffects(Body, Context, 0);
    return Made && Made->OnlyWaits;
  });
}

Location FixPlanner::locate(const RootAnalysis &Root, NodeId Id) const {
  Id = Root.Graph.inUserCode(Id);
  return {Root.Graph.instanceOf(Id).Def->file().Path,
          Root.Graph[Id].Op->Offset};
}

bool FixPlanner::collides(StringRef Path, TextRange R) const {
  const auto File = Edited.find(Path);
  if (File == Edited.end())
    return false;
  const auto After = File->second.lower_bound(R.End);
  return After != File->second.begin() && std::prev(After)->second > R.Begin;
}

bool FixPlanner::isEdited(const SourceFunction &Body, Span S) const {
  return collides(Body.Def.file().Path, Body.range(S));
}

void FixPlanner::markErased(const SourceFunction &Body, Span S) {
  for (const StatementId Id : seq(S.First, Body[S.Last].AfterLast))
    Erased.insert({&Body, Id});
}

bool FixPlanner::isIntroduced(const SourceFunction &Body,
                              StringRef Name) const {
  return any_of(Reports[Body.Def.UnitIndex].Findings,
                [&](const Finding &Earlier) {
                  return any_of(Earlier.Edits, [&](const Edit &E) {
                    return E.Where.Path == Body.Def.file().Path &&
                           E.Where.Offset >= Body[0].Begin &&
                           E.Where.Offset < Body[0].End &&
                           StringRef(E.Text).contains(Name);
                  });
                });
}

bool FixPlanner::accept(const SourceFunction &Body, Finding Planned) {
  sort(Planned.Edits, [](const Edit &L, const Edit &R) {
    return std::tie(L.Where.Path, L.Where.Offset) <
           std::tie(R.Where.Path, R.Where.Offset);
  });
  const Edit *Previous = nullptr;
  for (const Edit &E : Planned.Edits) {
    if (collides(E.Where.Path, {E.Where.Offset, E.Where.Offset + E.Length}) ||
        (Previous && Previous->Where.Path == E.Where.Path &&
         Previous->Where.Offset + Previous->Length > E.Where.Offset))
      return false;
    Previous = &E;
  }
  for (const Edit &E : Planned.Edits)
    Edited[E.Where.Path][E.Where.Offset] = E.Where.Offset + E.Length;
  Planned.Check = Check;
  Reported.emplace(Body.Def.UnitIndex, Planned.Check, Planned.Where);
  Reports[Body.Def.UnitIndex].Findings.push_back(std::move(Planned));
  return true;
}

bool FixPlanner::hasWarned(const SourceFunction &Body,
                           const Location &Where) const {
  return Reported.contains({Body.Def.UnitIndex, Check.str(), Where});
}

void FixPlanner::warn(const SourceFunction &Body, Finding Planned) {
  if (hasWarned(Body, Planned.Where))
    return;
  if (!Body.mayGain(Planned.Edits))
    Planned.Notes.push_back(
        Objection{Planned.Where, Cause::NotInOtherBuilds}.asNote());
  else if (!Body.isFrozen() && accept(Body, Planned))
    return;
  Planned.Edits.clear();
  accept(Body, std::move(Planned));
}

void FixPlanner::freezeRestreamed() {
  for (const SourceFunction *Changed : Restreamed)
    for (const CallContext Context : Changed->Contexts)
      for (const Instance &I : Context.Root->Graph.instances())
        if (SourceFunction *Body = bodyOf(*I.Def))
          Body->Frozen = Cause::StreamsChange;
  Restreamed.clear();
}

void FixPlanner::refuse(const SourceFunction &Body, Span S, StringRef Fix,
                        Objection Found) {
  std::vector<Attempt> &Earlier = Refused[{&Body, S.First}];
  if (none_of(Earlier, [&](const Attempt &Made) {
        return Made.Fix == Fix && Made.Found.Why == Found.Why;
      }))
    Earlier.push_back({Planner, Fix, std::move(Found)});
}

ArrayRef<Attempt> FixPlanner::attempts(const SourceFunction &Body,
                                       StatementId Id) const {
  const auto Found = Refused.find({&Body, Id});
  return Found == Refused.end() ? ArrayRef<Attempt>() : ArrayRef(Found->second);
}

} // namespace gsohc
