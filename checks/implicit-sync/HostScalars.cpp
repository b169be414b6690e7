//===- HostScalars.cpp - Results of cuBLAS that only go back --------------===//

#include "checks/implicit-sync/HostScalars.h"
#include "analysis/fix/ResultUses.h"

using namespace llvm;

namespace gsohc {

/// Where a reduction puts its result, if that is sure to be on the host.
static const Operand *findResult(const RootAnalysis &Root, NodeId Id) {
  if (!hasForm(Root.Graph, Id, CallForm::Reduction))
    return nullptr;
  for (const Operand &O : reverse(Root.Graph[Id].Op->Operands))
    if (O.Use == Role::Updates)
      return kindOf(Root.Memory, Root.Memory.ranges(Id, O)) ==
                     MemoryKind::Pageable
                 ? &O
                 : nullptr;
  return nullptr;
}

void planHostScalars(FixPlanner &Fixes) {
  forEachLoopWith(Fixes, findResult, [&](LoopValues &Loop) {
    const RootAnalysis &Root = *Loop.Context.Root;
    for (const NodeId Id : Loop.nodes()) {
      const Operand *Result = findResult(Root, Id);
      if (!Result || !isOncePerIteration(Loop, Id))
        continue;
      const ResultUses Uses = ResultUses::of(Loop, Id, *Result);
      if (Uses.GoesBack != NoId && !Uses.IsNeededAtOnce)
        return Fixes.warn(
            Loop.Body,
            {locateIn(Loop, Id),
             "the host waits for this result in every iteration, only to send "
             "it back; keep it on the device with 'CUBLAS_POINTER_MODE_DEVICE'",
             {Fixes.note(Root, Uses.GoesBack, "it goes back here")}});
    }
  });
}

} // namespace gsohc
