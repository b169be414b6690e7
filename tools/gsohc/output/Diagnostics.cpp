//===- Diagnostics.cpp - The diagnostics of many clang-tidy runs ----------===//

#include "tools/gsohc/output/Diagnostics.h"
#include "analysis/index/Paths.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace clang::tooling;

namespace gsohc {

bool isCompileError(const Diagnostic &Reported) {
  return Reported.DiagLevel == Diagnostic::Error &&
         StringRef(Reported.DiagnosticName).starts_with("clang-diagnostic-");
}

std::vector<Edit> toEdits(const Replacements &Fix) {
  std::vector<Edit> Edits;
  for (const Replacement &Next : Fix)
    Edits.push_back({{Next.getFilePath().str(), Next.getOffset()},
                     Next.getLength(),
                     Next.getReplacementText().str()});
  return Edits;
}

std::vector<Edit> editsOf(const Diagnostic &Found) {
  std::vector<Edit> Edits;
  for (const auto &File : Found.Message.Fix)
    append_range(Edits, toEdits(File.second));
  sort(Edits, [](const Edit &A, const Edit &B) { return A.Where < B.Where; });
  return Edits;
}

static Error resolvePaths(DiagnosticMessage &Message, StringRef Directory) {
  if (!Message.FilePath.empty())
    Message.FilePath = realPath(Message.FilePath, Directory);
  for (FileByteRange &Range : Message.Ranges)
    Range.FilePath = realPath(Range.FilePath, Directory);

  StringMap<Replacements> Fix;
  for (const auto &[Name, Edits] : Message.Fix) {
    const std::string Path = realPath(Name, Directory);
    for (const Replacement &Edit : Edits)
      if (Error Failure =
              Fix[Path].add({Path, Edit.getOffset(), Edit.getLength(),
                             Edit.getReplacementText()}))
        return Failure;
  }
  Message.Fix = std::move(Fix);
  return Error::success();
}

/// LLVM's YAML ends a text at its first byte that is not UTF-8, with U+FFFD.
static void dropTruncatedFix(Diagnostic &Reported) {
  DiagnosticMessage &Message = Reported.Message;
  for (const auto &[Path, Edits] : Message.Fix)
    for (const Replacement &Edit : Edits)
      if (Edit.getReplacementText().ends_with("\uFFFD")) {
        Message.Fix.clear();
        Reported.Notes.emplace_back(Message).Message =
            "there is no fix, as it would move text that is not UTF-8";
        return;
      }
}

Expected<std::vector<Diagnostic>> parseDiagnostics(StringRef Text) {
  TranslationUnitDiagnostics Document;
  yaml::Input Reader(Text);
  if (!Text.empty())
    Reader >> Document;
  if (Reader.error())
    return createStringError("clang-tidy's diagnostics cannot be read");
  for (Diagnostic &Reported : Document.Diagnostics) {
    if (Error Failure = resolvePaths(Reported.Message, Reported.BuildDirectory))
      return Failure;
    for (DiagnosticMessage &Note : Reported.Notes)
      if (Error Failure = resolvePaths(Note, Reported.BuildDirectory))
        return Failure;
    dropTruncatedFix(Reported);
  }
  return std::move(Document.Diagnostics);
}

std::string exportDiagnostics(ArrayRef<Diagnostic> Diagnostics) {
  TranslationUnitDiagnostics Document{"", Diagnostics};
  std::string Text;
  raw_string_ostream Stream(Text);
  yaml::Output Writer(Stream);
  Writer << Document;
  return Text;
}

static auto placeOf(const Diagnostic &D) {
  return std::tie(D.Message.FilePath, D.Message.FileOffset, D.DiagnosticName);
}

static auto identityOf(const Diagnostic &D) {
  return std::tuple_cat(placeOf(D), std::tie(D.Message.Message));
}

void mergeDiagnostics(std::vector<Diagnostic> &Diagnostics) {
  sort(Diagnostics, [](const Diagnostic &A, const Diagnostic &B) {
    return identityOf(A) < identityOf(B);
  });
  for (MutableArrayRef<Diagnostic> Rest = Diagnostics; !Rest.empty();) {
    const Diagnostic &First = Rest.front();
    const MutableArrayRef<Diagnostic> Rivals = Rest.take_while(
        [&](const Diagnostic &D) { return placeOf(D) == placeOf(First); });
    if (any_of(Rivals, [&](const Diagnostic &D) {
          return D.Message.Fix != First.Message.Fix;
        }))
      for (Diagnostic &Rival : Rivals)
        Rival.Message.Fix.clear();
    Rest = Rest.drop_front(Rivals.size());
  }
  Diagnostics.erase(unique(Diagnostics,
                           [](const Diagnostic &A, const Diagnostic &B) {
                             return identityOf(A) == identityOf(B);
                           }),
                    Diagnostics.end());
}

} // namespace gsohc
