//===- Store.h - The files of the index -------------------------*- C++ -*-===//
///
/// \file
/// Reads and writes a `.gsohc` directory. Every write is atomic, and paths are
/// absolute in memory but relative on disk, so that the directory may be copied
/// to another checkout.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_STORE_H
#define GSOHC_ANALYSIS_INDEX_STORE_H

#include "analysis/facts/Facts.h"
#include "analysis/index/Hashing.h"
#include "analysis/report/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace gsohc {

/// One run of the analysis over a set of units.
struct Link {
  /// For the fingerprint of each unit, a stamp that changes with anything that
  /// could change its report.
  std::map<std::string, std::string> Stamps;
  /// The hash of each file that the reports rest on.
  FileHashes Inputs;
};

/// Reads the payload of a link's record, and leaves its paths as they are.
llvm::Expected<Link> parseLink(llvm::StringRef Text);

/// \p Directory, or if that is read-only, its place in the user's cache.
std::string indexRootFor(llvm::StringRef Directory);

class Store {
public:
  /// The index is `.gsohc` in \p Root.
  explicit Store(llvm::StringRef Root);

  llvm::StringRef root() const { return Root; }
  std::string directory() const;

  /// The form that an absolute path has on disk.
  std::string portablePath(llvm::StringRef Path) const;
  /// Equal for equal facts, wherever the project is checked out.
  std::string fingerprint(Unit Facts) const;

  /// \p Key is a file name that stands for the way the unit is compiled.
  bool hasUnit(llvm::StringRef Key) const;
  llvm::Expected<Unit> readUnit(llvm::StringRef Key,
                                std::string *Fingerprint = nullptr) const;
  llvm::Error writeUnit(llvm::StringRef Key, Unit Facts) const;
  void removeUnit(llvm::StringRef Key) const;

  bool hasReport(llvm::StringRef Stamp, llvm::StringRef Fingerprint) const;
  llvm::Expected<Report> readReport(llvm::StringRef Stamp,
                                    llvm::StringRef Fingerprint) const;
  llvm::Error writeReport(llvm::StringRef Stamp, llvm::StringRef Fingerprint,
                          Report Conclusions) const;

  std::string linkPath() const;
  bool hasLink() const;
  llvm::Expected<Link> readLink() const;
  /// Publishes the reports that were written under the link's stamps.
  llvm::Error writeLink(const Link &Latest) const;

  /// Removes all units but \p Keys, and all reports but those of \p Latest.
  void prune(llvm::ArrayRef<std::string> Keys, const Link &Latest) const;

private:
  std::string unitPath(llvm::StringRef Key) const;
  std::string reportPath(llvm::StringRef Stamp,
                         llvm::StringRef Fingerprint) const;
  std::string localPath(llvm::StringRef Portable) const;
  std::string serializePortably(Unit Facts) const;

  std::string Root;
};

} // namespace gsohc

#endif
