//===- Diagnostics.h - The diagnostics of many clang-tidy runs --*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_DIAGNOSTICS_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_DIAGNOSTICS_H

#include "analysis/report/Report.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gsohc {

using clang::tooling::Diagnostic;
using clang::tooling::DiagnosticMessage;

bool isCompileError(const Diagnostic &Reported);

std::vector<Edit> toEdits(const clang::tooling::Replacements &Fix);
/// The fix, by file and offset.
std::vector<Edit> editsOf(const Diagnostic &Found);

/// Reads the YAML of --export-fixes, which is empty if there is nothing to
/// report, and gives each file its real path.
llvm::Expected<std::vector<Diagnostic>> parseDiagnostics(llvm::StringRef Text);

std::string exportDiagnostics(llvm::ArrayRef<Diagnostic> Diagnostics);

/// Sorts by position and keeps one of each. Units that propose different fixes
/// for the same place lose them all.
void mergeDiagnostics(std::vector<Diagnostic> &Diagnostics);

} // namespace gsohc

#endif
