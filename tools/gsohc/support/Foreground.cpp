//===- Foreground.cpp - Running a program in the place of gsohc -----------===//

#include "tools/gsohc/support/Foreground.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/SignalHandler.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include <atomic>
#include <cstring>
#include <sys/wait.h>

using namespace llvm;

namespace gsohc {

static std::atomic<pid_t> Child;

static void forward(int Signal) {
  if (const pid_t Running = Child)
    kill(Running, Signal);
}

static void disregard(int) {}

Expected<int> runInForeground(ArrayRef<std::string> Command) {
  const std::string &Name = Command.front();
  const ErrorOr<std::string> Program =
      Name.empty() ? std::make_error_code(std::errc::invalid_argument)
                   : sys::findProgramByName(Name);
  if (!Program)
    return createStringError("cannot run '" + Name +
                             "': it is not on the PATH");

  // A terminal sends the first two to the program as well.
  const SignalHandler Handlers[] = {{SIGINT, disregard},  {SIGQUIT, disregard},
                                    {SIGXFSZ, disregard}, {SIGHUP, forward},
                                    {SIGTERM, forward},   {SIGUSR1, forward},
                                    {SIGUSR2, forward}};
  std::string Cause;
  bool DidNotStart = false;
  Child = sys::ExecuteNoWait(*Program, SmallVector<StringRef>(Command),
                             std::nullopt, {}, 0, &Cause, &DidNotStart)
              .Pid;
  if (DidNotStart)
    return createStringError("cannot run '" + Name + "': " + Cause);

  // sys::Wait does not say which signal ended a process.
  int Status = 0;
  const pid_t Ended =
      sys::RetryAfterSignal(-1, waitpid, Child.load(), &Status, 0);
  Child = 0;
  if (Ended < 0)
    return createFileError(Name, errnoAsErrorCode());
  if (!WIFSIGNALED(Status))
    return WEXITSTATUS(Status);
  inform("'" + Name + "' ended by a signal: " + strsignal(WTERMSIG(Status)));
  return 128 + WTERMSIG(Status);
}

} // namespace gsohc
