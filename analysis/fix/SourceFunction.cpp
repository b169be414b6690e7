//===- SourceFunction.cpp - A function's text, and all that runs it -------===//

#include "analysis/fix/SourceFunction.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

NodeId CallContext::end(StatementId Id) const {
  const OperationId Mark = code().Statements[Id].EndMark;
  if (Mark == NoId || Root->Graph[instance().First + Mark].Rank == NoId)
    return NoId;
  return instance().First + Mark;
}

StatementId CallContext::statementOf(NodeId Id) const {
  const NodeId Own = Root->Graph.ancestorIn(Id, In);
  return Own == NoId ? NoId : Root->Graph[Own].Op->Statement;
}

const ApiText *CallContext::textOf(NodeId Id) const {
  const Node &N = Root->Graph[Id];
  if (N.In == In && N.Op->Statement != NoId)
    for (const ApiText &Text : code().Statements[N.Op->Statement].ApiCalls)
      if (instance().First + Text.Call == Id)
        return &Text;
  return nullptr;
}

SourceFunction::SourceFunction(const Definition &Def, StringRef Text)
    : Def(Def), Source(Def.file().Path, Text) {
  for (const auto [Id, S] : enumerate(Def.Code.Statements))
    if (S.Kind == StatementKind::Label)
      Labels.push_back(Id);
}

bool SourceFunction::isC() const {
  return any_of(Definitions, [](const Definition *D) { return D->Owner.IsC; });
}

bool SourceFunction::mayGain(StringRef Text) const {
  return all_of(Definitions, [&](const Definition *D) {
    const std::vector<std::string> &Renamed = D->Owner.Inactive.Renamed;
    // Every port has one of these two.
    if (!is_contained(Renamed, "cudaMemcpy") &&
        !is_contained(Renamed, "cudaDeviceSynchronize"))
      return true;
    for (size_t At = 0; (At = Text.find("cuda", At)) != StringRef::npos;) {
      const StringRef Name = Text.substr(At).take_while(isAlnum);
      if (Name.size() > 4 && isUpper(Name[4]) && !is_contained(Renamed, Name) &&
          !Source.mentions(range(0), Name))
        return false;
      At += Name.size();
    }
    return true;
  });
}

bool SourceFunction::isDeviceCall(StatementId Id) const {
  const Statement &S = (*this)[Id];
  return UsesDevice[Id] &&
         (S.Kind == StatementKind::Simple ||
          (S.Kind == StatementKind::If && !UsesDevice[Id + 1] &&
           (*this)[Id + 1].AfterLast == S.AfterLast));
}

StatementId SourceFunction::loopAround(StatementId Id) const {
  do
    Id = (*this)[Id].Parent;
  while (Id != NoId && (*this)[Id].Kind != StatementKind::Loop);
  return Id;
}

StatementId SourceFunction::next(StatementId Id) const {
  const StatementId Next = (*this)[Id].AfterLast;
  return isInBlock(Id) && Next < (*this)[(*this)[Id].Parent].AfterLast ? Next
                                                                       : NoId;
}

StatementId SourceFunction::adjacent(StatementId Id) const {
  const StatementId Next = next(Id);
  return Next != NoId && Source.isBlank({(*this)[Id].End, (*this)[Next].Begin})
             ? Next
             : NoId;
}

SmallVector<StatementId, 2> SourceFunction::statements(Span S) const {
  SmallVector<StatementId, 2> Siblings{S.First};
  while (Siblings.back() != S.Last)
    Siblings.push_back((*this)[Siblings.back()].AfterLast);
  return Siblings;
}

StatementId SourceFunction::findDeclaration(StatementId At,
                                            StringRef Name) const {
  if (Declarers.empty())
    for (const StatementId Id : seq(1U, size()))
      for (const StringRef Declared : (*this)[Id].Declares)
        Declarers[Declared].push_back(Id);
  const auto Known = Declarers.find(Name);
  if (Known != Declarers.end())
    for (const StatementId Id : reverse(Known->second))
      if (const Statement &S = (*this)[Id];
          Id < At &&
          contains(S.Kind == StatementKind::Simple ? S.Parent : Id, At))
        return Id;
  return NoId;
}

bool SourceFunction::mentions(Span User, StringRef Name) const {
  return Source.mentions(range(User), Name) ||
         any_of(seq(User.First, (*this)[User.Last].AfterLast),
                [&](StatementId Id) {
                  return is_contained((*this)[Id].InactiveNames, Name);
                });
}

bool SourceFunction::usesNamesOf(Span User, Span Declarer) const {
  return any_of(statements(Declarer), [&](StatementId Id) {
    // A using-directive or the like may change the meaning of any name.
    return any_of((*this)[Id].Declares, [&](StringRef Name) {
      return Name.empty() || mentions(User, Name);
    });
  });
}

bool SourceFunction::declaresForLater(Span S) const {
  if (!isInBlock(S.Last))
    return false;
  const StatementId Block = (*this)[S.Last].Parent;
  for (const StatementId Id : statements(S))
    for (const StringRef Name : (*this)[Id].Declares) {
      if (Source.mentions({(*this)[S.Last].End, (*this)[Block].End}, Name))
        return true;
      for (StatementId Later = next(S.Last); Later != NoId; Later = next(Later))
        if (mentions(Later, Name))
          return true;
    }
  return false;
}

StringRef SourceFunction::filler(Span S) const {
  const bool FollowsLabel = (*this)[S.First - 1].Kind == StatementKind::Label;
  return !isInBlock(S.First) || FollowsLabel ? "{}" : "";
}

ArrayRef<OperationId> SourceFunction::operations(const Function &Code,
                                                 Span S) const {
  const std::vector<Operation> &Ops = Code.Operations;
  std::vector<OperationId> &Ids = Sorted[&Code];
  if (Ids.empty()) {
    append_range(Ids, seq<OperationId>(Ops.size()));
    sort(Ids, [&](OperationId L, OperationId R) {
      return std::tie(Ops[L].Statement, L) < std::tie(Ops[R].Statement, R);
    });
  }
  auto FirstOf = [&](StatementId Wanted) {
    return partition_point(ArrayRef(Ids), [&](OperationId Id) {
      return Ops[Id].Statement < Wanted;
    });
  };
  return {FirstOf(S.First),
          FirstOf(std::max(S.First, (*this)[S.Last].AfterLast))};
}

bool SourceFunction::allNodes(CallContext Context, Span S,
                              function_ref<bool(NodeId)> Visit) const {
  const InlinedCFG &Graph = Context.Root->Graph;
  SmallSetVector<InstanceId, 8> Callees;
  auto VisitNode = [&](NodeId Id) {
    if (Graph[Id].Rank == NoId)
      return true;
    Callees.set_union(Graph[Id].Callees);
    return Visit(Id);
  };
  for (const OperationId Id : operations(Context.code(), S))
    if (!VisitNode(Context.instance().First + Id))
      return false;
  // The list grows on the way.
  for (size_t Done = 0; Done < Callees.size();) {
    const Instance &Callee = Graph.instance(Callees[Done++]);
    if (!all_of(seq_inclusive(Callee.First, Callee.last()), VisitNode))
      return false;
  }
  return true;
}

SmallVector<NodeId> SourceFunction::nodes(CallContext Context, Span S) const {
  SmallVector<NodeId> All;
  allNodes(Context, S, [&](NodeId Id) {
    All.push_back(Id);
    return true;
  });
  return All;
}

} // namespace gsohc
