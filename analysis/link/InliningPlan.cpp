//===- InliningPlan.cpp - How large each root may be ----------------------===//

#include "analysis/link/InliningPlan.h"
#include "analysis/link/CallGraph.h"
#include "analysis/link/Summary.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

/// The nodes that all graphs may have together, and more for each operation of
/// the user's functions that use the device.
static constexpr uint64_t Budget = 2'000'000, BudgetPerOperation = 4;
/// A root of this size is analyzed whatever the budget.
static constexpr uint64_t LeastLimit = 4000;
/// The size from which calls share an instance while a callee is summed up.
static constexpr size_t SummaryNodeLimit = 5000;

/// Callees come first. A recursive call counts for as much as is known by then.
static uint64_t measure(const Definition &D, const InlinedCallees &Known) {
  uint64_t Size = D.Code.Operations.size();
  for (const Definition *Callee : D.Callees)
    Size += Known.lookup(Callee).Size;
  // What it may lead to in other ways counts once.
  const SmallPtrSet<const Definition *, 16> Direct(D.Callees.begin(),
                                                   D.Callees.end());
  for (const Definition *Used : D.Uses)
    if (!Direct.contains(Used))
      Size += Known.lookup(Used).Size;
  return std::min<uint64_t>(Size, InliningPolicy().NodeLimit);
}

/// Functions that all lead to each other, or one alone.
using Component = SmallVector<Definition *, 1>;

/// Arranges the components so that each uses only those of earlier layers.
/// \p PostOrder holds all that its members use, and they keep its order.
static std::vector<std::vector<Component>>
findLayers(ArrayRef<Definition *> PostOrder) {
  std::vector<std::vector<Component>> Layers;
  if (PostOrder.empty())
    return Layers;
  DenseMap<const Definition *, size_t> Positions, NextLayer;
  for (const auto [Position, D] : enumerate(PostOrder))
    Positions[D] = Position;
  // The iterator wants one entry that leads to all.
  Definition Entry = *PostOrder.front();
  Entry.Uses.assign(PostOrder.begin(), PostOrder.end());
  for (auto Found = scc_begin(&Entry); Found->front() != &Entry; ++Found) {
    Component Members(Found->begin(), Found->end());
    sort(Members, [&](const Definition *L, const Definition *R) {
      return Positions.at(L) < Positions.at(R);
    });
    size_t Layer = 0;
    for (const Definition *Member : Members)
      for (const Definition *Used : Member->Uses)
        Layer = std::max(Layer, NextLayer.lookup(Used));
    for (const Definition *Member : Members)
      NextLayer[Member] = Layer + 1;
    Layers.resize(std::max(Layers.size(), Layer + 1));
    Layers[Layer].push_back(std::move(Members));
  }
  return Layers;
}

InliningPlan::InliningPlan(const Program &Linked, uint64_t FullLimit,
                           TaskRunner Run)
    : Linked(Linked), FullLimit(FullLimit) {
  const TimeTraceScope Scope("Summaries");
  uint64_t Allowed = Budget;
  SmallPtrSet<Definition *, 32> Measured, Listed;
  std::vector<Definition *> HostOnly;
  std::vector<const Definition *> UsingRuntime;
  for (const Definition &User : Linked.definitions()) {
    if (!User.UsesDevice)
      continue;
    if (User.Code.isUserCode())
      Allowed += BudgetPerOperation * User.Code.Operations.size();
    for (Definition *Used : User.Uses)
      for (const Definition *D : post_order_ext(Used, Measured))
        Full[D] = {measure(*D, Full)};
    Full[&User] = {measure(User, Full)};
    if (isInlinedInFull(User))
      continue;
    for (Definition *Used : User.Uses)
      for (Definition *D : post_order_ext(Used, Listed))
        if (D->UsesRuntime)
          UsingRuntime.push_back(D);
        else
          HostOnly.push_back(D);
    UsingRuntime.push_back(&User);
  }
  summarizeAll(HostOnly, Run);
  for (const Definition *D : UsingRuntime)
    Reduced[D] = {measure(*D, Reduced)};
  if (any_of(UsingRuntime, [&](const Definition *D) {
        return Reduced.lookup(D).Size >= InliningPolicy::CrowdedSize;
      }))
    addSpares(HostOnly, Run);
  while (Limit > LeastLimit && total() > Allowed)
    Limit = Limit * 2 / 3;
}

void InliningPlan::summarizeAll(ArrayRef<Definition *> PostOrder,
                                TaskRunner Run) {
  // With the entries in place, the tasks leave the table's shape alone.
  for (const Definition *D : PostOrder)
    Reduced.try_emplace(D);
  for (const std::vector<Component> &Layer : findLayers(PostOrder))
    Run("summing up host code", Layer.size(), [&](size_t Index) {
      for (Definition *Member : Layer[Index]) {
        InlinedCallee Made{measure(*Member, Reduced)};
        if (Made.Size >= std::min(FullLimit, InliningPolicy::LargeSize))
          Made.Summary = summarize(*Member, FullLimit ? Made.Size : UINT64_MAX);
        if (Made.Summary)
          Made.Size = Made.Summary->Code.Operations.size();
        Reduced.find(Member)->second = Made;
      }
    });
}

void InliningPlan::addSpares(ArrayRef<Definition *> HostOnly, TaskRunner Run) {
  std::vector<const Definition *> Spares(HostOnly.size());
  Run("summing up host code", HostOnly.size(), [&](size_t Index) {
    const InlinedCallee Known = Reduced.lookup(HostOnly[Index]);
    if (!Known.Summary && Known.Size >= InliningPolicy::SpareSize &&
        Known.Size < InliningPolicy::LargeSize)
      Spares[Index] = summarize(*HostOnly[Index], Known.Size);
  });
  for (const auto [Callee, Spare] : zip(HostOnly, Spares))
    if (Spare)
      Reduced[Callee] = {Reduced[Callee].Size, Spare, /*IsSpare=*/true};
}

const Definition *InliningPlan::summarize(Definition &Callee,
                                          uint64_t SizeLimit) {
  Function Code =
      gsohc::summarize(Linked, Callee, {SummaryNodeLimit, &Reduced});
  if (Code.Operations.size() >= SizeLimit)
    return nullptr;
  const std::scoped_lock Lock(Guard);
  Summaries.push_back({Callee.UnitIndex, Callee.Owner, Callee.Name,
                       SummaryCode.emplace_back(std::move(Code))});
  Summaries.back().IsSummary = true;
  Summaries.back().Uses = {&Callee};
  return &Summaries.back();
}

InliningPolicy InliningPlan::policyFor(const Definition &Root) const {
  return {.Callees = isInlinedInFull(Root) ? nullptr : &Reduced};
}

uint64_t InliningPlan::sizeOf(const Definition &Root) const {
  return (isInlinedInFull(Root) ? Full : Reduced).lookup(&Root).Size;
}

uint64_t InliningPlan::total() const {
  SetVector<const Definition *> Roots;
  for (const Definition &D : Linked.definitions())
    if (D.IsRoot || (D.IsDead && D.Users.empty()))
      Roots.insert(&D);
  uint64_t Sum = 0;
  // The list grows on the way.
  for (size_t Done = 0; Done < Roots.size();) {
    const Definition &Root = *Roots[Done++];
    if (Root.UsesDevice && isTooLarge(Root))
      Roots.set_union(Root.Uses);
    else if (Root.UsesDevice)
      Sum += sizeOf(Root);
  }
  return Sum;
}

} // namespace gsohc
