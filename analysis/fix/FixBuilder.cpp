//===- FixBuilder.cpp - The text of a fix that needs a resource -----------===//

#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/Jumps.h"
#include "analysis/fix/LoopNest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

std::string FixBuilder::freshName(const Twine &Stem) {
  auto IsTaken = [&](StringRef Name) {
    return Body.mentions(0, Name) ||
           is_contained(Body.Def.Code.Variables, Name) ||
           Fixes.isIntroduced(Body, Name) || Introduced.contains(Name);
  };
  std::string Name = Stem.str();
  for (unsigned Suffix = 2; IsTaken(Name); ++Suffix)
    Name = (Stem + Twine(Suffix)).str();
  Introduced.insert(Name);
  return Name;
}

Cause FixBuilder::define(StatementId Loop, StringRef Name,
                         StringRef Definition) {
  const std::optional<uint32_t> Place = Body[Loop].Loop->FileScope;
  if (!Place)
    return Cause::NoFileScope;
  const StringRef Comment = Definition.split('\n').first;
  if (Body.Source.slice({0, Body[0].Begin}).contains(Comment))
    return Cause::None;
  if (Body.Source.mentions({0, NoId}, Name))
    return Cause::NoFileScope;
  Body.Source.addLines(Body.Source.leadingBegin(*Place),
                       (Definition + "\n").str(), Edits);
  return Cause::None;
}

/// Whether it would go unnoticed if a loop without iterations were left out.
static bool isIdleWhenEmpty(const SourceFunction &Body, StatementId Loop) {
  return all_of(Body.Contexts, [&](CallContext Context) {
    const RootAnalysis &Root = *Context.Root;
    SmallVector<NodeId> Head = Body.nodes(Context, Loop);
    erase_if(Head, [&](NodeId Id) { return Context.statementOf(Id) != Loop; });
    return all_of(
               Head,
               [&](NodeId Id) { return isPlainCode(Root.Graph[Id].Kind); }) &&
           writesAreDead(Root, Head, Context.end(Loop));
  });
}

/// Whether a directive stands in the loop, other than a hint to unroll.
static bool hasDirectives(const SourceFunction &Body, StatementId Loop) {
  return any_of(seq(Loop, Body[Loop].AfterLast),
                [&](StatementId Id) { return Body[Id].HasDirectives; }) &&
         any_of(drop_begin(split(Body.Source.slice(Body.range(Loop)), '#')),
                [](StringRef Rest) {
                  return !Rest.ltrim().starts_with("pragma unroll");
                });
}

Cause FixBuilder::enclose(StatementId Loop, Snippet Ahead,
                          ArrayRef<Edit> Inside, bool NeedsIteration,
                          const Snippet &Behind) {
  if (Body[Loop].IsFixed || hasDirectives(Body, Loop))
    return Cause::TiedToPlace;
  if (isJumpedInto(Body, Loop))
    return Cause::JumpIntoLoop;
  const std::optional<std::string> Guard =
      NeedsIteration ? LoopNest(Body, Loop + 1, Loop).findGuard(Side::Ahead)
                     : "";
  if (!Guard || (!Guard->empty() &&
                 !(Body.isInBlock(Loop) && isIdleWhenEmpty(Body, Loop))))
    return Cause::LoopMayNotRun;
  const TextRange Whole = Body.range(Loop);
  Ahead.append(Body.Source.copy(Whole, Inside));
  if (!Behind.Text.empty())
    Ahead.append(Behind);
  Edits.push_back(Body.Source.rewrite(
      Whole, Body.Source.enclose(Guard->empty() ? "{" : "if (" + *Guard + ") {",
                                 Ahead, Whole)));
  return Cause::None;
}

StringRef spelledName(const SourceText &Source, const ApiText &Call) {
  return Source.slice(Call.Whole).split('(').first.rtrim();
}

Edit makeAsync(const SourceText &Source, const ApiText &Call,
               StringRef Stream) {
  const StringRef Name = spelledName(Source, Call);
  const TextRange Changed{Call.Whole.Begin, Call.Arguments.back().Whole.End};
  return Source.replace(
      Changed, Name + "Async" + Source.slice(Changed).drop_front(Name.size()) +
                   (Stream.empty() ? "" : ", ") + Stream);
}

bool usesLoopName(const SourceFunction &Body, StatementId Loop, Span S,
                  TextRange Part) {
  auto IsUsed = [&](StringRef Name) {
    return Name.empty() || Body.Source.mentions(Part, Name) ||
           any_of(seq(S.First, Body[S.Last].AfterLast), [&](StatementId Id) {
             return is_contained(Body[Id].InactiveNames, Name);
           });
  };
  return any_of(seq(Loop, S.First), [&](StatementId Id) {
    return any_of(Body[Id].Declares, IsUsed);
  });
}

bool isCheckFree(const SourceFunction &Body, StatementId Loop, Span S,
                 TextRange Call) {
  const TextRange Whole = Body.range(S);
  return !usesLoopName(Body, Loop, S, {Whole.Begin, Call.Begin}) &&
         !usesLoopName(Body, Loop, S, {Call.End, Whole.End});
}

bool offer(FixPlanner &Fixes, const SourceFunction &Body, Finding Planned,
           std::optional<Objection> Refused) {
  if (Fixes.hasWarned(Body, Planned.Where))
    return false;
  if (Body.isFrozen())
    Refused = {Planned.Where, Body.Frozen};
  else if (!Refused && !Body.mayGain(Planned.Edits))
    Refused = {Planned.Where, Cause::NotInOtherBuilds};
  if (!Refused && Fixes.accept(Body, Planned))
    return true;
  const Objection Why =
      Refused.value_or(Objection{Planned.Where, Cause::EditedByOtherFix});
  Planned.Edits.clear();
  Planned.Notes.push_back(Why.asNote());
  Fixes.warn(Body, std::move(Planned));
  return false;
}

} // namespace gsohc
