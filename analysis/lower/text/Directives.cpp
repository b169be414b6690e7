//===- Directives.cpp - What directives mean for statements ---------------===//

#include "analysis/lower/text/StatementTree.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool isPragma(const RawToken &T) {
  return !T.Directive.empty() && T.Directive.front() == "pragma";
}

static bool isParallelPragma(const RawToken &T) {
  return isPragma(T) &&
         (is_contained(T.Directive, "omp") || is_contained(T.Directive, "acc"));
}

/// The words in parentheses, each on its own.
static Words operandsOf(ArrayRef<StringRef> Pragma) {
  Words Operands;
  int Depth = 0;
  for (const StringRef Word : Pragma) {
    Depth += (Word == "(") - (Word == ")");
    if (Depth > 0 && isAsciiIdentifierStart(Word[0]))
      Operands.append({Word, ";"});
  }
  return Operands;
}

/// Whether the directive changes what later text means.
static bool changesMeaning(const RawToken &T) {
  auto HasScope = [](StringRef Word) {
    return Word.contains("diag") || Word.ends_with("_options") ||
           is_contained({"STDC", "float_control", "fp", "optimize", "pack",
                         "pop_macro", "warning"},
                        Word);
  };
  return is_contained({"define", "undef", "include"}, T.directiveName()) ||
         T.Word == "_Pragma" ||
         (T.directiveName() == "pragma" &&
          any_of(ArrayRef(T.Directive).take_front(3), HasScope));
}

void StatementTree::findZones() {
  Zones.emplace_back();
  const ArrayRef<Group> Groups = Owner.PP.groups(File);
  // The zones around the open groups. One that has seen a definition is stale.
  SmallVector<Zone> Around;
  uint32_t NumRegions = 1;
  for (const RawToken &T : Tokens) {
    const StringRef Name = T.directiveName();
    Zone Next{T.Offset, NumRegions++};
    if (Name.starts_with("if"))
      Around.push_back(Zones.back());
    const Group *Opened = partition_point(
        Groups, [&](const Group &G) { return G.Begin < T.Offset; });
    if (changesMeaning(T)) {
      for (Zone &Stale : Around)
        Stale.Region = NumRegions++;
    } else if (Around.empty() ||
               (Name != "endif" &&
                (Opened == Groups.end() || Opened->Begin != T.Offset))) {
      continue;
    } else if (Name == "endif") {
      Next.Region = Around.pop_back_val().Region;
    } else if (Opened->Present == Presence::Always &&
               !is_contained(Opened->Condition, "__CUDA_ARCH__")) {
      Next.Region = Around.back().Region;
    }
    Zones.push_back(Next);
  }
}

const StatementTree::Zone &StatementTree::zoneAt(uint32_t Offset) const {
  return *std::prev(partition_point(
      Zones, [&](const Zone &Z) { return Z.Offset <= Offset; }));
}

void StatementTree::makeConfigured(StatementId Id, bool WithChildren) {
  for (const StatementId Nested :
       seq(Id, WithChildren ? Statements[Id].AfterLast : Id + 1)) {
    Statements[Nested].IsConditional = true;
    Statements[Nested].RunsOnce = false;
    Statements[Nested].Bound.reset();
    Flags[Nested] |= OperationFlag::Configured;
  }
}

/// Other builds may skip or repeat these statements, and nothing may leave
/// them.
void StatementTree::addInactiveBlock(TextRange Enclosed) {
  for (Statement &S : Statements)
    if (S.Begin > Enclosed.Begin && S.Begin <= Enclosed.End) {
      S.Region += (Enclosed.Begin + 1) << 12;
      S.IsConditional = true;
    }
  InactiveBlocks.push_back(Enclosed);
}

void StatementTree::addInactiveBraces(uint32_t Offset, unsigned Closes,
                                      unsigned Opens) {
  // A macro that is a statement of its own stands between its neighbors.
  StatementId In = at(Offset);
  for (; Statements[In].Kind != StatementKind::Block;
       In = Statements[In].Parent)
    Offset = Statements[In].Begin - 1;
  for (; Closes > 0; --Closes) {
    const bool IsMatched = !OpenBraces.empty() && at(OpenBraces.back()) == In;
    addInactiveBlock(
        {IsMatched ? OpenBraces.pop_back_val() : Statements[In].Begin, Offset});
  }
  OpenBraces.append(Opens, Offset);
}

std::vector<TextRange> StatementTree::takeInactiveBlocks() {
  for (const uint32_t Offset : std::exchange(OpenBraces, {}))
    addInactiveBlock({Offset, Statements[at(Offset)].End - 1});
  return std::move(InactiveBlocks);
}

void StatementTree::applyGroup(const Group &Active) {
  const StatementId First = at(Active.Begin), Last = at(Active.End);
  const bool IsWhole =
      First == Last && Statements[First].Kind == StatementKind::Block;
  bool IsEmpty = true;
  for (StatementId Id = 1; Id < Statements.size(); ++Id) {
    Statement &S = Statements[Id];
    const bool Begins = Active.contains(S.Begin),
               Ends = Active.contains(S.End - 1);
    S.IsConditional |= Begins || Ends;
    if (Active.IsMirrored || (!Begins && !Ends))
      continue;
    IsEmpty = false;
    if (!IsWhole) {
      S.IsFixed = true;
      makeConfigured(Id, /*WithChildren=*/false);
    } else if (S.Parent == First) {
      S.Settings.push_back(Active.Setting);
    }
  }
  if (IsWhole && !IsEmpty)
    Optional.push_back({{Active.Begin, Active.End}, Active.Setting});
  // It is a part of one statement.
  for (const StatementId Id : {First, Last})
    if (Statements[Id].Kind != StatementKind::Block && !Active.IsMirrored)
      makeConfigured(Id, /*WithChildren=*/false);
}

/// Such a construct starts no thread, and waits for none at its end.
static bool selectsOneThread(const RawToken &Pragma) {
  return (is_contained(Pragma.Directive, "master") ||
          is_contained(Pragma.Directive, "masked")) &&
         !is_contained(Pragma.Directive, "parallel") &&
         none_of(Pragma.Directive,
                 [](StringRef Word) { return Word.starts_with("task"); });
}

void StatementTree::applyPrecedingText(StatementId Id) {
  Statement &S = Statements[Id];
  ArrayRef<RawToken> Before = tokensBefore(S.Begin);
  for (; !Before.back().Directive.empty(); Before = Before.drop_back()) {
    S.IsFixed |= isPragma(Before.back());
    if (isParallelPragma(Before.back()) && !selectsOneThread(Before.back()))
      Flags[Id] |= OperationFlag::Parallel;
  }

  // Braces around it would not pair up in every build.
  if (const Statement &Parent = Statements[S.Parent];
      Parent.Kind != StatementKind::Block && S.Kind != StatementKind::Block)
    S.IsFixed |= Before.size() != tokensBefore(S.Begin).size();

  // An empty macro or inactive text may stand for `if (...)` in other builds.
  StatementId Previous = Id - 1;
  while (Previous != S.Parent && Statements[Previous].Parent != S.Parent)
    Previous = Statements[Previous].Parent;
  if (Statements[S.Parent].Kind == StatementKind::Block &&
      !isa<NullStmt>(Nodes[Id].front()) &&
      Before.back().End != Statements[Previous].End &&
      !is_contained({";", "{", "}", ":"}, Before.back().Word)) {
    S.IsFixed = true;
    makeConfigured(Id);
  }
}

void StatementTree::applyDirectives() {
  for (const StatementId Id : seq<StatementId>(1, Statements.size())) {
    Statement &S = Statements[Id];
    S.Region = zoneAt(S.Begin).Region;
    Flags[Id] |= Flags[S.Parent];
    applyPrecedingText(Id);
  }
  for (const Group &G : Owner.PP.groups(File))
    if (G.Begin > Statements[0].Begin && G.End < Statements[0].End &&
        G.Present == Presence::Sometimes && Owner.PP.isActive(File, G))
      applyGroup(G);

  for (const RawToken &T : Tokens) {
    if (T.Directive.empty())
      continue;
    const StatementId In = at(T.Offset);
    // Whole groups and pragmas move with the statement that they are in.
    for (StatementId Up = In; Up != 0; Up = Statements[Up].Parent) {
      Statements[Up].HasDirectives = true;
      Statements[Up].ChangesMeaning |= changesMeaning(T);
      Statements[Up].IsFixed |=
          changesMeaning(T) ||
          (!isPragma(T) && zoneAt(Statements[Up].Begin).Region !=
                               zoneAt(Statements[Up].End - 1).Region);
    }
    if (isParallelPragma(T)) {
      Clauses.push_back({T.Offset, operandsOf(T.Directive)});
    }
    // A parallel region ends with its statement. Any other construct may wait
    // for threads that started elsewhere, or leave tasks behind.
    const bool IsSelfContained = is_contained(T.Directive, "parallel") ||
                                 is_contained(T.Directive, "simd") ||
                                 selectsOneThread(T);
    if (isParallelPragma(T) && !any(Flags[In], OperationFlag::Parallel) &&
        (!IsSelfContained || is_contained(T.Directive, "target") ||
         is_contained(T.Directive, "acc")))
      Signals.push_back(T.Offset);
  }
}

} // namespace gsohc
