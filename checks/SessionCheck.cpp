//===- SessionCheck.cpp - What all checks have in common ------------------===//

#include "checks/SessionCheck.h"
#include "analysis/index/FolderChecks.h"
#include "analysis/index/Paths.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The check runs, so the command line may have overruled the folder of the
/// main file. That does not extend to a folder with a list of its own.
bool SessionCheck::isOffInFolderOf(StringRef Path) const {
  const FolderChecks Own = FolderChecks::of(Path);
  return !Own.enables(OwnName) &&
         Own !=
             FolderChecks::of(absolutePath(Context.getCurrentFile(),
                                           Context.getCurrentBuildDirectory()));
}

bool SessionCheck::isFilteredOut(StringRef Path, SourceLocation Loc) const {
  const tidy::ClangTidyOptions &Chosen = Context.getOptions();
  // clang-tidy matches the name by which the file was included.
  const StringRef Spelled = Sources->getFilename(Loc);
  const Regex Excluded(Chosen.ExcludeHeaderFilterRegex.value_or(""));
  const bool IsExcluded = Excluded.match(Spelled) || Excluded.match(Path);
  // A pattern that fits any name means "no headers", and names no source file.
  if (Sources->isWrittenInMainFile(Loc))
    return IsExcluded && !Excluded.match("");
  return IsExcluded ||
         !Regex(Chosen.HeaderFilterRegex.value_or("")).match(Spelled);
}

StringRef SessionCheck::findExclusion(StringRef Path,
                                      SourceLocation Loc) const {
  if (isFilteredOut(Path, Loc))
    return "the header filter excludes";
  if (FolderChecks::of(Path).isLeftAlone() || isOffInFolderOf(Path))
    return "'Checks' turns this check off for";
  return "";
}

void SessionCheck::emit(const Finding &Found, ArrayRef<Edit> MoreEdits) {
  if (isOffInFolderOf(Found.Where.Path))
    return;
  SmallVector<FixItHint> Fix;
  std::vector<Note> Notes = Found.Notes;
  for (const Edit &Change : concat<const Edit>(Found.Edits, MoreEdits)) {
    const std::string &Path = Change.Where.Path;
    const SourceLocation Begin = Shared->locate(Change.Where);
    // Clang would drop this edit alone, and leave half a move.
    if (Begin.isInvalid()) {
      Fix.clear();
      break;
    }
    if (const StringRef Cause = findExclusion(Path, Begin); !Cause.empty()) {
      Notes.push_back(
          {Found.Where,
           ("there is no fix, as " + Cause + " '" + Path + "'").str()});
      Fix.clear();
      break;
    }
    Fix.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Begin,
                                      Begin.getLocWithOffset(Change.Length)),
        Change.Text));
  }
  diag(Shared->locate(Found.Where), "%0") << Found.Message << Fix;
  for (const Note &Added : Notes)
    diag(Shared->locate(Added.Where), "%0", DiagnosticIDs::Note)
        << Added.Message;
}

} // namespace gsohc
