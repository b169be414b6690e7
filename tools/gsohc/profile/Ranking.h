//===- Ranking.h - Joining findings and a profile by line -------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_RANKING_H
#define GSOHC_TOOLS_GSOHC_PROFILE_RANKING_H

#include "analysis/report/Report.h"
#include "tools/gsohc/output/Results.h"
#include "tools/gsohc/profile/JoinedProfile.h"

namespace gsohc {

struct Prediction;
struct ProfiledLine;

class Ranking {
public:
  explicit Ranking(JoinedProfile Joined) : Joined(std::move(Joined)) {}

  /// Drops the findings that rest on a guess which the run shows to be wrong,
  /// and returns their number.
  size_t dropRefuted(std::vector<Diagnostic> &Findings);

  /// Puts the cost and the gain in each message. The greatest gain comes first.
  /// Those whose gain the profile cannot tell follow, by their cost.
  std::vector<CheckResult> rank(llvm::ArrayRef<Diagnostic> Findings);

  /// A remark for each line that blocks for \p Threshold or longer, and that no
  /// fix in \p Findings covers. By default, that is 1% of the run.
  std::vector<CheckResult> explainUnfixed(llvm::ArrayRef<Diagnostic> Findings,
                                          llvm::ArrayRef<Report> Reports,
                                          std::optional<uint64_t> Threshold);

private:
  std::optional<CallCost> costOf(const Diagnostic &Found);
  std::string describe(const CallCost &Spent) const;
  std::string describe(const Prediction &Made,
                       llvm::ArrayRef<Diagnostic> Findings);
  std::optional<CheckResult> explain(const ProfiledLine &Line,
                                     llvm::ArrayRef<Report> Reports);

  const JoinedProfile Joined;
  SourceFiles Files;
};

} // namespace gsohc

#endif
