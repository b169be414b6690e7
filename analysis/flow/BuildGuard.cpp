//===- BuildGuard.cpp - The builds that have a node -----------------------===//

#include "analysis/flow/BuildGuard.h"

using namespace llvm;

namespace gsohc {

BuildGuard::BuildGuard(const InlinedCFG &Graph, NodeId Present) {
  while (Present != NoId) {
    const Instance &In = Graph.instanceOf(Present);
    for (StatementId Id = Graph[Present].Op->Statement; Id != NoId;
         Id = In.code().Statements[Id].Parent)
      for (const int64_t Setting : In.code().Statements[Id].Settings)
        Settings.emplace_back(In.Def->UnitIndex, Setting);
    Present = In.IsShared ? NoId : In.Call;
  }
}

ArrayRef<NodeId> BuildGuard::successors(const InlinedCFG &Graph,
                                        NodeId Id) const {
  const ArrayRef<NodeId> All = Graph[Id].Successors;
  if (Settings.empty())
    return All;
  const std::optional<int64_t> Setting = Graph.settingAt(Id);
  return Setting && is_contained(Settings,
                                 std::pair(Graph.instanceOf(Id).Def->UnitIndex,
                                           *Setting))
             ? All.take_front()
             : All;
}

} // namespace gsohc
