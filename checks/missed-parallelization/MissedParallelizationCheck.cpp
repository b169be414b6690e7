//===- MissedParallelizationCheck.cpp - Parallel host loops ---------------===//

#include "checks/SessionCheck.h"
#include "checks/missed-parallelization/RoundTrips.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// Finds parallel host loops between a download and an upload.
/// See docs/checks/missed-parallelization.md.
class MissedParallelizationCheck : public SessionCheck {
public:
  using SessionCheck::SessionCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) override {
    SessionCheck::storeOptions(Stored);
    Options.store(Stored, "MinIterations", MinIterations);
  }
  void check(const MatchResult &Result) override {
    if (const UserCode *Code = Shared->code(*Result.Context))
      for (const Finding &Found : findRoundTrips(*Code, MinIterations))
        emit(Found);
  }

private:
  const unsigned MinIterations = Options.get("MinIterations", 32U);
};

} // namespace

CheckFactory *const MissedParallelizationFactory =
    createCheck<MissedParallelizationCheck>;

} // namespace gsohc
