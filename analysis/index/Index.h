//===- Index.h - The index, as the module sees it ---------------*- C++ -*-===//
///
/// \file
/// Gives a translation unit the conclusions that `gsohc index` drew for it from
/// the whole project.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_INDEX_H
#define GSOHC_ANALYSIS_INDEX_INDEX_H

#include "analysis/facts/Facts.h"
#include "analysis/report/Report.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace gsohc {

struct IndexQuery {
  /// The working directory of the compile command.
  std::string BuildDirectory;
  /// The directory that holds `.gsohc`. If empty, it is searched for upwards
  /// from BuildDirectory and from the main file.
  std::string Directory;
  /// The unit's stamp in a link that the caller has just verified. If empty,
  /// the latest link is verified here, which reads every file of the project.
  std::string Stamp;
  /// Names the unit, for a caller that has parsed it before and skips its text
  /// now. If empty, the unit is known by its facts.
  std::string Fingerprint;
};

/// Part of the error for a unit whose facts are not among those linked.
constexpr llvm::StringLiteral UnitIsNotLinked =
    "does not have this file as it is compiled now";

/// The report that the index holds for \p Current, or nothing if there is no
/// index. Fails, with one sentence, if there is one that cannot be trusted.
llvm::Expected<std::optional<Report>> loadLinkedReport(const Unit &Current,
                                                       const IndexQuery &Query);

} // namespace gsohc

#endif
