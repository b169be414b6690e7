//===- Explain.h - Why the calls of a file stay -----------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMMANDS_EXPLAIN_H
#define GSOHC_TOOLS_GSOHC_COMMANDS_EXPLAIN_H

#include "analysis/report/Report.h"
#include "tools/gsohc/output/Diagnostics.h"

namespace gsohc {

/// The message of a remark whose notes are the reasons of a refusal.
constexpr llvm::StringLiteral CallStays = "this call stays";

/// Why each blocking call on \p Line of \p File stays, or what moves it. Fails
/// if the reports know of none there.
llvm::Expected<std::vector<Diagnostic>>
explainLine(llvm::ArrayRef<Report> Reports, llvm::StringRef File,
            unsigned Line);

/// Why each call in \p File stays, in order of position.
std::vector<Diagnostic> explainFile(llvm::ArrayRef<Report> Reports,
                                    llvm::StringRef File);

/// For each code: how many blocking calls it holds back, and the first of them.
void printRefusalCounts(llvm::ArrayRef<Report> Reports, llvm::raw_ostream &Out);

} // namespace gsohc

#endif
