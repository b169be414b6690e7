//===- Ranking.h - Joining findings and a profile by line -------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_RANKING_H
#define GSOHC_TOOLS_GSOHC_PROFILE_RANKING_H

#include "analysis/report/Report.h"
#include "tools/gsohc/output/Results.h"
#include "tools/gsohc/output/Rewrite.h"
#include "tools/gsohc/profile/Profile.h"
#include "tools/gsohc/support/SourceFiles.h"

namespace gsohc {

struct ProfiledLine;

class Ranking {
public:
  /// Finds the files of \p Run among \p Project, which may be another checkout,
  /// and warns of those that have changed. Fails if none is left.
  static llvm::Expected<Ranking> join(Profile Run, const FileHashes &Project);

  /// Puts the cost in each message, and the costliest first. Those whose cost
  /// the profile cannot tell come last.
  std::vector<CheckResult> rank(llvm::ArrayRef<Diagnostic> Findings);

  /// A remark for each line that blocks for \p Threshold or longer, and that no
  /// fix in \p Findings covers. By default, that is 1% of the run.
  std::vector<CheckResult> explainUnfixed(llvm::ArrayRef<Diagnostic> Findings,
                                          llvm::ArrayRef<Report> Reports,
                                          std::optional<uint64_t> Threshold);

private:
  explicit Ranking(Profile Run) : Run(std::move(Run)) {}

  /// Nothing if the frame is not in the project as it is now.
  std::optional<SourceLine> locate(const SourceFrame &Frame) const;
  bool passesThrough(const ProfiledSite &Site,
                     const std::set<SourceLine> &Lines) const;
  std::optional<CallCost> costOf(const Diagnostic &Found);
  std::string describe(const CallCost &Spent) const;
  std::optional<CheckResult> explain(const ProfiledLine &Line,
                                     llvm::ArrayRef<Report> Reports);

  Profile Run;
  /// The project's path for each file of the profile that is unchanged.
  std::map<std::string, std::string> Paths;
  std::set<std::string> Changed;
  SourceFiles Files;
};

} // namespace gsohc

#endif
