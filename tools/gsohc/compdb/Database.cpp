//===- Database.cpp - Compilation databases -------------------------------===//

#include "tools/gsohc/compdb/Database.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/compdb/ClangFlags.h"
#include "tools/gsohc/compdb/NvccArguments.h"
#include "tools/gsohc/compdb/NvccTranslator.h"
#include "tools/gsohc/compdb/ShellPrefix.h"
#include "tools/gsohc/support/Console.h"
#include "clang/Driver/Types.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;

namespace gsohc {
namespace {

/// Notes the hash of each file that is opened.
class RecordingFileSystem : public vfs::ProxyFileSystem {
public:
  explicit RecordingFileSystem(FileHashes &Opened)
      : ProxyFileSystem(vfs::getRealFileSystem()), Opened(Opened) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Name) override {
    const std::string Path = realPath(Name);
    if (!Opened.contains(Path))
      Opened[Path] = hashFile(Path);
    return ProxyFileSystem::openFileForRead(Name);
  }

private:
  FileHashes &Opened;
};

} // namespace

Expected<std::vector<CompileCommand>> readDatabase(StringRef Directory) {
  const std::string Path = absolutePath(DatabaseName, Directory);
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return createStringError("cannot read '" + Path +
                             "': " + Contents.getError().message() + "; " +
                             HowToWriteDatabase);
  auto Malformed = [&](const Twine &Cause) {
    return createStringError("'" + Path + "' is malformed: " + Cause);
  };
  StringRef Text = (*Contents)->getBuffer();
  Text.consume_front("\uFEFF");
  // Clang's reader takes a truncated database for a shorter one.
  if (Error Failure = json::parse(Text).takeError())
    return Malformed(toString(std::move(Failure)));
  std::string Cause;
  const auto Database = JSONCompilationDatabase::loadFromBuffer(
      Text, Cause, JSONCommandLineSyntax::Gnu);
  if (!Database)
    return Malformed(Cause);

  std::vector<CompileCommand> Commands = Database->getAllCompileCommands();
  for (CompileCommand &Command : Commands) {
    if (Command.CommandLine.empty())
      return Malformed("the command for '" + Command.Filename + "' is empty");
    Command.Directory = absolutePath(Command.Directory, Directory);
    Command.Filename = absolutePath(Command.Filename, Command.Directory);
  }
  return Commands;
}

Error writeDatabase(StringRef Directory, ArrayRef<CompileCommand> Commands) {
  json::Array Entries;
  for (const CompileCommand &Command : Commands) {
    std::vector<std::string> Texts = Command.CommandLine;
    append_values(Texts, Command.Directory, Command.Filename);
    for (const std::string &Text : Texts)
      if (!json::isUTF8(Text))
        return createStringError("'" + Text +
                                 "' is not UTF-8, which clang-tidy requires");
    Entries.push_back(json::Object{{"directory", Command.Directory},
                                   {"file", Command.Filename},
                                   {"arguments", Command.CommandLine}});
  }
  return writeFile(absolutePath(DatabaseName, Directory),
                   formatv("{0:2}\n", json::Value(std::move(Entries))).str());
}

static bool isNvcc(const CompileCommand &Command) {
  return sys::path::filename(Command.CommandLine.front()).starts_with("nvcc");
}

/// Bear also records the host compiler that nvcc runs.
static bool isRunByNvcc(const CompileCommand &Command) {
  return !isNvcc(Command) &&
         is_contained(Command.CommandLine, "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1");
}

static bool isForeign(const CompileCommand &Command) {
  namespace types = clang::driver::types;
  const types::ID Type = types::lookupTypeForExtension(
      sys::path::extension(Command.Filename).substr(1));
  if (Type != types::TY_INVALID)
    return !types::isDerivedFromC(Type);
  return !isNvcc(Command) && none_of(Command.CommandLine, [](StringRef Word) {
    return Word.starts_with("-x");
  });
}

static Error translate(CompileCommand &Command,
                       const NvccEnvironment &Variables,
                       StringMap<Toolkit> &Toolkits,
                       TranslationContext &Context) {
  std::vector<std::string> &Words = Command.CommandLine;
  if (isNvcc(Command)) {
    const std::string Nvcc =
        sys::path::has_parent_path(Words.front())
            ? absolutePath(Words.front(), Command.Directory)
            : Words.front();
    const auto [Known, IsNew] = Toolkits.try_emplace(Nvcc);
    if (IsNew)
      Known->second = findToolkit(Nvcc);
    const std::vector<std::string> First =
        splitFlagsVariable(Variables.PrependFlags);
    Words.insert(Words.begin() + 1, First.begin(), First.end());
    append_range(Words, splitFlagsVariable(Variables.AppendFlags));
    return translateNvcc(Command, Known->second, Context).moveInto(Words);
  }
  if (Error Failure =
          expandResponseFiles(Words, Command.Directory, Context.Files))
    return Failure;
  if (Words.empty())
    return createStringError("it is empty");
  Words = filterForClang(Words, Inputs::Keep, Context.UnknownFlags);
  // GCC has omp.h even without -fopenmp.
  Words.insert(Words.begin() + 1, {"-idirafter", Context.Headers});
  return Error::success();
}

Expected<ClangDatabase> translateDatabase(ArrayRef<CompileCommand> Commands,
                                          ArrayRef<std::string> ExtraFlags,
                                          StringRef Headers) {
  ClangDatabase Result;
  RecordingFileSystem Files(Result.Inputs);
  TranslationContext Context{Files, Headers.str()};
  StringMap<Toolkit> Toolkits;
  for (CompileCommand Command : Commands) {
    NvccEnvironment Variables = NvccEnvironment::inherited();
    consumeShellPrefix(Command, Variables);
    if (Command.CommandLine.empty())
      return createStringError("the command for '" + Command.Filename +
                               "' names no compiler");
    if (isRunByNvcc(Command))
      continue;
    if (isForeign(Command)) {
      Result.ForeignFiles.push_back(Command.Filename);
      continue;
    }
    Command.Output.clear();
    Command.CommandLine.insert(find(Command.CommandLine, "--"),
                               ExtraFlags.begin(), ExtraFlags.end());
    if (Error Failure = translate(Command, Variables, Toolkits, Context))
      return createStringError("in the command for '" + Command.Filename +
                               "': " + toString(std::move(Failure)));
    Result.Commands.push_back(std::move(Command));
  }
  for (const std::string &Flag : Context.UnknownFlags)
    warn("left out '" + Flag + "', which Clang does not know");

  sort(Result.Commands, [](const CompileCommand &A, const CompileCommand &B) {
    return std::tie(A.Filename, A.Directory, A.CommandLine) <
           std::tie(B.Filename, B.Directory, B.CommandLine);
  });
  Result.Commands.erase(unique(Result.Commands), Result.Commands.end());
  return Result;
}

} // namespace gsohc
