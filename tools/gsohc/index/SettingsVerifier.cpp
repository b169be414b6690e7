//===- SettingsVerifier.cpp - Mistakes in the settings --------------------===//

#include "tools/gsohc/index/SettingsVerifier.h"
#include "analysis/index/Paths.h"
#include "checks/SessionOptions.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace clang::tidy;

namespace gsohc {

Expected<SettingsVerifier> SettingsVerifier::query(const ClangTidy &Tidy) {
  Expected<std::string> Dump = Tidy.dumpConfiguration();
  if (!Dump)
    return Dump.takeError();
  const ErrorOr<ClangTidyOptions> Defaults =
      parseConfiguration(MemoryBufferRef(*Dump, "--dump-config"));
  if (!Defaults)
    return createFileError("--dump-config", Defaults.getError());

  SettingsVerifier Result;
  Result.Known.Checks = {
#define CHECK(Id, Name, Input, Subject) "cuda-" Name,
#include "checks/Checks.def"
  };
  for (const auto &[Name, Setting] : Defaults->CheckOptions)
    if (Name.starts_with("cuda-"))
      Result.Known.Options[Name.str()] = Setting.Value;
  for (const auto &[Name, Default] : SessionOptions)
    Result.Known.Options[Name.str()] = Default;
  for (const StringRef Line : split(*Dump, '\n'))
    if (!Line.empty() && isAlpha(Line.front()))
      Result.Keys.push_back(Line.split(':').first.str());
  return Result;
}

Error SettingsVerifier::verifyGlobs(StringRef List,
                                    const ClangTidy &Tidy) const {
  auto OnCommandLine = [](Error Failure) {
    return createStringError("in --checks: " + toString(std::move(Failure)));
  };
  if (Error Failure = Known.verifyGlobs(List))
    return OnCommandLine(std::move(Failure));

  // Listing the checks of other modules takes a process.
  Vocabulary All = Known;
  const std::string Enabled = ("-*,cuda-*," + List).str();
  auto EnablesAny = [&] {
    const GlobList Globs(Enabled);
    return any_of(All.Checks, [&](StringRef C) { return Globs.contains(C); });
  };
  auto IsKnown = [&](StringRef Glob) {
    return All.matchesCheck(Glob) || Glob.starts_with("clang-diagnostic-");
  };
  const std::vector<StringRef> Globs = splitGlobs(List);
  if (!all_of(Globs, IsKnown) || !EnablesAny())
    if (Error Failure = Tidy.listChecks().moveInto(All.Checks))
      return Failure;
  if (const auto Wrong = find_if_not(Globs, IsKnown); Wrong != Globs.end())
    return OnCommandLine(createStringError(
        "unknown check '" + *Wrong + "'" +
        suggest(*Wrong,
                Wrong->starts_with("cuda") ? Known.Checks : All.Checks)));
  if (!EnablesAny())
    return createStringError("'" + Enabled + "' enables no check");
  return Error::success();
}

Expected<bool> SettingsVerifier::verifyFile(const std::string &Path,
                                            bool IsHeader) const {
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text || (*Text)->getBufferSize() == 0)
    return true;
  std::string Cause;
  const ErrorOr<ClangTidyOptions> Given =
      parseConfigurationWithDiags(**Text, [&](const SMDiagnostic &Problem) {
        if (!Cause.empty())
          return;
        StringRef Message = Problem.getMessage();
        Cause = formatv("a .clang-tidy is malformed: {0}:{1}: {2}", Path,
                        Problem.getLineNo(), Message);
        if (Message.consume_front("unknown key '"))
          Cause += suggest(Message.drop_back(), Keys);
      });
  if (!Given && !IsHeader)
    return createStringError(Cause);
  if (!Given) {
    warn("the headers in its folder are left alone, as " + Cause);
    return false;
  }

  auto InFile = [&](Error Failure) {
    return createStringError("in '" + Path +
                             "': " + toString(std::move(Failure)));
  };
  const std::string Lists =
      Given->Checks.value_or("") + "," + Given->WarningsAsErrors.value_or("");
  if (Error Failure = Known.verifyGlobs(Lists))
    return InFile(std::move(Failure));
  for (const auto &[Name, Setting] : Given->CheckOptions)
    if (Error Failure = Known.verifyOption(Name, Setting.Value))
      return InFile(std::move(Failure));
  // This far from any name, it may be another module's, or a later version's.
  for (const StringRef Glob : splitGlobs(Lists))
    if (Glob.starts_with("cuda") && !Known.matchesCheck(Glob))
      warn("in '" + Path + "': unknown check '" + Glob + "'" +
           suggest(Glob, Known.Checks));
  return Given->InheritParentConfig.value_or(false);
}

Error SettingsVerifier::verifyFolderOf(StringRef File, bool IsHeader) {
  for (const std::string &Path : configFilesOf(File)) {
    if (!Verified.insert(realPath(Path)).second)
      break;
    Expected<bool> Inherits = verifyFile(Path, IsHeader);
    if (!Inherits || !*Inherits)
      return Inherits.takeError();
  }
  return Error::success();
}

} // namespace gsohc
