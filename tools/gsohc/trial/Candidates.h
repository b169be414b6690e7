//===- Candidates.h - The fixes to try --------------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_CANDIDATES_H
#define GSOHC_TOOLS_GSOHC_TRIAL_CANDIDATES_H

#include "analysis/index/Hashing.h"
#include "tools/gsohc/output/Diff.h"
#include <set>

namespace gsohc {

/// Positions among the candidates, in order.
using Group = std::vector<unsigned>;

struct Candidate {
  /// "FILE:LINE [CHECK]".
  std::string Title;
  std::vector<Edit> Edits;
};

/// Paths are real ones in memory, and start at the current directory on disk.
struct Candidates {
  /// The likeliest to gain come first.
  std::vector<Candidate> Fixes;
  /// Any subset of one plan may be applied. Fixes of two plans may not mix.
  std::vector<Group> Plans;
  /// The project's files, as they were analysed.
  FileHashes Inputs;
  /// The source files that include an edited file.
  std::set<std::string> Includers;

  static llvm::Expected<Candidates> read(llvm::StringRef Path);
  void write(llvm::raw_ostream &Out) const;

  /// The text of each file that a fix edits. Fails if the project has changed,
  /// or the edits do not fit it.
  llvm::Expected<std::map<std::string, EditedFile>> readFiles() const;
  /// Gives \p Files the edits of \p Chosen.
  std::map<std::string, EditedFile>
  apply(const Group &Chosen, std::map<std::string, EditedFile> Files) const;
};

/// Whether the two cannot both be made.
bool overlap(const Edit &A, const Edit &B);

} // namespace gsohc

#endif
