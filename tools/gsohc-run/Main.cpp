//===- Main.cpp - The command line of gsohc-run ---------------------------===//
///
/// \file
/// The part of gsohc that needs a GPU, for machines that have no LLVM.
///
//===----------------------------------------------------------------------===//

#include "tools/gsohc/commands/CommandLine.h"
#include "tools/gsohc/trial/Candidates.h"

using namespace llvm;
using namespace gsohc;

static cl::OptionCategory Category("gsohc-run options");
static ProfileOptions Profiling(Category);
static TryOptions Try(Category);
static cl::opt<std::string> FixesFile(cl::Positional, cl::desc("FILE"),
                                      cl::sub(Try.Command), cl::cat(Category));

static Expected<ExitCode>
run(const std::optional<std::vector<std::string>> &Rest) {
  if (Profiling.Command)
    return Profiling.run(Rest.value_or(std::vector<std::string>()));
  if (!Try.Command)
    return createStringError(
        "expected 'profile' or 'try'; see 'gsohc-run --help'");
  if (FixesFile.empty() || Rest)
    return createStringError(
        "'try' takes the FILE of 'gsohc try --export=FILE'");
  Expected<TrialRequest> Asked = Try.request();
  if (!Asked)
    return Asked.takeError();
  Expected<Candidates> All = Candidates::read(FixesFile);
  if (!All)
    return All.takeError();
  return runTrials(*All, *Asked);
}

int main(int Argc, const char **Argv) {
  cl::SetVersionPrinter(
      [](raw_ostream &Out) { Out << "gsohc-run " GSOHC_VERSION "\n"; });
  return runMain(
      Argc, Argv, Category,
      "profiles CUDA programs, and tries the fixes that gsohc exported\n", run);
}
