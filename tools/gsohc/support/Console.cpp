//===- Console.cpp - Messages and progress on standard error --------------===//

#include "tools/gsohc/support/Console.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"
#include <atomic>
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

Error runWithProgress(StringRef Activity, size_t Count, unsigned Jobs,
                      function_ref<Error(size_t)> Task) {
  std::mutex Guard;
  size_t Done = 0;
  std::atomic<bool> HasFailed = false;
  std::string FirstFailure;
  auto ShowProgress = [&] {
    replaceStatusLine("[" + Twine(Done) + "/" + Twine(Count) + "] " + Activity);
  };

  ShowProgress();
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t Index = 0; Index < Count; ++Index)
    Pool.async([&, Index] {
      if (HasFailed)
        return;
      Error Failure = Task(Index);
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
