//===- Commands.h - The subcommands of gsohc --------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMMANDS_COMMANDS_H
#define GSOHC_TOOLS_GSOHC_COMMANDS_COMMANDS_H

#include "tools/gsohc/Request.h"
#include "llvm/Support/Error.h"

namespace gsohc {

struct Candidates;

enum class ExitCode { Clean = 0, Findings = 1, Trouble = 2 };

llvm::Expected<ExitCode> runCompdb(const Request &Asked);
/// Prints the facts of the first file, or the graph of its function \p Root.
llvm::Expected<ExitCode> runDump(const Request &Asked,
                                 const std::optional<std::string> &Root);
llvm::Expected<ExitCode> runIndex(const Request &Asked);
llvm::Expected<ExitCode> runCheck(const Request &Asked);
llvm::Expected<ExitCode> runSummary(const Request &Asked);
/// Explains \p Line of the first file, or else all of that file.
llvm::Expected<ExitCode> runExplain(const Request &Asked,
                                    std::optional<unsigned> Line);

llvm::Expected<Candidates> collectFixes(const Request &Asked);

// The rest needs no Clang, and is also in gsohc-run.

llvm::Expected<ExitCode> runTrials(const Candidates &All,
                                   const TrialRequest &Asked);
/// The code is the program's exit status, whatever that is.
llvm::Expected<ExitCode> runProfile(const ProfileRequest &Asked);
llvm::Expected<ExitCode> showProfile(llvm::StringRef File, unsigned Top);

} // namespace gsohc

#endif
