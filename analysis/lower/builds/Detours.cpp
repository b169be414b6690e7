//===- Detours.cpp - The paths that other builds take ---------------------===//

#include "analysis/lower/builds/Detours.h"

using namespace llvm;

namespace gsohc {

static Operation branchOn(int64_t Setting) {
  return {.Kind = OperationKind::Branch,
          .Flags = OperationFlag::Configured | OperationFlag::Inactive,
          .Immediate = Setting};
}

Detours::Anchor Detours::add(uint32_t Offset, Operation Op) {
  Insertions.push_back({Offset, {std::move(Op)}});
  return {Insertions.size() - 1, 0};
}

void Detours::insert(uint32_t Offset, SmallVector<Operation, 2> Operations) {
  Insertions.push_back({Offset, std::move(Operations)});
}

void Detours::insertInactive(uint32_t Offset, int64_t Setting,
                             SmallVector<Operation, 2> Operations,
                             ArrayRef<StringRef> Jumps) {
  if (Operations.empty() && Jumps.empty())
    return;
  const size_t Own = Insertions.size();
  // Within a statement, a branch would part a status from its test.
  const bool IsSkipped =
      Setting != 0 &&
      Text.Statements[Text.at(Offset)].Kind == StatementKind::Block;
  if (IsSkipped)
    Operations.insert(Operations.begin(), branchOn(Setting));
  for (const StringRef Jump : Jumps) {
    Edges.push_back({.From = {Own, Operations.size()}, .Jump = Jump});
    Operations.push_back(branchOn(0));
  }
  if (IsSkipped) {
    Edges.push_back(
        {{Own, 0}, Anchor{Own, Operations.size()}, {}, /*IsTaken=*/true});
    Operations.emplace_back();
  }
  insert(Offset, std::move(Operations));
}

void Detours::bypass(TextRange Skipped, int64_t Setting, bool MayRepeat) {
  const Anchor Fork = add(Skipped.Begin, branchOn(Setting));
  if (MayRepeat)
    Edges.push_back({add(Skipped.End, branchOn(0)), Fork});
  Edges.push_back({Fork, add(Skipped.End, {})});
}

/// For a way that leads to code which this build never reaches.
OperationId Detours::addUnseenExit(const Operation &From) {
  Operation Unseen = From;
  Unseen.Kind = OperationKind::Unknown;
  Unseen.Flags |= OperationFlag::Inactive;
  Unseen.Targets = {Return};
  for (const VariableId Id : seq<VariableId>(Builder.Code.Variables.size()))
    if (Id <= Builder.Code.NumParameters)
      Unseen.Operands.push_back(
          {Role::Captured, Builder.loadPointer(Builder.address(Id))});
  return Builder.add(std::move(Unseen));
}

OperationId Detours::addJump(const Operation &From, StringRef Jump) {
  const std::vector<Statement> &Statements = Builder.Code.Statements;
  StatementId Left = NoId;
  OperationId Target = Return;
  if (Jump == "break" || Jump == "continue") {
    Left = From.Statement;
    while (Left != NoId && Statements[Left].Kind != StatementKind::Loop &&
           (Jump != "break" || Statements[Left].Kind != StatementKind::Switch))
      Left = Statements[Left].Parent;
    Left += Left != NoId && Jump == "continue";
    Target = Left == NoId ? NoId : Statements[Left].EndMark;
  } else if (Jump != "return") {
    const StatementId Label = Text.findLabel(Jump);
    Target = Label == NoId ? NoId : Statements[Label].EndMark;
  }
  if (Target == NoId)
    return addUnseenExit(From);
  Operation Leaving = From;
  Leaving.Kind = OperationKind::Jump;
  Leaving.Flags |= OperationFlag::Inactive;
  Leaving.Immediate = Left;
  Leaving.Targets = {Target};
  return Builder.add(std::move(Leaving));
}

void Detours::build(ArrayRef<Site> Sites) {
  SmallVector<Insertion *> Sorted(make_pointer_range(Insertions));
  sort(Sorted, [](const Insertion *L, const Insertion *R) {
    return std::tie(L->Offset, L) < std::tie(R->Offset, R);
  });
  addMarks(Builder, Sites, Sorted);

  std::vector<Operation> &Operations = Builder.Code.Operations;
  for (const Edge &Way : Edges)
    for (const OperationId From :
         Insertions[Way.From.Insertion].placesOf(Way.From.Index)) {
      const Operation Fork = Operations[From];
      OperationId To = NoId;
      if (!Way.To)
        To = addJump(Fork, Way.Jump);
      else if (const auto Places =
                   Insertions[Way.To->Insertion].placesOf(Way.To->Index);
               !Places.empty())
        To = Places.front();
      else if (!Way.IsTaken && Way.To->Insertion > Way.From.Insertion)
        To = addUnseenExit(Fork);
      if (auto &Targets = Operations[From].Targets; To != NoId)
        Targets.insert(Way.IsTaken ? Targets.begin() : Targets.end(), To);
    }
}

} // namespace gsohc
