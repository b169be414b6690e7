//===- FixPlanner.cpp - What the planners share ---------------------------===//

#include "analysis/fix/FixPlanner.h"
#include "analysis/link/InliningBudget.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

Workspace::Workspace(const Program &Linked, SourceReader ReadSource,
                     std::vector<Report> &Reports)
    : Linked(Linked), Reports(Reports) {
  for (const Definition &Def : Linked.definitions())
    if (Def.Code.isUserCode())
      addBody(Def, ReadSource);
  SetVector<const Definition *> Roots;
  for (const Definition &Def : Linked.definitions()) {
    for (const Operation &Op : Def.Code.Operations)
      for (const Definition *Callee : Linked.callees(Def, Op))
        if (Body *Called = bodyOf(*Callee))
          if (const std::pair Site(bodyOf(Def), Op.Statement);
              !is_contained(Called->Calls, Site))
            Called->Calls.push_back(Site);
    if (Def.IsRoot && Def.UsesDevice)
      Roots.insert(&Def);
  }
  const Sizes Estimate(Linked);
  // The list grows on the way.
  for (size_t Done = 0; Done < Roots.size();) {
    const Definition &Root = *Roots[Done++];
    if (!Estimate.isTooLarge(Root) && addRoot(Root))
      continue;
    leaveOut(Root);
    for (const Definition *Part : Estimate.partsOf(Root))
      Roots.insert(Part);
  }

  // In the order in which their first blocking calls run.
  addUsers([](const Operation &Op) { return Op.blocks(); });
  addUsers([](const Operation &Op) {
    return Op.Kind >= OperationKind::Runtime || Op.allocatesForDevice();
  });
}

void Workspace::addUsers(function_ref<bool(const Operation &)> IsUse) {
  for (const Context &Ctx : Contexts)
    for (const NodeId Id : Ctx.G.order())
      for (NodeId Up = IsUse(*Ctx.G[Id].Op) ? Id : NoId; Up != NoId;
           Up = Ctx.G.instanceOf(Up).Call) {
        Body *B = bodyOf(*Ctx.G.instanceOf(Up).Def);
        if (!B || !B->Frozen.empty())
          continue;
        Ordered.insert(B);
        for (StatementId S = Ctx.G[Up].Op->Statement;
             S != NoId && !B->UsesDevice[S]; S = (*B)[S].Parent)
          B->UsesDevice.set(S);
      }
}

void Workspace::addBody(const Definition &Def, SourceReader ReadSource) {
  const std::pair Key(StringRef(Def.file().Path), Def.Code.Where.Offset);
  auto It = Bodies.find(Key);
  if (It == Bodies.end())
    It = Bodies.try_emplace(Key, Def, ReadSource(Def.file())).first;
  Body &B = *(BodyOf[&Def] = &It->second);
  B.Definitions.push_back(&Def);
  B.UsesDevice.resize(B.size());
  if (!llvm::equal(B.Def.Code.Statements, Def.Code.Statements,
                   [](const Statement &L, const Statement &R) {
                     return L.Begin == R.Begin && L.End == R.End &&
                            L.IsFixed == R.IsFixed && L.Region == R.Region;
                   }))
    B.Frozen = "its instantiations or includers see different statements";
  else if (B.Source.slice(B.range(0)).size() != B[0].End - B[0].Begin)
    B.Frozen = "its file has changed";
  else if (Linked.view() == View::MainFiles && Def.isInHeader())
    B.Frozen = "unseen files may include it";
  else if (Linked.view() == View::Headers && Def.Code.IsTemplate)
    B.Frozen = "unseen files may instantiate it differently";
}

void Workspace::leaveOut(const Definition &Root) {
  Body *B = bodyOf(Root);
  if (!B)
    return;
  B->Frozen = "its function is past a limit of the analysis";
  if (Root.isMain() || any_of(Root.Code.Operations,
                              [](const Operation &Op) { return Op.blocks(); }))
    Reports[Root.UnitIndex].Limits.push_back(
        {{Root.file().Path, Root.Code.Where.Offset},
         "'" + Root.Name.Name + "' " + IsPastLimit.str()});
}

bool Workspace::addRoot(const Definition &Root) {
  Context &Ctx = Contexts.emplace_back(Linked, Root);
  if (!Ctx.P.isComplete()) {
    Contexts.pop_back();
    return false;
  }
  for (auto [In, I] : enumerate(Ctx.G.instances())) {
    Body *B = bodyOf(*I.Def);
    if (!B || Ctx.G[I.First].Rank == NoId)
      continue;
    // What holds for unseen callers holds for those that only some units see.
    if (Linked.view() != View::Headers || In == 0 || I.IsShared)
      B->Activations.push_back({&Ctx, static_cast<InstanceId>(In)});
  }
  return true;
}

bool Workspace::isWrapper(const Body &B) const {
  return !B.Def.isMain() && all_of(B.Activations, [&](Activation A) {
    return findMakeup(B, A, 0).has_value();
  });
}

Location Workspace::locate(const Context &Ctx, NodeId Id) const {
  while (!Ctx.G.instanceOf(Id).code().isUserCode() &&
         Ctx.G.instanceOf(Id).Call != NoId)
    Id = Ctx.G.instanceOf(Id).Call;
  return {Ctx.G.instanceOf(Id).Def->file().Path, Ctx.G[Id].Op->Offset};
}

bool Workspace::collides(StringRef Path, TextRange R) const {
  const auto File = Edited.find(Path);
  if (File == Edited.end())
    return false;
  const auto After = File->second.lower_bound(R.End);
  return After != File->second.begin() && std::prev(After)->second > R.Begin;
}

bool Workspace::isEdited(const Body &B, Span S) const {
  return collides(B.Def.file().Path, B.range(S));
}

void Workspace::markErased(const Body &B, Span S) {
  for (const StatementId Id : seq(S.First, B[S.Last].AfterLast))
    Erased.insert({&B, Id});
}

bool Workspace::isIntroduced(const Body &B, StringRef Name) const {
  return any_of(Reports[B.Def.UnitIndex].Findings, [&](const Finding &Earlier) {
    return any_of(Earlier.Edits, [&](const Edit &E) {
      return E.Where.Path == B.Def.file().Path &&
             E.Where.Offset >= B[0].Begin && E.Where.Offset < B[0].End &&
             StringRef(E.Text).contains(Name);
    });
  });
}

bool Workspace::accept(const Body &B, Finding Planned) {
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
  Reports[B.Def.UnitIndex].Findings.push_back(std::move(Planned));
  return true;
}

void Workspace::warn(const Body &B, Finding Planned) {
  if (any_of(Reports[B.Def.UnitIndex].Findings, [&](const Finding &Earlier) {
        return Earlier.Check == Check && Earlier.Where == Planned.Where;
      }))
    return;
  if (B.Frozen.empty() && accept(B, Planned))
    return;
  Planned.Edits.clear();
  accept(B, std::move(Planned));
}

void Workspace::freeze(const Context &Ctx, StringRef Why) {
  for (const Instance &I : Ctx.G.instances())
    if (Body *B = bodyOf(*I.Def))
      B->Frozen = Why;
}

void Workspace::freezeRestreamed() {
  for (const Body *B : Restreamed)
    for (const Activation A : B->Activations)
      freeze(*A.Ctx,
             "another fix changes the streams, so this takes another run");
  Restreamed.clear();
}

void Workspace::refuse(const Body &B, Span S, StringRef Fix, Note Reason) {
  Reason.Message = ("cannot be " + Fix + ": " + Reason.Message).str();
  std::vector<Note> &Reasons = Refused[{&B, S.First}];
  if (none_of(Reasons,
              [&](const Note &N) { return N.Message == Reason.Message; }))
    Reasons.push_back(std::move(Reason));
}

void Workspace::reportRefusals() {
  for (const auto &[Key, B] : Bodies) {
    if (Linked.view() == View::MainFiles && B.Def.isInHeader())
      continue;
    SmallSetVector<StatementId, 8> Blocking;
    for (const Operation &Op : B.Def.Code.Operations)
      if (Op.Statement != NoId &&
          (Op.blocks() || Refused.contains({&B, Op.Statement})))
        Blocking.insert(Op.Statement);
    for (const StatementId Id : Blocking) {
      if (isEdited(B, Id))
        continue;
      Refusal Stays{B.Source.at(B[Id].Begin), B[Id].End - B[Id].Begin};
      StringRef Default = "its statement does more than block, uses the status "
                          "in an unusual way, or is not in every build";
      if (const auto It = Refused.find({&B, Id}); It != Refused.end())
        Stays.Reasons = It->second;
      else if (!B.Frozen.empty())
        Default = B.Frozen;
      else if (B.Activations.empty())
        Default = "nothing runs it";
      else if (isWrapper(B))
        Default = "its function is a wrapper, so its calls are fixed instead";
      if (Stays.Reasons.empty())
        Stays.Reasons.push_back(
            {Stays.Where, ("cannot be changed: " + Default).str()});
      Reports[B.Def.UnitIndex].Refusals.push_back(std::move(Stays));
    }
  }
}

} // namespace gsohc
