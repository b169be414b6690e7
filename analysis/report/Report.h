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
#include <string>
#include <vector>

namespace gsohc {

/// Follows the name of a function in the note on a limit.
constexpr llvm::StringLiteral IsPastLimit =
    "is too large to analyze; only the functions that it calls are";

struct Location {
  std::string Path;
  uint32_t Offset = 0;

  bool operator==(const Location &) const = default;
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
};

/// Instantiations and callers share their text, and so get one finding.
inline void addOnce(std::vector<Finding> &Findings, Finding Added) {
  if (llvm::none_of(Findings, [&](const Finding &Earlier) {
        return Earlier.Where == Added.Where;
      }))
    Findings.push_back(std::move(Added));
}

/// Why a blocking call stays where it is.
struct Refusal {
  /// The statement that blocks, and its length.
  Location Where;
  uint32_t Length = 0;
  /// Each note names a fix that was considered, and points at what prevents it.
  std::vector<Note> Reasons;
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
