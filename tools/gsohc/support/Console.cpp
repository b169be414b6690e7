//===- Console.cpp - Messages and progress on standard error --------------===//

#include "tools/gsohc/support/Console.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/WithColor.h"
#include <atomic>
#include <chrono>
#include <mutex>

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral Program = "gsohc";

void inform(const Twine &Message) {
  errs() << Program << ": " << Message << '\n';
}

void warn(const Twine &Message) {
  WithColor::warning(errs(), Program) << Message << '\n';
}

void complain(const Twine &Message) {
  WithColor::error(errs(), Program) << Message << '\n';
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

static void replaceStatusLine(const Twine &Text) {
  if (errs().is_displayed())
    errs() << "\r\033[K" << Text;
}

/// A log gets a line only after a long silence.
static void showProgress(const Twine &Text) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds Silence(30);
  static Clock::time_point LastLine = Clock::now();
  replaceStatusLine(Text);
  if (!errs().is_displayed() && Clock::now() - LastLine >= Silence) {
    inform(Text);
    LastLine = Clock::now();
  }
}

/// Each thread has a time trace of its own.
static Error runTraced(function_ref<Error(size_t)> Task, size_t Index) {
  timeTraceProfilerInitialize(LeastTracedMicroseconds, Program);
  Error Failure = Task(Index);
  timeTraceProfilerFinishThread();
  return Failure;
}

Error runWithProgress(StringRef Activity, size_t Count, unsigned Jobs,
                      function_ref<Error(size_t)> Task) {
  std::mutex Guard;
  size_t Done = 0;
  std::atomic<bool> HasFailed = false;
  std::string FirstFailure;
  auto ShowProgress = [&] {
    showProgress("[" + Twine(Done) + "/" + Twine(Count) + "] " + Activity);
  };

  ShowProgress();
  const bool IsTraced = timeTraceProfilerEnabled();
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t Index = 0; Index < Count; ++Index)
    Pool.async([&, Index] {
      if (HasFailed)
        return;
      Error Failure = IsTraced ? runTraced(Task, Index) : Task(Index);
      const std::scoped_lock Lock(Guard);
      if (Failure && !HasFailed.exchange(true))
        FirstFailure = toString(std::move(Failure));
      else
        consumeError(std::move(Failure));
      ++Done;
      ShowProgress();
    });
  Pool.wait();
  replaceStatusLine("");
  return HasFailed ? createStringError(FirstFailure) : Error::success();
}

} // namespace gsohc
