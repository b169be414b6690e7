//===- Shell.cpp - Running the user's commands ----------------------------===//

#include "tools/gsohc/trial/Shell.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <future>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace gsohc {

static std::atomic<pid_t> RunningGroup;
static std::atomic<bool> IsInterrupted;

static void killGroup() {
  if (const pid_t Leader = RunningGroup)
    kill(-Leader, SIGKILL);
}

static void interrupt(int) {
  IsInterrupted = true;
  killGroup();
}

Shell::Shell(const Scratch &Logs)
    : OutputFile(Logs.file("output")), ErrorFile(Logs.file("errors")),
      Handlers{{SIGINT, interrupt}, {SIGTERM, interrupt}, {SIGHUP, interrupt}} {
}

Error Shell::checkSignals() {
  return IsInterrupted ? createStringError("interrupted; no file was changed")
                       : Error::success();
}

/// Starts `sh -c` in the process group of \p Leader, or in a new one for 0.
/// sys::ExecuteNoWait has no process groups.
static Expected<pid_t>
spawn(std::vector<std::string> Words, pid_t Leader,
      function_ref<void(posix_spawn_file_actions_t *)> Redirect) {
  Words.insert(Words.begin(), {"sh", "-c"});
  std::vector<char *> Pointers;
  Pointers.reserve(Words.size() + 1);
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&Attributes, Leader);
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  Redirect(&Files);
  pid_t Child = 0;
  const int Failure = posix_spawn(&Child, "/bin/sh", &Files, &Attributes,
                                  Pointers.data(), environ);
  posix_spawn_file_actions_destroy(&Files);
  posix_spawnattr_destroy(&Attributes);
  if (Failure)
    return createStringError("cannot run /bin/sh: " + Twine(strerror(Failure)));
  return Child;
}

static int waitFor(pid_t Child) {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
}

namespace {

/// A process group whose leader kills it when a pipe from gsohc closes, as it
/// does even on SIGKILL.
class GuardedGroup {
public:
  GuardedGroup() = default;
  GuardedGroup(const GuardedGroup &) = delete;

  Error start() {
    if (pipe2(Pipe, O_CLOEXEC) != 0)
      return errorCodeToError(errnoAsErrorCode());
    Expected<pid_t> Leader =
        spawn({"read -r Nothing; kill -s KILL 0"}, 0, [&](auto *Files) {
          posix_spawn_file_actions_adddup2(Files, Pipe[0], STDIN_FILENO);
        });
    if (Leader)
      RunningGroup = *Leader;
    return Leader.takeError();
  }

  ~GuardedGroup() {
    killGroup();
    if (const pid_t Leader = RunningGroup.exchange(0))
      waitFor(Leader);
    for (const int End : Pipe)
      if (End >= 0)
        close(End);
  }

private:
  int Pipe[2] = {-1, -1};
};

} // namespace

Expected<Execution> Shell::run(StringRef Line, const std::string &Directory,
                               Clock::time_point Deadline,
                               ArrayRef<std::string> Arguments) const {
  GuardedGroup Processes;
  if (Error Failure = Processes.start())
    return Failure;
  std::vector<std::string> Words = {("cd \"$1\" || exit; shift; " + Line).str(),
                                    "sh", Directory};
  append_range(Words, Arguments);
  const Clock::time_point Start = Clock::now();
  Expected<pid_t> Child = spawn(Words, RunningGroup, [&](auto *Files) {
    constexpr int Writes = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(Files, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(Files, 1, OutputFile.c_str(), Writes,
                                     0600);
    posix_spawn_file_actions_addopen(Files, 2, ErrorFile.c_str(), Writes, 0600);
  });
  if (!Child)
    return Child.takeError();

  Execution Result;
  std::future<void> Ended = std::async(std::launch::async, [&, Pid = *Child] {
    Result.Status = waitFor(Pid);
    Result.Time = Clock::now() - Start;
  });
  if (IsInterrupted ||
      Ended.wait_until(Deadline) != std::future_status::ready) {
    Result.IsCutShort = true;
    killGroup();
    // It may have left the group, as `timeout` does.
    kill(-*Child, SIGKILL);
  }
  Ended.wait();
  if (Error Failure = checkSignals())
    return Failure;
  if (!Result.IsCutShort) {
    Result.Output = readIfPresent(OutputFile);
    Result.Errors = readIfPresent(ErrorFile);
  }
  return Result;
}

std::string Execution::describeFailure() const {
  StringRef Telling;
  for (const StringRef Text : {StringRef(Output), StringRef(Errors)})
    for (const StringRef Line : split(Text, '\n'))
      if (!Line.trim().empty() && !Telling.contains_insensitive("error"))
        Telling = Line.trim();
  constexpr size_t LongestLine = 200;
  return (Status > 128 && Status < 128 + SIGRTMIN
              ? std::string(strsignal(Status - 128))
              : "status " + itostr(Status)) +
         (Telling.empty() ? "" : ": " + Telling.take_front(LongestLine).str());
}

} // namespace gsohc
