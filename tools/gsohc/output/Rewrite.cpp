//===- Rewrite.cpp - Applying fixes to source files -----------------------===//

#include "tools/gsohc/output/Rewrite.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Hashing.h"
#include "tools/gsohc/output/Diff.h"
#include "tools/gsohc/support/Leftovers.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace clang::tooling;

namespace gsohc {

static bool overlap(const Replacement &A, const Replacement &B) {
  return A.getOffset() == B.getOffset() ||
         Range(A.getOffset(), A.getLength())
             .overlapsWith(Range(B.getOffset(), B.getLength()));
}

bool Rewrite::tryAdd(const StringMap<Replacements> &Fix) {
  for (const auto &[Path, Edits] : Fix)
    if (const auto Taken = Files.find(Path.str()); Taken != Files.end())
      for (const Replacement &Edit : Edits)
        if (any_of(Taken->second.Edits, [&](const Replacement &Earlier) {
              return overlap(Edit, Earlier);
            }))
          return false;
  for (const auto &[Path, Edits] : Fix)
    for (const Replacement &Edit : Edits)
      cantFail(Files[Path.str()].Edits.add(Edit));
  return true;
}

Expected<Rewrite> Rewrite::plan(ArrayRef<Diagnostic> Findings,
                                const FileHashes &Analysed) {
  Rewrite Result;
  Result.Analysed = Analysed;
  for (const Diagnostic &Found : Findings)
    if (!Found.Message.Fix.empty())
      ++(Result.tryAdd(Found.Message.Fix) ? Result.NumFixes
                                          : Result.NumOverlapping);

  for (auto &[Path, Changed] : Result.Files) {
    const auto Hash = Analysed.find(Path);
    if (Hash == Analysed.end())
      return createStringError("'" + Path + "' has a fix, but was not indexed");
    if (Error Failure =
            readUnchanged(Path, Hash->second).moveInto(Changed.Before))
      return Failure;
    if (Error Failure = applyAllReplacements(Changed.Before, Changed.Edits)
                            .moveInto(Changed.After))
      return Failure;
  }
  return Result;
}

void Rewrite::printPatch(raw_ostream &Out) const {
  std::map<std::string, EditedFile> Edited;
  for (const auto &[Path, Changed] : Files)
    Edited[Path] = {Changed.Before, toEdits(Changed.Edits)};
  gsohc::printPatch(Edited, Out);
}

/// Writes the new contents beside \p Path, with the same mode.
static Error stage(const std::string &Path, const Rewrite::File &Changed,
                   std::vector<StagedFile> &Staged) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return createFileError(Path, Failure);
  // Renaming would replace such a file all the same.
  if (!(Status.permissions() & sys::fs::all_write) || !sys::fs::can_write(Path))
    return createStringError("'" + Path + "' is read-only");

  Expected<StagedFile> File = StagedFile::create(Path, Changed.After);
  if (!File)
    return File.takeError();
  const int FD = Staged.emplace_back(std::move(*File)).descriptor();
  // Only a privileged user may keep somebody else's ownership.
  std::ignore =
      sys::fs::changeFileOwnership(FD, Status.getUser(), Status.getGroup());
  if (std::error_code Failure =
          sys::fs::setPermissions(FD, Status.permissions()))
    return createFileError(Path, Failure);
  return Error::success();
}

Error Rewrite::verifyInputs() const {
  return Files.empty() ? Error::success() : verifyUnchanged(Analysed);
}

Error Rewrite::commit() const {
  std::vector<StagedFile> Staged;
  const std::string Mark =
      Files.size() > 1 ? Files.begin()->first + FixingMark.str() : "";
  auto Prepare = [&]() -> Error {
    for (const auto &[Path, Changed] : Files)
      if (Error Failure = stage(Path, Changed, Staged))
        return Failure;
    if (Error Failure = verifyInputs())
      return Failure;
    return Mark.empty() ? Error::success() : writeFile(Mark, "");
  };
  if (Error Failure = Prepare())
    return createStringError(toString(std::move(Failure)) +
                             "; no file was changed");

  Error Failures = Error::success();
  for (StagedFile &File : Staged)
    Failures = joinErrors(std::move(Failures), File.keep());
  if (!Mark.empty())
    std::ignore = sys::fs::remove(Mark);
  return Failures;
}

} // namespace gsohc
