//===- Indexer.h - Keeping the facts of each unit up to date ----*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_INDEX_INDEXER_H
#define GSOHC_TOOLS_GSOHC_INDEX_INDEXER_H

#include "analysis/index/FolderChecks.h"
#include "analysis/index/Store.h"
#include "tools/gsohc/compdb/Project.h"
#include "tools/gsohc/index/ClangTidy.h"

namespace gsohc {

/// A command, and what is known of its unit.
struct IndexEntry : Lowering {
  CompileCommand Command;
  /// Its place among the project's commands, which decides its shard.
  size_t Position = 0;
  /// Stands for the command, the configuration and the module.
  std::string Key;
  /// Every .clang-tidy that applies to it, or would if it existed.
  FileHashes ConfigFiles;
  FolderChecks Enabled{""};
  /// Whether --exclude names its main file.
  bool IsExcluded = false;
  /// Whether it was parsed in this run.
  bool IsNew = false;
  /// The hash of its facts.
  std::string Fingerprint;
  /// From the link: its place among the reports.
  size_t ReportIndex = 0;
  /// What was wrong with its file in the index, other than being out of date.
  std::string Damage;

  bool reads(llvm::StringRef RealPath) const;
  /// The globs of its folder, followed by those of the command line.
  std::string checks(const Request &Asked) const {
    return Enabled.isLeftAlone() ? Enabled.globs()
                                 : Enabled.globs() + "," + Asked.Checks;
  }
};

/// Gives an entry for each command in \p Part, and parses those that \p Index
/// does not hold as they are now. If \p RunsChecks, each parse also runs the
/// checks, as far as they need no link.
llvm::Expected<std::vector<IndexEntry>>
indexUnits(const Project &Sources, Shard Part, const Store &Index,
           const ClangTidy &Tidy, const Request &Asked, bool RunsChecks);

} // namespace gsohc

#endif
