//===- Changes.h - What a branch has changed, by git ------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_CHANGES_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_CHANGES_H

#include "tools/gsohc/support/SourceFiles.h"
#include <map>

namespace gsohc {

/// The working tree of the current directory, untracked files included, against
/// the point where it left a revision.
class Changes {
public:
  static llvm::Expected<Changes> since(llvm::StringRef Revision);

  auto files() const { return llvm::make_first_range(Changed); }
  bool hasFile(const std::string &RealPath) const {
    return Changed.contains(RealPath);
  }
  /// Whether the statement, the fix or a note of \p Found is on a changed line.
  /// The neighbours of a deleted line count as changed.
  llvm::Expected<bool> touch(const Diagnostic &Found);

private:
  struct File {
    /// Its names in the repository: two if renamed, and none if it is new.
    std::vector<std::string> Names;
    /// The first and last line of each change; read at the first need.
    std::optional<std::vector<std::pair<unsigned, unsigned>>> Hunks;
  };

  llvm::Error listFiles();
  llvm::Expected<bool> touch(const SourceLine &Line);

  std::string Top;
  std::string Base;
  std::map<std::string, File> Changed;
  SourceFiles Files;
};

} // namespace gsohc

#endif
