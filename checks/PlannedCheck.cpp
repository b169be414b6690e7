//===- PlannedCheck.cpp - The checks on the facts -------------------------===//

#include "checks/SessionCheck.h"
#include "checks/Threshold.h"

using namespace llvm;

namespace gsohc {
namespace {

/// The planning is done by now, for all such checks at once.
class PlannedCheck : public SessionCheck {
public:
  using SessionCheck::SessionCheck;
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override {
    SessionCheck::storeOptions(Stored);
    if (Least)
      Options.store(Stored, Least->Option, MinAmount);
  }

  void check(const MatchResult &Result) override {
    const bool DeletesWaits = Context.isCheckEnabled("cuda-redundant-sync");
    for (const Finding &Found : Shared->report(*Result.Context).Findings)
      if (Found.Check == OwnName && Found.Amount >= MinAmount)
        emit(Found,
             DeletesWaits ? ArrayRef<Edit>() : ArrayRef(Found.Companions));
  }

private:
  const std::optional<Threshold> Least = thresholdOf(OwnName);
  const unsigned MinAmount =
      Least ? Options.get(Least->Option, Least->Default) : 0;
};

} // namespace

CheckFactory *const PlannedCheckFactory = createCheck<PlannedCheck>;

} // namespace gsohc
