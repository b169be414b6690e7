//===- Induction.cpp - Values in terms of a loop's counter ----------------===//

#include "analysis/fix/Induction.h"

using namespace llvm;

namespace gsohc {

std::optional<Induction> Induction::of(const SourceFunction &Body,
                                       CallContext Context, StatementId Loop) {
  const RootAnalysis &Root = *Context.Root;
  const std::optional<CounterText> &Head =
      Context.code().Statements[Loop].Loop->Counter;
  if (!Head || Body.Source.mentions(Head->Bound.Whole, Head->Name))
    return std::nullopt;
  SmallVector<NodeId> Nodes = Body.nodes(Context, Loop);
  // The head may set the counter alone, and nothing else may set what it reads.
  Footprint Set, Read;
  for (const NodeId Id : Nodes)
    if (Context.statementOf(Id) == Loop &&
        !Root.Graph[Id].Op->find(Role::Released))
      for (const Access &A : Root.Effects[Id].Host)
        (A.Writes ? Set : Read).add(A);
  if (range_size(Set) != 1 ||
      Root.Memory[Set.begin()->object()].In != Context.In ||
      any_of(Nodes, [&](NodeId Id) {
        return Context.statementOf(Id) != Loop &&
               !Root.Statuses.isHandler(Id) &&
               Root.Effects[Id].conflictsWith(Read);
      }))
    return std::nullopt;
  const TermId Address = Root.Values.intern(
      {ValueKind::Variable, NoId, NoId, Set.begin()->object()});
  return Induction(Root.Values, std::move(Nodes),
                   Root.Values.intern({ValueKind::Load, Address, NoId,
                                       Set.begin()->Bytes.Size}));
}

/// Two terms are equal if their polynomials are.
static Polynomial polynomialOf(const ValueNumbering &Values, TermId Term) {
  const Value V = Values.shape(Term);
  auto Of = [&](TermId Part) { return polynomialOf(Values, Part); };
  switch (V.Kind) {
  case ValueKind::Constant:
    return Polynomial::constant(V.Immediate);
  case ValueKind::Offset:
    return Of(V.Left) + Polynomial::constant(V.Immediate);
  case ValueKind::Index:
    return Of(V.Left) + Of(V.Right) * Polynomial::constant(V.Immediate);
  case ValueKind::Sum:
    return Of(V.Left) + Of(V.Right);
  case ValueKind::Product:
    return Of(V.Left) * Of(V.Right);
  default:
    return V.Kind == ValueKind::Computed &&
                   Operator(V.Immediate) == Operator::Subtract
               ? Of(V.Left) - Of(V.Right)
               : Polynomial::symbol(Term);
  }
}

std::optional<Polynomial> Induction::expand(NodeId At, ValueId Id) const {
  const TermId Term = Values.of(At, Id);
  if (Term == NoId)
    return std::nullopt;
  Polynomial Found = polynomialOf(Values, Term);
  for (const TermId Part : Found.symbols())
    if (Part != Counter && any_of(Nodes, [&](NodeId Other) {
          return Values.isChangedBy(Part, Other);
        }))
      return std::nullopt;
  return Found;
}

} // namespace gsohc
