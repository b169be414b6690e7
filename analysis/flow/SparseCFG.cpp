//===- SparseCFG.cpp - Skipping the nodes that do not matter --------------===//

#include "analysis/flow/SparseCFG.h"

using namespace llvm;

namespace gsohc {

SparseCFG::SparseCFG(const InlinedCFG &Graph, function_ref<Part(NodeId)> PartOf)
    : Targets(Graph.size(), NoId) {
  std::vector<NodeId> Idle;
  for (const NodeId Id : reverse(Graph.order()))
    if (const Part Played = PartOf(Id); Played == Part::Matters)
      Targets[Id] = Id;
    else if (Played == Part::Idle)
      Idle.push_back(Id);

  // A fork stays one, so this ends, after about a pass for each level of loops.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const NodeId Id : Idle) {
      if (Targets[Id] == Id)
        continue;
      NodeId Common = NoId;
      for (const NodeId Next : Graph[Id].Successors)
        if (Targets[Next] != NoId && Targets[Next] != Common)
          Common = Common == NoId ? Targets[Next] : Id;
      Changed |= std::exchange(Targets[Id], Common) != Common;
    }
}

} // namespace gsohc
