//===- LoopValues.cpp - How values change over a loop ---------------------===//

#include "analysis/fix/LoopValues.h"
#include <cmath>

using namespace llvm;

namespace gsohc {

/// What is assumed of a loop that doubles or halves a size.
static constexpr double GeometricTrips = 16;

LoopValues::LoopValues(FixPlanner &Fixes, CallContext Context, StatementId Id)
    : Body(*Fixes.bodyOf(*Context.instance().Def)), Context(Context),
      Loop{Context.In, Id}, Graph(Context.Root->Graph),
      Values(Fixes.formulas(*Context.Root)), Nodes(Body.nodes(Context, Id)) {
  erase_if(Nodes, [&](NodeId At) {
    return !contains(At) || Graph[At].Op->has(OperationFlag::Inactive);
  });
  sort(Nodes,
       [&](NodeId L, NodeId R) { return Graph[L].Rank < Graph[R].Rank; });
  for (const NodeId At : Nodes)
    ByStatement[statementOf(Graph, At)].push_back(At);
}

ArrayRef<NodeId> LoopValues::nodesOf(StatementInstance S) const {
  const auto It = ByStatement.find(S);
  return It == ByStatement.end() ? ArrayRef<NodeId>() : ArrayRef(It->second);
}

SmallVector<NodeId, 2> LoopValues::carriersOf(const Atom &Loaded) {
  SmallVector<NodeId, 2> Found;
  if (Loaded.Kind != Atom::Load)
    return Found;
  if (!Loaded.Nodes.empty()) {
    copy_if(Loaded.Nodes, std::back_inserter(Found),
            [&](NodeId Id) { return contains(Id); });
    if (Found.size() == Loaded.Nodes.size())
      Found.clear();
    return Found;
  }
  if (!Stores) {
    Stores.emplace();
    for (const NodeId Id : Nodes)
      if (const Operand *Target = Graph[Id].Op->find(Role::Target)) {
        const Formula Address = Values.of(Id, Target->Value);
        Stores->insert({{Values.bufferOf(Address), Address.Field}, Id});
      }
  }
  append_range(Found, make_second_range(make_range(Stores->equal_range(
                          {Values.bufferOf(Loaded.Left), Loaded.Left.Field}))));
  return Found;
}

void LoopValues::addReads(StatementInstance S, AtomSet &To) {
  for (const NodeId Id : nodesOf(S))
    for (const Operand &O : Graph[Id].Op->Operands)
      if (O.Use == Role::Reads || O.Use == Role::Source)
        To.set_union(Values.read(Id, O).atoms());
}

void LoopValues::addConditions(NodeId Id, AtomSet &To) {
  for (const StatementInstance S : statementsAround(Graph, Id)) {
    if (S == Loop)
      return;
    if (is_contained(
            {StatementKind::If, StatementKind::Switch, StatementKind::Loop},
            S.text(Graph).Kind))
      addReads(S, To);
  }
}

bool LoopValues::anyVaries(AtomSet Pending) {
  // The set grows on the way.
  for (size_t Done = 0; Done < Pending.size(); ++Done) {
    const Atom &A = Values[Pending[Done]];
    if (Invariant.contains(Pending[Done]))
      continue;
    if (A.Loop == Loop || !carriersOf(A).empty())
      return true;
    if (A.Loop)
      addReads(A.Loop, Pending);
    Pending.set_union(A.Left.atoms());
    Pending.set_union(A.Right.atoms());
    for (const NodeId Id : A.Nodes) {
      if (!contains(Id))
        continue;
      if (usesStream(Graph[Id]) && A.Kind == Atom::Load)
        return true;
      addReads(statementOf(Graph, Id), Pending);
      if (A.Nodes.size() > 1)
        addConditions(Id, Pending);
    }
  }
  Invariant.insert(Pending.begin(), Pending.end());
  return false;
}

bool LoopValues::varies(const Formula &F) {
  AtomSet Parts;
  Parts.set_union(F.atoms());
  return anyVaries(std::move(Parts));
}

bool LoopValues::varies(StatementInstance S) {
  AtomSet Read;
  addReads(S, Read);
  return anyVaries(std::move(Read));
}

bool LoopValues::isConditional(NodeId Id) {
  AtomSet Tested;
  addConditions(Id, Tested);
  return anyVaries(std::move(Tested));
}

std::optional<Polynomial> LoopValues::strideOf(const Formula &F) {
  const AtomId Pass = Values.iteration(Loop);
  Polynomial Stride = F.Index.factorOf(Pass);
  if (varies({F.Base, 0, F.Index.without(Pass)}) ||
      varies(Formula{.Index = Stride}))
    return std::nullopt;
  return Stride;
}

/// Whether \p Quotient is a fraction of an atom that \p IsDividend, also by way
/// of real numbers.
static bool divides(const Formulas &Values, const Atom &Quotient,
                    function_ref<bool(AtomId)> IsDividend) {
  return (Quotient.is(Operator::Divide) || Quotient.is(Operator::ShiftRight) ||
          Quotient.is(Operator::Scale)) &&
         any_of(Quotient.Left.Index.symbols(), [&](AtomId Id) {
           return IsDividend(Id) || divides(Values, Values[Id], IsDividend);
         });
}

/// Whether the loop scales a size that it tests, divides one that it launches
/// with, or has its counter for an exponent. Either way, it has few rounds.
bool LoopValues::countsLevels(LoopInstance Counted) {
  const AtomId Pass = Values.iteration(Counted);
  AtomSet Tested, Launched;
  addReads(Counted, Tested);
  for (const NodeId At : Nodes)
    if (Graph[At].Kind == OperationKind::Launch && isInside(Graph, At, Counted))
      addReads(statementOf(Graph, At), Launched);
  // The set grows on the way.
  for (size_t Done = 0; Done < Launched.size(); ++Done)
    Launched.set_union(Values[Launched[Done]].Left.Index.symbols());

  auto AnyUpdate = [&](AtomId Id, function_ref<bool(const Formula &)> Test) {
    return Values[Id].Kind == Atom::Load &&
           any_of(Values[Id].Nodes, [&](NodeId Writer) {
             const Operand *Stored =
                 Writer != NoId && isInside(Graph, Writer, Counted)
                     ? Graph[Writer].Op->find(Role::Stored)
                     : nullptr;
             return Stored && Test(Values.of(Writer, Stored->Value));
           });
  };
  auto IsMultiplied = [&](AtomId Id) {
    return AnyUpdate(Id, [&](const Formula &Next) {
      const Polynomial Factor = Next.Index.factorOf(Id);
      return Factor.size() != 0 && Factor != Polynomial::constant(1);
    });
  };
  auto IsDivided = [&](AtomId Id) {
    auto IsSameVariable = [&](AtomId Other) {
      return Values[Other].Kind == Atom::Load &&
             Values[Other].Left == Values[Id].Left;
    };
    return AnyUpdate(Id, [&](const Formula &Next) {
      return any_of(Next.atoms(), [&](AtomId Part) {
        return divides(Values, Values[Part], IsSameVariable);
      });
    });
  };
  if (Counted.text(Graph).Loop->CountsExponent ||
      any_of(Tested, IsMultiplied) || any_of(Tested, IsDivided) ||
      any_of(Launched, IsDivided))
    return true;

  auto IsCounter = [&](NodeId At, ValueId Id) {
    return Values.of(At, Id).Index.mentions(Pass);
  };
  auto ShiftsByCounter = [&](auto &Self, NodeId At, ValueId Id) -> bool {
    if (Id == NoId)
      return false;
    const Value &V = Graph.instanceOf(At).code().Values[Id];
    return (V.Kind == ValueKind::Computed &&
            is_contained({Operator::ShiftLeft, Operator::ShiftRight},
                         Operator(V.Immediate)) &&
            IsCounter(At, V.Right)) ||
           Self(Self, At, V.Left) || Self(Self, At, V.Right);
  };
  return any_of(Nodes, [&](NodeId At) {
    const CallDetails *Details = detailsOf(Graph, At);
    return any_of(Graph[At].Op->Operands,
                  [&](const Operand &O) {
                    return ShiftsByCounter(ShiftsByCounter, At, O.Value);
                  }) ||
           (Details && any_of(Details->Operands, [&](const KernelOperand &O) {
              return ShiftsByCounter(ShiftsByCounter, At, O.Value);
            }));
  });
}

TripCount LoopValues::tripsOf(LoopInstance Counted) {
  SmallVector<const Atom *, 1> Tests;
  for (const NodeId Id : nodesOf(Counted))
    if (const Operand *Tested = Graph[Id].Op->find(Role::Tested);
        Tested && Graph[Id].Kind == OperationKind::Branch &&
        Graph[Id].In == Counted.In)
      Tests.push_back(Values.asAtom(Values.of(Id, Tested->Value)));
  if (const Atom *Test = Tests.size() == 1 ? Tests[0] : nullptr;
      Test && (Test->is(Operator::Less) || Test->is(Operator::LessOrEqual) ||
               Test->is(Operator::Unequal))) {
    const Polynomial Gap = Test->Right.Index - Test->Left.Index;
    const AtomId Pass = Values.iteration(Counted);
    const std::optional<int64_t> First = Gap.without(Pass).asConstant(),
                                 Step = Gap.factorOf(Pass).asConstant();
    if (First && Step.value_or(0) < 0)
      return {std::ceil(std::max(
                  (double(*First) + Test->is(Operator::LessOrEqual)) / -*Step,
                  0.0)),
              /*IsExact=*/true};
  }
  if (countsLevels(Counted))
    return {.Trips = GeometricTrips, .IsLogarithmic = true};
  // The text fixes the length of a loop over an array, and of `while (0)`.
  const Function &Code = Graph.instance(Counted.In).code();
  const OperationId Inside = Code.Statements[Counted.Id + 1].EndMark,
                    Behind = Code.Statements[Counted.Id].EndMark;
  if (!Counted.text(Graph).RunsOnce || Inside == NoId || Behind == NoId)
    return {};
  const double Trips =
      double(Code.Operations[Inside].Weight) / Code.Operations[Behind].Weight;
  return {Trips, Trips == 1};
}

void forEachLoopWith(FixPlanner &Fixes,
                     function_ref<bool(const RootAnalysis &, NodeId)> IsWanted,
                     function_ref<void(LoopValues &)> Visit) {
  forEachLoop(Fixes, [&](const SourceFunction &Body, StatementId Id) {
    for (const CallContext Context : Body.Contexts)
      if (!Body.allNodes(Context, Id, [&](NodeId At) {
            return !IsWanted(*Context.Root, At);
          })) {
        LoopValues Loop(Fixes, Context, Id);
        Visit(Loop);
      }
  });
}

void forEachLoop(
    const FixPlanner &Fixes,
    function_ref<void(const SourceFunction &, StatementId)> Visit) {
  for (const SourceFunction &Body : Fixes.functions())
    if (Body.isReadable() && !Body.Contexts.empty() &&
        any_of(Body.Definitions,
               [](const Definition *D) { return D->UsesDevice; }))
      for (const StatementId Id : seq(Body.size()))
        if (Body[Id].Kind == StatementKind::Loop)
          Visit(Body, Id);
}

} // namespace gsohc
