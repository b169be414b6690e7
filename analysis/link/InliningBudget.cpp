//===- InliningBudget.cpp - How large a root may be -----------------------===//

#include "analysis/link/InliningBudget.h"
#include "analysis/link/InlinedCFG.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gsohc {

/// The nodes that all graphs may have together, and more for each operation of
/// the user's functions that use the device.
static constexpr uint64_t Budget = 1'000'000, BudgetPerOperation = 4;
/// A root of this size is analyzed whatever the budget.
static constexpr uint64_t LeastLimit = 4000;

InliningBudget::InliningBudget(const Program &Linked)
    : Linked(Linked), Limit(InlinedCFG::InliningLimit) {
  uint64_t Allowed = Budget;
  for (const Definition &D : Linked.definitions())
    if (D.UsesDevice) {
      measure(D);
      if (D.Code.isUserCode())
        Allowed += BudgetPerOperation * D.Code.Operations.size();
    }
  while (Limit > LeastLimit && total() > Allowed)
    Limit = Limit * 2 / 3;
}

void InliningBudget::measure(const Definition &Root) {
  // Depth first. A recursive call counts for as much as is known by then.
  struct Frame {
    const Definition *Def;
    ArrayRef<Definition *> Callees;
  };
  SmallVector<Frame> Path;
  auto Enter = [&](const Definition &D) {
    if (!Inlined.try_emplace(&D, D.Code.Operations.size()).second)
      return false;
    Path.push_back({&D, D.Callees});
    return true;
  };
  for (Enter(Root); !Path.empty();) {
    Frame &Top = Path.back();
    if (Top.Callees.empty()) {
      Path.pop_back();
    } else if (!Enter(*Top.Callees.back())) {
      uint64_t &Size = Inlined[Top.Def];
      Size = std::min<uint64_t>(Size + Inlined.at(Top.Callees.back()),
                                InlinedCFG::InliningLimit);
      Top.Callees = Top.Callees.drop_back();
    }
  }
}

std::vector<const Definition *>
InliningBudget::partsOf(const Definition &Root) const {
  std::vector<const Definition *> Parts;
  if (Root.isMain())
    Parts = Linked.initializers(Root);
  append_range(Parts, Root.Callees);
  erase_if(Parts, [](const Definition *D) { return !D->UsesDevice; });
  return Parts;
}

uint64_t InliningBudget::total() const {
  SetVector<const Definition *> Roots;
  for (const Definition &D : Linked.definitions())
    if (D.IsRoot && D.UsesDevice)
      Roots.insert(&D);
  uint64_t Sum = 0;
  // The list grows on the way.
  for (size_t Done = 0; Done < Roots.size();) {
    const Definition &Root = *Roots[Done++];
    if (!isTooLarge(Root))
      Sum += Inlined.at(&Root);
    else
      for (const Definition *Part : partsOf(Root))
        Roots.insert(Part);
  }
  return Sum;
}

} // namespace gsohc
