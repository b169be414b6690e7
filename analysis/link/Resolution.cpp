//===- Resolution.cpp - Calls through pointers ----------------------------===//

#include "analysis/link/Resolution.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

/// After this many graphs, every call through a pointer may do anything.
static constexpr unsigned RoundLimit = 5;

Resolution::Resolution(const Program &Linked, const Definition &Root,
                       const PointerCalls *Assumed)
    : Graph(Linked, Root, Assumed), Memory(Linked, Graph) {
  Graph.weigh([&](InstanceId In, ValueId Id) {
    return Memory.evaluate(In, Id).asConstant();
  });
}

/// Adds what \p Pointer may be. Returns whether anything was new.
static bool addTargets(const PointsTo &Memory, const Contents &Pointer,
                       PointerTargets &Targets) {
  if (Targets.IsUnknown)
    return false;
  const size_t Before = Targets.Known.size();
  Targets.IsUnknown = Pointer.IsData || Pointer.Constant.value_or(0) != 0;
  for (const Place &P : Pointer.Places) {
    Targets.IsUnknown |= Memory[P.Object].Definitions.empty();
    for (Definition *Callee : Memory[P.Object].Definitions)
      if (!is_contained(Targets.Known, Callee))
        Targets.Known.push_back(Callee);
  }
  return Targets.IsUnknown || Targets.Known.size() != Before;
}

/// Returns whether \p Found shows that more is called than it was built with.
static bool extend(PointerCalls &Assumed, const Resolution &Found) {
  SmallVector<PointerTargets *> Reached;
  bool HasGrown = false;
  for (const NodeId Id : Found.Graph.order())
    if (Found.Graph.callsThroughPointer(Id)) {
      Reached.push_back(&Assumed[Found.Graph.chainOf(Id)]);
      HasGrown |=
          addTargets(Found.Memory, Found.Memory.evaluate(Id, Role::Callee),
                     *Reached.back());
    }
  if (HasGrown)
    return true;
  // Nothing in sight sets these pointers.
  for (PointerTargets *Targets : Reached)
    if (Targets->Known.empty())
      HasGrown |= !std::exchange(Targets->IsUnknown, true);
  return HasGrown;
}

std::unique_ptr<const Resolution> resolve(const Program &Linked,
                                          const Definition &Root) {
  const TimeTraceScope Scope("PointsTo", Root.Name.Name);
  PointerCalls Assumed;
  for (unsigned Round = 0; Round < RoundLimit; ++Round) {
    auto Found = std::make_unique<Resolution>(Linked, Root, &Assumed);
    if (!extend(Assumed, *Found))
      return Found;
  }
  return std::make_unique<Resolution>(Linked, Root, nullptr);
}

} // namespace gsohc
