//===- IndexedProject.h - A project with its index --------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_INDEX_INDEXEDPROJECT_H
#define GSOHC_TOOLS_GSOHC_INDEX_INDEXEDPROJECT_H

#include "analysis/index/Lease.h"
#include "tools/gsohc/index/Linker.h"
#include "tools/gsohc/index/SettingsVerifier.h"
#include "tools/gsohc/support/Scratch.h"
#include <set>

namespace gsohc {

/// What the subcommands work on. Its steps come in the order of their use.
class IndexedProject {
public:
  /// Where files without a database have their index.
  enum class Fallback { CurrentDirectory, Temporary };

  /// Loads the project, and writes its database for clang-tidy.
  static llvm::Expected<IndexedProject> open(const Request &Asked,
                                             Fallback Place);
  /// The same for a subcommand that runs clang-tidy, which must load the
  /// module.
  static llvm::Expected<IndexedProject> openForAnalysis(const Request &Asked,
                                                        Fallback Place);

  /// Brings the facts of \p Part up to date. See indexUnits for \p RunsChecks.
  llvm::Error index(Shard Part, bool RunsChecks = false);
  /// Indexes every unit, and links them.
  llvm::Error indexAndLink(bool RunsChecks = false);
  /// Whether the unit could not be analysed, although the user asks about it.
  /// Any other unit that fails is only unseen code.
  bool isError(const IndexEntry &Entry) const;
  /// Names each unit that could not be analysed, and returns whether any of
  /// them is an error.
  bool reportFailures(llvm::raw_ostream &Out) const;
  size_t numFailures() const;
  /// The real paths of the files that the units read, other than libraries.
  std::set<std::string> ownFiles() const;

  const Request &Asked;
  const ClangTidy Tidy;
  Project Sources;
  Store Index;
  std::vector<IndexEntry> Entries;
  Linked Latest;
  SettingsVerifier Settings;
  /// The real paths of the changed files, if the user asks about those alone.
  std::optional<std::set<std::string>> Subjects;
  /// Source files that are known to exist, whether or not a command reads them.
  std::set<std::string> KnownSources;

private:
  IndexedProject(const Request &Asked, Project Sources, Store Index, Lease Held,
                 Scratch Temporary);

  Extent extent() const;
  bool isSubject(const std::string &RealPath) const;

  Lease Held;
  Scratch Temporary;
};

} // namespace gsohc

#endif
