//===- Selection.h - Which findings to report, in what order ----*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_SELECTION_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_SELECTION_H

#include "tools/gsohc/index/IndexedProject.h"
#include "tools/gsohc/output/Baseline.h"
#include "tools/gsohc/output/Changes.h"
#include "tools/gsohc/output/Results.h"

namespace gsohc {

/// Applies folders, --exclude, --baseline, --changed-since, --profile,
/// --min-cost and --min-gain.
class Selection {
public:
  /// Reads what the options name, so that a mistake shows before any parsing.
  static llvm::Expected<Selection> load(const Request &Asked);

  /// Tells \p Work of the files that have changed, ahead of the link.
  void nameChangedFiles(IndexedProject &Work) const;

  /// False if the unit reads no changed file.
  bool covers(const IndexEntry &Entry) const;

  llvm::Expected<CheckResults> select(llvm::ArrayRef<IndexEntry *> Checked,
                                      const IndexedProject &Work);

  /// Writes the baseline, if that is what the options ask for.
  llvm::Error writeBaseline(std::vector<Diagnostic> Findings,
                            llvm::ArrayRef<IndexEntry *> Checked,
                            const IndexedProject &Work);

  /// The findings that the baseline has excused.
  size_t numExcused() const { return NumExcused; }
  /// The findings that the profile or a threshold has hidden.
  size_t numHidden() const { return NumHidden; }

private:
  llvm::Error keepChanged(std::vector<CheckResult> &Listed);

  std::optional<Baseline> Accepted;
  std::optional<Changes> Changed;
  std::shared_ptr<const Profile> Run;
  std::optional<uint64_t> MinCost, MinGain;
  size_t NumExcused = 0;
  size_t NumHidden = 0;
};

} // namespace gsohc

#endif
