//===- Liveness.cpp - Whether a variable is read again --------------------===//

#include "analysis/flow/Liveness.h"

using namespace llvm;

namespace gsohc {

bool isDead(const Graph &G, const Memory &M, ObjectId Variable,
            ArrayRef<NodeId> Starts) {
  if (M[Variable].In == NoId || M[Variable].IsEscaped)
    return false;
  SmallDenseSet<NodeId, 32> Visited;
  SmallVector<NodeId, 2> Worklist(Starts);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (!Visited.insert(Id).second)
      continue;
    bool IsOverwritten = false;
    for (const Operand &O : G[Id].Op->Operands) {
      const SmallVector<Range, 2> Ranges = M.ranges(Id, O);
      if (none_of(Ranges,
                  [&](const Range &R) { return R.Start.Object == Variable; }))
        continue;
      if (O.Use != Role::Target && O.Use != Role::Released)
        return false;
      IsOverwritten =
          Ranges.size() == 1 &&
          (O.Use == Role::Released || (M[Variable].Cells.size() == 1 &&
                                       !G.has(Id, OperationFlag::Conditional)));
    }
    if (!IsOverwritten)
      append_range(Worklist, G[Id].Successors);
  }
  return true;
}

} // namespace gsohc
