//===- JoinedProfile.cpp - A profile among the files of a project ---------===//

#include "tools/gsohc/profile/JoinedProfile.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

CallCost totalOf(const SiteList &Sites) {
  CallCost Sum;
  for (const ProfiledSite *Site : Sites)
    Sum += Site->Spent;
  return Sum;
}

static size_t sharedTrailingComponents(StringRef A, StringRef B) {
  const auto First = sys::path::rbegin(A);
  return std::distance(First,
                       std::mismatch(First, sys::path::rend(A),
                                     sys::path::rbegin(B), sys::path::rend(B))
                           .first);
}

/// The files with the name of \p File that are most like it: first by contents,
/// then by how much of the path agrees.
static std::vector<FileHashes::const_pointer>
closestFiles(StringRef File, std::optional<uint64_t> Hash,
             const FileHashes &Project) {
  const std::string Here = realPath(File);
  std::vector<FileHashes::const_pointer> Closest;
  std::tuple<bool, size_t, bool> Best;
  for (const auto &Candidate : Project) {
    const size_t Shared = sharedTrailingComponents(File, Candidate.first);
    const std::tuple Likeness(Candidate.second == Hash, Shared,
                              Candidate.first == Here);
    if (Shared == 0 || Likeness < Best)
      continue;
    if (std::exchange(Best, Likeness) != Likeness)
      Closest.clear();
    Closest.push_back(&Candidate);
  }
  return Closest;
}

Expected<JoinedProfile> JoinedProfile::join(Profile Run,
                                            const FileHashes &Project) {
  std::set<std::string> Named;
  for (const ProfiledSite &Site : Run.Sites)
    for (const SourceFrame &Frame : Site.Stack)
      Named.insert(Frame.File);
  if (Named.empty())
    return createStringError(
        "the profile has no source lines; build the program with -g");

  JoinedProfile Joined(std::move(Run));
  for (const std::string &File : Named) {
    std::optional<uint64_t> Hash;
    if (const auto Known = Joined.Run.Sources.find(File);
        Known != Joined.Run.Sources.end())
      Hash = Known->second;
    const auto Closest = closestFiles(File, Hash, Project);
    if (Closest.empty())
      continue;
    const auto &[Path, Current] = *Closest.front();
    if (Closest.size() == 1 && Hash.value_or(Current) == Current) {
      Joined.Paths[File] = Path;
      continue;
    }
    warn(Closest.size() == 1
             ? "'" + Path + "' has changed since it was profiled"
             : "several files could be the profile's '" + File +
                   "'; run gsohc from the directory that it is relative to");
    for (const auto *Candidate : Closest)
      Joined.Changed.insert(Candidate->first);
  }
  if (Joined.Paths.empty())
    return createStringError("the profile covers no file of this project as it "
                             "is now; build and profile again");
  return Joined;
}

std::optional<SourceLine>
JoinedProfile::locate(const SourceFrame &Frame) const {
  const auto Path = Paths.find(Frame.File);
  if (Path == Paths.end())
    return std::nullopt;
  return SourceLine(Path->second, Frame.Line);
}

bool JoinedProfile::passesThrough(const ProfiledSite &Site,
                                  const std::set<SourceLine> &Lines) const {
  return any_of(Site.Stack, [&](const SourceFrame &Frame) {
    const std::optional<SourceLine> Line = locate(Frame);
    return Line && Lines.contains(*Line);
  });
}

SiteList JoinedProfile::sitesAt(const std::set<SourceLine> &Lines) const {
  SiteList Found;
  for (const ProfiledSite &Site : Run.Sites)
    if (passesThrough(Site, Lines))
      Found.push_back(&Site);
  return Found;
}

} // namespace gsohc
