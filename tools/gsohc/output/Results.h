//===- Results.h - What a check reports, in its formats ---------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_RESULTS_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_RESULTS_H

#include "tools/gsohc/output/Diagnostics.h"
#include "tools/gsohc/profile/Profile.h"

namespace gsohc {

/// The name of the remark on a costly call that has no fix.
constexpr llvm::StringLiteral UnfixedCall = "gsohc-unfixed-call";

struct CheckResult {
  Diagnostic Found;
  /// Nothing unless a profile tells it.
  std::optional<CallCost> Spent;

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
};

// These read the source files, so they come ahead of any fix.
void printJson(const CheckResults &All, llvm::raw_ostream &Out);
/// Names files from the current directory, if it holds them.
void printSarif(const CheckResults &All, llvm::raw_ostream &Out);

} // namespace gsohc

#endif
