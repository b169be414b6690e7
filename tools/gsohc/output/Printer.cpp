//===- Printer.cpp - Diagnostics in clang-tidy's format -------------------===//

#include "tools/gsohc/output/Printer.h"
#include "analysis/ast/Versions.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"

using namespace clang;

namespace gsohc {
namespace {

class Printer {
public:
  explicit Printer(raw_ostream &Out) : Out(Out) {
    Options.ShowColors = Out.has_colors();
  }

  void print(DiagnosticsEngine::Level Level, const DiagnosticMessage &Message,
             const Twine &Suffix = "");

private:
  SourceLocation locate(StringRef Path, unsigned Offset);

  raw_ostream &Out;
  LangOptions Language;
  DiagnosticOptions Options;
  IgnoringDiagConsumer Ignore;
  DiagnosticsEngine Engine{llvm::makeIntrusiveRefCnt<DiagnosticIDs>(),
                           asArgument(Options), &Ignore,
                           /*ShouldOwnClient=*/false};
  FileManager Files{FileSystemOptions()};
  SourceManager Sources{Engine, Files};
  llvm::StringMap<FileID> Opened;
};

} // namespace

SourceLocation Printer::locate(StringRef Path, unsigned Offset) {
  const OptionalFileEntryRef File = Files.getOptionalFileRef(Path);
  if (!File || Offset > File->getSize())
    return {};
  FileID &Id = Opened[Path];
  if (Id.isInvalid())
    Id = Sources.createFileID(*File, SourceLocation(), SrcMgr::C_User);
  return Sources.getComposedLoc(Id, Offset);
}

void Printer::print(DiagnosticsEngine::Level Level,
                    const DiagnosticMessage &Message, const Twine &Suffix) {
  SmallVector<CharSourceRange> Ranges;
  for (const tooling::FileByteRange &Range : Message.Ranges)
    Ranges.push_back(CharSourceRange::getCharRange(
        locate(Range.FilePath, Range.FileOffset),
        locate(Range.FilePath, Range.FileOffset + Range.Length)));
  const FullSourceLoc Where(locate(Message.FilePath, Message.FileOffset),
                            Sources);
  TextDiagnostic(Out, Language, asArgument(Options))
      .emitDiagnostic(Where, Level, (Message.Message + Suffix).str(), Ranges,
                      /*FixItHints=*/{});
}

void printDiagnostics(ArrayRef<Diagnostic> Diagnostics, raw_ostream &Out) {
  Printer Text(Out);
  for (const Diagnostic &Reported : Diagnostics) {
    const std::string &Name = Reported.DiagnosticName;
    Text.print(static_cast<DiagnosticsEngine::Level>(Reported.DiagLevel),
               Reported.Message, Name.empty() ? "" : " [" + Name + "]");
    for (const DiagnosticMessage &Note : Reported.Notes)
      Text.print(DiagnosticsEngine::Note, Note);
  }
  Out.flush();
}

} // namespace gsohc
