//===- ProfileCommand.cpp - The profile subcommand ------------------------===//

#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/profile/Accounting.h"
#include "tools/gsohc/profile/ProfileTable.h"
#include "tools/gsohc/profile/Symbolizer.h"
#include "tools/gsohc/profile/Timeline.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/Foreground.h"
#include "tools/gsohc/support/OutputFile.h"
#include "tools/gsohc/support/Scratch.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include <chrono>
#include <set>

using namespace llvm;

namespace gsohc {

static constexpr const char *InjectionVariable = "CUDA_INJECTION64_PATH";

static Expected<sys::DynamicLibrary> load(const char *Library,
                                          const Twine &Complaint) {
  std::string Cause;
  const auto Loaded = sys::DynamicLibrary::getPermanentLibrary(Library, &Cause);
  if (!Loaded.isValid())
    return createStringError(Complaint + ": " + Cause);
  return Loaded;
}

static Expected<sys::DynamicLibrary> loadDriver() {
  return load("libcuda.so.1", "found no GPU, as there is no NVIDIA driver");
}

/// The driver would pass over a library that does not load in silence, and a
/// run may be long.
static Error checkReadiness(const ProfileRequest &Asked) {
  if (!sys::fs::exists(Asked.Library))
    return createStringError(
        "'" + Asked.Library +
        "' is missing; copy it beside this program, or if "
        "gsohc was built without CUPTI, install the toolkit's and build again");
  if (Error Failure = loadDriver().takeError())
    return Failure;
  if (Error Failure =
          load(Asked.Library.c_str(), "cannot load CUPTI; add its directory to "
                                      "LD_LIBRARY_PATH")
              .takeError())
    return Failure;
  if (const char *Other = std::getenv(InjectionVariable); Other && *Other)
    return createStringError(Twine(InjectionVariable) +
                             " is set: CUDA takes one profiler at a time");
  if (!Asked.TimelineFile.empty())
    if (Error Failure = checkWritable(Asked.TimelineFile))
      return Failure;
  return checkWritable(Asked.OutputFile);
}

/// Why a run left no trace. Starting CUDA is slow, so this is not asked ahead.
static Error explainSilence(StringRef Program) {
  Expected<sys::DynamicLibrary> Driver = loadDriver();
  if (!Driver)
    return Driver.takeError();
  unsetenv(InjectionVariable);
  auto *Start =
      reinterpret_cast<int (*)(unsigned)>(Driver->getAddressOfSymbol("cuInit"));
  if (const int Failure = Start ? Start(0) : 0)
    return createStringError("found no usable GPU: cuInit gives error " +
                             Twine(Failure));
  return createStringError("recorded no CUDA call of '" + Program + "'");
}

static void setFlag(const char *Variable, bool IsSet) {
  if (IsSet)
    setenv(Variable, "1", /*replace=*/true);
  else
    unsetenv(Variable);
}

/// Leaves the outcome of the program in \p Run.
static Expected<std::vector<ProcessTrace>>
traceProgram(const ProfileRequest &Asked, Profile &Run) {
  Expected<Scratch> Directory = Scratch::create();
  if (!Directory)
    return Directory.takeError();
  setenv(InjectionVariable, Asked.Library.c_str(), /*replace=*/true);
  setenv(trace::DirectoryVariable, Directory->path().c_str(), /*replace=*/true);
  setFlag(trace::TransfersVariable, Asked.HashesCopies);
  setFlag(trace::DeviceVariable, Asked.RecordsDevice);
  setFlag(trace::NamesVariable, !Asked.TimelineFile.empty());

  const auto Start = std::chrono::steady_clock::now();
  if (Error Failure = runInForeground(Asked.Command).moveInto(Run.ExitStatus))
    return Failure;
  Run.WallTime =
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - Start)
          .count();
  return readTraces(Directory->path());
}

static void warnOfMissingLines(ArrayRef<ProcessTrace> Traces) {
  std::set<StringRef> Programs;
  for (const ProcessTrace &Trace : Traces)
    if (!Trace.Sites.empty() && all_of(Trace.Sites, [](const TracedSite &Site) {
          return Site.Stack.empty();
        }))
      Programs.insert(Trace.Executable);
  for (const StringRef Program : Programs)
    warn("'" + Program +
         "' has no debug information, so its calls have no lines; build it "
         "with -g (-lineinfo covers device code alone)");
}

/// Without all of the device's work, it would seem idle when it was not.
static bool hasAllWork(ArrayRef<ProcessTrace> Traces) {
  for (const ProcessTrace &Trace : Traces)
    if (!Trace.Calls.empty() && !Trace.Exit) {
      warn("the profile predicts no gains, as '" + Trace.Executable +
           "' did not end by calling exit or returning from main");
      return false;
    }
  return any_of(Traces,
                [](const ProcessTrace &T) { return !T.DeviceWork.empty(); });
}

static Error record(const ProfileRequest &Asked, Profile &Run) {
  if (Error Failure = checkReadiness(Asked))
    return Failure;
  Expected<std::vector<ProcessTrace>> Traces = traceProgram(Asked, Run);
  if (!Traces)
    return Traces.takeError();
  std::set<StringRef> Faults;
  for (const ProcessTrace &Trace : *Traces)
    Faults.insert(Trace.Faults.begin(), Trace.Faults.end());
  if (all_of(*Traces, [](const ProcessTrace &T) { return T.Calls.empty(); }))
    return Faults.empty() ? explainSilence(Asked.Command.front())
                          : createStringError(*Faults.begin());
  for (const StringRef Fault : Faults)
    warn("the profile is incomplete, as " + Fault);

  Run.HasDevice = Asked.RecordsDevice && hasAllWork(*Traces);
  symbolize(*Traces);
  addTraces(Run, *Traces);
  printProfile(Run, Asked.Top, errs());
  warnOfMissingLines(*Traces);
  if (Error Failure = writeOutput(
          Asked.OutputFile, [&](raw_ostream &Out) { writeProfile(Run, Out); }))
    return Failure;
  inform("wrote '" + Asked.OutputFile + "'");
  if (Asked.TimelineFile.empty())
    return Error::success();
  if (Error Failure = writeOutput(Asked.TimelineFile, [&](raw_ostream &Out) {
        writeTimeline(*Traces, Out);
      }))
    return Failure;
  inform("wrote '" + Asked.TimelineFile + "'");
  return Error::success();
}

Expected<ExitCode> runProfile(const ProfileRequest &Asked) {
  Profile Run{.Command = Asked.Command, .HasTransfers = Asked.HashesCopies};
  if (Error Failure = record(Asked, Run)) {
    if (Run.ExitStatus == 0)
      return Failure;
    complain(toString(std::move(Failure)));
  }
  return static_cast<ExitCode>(Run.ExitStatus);
}

Expected<ExitCode> showProfile(StringRef File, unsigned Top) {
  Expected<Profile> Run = readProfile(File);
  if (!Run)
    return Run.takeError();
  printProfile(*Run, Top, outs());
  return ExitCode::Clean;
}

} // namespace gsohc
