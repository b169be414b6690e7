//===- Report.h - What the analysis concludes -------------------*- C++ -*-===//
///
/// \file
/// Findings and refusals, in terms of files and byte offsets alone.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_REPORT_REPORT_H
#define GSOHC_ANALYSIS_REPORT_REPORT_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

struct Location {
  std::string Path;
  uint32_t Offset = 0;

  auto operator<=>(const Location &) const = default;
};

/// Replaces Length bytes. Length is never zero: clang-apply-replacements
/// repeats a pure insertion that it meets twice.
struct Edit {
  Location Where;
  uint32_t Length = 0;
  std::string Text;
};

struct Note {
  Location Where;
  std::string Message;
};

/// A diagnostic. Any subset of a program's findings may be applied.
struct Finding {
  Location Where;
  std::string Message;
  std::vector<Note> Notes;
  /// The fix: all of it or none.
  std::vector<Edit> Edits;
  /// The deletions of redundant waits without which the fix gains nothing.
  /// They are findings of their own, unless their check is off.
  std::vector<Edit> Companions;
  std::string Check;
  /// How large the matter is, for a check that has a threshold.
  uint32_t Amount = UINT32_MAX;
};

/// Instantiations and callers share their text, and so get one finding.
inline void addOnce(std::vector<Finding> &Findings, Finding Added) {
  if (llvm::none_of(Findings, [&](const Finding &Earlier) {
        return Earlier.Where == Added.Where;
      }))
    Findings.push_back(std::move(Added));
}

/// Why one of the fixes that were considered is refused.
struct Reason {
  /// What stands in the way.
  Location Where;
  std::string Message;
  std::string Code;
  /// Where the obstacle arose, if that is elsewhere.
  std::optional<Note> Origin;
  /// Whether it rests on callers or includers that are out of sight.
  bool ConcernsUnseenUsers = false;
};

/// Why a wait, a copy, an allocation or a free stays where it is.
struct Refusal {
  /// The statement, and its length.
  Location Where;
  uint32_t Length = 0;
  std::vector<Reason> Reasons;
  bool Blocks = false;
  /// Whether it is about a loop's launches. It then has no length.
  bool IsLoop = false;
};

/// The conclusions that one translation unit is to report. Those in a header
/// go to one unit alone, if the whole program is known.
struct Report {
  std::vector<Finding> Findings;
  std::vector<Refusal> Refusals;
  /// The functions that are past a limit of the analysis.
  std::vector<Note> Limits;
};

} // namespace gsohc

#endif
