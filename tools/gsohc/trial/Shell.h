//===- Shell.h - Running the user's commands --------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_SHELL_H
#define GSOHC_TOOLS_GSOHC_TRIAL_SHELL_H

#include "tools/gsohc/support/Scratch.h"
#include "tools/gsohc/support/SignalHandler.h"
#include "llvm/ADT/ArrayRef.h"
#include <chrono>

namespace gsohc {

using Clock = std::chrono::steady_clock;

struct Execution {
  /// As a shell gives it.
  int Status = 0;
  bool IsCutShort = false;
  Clock::duration Time{};
  std::string Output, Errors;

  bool succeeded() const { return Status == 0 && !IsCutShort; }
  /// The status, and the line of its output that best tells why.
  std::string describeFailure() const;
};

/// No process of a command outlives the command, or gsohc. While a Shell
/// exists, a signal to end fails the command, so that destructors still run.
class Shell {
public:
  explicit Shell(const Scratch &Logs);

  /// Runs \p Line without input, and with \p Arguments as `$1` and on.
  llvm::Expected<Execution>
  run(llvm::StringRef Line, const std::string &Directory,
      Clock::time_point Deadline,
      llvm::ArrayRef<std::string> Arguments = {}) const;

  /// Fails once a signal has come.
  static llvm::Error checkSignals();

private:
  std::string OutputFile, ErrorFile;
  SignalHandler Handlers[3];
};

} // namespace gsohc

#endif
