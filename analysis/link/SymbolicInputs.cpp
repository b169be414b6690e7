//===- SymbolicInputs.cpp - What a callee is given ------------------------===//

#include "analysis/link/SymbolicInputs.h"

using namespace llvm;

namespace gsohc {

/// The longest chain of loads whose links are told apart.
static constexpr unsigned DepthLimit = 6;

/// A loop over a list meets its own input again. Letting one input stand for
/// several cells loses precision, and nothing else.
ObjectId SymbolicInputs::choose(const Range &Cell, uint32_t Site) const {
  const ObjectId Holder = Cell.Start.Object;
  unsigned Depth = 0;
  for (ObjectId Id = Holder; const Input *Earlier = find(Id);
       Id = Earlier->Origins.front().Start.Object, ++Depth)
    if (Earlier->Site == Site &&
        Earlier->Origins.front().Start.Offset == Cell.Start.Offset &&
        find(Earlier->Origins.front().Start.Object))
      return Id;
  if (Depth < DepthLimit && All.size() < Limit)
    return First + All.size();
  return find(Holder) ? Holder : First + Limit - 1;
}

ObjectId SymbolicInputs::loadedFrom(const Range &Cell, uint32_t Site,
                                    bool AsPointer) {
  const auto &[Object, Offset, Stride, Low, High] = Cell.Start;
  const auto [It, IsNew] =
      ByCell.try_emplace({Object, Offset, Stride, Low, High, Cell.Size});
  if (IsNew) {
    It->second = choose(Cell, Site);
    if (!find(It->second))
      All.push_back({.Site = Site});
    All[It->second - First].Origins.push_back(Cell);
  }
  All[It->second - First].IsPointer |= AsPointer;
  return It->second;
}

} // namespace gsohc
