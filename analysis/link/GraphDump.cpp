//===- GraphDump.cpp - An InlinedCFG as text, for developers --------------===//

#include "analysis/link/GraphDump.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace gsohc {

/// The nodes from which the root may return.
static BitVector findReturning(const InlinedCFG &Graph) {
  BitVector Returning(Graph.size());
  DenseSet<NodeInGraph> Visited;
  for (const NodeInGraph &N : inverse_post_order_ext(&Graph, Visited))
    Returning.set(N.second);
  return Returning;
}

static void dumpHeading(const Instance &In, raw_ostream &Out) {
  Out << "in @" << In.Def->Name.Name;
  if (In.Call != NoId)
    Out << ", called by " << In.Call;
  Out << (In.IsShared ? " [IsShared]" : "")
      << (In.IsRecursive ? " [IsRecursive]" : "") << '\n';
}

void dumpGraph(const InlinedCFG &Graph, LineFinder LineOf, raw_ostream &Out) {
  const BitVector Returning = findReturning(Graph);
  Out << "graph @" << Graph.root().Def->Name.Name << '\n';
  InstanceId Current = NoId;
  for (const NodeId Id : Graph.order()) {
    const Node &N = Graph[Id];
    const Instance &In = Graph.instanceOf(Id);
    if (std::exchange(Current, N.In) != N.In)
      dumpHeading(In, Out);
    Out << format_decimal(Id, 6) << ": ";
    dumpOperation(In.Def->Owner, In.code(), *N.Op, LineOf, Out);
    if (!N.Successors.empty() && !equal(N.Successors, ArrayRef(Id + 1)))
      interleaveComma(N.Successors, Out << " -> ");
    if (N.Kind != N.Op->Kind)
      Out << " ; out of sight";
    if (Graph.isInCycle(Id))
      Out << " ; in a cycle, weight " << format("%g", N.Weight);
    // `main` ends in an Exit, so this would hold for all of its nodes.
    if (Graph.isOpen() && !Returning[Id])
      Out << " ; never returns";
    Out << '\n';
  }
}

} // namespace gsohc
