//===- Results.h - What a check reports, in its formats ---------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_RESULTS_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_RESULTS_H

#include "tools/gsohc/output/Diagnostics.h"
#include "tools/gsohc/profile/Profile.h"

namespace gsohc {

/// The name of the remark on a costly call that has no fix.
constexpr llvm::StringLiteral UnfixedCall = "gsohc-unfixed-call";

/// The check that is about the flags, wherever it points.
constexpr llvm::StringLiteral JitCheck = "cuda-jit-arch";

/// Whether a finding is about the time of CUDA calls, and not about a fault or
/// about host code.
bool isAboutCalls(llvm::StringRef Check);

struct CheckResult {
  Diagnostic Found;
  /// Nothing unless a profile tells it.
  std::optional<CallCost> Spent;
  /// The nanoseconds that its fix should save, if the profile tells that too.
  std::optional<uint64_t> Gain;

  llvm::StringRef level() const;
  std::optional<uint64_t> time() const {
    return Spent ? std::optional(Spent->Time + Spent->Jit) : std::nullopt;
  }
};

/// A translation unit that could not be analysed.
struct UnitFailure {
  std::string File;
  std::string Cause;
};

struct CheckResults {
  std::vector<CheckResult> Findings;
  std::vector<CheckResult> Remarks;
  std::vector<UnitFailure> Failures;
  /// Of the blocking calls that stay. Several units may refuse the same one.
  std::vector<const Refusal *> Refusals;
  /// Whether a profile has put the findings in order.
  bool IsRanked = false;
};

/// Without a profile, the best guess at which findings gain most.
void sortByLoopDepth(std::vector<CheckResult> &Findings);

// These read the source files, so they come ahead of any fix.
void printJson(const CheckResults &All, llvm::raw_ostream &Out);
/// These name files from the current directory, if it holds them. \p Manual is
/// the folder of the installed pages.
void printSarif(const CheckResults &All, llvm::StringRef Manual,
                llvm::raw_ostream &Out);
void printHtml(const CheckResults &All, llvm::raw_ostream &Out);

} // namespace gsohc

#endif
