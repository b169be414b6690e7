//===- Predictor.h - What the fix of a finding should save ------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_PREDICTOR_H
#define GSOHC_TOOLS_GSOHC_PROFILE_PREDICTOR_H

#include "tools/gsohc/profile/JoinedProfile.h"
#include "tools/gsohc/profile/Remedies.h"

namespace gsohc {

struct Prediction {
  /// In nanoseconds.
  uint64_t Gain = 0;
  /// The position of a finding whose fix this gain needs as well.
  std::optional<size_t> Partner;
  /// The size or the length that the check had to guess, as a clause.
  std::string Measured;
};

/// The profile must have a record of the device.
class Predictor {
public:
  Predictor(const JoinedProfile &Joined, SourceFiles &Files)
      : Joined(Joined), Files(Files) {}

  /// Whether the run shows the guess behind a finding to be wrong.
  bool refutes(const Diagnostic &Found);

  /// One for each finding; nothing where the profile cannot tell.
  std::vector<std::optional<Prediction>>
  predict(llvm::ArrayRef<Diagnostic> Findings);

private:
  SourceLine lineOf(const DiagnosticMessage &Message);
  SiteList sitesOf(const Diagnostic &Found, Remedy Kind);
  bool isAhead(const ProfiledSite &Later, const ProfiledSite &Wait,
               const SourceLine &Work) const;
  const ProfiledSite *lastAhead(const SourceLine &Work,
                                const ProfiledSite &Wait,
                                const SiteList &Moved) const;
  uint64_t gainOfOverlap(const Diagnostic &Found, const SiteList &Waits);
  uint64_t gainOfPipeline(const Diagnostic &Found);
  Prediction predictAlone(const Diagnostic &Found, Remedy Kind,
                          const SiteList &Sites);

  const JoinedProfile &Joined;
  SourceFiles &Files;
};

} // namespace gsohc

#endif
