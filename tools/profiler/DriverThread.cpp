//===- DriverThread.cpp - Calling the driver outside callbacks ------------===//

#include "tools/profiler/DriverThread.h"
#include <csignal>
#include <thread>

namespace gsohc::profiler {

/// Nanoseconds. No task waits for the program's work, so this is ample.
static constexpr uint64_t AnswerTime = 1'000'000'000;
/// Waking a thread takes longer than a short kernel runs, so it stays awake for
/// this long after a task.
static constexpr uint64_t AlertTime = 1'000'000;

static thread_local bool IsDriverThread = false;

/// Returns whether \p IsOver came true within \p Time.
template <typename Predicate>
static bool spinUntil(Predicate IsOver, uint64_t Time) {
  for (const uint64_t End = now() + Time; !IsOver(); std::this_thread::yield())
    if (now() > End)
      return IsOver();
  return true;
}

DriverThread::DriverThread(TraceWriter &Out) : Out(Out) {
  // The program's signals are for its own threads.
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  std::thread([this] { serve(); }).detach();
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

bool DriverThread::isCurrent() { return IsDriverThread; }

void DriverThread::serve() {
  IsDriverThread = true;
  auto Take = [&] {
    Phase Expected = Phase::Posted;
    return State == Expected &&
           State.compare_exchange_strong(Expected, Phase::Running);
  };
  while (true) {
    if (!spinUntil(Take, AlertTime)) {
      std::unique_lock Lock(Sleep);
      Woken.wait(Lock, Take);
    }
    cuCtxSetCurrent(JobContext);
    Job();
    State = Phase::Idle;
  }
}

bool DriverThread::run(CUcontext Context, std::function<void()> Task) {
  const std::scoped_lock Lock(Turn);
  // An earlier task is still held up.
  if (State != Phase::Idle)
    return false;
  JobContext = Context;
  Job = std::move(Task);
  {
    const std::scoped_lock Asleep(Sleep);
    State = Phase::Posted;
  }
  Woken.notify_one();
  if (spinUntil([&] { return State == Phase::Idle; }, AnswerTime))
    return true;

  // If it has not begun, it must not: its handles may soon be invalid.
  Phase Expected = Phase::Posted;
  State.compare_exchange_strong(Expected, Phase::Idle);
  Out.write(trace::Fault(), "the driver did not answer the profiler in time");
  return false;
}

} // namespace gsohc::profiler
