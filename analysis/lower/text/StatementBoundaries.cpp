//===- StatementBoundaries.cpp - Finds the ends of statements -------------===//

#include "analysis/lower/text/StatementBoundaries.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace gsohc {
namespace {

class Marker {
public:
  Marker(FunctionBuilder &Builder, ArrayRef<Site> Sites,
         ArrayRef<Insertion *> Insertions)
      : Builder(Builder), Operations(Builder.Code.Operations),
        Statements(Builder.Code.Statements), Sites(Sites),
        Remaining(Insertions), BeginMarks(Sites.size(), NoId),
        Exits(Sites.size()), HasOperations(Sites.size()) {}

  void splitEdges();
  /// Visits the statements in the order of their text. \p Cursor is the
  /// operation just ahead of the statement, if that is known.
  void fill(StatementId Id, OperationId Cursor);

private:
  bool contains(StatementId Outer, StatementId Id) const {
    return Id != NoId && Id >= Outer && Id < Statements[Outer].AfterLast;
  }
  Operation locate(Operation Op, StatementId In, uint32_t Offset) const;
  OperationId addMark(StatementId In, uint32_t Offset, OperationId Next);
  OperationId split(OperationId From, OperationId To);
  ArrayRef<Insertion *> takeInsertions(uint32_t Before);
  OperationId insertAt(OperationId Cursor, StatementId In, uint32_t Before);
  void insertWithin(StatementId Id, uint32_t Before);

  FunctionBuilder &Builder;
  std::vector<Operation> &Operations;
  std::vector<Statement> &Statements;
  ArrayRef<Site> Sites;
  ArrayRef<Insertion *> Remaining;
  std::vector<OperationId> BeginMarks;
  /// For each statement, its own operations that send control elsewhere.
  std::vector<SmallVector<OperationId, 1>> Exits;
  BitVector HasOperations;
};

} // namespace

Operation Marker::locate(Operation Op, StatementId In, uint32_t Offset) const {
  Op.Statement = In;
  Op.Offset = Offset;
  Op.Weight = Sites[In].Weight;
  Op.Handler = Sites[In].Handler;
  return Op;
}

OperationId Marker::addMark(StatementId In, uint32_t Offset, OperationId Next) {
  return Builder.add(locate({.Targets = {Next}}, In, Offset));
}

/// Returns the first of the marks that lie on an edge.
OperationId Marker::split(OperationId From, OperationId To) {
  const StatementId Source = Operations[From].Statement;
  const StatementId Destination = Operations[To].Statement;
  const bool IsJump = Operations[From].Kind == OperationKind::Jump;
  StatementId Left = IsJump ? Operations[From].Immediate : Source;
  if (IsJump && Left == NoId)
    return To;

  const bool IsDispatch = Source != NoId && contains(Source, Destination) &&
                          Statements[Source].Kind == StatementKind::Switch;
  for (StatementId Id = Destination;
       Id != NoId && !IsDispatch && !contains(Id, Source);
       Id = Statements[Id].Parent)
    if (Statements[Id].Kind == StatementKind::Block) {
      if (BeginMarks[Id] == NoId)
        BeginMarks[Id] = addMark(Id, Statements[Id].Begin, To);
      To = BeginMarks[Id];
    }

  SmallVector<StatementId> Ended;
  for (; Left != NoId && !contains(Left, Destination);
       Left = Statements[Left].Parent)
    Ended.push_back(Left);
  for (const StatementId Id : reverse(Ended)) {
    if (Statements[Id].EndMark == NoId)
      Statements[Id].EndMark = addMark(Id, Statements[Id].End - 1, To);
    To = Statements[Id].EndMark;
  }
  return To;
}

void Marker::splitEdges() {
  for (const OperationId Id : Builder.reachable()) {
    const StatementId In = Operations[Id].Statement;
    if (In != NoId && (Operations[Id].Targets.size() != 1 ||
                       Operations[Id].Kind == OperationKind::Jump))
      Exits[In].push_back(Id);
    for (StatementId Up = In; Up != NoId && !HasOperations[Up];
         Up = Statements[Up].Parent)
      HasOperations.set(Up);
    for (const size_t Index : seq(Operations[Id].Targets.size())) {
      const OperationId First = split(Id, Operations[Id].Targets[Index]);
      Operations[Id].Targets[Index] = First;
    }
  }
}

ArrayRef<Insertion *> Marker::takeInsertions(uint32_t Before) {
  const ArrayRef<Insertion *> Taken = Remaining.take_while(
      [&](const Insertion *I) { return I->Offset < Before; });
  Remaining = Remaining.drop_front(Taken.size());
  return Taken;
}

OperationId Marker::insertAt(OperationId Cursor, StatementId In,
                             uint32_t Before) {
  for (Insertion *Text : takeInsertions(Before))
    for (auto [Index, Op] : enumerate(Text->Operations))
      if (Cursor != NoId) {
        Cursor = Builder.insertAfter(Cursor, locate(Op, In, Text->Offset));
        Text->Placed.emplace_back(Index, Cursor);
      }
  return Cursor;
}

/// The exact place is not known, so the text is taken to run on every way out.
void Marker::insertWithin(StatementId Id, uint32_t Before) {
  for (Insertion *Text : takeInsertions(Before))
    for (auto [Index, Op] : enumerate(Text->Operations)) {
      auto InsertBefore = [&](OperationId &Exit) {
        if (Exit == NoId)
          return;
        Text->Placed.emplace_back(Index, Exit);
        Exit = Builder.insertBefore(Exit, locate(Op, Id, Text->Offset));
      };
      for_each(Exits[Id], InsertBefore);
      InsertBefore(Statements[Id].EndMark);
    }
}

void Marker::fill(StatementId Id, OperationId Cursor) {
  const Statement &S = Statements[Id];
  if (!HasOperations[Id]) {
    Cursor = insertAt(Cursor, Id, S.End);
    if (Cursor != NoId)
      Statements[Id].EndMark =
          Builder.insertAfter(Cursor, locate({}, Id, S.End - 1));
    return;
  }

  const bool IsBlock = S.Kind == StatementKind::Block;
  Cursor = BeginMarks[Id];
  for (StatementId Child = Id + 1; Child < S.AfterLast;
       Child = Statements[Child].AfterLast) {
    if (IsBlock) {
      fill(Child, insertAt(Cursor, Id, Statements[Child].Begin));
      Cursor = Statements[Child].EndMark;
    } else if (HasOperations[Child]) {
      insertWithin(Id, Statements[Child].Begin);
      fill(Child, NoId);
    }
  }
  if (IsBlock)
    insertAt(Cursor, Id, S.End);
  else
    insertWithin(Id, S.End);
}

SmallVector<OperationId, 1> Insertion::placesOf(size_t Index) const {
  SmallVector<OperationId, 1> Places;
  for (const auto &[Original, Copy] : Placed)
    if (Original == Index)
      Places.push_back(Copy);
  return Places;
}

void addMarks(FunctionBuilder &Builder, ArrayRef<Site> Sites,
              ArrayRef<Insertion *> Insertions) {
  Marker Marks(Builder, Sites, Insertions);
  Marks.splitEdges();
  Marks.fill(0, FunctionBuilder::Entry);
  // The handlers of the new operations are still labels.
  Builder.resolveLabels();
}

} // namespace gsohc
