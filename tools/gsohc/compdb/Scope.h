//===- Scope.h - The files that the user asks about -------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_SCOPE_H
#define GSOHC_TOOLS_GSOHC_COMPDB_SCOPE_H

#include "tools/gsohc/Request.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"
#include <set>

namespace gsohc {

/// Whether the name is that of a C, C++ or CUDA file.
bool isSourceOrHeader(llvm::StringRef File);
bool isHeader(llvm::StringRef File);

/// The files and folders of the command line, less those of --exclude. Its
/// paths are real ones.
class Scope {
public:
  /// Fails if a path does not exist, or a glob is malformed.
  static llvm::Expected<Scope> create(const Request &Asked);

  /// Whether no file or folder is named.
  bool isEverything() const { return Files.empty() && Folders.empty(); }
  bool isInFolder(const std::string &Path) const;
  bool excludes(llvm::StringRef Path) const;

  std::set<std::string> Files;
  std::vector<std::string> Folders;
  /// What the folders hold, outside of hidden folders and of CMake's.
  std::set<std::string> FolderSources, FolderHeaders;

private:
  struct Exclusion {
    /// The leading folders of the glob that have no wildcard.
    std::string Base;
    /// The rest, if there is any.
    std::optional<llvm::GlobPattern> Below;
    /// Whether that starts with `*/`.
    bool FitsTop = false;
    /// A glob without a slash also fits a name at any depth.
    std::optional<llvm::GlobPattern> Name;
  };

  llvm::Error addExclusion(llvm::StringRef Glob);
  llvm::Error list(const std::string &Folder);

  std::string Current;
  std::vector<Exclusion> Exclusions;
  /// A GlobPattern refers to its text.
  std::shared_ptr<std::set<std::string>> Texts =
      std::make_shared<std::set<std::string>>();
};

} // namespace gsohc

#endif
