//===- SmallUploads.cpp - Small blocking uploads in hot loops -------------===//

#include "checks/early-sync/SmallUploads.h"
#include "analysis/fix/LoopNest.h"
#include "analysis/fix/ResultUses.h"
#include "analysis/fix/Transfer.h"

using namespace llvm;

namespace gsohc {

/// So much fits in the arguments of a kernel.
static constexpr int64_t SmallSize = 4096;

static bool isSmallUpload(const RootAnalysis &Root, NodeId Id) {
  const Operation &Op = *Root.Graph[Id].Op;
  return Op.copies() && Op.blocks() && Root.Semantics.isTrusted(Id) &&
         constantSize(Root, Id).value_or(NoId) <= SmallSize &&
         HostEnd::of(Root, Id).value_or(HostEnd()).IsUpload;
}

/// Whether the host has other bytes to send in each iteration. If not, the copy
/// is a duplicate, or resets the device's data for a benchmark's next run.
static bool sendsNews(LoopValues &Loop, NodeId Copy) {
  return Loop.varies(
      Loop.Values.read(Copy, *Loop.Graph[Copy].Op->find(Role::Source)));
}

void planSmallUploads(FixPlanner &Fixes) {
  forEachLoopWith(Fixes, isSmallUpload, [&](LoopValues &Loop) {
    const RootAnalysis &Root = *Loop.Context.Root;
    auto IsUpload = [&](NodeId Id) { return isSmallUpload(Root, Id); };
    const NodeId *Copy = find_if(Loop.nodes(), [&](NodeId Id) {
      return IsUpload(Id) && isOncePerIteration(Loop, Id) &&
             sendsNews(Loop, Id);
    });
    if (Copy == Loop.nodes().end() ||
        !isHot(Loop.Body, Loop.Context, Loop.Loop.Id) ||
        stallsAnyway(Loop, IsUpload))
      return;
    Fixes.warn(Loop.Body,
               {locateIn(Loop, *Copy),
                "this small upload waits for the kernels in every iteration; "
                "pass the values as arguments of a kernel, or copy "
                "asynchronously from memory that stays as it is",
                {{Loop.Body.Source.at(Loop.Body[Loop.Loop.Id].Begin),
                  "nothing else stalls this loop"}}});
  });
}

} // namespace gsohc
