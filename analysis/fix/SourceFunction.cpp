//===- SourceFunction.cpp - A function's text, and all that runs it -------===//

#include "analysis/fix/SourceFunction.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

NodeId Activation::end(StatementId Id) const {
  const OperationId Mark = code().Statements[Id].EndMark;
  if (Mark == NoId || Ctx->G[instance().First + Mark].Rank == NoId)
    return NoId;
  return instance().First + Mark;
}

StatementId Activation::statementOf(NodeId Id) const {
  const NodeId Own = Ctx->G.ancestorIn(Id, In);
  return Own == NoId ? NoId : Ctx->G[Own].Op->Statement;
}

const ApiText *Activation::textOf(NodeId Id) const {
  const Node &N = Ctx->G[Id];
  if (N.In == In && N.Op->Statement != NoId)
    for (const ApiText &Text : code().Statements[N.Op->Statement].ApiCalls)
      if (instance().First + Text.Call == Id)
        return &Text;
  return nullptr;
}

StatementId Body::loopAround(StatementId Id) const {
  do
    Id = (*this)[Id].Parent;
  while (Id != NoId && (*this)[Id].Kind != StatementKind::Loop);
  return Id;
}

StatementId Body::next(StatementId Id) const {
  const StatementId Next = (*this)[Id].AfterLast;
  return isInBlock(Id) && Next < (*this)[(*this)[Id].Parent].AfterLast ? Next
                                                                       : NoId;
}

StatementId Body::adjacent(StatementId Id) const {
  const StatementId Next = next(Id);
  return Next != NoId && Source.isBlank({(*this)[Id].End, (*this)[Next].Begin})
             ? Next
             : NoId;
}

SmallVector<StatementId, 2> Body::statements(Span S) const {
  SmallVector<StatementId, 2> Siblings{S.First};
  while (Siblings.back() != S.Last)
    Siblings.push_back((*this)[Siblings.back()].AfterLast);
  return Siblings;
}

bool Body::mentions(Span User, StringRef Name) const {
  return Source.mentions(range(User), Name) ||
         any_of(seq(User.First, (*this)[User.Last].AfterLast),
                [&](StatementId Id) {
                  return is_contained((*this)[Id].HiddenNames, Name);
                });
}

bool Body::usesNamesOf(Span User, Span Declarer) const {
  return any_of(statements(Declarer), [&](StatementId Id) {
    // A using-directive or the like may change the meaning of any name.
    return any_of((*this)[Id].Declares, [&](StringRef Name) {
      return Name.empty() || mentions(User, Name);
    });
  });
}

bool Body::declaresForLater(Span S) const {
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

StringRef Body::filler(Span S) const {
  const bool FollowsLabel = (*this)[S.First - 1].Kind == StatementKind::Label;
  return !isInBlock(S.First) || FollowsLabel ? "{}" : "";
}

bool Body::allNodes(Activation A, Span S,
                    function_ref<bool(NodeId)> Visit) const {
  const Graph &G = A.Ctx->G;
  const std::vector<Operation> &Ops = A.code().Operations;
  std::vector<OperationId> &Ids = Sorted[&A.code()];
  if (Ids.empty()) {
    append_range(Ids, seq<OperationId>(Ops.size()));
    sort(Ids, [&](OperationId L, OperationId R) {
      return std::tie(Ops[L].Statement, L) < std::tie(Ops[R].Statement, R);
    });
  }

  SmallSetVector<InstanceId, 8> Callees;
  auto VisitNode = [&](NodeId Id) {
    if (G[Id].Rank == NoId)
      return true;
    Callees.set_union(G[Id].Callees);
    return Visit(Id);
  };
  for (auto It = partition_point(
           Ids, [&](OperationId Id) { return Ops[Id].Statement < S.First; });
       It != Ids.end() && contains(S, Ops[*It].Statement); ++It)
    if (!VisitNode(A.instance().First + *It))
      return false;
  // The list grows on the way.
  for (size_t Done = 0; Done < Callees.size();) {
    const Instance &Callee = G.instance(Callees[Done++]);
    if (!all_of(seq_inclusive(Callee.First, Callee.last()), VisitNode))
      return false;
  }
  return true;
}

SmallVector<NodeId> Body::nodes(Activation A, Span S) const {
  SmallVector<NodeId> All;
  allNodes(A, S, [&](NodeId Id) {
    All.push_back(Id);
    return true;
  });
  return All;
}

} // namespace gsohc
