//===- PlannedCheck.cpp - The checks on the facts -------------------------===//

#include "checks/SessionCheck.h"

using namespace llvm;

namespace gsohc {
namespace {

/// The planning is done by now, for all such checks at once.
class PlannedCheck : public SessionCheck {
public:
  using SessionCheck::SessionCheck;
  void check(const MatchResult &Result) override {
    const bool DeletesWaits = Context.isCheckEnabled("cuda-redundant-sync");
    for (const Finding &Found : Shared->report(*Result.Context).Findings)
      if (Found.Check == OwnName)
        emit(Found,
             DeletesWaits ? ArrayRef<Edit>() : ArrayRef(Found.Companions));
  }
};

} // namespace

CheckFactory *const PlannedCheckFactory = createCheck<PlannedCheck>;

} // namespace gsohc
