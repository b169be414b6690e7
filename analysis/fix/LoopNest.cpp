//===- LoopNest.cpp - Statements that leave their loop --------------------===//

#include "analysis/fix/LoopNest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

/// The number of iterations from which a loop counts as one.
static constexpr double RepeatThreshold = 4;

LoopNest::LoopNest(const Body &B, Span S, StatementId Loop)
    : B(B), S(S), Loop(Loop) {
  for (StatementId Up = B[S.First].Parent; B.contains(Loop, Up);
       Up = B[Up].Parent)
    Enclosing.push_back(Up);
}

bool LoopNest::runs(Side Where, Activation A, NodeId Id) const {
  const StatementId In = A.statementOf(Id);
  return is_contained(Enclosing, In) ||
         (!B.contains(S, In) && (In < S.First) == (Where == Side::Ahead));
}

StringRef LoopNest::whyTextIsBound(ArrayRef<StatementId> Along) const {
  if (B[S.First].Region != B[Loop].Region)
    return "a preprocessor directive lies in between";
  for (const StatementId Up : Enclosing) {
    if (B[Up].Kind == StatementKind::Try)
      return "it would leave its try block";
    bool UsesNames = B.usesNamesOf(S, Up);
    for (StatementId Child = Up + 1; Child < S.First;
         Child = B[Child].AfterLast)
      UsesNames |= !is_contained(Along, Child) && B.usesNamesOf(S, Child);
    if (UsesNames)
      return "it uses a name that this loop declares";
  }
  return {};
}

NodeId LoopNest::findWrite(Activation A, const Footprint &Read) const {
  const Context &Ctx = *A.Ctx;
  NodeId Found = NoId;
  B.allNodes(A, Loop, [&](NodeId Id) {
    if (!Ctx.Err.isFatal(Id) && Ctx.G[Id].Kind != OperationKind::RecordEvent &&
        (Ctx.E[Id].Host.conflictsWith(Read) ||
         Ctx.E[Id].Ordered.conflictsWith(Read, HostVisible)))
      Found = Id;
    return Found == NoId;
  });
  return Found;
}

std::optional<Note> LoopNest::whyValuesAreBound(const Workspace &W,
                                                Activation A,
                                                ArrayRef<NodeId> Nodes) const {
  const Context &Ctx = *A.Ctx;
  auto StaysOrReturns = [&](NodeId Id) {
    const Node &N = Ctx.G[Id];
    return N.In != A.In || N.Kind != OperationKind::Jump ||
           N.Op->Immediate == NoId;
  };
  if (A.end(Loop) == NoId || !writesAreDead(Ctx, Nodes, A.end(Loop)) ||
      !B.allNodes(A, S, StaysOrReturns))
    return Note{B.Source.at(B[Loop].Begin), "its check depends on this loop"};
  if (const NodeId Write = findWrite(A, inputsOf(Ctx, Nodes)); Write != NoId)
    return W.explain(Ctx, {Write, "its arguments may change here"});
  return std::nullopt;
}

/// Whether the bound of a loop around the span is the same outside all of them.
bool LoopNest::isInvariant(Activation A, StatementId Inner) const {
  const std::optional<LoopBound> &Bound = A.code().Statements[Inner].Bound;
  Footprint Read;
  return Bound && A.Ctx->T.addLoads(A.In, Bound->Value, Read) &&
         findWrite(A, Read) == NoId;
}

std::optional<std::string> LoopNest::findGuard(Side Where) const {
  SmallVector<std::string> Conditions;
  for (const StatementId Up : reverse(Enclosing)) {
    if (B[Up].Kind == StatementKind::Block ||
        all_of(B.Activations,
               [&](Activation A) { return A.code().Statements[Up].RunsOnce; }))
      continue;
    const std::optional<LoopBound> &Bound = B[Up].Bound;
    if (!Bound || B[Up].Region != B[Loop].Region)
      return std::nullopt;
    const TextRange Written{Bound->Begin, Bound->End};
    for (const StatementId Id : seq(Loop, Up + 1))
      if (any_of(B[Id].Declares, [&](StringRef Name) {
            return Name.empty() || is_contained(B[Up].HiddenNames, Name) ||
                   B.Source.mentions(Written, Name);
          }))
        return std::nullopt;
    // Nothing runs between the place ahead of a `while` and its first test.
    const bool IsFirstTest =
        Where == Side::Ahead && Up == Loop && Bound->Test.empty();
    if (!IsFirstTest && !all_of(B.Activations, [&](Activation A) {
          return isInvariant(A, Up);
        }))
      return std::nullopt;
    Conditions.push_back((B.Source.slice(Written) + Bound->Test).str());
  }
  return join(Conditions, " && ");
}

bool mayDivert(Activation A, NodeId Id) {
  const Node &N = A.Ctx->G[Id];
  return !A.Ctx->Err.isFatal(Id) &&
         (N.Catcher != NoId || N.Kind == OperationKind::Exit ||
          (N.Kind == OperationKind::Throw &&
           !N.Op->has(OperationFlag::OnExhaustion)) ||
          (N.Kind == OperationKind::Jump && N.In == A.In));
}

static bool repeats(Activation A, StatementId Loop) {
  const NodeId Inside = A.end(Loop + 1), Outside = A.end(Loop);
  return Inside != NoId &&
         (Outside == NoId || A.Ctx->G.weight(Inside) >=
                                 RepeatThreshold * A.Ctx->G.weight(Outside));
}

bool runsInEachIteration(const Body &B, Activation A, StatementId Loop,
                         NodeId Id) {
  if (!repeats(A, Loop) || !A.Ctx->F.isLive(Id) ||
      A.Ctx->G.has(Id, OperationFlag::Conditional))
    return false;
  bool IsAvoided = false;
  A.Ctx->F.explore(A.end(Loop + 1), &Node::Predecessors, [&](NodeId At) {
    const StatementId In = A.statementOf(At);
    IsAvoided |= In != NoId && !B.contains(Loop + 1, In);
    return At != Id && !IsAvoided;
  });
  return !IsAvoided;
}

bool isHot(const Body &B, Activation A, StatementId Loop) {
  return repeats(A, Loop) && !B.allNodes(A, Loop, [&](NodeId Id) {
    return !runsDeviceCode(A.Ctx->G[Id]);
  });
}

bool Departures::hasRoom() const {
  // A pragma has to stay in front of its loop.
  return B.filler(Loop).empty() && (Where == Side::Behind || !B[Loop].IsFixed);
}

void Departures::add(Span S, StringRef Guard, bool IsDeclaration) {
  Members.try_emplace(S.First, S, Guard.str(), IsDeclaration);
}

void Departures::addEdits(std::vector<Edit> &Edits) const {
  const TextRange Whole = B.range(Loop);
  Snippet All, Guarded;
  for (auto It = Members.begin(); It != Members.end();) {
    const auto &[S, Guard, IsDeclaration] = It++->second;
    const TextRange Taken = B.Source.withComments(B.range(S));
    Edits.push_back(B.filler(S).empty() ? B.Source.cut(Taken)
                                        : B.Source.replace(Taken, B.filler(S)));
    const Snippet Moved = B.Source.copy(Taken);
    const bool NeedsScope =
        !IsDeclaration && any_of(B.statements(S), [&](StatementId Id) {
          return !B[Id].Declares.empty();
        });
    Guarded.append(NeedsScope ? B.Source.enclose("{", Moved, Whole) : Moved);
    if (It != Members.end() && It->second.Guard == Guard)
      continue;
    All.append(Guard.empty()
                   ? Guarded
                   : B.Source.enclose("if (" + Guard + ") {", Guarded, Whole));
    Guarded = {};
  }
  Edits.push_back(Where == Side::Ahead ? B.Source.insertBefore(Whole, All)
                                       : B.Source.insertAfter(Whole, All));
}

} // namespace gsohc
