//===- JoinedProfile.h - A profile among the files of a project -*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_JOINEDPROFILE_H
#define GSOHC_TOOLS_GSOHC_PROFILE_JOINEDPROFILE_H

#include "analysis/index/Hashing.h"
#include "tools/gsohc/profile/Profile.h"
#include "tools/gsohc/support/SourceFiles.h"

namespace gsohc {

using SiteList = std::vector<const ProfiledSite *>;

CallCost totalOf(const SiteList &Sites);

class JoinedProfile {
public:
  /// Finds the files of \p Run among \p Project, which may be another checkout,
  /// and warns of those that have changed. Fails if none is left.
  static llvm::Expected<JoinedProfile> join(Profile Run,
                                            const FileHashes &Project);

  bool hasChanged(const std::string &Path) const {
    return Changed.contains(Path);
  }
  /// Nothing if the frame is not in the project as it is now.
  std::optional<SourceLine> locate(const SourceFrame &Frame) const;
  bool passesThrough(const ProfiledSite &Site,
                     const std::set<SourceLine> &Lines) const;
  /// The calls that the lines make, directly or through callees.
  SiteList sitesAt(const std::set<SourceLine> &Lines) const;

  const Profile &run() const { return Run; }

private:
  explicit JoinedProfile(Profile Run) : Run(std::move(Run)) {}

  Profile Run;
  /// The project's path for each file of the profile that is unchanged.
  std::map<std::string, std::string> Paths;
  std::set<std::string> Changed;
};

} // namespace gsohc

#endif
