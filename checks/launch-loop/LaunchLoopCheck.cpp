//===- LaunchLoopCheck.cpp - cuda-launch-loop -----------------------------===//

#include "checks/SessionCheck.h"
#include "checks/launch-loop/LaunchLoops.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// Finds hot loops that use the end of a kernel as a barrier.
/// See docs/checks/launch-loop.md.
class LaunchLoopCheck : public SessionCheck {
public:
  using SessionCheck::SessionCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) override {
    SessionCheck::storeOptions(Stored);
    Options.store(Stored, "MinLaunches", Chosen.MinLaunches);
    Options.store(Stored, "Fix", Chosen.WritesFix);
    Options.store(Stored, "AssumeShortSteps", Chosen.AssumesShortSteps);
  }
  void check(const MatchResult &Result) override {
    if (const UserCode *Code = Shared->code(*Result.Context))
      for (const Finding &Found : findLaunchLoops(*Code, Chosen))
        emit(Found);
  }

private:
  const LaunchLoopSettings Chosen{Options.get("MinLaunches", 32U),
                                  Options.get("Fix", false),
                                  Options.get("AssumeShortSteps", false)};
};

} // namespace

CheckFactory *const LaunchLoopFactory = createCheck<LaunchLoopCheck>;

} // namespace gsohc
