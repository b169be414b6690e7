//===- Server.cpp - Runs programs on request ------------------------------===//
//
// A request is one line:
//
//   PROGRAM SCHEDULE SEED PER-THREAD-STREAM FAULT FAULTY-CALL KERNEL-CLOCK
//   [ARGUMENT...]
//
// The answer is the run's trace and an empty line.
//
//===----------------------------------------------------------------------===//

#include "HostLibrary.h"
#include "Machine.h"
#include "Termination.h"
#include "oracle/Launch.h"
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace oracle {

namespace {
struct Request {
  int Program = 0;
  RunOptions Options;
  std::vector<std::string> Arguments{"program"};
};
} // namespace

static std::optional<Request> parseRequest(const std::string &Line) {
  static const std::map<std::string, Schedule> Schedules{
      {"earliest", Schedule::Earliest},
      {"latest", Schedule::Latest},
      {"reversed", Schedule::Reversed},
      {"random", Schedule::Random}};
  static const std::map<std::string, Fault> Faults{
      {"none", Fault::None},
      {"execution", Fault::Execution},
      {"launch", Fault::Launch},
      {"allocation", Fault::Allocation},
      {"copy", Fault::Copy}};

  Request Run;
  std::string ScheduleName;
  std::string FaultName;
  std::istringstream Words(Line);
  Words >> Run.Program >> ScheduleName >> Run.Options.Seed >>
      Run.Options.PerThreadDefaultStream >> FaultName >>
      Run.Options.FaultyCall >> Run.Options.HasKernelClock;
  if (!Words || !Schedules.count(ScheduleName) || !Faults.count(FaultName))
    return std::nullopt;

  Run.Options.Policy = Schedules.at(ScheduleName);
  Run.Options.Injected = Faults.at(FaultName);
  for (std::string Argument; Words >> Argument;)
    Run.Arguments.push_back(Argument);
  return Run;
}

[[noreturn]] static void runProgram(EntryPoint Main, Request &Run) {
  // Processor time, so that a busy machine does not pass for a hang.
  constexpr itimerval TimeLimit{{0, 0}, {2, 0}};
  setitimer(ITIMER_VIRTUAL, &TimeLimit, nullptr);

  startMachine(Run.Options);
  captureStandardStreams();

  std::vector<char *> Argv;
  Argv.reserve(Run.Arguments.size() + 1);
  for (std::string &Argument : Run.Arguments)
    Argv.push_back(Argument.data());
  Argv.push_back(nullptr);
  runToEnd(Run.Program, Main, static_cast<int>(Run.Arguments.size()),
           Argv.data());
}

int serve(const EntryPoint *Programs) {
  for (std::string Line; std::getline(std::cin, Line);) {
    std::optional<Request> Run = parseRequest(Line);
    if (!Run) {
      std::cerr << "oracle: malformed request: " << Line << '\n';
      return EXIT_FAILURE;
    }

    const pid_t Child = fork();
    if (Child == 0)
      runProgram(Programs[Run->Program], *Run);
    int Status = 0;
    if (Child < 0 || waitpid(Child, &Status, 0) < 0) {
      std::cerr << "oracle: " << std::strerror(errno) << '\n';
      return EXIT_FAILURE;
    }
    if (WIFSIGNALED(Status))
      std::cout << "violation " << strsignal(WTERMSIG(Status)) << '\n';
    std::cout << '\n' << std::flush;
  }
  return EXIT_SUCCESS;
}

} // namespace oracle
