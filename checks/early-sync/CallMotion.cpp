//===- CallMotion.cpp - Moving statements between functions ---------------===//

#include "checks/early-sync/CallMotion.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/Relocation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

double CallMotion::gain() const {
  double Most = 0;
  for (const MoveState &Move : MoveStates)
    Most = std::max(Most, Move.gain());
  return Most;
}

bool CallMotion::sharesNames(StatementId Other) const {
  if (In != Home)
    return any_of(Bindings, [&](const Binding &Bound) {
      return is_contained((*In)[Other].Declares, Bound.Name);
    });
  return any_of(Members, [&](Span Member) {
    return In->usesNamesOf(Other, Member) || In->usesNamesOf(Member, Other);
  });
}

Snippet CallMotion::text() const {
  Snippet All;
  for (const Span Member : Members) {
    std::map<uint32_t, Edit> Renames;
    for (const StatementId Id : Home->statements(Member))
      for (const Binding &Bound : Bindings)
        for (const LocalUse &Use : (*Home)[Id].Portable->Locals)
          if (Use.Variable == Bound.Original) {
            const uint32_t Length =
                Home->Def.Code.Variables[Use.Variable].size();
            Renames[Use.Offset] = Home->Source.replace(
                {Use.Offset, Use.Offset + Length}, Bound.Name);
          }
    All.append(Home->Source.copy(Home->Source.withComments(Home->range(Member)),
                                 to_vector(make_second_range(Renames))));
  }
  return All;
}

Cause CallMotion::bindLocals() {
  if (In != Home)
    return {};
  if (Home->Definitions.size() > 1 && Home->Def.Code.IsTemplate)
    return Cause::SeveralInstantiations;
  for (const Span Member : Members)
    for (const StatementId Id : Home->statements(Member)) {
      const Statement &S = (*Home)[Id];
      if (!S.Portable || S.Portable->UsesThis || !S.Declares.empty())
        return Cause::NotPortable;
      for (const LocalUse &Use : S.Portable->Locals) {
        if (!Use.IsByValue)
          return Cause::NeedsLocal;
        if (none_of(Bindings, [&](const Binding &B) {
              return B.Original == Use.Variable;
            }))
          Bindings.push_back({Use.Variable, Use.Variable,
                              Home->Def.Code.Variables[Use.Variable],
                              Use.AsParameter, Use.IsBuiltIn});
      }
    }
  return {};
}

Cause CallMotion::whyNotPortable(const SourceFunction &To) const {
  if (To.isFrozen())
    return To.Frozen;
  const Function &From = Home->Def.Code;
  for (const Span Member : Members)
    if (const Cause Why =
            whyNamesDiffer(*Home, Member, To, /*SharesThis=*/false);
        Why != Cause::None)
      return Why;
  // A macro's own variable must not capture an argument.
  for (const Binding &Bound : Bindings)
    for (const Span Member : Members)
      if (Bound.Name != From.Variables[Bound.Original] &&
          Home->mentions(Member, Bound.Name) &&
          none_of(Bindings, [&](const Binding &B) {
            return From.Variables[B.Original] == Bound.Name;
          }))
        return Cause::OtherMeaningThere;
  // Stream 0 and the failure path have to mean the same too.
  for (const MoveState &Move : MoveStates)
    if (!Move.isPortableTo(To))
      return Cause::OtherCheckThere;
  return {};
}

static const CallText *findCallText(CallContext Caller, NodeId Call) {
  const StatementId Site = Caller.Root->Graph[Call].Op->Statement;
  const auto &Calls = Caller.code().Statements[Site].Calls;
  const auto It = find_if(Calls, [&](const CallText &C) {
    return Caller.instance().First + C.Call == Call;
  });
  return It == Calls.end() ? nullptr : &*It;
}

Cause CallMotion::leaveThrough(const SourceFunction &Caller, StatementId Site,
                               const CallMotion &Callee) {
  if (Site == NoId || !Caller.isInBlock(Site) ||
      Caller[Site].Kind != StatementKind::Simple)
    return Cause::CallNotAStatement;
  In = &Caller;
  After = Site;
  MoveStates.clear();
  for (MoveState Move : Callee.MoveStates) {
    const RootAnalysis &Root = *Move.At.Root;
    const CallContext Left = Move.At;
    const NodeId Call = Left.instance().Call;
    Move.At.In = Root.Graph[Call].In;
    if (!is_contained(Caller.Definitions, Move.At.instance().Def) ||
        Root.Graph[Call].Op->Statement != Site)
      continue;
    const CallText *Text = findCallText(Move.At, Call);
    if (!Text || Root.Graph[Call].Callees.size() != 1)
      return Cause::CallNotWritten;
    // What its check throws would no longer end the program.
    if (Root.Graph[Call].Op->has(OperationFlag::NeverThrows) &&
        Move.isChecked())
      return Cause::OtherCheckThere;
    const SmallVector<NodeId> Nodes = Caller.nodes(Move.At, Site);
    for (auto [Bound, Before] : zip(Bindings, Callee.Bindings)) {
      const size_t Index = Before.Current - Function::FirstParameter;
      if (Index >= Text->Variables.size() || Text->Variables[Index] == NoId ||
          Move.At.code().Variables[Text->Variables[Index]] ==
              Function::Unspellable)
        return Cause::UnnamedArgument;
      Bound.Current = Text->Variables[Index];
      Bound.Name = Move.At.code().Variables[Bound.Current];
      const ObjectId Parameter = Root.Memory.variable(Left.In, Before.Current);
      const ObjectId Argument = Root.Memory.variable(Move.At.In, Bound.Current);
      // An array's address does not change with its elements.
      const bool IsArray =
          any_of(Root.Memory[Parameter].Cells, [&](const auto &Cell) {
            return Cell.second.Places.size() == 1 &&
                   Cell.second.Places[0].Object == Argument;
          });
      if (!keepsValue(Root, Nodes, Parameter) ||
          (!IsArray && !keepsValue(Root, Nodes, Argument)))
        return Cause::ArgumentChanges;
      Move.rebind(Parameter, IsArray ? PointsTo::Static : Argument);
    }
    MoveStates.push_back(std::move(Move));
  }
  if (MoveStates.empty() || MoveStates.size() != Caller.Contexts.size())
    return Cause::CalledRepeatedly;
  return whyNotPortable(Caller);
}

std::optional<Objection>
CallMotion::leaveForCallers(const FixPlanner &Fixes,
                            std::vector<CallMotion> &AtCallers) const {
  auto Because = [](const SourceFunction &Body, StatementId Id, Cause Why) {
    return Objection{Body.Source.at(Body[Id == NoId ? 0 : Id].Begin), Why};
  };
  if (!all_of(In->Definitions,
              std::mem_fn(&Definition::hasOnlyDirectCallers)) ||
      any_of(In->Calls, [](const auto &Site) { return !Site.first; }) ||
      any_of(MoveStates, [](const MoveState &Move) {
        return Move.At.instance().IsShared || Move.At.instance().Call == NoId;
      }))
    return Objection{In->Source.at((*In)[0].Begin), Cause::UnknownCallers,
                     "'" + In->Def.Name.Name + "'"};
  CallMotion Leaving = *this;
  if (const Cause Why = Leaving.bindLocals(); Why != Cause::None)
    return Because(*Home, Members.front().First, Why);
  for (const auto &[Caller, Site] : In->Calls) {
    CallMotion &Arrived = AtCallers.emplace_back(Leaving);
    if (const Cause Why = Arrived.leaveThrough(*Caller, Site, Leaving);
        Why != Cause::None)
      return Because(*Caller, Site, Why);
    for (MoveState &Move : Arrived.MoveStates)
      if (std::optional<Obstacle> Found = Move.advance(Move.At.end(Site)))
        return Fixes.explain(*Move.At.Root, *Found);
  }
  return std::nullopt;
}

/// Whether another function could clash with \p Body, were its parameters
/// others.
static bool hasNamesake(const FixPlanner &Fixes, const SourceFunction &Body) {
  return any_of(Fixes.program().definitions(), [&](const Definition &Other) {
    return Other.Name.Name == Body.Def.Name.Name &&
           Other.Code.Scope == Body.Def.Code.Scope &&
           !Other.Name.LinkName.empty() && !Body.Def.Name.LinkName.empty() &&
           Other.Name.LinkName != Body.Def.Name.LinkName;
  });
}

Cause CallMotion::bindParameters(const SourceFunction &Callee,
                                 const CallText &Call,
                                 const FixPlanner &Fixes) {
  const auto Declarations = Fixes.program().declarations(Callee.Definitions);
  SmallVector<std::string> Arguments, Parameters;
  bool NeedsTypes = false;
  for (Binding &Bound : Bindings) {
    const auto Passed = find(Call.Variables, Bound.Current);
    const VariableId Parameter =
        Function::FirstParameter + (Passed - Call.Variables.begin());
    if (Bound.Current != NoId && Passed != Call.Variables.end() &&
        Parameter <= Callee.Def.Code.NumParameters &&
        Callee.Def.Code.Variables[Parameter] != Function::Unspellable &&
        count(Callee.Def.Code.Variables,
              Callee.Def.Code.Variables[Parameter]) == 1 &&
        all_of(MoveStates, [&](const MoveState &Move) {
          return keepsValue(
              *Move.At.Root, Callee.nodes(Move.At, 0),
              Move.At.Root->Memory.variable(Move.At.In, Parameter));
        })) {
      Bound.Current = Parameter;
      Bound.Name = Callee.Def.Code.Variables[Parameter];
      continue;
    }
    if (Bound.AsParameter.empty())
      return Cause::UnspellableType;
    NeedsTypes |= !Bound.IsBuiltIn;
    Arguments.push_back(Bound.Name);
    const std::string Stem = Bound.Name;
    auto IsTaken = [&](StringRef Name) {
      return Callee.mentions(0, Name) ||
             any_of(Declarations,
                    [&](const auto &Declared) {
                      return Declared.first->findName(Name.str());
                    }) ||
             is_contained(Callee.Def.Code.Variables, Name) ||
             count_if(Bindings,
                      [&](const Binding &B) { return B.Name == Name; }) > 1;
    };
    for (unsigned Suffix = 2; IsTaken(Bound.Name); ++Suffix)
      Bound.Name = Stem + utostr(Suffix);
    Bound.Current = NoId;
    Parameters.push_back(fillIn(Bound.AsParameter, Bound.Name));
  }
  if (Arguments.empty())
    return {};

  auto Extend = [&](const Unit &Owner, const ListEnd &End,
                    ArrayRef<std::string> Items) {
    const Edit Added{{Owner.Files[End.Where.File].Path, End.ReplaceFrom},
                     End.Where.Offset + 1 - End.ReplaceFrom,
                     (End.IsEmpty ? "" : ", ") + join(Items, ", ") + ")"};
    if (none_of(Plumbing, [&](const Edit &E) {
          return E.Where.Path == Added.Where.Path &&
                 E.Where.Offset == Added.Where.Offset;
        }))
      Plumbing.push_back(Added);
  };
  if (hasNamesake(Fixes, Callee))
    return Cause::FixedSignature;
  for (const auto &[Owner, Declared] : Declarations) {
    if (!Declared->IsExtensible || (NeedsTypes && Declared->HasDistantNamesake))
      return Cause::FixedSignature;
    for (const ListEnd &End : Declared->Declarations) {
      // Another declaration may not see the types that the definition does.
      if (NeedsTypes && (Declared->Declarations.size() > 1 || !Declared->Host))
        return Cause::UnspellableType;
      Extend(*Owner, End, Parameters);
    }
  }
  Extend(In->Def.Owner, Call.Arguments, Arguments);
  return {};
}

std::optional<Objection> CallMotion::enterCallee(const FixPlanner &Fixes,
                                                 StatementId Through,
                                                 size_t Call) {
  const Location Site = In->Source.at((*In)[Through].Begin);
  const SourceFunction *Callee = nullptr;
  const CallText Text = (*In)[Through].Calls[Call];
  for (MoveState &Move : MoveStates) {
    const auto &Calls = Move.At.code().Statements[Through].Calls;
    if (Call >= Calls.size())
      return Objection{Site, Cause::SeveralCallees};
    const Node &N =
        Move.At.Root->Graph[Move.At.instance().First + Calls[Call].Call];
    if (N.Callees.size() != 1 || N.Rank == NoId)
      return Objection{Site, Cause::SeveralCallees};
    // Its check may throw.
    if (N.Op->has(OperationFlag::NeverThrows) && Move.isChecked())
      return Objection{Site, Cause::OtherCheckThere};
    Move.At.In = N.Callees.front();
    const SourceFunction *Entered = Fixes.bodyOf(*Move.At.instance().Def);
    if (!Entered || (Callee && Callee != Entered) ||
        Move.At.instance().IsShared)
      return Objection{Site, Cause::SeveralCallees};
    Callee = Entered;
  }
  if (Callee->isFrozen())
    return Objection{Site, Callee->Frozen};
  Cause Why = Cause::UnknownCallers;
  if (Callee->Calls.size() == 1 &&
      Callee->Contexts.size() == MoveStates.size() &&
      all_of(Callee->Definitions,
             std::mem_fn(&Definition::hasOnlyDirectCallers)))
    Why = Callee->Def.Code.AcceptsCalls ? bindLocals() : Cause::TakesNoCalls;
  if (Why == Cause::None)
    Why = bindParameters(*Callee, Text, Fixes);
  if (Why == Cause::None)
    Why = whyNotPortable(*Callee);
  In = Callee;
  return Why == Cause::None ? std::nullopt
                            : std::optional(Objection{Site, Why});
}

} // namespace gsohc
