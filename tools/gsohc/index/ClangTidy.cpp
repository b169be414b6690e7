//===- ClangTidy.cpp - Running clang-tidy with the module -----------------===//

#include "tools/gsohc/index/ClangTidy.h"
#include "analysis/index/Serialization.h"
#include "tools/gsohc/support/Scratch.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral IndexCheck = "gsohc-index";

/// clang-tidy carries on with default options, which may be less safe than
/// those that the user meant.
static Error findBadSetting(StringRef Output, ArrayRef<Diagnostic> Reported) {
  // It repeats the message each time that it looks for the file.
  if (const size_t End = Output.find("\nError parsing ");
      End != StringRef::npos)
    return createStringError("a .clang-tidy is malformed:\n" +
                             Output.take_front(End));
  for (const Diagnostic &Next : Reported)
    if (Next.DiagnosticName == "clang-tidy-config" &&
        (StringRef(Next.Message.Message).starts_with("invalid ") ||
         StringRef(Next.Message.Message).starts_with("unknown ")))
      return createStringError("in a .clang-tidy: " + Next.Message.Message);
  return Error::success();
}

static bool isMissingToolkit(const Diagnostic &Reported) {
  return StringRef(Reported.Message.Message)
      .starts_with("cannot find CUDA installation");
}

Expected<ClangTidy::Exit>
ClangTidy::execute(ArrayRef<std::string> Arguments) const {
  std::vector<StringRef> Words = {Program, "-load", Module};
  append_range(Words, Arguments);
  Expected<Captured> Ended = capture(Words);
  if (!Ended)
    return Ended.takeError();
  return Exit{Ended->Status,
              StringRef(Ended->Errors + Ended->Output).trim().str()};
}

Expected<std::string> ClangTidy::dumpConfiguration() const {
  // A module that does not load is no error to clang-tidy.
  Expected<Exit> Dump =
      execute({"--dump-config", R"(--config={"ExtraArgsBefore": []})",
               "--checks=cuda-*"});
  if (!Dump)
    return Dump.takeError();
  const StringRef Output = Dump->Output;
  if (Dump->Status != 0 || !Output.contains("\n  cuda-"))
    return createStringError("'" + Program + "' did not load '" + Module +
                             "':\n" + Output.split("---\n").first);
  return Output.split("---\n").second.str() + "\n";
}

Expected<std::vector<std::string>> ClangTidy::listChecks() const {
  Expected<Exit> Listing =
      execute({"--list-checks", "--config={}", "--checks=*,-gsohc-*"});
  if (!Listing)
    return Listing.takeError();
  std::vector<std::string> Names;
  for (StringRef Line : split(Listing->Output, '\n'))
    if (Line.consume_front("    "))
      Names.push_back(Line.str());
  if (Names.empty())
    return createStringError("'" + Program + "' lists no check");
  return Names;
}

Expected<TidyResult>
ClangTidy::analyse(const Scratch &Work, const CompileCommand &Command,
                   json::Object CheckOptions,
                   std::vector<std::string> Arguments) const {
  // A database of one, as clang-tidy runs every command that a file has.
  if (Error Failure = writeDatabase(Work.path(), Command))
    return Failure;
  for (const StringRef Switch : Switches) {
    const auto [Name, Value] = Switch.split('=');
    CheckOptions[Name] = Value.empty() ? "true" : Value;
  }
  const json::Value Config = json::Object{
      {"InheritParentConfig", true}, {"CheckOptions", std::move(CheckOptions)}};
  const std::string Export = Work.file("diagnostics.yaml");
  append_values(Arguments, formatv("--config={0}", Config).str(), "--quiet",
                "--extra-arg=-Wno-error", "--export-fixes=" + Export,
                "-p=" + Work.path(), Command.Filename);
  Expected<Exit> Ended = execute(Arguments);
  if (!Ended)
    return Ended.takeError();
  if (Ended->Status < 0)
    return TidyResult{{}, "clang-tidy crashed: " + Ended->Output};

  TidyResult Result;
  if (Error Failure =
          parseDiagnostics(readIfPresent(Export)).moveInto(Result.Diagnostics))
    return TidyResult{{}, toString(std::move(Failure)) + ":\n" + Ended->Output};
  if (Error Failure = findBadSetting(Ended->Output, Result.Diagnostics))
    return Failure;
  if (any_of(Result.Diagnostics, isMissingToolkit))
    return createStringError(
        "found no CUDA Toolkit for '" + Command.Filename +
        "'. Install one from https://developer.nvidia.com/cuda-downloads and "
        "run CMake or bear again, or name one with "
        "--extra-arg=--cuda-path=DIR");
  if (any_of(Result.Diagnostics, isCompileError)) {
    erase_if(Result.Diagnostics, std::not_fn(isCompileError));
    Result.Failure = "it does not parse";
  } else if (Ended->Status != 0 &&
             none_of(Result.Diagnostics, [](const Diagnostic &D) {
               return D.DiagLevel == Diagnostic::Error;
             })) {
    return TidyResult{{}, "clang-tidy failed:\n" + Ended->Output};
  }
  return Result;
}

Expected<Lowering>
ClangTidy::lower(const CompileCommand &Command, StringRef Checks,
                 const std::map<std::string, std::string> &Substitutes) const {
  Expected<Scratch> Work = Scratch::create();
  if (!Work)
    return Work.takeError();
  // Unlike an overlay, this finds a file under any of its names.
  CompileCommand Remapped = Command;
  for (const auto &[File, Substitute] : Substitutes)
    Remapped.CommandLine.insert(Remapped.CommandLine.begin() + 1,
                                {"-Xclang", "-remap-file", "-Xclang",
                                 join_items(';', File, Substitute)});

  const std::string Output = Work->file("facts");
  Expected<TidyResult> Run =
      analyse(*Work, Remapped, json::Object{{"gsohc-index.Output", Output}},
              {("--checks=-*," + Checks + "," + IndexCheck).str()});
  if (!Run)
    return Run.takeError();
  Lowering Result{std::move(*Run)};
  if (Result.Failure.empty())
    if (Error Failure = parseUnit(readIfPresent(Output)).moveInto(Result.Facts))
      Result.Failure = "the module gave no facts that this gsohc can read (" +
                       toString(std::move(Failure)) + ")";
  return Result;
}

Expected<TidyResult> ClangTidy::check(const CompileCommand &Command,
                                      StringRef Checks,
                                      const IndexQuery &Link) const {
  Expected<Scratch> Work = Scratch::create();
  if (!Work)
    return Work.takeError();
  // The idle check is for a folder with no other, which clang-tidy refuses.
  return analyse(*Work, Command,
                 json::Object{{"gsohc.IndexDirectory", Link.Directory},
                              {"gsohc.IndexStamp", Link.Stamp},
                              {"gsohc.IndexFingerprint", Link.Fingerprint}},
                 {("--checks=" + Checks + "," + IndexCheck).str()});
}

Expected<TidyResult> ClangTidy::recall(CompileCommand Command, StringRef Checks,
                                       IndexQuery Link,
                                       StringRef Fingerprint) const {
  Link.Fingerprint = Fingerprint;
  // Clang skips what it takes for a preamble, and NOLINT still sees the text.
  Command.CommandLine = {"clang++",
                         "-x",
                         "c++",
                         "-Xclang",
                         "-preamble-bytes=" + itostr(INT_MAX) + ",1",
                         Command.Filename};
  return check(Command, Checks, Link);
}

} // namespace gsohc
