//===- ProjectCopy.h - A copy of the project to build in --------*- C++ -*-===//
///
/// \file
/// The user's files are never written, so no way of ending gsohc can leave a
/// fix in them.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_PROJECTCOPY_H
#define GSOHC_TOOLS_GSOHC_TRIAL_PROJECTCOPY_H

#include "tools/gsohc/output/Diff.h"
#include "tools/gsohc/trial/Shell.h"
#include <set>

namespace gsohc {

/// The copy lies below a prefix, at the path of the project. Links stand for
/// the other entries of the folders above it, so `../data` still works.
class ProjectCopy {
public:
  ProjectCopy(std::string Root, std::string Prefix)
      : Root(std::move(Root)), Prefix(std::move(Prefix)) {}

  /// Fails unless \p Count copies of \p Root fit into the folder \p Into.
  static llvm::Error checkRoom(const std::string &Root, const std::string &Into,
                               unsigned Count);

  /// Copies all but \p Skipped, and has CMake's build folders build the copy.
  llvm::Error create(const std::string &Skipped, const Shell &Commands,
                     Clock::time_point Deadline) const;

  std::string pathOf(llvm::StringRef RealPath) const {
    return Prefix + RealPath.str();
  }
  /// Makes the absolute paths into the project lead into the copy.
  std::string relocate(llvm::StringRef Text) const;
  /// The reverse.
  std::string hidePrefix(llvm::StringRef Text) const;

  /// Gives the files their text after the edits. \p Includers are touched, for
  /// the Makefiles that do not know of headers.
  llvm::Error update(const std::map<std::string, EditedFile> &Files,
                     const std::set<std::string> &Includers) const;

  /// The size and time of each file, by its path in the project.
  std::map<std::string, std::pair<uint64_t, int64_t>> listFiles() const;

private:
  llvm::Error linkNeighbours() const;
  llvm::Error reconfigure(const std::set<std::string> &BuildFolders,
                          const Shell &Commands,
                          Clock::time_point Deadline) const;

  std::string Root;
  std::string Prefix;
};

} // namespace gsohc

#endif
