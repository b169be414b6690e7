//===- CommandLine.h - What gsohc and gsohc-run both take -------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMMANDS_COMMANDLINE_H
#define GSOHC_TOOLS_GSOHC_COMMANDS_COMMANDLINE_H

#include "tools/gsohc/commands/Commands.h"
#include "llvm/Support/CommandLine.h"

namespace gsohc {

/// \p Path in the installation that the running program is part of.
std::string installed(llvm::StringRef Path);
std::string executable();
/// The profiler's library: beside the program, or else where it is installed.
std::string findProfiler();

/// An empty value, as from an unset variable, is not the same as no option.
std::optional<std::string> ifGiven(const llvm::cl::opt<std::string> &Option);

/// Gets what follows `--`, if there is one.
using Dispatch = llvm::function_ref<llvm::Expected<ExitCode>(
    std::optional<std::vector<std::string>> Rest)>;

/// Parses the command line, calls \p Run, and returns the exit status.
int runMain(int Argc, const char **Argv, llvm::cl::OptionCategory &Category,
            llvm::StringRef Overview, Dispatch Run);

class ProfileOptions {
public:
  explicit ProfileOptions(llvm::cl::OptionCategory &Category);
  llvm::Expected<ExitCode> run(llvm::ArrayRef<std::string> Rest) const;

  llvm::cl::SubCommand Command;

private:
  llvm::cl::list<std::string> Program;
  llvm::cl::opt<std::string> OutputFile;
  llvm::cl::opt<bool> Transfers;
  llvm::cl::opt<bool> CallsOnly;
  llvm::cl::opt<std::string> TimelineFile;
  llvm::cl::opt<unsigned> Top;
  llvm::cl::opt<std::string> ShownFile;
};

class TryOptions {
public:
  explicit TryOptions(llvm::cl::OptionCategory &Category);
  /// The time budget starts with this call.
  llvm::Expected<TrialRequest> request() const;
  bool hasCommands() const { return !Build.empty() || !Run.empty(); }

  llvm::cl::SubCommand Command;

private:
  llvm::cl::opt<std::string> Build, Run, Compare, Budget, PatchFile;
};

} // namespace gsohc

#endif
