//===- Landmarks.h - Where a finding is, without line numbers ---*- C++ -*-===//
///
/// \file
/// Read from the tokens alone, so that spacing, comments and line endings make
/// no difference.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_LANDMARKS_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_LANDMARKS_H

#include "tools/gsohc/output/Diagnostics.h"
#include <map>
#include <set>

namespace gsohc {

struct Landmark {
  /// Empty for a finding about the flags, which any unit may report.
  std::string File;
  std::string Function;
  std::string Check;
  /// The statement, or the head of a loop.
  std::string Code;
  /// Digests of the statements on either side.
  std::string Before, After;

  auto operator<=>(const Landmark &) const = default;
};

/// Reads each file once.
class Landmarks {
public:
  Landmark of(const Diagnostic &Found);
  /// The number of loops around the finding.
  unsigned loopDepth(const Diagnostic &Found);
  bool hasFunction(const std::string &Path, const std::string &Function);

  struct Statement {
    /// The offset past its last token.
    size_t End = 0;
    std::string Code;
    std::string Function;
    unsigned LoopDepth = 0;
  };
  struct Outline {
    std::vector<Statement> Statements;
    std::set<std::string> Functions;
  };

private:
  const Outline &outlineOf(const std::string &Path);
  /// The statements from that of \p At on.
  llvm::ArrayRef<Statement> from(const DiagnosticMessage &At);

  std::map<std::string, Outline> Outlines;
};

} // namespace gsohc

#endif
