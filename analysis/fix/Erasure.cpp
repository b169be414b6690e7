//===- Erasure.cpp - Deleting statements without a new warning ------------===//

#include "analysis/fix/Erasure.h"
#include "analysis/facts/Addresses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

namespace {

/// A name that nothing would use any more.
struct Orphan {
  /// An expression that uses it.
  std::string Use;
  /// Its declaration, if that can go too; else NoId.
  StatementId Declaration = NoId;
  /// Whether other functions can name it too.
  bool IsShared = false;
};

} // namespace

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

static StringRef firstWord(const SourceFunction &Body, StatementId Id) {
  return Body.Source.slice(Body.range(Id)).take_while(isWordCharacter);
}

/// The offsets at which \p Text has the name as a whole word.
static SmallVector<size_t, 2> findWord(StringRef Text, StringRef Name) {
  SmallVector<size_t, 2> Found;
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1))
    if ((At == 0 || !isWordCharacter(Text[At - 1])) &&
        Text.drop_front(At).take_while(isWordCharacter) == Name)
      Found.push_back(At);
  return Found;
}

static bool mentions(const SourceFunction &Body, TextRange R, StringRef Name) {
  const StringRef Text = Body.Source.slice(R);
  return Body.Source.mentions(R, Name) ||
         any_of(findWord(Text, Name), [&](size_t At) {
           return Text.take_front(At).ends_with("this->");
         });
}

/// The name with the qualifiers that \p Text puts ahead of it.
static StringRef asSpelledIn(StringRef Text, StringRef Name) {
  const SmallVector<size_t, 2> Found = findWord(Text, Name);
  if (Found.empty())
    return Name;
  size_t Begin = Found.front();
  while (Text.take_front(Begin).ends_with("::"))
    for (Begin -= 2; Begin > 0 && isWordCharacter(Text[Begin - 1]);)
      --Begin;
  return Text.slice(Begin, Found.front() + Name.size());
}

static StringRef withoutScope(StringRef Name) {
  return Name.contains("::") ? Name.rsplit("::").second : Name;
}

/// Whether the statement has the form `Name = ...;`, or sets a part of the
/// variable and does nothing else with it.
static bool assigns(const SourceFunction &Body, StatementId Id,
                    StringRef Name) {
  StringRef Text = Body.Source.slice(Body.range(Id));
  if (Body[Id].Kind != StatementKind::Simple || !Text.consume_front(Name))
    return false;
  Text = Text.ltrim();
  if (!Text.starts_with("[") && !Text.starts_with("."))
    return Text.starts_with("=") && !Text.starts_with("==");
  const Function &Code = Body.Def.Code;
  return is_contained(Code.Variables, Name) &&
         all_of(Code.Operations, [&](const Operation &Op) {
           return Op.Statement != Id ||
                  all_of(Op.Operands, [&](const Operand &O) {
                    const VariableId Base = baseOf(Code, O.Value);
                    return O.Use == Role::Target || Base == NoId ||
                           Code.Variables[Base] != Name;
                  });
         });
}

/// Whether the statement's own text, without that of its children, has the
/// name.
static bool ownTextMentions(const SourceFunction &Body, StatementId Id,
                            StringRef Name) {
  // Text between the statements of a block belongs to other builds.
  if (Body[Id].Kind == StatementKind::Block ||
      Body[Id].Kind == StatementKind::Label)
    return Body[Id].Kind == StatementKind::Label &&
           firstWord(Body, Id) == "case" &&
           mentions(Body, Body.range(Id), Name);
  uint32_t From = Body[Id].Begin;
  for (StatementId Child = Id + 1; Child < Body[Id].AfterLast;
       Child = Body[Child].AfterLast)
    if (mentions(Body,
                 {std::exchange(From, Body[Child].End), Body[Child].Begin},
                 Name))
      return true;
  return mentions(Body, {From, Body[Id].End}, Name) ||
         is_contained(Body[Id].InactiveNames, Name);
}

/// Whether every build that compiles \p Gone compiles statement \p Id too.
/// \p Gone is NoId if it is in another function.
static bool isCompiledWith(const SourceFunction &Body, StatementId Id,
                           StatementId Gone) {
  return firstWord(Body, Id) != "assert" &&
         (!Body[Id].IsConditional ||
          (Gone != NoId && Body[Id].Region == Body[Gone].Region));
}

/// Whether one of \p Users keeps the name in use once \p S is gone. \p S has no
/// statements if it is in another function.
static bool staysUsed(const FixPlanner &Fixes, const SourceFunction &Body,
                      iota_range<StatementId> Users, Span S, StringRef Name) {
  return any_of(Users, [&](StatementId Id) {
    return (S.First == NoId || !Body.contains(S, Id)) &&
           ownTextMentions(Body, Id, Name) && !Fixes.isErased(Body, Id) &&
           !assigns(Body, Id, Name) && isCompiledWith(Body, Id, S.First);
  });
}

/// The variables of a function, its local types and its constants.
static SmallSetVector<StringRef, 16> localNames(const Function &Code) {
  SmallSetVector<StringRef, 16> Names(Code.Variables.begin(),
                                      Code.Variables.end());
  for (const Statement &S : drop_begin(Code.Statements))
    Names.insert(S.Declares.begin(), S.Declares.end());
  Names.remove("");
  Names.remove("this");
  return Names;
}

static bool isPlainDeclaration(const FixPlanner &Fixes,
                               const SourceFunction &Body, StatementId Id) {
  const Function &Code = Body.Def.Code;
  auto IsUsedThere = [&](StringRef Other) {
    return Other != Body[Id].Declares[0] &&
           Body.mentions(Id, withoutScope(Other));
  };
  return Body[Id].Kind == StatementKind::Simple &&
         Body[Id].Declares.size() == 1 && !Body[Id].IsFixed &&
         !Body[Id].HasDirectives && Body.filler(Id).empty() &&
         !Fixes.isEdited(Body, Id) &&
         none_of(Code.Operations,
                 [&](const Operation &Op) {
                   return Op.Statement == Id &&
                          Op.Kind != OperationKind::Compute;
                 }) &&
         none_of(localNames(Code), IsUsedThere) &&
         none_of(Code.SoleUses, IsUsedThere) &&
         none_of(Fixes.functions(), [&](const SourceFunction &Other) {
           return Other.Def.Code.WarnsIfUnused &&
                  IsUsedThere(Other.Def.Name.Name);
         });
}

/// The statement whose declaration of the name is in scope at \p At, or NoId.
static StatementId findDeclaration(const SourceFunction &Body, StatementId At,
                                   StringRef Name) {
  for (const StatementId Id : reverse(seq<StatementId>(1, std::max(At, 1U))))
    if (is_contained(Body[Id].Declares, Name) &&
        Body.contains(
            Body[Id].Kind == StatementKind::Simple ? Body[Id].Parent : Id, At))
      return Id;
  return NoId;
}

static std::optional<Orphan> asLocalOrphan(const FixPlanner &Fixes,
                                           const SourceFunction &Body, Span S,
                                           StringRef Name) {
  const Function &Code = Body.Def.Code;
  const StatementId Id = findDeclaration(Body, S.First, Name);
  if (Id == NoId) {
    const bool IsParameter = is_contained(
        ArrayRef(Code.Variables).take_front(Code.NumParameters + 1), Name);
    if (!IsParameter || staysUsed(Fixes, Body, seq(Body.size()), S, Name))
      return std::nullopt;
    return Orphan{Name.str()};
  }
  const Statement &Declaration = Body[Id];
  const bool IsInHead = Declaration.Kind != StatementKind::Simple;
  const Statement &Scope = IsInHead ? Declaration : Body[Declaration.Parent];
  if (Declaration.DeclaresGuard ||
      staysUsed(Fixes, Body, seq(Id + 1, Scope.AfterLast), S, Name))
    return std::nullopt;
  if (IsInHead) {
    const StringRef Head =
        Body.Source.slice({Declaration.Begin, Body[Id + 1].Begin});
    return findWord(Head, Name).size() == 1 ? std::optional(Orphan{Name.str()})
                                            : std::nullopt;
  }

  const StringRef Keyword = firstWord(Body, Id);
  const bool IsAlias = Keyword == "using" || Keyword == "typedef";
  if (!IsAlias && !is_contained(Code.Variables, Name) &&
      !is_contained({"const", "constexpr", "static"}, Keyword))
    return std::nullopt;
  const bool CanGo =
      isPlainDeclaration(Fixes, Body, Id) && count(Code.Variables, Name) <= 1 &&
      !Body.Source.mentions({Declaration.End, Body[S.First].Begin}, Name) &&
      !Body.Source.mentions({Body[S.Last].End, Scope.End}, Name) &&
      none_of(seq(Id + 1, Scope.AfterLast), [&](StatementId Other) {
        return !Body.contains(S, Other) && ownTextMentions(Body, Other, Name);
      });
  return Orphan{IsAlias ? ("sizeof(" + Name + ")").str() : Name.str(),
                CanGo ? Id : NoId};
}

static bool holdsLambda(const FixPlanner &Fixes, const SourceFunction &Body,
                        StatementId Id) {
  return any_of(Fixes.functions(), [&](const SourceFunction &Inner) {
    return Inner.Def.file().Path == Body.Def.file().Path && Inner.size() > 0 &&
           Body[Id].Begin < Inner[0].Begin && Inner[0].End <= Body[Id].End;
  });
}

/// \p Used is one of the function's sole uses.
static std::optional<Orphan> asOuterOrphan(const FixPlanner &Fixes,
                                           const SourceFunction &Body, Span S,
                                           StringRef Used) {
  const StringRef Name = withoutScope(Used);
  const bool IsShared = Name != Used;
  // A lambda speaks for itself, as its statements may go.
  auto KeepsUsed = [&](const SourceFunction &Other) {
    return Other.Def.UnitIndex == Body.Def.UnitIndex &&
           is_contained(Other.Def.Code.SoleUses, Used) &&
           any_of(seq(Other.size()), [&](StatementId Id) {
             return staysUsed(Fixes, Other, seq(Id, Id + 1),
                              &Other == &Body ? S : Span(), Name) &&
                    !holdsLambda(Fixes, Other, Id);
           });
  };
  if (findDeclaration(Body, S.First, Name) != NoId ||
      (IsShared ? any_of(Fixes.functions(), KeepsUsed)
                : staysUsed(Fixes, Body, seq(Body.size()), S, Name)))
    return std::nullopt;
  return Orphan{asSpelledIn(Body.Source.slice(Body.range(S)), Name).str(), NoId,
                IsShared};
}

static SmallVector<Orphan, 1> findOrphans(const FixPlanner &Fixes,
                                          const SourceFunction &Body, Span S,
                                          TextRange Gone) {
  const TextRange Whole = Body.range(S);
  const bool IsAllGone = Gone.Begin == Whole.Begin && Gone.End == Whole.End;
  auto LosesUse = [&](StringRef Name) {
    return (mentions(Body, Gone, Name) ||
            (IsAllGone && Body.mentions(S, Name))) &&
           !mentions(Body, {Whole.Begin, Gone.Begin}, Name) &&
           !mentions(Body, {Gone.End, Whole.End}, Name) &&
           none_of(seq(S.First, Body[S.Last].AfterLast), [&](StatementId Own) {
             return is_contained(Body[Own].Declares, Name);
           });
  };
  SmallVector<Orphan, 1> Found;
  for (const StringRef Name : localNames(Body.Def.Code))
    if (LosesUse(Name))
      if (std::optional<Orphan> Local = asLocalOrphan(Fixes, Body, S, Name))
        Found.push_back(std::move(*Local));
  for (const StringRef Used : Body.Def.Code.SoleUses)
    if (LosesUse(withoutScope(Used)))
      if (std::optional<Orphan> Outer = asOuterOrphan(Fixes, Body, S, Used))
        Found.push_back(std::move(*Outer));
  return Found;
}

bool leavesUnused(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                  TextRange Gone) {
  return !findOrphans(Fixes, Body, S, Gone).empty();
}

bool leavesUnused(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                  StringRef New) {
  return any_of(findOrphans(Fixes, Body, S, Body.range(S)),
                [&](const Orphan &Unused) {
                  return findWord(New, withoutScope(Unused.Use)).empty();
                });
}

static std::string discard(StringRef Name) {
  return ("(void)" + Name + ";").str();
}

Edit cutStatements(const FixPlanner &Fixes, const SourceFunction &Body,
                   Span S) {
  const TextRange Taken = Body.Source.withComments(Body.range(S));
  SmallVector<std::string, 1> Discards;
  // The text takes its uses of what is shared along.
  for (const Orphan &Unused : findOrphans(Fixes, Body, S, Body.range(S)))
    if (!Unused.IsShared)
      Discards.push_back(discard(Unused.Use));
  const std::string Uses = join(Discards, " ");
  return Uses.empty() ? Body.Source.cut(Taken)
                      : Body.Source.replace(Taken, Uses);
}

/// The static functions that only \p S still calls, in some build.
static SmallVector<const Definition *, 1>
findUnusedCallees(const FixPlanner &Fixes, const SourceFunction &Body, Span S) {
  // A template that loses its last call is no longer instantiated.
  SmallSetVector<const SourceFunction *, 2> Dropped;
  auto IsGone = [&](const std::pair<SourceFunction *, StatementId> &Site) {
    const auto [Caller, Id] = Site;
    return Caller && Id != NoId &&
           (Caller->Def.UnitIndex != Body.Def.UnitIndex ||
            (Caller == &Body && Body.contains(S, Id)) ||
            Dropped.contains(Caller) || Fixes.isErased(*Caller, Id) ||
            !isCompiledWith(*Caller, Id, Caller == &Body ? S.First : NoId));
  };
  SmallVector<const Definition *, 1> Unused;
  auto AddCallees = [&](const SourceFunction &Caller, Span Calls) {
    for (const Operation &Op : Caller.Def.Code.Operations)
      if (Caller.contains(Calls, Op.Statement))
        for (const Definition *Callee :
             Fixes.program().callees(Caller.Def, Op)) {
          const SourceFunction *Called = Fixes.bodyOf(*Callee);
          if (!Called || !all_of(Called->Calls, IsGone))
            continue;
          if (Callee->Code.WarnsIfUnused && !is_contained(Unused, Callee))
            Unused.push_back(Callee);
          else if (Callee->Code.IsTemplate)
            Dropped.insert(Called);
        }
  };
  AddCallees(Body, S);
  // The list grows on the way.
  for (size_t Done = 0; Done < Dropped.size();)
    AddCallees(*Dropped[Done++], 0);
  return Unused;
}

bool holdsLastUse(const FixPlanner &Fixes, const SourceFunction &Body, Span S) {
  for (const StatementId Id : seq(Body.size()))
    if (Body[Id].Kind == StatementKind::Label && !Body.contains(S, Id))
      if (const StringRef Label = firstWord(Body, Id);
          Label != "case" && Label != "default" && Body.mentions(S, Label) &&
          !staysUsed(Fixes, Body, seq(Body.size()), S, Label))
        return true;
  return any_of(findUnusedCallees(Fixes, Body, S), [&](const Definition *F) {
    return F->isInHeader() &&
           none_of(Body.Def.Code.SoleUses, [&](StringRef Used) {
             return withoutScope(Used) == F->Name.Name;
           });
  });
}

std::vector<Edit> eraseStatements(const FixPlanner &Fixes,
                                  const SourceFunction &Body, Span S) {
  std::vector<Edit> Edits(1);
  SmallVector<std::string, 1> Uses;
  for (const Orphan &Unused : findOrphans(Fixes, Body, S, Body.range(S)))
    if (Unused.Declaration == NoId)
      Uses.push_back(discard(Unused.Use));
    else
      Edits.push_back(Body.Source.erase(Body.range(Unused.Declaration)));
  // Other files may include a header, so its functions are among the orphans.
  for (const Definition *Callee : findUnusedCallees(Fixes, Body, S))
    if (!Callee->isInHeader())
      Edits.push_back(Fixes.bodyOf(*Callee)->Source.prepend(
          *Callee->Code.WarnsIfUnused, "[[maybe_unused]] "));
  std::string Filler = join(Uses, " ");
  if (!Body.filler(S).empty() && Uses.size() != 1)
    Filler = Uses.empty() ? Body.filler(S).str() : "{ " + Filler + " }";
  Edits.front() = Body.Source.erase(Body.range(S), Filler);
  return Edits;
}

} // namespace gsohc
