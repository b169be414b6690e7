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
static bool assigns(const Body &B, StatementId Id, StringRef Name) {
  StringRef Text = B.Source.slice(B.range(Id));
  return B[Id].Kind == StatementKind::Simple && Text.consume_front(Name) &&
         Text.ltrim().starts_with("=") && !Text.ltrim().starts_with("==");
}

/// Whether the statement's own text, without that of its children, has the
/// name.
static bool ownTextMentions(const Body &B, StatementId Id, StringRef Name) {
  uint32_t From = B[Id].Begin;
  for (StatementId Child = Id + 1; Child < B[Id].AfterLast;
       Child = B[Child].AfterLast)
    // Text between the statements of a block belongs to other builds.
    if (B[Id].Kind != StatementKind::Block &&
        B.Source.mentions({std::exchange(From, B[Child].End), B[Child].Begin},
                          Name))
      return true;
  return B[Id].Kind != StatementKind::Block &&
         (B.Source.mentions({From, B[Id].End}, Name) ||
          is_contained(B[Id].HiddenNames, Name));
}

static bool isPlainDeclaration(const Workspace &W, const Body &B,
                               StatementId Id) {
  const Function &Code = B.Def.Code;
  return B[Id].Kind == StatementKind::Simple && B[Id].Declares.size() == 1 &&
         !B[Id].IsFixed && !B[Id].HasDirectives && B.filler(Id).empty() &&
         !W.isEdited(B, Id) &&
         none_of(Code.Operations,
                 [&](const Operation &Op) {
                   return Op.Statement == Id &&
                          Op.Kind != OperationKind::Compute;
                 }) &&
         none_of(Code.Variables, [&](StringRef Other) {
           return !Other.empty() && Other != B[Id].Declares[0] &&
                  B.mentions(Id, Other);
         });
}

static std::optional<Orphan> asOrphan(const Workspace &W, const Body &B, Span S,
                                      StringRef Name, bool IsParameter) {
  StatementId Declaration = NoId;
  for (const StatementId Id : seq(S.First))
    if (is_contained(B[Id].Declares, Name) &&
        B.contains(Id ? B[Id].Parent : 0, S.First))
      Declaration = Id;
  if (Declaration == NoId ? !IsParameter
                          : B[Declaration].DeclaresGuard ||
                                B[Declaration].Kind != StatementKind::Simple)
    return std::nullopt;
  const StatementId Scope = Declaration == NoId ? 0 : B[Declaration].Parent;
  bool IsNamed = Declaration == NoId;
  for (const StatementId Id :
       seq(IsNamed ? 0 : Declaration + 1, B[Scope].AfterLast)) {
    if (B.contains(S, Id) || !ownTextMentions(B, Id, Name))
      continue;
    if (!W.isErased(B, Id) && !assigns(B, Id, Name))
      return std::nullopt;
    IsNamed = true;
  }
  const bool CanGo =
      !IsNamed && isPlainDeclaration(W, B, Declaration) &&
      count(B.Def.Code.Variables, Name) == 1 &&
      !B.Source.mentions({B[Declaration].End, B[S.First].Begin}, Name) &&
      !B.Source.mentions({B[S.Last].End, B[Scope].End}, Name);
  return Orphan{Name, CanGo ? Declaration : NoId};
}

static SmallVector<Orphan, 1> findOrphans(const Workspace &W, const Body &B,
                                          Span S, TextRange Gone) {
  const Function &Code = B.Def.Code;
  const TextRange Whole = B.range(S);
  SmallVector<Orphan, 1> Found;
  for (auto [Id, Name] : enumerate(Code.Variables))
    if (!Name.empty() && Name != "this" && B.Source.mentions(Gone, Name) &&
        !B.Source.mentions({Whole.Begin, Gone.Begin}, Name) &&
        !B.Source.mentions({Gone.End, Whole.End}, Name) &&
        none_of(Found, [&](const Orphan &O) { return O.Name == Name; }) &&
        none_of(seq(S.First, B[S.Last].AfterLast), [&](StatementId Own) {
          return is_contained(B[Own].Declares, Name);
        }))
      if (const std::optional<Orphan> Unread =
              asOrphan(W, B, S, Name, Id <= Code.NumParameters))
        Found.push_back(*Unread);
  return Found;
}

bool leavesUnused(const Workspace &W, const Body &B, Span S, TextRange Gone) {
  return !findOrphans(W, B, S, Gone).empty();
}

static std::string discard(StringRef Name) {
  return ("(void)" + Name + ";").str();
}

Edit cutStatements(const Workspace &W, const Body &B, Span S) {
  const TextRange Taken = B.Source.withComments(B.range(S));
  const std::string Uses =
      join(map_range(findOrphans(W, B, S, B.range(S)),
                     [](const Orphan &O) { return discard(O.Name); }),
           " ");
  return Uses.empty() ? B.Source.cut(Taken) : B.Source.replace(Taken, Uses);
}

/// The static functions that only \p S still calls.
static SmallVector<const Definition *, 1>
findUnusedCallees(const Workspace &W, const Body &B, Span S) {
  auto IsGone = [&](const std::pair<Body *, StatementId> &Site) {
    const auto [Caller, Id] = Site;
    return Caller && Id != NoId &&
           (Caller->Def.UnitIndex != B.Def.UnitIndex ||
            (Caller == &B && B.contains(S, Id)) || W.isErased(*Caller, Id));
  };
  SmallVector<const Definition *, 1> Unused;
  for (const Operation &Op : B.Def.Code.Operations)
    if (B.contains(S, Op.Statement))
      for (const Definition *Callee : W.program().callees(B.Def, Op))
        if (Callee->Code.WarnsIfUnused && !Callee->Name.HasUnseenCallers &&
            !is_contained(Unused, Callee) &&
            all_of(W.bodyOf(*Callee)->Calls, IsGone))
          Unused.push_back(Callee);
  return Unused;
}

std::vector<Edit> eraseStatements(const Workspace &W, const Body &B, Span S) {
  std::vector<Edit> Edits(1);
  SmallVector<std::string, 1> Uses;
  for (const auto &[Name, Declaration] : findOrphans(W, B, S, B.range(S)))
    if (Declaration == NoId)
      Uses.push_back(discard(Name));
    else
      Edits.push_back(B.Source.erase(B.range(Declaration)));
  // Other files may include a header, so that stays as it is.
  for (const Definition *Callee : findUnusedCallees(W, B, S))
    if (!Callee->isInHeader())
      Edits.push_back(W.bodyOf(*Callee)->Source.prepend(
          *Callee->Code.WarnsIfUnused, "[[maybe_unused]] "));
    else if (Callee->Name.IsExtensible && Callee->Code.Scope.empty())
      Uses.push_back(discard(Callee->Name.Name));
  std::string Filler = join(Uses, " ");
  if (!B.filler(S).empty() && Uses.size() != 1)
    Filler = Uses.empty() ? B.filler(S).str() : "{ " + Filler + " }";
  Edits.front() = B.Source.erase(B.range(S), Filler);
  return Edits;
}

} // namespace gsohc
