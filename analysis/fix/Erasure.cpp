//===- Erasure.cpp - Deleting statements without a new warning ------------===//

#include "analysis/fix/Erasure.h"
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

/// The words that the statements hold, or that their macros do.
static SmallSetVector<StringRef, 16> wordsOf(const SourceFunction &Body,
                                             Span S) {
  SmallSetVector<StringRef, 16> Words;
  StringRef Text = Body.Source.slice(Body.range(S));
  while (!(Text = Text.drop_until(isWordCharacter)).empty()) {
    Words.insert(Text.take_while(isWordCharacter));
    Text = Text.drop_while(isWordCharacter);
  }
  for (const StatementId Id : seq(S.First, Body[S.Last].AfterLast))
    Words.insert(Body[Id].InactiveNames.begin(), Body[Id].InactiveNames.end());
  Words.remove("this");
  return Words;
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
  return !Body[Id].IsConditional ||
         (Gone != NoId && Body[Id].Region == Body[Gone].Region);
}

/// Whether those builds also count its mention of the name as a use.
static bool countsAsUse(const SourceFunction &Body, StatementId Id,
                        StringRef Name, StatementId Gone) {
  return isCompiledWith(Body, Id, Gone) &&
         !is_contained(Body[Id].IdleNames, Name);
}

/// Whether one of \p Users keeps the name in use once \p S is gone. \p S has no
/// statements if it is in another function.
static bool staysUsed(const FixPlanner &Fixes, const SourceFunction &Body,
                      iota_range<StatementId> Users, Span S, StringRef Name) {
  const StatementId Declaration =
      S.First == NoId ? NoId : Body.findDeclaration(S.First, Name);
  return any_of(Users, [&](StatementId Id) {
    return (S.First == NoId || !Body.contains(S, Id)) &&
           ownTextMentions(Body, Id, Name) && !Fixes.isErased(Body, Id) &&
           countsAsUse(Body, Id, Name, S.First) &&
           !is_contained(Body[Id].Declares, Name) &&
           Body.findDeclaration(Id, Name) == Declaration;
  });
}

static bool isParameter(const Function &Code, StringRef Name) {
  return is_contained(
      ArrayRef(Code.Variables).take_front(Code.NumParameters + 1), Name);
}

static bool holdsLambda(const FixPlanner &Fixes, const SourceFunction &Body,
                        StatementId Id) {
  return any_of(Fixes.functions(), [&](const SourceFunction &Inner) {
    return Inner.Def.file().Path == Body.Def.file().Path && Inner.size() > 0 &&
           Body[Id].Begin < Inner[0].Begin && Inner[0].End <= Body[Id].End;
  });
}

/// Whether the statement computes, and sets only what it declares.
static bool onlyInitializes(const SourceFunction &Body, const Function &Code,
                            StatementId Id) {
  auto IsHarmless = [&](const Operand &O) {
    if (is_contained({Role::Reads, Role::Source, Role::Stored}, O.Use))
      return true;
    ValueId Address = O.Value;
    while (is_contained({ValueKind::Offset, ValueKind::Index, ValueKind::Array},
                        Code.Values[Address].Kind))
      Address = Code.Values[Address].Left;
    const Value &Set = Code.Values[Address];
    return Set.Kind == ValueKind::Variable &&
           (Code.Variables[Set.Immediate].empty() ||
            Code.Variables[Set.Immediate] == Body[Id].Declares[0]);
  };
  return all_of(Body.operations(Code, Id), [&](OperationId Op) {
    return Code.Operations[Op].Kind == OperationKind::Compute &&
           all_of(Code.Operations[Op].Operands, IsHarmless);
  });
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
         all_of(Body.Definitions,
                [&](const Definition *Def) {
                  return onlyInitializes(Body, Def->Code, Id);
                }) &&
         none_of(wordsOf(Body, Id),
                 [&](StringRef Word) {
                   return IsUsedThere(Word) &&
                          (isParameter(Code, Word) ||
                           Body.findDeclaration(Id, Word) != NoId);
                 }) &&
         none_of(Code.SoleUses, IsUsedThere) &&
         none_of(Fixes.functions(), [&](const SourceFunction &Other) {
           return Other.Def.Code.WarnsIfUnused &&
                  IsUsedThere(Other.Def.Name.Name);
         });
}

static std::optional<Orphan> asLocalOrphan(const FixPlanner &Fixes,
                                           const SourceFunction &Body, Span S,
                                           StringRef Name) {
  const Function &Code = Body.Def.Code;
  const StatementId Id = Body.findDeclaration(S.First, Name);
  if (Id == NoId) {
    if (!isParameter(Code, Name) ||
        staysUsed(Fixes, Body, seq(Body.size()), S, Name))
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
      !is_contained({"auto", "const", "constexpr", "static"}, Keyword))
    return std::nullopt;
  const bool CanGo =
      isPlainDeclaration(Fixes, Body, Id) && count(Code.Variables, Name) <= 1 &&
      !Body.Source.mentions({Declaration.End, Body[S.First].Begin}, Name) &&
      !Body.Source.mentions({Body[S.Last].End, Scope.End}, Name) &&
      none_of(seq(Id + 1, Scope.AfterLast), [&](StatementId Other) {
        return !Body.contains(S, Other) && ownTextMentions(Body, Other, Name);
      });
  // To nvcc, a closure is still unused if it is only named.
  const StringRef Prefix = holdsLambda(Fixes, Body, Id) ? "&" : "";
  return Orphan{IsAlias ? ("sizeof(" + Name + ")").str()
                        : (Prefix + Name).str(),
                CanGo ? Id : NoId};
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
  if (Body.findDeclaration(S.First, Name) != NoId ||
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
  for (const StringRef Name : wordsOf(Body, S))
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
  return any_of(
      findOrphans(Fixes, Body, S, Body.range(S)), [&](const Orphan &Unused) {
        return findWord(New, withoutScope(Unused.Use).ltrim('&')).empty();
      });
}

static std::string discard(const SourceFunction &Body, StringRef Use) {
  const ArrayRef<Discard> Special = Body.Def.Code.Discards;
  const Discard *Found = find_if(Special, [&](const Discard &Each) {
    return Each.Name == withoutScope(Use);
  });
  if (Found == Special.end())
    return ("(void)" + Use + ";").str();
  return Found->IsPack ? ("(void)sizeof...(" + Use + ");").str()
                       : ("(void)&" + Use + ";").str();
}

Edit cutStatements(const FixPlanner &Fixes, const SourceFunction &Body, Span S,
                   LeftBehind Left) {
  const TextRange Taken = Body.Source.withComments(Body.range(S));
  SmallVector<std::string, 1> Discards;
  for (const Orphan &Unused : findOrphans(Fixes, Body, S, Body.range(S)))
    if (Unused.IsShared ? Left.Statics : Left.Variables)
      Discards.push_back(discard(Body, Unused.Use));
  const std::string Uses = join(Discards, " ");
  return Uses.empty() ? Body.Source.cut(Taken)
                      : Body.Source.replace(Taken, Uses);
}

/// The static functions that only \p S still calls, in some build.
static SmallVector<const Definition *, 1>
findUnusedCallees(const FixPlanner &Fixes, const SourceFunction &Body, Span S) {
  // A template that loses its last call is no longer instantiated.
  SmallSetVector<const SourceFunction *, 2> Dropped;
  auto IsGone = [&](const SourceFunction *Caller, StatementId Id,
                    StringRef Name) {
    return Caller && Id != NoId &&
           (Caller->Def.UnitIndex != Body.Def.UnitIndex ||
            (Caller == &Body && Body.contains(S, Id)) ||
            Dropped.contains(Caller) || Fixes.isErased(*Caller, Id) ||
            !countsAsUse(*Caller, Id, Name, Caller == &Body ? S.First : NoId));
  };
  SmallVector<const Definition *, 1> Unused;
  auto AddCallees = [&](const SourceFunction &Caller, Span Calls) {
    const Function &Code = Caller.Def.Code;
    for (const OperationId Op : Caller.operations(Code, Calls))
      for (const Definition *Callee :
           Fixes.program().callees(Caller.Def, Code.Operations[Op])) {
        const SourceFunction *Called = Fixes.bodyOf(*Callee);
        if (!Called || !all_of(Called->Calls, [&](const auto &Site) {
              return Site.first == Called ||
                     IsGone(Site.first, Site.second, Callee->Name.Name);
            }))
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
  for (const StatementId Marker : Body.labels()) {
    const StringRef Label = firstWord(Body, Marker);
    auto StillJumps = [&](StatementId Id) {
      return !Body.contains(S, Id) && ownTextMentions(Body, Id, Label) &&
             !Fixes.isErased(Body, Id) && isCompiledWith(Body, Id, S.First);
    };
    if (!Body.contains(S, Marker) && Label != "case" && Label != "default" &&
        Body.mentions(S, Label) && none_of(seq(Body.size()), StillJumps))
      return true;
  }
  return any_of(findUnusedCallees(Fixes, Body, S), [&](const Definition *F) {
    return F->Code.IsMethod ||
           (F->isInHeader() &&
            none_of(Body.Def.Code.SoleUses, [&](StringRef Used) {
              return withoutScope(Used) == F->Name.Name;
            }));
  });
}

std::vector<Edit> eraseStatements(const FixPlanner &Fixes,
                                  const SourceFunction &Body, Span S) {
  std::vector<Edit> Edits(1);
  SmallVector<std::string, 1> Uses;
  for (const Orphan &Unused : findOrphans(Fixes, Body, S, Body.range(S)))
    if (Unused.Declaration == NoId)
      Uses.push_back(discard(Body, Unused.Use));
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
