//===- AtomicFile.h - Writing all of a file or none -------------*- C++ -*-===//
///
/// \file
/// Like llvm::writeToOutput and TempFile. But the first ends the process on a
/// full disk, and both take a `%` anywhere in the path for a random digit.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_ATOMICFILE_H
#define GSOHC_ANALYSIS_INDEX_ATOMICFILE_H

#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace gsohc {

/// New contents beside a file. They are removed unless they are kept.
class StagedFile {
public:
  static llvm::Expected<StagedFile> create(llvm::StringRef Target,
                                           llvm::StringRef Contents);
  StagedFile(StagedFile &&Other) noexcept
      : Target(std::move(Other.Target)), Path(std::exchange(Other.Path, "")),
        FD(std::exchange(Other.FD, -1)) {}
  ~StagedFile();

  int descriptor() const { return FD; }
  /// Replaces the target.
  llvm::Error keep();

private:
  StagedFile(llvm::StringRef Target, std::string Path, int FD)
      : Target(Target), Path(std::move(Path)), FD(FD) {}

  std::string Target;
  std::string Path;
  int FD;
};

/// The staged files that lie beside \p Targets, which are absolute.
std::vector<std::string> findStaged(const std::set<std::string> &Targets);

/// Removes a file or a directory that a killed process has left. A living one
/// holds an exclusive flock on it.
void removeIfUnlocked(const std::string &Path);

/// Replaces a file atomically, and creates its directory if need be.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace gsohc

#endif
