//===- CommandLine.cpp - What gsohc and gsohc-run both take ---------------===//

#include "tools/gsohc/commands/CommandLine.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/OutputFile.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;

namespace gsohc {

std::string executable() {
  return sys::fs::getMainExecutable("gsohc", nullptr);
}

std::string installed(StringRef Path) {
  return absolutePath(
      Path, sys::path::parent_path(sys::path::parent_path(executable())));
}

std::string findProfiler() {
  const std::string Name = "libGSOHCProfiler.so";
  const std::string Beside =
      absolutePath(Name, sys::path::parent_path(executable()));
  return sys::fs::exists(Beside) ? Beside : installed("lib/" + Name);
}

std::optional<std::string> ifGiven(const cl::opt<std::string> &Option) {
  if (Option.getNumOccurrences() == 0)
    return std::nullopt;
  return Option.getValue();
}

int runMain(int Argc, const char **Argv, cl::OptionCategory &Category,
            StringRef Overview, Dispatch Run) {
  const InitLLVM Init(Argc, Argv);
  // A write past the limit on file sizes is to fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);

  const ArrayRef<const char *> Words(Argv, Argc);
  const size_t NumOwn =
      Words.take_until([](StringRef Word) { return Word == "--"; }).size();
  std::optional<std::vector<std::string>> Rest;
  if (NumOwn < Words.size())
    Rest.emplace(Words.begin() + NumOwn + 1, Words.end());

  cl::HideUnrelatedOptions(Category);
  if (!cl::ParseCommandLineOptions(NumOwn, Argv, Overview, &errs()))
    return to_underlying(ExitCode::Trouble);

  ExitCode Code = ExitCode::Trouble;
  handleAllErrors(
      Run(std::move(Rest)).moveInto(Code),
      [](const ErrorInfoBase &Cause) { complain(Cause.message()); });
  outs().flush();
  if (const std::error_code Failure = outs().error()) {
    outs().clear_error();
    complain("cannot write to standard output: " + Failure.message());
    Code = ExitCode::Trouble;
  }
  return to_underlying(Code);
}

ProfileOptions::ProfileOptions(cl::OptionCategory &Category)
    : Command("profile", "Measure a program's CUDA calls by source line"),
      Program(cl::Positional, cl::desc("-- PROGRAM [ARGUMENT...]"),
              cl::sub(Command), cl::cat(Category)),
      OutputFile(
          "o",
          cl::desc("Where to write the profile (default: gsohc-profile.json)"),
          cl::value_desc("file"), cl::init("gsohc-profile.json"),
          cl::sub(Command), cl::cat(Category)),
      Transfers("transfers",
                cl::desc("Find copies of what the destination holds (slow)"),
                cl::sub(Command), cl::cat(Category)),
      CallsOnly("calls-only",
                cl::desc("Do not time the kernels, and so predict no gains"),
                cl::sub(Command), cl::cat(Category)),
      TimelineFile("timeline",
                   cl::desc("Also write calls and kernels as a Chrome trace"),
                   cl::value_desc("file"), cl::sub(Command), cl::cat(Category)),
      Top("top", cl::desc("Lines in each table (default: 10)"),
          cl::value_desc("n"), cl::init(10), cl::sub(Command),
          cl::cat(Category)),
      ShownFile("show",
                cl::desc("Print the tables of a profile, and run nothing"),
                cl::value_desc("file"), cl::sub(Command), cl::cat(Category)) {}

Expected<ExitCode> ProfileOptions::run(ArrayRef<std::string> Rest) const {
  if (ShownFile.getNumOccurrences()) {
    if (!Program.empty() || !Rest.empty() || Transfers || CallsOnly ||
        OutputFile.getNumOccurrences() || TimelineFile.getNumOccurrences())
      return createStringError("--show runs nothing, and takes only --top");
    return showProfile(ShownFile, Top);
  }
  // Without the `--`, gsohc would take the program's options for its own.
  if (!Program.empty() || Rest.empty())
    return createStringError("'profile' takes '-- PROGRAM [ARGUMENT...]'");
  return runProfile({Rest, OutputFile, TimelineFile, Transfers, !CallsOnly, Top,
                     findProfiler()});
}

TryOptions::TryOptions(cl::OptionCategory &Category)
    : Command("try", "Run the program with each fix, and keep those that gain"),
      Build("build", cl::desc("The shell command that builds the program"),
            cl::value_desc("command"), cl::sub(Command), cl::cat(Category)),
      Run("run", cl::desc("The shell command that runs it"),
          cl::value_desc("command"), cl::sub(Command), cl::cat(Category)),
      Compare("compare", cl::desc("Succeeds if the outputs in two files agree"),
              cl::value_desc("command"), cl::sub(Command), cl::cat(Category)),
      Budget("time-budget",
             cl::desc("When to stop, as in 90s or 2h (default: 30m)"),
             cl::value_desc("time"), cl::init("30m"), cl::sub(Command),
             cl::cat(Category)),
      PatchFile("o",
                cl::desc("Where to write the patch (default: standard output)"),
                cl::value_desc("file"), cl::sub(Command), cl::cat(Category)) {}

Expected<TrialRequest> TryOptions::request() const {
  if (Build.empty() || Run.empty())
    return createStringError("'try' needs --build COMMAND and --run COMMAND");
  if (Compare.getNumOccurrences() && Compare.empty())
    return createStringError("--compare needs a command");
  const StringRef Text = Budget;
  const StringRef Digits =
      Text.take_front(Text.find_first_not_of("0123456789."));
  const double Unit = StringSwitch<double>(Text.substr(Digits.size()).ltrim())
                          .Case("", 1)
                          .Case("s", 1)
                          .Case("m", 60)
                          .Case("min", 60)
                          .Case("h", 3600)
                          .Default(0);
  double Amount = 0;
  if (Digits.getAsDouble(Amount) || Amount * Unit <= 0)
    return createStringError("--time-budget takes a time such as 90s, 10m or "
                             "2h, not '" +
                             Text + "'");
  if (PatchFile.getNumOccurrences())
    if (Error Failure = checkWritable(PatchFile))
      return Failure;
  // The clock's range ends after some centuries.
  const std::chrono::duration<double> Seconds(std::min(Amount * Unit, 1e9));
  return TrialRequest{
      Build, Run, Compare,
      std::chrono::steady_clock::now() +
          std::chrono::duration_cast<std::chrono::nanoseconds>(Seconds),
      PatchFile};
}

} // namespace gsohc
