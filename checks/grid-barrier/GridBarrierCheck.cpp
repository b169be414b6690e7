//===- GridBarrierCheck.cpp - cuda-grid-barrier ---------------------------===//

#include "checks/SessionCheck.h"
#include "checks/grid-barrier/GridBarriers.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// Finds hand-written barriers between blocks that can race or hang.
/// See docs/checks/grid-barrier.md.
class GridBarrierCheck : public SessionCheck {
public:
  using SessionCheck::SessionCheck;

  void check(const MatchResult &Result) override {
    if (const UserCode *Code = Shared->code(*Result.Context))
      for (const Finding &Found : findGridBarrierFaults(*Code))
        emit(Found);
  }
};

} // namespace

CheckFactory *const GridBarrierFactory = createCheck<GridBarrierCheck>;

} // namespace gsohc
