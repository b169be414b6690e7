//===- LaunchLoopCheck.h - cuda-launch-loop ---------------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_LAUNCHLOOPCHECK_H
#define GSOHC_CHECKS_LAUNCHLOOPCHECK_H

#include "analysis/advice/Advice.h"
#include "checks/SessionCheck.h"

namespace gsohc {

/// Finds hot loops that use the end of a kernel as a barrier.
/// See docs/checks/launch-loop.md.
class LaunchLoopCheck : public SessionCheck {
public:
  static constexpr llvm::StringLiteral Name = "cuda-launch-loop";
  using SessionCheck::SessionCheck;

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override {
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

} // namespace gsohc

#endif
