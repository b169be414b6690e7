//===- Liveness.cpp - Whether a variable is read again --------------------===//

#include "analysis/flow/Liveness.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

bool isDead(const InlinedCFG &Graph, const PointsTo &Memory, ObjectId Variable,
            ArrayRef<NodeId> Starts) {
  if (Memory[Variable].In == NoId || Memory[Variable].IsEscaped)
    return false;
  return walkGraph(Graph, Starts, &Node::Successors, [&](NodeId Id) {
    bool IsOverwritten = false;
    for (const Operand &O : Graph[Id].Op->Operands) {
      const SmallVector<Range, 2> Ranges = Memory.ranges(Id, O);
      if (none_of(Ranges,
                  [&](const Range &R) { return R.Start.Object == Variable; }))
        continue;
      if (O.Use != Role::Target && O.Use != Role::Released)
        return WalkResult::Interrupt;
      IsOverwritten =
          Ranges.size() == 1 &&
          (O.Use == Role::Released ||
           (Memory[Variable].Cells.size() == 1 && Ranges[0].Start.isExact() &&
            Ranges[0].Size != Unbounded &&
            !Graph.has(Id, OperationFlag::Conditional)));
    }
    return IsOverwritten ? WalkResult::Skip : WalkResult::Advance;
  });
}

} // namespace gsohc
