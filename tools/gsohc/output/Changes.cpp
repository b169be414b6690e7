//===- Changes.cpp - What a branch has changed, by git --------------------===//

#include "tools/gsohc/output/Changes.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace gsohc {

/// The output of git in \p Directory. A failure is in git's words, or in those
/// of \p IfSilent.
static Expected<std::string> git(StringRef Directory,
                                 ArrayRef<StringRef> Arguments,
                                 const Twine &IfSilent = "git failed") {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("--changed-since needs git on the PATH");
  std::vector<StringRef> Words = {*Program, "--literal-pathspecs", "-C",
                                  Directory};
  append_range(Words, Arguments);
  Expected<Captured> Ended = capture(Words);
  if (!Ended)
    return Ended.takeError();
  if (Ended->Status == 0)
    return std::move(Ended->Output);
  const StringRef Cause = StringRef(Ended->Errors).rtrim();
  return createStringError("--changed-since: " +
                           (Cause.empty() ? IfSilent.str() : Cause.str()));
}

Error Changes::listFiles() {
  Expected<std::string> Tracked =
      git(Top, {"diff", "--name-status", "-z", "--find-renames", Base, "--"});
  if (!Tracked)
    return Tracked.takeError();
  for (StringRef Rest = *Tracked; !Rest.empty();) {
    auto TakeField = [&] {
      const auto [Field, After] = Rest.split('\0');
      Rest = After;
      return Field.str();
    };
    const bool IsRenamed = TakeField().starts_with('R');
    File Entry{{TakeField()}};
    if (IsRenamed)
      Entry.Names.push_back(TakeField());
    Changed[absolutePath(Entry.Names.back(), Top)] = Entry;
  }

  Expected<std::string> Untracked =
      git(Top, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Untracked)
    return Untracked.takeError();
  for (const StringRef Name : split(*Untracked, '\0'))
    if (!Name.empty())
      Changed[absolutePath(Name, Top)] = {};
  return Error::success();
}

Expected<Changes> Changes::since(StringRef Revision) {
  Expected<std::string> Top = git(".", {"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top.takeError();
  Expected<std::string> Base = git(
      ".", {"merge-base", "--end-of-options", Revision, "HEAD"},
      "'" + Revision +
          "' shares no commit with HEAD; a shallow clone needs more history");
  if (!Base)
    return Base.takeError();
  Changes Found;
  Found.Top = realPath(StringRef(*Top).rtrim('\n'));
  Found.Base = StringRef(*Base).rtrim();
  if (Error Failure = Found.listFiles())
    return Failure;
  return Found;
}

static std::vector<std::pair<unsigned, unsigned>> parseHunks(StringRef Patch) {
  std::vector<std::pair<unsigned, unsigned>> Hunks;
  for (const StringRef Line : split(Patch, '\n')) {
    // "@@ -OLD,COUNT +NEW,COUNT @@", where a count of 1 is left out.
    StringRef New = Line.split('+').second;
    unsigned First = 0, Count = 1;
    if (!Line.starts_with("@@ ") || New.consumeInteger(10, First) ||
        (New.consume_front(",") && New.consumeInteger(10, Count)))
      continue;
    Hunks.emplace_back(First, Count == 0 ? First + 1 : First + Count - 1);
  }
  return Hunks;
}

Expected<bool> Changes::touch(const SourceLine &Line) {
  const auto Entry = Changed.find(Line.first);
  if (Entry == Changed.end())
    return false;
  File &Edited = Entry->second;
  if (Edited.Names.empty())
    return true;
  if (!Edited.Hunks) {
    std::vector<StringRef> Arguments = {
        "diff",   "--unified=0", "--inter-hunk-context=0", "--find-renames",
        "--text", "--no-color",  "--no-ext-diff",          "--no-textconv",
        Base,     "--"};
    append_range(Arguments, Edited.Names);
    Expected<std::string> Patch = git(Top, Arguments);
    if (!Patch)
      return Patch.takeError();
    Edited.Hunks = parseHunks(*Patch);
  }
  return any_of(*Edited.Hunks, [&](const auto &Hunk) {
    return Hunk.first <= Line.second && Line.second <= Hunk.second;
  });
}

Expected<bool> Changes::touch(const Diagnostic &Found) {
  std::set<SourceLine> Lines = Files.linesOf(Found);
  for (const DiagnosticMessage &Note : Found.Notes)
    Lines.emplace(Note.FilePath,
                  Files.position(Note.FilePath, Note.FileOffset).Line);
  for (const SourceLine &Line : Lines)
    if (Expected<bool> IsChanged = touch(Line); !IsChanged || *IsChanged)
      return IsChanged;
  return false;
}

} // namespace gsohc
