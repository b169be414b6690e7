//===- Erasure.cpp - Deleting statements without a new warning ------------===//

#include "analysis/fix/Erasure.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

namespace {

/// A variable that nothing would read any more.
struct Orphan {
  StringRef Name;
  /// Its declaration, if that can go too; else NoId.
  StatementId Declaration;
};

} // namespace

/// Whether the statement has the form `Name = ...;`.
static bool assigns(const SourceFunction &Body, StatementId Id,
                    StringRef Name) {
  StringRef Text = Body.Source.slice(Body.range(Id));
  return Body[Id].Kind == StatementKind::Simple && Text.consume_front(Name) &&
         Text.ltrim().starts_with("=") && !Text.ltrim().starts_with("==");
}

/// Whether the statement's own text, without that of its children, has the
/// name.
static bool ownTextMentions(const SourceFunction &Body, StatementId Id,
                            StringRef Name) {
  uint32_t From = Body[Id].Begin;
  for (StatementId Child = Id + 1; Child < Body[Id].AfterLast;
       Child = Body[Child].AfterLast)
    // Text between the statements of a block belongs to other builds.
    if (Body[Id].Kind != StatementKind::Block &&
        Body.Source.mentions(
            {std::exchange(From, Body[Child].End), Body[Child].Begin}, Name))
      return true;
  return Body[Id].Kind != StatementKind::Block &&
         (Body.Source.mentions({From, Body[Id].End}, Name) ||
          is_contained(Body[Id].InactiveNames, Name));
}

static bool isPlainDeclaration(const FixPlanner &Fixes,
                               const SourceFunction &Body, StatementId Id) {
  const Function &Code = Body.Def.Code;
  return Body[Id].Kind == StatementKind::Simple &&
         Body[Id].Declares.size() == 1 && !Body[Id].IsFixed &&
         !Body[Id].HasDirectives && Body.filler(Id).empty() &&
         !Fixes.isEdited(Body, Id) &&
         none_of(Code.Operations,
                 [&](const Operation &Op) {
                   return Op.Statement == Id &&
                          Op.Kind != OperationKind::Compute;
                 }) &&
         none_of(Code.Variables, [&](StringRef Other) {
           return !Other.empty() && Other != Body[Id].Declares[0] &&
                  Body.mentions(Id, Other);
         });
}

static std::optional<Orphan> asOrphan(const FixPlanner &Fixes,
                                      const SourceFunction &Body, Span S,
                                      StringRef Name, bool IsParameter) {
  StatementId Declaration = NoId;
  for (const StatementId Id : seq(S.First))
    if (is_contained(Body[Id].Declares, Name) &&
        Body.contains(Id ? Body[Id].Parent : 0, S.First))
      Declaration = Id;
  if (Declaration == NoId ? !IsParameter
                          : Body[Declaration].DeclaresGuard ||
                                Body[Declaration].Kind != StatementKind::Simple)
    return std::nullopt;
  const StatementId Scope = Declaration == NoId ? 0 : Body[Declaration].Parent;
  bool IsNamed = Declaration == NoId;
  for (const StatementId Id :
       seq(IsNamed ? 0 : Declaration + 1, Body[Scope].AfterLast)) {
    if (Body.contains(S, Id) || !ownTextMentions(Body, Id, Name))
      continue;
    if (!Fixes.isErased(Body, Id) && !assigns(Body, Id, Name))
      return std::nullopt;
    IsNamed = true;
  }
  const bool CanGo =
      !IsNamed && isPlainDeclaration(Fixes, Body, Declaration) &&
      count(Body.Def.Code.Variables, Name) == 1 &&
      !Body.Source.mentions({Body[Declaration].End, Body[S.First].Begin},
                            Name) &&
      !Body.Source.mentions({Body[S.Last].End, Body[Scope].End}, Name);
  return Orphan{Name, CanGo ? Declaration : NoId};
}

static SmallVector<Orphan, 1> findOrphans(const FixPlanner &Fixes,
                                          const SourceFunction &Body, Span S,
                                          TextRange Gone) {
  const Function &Code = Body.Def.Code;
  const TextRange Whole = Body.range(S);
  SmallVector<Orphan, 1> Found;
  for (auto [Id, Name] : enumerate(Code.Variables))
    if (!Name.empty() && Name != "this" && Body.Source.mentions(Gone, Name) &&
        !Body.Source.mentions({Whole.Begin, Gone.Begin}, Name) &&
        !Body.Source.mentions({Gone.End, Whole.End}, Name) &&
        none_of(Found, [&](const Orphan &O) { return O.Name == Name; }) &&
        none_of(seq(S.First, Body[S.Last].AfterLast), [&](StatementId Own) {
          return is_contained(Body[Own].Declares, Name);
        }))
      if (const std::optional<Orphan> Unread =
              asOrphan(Fixes, Body, S, Name, Id <= Code.NumParameters))
        Found.push_back(*Unread);
  return Found;
}

bool leavesUnused(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                  TextRange Gone) {
  return !findOrphans(Fixes, Body, S, Gone).empty();
}

static std::string discard(StringRef Name) {
  return ("(void)" + Name + ";").str();
}

Edit cutStatements(const FixPlanner &Fixes, const SourceFunction &Body,
                   Span S) {
  const TextRange Taken = Body.Source.withComments(Body.range(S));
  const std::string Uses =
      join(map_range(findOrphans(Fixes, Body, S, Body.range(S)),
                     [](const Orphan &O) { return discard(O.Name); }),
           " ");
  return Uses.empty() ? Body.Source.cut(Taken)
                      : Body.Source.replace(Taken, Uses);
}

/// The static functions that only \p S still calls.
static SmallVector<const Definition *, 1>
findUnusedCallees(const FixPlanner &Fixes, const SourceFunction &Body, Span S) {
  auto IsGone = [&](const std::pair<SourceFunction *, StatementId> &Site) {
    const auto [Caller, Id] = Site;
    return Caller && Id != NoId &&
           (Caller->Def.UnitIndex != Body.Def.UnitIndex ||
            (Caller == &Body && Body.contains(S, Id)) ||
            Fixes.isErased(*Caller, Id));
  };
  SmallVector<const Definition *, 1> Unused;
  for (const Operation &Op : Body.Def.Code.Operations)
    if (Body.contains(S, Op.Statement))
      for (const Definition *Callee : Fixes.program().callees(Body.Def, Op))
        if (Callee->Code.WarnsIfUnused && !Callee->Name.HasUnseenCallers &&
            !is_contained(Unused, Callee) &&
            all_of(Fixes.bodyOf(*Callee)->Calls, IsGone))
          Unused.push_back(Callee);
  return Unused;
}

std::vector<Edit> eraseStatements(const FixPlanner &Fixes,
                                  const SourceFunction &Body, Span S) {
  std::vector<Edit> Edits(1);
  SmallVector<std::string, 1> Uses;
  for (const auto &[Name, Declaration] :
       findOrphans(Fixes, Body, S, Body.range(S)))
    if (Declaration == NoId)
      Uses.push_back(discard(Name));
    else
      Edits.push_back(Body.Source.erase(Body.range(Declaration)));
  // Other files may include a header, so that stays as it is.
  for (const Definition *Callee : findUnusedCallees(Fixes, Body, S))
    if (!Callee->isInHeader())
      Edits.push_back(Fixes.bodyOf(*Callee)->Source.prepend(
          *Callee->Code.WarnsIfUnused, "[[maybe_unused]] "));
    else if (Callee->Name.IsExtensible && Callee->Code.Scope.empty())
      Uses.push_back(discard(Callee->Name.Name));
  std::string Filler = join(Uses, " ");
  if (!Body.filler(S).empty() && Uses.size() != 1)
    Filler = Uses.empty() ? Body.filler(S).str() : "{ " + Filler + " }";
  Edits.front() = Body.Source.erase(Body.range(S), Filler);
  return Edits;
}

} // namespace gsohc
