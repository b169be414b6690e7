//===- FolderChecks.cpp - Which checks a file's folder asks for -----------===//

#include "analysis/index/FolderChecks.h"
#include "analysis/index/Paths.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gsohc {

FolderChecks FolderChecks::of(StringRef File) {
  std::string List;
  for (const std::string &Path : configFilesOf(File)) {
    const auto Text = MemoryBuffer::getFile(Path);
    if (!Text || (*Text)->getBufferSize() == 0)
      continue;
    const ErrorOr<clang::tidy::ClangTidyOptions> Options =
        clang::tidy::parseConfigurationWithDiags(**Text,
                                                 [](const SMDiagnostic &) {});
    // clang-tidy names the mistake. What was meant may be to keep out.
    if (!Options)
      return FolderChecks("-*");
    List.insert(0, Options->Checks.value_or("") + ",");
    if (!Options->InheritParentConfig.value_or(false))
      break;
  }
  return FolderChecks(List);
}

FolderChecks::FolderChecks(StringRef List) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ",\n");
  bool IsCleared = false;
  for (StringRef Glob : Items) {
    Glob = Glob.trim();
    const bool IsNegative = Glob.consume_front("-");
    Glob = Glob.ltrim();
    if (Glob.empty())
      continue;
    if (IsNegative && Glob == "*") {
      IsCleared = IsLeftAlone = true;
    } else if (IsNegative) {
      Globs += ",-" + Glob.str();
    } else {
      IsLeftAlone = false;
      if (Glob != "*" && !Glob.starts_with("cuda"))
        continue;
      if (std::exchange(IsCleared, false))
        Globs = "-*";
      Globs += Glob == "*" ? ",cuda-*" : "," + Glob.str();
    }
  }
  if (IsLeftAlone)
    Globs = "-*";
}

bool FolderChecks::enables(StringRef Check) const {
  return clang::tidy::GlobList(Globs).contains(Check);
}

} // namespace gsohc
